"""Widened draws, which find jumps that no slope leads to: one normal at a time is spread out, or all."""

import math
from typing import NamedTuple

import numpy as np

from lemmaprobe.engine.estimators.weighted import Rows, Score, Steered
from lemmaprobe.engine.language.intervals import Mask

_ONE, _ALL = np.array([2.0, 4.0, 8.0]), np.array([1.5, 2.5, 4.0])  # factors; 8 reaches 1e-40 in a few draws
_SHARES = 0.5, 0.375, 0.125  # of the rows: plain, so that no weight exceeds 2; one normal widened; all
_SPREAD_ROWS, _SAME = 256, 1e-12
_BEYOND = 3  # standard deviations past the depth, from where rows are given no weight


class Widened(NamedTuple):
    depth: float
    levels: tuple[float, ...] = ()  # a score short of an event, whose probability bounds the event's

    def rows(self, steered: Steered, score: Score, n: int, rng: np.random.Generator) -> Rows:
        width, reach = steered.width, math.sqrt(-2 * math.log(self.depth)) + _BEYOND
        z, way = rng.standard_normal((n, width)), rng.choice(len(_SHARES), n, p=_SHARES)
        one, every = np.flatnonzero(way == 1), np.flatnonzero(way == 2)
        z[one, rng.integers(width, size=len(one))] *= rng.choice(_ONE, len(one))
        z[every] *= rng.choice(_ALL, (len(every), 1))
        halves = z * z / 2
        densities = (
            np.ones(n),
            np.mean([np.exp(halves * (1 - s**-2)).mean(axis=1) / s for s in _ONE], axis=0),
            np.mean([np.exp(halves.sum(axis=1) * (1 - s**-2) - width * math.log(s)) for s in _ALL], axis=0),
        )
        weights = 1 / np.dot(_SHARES, densities)
        kept = np.flatnonzero(halves.max(axis=1) < reach**2 / 2)
        values, scores = steered(z[kept], score)
        if np.any(weights[kept][scores == -np.inf] > self.depth):
            raise OverflowError
        finite = scores > -np.inf
        return Rows(kept[finite], weights[kept[finite]], values[finite], scores[finite])

    def rows_per_root(self) -> float:
        return 2.0  # the weights cost as much as the draw


def never_move(steered: Steered, rng: np.random.Generator) -> Mask:
    """The entries that keep their value even where every normal is spread out: no draw has a part in them."""
    z = rng.standard_normal((min(_SPREAD_ROWS, steered.most_rows), steered.width))
    values, _ = steered(z * rng.choice(_ONE, (len(z), 1)), lambda values, _: values[:, 0])
    return np.ptp(values, axis=0) <= _SAME * np.abs(values[0])
