"""Interval arithmetic on arrays, with a point estimate carried along.

Callers silence NumPy's floating-point warnings: infinite ends are ordinary here.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lemmaprobe import results

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]

TINY, HUGE = 1e-300, 1e300  # stand in for 0 and infinity where arithmetic must go on


class Interval(NamedTuple):
    """Of floats, or of arrays entry by entry."""

    low: Any
    mid: Any
    high: Any

    @classmethod
    def around(cls, mid: Array | float, radius: Array | float) -> "Interval":
        return cls(mid - radius, mid, mid + radius)

    @property
    def radius(self) -> Array:
        return np.maximum(self.high - self.mid, self.mid - self.low)

    def stored(self) -> results.Interval:
        return results.Interval(*(end if math.isfinite(end) else None for end in self))

    def stored_entries(self) -> list[results.Interval]:
        """In C order."""
        ends = np.stack(np.broadcast_arrays(*self), axis=-1).reshape(-1, 3)
        return [Interval(*entry).stored() for entry in ends.tolist()]


def tighter(a: Interval, b: Interval) -> Interval:
    return Interval(np.fmax(a.low, b.low), a.mid, np.fmin(a.high, b.high))


def negative(a: Interval) -> Interval:
    return Interval(-a.high, -a.mid, -a.low)


def add(a: Interval, b: Interval) -> Interval:
    # inf - inf at an end means "anything": fmax and fmin turn its NaN into an infinite end.
    return Interval(np.fmax(a.low + b.low, -np.inf), a.mid + b.mid, np.fmin(a.high + b.high, np.inf))


def subtract(a: Interval, b: Interval) -> Interval:
    return add(a, negative(b))


def multiply(a: Interval, b: Interval) -> Interval:
    ends = np.array([a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high])
    ends[np.isnan(ends)] = 0.0  # 0 times an infinite end
    return Interval(ends.min(axis=0), a.mid * b.mid, ends.max(axis=0))


def reciprocal(a: Interval) -> Interval:
    straddles = (a.low < 0) & (a.high > 0)
    low = np.where(straddles | ((a.high == 0) & (a.low < 0)), -np.inf, 1 / (a.high + 0.0))
    high = np.where(straddles | (a.low == 0), np.inf, 1 / a.low)
    return Interval(low, 1 / a.mid, high)


def divide(a: Interval, b: Interval) -> Interval:
    return multiply(a, reciprocal(b))._replace(mid=a.mid / b.mid)


def absolute(a: Interval) -> Interval:
    return Interval(np.maximum(np.maximum(a.low, -a.high), 0), np.abs(a.mid), np.maximum(-a.low, a.high))


def maximum(a: Interval, b: Interval) -> Interval:
    return Interval(*map(np.maximum, a, b))


def minimum(a: Interval, b: Interval) -> Interval:
    return Interval(*map(np.minimum, a, b))


def _increasing(function: Callable[[Array], Array], start: float = -np.inf) -> Callable[[Interval], Interval]:
    """An increasing function on [start, inf). It gives NaN only where the whole interval lies outside."""

    def apply(a: Interval) -> Interval:
        floor = np.minimum(start, a.high)
        return Interval(*(function(np.maximum(end, floor)) for end in a))

    return apply


def power(a: Interval, b: Interval) -> Interval:
    if np.all(b.low == b.high) and np.all(b.mid == np.round(b.mid)):
        even = b.mid % 2 == 0
        base = Interval(
            *(np.where(even, folded, plain) for folded, plain in zip(absolute(a), a, strict=True))
        )
        rising = Interval(*(end ** np.abs(b.mid) for end in base))
        return Interval(
            *(np.where(b.mid < 0, *pair) for pair in zip(reciprocal(rising), rising, strict=True))
        )
    base = _increasing(np.positive, 0.0)(a)
    ends = np.array([x**y for x in (base.low, base.high) for y in (b.low, b.high)])
    return Interval(ends.min(axis=0), base.mid**b.mid, ends.max(axis=0))


OPERATIONS: dict[np.ufunc, Callable[..., Interval]] = {
    np.add: add,
    np.subtract: subtract,
    np.multiply: multiply,
    np.divide: divide,
    np.power: power,
    np.negative: negative,
    np.absolute: absolute,
    np.maximum: maximum,
    np.minimum: minimum,
    np.square: lambda a: Interval(*map(np.square, absolute(a))),
    np.sqrt: _increasing(np.sqrt, 0.0),
    np.log: _increasing(np.log, 0.0),
    np.log2: _increasing(np.log2, 0.0),
    np.log10: _increasing(np.log10, 0.0),
    np.log1p: _increasing(np.log1p, -1.0),
    np.exp: _increasing(np.exp),
    np.expm1: _increasing(np.expm1),
    np.cbrt: _increasing(np.cbrt),
    np.tanh: _increasing(np.tanh),
}
