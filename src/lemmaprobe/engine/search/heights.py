"""What a climb raises, and where it starts."""

import math
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

import numpy as np

from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.instance import Coordinate, Instance
from lemmaprobe.engine.language.intervals import HUGE, TINY

# A smaller standard error is not worth its draws: as a share of the height, and beside the bound.
_GAP_PRECISION, _ABSOLUTE_PRECISION, _RATIO_PRECISION, _FINEST_PRECISION = 0.04, 0.03, 0.015, 0.003
_OPPOSITE_SIGNS = -1e3  # below the logarithm of any ratio
_DIGITS_LEFT = 1e-9  # a smaller ratio cannot be read off the score
_MOST_FOLLOWED = 6  # comparisons that are climbed one by one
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
    if reading.vacuous or reading.hides_constant:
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


def aim_at(height: Callable[[Reading], Height], index: int | None = None) -> Aim:
    """At one comparison of a claim's list, or at the highest."""
    place = slice(None) if index is None else slice(index, index + 1)
    return lambda trial: max(map(height, trial.readings[place]), default=NOWHERE)


def places(trials: Collection[Trial]) -> list[int | None]:
    """The comparisons to follow one by one, so that a tight one does not hide the slope of another."""
    lengths = {len(trial.readings) for trial in trials}
    return list(range(max(lengths))) if len(lengths) == 1 and max(lengths) <= _MOST_FOLLOWED else [None]


def peaks(trials: Iterable[Trial], aim: Aim, count: int) -> list[Trial]:
    """The highest trial, then high ones that lie far from any higher: one start for each hill."""
    heights = {trial: height for trial in trials if (height := aim(trial)) != NOWHERE}
    ranked = sorted(heights, key=lambda trial: heights[trial].error - heights[trial].value)[:_MOST_RANKED]
    axes = list({where: None for trial in ranked for where in trial.instance.coordinates})[:_MOST_AXES]
    spots = np.array([[_place(trial.instance, where) for where in axes] for trial in ranked])
    weights = np.linspace(1, _LOWEST_WEIGHT, len(ranked), endpoint=False)
    isolation = [
        np.square(spots[:rank] - spots[rank]).sum(axis=1).min(initial=np.inf) * weight
        for rank, weight in enumerate(weights)
    ]
    return [ranked[rank] for rank in np.argsort(np.negative(isolation), kind="stable")[:count]]


def _place(instance: Instance, where: Coordinate) -> float:
    name, i = where
    slots = instance.slots.get(name, [])
    return slots[i].place(instance.choices[name][i]) if i < len(slots) else 0.5
