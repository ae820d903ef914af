"""A quantile, from the order statistics of a stream of draws."""

import math

import numpy as np

from lemmaprobe.engine.language.intervals import Array, Interval
from lemmaprobe.engine.statistics.accumulators import Estimate, Largest

_MOST_KEPT = 2**21  # values over all entries; draws that would need more are not used
_RANKS_BEYOND = 30  # standard errors of the quantile's rank that are kept: enough for any level


class OrderStatistics:
    """The least x with P(X > x) <= tail. Its ends are finite-sample for every law."""

    def __init__(self, n: int, shape: tuple[int, ...], tail: float) -> None:
        self._shape, self._tail = shape, tail
        self._n = self._wanted = min(n, max(int(_MOST_KEPT / math.prod(shape) / tail), 1))
        beyond = self._n * tail + _RANKS_BEYOND * (math.sqrt(self._n * tail) + _RANKS_BEYOND)
        self._top = Largest(min(self._n, int(beyond)))

    def add(self, draws: Array) -> None:
        if self._wanted > 0:
            self._top.add(np.ascontiguousarray(draws.reshape(len(draws), -1)[: self._wanted].T))
            self._wanted -= len(draws)

    def estimate(self, alpha: float) -> Estimate:
        """`alpha` is for each end of each entry."""
        from scipy.special import bdtr, bdtrc

        n, tail, top = self._n, self._tail, self._top.descending()
        ends = np.full((1, top.shape[1]), np.inf)
        ranked = np.concatenate([ends, top, -ends]).reshape(-1, *self._shape)  # the k-th largest is at k
        spread = math.sqrt(n * tail * (1 - tail))
        counts = np.arange(max(int(n * tail - _RANKS_BEYOND * spread), 0), len(top))
        # At most Bin(n, tail) draws lie above the quantile, and at least as many at or above it.
        lowest = counts[bdtrc(counts, n, tail) <= alpha].min(initial=len(top)) + 1
        highest = counts[bdtr(counts, n, tail) <= alpha].max(initial=-1) + 1
        middle, step = int(n * tail) + 1, max(round(spread), 1)
        above, below = max(middle - step, 1), min(middle + step, len(top))
        error = (ranked[above] - ranked[below]) * step / max(below - above, 1)
        interval = Interval(ranked[lowest], ranked[middle], ranked[highest])
        nowhere, deviation = np.zeros(self._shape, bool), error * math.sqrt(n * tail)
        # Where the nearest draws tie, the quantile may still be the next atom.
        reach = np.nan_to_num(np.diff(interval, axis=0), posinf=0).max(axis=0)
        error = np.where(error > 0, error, reach / math.sqrt(-2 * math.log(alpha)))
        return Estimate(interval, interval, error, deviation, nowhere, roughness=1 / spread / 2)
