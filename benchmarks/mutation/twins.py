"""Whether the caught mutants of a claim include its false twin, or one at least as strong."""

import time
from contextlib import suppress
from itertools import chain, islice
from random import Random
from typing import NamedTuple

import numpy as np

from lemmaprobe import Claim, Settings
from lemmaprobe.engine.instances.choices import simplest
from lemmaprobe.engine.instances.guard import Broken, Rejected, SetAside
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.language.quantities import Average
from lemmaprobe.engine.search import survey
from lemmaprobe.engine.verdict.replay import comparisons_at
from lemmaprobe.loading.loader import LoadedClaim
from lemmaprobe.mutation.campaign import Campaign
from lemmaprobe.mutation.probes import Probe

INSTANCES, WORK = 40, 2000


class Outcome(NamedTuple):
    id: str
    found: str  # "the twin", "stronger", or "" for a miss
    outcomes: list[str]
    run_seconds: float
    mutants_seconds: float


def estimate(average: Average) -> np.ndarray:
    """On draws that every claim shares."""
    values = Probe.of(average, max(int(WORK / average.source.cost), 4)).values
    if average.order:
        return (np.abs(values) ** average.order).mean(axis=0) ** (1 / average.order)
    return np.quantile(values, 1 - average.tail, axis=0) if average.tail else values.mean(axis=0)


def excesses(claim: Claim, instance: Instance) -> list[np.ndarray]:
    """How far each comparison is from holding: its gap, or its ratio under a hidden constant."""
    found = []
    for comparison in comparisons_at(claim, instance.choices, instance.fixed):
        means, relation = {average: estimate(average) for average in comparison.averages}, comparison.relation
        left, right = comparison.left.at(means), comparison.right.at(means)
        gap = np.abs(left - right) if relation.two_sided else left - right
        found.append(left / right if relation.hides_constant else gap)
    return found


def relation_to(mutant: Claim, twin: Claim, known: list[tuple[Instance, list[np.ndarray]]]) -> str:
    """A mutant is at least as strong if it takes each instance of the twin, and is as far from holding."""
    is_same = True
    for instance, theirs in known:
        if Instance.of(mutant, instance.choices, fixed=instance.fixed).clamped:
            return ""
        comparisons = comparisons_at(twin, instance.choices, instance.fixed)
        for comparison, own, other in zip(comparisons, excesses(mutant, instance), theirs, strict=True):
            slack, lead = 1e-9 * np.nan_to_num(np.abs(other)).max(), np.where(own == other, 0.0, own - other)
            lead = lead if comparison.relation.entrywise else np.linalg.eigvalsh(lead)
            if not np.all(lead >= -slack):
                return ""
            is_same &= bool(np.all(lead <= slack))
    return "the twin" if is_same else "stronger"


@np.errstate(all="ignore")
def mutate_against(loaded: LoadedClaim, twin: Claim, settings: Settings) -> Outcome:
    started = time.process_time()
    campaign = Campaign(loaded, settings, 60)
    checked = time.process_time()
    mutants = campaign.run().mutants
    seconds = checked - started, time.process_time() - checked

    known, relations = [], set()
    rungs = (({}, simplest, twin.bases[0] | rung) for rung in twin.fixed_rows)
    for proposal in chain(islice(survey.scattered(twin, Random(0), []), INSTANCES), rungs):
        with suppress(Rejected, SetAside):
            known.append((instance := Instance.of(twin, *proposal), excesses(twin, instance)))
    caught = {(mutant.before, mutant.after) for mutant in mutants if mutant.outcome == "caught"}
    for candidate in campaign.candidates:
        if (candidate.edit.before, candidate.after) in caught:
            with suppress(ValueError, Broken, Rejected, SetAside):
                relations.add(relation_to(candidate.claim, twin, known))
    return Outcome(loaded.claim.id, max(relations, default=""), [m.outcome for m in mutants], *seconds)
