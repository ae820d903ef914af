"""Bounds that lie beyond the depth: is the ratio heading past 1 as the depth ends?"""

import math
from collections.abc import Callable

from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.language.intervals import TINY
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.climb import HALVING
from lemmaprobe.engine.search.evaluator import Evaluator
from lemmaprobe.engine.search.heights import far_apart
from lemmaprobe.engine.search.standing import tightness

_FOLLOWED = 2  # instances beyond the depth, toward which the ratio is followed
_BISECTIONS = 10
_PLACES = 0.5, 0.95  # powers of the depth: the bounds at which the ratio is measured
_PRECISION = 0.08  # of each ratio
_CLEARLY = 3  # standard errors


def _bound(trial: Trial, index: int) -> float:
    return max(trial.readings[index].right.mid, TINY)


def heading_past(
    evaluator: Evaluator, cache: Cache, deepen: Callable[[Trial], None], depth: float, work: float
) -> Trial | None:
    """An instance at which the trend of the ratio, in the logarithm of the bound, has passed 1."""

    def between(near: Trial, far: Trial, index: int, power: float) -> Trial | None:
        """On the way from one to the other, the last instance whose bound is at least depth^power."""
        inside, outside, found = 0.0, 1.0, None
        ends = {
            w: (slot, near.instance.coordinates[w][1], x)
            for w, (slot, x) in far.instance.coordinates.items()
            if slot.ordered and w in near.instance.coordinates
        }
        for _ in range(_BISECTIONS):
            share = (inside + outside) / 2
            moves = {where: slot.clamp(a + share * (b - a)) for where, (slot, a, b) in ends.items()}
            trial = evaluator.trial(far.instance.moved(moves), fixed=far.instance.fixed)
            if trial and index < len(trial.readings) and _bound(trial, index) >= depth**power:
                inside, found = share, trial
            else:
                outside = share
        return found

    def measured(trial: Trial, index: int) -> tuple[float, float, float] | None:
        """The logarithms of the bound and of the ratio, and the standard error of the latter."""
        deepen(trial)
        allowance = trial.work + work
        while (left := trial.readings[index].left).low > 0 or left.mid > depth:
            reading = trial.readings[index]
            error = reading.error * reading.scale / left.mid
            if (
                error < _PRECISION
                or reading.violated
                or not evaluator.grow(trial, HALVING * trial.draws, allowance)
            ):
                return math.log(_bound(trial, index)), math.log(left.mid / _bound(trial, index)), error
        return None

    beyond = {
        trial: index
        for trial in cache
        for index, r in enumerate(trial.readings)
        if r.at_depth and 0 < r.right.mid < depth
    }
    for far in far_apart(sorted(beyond, key=lambda trial: _bound(trial, beyond[trial])), _FOLLOWED):
        index = beyond[far]
        shallow = (t for t in cache if index < len(t.readings) and _bound(t, index) >= depth ** _PLACES[0])
        if near := max(shallow, key=lambda trial: tightness(trial.readings[index]), default=None):
            trials = [between(near, far, index, power) for power in _PLACES]
            first, last = (trial and measured(trial, index) for trial in trials)
            if first and last and last[0] < first[0]:
                rise = last[1] - first[1]
                onward = rise * (math.log(_bound(far, index)) - last[0]) / (last[0] - first[0])
                if rise > _CLEARLY * math.hypot(first[2], last[2]) and last[1] + onward > 0:
                    return far
    return None
