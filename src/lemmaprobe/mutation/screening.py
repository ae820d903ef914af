"""Judging an edit by its values, at instances that the claim's own check has tried."""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, cycle, islice, repeat
from random import Random

import numpy as np

from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.choices import rounded, scattered
from lemmaprobe.engine.instances.guard import Broken, Rejected, SetAside, guarded
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.instances.keys import as_key
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.language.intervals import TINY, Array
from lemmaprobe.engine.language.quantities import Average, averages_in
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
from lemmaprobe.engine.verdict.bench import Recipe
from lemmaprobe.engine.verdict.replay import comparisons_at
from lemmaprobe.mutation.edits import Edit
from lemmaprobe.mutation.probes import Probe
from lemmaprobe.mutation.tally import BREAKS, NO_CHANGE, OTHER_CLAIM, LeftOut, Tally
from lemmaprobe.results import ClaimResult

SLIGHT = 1.05  # a smaller factor on a side is within the noise of a check
_TIGHT, _INSTANCES, _MOST_INSTANCES = 4, 24, 64  # the last is for an edit that has shown no effect yet
_PROBED = 6  # instances at which the draws are always compared
_PROBE_WORK, _COSTLIEST_PROBE, _MOST_DRAWS = 2e4, 2e6, 256
_STARTS, _STARTS_UNDER_CONSTANT, _SURVEYED = 6, 2, 120
_UNKNOWN = np.array(0.5)  # for an average with no estimate: any value shows which way an edit points


@dataclass
class Screened:
    starts: list[Recipe] = field(default_factory=list)  # where the mutant is likeliest to fail
    signature: list[object] = field(default_factory=list)  # the same for two edits with the same values
    shares_draws: bool = True
    moves_event: bool = False
    is_mostly_weaker: bool = False  # then it is of interest only if it is caught
    factor: float = 1.0  # the largest by which it tightened a side
    is_slight: bool = False  # it is under a hidden constant, and within that factor even at the last rungs
    kept: tuple[int, ...] = ()  # the places of the comparisons that it changes, unless that may be all
    admitted: int = 0  # of the surveyed instances, if it relaxes a hypothesis


class _Spot:
    """A claim's body at one instance."""

    def __init__(self, claim: Claim, point: Recipe, cost: float) -> None:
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

    def __init__(self, claim: Claim, point: Recipe, trial: Trial) -> None:
        self.readings, self.cost = trial.readings, trial.plain_cost if trial.sampled else 1.0
        self.spot = _Spot(claim, point, self.cost)
        self.values = [np.nan_to_num(estimate.interval.mid) for estimate in trial.last.estimates]
        if claim.constants or len(self.values) != len(self.spot.averages):
            self.values = [_UNKNOWN] * len(self.spot.averages)
        self.sides, self.is_probed = self.spot.sides(self.values), False

    def score(self, spot: _Spot, sides: list[list[Array]], tally: Tally) -> float:
        """About how near a mutant with these sides comes to failing. It adds them to the tally."""
        scores = [-math.inf]
        for place, (comparison, reading) in enumerate(zip(spot.comparisons, self.readings, strict=False)):
            rise = tally.add(place, comparison.relation, self.sides[place], sides[place])
            if rise > 0 and not reading.vacuous:
                scores.append(max(reading.score, -1.0) + rise / max(reading.scale, TINY))
        return max(scores)


def _chosen(claim: Claim, trials: list[Trial], result: ClaimResult) -> list[Trial]:
    """The last rungs, the tight instances of each comparison, the examples, and others that are far apart."""
    by_values = {as_key(trial.instance.values): trial for trial in trials}
    rungs = ([by_values.get(as_key(rung.instance.values)) for rung in limit.rungs] for limit in result.limits)
    last = [trial for tried in rungs for trial in list(filter(None, tried))[-1:]]
    fit = [trial for trial in trials if not trial.instance.delicate] or trials
    heights = ratio, relative_gap
    aims = [aim_at(height, indices) for indices in places(fit)[:_TIGHT] for height in heights]
    tight = [trial for aim in aims for trial in peaks(fit, aim, _TIGHT)]
    tight = (tight or peaks(fit, aim_at(absolute_gap), _TIGHT))[: _INSTANCES // 2]
    rows = [fixed for _, _, fixed in survey.examples(claim)][1:]  # the first is no example
    examples = filter(None, (next((t for t in trials if t.instance.is_at(row)), None) for row in rows))
    chosen = dict.fromkeys(
        [*last[: _INSTANCES // 4], *tight, *last, *examples, *far_apart(fit, _MOST_INSTANCES)]
    )
    return list(chosen)[:_MOST_INSTANCES]


class Screen:
    def __init__(self, checked: Claim, claim: Claim, trials: list[Trial], result: ClaimResult) -> None:
        """`claim` is `checked`, imported again. This runs its body and its draws, for the caller to trace."""
        self._claim, self._trials = claim, trials
        self._known: list[_Known] = []
        for trial in _chosen(checked, trials, result):
            with suppress(Rejected, SetAside, Broken):
                point = _carried(Recipe(trial.instance.choices, trial.instance.fixed), checked, claim)
                self._known.append(_Known(claim, point, trial))
        sampled = [known for known in self._known[:_INSTANCES] if known.spot.averages]
        affordable = max(_COSTLIEST_PROBE / 10, min((known.cost for known in sampled), default=0.0))
        # An edit may move a threshold at a few instances alone, so every event is compared.
        events = [known for known in self._known if any(average.boolean for average in known.spot.averages)]
        for known in [*islice((known for known in sampled if known.cost <= affordable), _PROBED), *events]:
            with suppress(Rejected, SetAside, Broken):
                known.is_probed = known.cost <= affordable and bool(known.spot.probes)

    def of_bound(self, edit: Edit, mutant: Claim) -> Screened:
        found = Screened()
        tally, scores = Tally(edit, bool(mutant.constants)), []
        for count, known in enumerate(self._known):
            if count >= _INSTANCES and (
                tally.tightening >= SLIGHT or tally.is_outright or tally.is_mostly_weaker
            ):
                break
            with suppress(Rejected, SetAside):
                spot = _Spot(mutant, _carried(known.spot.point, self._claim, mutant), known.cost)
                if (values := _values(known, spot, found)) is not None:
                    sides = spot.sides(values)
                    scores.append((known.score(spot, sides, tally), spot.point))
                    found.signature += [rounded(side.sum(), 9) for pair in sides for side in pair]
        if edit.target == "subject" and found.moves_event:
            raise LeftOut(OTHER_CLAIM)
        tally.require_stronger()
        found.factor, found.is_mostly_weaker = tally.tightening, tally.is_mostly_weaker
        is_plain = tally.is_under_constant and not mutant.constants
        found.is_slight = is_plain and found.shares_draws and tally.tightening < SLIGHT
        lengths = {len(known.sides) for known in self._known}
        if len(lengths) == 1 and len(tally.changed) < max(lengths):
            found.kept = tuple(sorted(tally.changed))
        found.starts = [point for _, point in sorted(scores, key=lambda pair: -pair[0])[:_STARTS]]
        if mutant.constants or not tally.is_outright:  # the climb along the limits goes to the rungs
            found.starts = [Recipe(s.plan, mutant.bases[0]) for s in found.starts[:_STARTS_UNDER_CONSTANT]]
        return found

    def of_hypothesis(self, mutant: Claim) -> list[Instance]:
        """Instances that the mutant takes. `newly_admitted` judges them, once its sources are put away."""
        taken, random = [], Random(0)
        ranges = islice(survey.scattered(mutant, random, self._trials), _SURVEYED)
        rows = ({**mutant.bases[0], **row} for row in islice(cycle(mutant.fixed_rows), _SURVEYED // 2))
        for plan, fill, fixed in chain(ranges, zip(repeat({}), repeat(scattered(random)), rows)):
            with suppress(Rejected, SetAside):
                instance = Instance.of(mutant, plan, fill, fixed)
                comparisons_at(mutant, instance.choices, fixed)
                taken.append(instance)
        return taken

    def newly_admitted(self, taken: list[Instance]) -> Screened:
        new = list({instance.key: instance for instance in taken if not self._admits(instance)}.values())
        if not new:
            raise LeftOut(NO_CHANGE)
        ranged = [instance for instance in new if instance.fixed.keys().isdisjoint(self._claim.given)]
        starts = [Recipe(instance.choices, instance.fixed) for instance in ranged[: _STARTS * 2]]
        return Screened(starts, [repr(instance.values) for instance in new], admitted=len(new))

    def _admits(self, instance: Instance) -> bool:
        with suppress(Rejected):
            with suppress(SetAside, Broken):
                comparisons_at(self._claim, instance.choices, instance.fixed)
            return (
                Instance.of(self._claim, instance.choices, fixed=instance.fixed).choices == instance.choices
            )
        return False


def _carried(point: Recipe, source: Claim, target: Claim) -> Recipe:
    """An example's objects belong to one import."""
    rows = list(zip(source.fixed_rows, target.fixed_rows, strict=False))
    fixed = {
        name: next((new[name] for old, new in rows if name in old and old[name] is x), x)
        for name, x in point.fixed.items()
    }
    return Recipe(point.plan, fixed)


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
