"""Reducing what a claim returned at one instance to a few numbers, in which a change still shows."""

import math
from collections.abc import Callable, Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from itertools import cycle, islice, pairwise, product
from typing import NamedTuple

import numpy as np

from lemmaprobe import results
from lemmaprobe.engine.language.intervals import Interval
from lemmaprobe.regression.baseline import Block, Comparison, Side
from lemmaprobe.results import Relation, Sides

LONGEST_LIST = 12  # of comparisons that are stored one by one
BLOCKS = 3  # a long array is stored as the means of this many blocks
TIGHTEST_ENTRIES = 2  # and as this many single entries
POINT_DIGITS = 10
INTERVAL_DIGITS = 6


class Measured(NamedTuple):
    """A comparison with all its entries."""

    relation: Relation
    left: list[Interval]
    right: list[Interval]
    counted: bool = False  # the left side is made of probabilities

    @property
    def size(self) -> int:
        return len(self.left)

    def ends(self, size: int) -> list["Measured"]:
        """Its first entries, and its last."""
        places = slice(size), slice(self.size - size, None)
        return [Measured(self.relation, self.left[place], self.right[place]) for place in places]

    def mapped(self, function: Callable[[Interval], Interval]) -> "Measured":
        sides = (function(Interval(*np.array(side).T)) for side in (self.left, self.right))
        left, right = ([Interval(*ends) for ends in np.array(side).T.tolist()] for side in sides)
        return Measured(self.relation, left, right)

    def block(self, start: int, stop: int) -> Block:
        return Block(
            start, stop, store(mean_of(self.left[start:stop])), store(mean_of(self.right[start:stop]))
        )

    def summary(self) -> Comparison:
        size = self.size
        if size <= BLOCKS + TIGHTEST_ENTRIES:
            places = {(entry, entry + 1) for entry in range(size)}
        else:
            tightest = sorted(range(size), key=self._slack)[:TIGHTEST_ENTRIES]
            places = {(entry, entry + 1) for entry in tightest}
            places |= set(pairwise(size * block // BLOCKS for block in range(BLOCKS + 1)))
        return Comparison(self.relation, size, [self.block(*place) for place in sorted(places)])

    def _slack(self, entry: int) -> float:
        """Rounded, so that another machine picks the same entries among equally tight ones."""
        left, right = self.left[entry].mid, self.right[entry].mid
        scale = max(abs(left), abs(right))
        slack = (right - left) / scale if scale else math.inf
        return round(slack, 6) if math.isfinite(slack) else math.inf


def measured(sides: list[Sides], joined: bool) -> list[Measured]:
    comparisons: dict[object, Measured] = {}
    for place, pair in enumerate(sides):
        relation: Relation = "<=" if pair.relation == ">=" else pair.relation
        key = (relation, pair.left_computed, pair.right_computed) if joined else place
        comparison = comparisons.setdefault(key, Measured(relation, [], [], pair.left_counted and not joined))
        left = [as_interval(entry, -math.inf if pair.left_computed else None) for entry in pair.left]
        right = [as_interval(entry, math.inf if pair.right_computed else None) for entry in pair.right]
        size = max(len(left), len(right))
        left, right = (list(islice(cycle(side), size)) for side in (left, right))
        if relation == "psd_leq":
            order = _matrix_order(left, right)
            left, right = _quadratic_forms(left, order), _quadratic_forms(right, order)
        comparison.left.extend(left)
        comparison.right.extend(right)
    return list(comparisons.values())


def _matrix_order(*sides: list[Interval]) -> int:
    """The largest d at which the entries read as a stack of symmetric d × d matrices."""

    def is_symmetric(side: list[Interval], order: int) -> bool:
        rounding = 1e-6 * max(abs(entry.mid) for entry in side)
        return all(
            side[start + i * order + j].low <= side[start + j * order + i].high + rounding
            for start, i, j in _matrix_places(len(side), order)
        )

    size = len(sides[0])
    orders = (order for order in range(math.isqrt(size), 1, -1) if size % order**2 == 0)
    return next((order for order in orders if all(is_symmetric(side, order) for side in sides)), 1)


def _matrix_places(size: int, order: int) -> Iterator[tuple[int, int, int]]:
    return product(range(0, size, order**2), range(order), range(order))


def _quadratic_forms(side: list[Interval], order: int) -> list[Interval]:
    """v'Av along e_i and (e_i ± e_j)/√2. Unlike the entries, these all grow with A in the Loewner order."""
    forms = []
    for start, i, j in _matrix_places(len(side), order):
        centre = mean_of([side[start + i * order + i], side[start + j * order + j]])
        low, estimate, high = side[start + i * order + j]
        cross = (0.0, 0.0, 0.0) if i == j else (low, estimate, high) if i < j else (-high, -estimate, -low)
        forms.append(Interval(*(a + b for a, b in zip(centre, cross, strict=True))))
    return forms


def as_interval(interval: results.Interval, infinity: float | None = None) -> Interval:
    """A computed side without an estimate is infinite: `infinity` is the sign that lets the claim hold."""
    if interval.estimate is None and infinity is not None:
        return Interval(infinity, infinity, infinity)
    return load((interval.low, interval.estimate, interval.high))


def load(side: Side) -> Interval:
    """With infinities in place of nulls. The estimate is NaN if there is none."""
    if not isinstance(side, tuple):
        return Interval(side, side, side)
    low, estimate, high = side
    return Interval(
        -math.inf if low is None else low,
        math.nan if estimate is None else estimate,
        math.inf if high is None else high,
    )


def store(side: Interval) -> Side:
    """Ends are rounded outwards, so the stored interval holds the measured one."""
    if math.isinf(side.low) and side.low == side.high:
        return (1e308, None, None) if side.low > 0 else (None, None, -1e308)
    point = rounded(side.mid, POINT_DIGITS)
    if point is not None and side.high - side.low <= 1e-8 * abs(point):
        return point
    return (
        rounded(side.low, INTERVAL_DIGITS, ROUND_FLOOR),
        rounded(side.mid, INTERVAL_DIGITS),
        rounded(side.high, INTERVAL_DIGITS, ROUND_CEILING),
    )


def rounded(value: float | None, digits: int, direction: str = ROUND_HALF_EVEN) -> float | None:
    if value is None:
        return None
    result = float(Context(prec=digits, rounding=direction).create_decimal(repr(float(value))))
    return result if math.isfinite(result) else None


def mean_of(entries: list[Interval]) -> Interval:
    """The entries' intervals hold together, so the mean of their ends bounds the mean of their values."""
    return Interval(*(sum(value / len(entries) for value in ends) for ends in zip(*entries, strict=True)))


def rounded_interval(interval: results.Interval) -> results.Interval:
    """For display alone: the ends are not rounded outwards."""
    return results.Interval(
        *(rounded(end, INTERVAL_DIGITS) for end in (interval.low, interval.estimate, interval.high))
    )
