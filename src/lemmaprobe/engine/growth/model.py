"""The one model of a ratio along a limit: a + b (x^γ - 1)/γ, which is a + b log x at γ = 0.

For each γ it is linear in a and b. The pairs (γ, b) that fit within z standard errors make its intervals.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lemmaprobe.engine.language.intervals import TINY, Interval

_GAMMAS = 0.25 * np.sinh(np.linspace(-3.2, 3.2, 800))  # to ±3, finest near 0, which is left out
_MODEL_ERROR = 1e-3  # of the ratios' spread: the steps between those γ, and what no smooth ratio is spared
_PARAMETERS = 3  # a, b and γ
_ROUNDING = 1e-9  # of the ratios


class Measured(NamedTuple):
    size: float  # at least 1
    value: float
    error: float


class Fit:
    """To three points or more. Its `rise` is the model's, from the first of them to the last."""

    def __init__(self, points: Sequence[Measured]) -> None:
        sizes, values, errors = np.array(points).T
        logs, self.scale = np.log(sizes), max(np.abs(values).max(), errors.min(), TINY)
        self.span = logs[-1] - logs[0]
        values, errors = values / self.scale, errors / self.scale
        weights = np.hypot(errors, _MODEL_ERROR * np.ptp(values) + _ROUNDING) ** -2.0
        # γ is a curvature, which three neighbouring rungs show as well as the last of them is known.
        self.log_size = max(float(np.average(logs[1:-1], weights=weights[2:])), 1.0)
        shapes = np.expm1(_GAMMAS[:, None] * (logs - logs[-1]))
        shapes, self._remaining = shapes / -shapes[:, :1], 1 / shapes[:, 0]
        # At infinity each falling shape is this far above its mean over the points.
        self._remaining -= shapes @ weights / weights.sum()
        self._mean, self._weight = values @ weights / weights.sum(), weights.sum()
        shapes, values = (x - (x @ weights / weights.sum())[..., None] for x in (shapes, values))
        self._precisions = np.square(shapes) @ weights
        self._rises = shapes @ (weights * values) / self._precisions
        squares = np.square(values - self._rises[:, None] * shapes) @ weights
        self._best, freedom = int(np.argmin(squares)), max(len(points) - _PARAMETERS, 1)
        self.misfit = float(np.sqrt(squares[self._best] / freedom))  # in standard errors
        # What the model cannot follow counts as noise.
        noise = max(self.misfit, 1.0) ** 2
        self._excess, self._precisions = (squares - squares[self._best]) / noise, self._precisions / noise
        self._weight /= noise

    def gamma(self, z: float) -> Interval:
        fitting = _GAMMAS[self._excess <= z * z]
        return Interval(fitting[0], _GAMMAS[self._best], fitting[-1])

    def limit(self, z: float) -> Interval:
        """The value at infinity. It may be anything while a model that fits does not level off."""
        fits = self._excess <= z * z
        if _GAMMAS[fits][-1] > 0:
            return Interval(-np.inf, np.nan, np.inf)
        ends = self._mean + self._rises * self._remaining
        variances = 1 / self._weight + np.square(self._remaining) / self._precisions
        reach = np.sqrt((z * z - self._excess[fits]) * variances[fits])
        low, high = (ends[fits] - reach).min(), (ends[fits] + reach).max()
        return Interval(*(float(self.scale * end) for end in (low, ends[self._best], high)))

    def rise(self, z: float, least_gamma: float = -np.inf) -> Interval:
        """Among the models with at least this γ. Its upper end is -inf if none of them fits."""
        fits = (self._excess <= z * z) & (least_gamma <= _GAMMAS)
        rises, reach = self._rises[fits], np.sqrt((z * z - self._excess[fits]) / self._precisions[fits])
        ends = (
            (rises - reach).min(initial=np.inf),
            self._rises[self._best],
            (rises + reach).max(initial=-np.inf),
        )
        return Interval(*(float(self.scale * end) for end in ends))
