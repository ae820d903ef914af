"""Explaining a verdict: a witness in round numbers, where the claim fails, and a paragraph to paste."""

from contextlib import closing

from lemmaprobe.engine.instances.guard import neutral_process
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.verdict.bench import Bench, Recipe
from lemmaprobe.explanation import round_witness
from lemmaprobe.explanation.paragraph import LATEX, PLAIN, Facts, paragraph
from lemmaprobe.explanation.territory import Territory
from lemmaprobe.mutants import Explanation, fingerprint
from lemmaprobe.results import ClaimResult
from lemmaprobe.settings import Settings


def explain(claim: Claim, result: ClaimResult, settings: Settings) -> Explanation:
    """Of a claim that does not fail, it shows the tightest instance and its surroundings."""
    case, evidence, ranges, map = result.smallest or result.worst, result.evidence, [], None
    with neutral_process(), closing(Bench(claim, settings, "explain")) as bench:
        if result.verdict == "refuted":
            case, evidence = round_witness.of_refutation(bench, result) or (case, evidence)
        elif result.verdict == "unbounded" and case:
            case = round_witness.of_growth(bench, case)
        if case:
            territory = Territory(bench, Recipe.of(claim, case.instance), case.comparison)
            ranges, map = territory.ranges(), territory.map()
    facts = Facts(result, case, evidence, ranges, settings.alpha, bool(claim.constants))
    return Explanation(
        claim=result.id,
        basis=fingerprint(result),
        witness=case,
        ranges=ranges,
        map=map,
        text=paragraph(facts, PLAIN),
        latex=paragraph(facts, LATEX),
    )
