"""Whether the largest draws allow an upper end for a mean, and how much they may hide."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lemmaprobe.engine.language.intervals import TINY, Array, Mask

_FEWEST = 16  # draws above the median, or at an atom on top, that show a tail's shape
_COSTLY = 160  # only costly draws come so few at a time
_SHALLOW, _DEEP = 512, 32  # the most draws that each Hill estimate uses
_HILL_SHARE, _SHAPE_SHARE = 4, 8  # the tail is one in this many draws: of those above the median, and of all
_SHAPE_ERROR = 1.13  # the standard deviation of the fitted shape of an exponential tail, times sqrt(count)
_ERRORS = 3  # a light tail is one whose index stays low with this many standard errors added
_UNSETTLED = 0.6  # the bias of the shape, for each share of the draws used, if a power tail starts late
_LIGHT_HILL, _LIGHT_SHAPE = 0.9, 0.75  # indices safely below 1. Hill's estimate errs upward, the shape down
_CONCENTRATED = 8  # deviations within which a few hundred draws of a positive law show no tail
_CHI_SQUARE_REACH = 14  # deviations within which the largest of a few chi-squares lies
_HEAVIER_INDEX, _HEAVIER_FACTOR = 0.8, 1.5  # a top this heavy, and this much heavier, is another law's
_STEEPEST_FIT = 1.5  # the largest index by which the top is extrapolated
_PRESUMED_FACTOR = 5  # with its shape unknown, allow for an index of 0.95 in place of 0.75
_NO_VARIANCE = 0.55  # from index 1/2 on the variance is infinite
_LIGHT_AT_DEPTH = 0.6  # a shape below this is a light law's, whatever Hill's estimate says


class Tail(NamedTuple):
    """One tail of each entry. A power tail P(X > x) ~ x^(-1/index) has no mean from index 1 on."""

    trusted: Mask
    power_law: Mask  # untrusted, and the index stays high at the very top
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
    count = min(n // _SHAPE_SHARE, len(top) - 1)
    excess = top[:count] - top[count]
    plain, weighted = excess.mean(axis=0), np.linspace(0, 1, count) @ excess / count
    return 2 - plain / (plain - 2 * weighted), _SHAPE_ERROR / count**0.5, count / n


def diagnose(top: Array, order: float, centre: Array, deviation: Array, n: int) -> Tail:
    """Judge the upper tail of X = Y^order from the largest Y, in descending rows.

    `centre` is about the median of X, and `deviation` its mean distance from there.
    """
    excess = (top if order == 1 else top**order)[: _HILL_SHARE * _SHALLOW + 1] - centre
    above = np.count_nonzero(excess > 0, axis=0)
    logs = np.log(np.maximum(excess[: _SHALLOW + 1], TINY))
    count = np.clip(above // _HILL_SHARE, 1, _SHALLOW)
    deep_count = np.minimum(count, _DEEP)
    index, deep_index = _hill(logs, count), _hill(logs, deep_count)

    shape, error, depth = _shape(top, n)
    power = max(order, 1)
    light = index * (1 + _ERRORS / np.sqrt(count)) < _LIGHT_HILL
    light |= power * (shape + _ERRORS * error + _UNSETTLED * depth) < _LIGHT_SHAPE
    if n <= _SHALLOW:  # too few to show a shape; a concentrated law passes, until the audit looks deeper
        light |= excess[0] < np.minimum(np.abs(centre), _CONCENTRATED * deviation)
    presumed = ~light & (n <= _COSTLY) & (excess[0] < _CHI_SQUARE_REACH * deviation)
    light |= presumed
    heavier_on_top = deep_index > np.maximum(_HEAVIER_INDEX, _HEAVIER_FACTOR * index)
    carried_by_one = excess[0] > n * deviation / 2
    capped = (above == 0) | (top[0] == top[min(_FEWEST, len(top)) - 1])
    trusted = capped | (light & (above >= _FEWEST) & ~heavier_on_top & ~carried_by_one)

    deep_index = np.where(capped, 0.0, deep_index)
    threshold = np.exp(logs[deep_count, np.arange(len(above))])
    fitted_top = threshold * deep_count ** np.minimum(deep_index, _STEEPEST_FIT)
    unseen = np.maximum(np.maximum(excess[0], fitted_top), 0) / (1 - np.minimum(deep_index, _LIGHT_SHAPE))
    unseen *= np.where(presumed & ~capped, _PRESUMED_FACTOR, 1)
    power_law = ~trusted & (above >= _HILL_SHARE * _DEEP) & (deep_index > _NO_VARIANCE)
    power_law &= np.maximum(index, deep_index) > _LIGHT_SHAPE
    power_law &= ~(power * (shape + error) < _LIGHT_AT_DEPTH) | heavier_on_top
    return Tail(trusted, power_law, np.where(capped, 0.0, index), unseen)
