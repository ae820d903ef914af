"""Measuring a claim at the instances to pin, and replaying those that were pinned."""

from collections.abc import Iterator

from lemmaprobe.engine.claims import Claim
from lemmaprobe.engine.replay import replay
from lemmaprobe.regression.baseline import Entry, Probe
from lemmaprobe.regression.changes import Change, compare_lists
from lemmaprobe.regression.sides import LONGEST_LIST, measured
from lemmaprobe.results import ClaimResult, Instance
from lemmaprobe.settings import Settings


def measure_probes(claim: Claim, result: ClaimResult, settings: Settings) -> list[Probe]:
    instances: list[Instance] = []
    for instance in [*(case.instance for case in (result.smallest, result.worst) if case), *result.tightest]:
        if all(instance.values != other.values for other in instances):
            instances.append(instance)
    probes = []
    for instance in instances:
        outcome = replay(claim, instance, seed=settings.seed, alpha=_level(settings.alpha, len(instances)))
        if outcome.status == "measured":
            joined = len(outcome.sides) > LONGEST_LIST
            comparisons = [comparison.summary() for comparison in measured(outcome.sides, joined)]
            probes.append(Probe(instance, comparisons, joined, outcome.violated))
    return probes


def replay_probes(claim: Claim, entry: Entry, alpha: float) -> Iterator[tuple[Instance, Change]]:
    for probe in entry.probes:
        outcome = replay(
            claim, probe.instance, seed=entry.settings.seed, alpha=_level(alpha, len(entry.probes))
        )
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


def _level(alpha: float, instances: int) -> float:
    """Half of alpha is for the pinned intervals and half for the replayed ones."""
    return alpha / (2 * instances)
