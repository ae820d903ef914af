import math

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmaprobe.engine.language import intervals
from lemmaprobe.regression.baseline import Comparison
from lemmaprobe.regression.changes import compare_instances
from lemmaprobe.regression.sides import load, measured, store
from lemmaprobe.results import Interval, Sides

seeded = settings(derandomize=True, deadline=None, database=None)


def side(values, radius):
    return [
        Interval(x - radius * abs(x), x, x + radius * abs(x))
        if math.isfinite(x)
        else Interval(None, None, None)
        for x in np.atleast_1d(values).astype(float).tolist()
    ]


def pair(left, right, relation="<=", noise=0.0):
    return Sides(relation, side(left, noise or 1e-12), side(right, 1e-12), not noise, True)


def stored(sides, joined=False):
    return msgspec.json.encode([comparison.summary() for comparison in measured(sides, joined)])


def changes(old, new, joined=False):
    old, new = ([sides] if isinstance(sides, Sides) else sides for sides in (old, new))
    pinned = msgspec.json.decode(stored(old, joined), type=list[Comparison])
    return compare_instances([(pinned, measured(new, joined))])[0]


def kinds(old, new, joined=False):
    return {(change.kind, change.fails) for change in changes(old, new, joined)}


MATRIX = np.array([2, -1, -1, 3])
LOOSER, TIGHTER, WEAKER = ("looser bound", True), ("tighter bound", False), ("weaker claim", True)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (pair(1, 2), pair(1, 2.04), {LOOSER}),
        (pair(1, 2), pair(1, 2.00001), {LOOSER}),
        (pair(1, 2), pair(0.98, 2), {LOOSER}),
        (pair(0, 2), pair(0, 2.04), {LOOSER}),
        (pair(-3, -2), pair(-3, -1.96), {LOOSER}),
        (pair(1, 2), pair(1, math.inf), {LOOSER}),
        (pair(1, 2), pair(1.01, 3), {LOOSER, TIGHTER}),
        (pair(1, 2), pair(1, 1.96), {TIGHTER}),
        (pair(1, math.inf), pair(1, 2), {TIGHTER}),
        (pair(1, math.inf), pair(1, math.inf), set()),
        (pair(1, 2), pair(1, 2, ">="), set()),
        (pair(1e-17, 1), pair(-3e-16, 1), set()),
        (pair(3e-15, 1e-10), pair(1e-15, 1e-10), set()),
        (pair(1, 2), pair(3, 6), {("rewritten", False)}),
        (pair(1, 2), pair(-1, 0), {("rewritten", False)}),
        (pair(1, 2, noise=0.05), pair(0.92, 2, noise=0.05), set()),
        (pair(1, 2, noise=0.05), pair(0.85, 2, noise=0.05), {LOOSER}),
        (pair(1, 2, noise=0.05), pair(1.03, 2.04, noise=0.05), {LOOSER}),
        (pair(1, 2, "lesssim"), pair(1, 1.96, "lesssim"), {("moved constant", True)}),
        (pair(1, 2, "lesssim"), pair(1, 2.04, "lesssim"), {("moved constant", True)}),
        (pair(1, 2, "lesssim"), pair(2, 3, "lesssim"), {("moved constant", True)}),
        (pair(2, 2, "equal"), pair(2, 2), {WEAKER}),
        (pair(1, 2), pair(1, 2, "lesssim"), {WEAKER}),
        (pair(2, 2), pair(2, 2, "equal"), {("stronger claim", False)}),
        (pair([1, 1], [2, 2]), pair([1], [2]), {WEAKER}),
        (pair([1, 1], [2, 3]), pair([1, 1, 1], [2, 3, 4]), {("stronger claim", False)}),
        (pair([1, 1], [2, 3]), pair([1, 1, 1], [4, 6, 8]), {("not compared", True)}),
        (pair(2, 3), pair(4, 9), {("rewritten", False)}),
        (pair(2, 3), pair(4, 9.2), {LOOSER, TIGHTER}),
        (pair(1, 3), pair(1, 9), {LOOSER}),
        (pair(2, 3, "lesssim"), pair(4, 9, "lesssim"), {("rewritten", False)}),
        (pair([1, 1.5], 2), pair([1, 1.5], 2.04), {LOOSER}),
        (pair(0, MATRIX, "psd_leq"), pair(0, 1.02 * MATRIX, "psd_leq"), {LOOSER}),
        (pair(0, MATRIX, "psd_leq"), pair(0, 0.98 * MATRIX, "psd_leq"), {TIGHTER}),
        (pair(0, [*MATRIX] * 4, "psd_leq"), pair(0, [*0.98 * MATRIX] * 4, "psd_leq"), {TIGHTER}),
        (pair(0, MATRIX, "psd_leq"), pair(0, [2, -1.1, -1.1, 3], "psd_leq"), {LOOSER, TIGHTER}),
        (pair([1, 1e-16], [1, 0], "equal"), pair([1, 1e-10], [1, 0], "equal"), set()),
    ],
)
def test_one_comparison(old, new, expected):
    assert kinds(old, new) == expected


def test_the_message_gives_both_values():
    (change,) = changes(pair(1, 2), pair(1, 2.04))
    assert change.what == "the right side rose from 2 to 2.04 (+2%)"


def test_a_list_may_be_reordered_and_extended_but_not_cut():
    a, b, c = pair(1, 2), pair(3, 5), pair(7, 8)
    assert kinds([a, b], [b, a]) == set()
    assert kinds([a, b], [c, a, b]) == {("stronger claim", False)}
    assert [change.what for change in changes([a, b, c], [a, c])] == ["comparison 2 of the pinned 3 is gone"]
    assert kinds([a, b], [pair(3, 5.1), a]) == {LOOSER}


@seeded
@given(st.integers(1, 3000), st.floats(0, 1), st.floats(-200, 200))
def test_one_looser_entry_shows_in_a_small_record_and_rounding_does_not(size, place, exponent):
    rng = np.random.default_rng(size)
    right = rng.uniform(1, 2, size) * 10**exponent
    left = right * rng.uniform(0.1, 1, size)
    edited = right.copy()
    edited[round(place * (size - 1))] *= 1.02
    elsewhere = 1 + 1e-9 * rng.standard_normal((2, size))
    assert len(stored([pair(left, right)])) < 400
    assert kinds(pair(left, right), pair(left, edited)) == {LOOSER}
    assert kinds(pair(left, right), pair(left * elsewhere[0], right * elsewhere[1])) == set()


def test_a_long_list_is_stored_as_an_array():
    sides = [pair(t, t + 1) for t in range(500)]
    assert len(stored(sides, joined=True)) < 400
    assert kinds(sides, sides, joined=True) == set()
    assert kinds(sides, sides[:3], joined=True) == {WEAKER}
    assert kinds(sides, [pair(0, 1.02), *sides[1:]], joined=True) == {LOOSER}


@seeded
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=3, max_size=3))
def test_a_stored_interval_holds_the_measured_one(ends):
    low, estimate, high = sorted(ends)
    kept = load(store(intervals.Interval(low, estimate, high)))
    assert kept.low <= low + 2e-8 * abs(low)
    assert kept.high >= high - 2e-8 * abs(high)
