"""The part of a result that depends on its verdict."""

import math
from typing import Any, NamedTuple

from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.growth.ascents import Ascent
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.heights import dimension
from lemmaprobe.engine.search.standing import standing
from lemmaprobe.engine.statistics.ledger import SEARCH_LEVEL
from lemmaprobe.engine.verdict import summaries
from lemmaprobe.engine.verdict.confirmation import Witness
from lemmaprobe.engine.verdict.figures import COMPUTED_RESOLUTION, Figures
from lemmaprobe.formatting import digits_to_tell_apart, format_number, format_values, plural
from lemmaprobe.results import GRADES, Case, Evidence, Verdict
from lemmaprobe.settings import Preset

# Instances for each entry of the Hessian that an optimizer has to learn. A survey serves a few numbers.
_THOROUGH, _FEW_NUMBERS = 10, 4


class Conclusion(NamedTuple):
    verdict: Verdict
    message: str
    evidence: Evidence | None = None
    figures: Figures = Figures()
    witness: dict[str, Any] | None = None
    smallest: Case | None = None
    exponent: float | None = None
    resolution: float | None = None
    rarest_event: float | None = None
    is_thin: bool = False


def refuted(first: Witness, smallest: Witness, worst: Witness) -> Conclusion:
    how = "by computation" if first.evidence == "exact" else "on fresh draws"
    return Conclusion(
        "refuted",
        worst.reading.relation.refutation(how),
        first.evidence,
        Figures(worst.trial.case(worst.index)),
        witness=smallest.trial.instance.values,
        smallest=smallest.trial.case(smallest.index),
    )


def unbounded(growing: list[Ascent], figures: Figures) -> Conclusion:
    def steepness(ascent: Ascent) -> tuple[bool, float]:
        return ascent.is_asked, ascent.growth.exponent.mid if ascent.growth.exponent else 0.0

    ascent = max(growing, key=steepness)
    (trial, index), exponent = ascent.tops[-1], ascent.growth.exponent
    case = trial.case(index)
    along = ascent.name + (
        f" with {format_values(ascent.held_values, digits=4)}" if ascent.held_values else ""
    )
    if ascent.is_vanishing:
        reading, exponent = trial.readings[index], None
        digits = digits_to_tell_apart(reading.left.mid, reading.right.mid, least=3)
        seen, wanted = (format_number(side.mid, digits) for side in (reading.left, reading.right))
        fate = "settles near" if ascent.growth.note.endswith("settles") else "moves away, as far as"
        finding = f"Along {along} it does not tend to {wanted}: it {fate} {seen}"
    else:
        fitted = f", with fitted exponent {exponent.mid:.2f}" if exponent else ""
        finding = f"The ratio keeps growing along {along}{fitted}"
    further = f", from rungs up to {ascent.sizes[-1]:g}" if ascent.extension > 1 else ""
    return Conclusion(
        "unbounded",
        f"{finding}. This is an extrapolation{further}.",
        "asymptotic" if trial.readings[index].sampled else "exact",
        figures,
        witness=trial.instance.values,
        smallest=None if figures.worst and figures.worst.instance == case.instance else case,
        exponent=exponent.mid if exponent else None,
    )


def unrefuted(
    cache: Cache, ascents: list[Ascent], figures: Figures, preset: Preset, objections: list[str]
) -> Conclusion:
    resolution = preset.resolution

    def is_resolved(reading: Reading) -> bool:
        return standing(reading, resolution) == "resolved"

    resolved = [
        (trial, i) for trial in cache for i, reading in enumerate(trial.readings) if is_resolved(reading)
    ]
    tops = [top for ascent in ascents for top in ascent.tops]
    evidence: Evidence = "asymptotic" if not resolved and any(trial.sampled for trial in cache) else "exact"
    if any(trial.readings[index].sampled for trial, index in tops):
        evidence = "asymptotic"  # the growth test uses standard errors
    for trial, index in resolved:
        if evidence != "asymptotic":
            evidence = max(evidence, trial.evidence(index, is_resolved), key=GRADES.index)
    bounds = [(trial, index) for trial, index in resolved if not trial.readings[index].hides_constant]
    every = [trial.readings[index] for trial, index in bounds]
    deep = [reading for reading in every if reading.deep]
    readings = [reading for reading in every if not reading.deep] or every
    finest = 0.0 if any(reading.sampled for reading in readings) else COMPUTED_RESOLUTION
    seen = max(finest, *(reading.upper_end for reading in readings)) if readings else None
    plain = (trial for trial, _ in bounds + tops if trial.draws and not trial.is_deep)
    fewest = min((trial.draws for trial in plain if tops or not trial.last.is_rigorous), default=math.inf)
    rarest = (
        min(max(math.log(1 / SEARCH_LEVEL) / fewest, preset.depth), 1.0) if evidence == "asymptotic" else None
    )

    message = f"No violation in {plural(len(cache) + cache.scouted, 'instance')}"
    if ascents:
        trends = {"the gap vanishes" if each.is_vanishing else "the ratio stays bounded" for each in ascents}
        message += f", and {' and '.join(sorted(trends))} along each limit"
    if seen is not None and evidence != "exact":
        message += "; the resolved ones hold" + (f" to within {seen:.1%} of the bound" if seen else "")
    if deep:
        furthest = max(reading.upper_end for reading in deep)
        message += f". Where plain draws see too little, {plural(len(deep), 'bound')} held"
        message += f" to within {furthest:.0%}" if furthest > 0.005 else ""
    if any(reading.at_depth for reading in deep):
        message += f"; bounds under the depth of {preset.depth:g} were tested against the depth"
    counts = summaries.counts(cache, resolution)
    if untested := counts.unresolved + counts.out_of_reach - len(cache.retired):
        message += f"; {untested} stayed unresolved or out of reach"
    if rarest and rarest > preset.depth:
        message += f". At the least sampled, an event rarer than {rarest:.1g} could have gone unseen"
    numbers = dimension(cache)
    if is_thin := len(cache) + cache.scouted < _THOROUGH * numbers**2 and numbers > _FEW_NUMBERS:
        message += f". The search was thin for {numbers} free numbers"
    verdict: Verdict = "inconclusive" if objections else "supported"
    message = " ".join(objections) or f"{message}."
    return Conclusion(
        verdict, message, evidence, figures, resolution=seen, rarest_event=rarest, is_thin=is_thin
    )
