"""What a climb raises, and where it starts."""

import math
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

import numpy as np

from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.instances.point import Coordinate
from lemmaprobe.engine.language.intervals import HUGE, TINY

# A smaller standard error is not worth its draws: as a share of the height, and beside the bound.
_GAP_PRECISION, _ABSOLUTE_PRECISION, _RATIO_PRECISION, _FINEST_PRECISION = 0.04, 0.03, 0.015, 0.003
_OPPOSITE_SIGNS = -1e3  # below the logarithm of any ratio
_DIGITS_LEFT = 1e-9  # a smaller ratio cannot be read off the score
_MOST_RANKED, _MOST_AXES = 1200, 24  # that are searched for hills, since each pair has a distance
_LOWEST_WEIGHT = 0.3  # of the lowest trial's isolation, against the highest's


class Height(NamedTuple):
    value: float
    error: float = 0.0
    precision: float = 0.0  # a smaller error is not worth its draws


Aim = Callable[[Trial], Height]
NOWHERE = Height(-math.inf)


def relative_gap(reading: Reading) -> Height:
    """The score, continued as the logarithm of the ratio under half the bound, where the score is flat."""
    if reading.vacuous or reading.hides_constant or reading.at_depth:
        return NOWHERE
    if reading.score > -0.5:
        return Height(
            reading.score, reading.error, max(_FINEST_PRECISION, _GAP_PRECISION * abs(reading.score))
        )
    if reading.score <= -1 and reading.left.mid * np.sign(reading.right.mid) <= 0:
        return Height(_OPPOSITE_SIGNS)
    small, large = sorted((abs(reading.left.mid), abs(reading.right.mid)))
    ratio = max(small / large, TINY) if 0 < large < math.inf else TINY
    ratio = 1 + reading.score if reading.score > -1 + _DIGITS_LEFT else ratio
    error = min(0.5 * reading.error / ratio, 1.0)
    return Height(-0.5 + 0.5 * math.log(min(2 * ratio, 1)), error, _GAP_PRECISION)


def absolute_gap(reading: Reading) -> Height:
    """For sides of opposite sign, or one that is 0: there the ratio says nothing."""
    if reading.vacuous or reading.hides_constant or math.isnan(reading.gap):
        return NOWHERE
    return Height(reading.gap, reading.error * reading.scale, _ABSOLUTE_PRECISION * reading.scale)


def ratio(reading: Reading) -> Height:
    if not reading.hides_constant or reading.vacuous:
        return NOWHERE
    if reading.score == math.inf:
        return Height(HUGE) if reading.violated else NOWHERE
    return Height(reading.score, reading.error, _RATIO_PRECISION * abs(reading.score))


def aim_at(height: Callable[[Reading], Height], indices: Collection[int] | None = None) -> Aim:
    """At the highest of these comparisons of a claim's list, or of all."""

    def aim(trial: Trial) -> Height:
        readings = (r for index, r in enumerate(trial.readings) if indices is None or index in indices)
        return max(map(height, readings), default=NOWHERE)

    return aim


def overshoot(reading: Reading) -> Height:
    """How bad a violation is: the logarithm of its ratio, which unlike the score has no ceiling."""
    if not reading.ratio or not 0 < reading.ratio.mid < math.inf or reading.vacuous or reading.hides_constant:
        return NOWHERE
    value, error = math.log(reading.ratio.mid), reading.error * reading.scale / max(reading.left.mid, TINY)
    return Height(abs(value) if reading.relation.two_sided else value, min(error, 1.0), _RATIO_PRECISION)


def places(trials: Iterable[Trial]) -> list[list[int]]:
    """The comparisons to follow one by one, so that a tight one does not hide the slope of another.

    Those whose score is the same nearly everywhere, such as identities, have none and are followed together.
    """
    scores: dict[int, list[float]] = {}
    for trial in trials:
        for index, reading in enumerate(trial.readings):
            if not reading.vacuous:
                scores.setdefault(index, []).append(reading.score)
    level = [
        index
        for index, seen in scores.items()
        if np.ptp(np.quantile(np.nan_to_num(seen), [0.5, 1])) < _DIGITS_LEFT
    ]
    return [[index] for index in scores if index not in level] + [level] * bool(level)


def dimension(trials: Iterable[Trial], kinds: Collection[type] = (int, float)) -> int:
    """The most free numbers of any instance, options included."""
    slots = ([slot for slots in trial.instance.slots.values() for slot in slots] for trial in trials)
    return max((sum(slot.is_free and slot.kind in kinds for slot in each) for each in slots), default=0)


def peaks(trials: Iterable[Trial], aim: Aim, count: int) -> list[Trial]:
    """The highest trial, then high ones that lie far from any higher: one start for each hill."""
    heights = {trial: height for trial in trials if (height := aim(trial)) != NOWHERE}
    ranked = sorted(heights, key=lambda trial: heights[trial].error - heights[trial].value)[:_MOST_RANKED]
    spots = _spots(ranked)
    weights = np.linspace(1, _LOWEST_WEIGHT, len(ranked), endpoint=False)
    isolation = [
        np.square(spots[:rank] - spots[rank]).sum(axis=1).min(initial=np.inf) * weight
        for rank, weight in enumerate(weights)
    ]
    return [ranked[rank] for rank in np.argsort(np.negative(isolation), kind="stable")[:count]]


def far_apart(trials: list[Trial], count: int) -> list[Trial]:
    """In turn: the one that is furthest from all so far, and the last example or rung that is left."""
    spots = _spots(trials)
    chosen: list[Trial] = []
    distances = np.full(len(trials), np.inf)
    pending = np.array([bool(trial.instance.fixed) for trial in trials], bool)
    while len(chosen) < min(count, len(trials)):
        by_value = pending.any() and len(chosen) % 2
        place = np.flatnonzero(pending)[-1] if by_value else int(np.argmax(distances))
        chosen.append(trials[place])
        distances = np.minimum(distances, np.square(spots - spots[place]).sum(axis=1))
        distances[place], pending[place] = -1, False
    return chosen


def _spots(trials: list[Trial]) -> np.ndarray:
    axes = list({where: None for trial in trials for where in trial.instance.coordinates})[:_MOST_AXES]
    return np.array([[_place(trial.instance, where) for where in axes] for trial in trials])


def _place(instance: Instance, where: Coordinate) -> float:
    name, i = where
    slots = instance.slots.get(name, [])
    return slots[i].place(instance.choices[name][i]) if i < len(slots) else 0.5
