"""Intervals that cover the randomness of training and of the test period."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from lemmaprobe.rollout.results import Interval, Measurements

# Picks a figure, or several to be averaged.
Figure = Callable[[Measurements], Any]
EVERY = slice(None)


def mean_interval(sample: ArrayLike, confidence: float) -> Interval:
    """Student's interval for the mean."""
    values = np.asarray(sample, dtype=float)
    half = stdtrit(len(values) - 1, (1 + confidence) / 2) * values.std(ddof=1) / math.sqrt(len(values))
    return Interval(float(values.mean() - half), float(values.mean()), float(values.mean() + half))


@dataclass(frozen=True)
class Evidence:
    """The same measurements by seed and by stretch of the test part. Their half-widths add in squares."""

    seeds: Sequence[Measurements]
    stretches: Sequence[Measurements]
    confidence: float

    def mean(self, figure: Figure) -> Interval:
        return self._interval(_values(figure, self.seeds), _values(figure, self.stretches))

    def ratio(self, top: Figure, bottom: Figure) -> Interval:
        """The geometric mean of each seed's ratio."""
        above, below = _values(top, self.seeds), _values(bottom, self.seeds)
        # To first order, a stretch moves the logarithm by the difference of its shares in the two sides.
        shares = _values(top, self.stretches) / above.mean() - _values(bottom, self.stretches) / below.mean()
        log = self._interval(np.log(above / below), shares)
        return Interval(math.exp(log.low), math.exp(log.estimate), math.exp(log.high))

    def _interval(self, *samples: np.ndarray) -> Interval:
        parts = [mean_interval(sample, self.confidence) for sample in samples if len(sample)]
        estimate, half = parts[0].estimate, math.hypot(*(part.high - part.estimate for part in parts))
        return Interval(estimate - half, estimate, estimate + half)


def _values(figure: Figure, runs: Sequence[Measurements]) -> np.ndarray:
    return np.array([np.mean(figure(run)) for run in runs])


def rollout(name: str, steps: slice = EVERY) -> Figure:
    return lambda run: run.rollout[name][steps]


def refit(name: str, depths: slice = EVERY) -> Figure:
    return lambda run: run.refit[name][depths]


def cross(predictor: str, maker: str, depths: slice = EVERY) -> Figure:
    return lambda run: run.cross[predictor][maker][depths]


def probe(depths: slice) -> Figure:
    return lambda run: run.probe[depths]
