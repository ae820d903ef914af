"""A comparison after one look, entry by entry."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lemmaprobe.engine.spans import Array, Span


@dataclass
class Entries:
    left: Span
    right: Span
    gap: Span  # left - right
    scale: Array  # the larger side, or the spread of the draws where both are near 0
    error: Array  # the standard error of the gap; for `lesssim`, of the ratio
    still: NDArray[np.bool_]  # rests on draws that never varied
    vacuous: NDArray[np.bool_]  # no sample could break it


def finite_size(values: Array) -> Array:
    return np.where(np.isfinite(values), np.abs(values), 0.0)


def larger_side(left: Span, right: Span) -> Array:
    return np.maximum(finite_size(left.mid), finite_size(right.mid))


def tighter(a: Span, b: Span) -> Span:
    return Span(np.fmax(a.low, b.low), a.mid, np.fmin(a.high, b.high))
