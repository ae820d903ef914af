"""Measuring a claim at the instances to pin, and replaying those that were pinned."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, product
from random import Random

from lemmaprobe.engine.instances import instance as instances
from lemmaprobe.engine.instances.choices import Fill, level
from lemmaprobe.engine.instances.guard import Broken, Rejected, SetAside
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.statistics.ledger import Purpose
from lemmaprobe.engine.verdict.replay import measure, replay
from lemmaprobe.regression.baseline import Entry, Probe
from lemmaprobe.regression.changes import EXCLUDED, NOT_COMPARED, Change, compare_instances
from lemmaprobe.regression.parameters import Translation, plan_and_fixed
from lemmaprobe.regression.sides import LONGEST_LIST, measured
from lemmaprobe.results import ClaimResult, Instance, Replay
from lemmaprobe.settings import Settings

# Places in the ranges: each end, or the nearest of these to it that meets the hypotheses.
_ENDS = ((0.0, 0.01, 0.1, 0.25), (1.0, 0.99, 0.9, 0.75))
_ORDINARY_TRIES = 20
_MOST_PROBES = 8
_MOST_READINGS = 32  # of one stored instance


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
            if probe and (may_be_zero or any(s.left or s.right for c in probe.comparisons for s in c.blocks)):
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


def replay_probes(
    translation: Translation, entry: Entry, probes: list[Probe], alpha: float
) -> list[tuple[Instance, Change]]:
    """What changed at these of the entry's instances. One that cannot be compared is a failure."""
    changes, compared = [], []
    for probe in probes:
        outcome = _replay(translation, probe, entry.settings.seed, alpha)
        if outcome.status != "measured":
            kind, what = _NOT_MEASURED[outcome.status]
            changes.append((probe.instance, Change(kind, True, f"{what} ({outcome.reason})")))
            continue
        compared.append((probe, measured(outcome.sides, probe.joined)))
        if outcome.violated and not probe.violated and entry.verdict == "supported":
            violated = Change("pinned instance violated", True, "the claim held and is now false")
            changes.append((probe.instance, violated))
    moved = compare_instances([(probe.comparisons, current) for probe, current in compared])
    for (probe, _), found in zip(compared, moved, strict=True):
        changes += [(probe.instance, change) for change in found]
    return changes


def _replay(translation: Translation, probe: Probe, seed: int, alpha: float) -> Replay:
    """Where several arguments fit the stored values, those at which nothing changed are the pinned ones."""
    values, choices = probe.instance.values, probe.instance.choices
    found = {n: translation.find(n, values[n], choices.get(n)) for n in values if n in translation.names}
    if lost := [translation.names[name] for name, fitting in found.items() if not fitting]:
        return Replay("excluded", f"{lost[0]} no longer takes this value")
    outcomes = []
    for arguments in islice(product(*found.values()), _MOST_READINGS):
        plan, fixed = plan_and_fixed(translation.arguments(dict(zip(found, arguments, strict=True))))
        outcome = measure(translation.claim, plan, fixed, seed, Purpose("replay", _level(alpha)))
        if not compare_instances([(probe.comparisons, measured(outcome.sides, probe.joined))])[0]:
            return outcome
        outcomes.append(outcome)
    return outcomes[0]


_NOT_MEASURED = {
    "excluded": (EXCLUDED, "the hypotheses or ranges no longer admit this instance"),
    "error": ("pinned instance raises", "the claim can no longer be evaluated"),
    "set aside": (NOT_COMPARED, "the instance is now set aside"),
}


def _level(alpha: float) -> float:
    """Half of alpha is for the pinned intervals and half for the replayed ones."""
    return alpha / (2 * _MOST_PROBES)
