"""Whether the largest draws allow an upper limit on a mean, and how much they may hide."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lemmaprobe.engine.spans import Array

_FEWEST = 16  # draws above the median, or at an atom on top, that show a tail's shape
_COSTLY = 160
_SHALLOW, _DEEP = 512, 32  # the most draws that each Hill estimate uses


class Tail(NamedTuple):
    """One tail of each entry. A power tail P(X > x) ~ x^(-1/index) has no mean from index 1 on."""

    trusted: NDArray[np.bool_]
    power_law: NDArray[np.bool_]  # untrusted, and the index stays high at the very top
    hill: Array  # the estimated index
    unseen: Array  # how far above the median a draw of the next size up would lie


def _hill(logs: Array, count: NDArray[np.int_]) -> Array:
    """Hill's estimate from the `count` largest of each column of descending logarithms."""
    columns = np.arange(logs.shape[1])
    return np.cumsum(logs, axis=0)[count - 1, columns] / count - logs[count, columns]


def _shape(top: Array, n: int) -> tuple[Array, float, float]:
    """The generalized Pareto shape by probability-weighted moments, its error, and the depth used.

    Unlike Hill's estimate it is near 0 for an exponential tail, so it clears high moments of light laws.
    """
    count = min(n // 8, len(top) - 1)
    excess = top[:count] - top[count]
    plain, weighted = excess.mean(axis=0), np.linspace(0, 1, count) @ excess / count
    return 2 - plain / (plain - 2 * weighted), 1.13 / count**0.5, count / n


def diagnose(top: Array, order: float, centre: Array, deviation: Array, n: int) -> Tail:
    """Judge the upper tail of X = Y^order from the largest Y, in descending rows.

    `centre` is about the median of X, and `deviation` its mean distance from there.
    """
    excess = (top if order == 1 else top**order)[: 4 * _SHALLOW + 1] - centre
    above = np.count_nonzero(excess > 0, axis=0)
    logs = np.log(np.maximum(excess[: _SHALLOW + 1], 1e-300))
    count = np.clip(above // 4, 1, _SHALLOW)
    deep_count = np.minimum(count, _DEEP)
    index, deep_index = _hill(logs, count), _hill(logs, deep_count)

    shape, error, depth = _shape(top, n)
    power = max(order, 1)
    # The term in the depth allows for a power tail that has not settled yet.
    light = (index * (1 + 3 / np.sqrt(count)) < 0.9) | (power * (shape + 3 * error + 0.6 * depth) < 0.75)
    if n <= _SHALLOW:  # too few to show a shape; a concentrated law passes, until the audit looks deeper
        light |= excess[0] < np.minimum(np.abs(centre), 8 * deviation)
    # Only costly draws come so few at a time, and a chi-square's largest lies this far out.
    presumed = ~light & (n <= _COSTLY) & (excess[0] < 14 * deviation)
    light |= presumed
    heavier_on_top = deep_index > np.maximum(0.8, 1.5 * index)
    carried_by_one = excess[0] > 0.5 * n * deviation
    capped = (above == 0) | (top[0] == top[min(_FEWEST, len(top)) - 1])
    trusted = capped | (light & (above >= _FEWEST) & ~heavier_on_top & ~carried_by_one)

    deep_index = np.where(capped, 0.0, deep_index)
    fitted_top = np.exp(logs[deep_count, np.arange(len(above))]) * deep_count ** np.minimum(deep_index, 1.5)
    unseen = np.maximum(np.maximum(excess[0], fitted_top), 0) / (1 - np.minimum(deep_index, 0.75))
    unseen *= np.where(presumed & ~capped, 5, 1)  # with its shape unknown, allow for an index of 0.95
    power_law = ~trusted & (above >= 4 * _DEEP) & (deep_index > 0.55) & (np.maximum(index, deep_index) > 0.75)
    power_law &= ~(power * (shape + error) < 0.6) | heavier_on_top
    return Tail(trusted, power_law, np.where(capped, 0.0, index), unseen)
