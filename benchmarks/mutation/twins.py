"""Whether the caught mutants of a claim include its false twin, or one at least as strong."""

import time
from contextlib import suppress
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np

from lemmaprobe import Claim, Settings
from lemmaprobe.engine.estimators.draws import CountingGenerator
from lemmaprobe.engine.instances.guard import Broken, Rejected, SetAside
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.language.annotations import taking_notes
from lemmaprobe.engine.search import survey
from lemmaprobe.engine.statistics.ledger import stream
from lemmaprobe.loading.loader import LoadedClaim
from lemmaprobe.mutation.campaign import Campaign

INSTANCES, DRAWS = 40, 2000


class Outcome(NamedTuple):
    id: str
    found: str  # "the twin", "stronger", or "" for a miss
    outcomes: list[str]
    run_seconds: float
    mutants_seconds: float


def excess(claim: Claim, arguments: dict) -> np.ndarray:
    """The gap, or the ratio under a hidden constant, on draws that every claim shares."""
    with taking_notes(), np.errstate(all="ignore"):
        comparison, means = claim(**arguments), {}
        for average in comparison.averages:
            n = max(int(DRAWS / average.source.cost), 4)
            values = np.asarray(average.function(average.source.draw(CountingGenerator(stream(0)), n)), float)
            order = average.order
            means[average] = (
                (np.abs(values) ** order).mean(axis=0) ** (1 / order) if order else values.mean(axis=0)
            )
        left, right = comparison.left.at(means), comparison.right.at(means)
        if comparison.relation.hides_constant:
            return np.asarray(left / right)
        return np.abs(left - right) if comparison.relation.two_sided else np.asarray(left - right)


def relation_to(mutant: Claim, twin: Claim, instances: list[dict]) -> str:
    """A mutant is at least as strong if it is at least as far from holding, at every instance."""
    is_same = True
    for arguments in instances:
        own, theirs = excess(mutant, arguments), excess(twin, arguments)
        slack = 1e-9 * np.nan_to_num(np.abs(theirs)).max()
        difference = np.where(own == theirs, 0.0, own - theirs)
        if twin(**arguments).relation.name == "psd_leq":
            difference = np.linalg.eigvalsh(difference)
        if not np.all(difference >= -slack):
            return ""
        is_same &= bool(np.all(difference <= slack))
    return "the twin" if is_same else "stronger"


def mutate_against(loaded: LoadedClaim, twin: Claim, settings: Settings) -> Outcome:
    started = time.process_time()
    campaign = Campaign(loaded, settings, 60)
    checked = time.process_time()
    mutants = campaign.run().mutants
    seconds = checked - started, time.process_time() - checked

    proposals = islice(survey.scattered(twin, Random(0), []), INSTANCES)
    instances = [Instance.of(twin, *proposal).arguments for proposal in proposals]
    instances += [instances[0] | rung for rung in twin.fixed_rows]
    caught = {(mutant.before, mutant.after) for mutant in mutants if mutant.outcome == "caught"}
    relations = set()
    for candidate in campaign.candidates:
        # A twin with a wider range is found only by a mutant that has it too, and none has.
        if (candidate.edit.before, candidate.after) in caught and repr(twin.given) == repr(
            candidate.claim.given
        ):
            with suppress(ArithmeticError, ValueError, Broken, Rejected, SetAside):
                relations.add(relation_to(candidate.claim, twin, instances))
    return Outcome(loaded.claim.id, max(relations, default=""), [m.outcome for m in mutants], *seconds)
