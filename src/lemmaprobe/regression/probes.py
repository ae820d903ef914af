"""Measuring a claim at the instances to pin, and replaying those that were pinned."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from random import Random

from lemmaprobe.engine.instances import instance as instances
from lemmaprobe.engine.instances.choices import Fill, level
from lemmaprobe.engine.instances.guard import Broken, Rejected, SetAside
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.verdict.replay import replay
from lemmaprobe.regression.baseline import Entry, Probe
from lemmaprobe.regression.changes import Change, compare_lists
from lemmaprobe.regression.sides import LONGEST_LIST, measured
from lemmaprobe.results import ClaimResult, Instance
from lemmaprobe.settings import Settings

# Places in the ranges: each end, or the nearest of these to it that meets the hypotheses.
_ENDS = ((0.0, 0.01, 0.1, 0.25), (1.0, 0.99, 0.9, 0.75))
_ORDINARY_TRIES = 20
_MOST_PROBES = 8


def measure_probes(claim: Claim, result: ClaimResult, settings: Settings) -> list[Probe]:
    """The instances that the search singled out, both ends of the ranges, and an ordinary instance.

    A narrowed range shows at the ends. The others are often so special that an edit moves nothing there.
    """
    probes: list[Probe] = []

    def pin_first(instances: Iterable[Instance], may_be_zero: bool = True) -> None:
        for instance in instances:
            if any(instance.values == probe.instance.values for probe in probes):
                return
            probe = _measure(claim, instance, settings)
            if probe and (may_be_zero or any(s.left or s.right for c in probe.comparisons for s in c.spans)):
                probes.append(probe)
                return

    found = [*(case.instance for case in (result.smallest, result.worst) if case), *result.tightest]
    for instance in found[: _MOST_PROBES - len(_ENDS) - 1]:
        pin_first([instance])
    for places in _ENDS:
        pin_first(_built(claim, [level(place, Random(0)) for place in places]))
    random = Random(0)
    anywhere: list[Fill] = [lambda slot: level(random.random(), random)(slot)]
    pin_first(_built(claim, anywhere * _ORDINARY_TRIES), may_be_zero=False)
    return probes


def _measure(claim: Claim, instance: Instance, settings: Settings) -> Probe | None:
    outcome = replay(claim, instance, seed=settings.seed, alpha=_level(settings.alpha))
    if outcome.status != "measured":
        return None
    joined = len(outcome.sides) > LONGEST_LIST
    comparisons = [comparison.summary() for comparison in measured(outcome.sides, joined)]
    return Probe(instance, comparisons, joined, outcome.violated)


def _built(claim: Claim, fills: list[Fill]) -> Iterator[Instance]:
    for fill in fills:
        with suppress(Rejected, SetAside, Broken):
            point = instances.Instance.of(claim, {}, fill, claim.bases[0])
            if not point.delicate:  # it might not replay alike on another machine
                yield point.stored()


def replay_probes(claim: Claim, entry: Entry, alpha: float) -> Iterator[tuple[Instance, Change]]:
    for probe in entry.probes:
        outcome = replay(claim, probe.instance, seed=entry.settings.seed, alpha=_level(alpha))
        if outcome.status == "measured":
            changes = list(compare_lists(probe.comparisons, measured(outcome.sides, probe.joined)))
            if outcome.violated and not probe.violated and entry.verdict == "supported":
                changes.append(Change("pinned instance violated", True, "the claim held and is now false"))
        else:
            kind, fails, what = _NOT_MEASURED[outcome.status]
            changes = [Change(kind, fails, f"{what} ({outcome.reason})" if outcome.reason else what)]
        yield from ((probe.instance, change) for change in changes)


_NOT_MEASURED = {
    "excluded": ("excluded instance", True, "the hypotheses or ranges no longer admit this instance"),
    "error": ("pinned instance raises", True, "the claim can no longer be evaluated"),
    "builds other values": ("changed strategy", False, "the instance cannot be rebuilt and was not compared"),
    "set aside": ("instance set aside", False, "the instance was set aside and not compared"),
}


def _level(alpha: float) -> float:
    """Half of alpha is for the pinned intervals and half for the replayed ones."""
    return alpha / (2 * _MOST_PROBES)
