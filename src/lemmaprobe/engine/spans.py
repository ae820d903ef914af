"""Interval arithmetic on arrays, with a point estimate carried along.

Callers silence NumPy's floating-point warnings: infinite ends are ordinary here.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Span(NamedTuple):
    low: Array
    mid: Array
    high: Array

    @classmethod
    def around(cls, mid: Array, radius: Array | float) -> "Span":
        return cls(mid - radius, mid, mid + radius)

    @property
    def radius(self) -> Array:
        return np.maximum(self.high - self.mid, self.mid - self.low)


def negative(a: Span) -> Span:
    return Span(-a.high, -a.mid, -a.low)


def add(a: Span, b: Span) -> Span:
    # inf - inf at an end means "anything": fmax and fmin turn its NaN into an infinite end.
    return Span(np.fmax(a.low + b.low, -np.inf), a.mid + b.mid, np.fmin(a.high + b.high, np.inf))


def subtract(a: Span, b: Span) -> Span:
    return add(a, negative(b))


def multiply(a: Span, b: Span) -> Span:
    ends = np.array([a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high])
    ends[np.isnan(ends)] = 0.0  # 0 times an infinite end
    return Span(ends.min(axis=0), a.mid * b.mid, ends.max(axis=0))


def reciprocal(a: Span) -> Span:
    straddles = (a.low < 0) & (a.high > 0)
    low = np.where(straddles | ((a.high == 0) & (a.low < 0)), -np.inf, 1 / (a.high + 0.0))
    high = np.where(straddles | (a.low == 0), np.inf, 1 / a.low)
    return Span(low, 1 / a.mid, high)


def divide(a: Span, b: Span) -> Span:
    return multiply(a, reciprocal(b))._replace(mid=a.mid / b.mid)


def absolute(a: Span) -> Span:
    return Span(np.maximum(np.maximum(a.low, -a.high), 0), np.abs(a.mid), np.maximum(-a.low, a.high))


def maximum(a: Span, b: Span) -> Span:
    return Span(*map(np.maximum, a, b))


def minimum(a: Span, b: Span) -> Span:
    return Span(*map(np.minimum, a, b))


def _increasing(function: Callable[[Array], Array], start: float = -np.inf) -> Callable[[Span], Span]:
    """An increasing function on [start, inf). It gives NaN only where the whole span lies outside."""

    def apply(a: Span) -> Span:
        floor = np.minimum(start, a.high)
        return Span(*(function(np.maximum(end, floor)) for end in a))

    return apply


def power(a: Span, b: Span) -> Span:
    if np.all(b.low == b.high) and np.all(b.mid == np.round(b.mid)):
        even = b.mid % 2 == 0
        base = Span(*(np.where(even, folded, plain) for folded, plain in zip(absolute(a), a, strict=True)))
        rising = Span(*(end ** np.abs(b.mid) for end in base))
        return Span(*(np.where(b.mid < 0, *pair) for pair in zip(reciprocal(rising), rising, strict=True)))
    base = _increasing(np.positive, 0.0)(a)
    ends = np.array([x**y for x in (base.low, base.high) for y in (b.low, b.high)])
    return Span(ends.min(axis=0), base.mid**b.mid, ends.max(axis=0))


OPERATIONS: dict[np.ufunc, Callable[..., Span]] = {
    np.add: add,
    np.subtract: subtract,
    np.multiply: multiply,
    np.divide: divide,
    np.power: power,
    np.negative: negative,
    np.absolute: absolute,
    np.maximum: maximum,
    np.minimum: minimum,
    np.square: lambda a: Span(*map(np.square, absolute(a))),
    np.sqrt: _increasing(np.sqrt, 0.0),
    np.log: _increasing(np.log, 0.0),
    np.log2: _increasing(np.log2, 0.0),
    np.log1p: _increasing(np.log1p, -1.0),
    np.exp: _increasing(np.exp),
    np.expm1: _increasing(np.expm1),
}
