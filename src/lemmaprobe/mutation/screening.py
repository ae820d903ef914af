"""Judging an edit by its values, at instances that the claim's own check has tried."""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from random import Random

import numpy as np

from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.choices import rounded
from lemmaprobe.engine.instances.guard import Broken, Rejected, SetAside, guarded
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.language.intervals import TINY, Array
from lemmaprobe.engine.language.quantities import Average, Comparison, averages_in
from lemmaprobe.engine.search import survey
from lemmaprobe.engine.search.heights import (
    absolute_gap,
    aim_at,
    far_apart,
    peaks,
    places,
    ratio,
    relative_gap,
)
from lemmaprobe.engine.verdict.bench import Point
from lemmaprobe.engine.verdict.replay import comparisons_at
from lemmaprobe.mutation.edits import Edit
from lemmaprobe.mutation.probes import Probe

BREAKS, WEAKENS, NO_CHANGE = "breaks the claim", "only weakens it", "changes nothing"
OTHER_CLAIM, CONSTANT_ALONE = "changes what is bounded", "changes only the hidden constant"

_TIGHT, _INSTANCES, _MOST_INSTANCES = 4, 24, 64  # the last is for an edit that has shown no effect yet
_PROBED = 6  # instances at which the draws are always compared
_PROBE_WORK, _COSTLIEST_PROBE, _MOST_DRAWS = 2e4, 2e6, 256
_STARTS, _STARTS_UNDER_CONSTANT, _SURVEYED = 6, 2, 120
_ROUNDING = 1e-9  # of a side
_BOUNDED = 4.5  # a sum of four terms is within this factor of the largest
_UNKNOWN = np.array(0.5)  # for an average with no estimate: any value shows which way an edit points


class LeftOut(Exception):
    """The edit does not make the claim stronger. The message says why."""


@dataclass
class Screened:
    starts: list[Point] = field(default_factory=list)  # where the mutant is likeliest to fail
    signature: list[object] = field(default_factory=list)  # the same for two edits with the same values
    shares_draws: bool = True
    moves_event: bool = False
    is_mostly_weaker: bool = False  # then it is of interest only if it is caught
    factor: float = 1.0  # the largest by which it tightened a side
    admitted: int = 0  # of the surveyed instances, if it relaxes a hypothesis


class _Spot:
    """A claim's body at one instance."""

    def __init__(self, claim: Claim, point: Point, cost: float) -> None:
        self.point, self._cost = point, cost
        self.comparisons = comparisons_at(claim, *point)
        self.averages = averages_in(leaf for comparison in self.comparisons for leaf in comparison.leaves)

    @cached_property
    def probes(self) -> list[Probe]:
        n = int(min(max(_PROBE_WORK / self._cost, 2), _MOST_DRAWS))
        with guarded():
            return [Probe.of(average, n) for average in self.averages]

    def sides(self, values: list[Array]) -> list[list[Array]]:
        means: dict[Average, Array] = dict(zip(self.averages, values, strict=True))
        with guarded():
            return [list(np.broadcast_arrays(c.left.at(means), c.right.at(means))) for c in self.comparisons]


class _Known:
    """The unedited claim at an instance that was tried."""

    def __init__(self, claim: Claim, point: Point, trial: Trial) -> None:
        self.readings, self.cost = trial.readings, trial.cost if trial.sampled else 1.0
        self.spot = _Spot(claim, point, self.cost)
        self.values = [np.nan_to_num(estimate.interval.mid) for estimate in trial.last.estimates]
        if claim.constants or len(self.values) != len(self.spot.averages):
            self.values = [_UNKNOWN] * len(self.spot.averages)
        self.sides, self.is_probed = self.spot.sides(self.values), False


def _chosen(trials: list[Trial]) -> list[Trial]:
    """The tight ones of each comparison, and then others that are far apart."""
    fit = [trial for trial in trials if not trial.instance.delicate] or trials
    aims = [aim_at(height, indices) for indices in places(fit)[:_TIGHT] for height in (ratio, relative_gap)]
    tight = [trial for aim in aims for trial in peaks(fit, aim, _TIGHT)] or peaks(
        fit, aim_at(absolute_gap), _TIGHT
    )
    return list(dict.fromkeys([*tight[: _INSTANCES // 2], *far_apart(fit, _MOST_INSTANCES)]))[
        :_MOST_INSTANCES
    ]


class Screen:
    def __init__(self, checked: Claim, claim: Claim, trials: list[Trial]) -> None:
        """`claim` is `checked`, imported again. This runs its body and its draws, for the caller to trace."""
        self._claim, self._trials = claim, trials
        self._known: list[_Known] = []
        for trial in _chosen(trials):
            with suppress(Rejected, SetAside, Broken):
                point = _carried(Point(trial.instance.choices, trial.instance.fixed), checked, claim)
                self._known.append(_Known(claim, point, trial))
        sampled = [known for known in self._known[:_INSTANCES] if known.spot.averages]
        affordable = max(_COSTLIEST_PROBE / 10, min((known.cost for known in sampled), default=0.0))
        for known in islice((known for known in sampled if known.cost <= affordable), _PROBED):
            with suppress(Rejected, SetAside, Broken):
                known.is_probed = bool(known.spot.probes)

    def of_bound(self, edit: Edit, mutant: Claim) -> Screened:
        # What is measured for unknown constants depends on the bound.
        found, tally = Screened(shares_draws=not mutant.constants), _Tally(edit, bool(mutant.constants))
        for place, known in enumerate(self._known):
            if place >= _INSTANCES and (tally.stronger or tally.weaker):
                break
            with suppress(Rejected, SetAside):
                spot = _Spot(mutant, _carried(known.spot.point, self._claim, mutant), known.cost)
                if (values := _values(known, spot, found)) is not None:
                    sides = spot.sides(values)
                    tally.add(known, spot, sides)
                    found.signature += [rounded(side.sum(), 9) for pair in sides for side in pair]
        if edit.target == "subject" and found.moves_event:
            raise LeftOut(OTHER_CLAIM)
        tally.require_stronger()
        found.is_mostly_weaker = tally.weaker > tally.stronger or tally.loosening > tally.tightening
        found.factor, found.starts = (
            tally.tightening,
            [point for _, point in sorted(tally.scores, key=lambda x: -x[0])],
        )
        if any(reading.hides_constant for known in self._known for reading in known.readings):
            found.starts = [
                Point(start.plan, mutant.bases[0]) for start in found.starts[:_STARTS_UNDER_CONSTANT]
            ]
        del found.starts[_STARTS:]
        return found

    def of_hypothesis(self, mutant: Claim) -> list[Instance]:
        """Instances that the mutant takes. `newly_admitted` judges them, once its sources are put away."""
        taken = []
        for plan, fill, fixed in islice(survey.scattered(mutant, Random(0), self._trials), _SURVEYED):
            with suppress(Rejected, SetAside):
                instance = Instance.of(mutant, plan, fill, fixed)
                comparisons_at(mutant, instance.choices, fixed)
                taken.append(instance)
        return taken

    def newly_admitted(self, taken: list[Instance]) -> Screened:
        new = list({instance.key: instance for instance in taken if not self._admits(instance)}.values())
        if not new:
            raise LeftOut(NO_CHANGE)
        starts = [Point(instance.choices, instance.fixed) for instance in new[: _STARTS * 2]]
        return Screened(starts, [repr(instance.values) for instance in new], admitted=len(new))

    def _admits(self, instance: Instance) -> bool:
        with suppress(Rejected):
            with suppress(SetAside, Broken):
                comparisons_at(self._claim, instance.choices, instance.fixed)
            return (
                Instance.of(self._claim, instance.choices, fixed=instance.fixed).choices == instance.choices
            )
        return False


def _carried(point: Point, source: Claim, target: Claim) -> Point:
    """An example's objects belong to one import."""
    rows = list(zip(source.fixed_rows, target.fixed_rows, strict=False))
    fixed = {
        name: next((new[name] for old, new in rows if name in old and old[name] is x), x)
        for name, x in point.fixed.items()
    }
    return Point(point.plan, fixed)


def _values(known: _Known, spot: _Spot, found: Screened) -> list[Array] | None:
    """Of the mutant's averages, from the claim's. None where it would cost too much to match them."""
    if len(spot.comparisons) != len(known.spot.comparisons):
        raise LeftOut(BREAKS)
    are_as_many = len(spot.averages) == len(known.values)
    found.shares_draws &= are_as_many
    if are_as_many and not known.is_probed:
        return known.values
    if known.cost > _COSTLIEST_PROBE and not known.is_probed:
        return None
    values, earlier = [], known.spot.probes
    for place, probe in enumerate(spot.probes):
        rivals = [place] if are_as_many else range(len(earlier))
        if (twin := next((i for i in rivals if probe.is_same(earlier[i])), None)) is not None:
            values.append(known.values[twin])
        elif are_as_many and (rise := probe.rise_from(earlier[place])) is not None:
            found.shares_draws, found.moves_event = False, True
            found.signature.append(rounded(probe.margins.sum(), 9))
            values.append(known.values[place] + rise)
        else:
            raise LeftOut(OTHER_CLAIM)
    return values


class _Tally:
    """How an edit has moved the sides, over the instances so far."""

    def __init__(self, edit: Edit, has_unknowns: bool) -> None:
        self._edit, self._has_unknowns = edit, has_unknowns
        self.stronger = self.weaker = 0  # comparisons, over the instances
        self.tightening = self.loosening = 1.0  # the largest factors
        self._is_outright = False
        self._hidden: list[float] = []  # the factors on ratios that may have any constant
        self.scores: list[tuple[float, Point]] = []

    def add(self, known: _Known, spot: _Spot, sides: list[list[Array]]) -> None:
        rows = zip(spot.comparisons, known.readings, known.sides, sides, strict=False)
        scores = []
        for comparison, reading, before, after in rows:
            rise = self._note(comparison, before, after)
            scores += [] if reading.vacuous else [max(reading.score, -1.0) + rise / max(reading.scale, TINY)]
        self.scores.append((max(scores, default=-math.inf), spot.point))

    def _note(self, comparison: Comparison, before: list[Array], after: list[Array]) -> float:
        """Returns the largest rise of the gap."""
        if before[0].shape != after[0].shape or any(np.isnan(side).any() for side in after):
            raise LeftOut(BREAKS)
        relation = comparison.relation
        with np.errstate(all="ignore"):
            left, right = (_moved(old, new) for old, new in zip(before, after, strict=True))
            if left.any() and right.any():
                raise LeftOut(OTHER_CLAIM)
            old, new = (before[0], after[0]) if left.any() else (after[1], before[1])
            factors = np.where(left != right, np.abs(new / old), 1.0)
            rise = left - right
            if not relation.entrywise and rise.any():
                rise = _beyond_rounding(np.linalg.eigvalsh(np.nan_to_num(rise)), np.abs(rise).max())
            if relation.two_sided:
                rise = np.abs(rise)
            sizes, is_tighter = np.fmax(factors, 1 / factors), (left > right) | relation.two_sided
        self.tightening = max(self.tightening, float(sizes.max(where=is_tighter, initial=1.0)))
        self.loosening = max(self.loosening, float(sizes.max(where=~is_tighter, initial=1.0)))
        self.stronger += bool((rise > 0).any())
        self.weaker += bool((rise < 0).any())
        if relation.hides_constant and not relation.two_sided:
            self._hidden += [float(factors.min()), float(factors.max())]
        else:
            self._is_outright |= bool((rise > 0).any())
        return float(rise.max())

    def require_stronger(self) -> None:
        if not self.stronger:
            raise LeftOut(WEAKENS if self.weaker else NO_CHANGE)
        if self._edit.target == "subject" and (self.weaker or self._hidden or self._has_unknowns):
            raise LeftOut(OTHER_CLAIM)
        if self._has_unknowns and self._edit.scales:
            raise LeftOut(CONSTANT_ALONE)
        if not self._is_outright:
            least, most = min(self._hidden), max(self._hidden)
            if most <= least * (1 + _ROUNDING) or (self._edit.scales and most <= least * _BOUNDED):
                raise LeftOut(CONSTANT_ALONE)
            if most <= 2 and least < 1 / _BOUNDED:
                raise LeftOut(WEAKENS)


def _moved(old: Array, new: Array) -> Array:
    return _beyond_rounding(np.where(old == new, 0.0, new - old), np.minimum(np.abs(old), np.abs(new)))


def _beyond_rounding(change: Array, size: Array | float) -> Array:
    return np.where(np.abs(change) > _ROUNDING * size, change, 0.0)
