"""Evaluating the two sides of a comparison and their gap."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from lemmaprobe.engine.estimators.base import Estimates, Look, Model
from lemmaprobe.engine.estimators.paired import slopes
from lemmaprobe.engine.language.intervals import HUGE, TINY, Array, Interval, Mask, subtract, tighter
from lemmaprobe.engine.language.quantities import Comparison, Constant
from lemmaprobe.engine.language.relations.entries import Entries, finite_size, larger_side
from lemmaprobe.engine.language.relations.frames import rotate
from lemmaprobe.engine.statistics.accumulators import Estimate

_ZERO_SCALE = 1e-4  # for the rounding of a comparison with 0, whose terms are unknown and likely near 1
_ARRAY_SCALE = 1e-9  # of an array's largest entry, against which a small one may have cancelled
_LEAST_UNIT = 1e-3  # TINY times a smaller scale would underflow
_NEARLY_ONE = 1e-9
_CERTAIN = 1e-9  # a range that ends this near to 1 is that of a probability


class Noise(NamedTuple):
    """How far rounding may have moved each entry of each side."""

    left: Array
    right: Array

    def times(self, factor: float) -> "Noise":
        return Noise(factor * self.left, factor * self.right)


def _widened(side: Interval, radius: Array) -> Interval:
    return Interval(np.fmax(side.low - radius, -np.inf), side.mid, np.fmin(side.high + radius, np.inf))


def _with_noise(entries: Entries, noise: Noise) -> Entries:
    left, right = _widened(entries.left, noise.left), _widened(entries.right, noise.right)
    with_zero = ((left.mid == 0) & (noise.left == 0)) | ((right.mid == 0) & (noise.right == 0))
    least = (
        0.0 if entries.sampled else np.maximum(_ZERO_SCALE * with_zero, _ARRAY_SCALE * entries.scale.max())
    )
    paired, radius = entries.paired, noise.left + noise.right
    if paired and paired.frame is not None:
        paired = paired._replace(gap=_widened(paired.gap, rotate(radius, np.abs(paired.frame))))
    return replace(
        entries,
        left=left,
        right=right,
        gap=_widened(entries.gap, radius),
        least_scale=least,
        right_uncertain=entries.right_uncertain or bool(noise.right.any()),
        declares_error=entries.declares_error or bool(radius.any()),
        paired=paired,
    )


def _rational(left: np.ndarray, right: np.ndarray, entries: Entries) -> Entries:
    """Fractions are compared exactly; the gap is in units of the larger side, which may exceed any float."""

    def relative(a: Fraction, b: Fraction) -> float:
        return 0.0 if a == b else float((a - b) / max(abs(a), abs(b))) or (TINY if a > b else -TINY)

    share = np.vectorize(relative, otypes=[float])(left, right)
    scale = np.where((entries.scale > _LEAST_UNIT) & (entries.scale < HUGE), entries.scale, 1.0)
    scale = np.where((share == 0) & (entries.scale == 0), 0.0, scale)
    smaller, larger, gap = (Interval(x, x, x) for x in (entries.left.mid, entries.right.mid, share * scale))
    return replace(entries, left=smaller, right=larger, gap=gap, scale=scale, vacuous=entries.still)


def _refuse_nan(comparison: Comparison, *sides: Interval) -> None:
    quantities = comparison.left, comparison.right
    for name, side, quantity in zip(comparison.relation.side_names, sides, quantities, strict=True):
        constants = [leaf.value for leaf in quantity.leaves() if isinstance(leaf, Constant)]
        if any(np.isnan(x).any() for x in ([side.low, *constants] if quantity.sampled else [side.mid])):
            raise FloatingPointError(f"the {name} side is NaN")


def _sharp_beside_one(side: Interval) -> Interval:
    """1 - delta is granted its last digits alone, or the grant would hide delta."""
    sharp = (np.abs(side.mid - 1) < _NEARLY_ONE) & (side.radius < _CERTAIN / 1000)
    return (
        Interval.around(side.mid, np.where(sharp, 4 * np.finfo(float).eps, side.radius))
        if sharp.any()
        else side
    )


def _distance_from_certainty(comparison: Comparison, entries: Entries, *ranges: Interval) -> Array:
    """The scale, but for P >= 1 - delta it is delta: the bound says what 1 - P <= delta says."""
    if not comparison.relation.entrywise or not all(average.boolean for average in comparison.averages):
        return entries.scale
    certain = np.abs(np.maximum(*(side.high for side in ranges)) - 1) < _CERTAIN
    distance = np.clip(1 - np.minimum(entries.left.mid, entries.right.mid), 0, entries.scale)
    return np.where(certain, distance, entries.scale)


class _Noisiness(NamedTuple):
    error: Array
    spread: Array | float  # of one draw
    still: Mask


def _entry_by_entry(comparison: Comparison, estimates: Estimates, entries: Entries) -> _Noisiness:
    parts = [
        comparison.relation.movement(entries, *moves) for moves in slopes(comparison, estimates).values()
    ]
    spread = sum(
        finite_size(part * estimate.deviation / estimate.error)
        for part, estimate in zip(parts, estimates.values(), strict=True)
    )
    constant = np.broadcast_arrays(entries.still, *(estimate.constant for estimate in estimates.values()))
    error = np.hypot.reduce(np.broadcast_arrays(entries.error, *parts), axis=0)
    return _Noisiness(error, spread, np.logical_or.reduce(constant))


def _across_entries(comparison: Comparison, estimates: Estimates, entries: Entries) -> _Noisiness:
    """The entries of an average may err together, so their errors are added up."""

    def moved(radius: Callable[[Estimate], Array | float]) -> Array:
        near = {
            a: tighter(Interval.around(e.interval.mid, radius(e)), a.possible()) for a, e in estimates.items()
        }
        left, right = (side.interval(near) for side in (comparison.left, comparison.right))
        moves = (left.high - left.low) / 2, (right.low - right.high) / 2
        return np.abs(comparison.relation.movement(entries, *moves)) + entries.error

    error = moved(lambda estimate: estimate.error)
    draws = max(np.max(finite_size(e.deviation / e.error)) for e in estimates.values())
    still = entries.still
    if any(estimate.constant.any() for estimate in estimates.values()):
        varies = moved(lambda e: np.where(e.constant, 0.0, e.error)) > moved(lambda _: 0.0)
        still = ~(varies & np.isfinite(moved(lambda e: np.where(e.constant, e.interval.radius, 0.0))))
    return _Noisiness(error, finite_size(draws * error), still)


def _sampled(model: Model, index: int, look: Look, entries: Entries) -> Entries:
    comparison, known = model.comparisons[index], look.of(model)
    relation, estimates = comparison.relation, {a: known[a] for a in comparison.averages}
    possible = {average: average.possible() for average in estimates}
    if comparison.mixes_entries:
        error, spread, still = _across_entries(comparison, estimates, entries)
        for average, ends in possible.items():
            possible[average] = Interval(*np.broadcast_arrays(*ends, known[average].error)[:3])
    else:
        error, spread, still = _entry_by_entry(comparison, estimates, entries)
    gap, paired = entries.gap, look.gaps.get(index)
    if paired:
        paired = paired._replace(gap=paired.rigorous) if entries.rigorous else paired
        if paired.frame is None:
            gap, error = tighter(gap, paired.gap), paired.error
            spread = np.fmin(spread, error * np.sqrt(look.n))
    ranges = comparison.left.interval(possible), comparison.right.interval(possible)
    return replace(
        entries,
        gap=gap,
        scale=np.maximum(_distance_from_certainty(comparison, entries, *ranges), spread),
        error=np.fmin(error, np.inf),
        still=still,
        vacuous=entries.vacuous | relation.settled_by_ranges(subtract(*ranges), entries.scale),
        paired=paired,
    )


def entries_of(model: Model, index: int, look: Look, rigorous: bool, noise: Noise | None) -> Entries:
    """With `rigorous`, the intervals use finite-sample ends alone."""
    comparison = model.comparisons[index]
    relation, sides = comparison.relation, (comparison.left, comparison.right)
    known = {average: e.rigorous if rigorous else e.interval for average, e in look.of(model).items()}
    left, right = (side.interval(known) for side in sides)
    if comparison.averages and all(average.boolean for average in comparison.averages):
        left, right = (
            x if side.sampled else _sharp_beside_one(x) for side, x in zip(sides, (left, right), strict=True)
        )
    relation.check_shapes(left, right)
    _refuse_nan(comparison, left, right)
    gap = subtract(left, right)
    nowhere = np.zeros(gap.mid.shape, bool)
    entries = Entries(
        left,
        right,
        gap,
        scale=larger_side(left, right),
        error=np.zeros(nowhere.shape),
        still=nowhere,
        vacuous=nowhere | relation.infinitely_slack(left, right) | (comparison.left is comparison.right),
        sampled=bool(comparison.averages),
        right_uncertain=comparison.right.sampled,
        declares_error=comparison.declares_error,
        rigorous=rigorous,
    )
    if entries.sampled:
        entries = _sampled(model, index, look, entries)
    rationals = [side.rational for side in sides if isinstance(side, Constant) and side.rational is not None]
    steady = not noise or not any(map(np.any, noise))
    if relation.entrywise and len(rationals) == len(sides) and steady:
        return _rational(rationals[0], rationals[1], entries)
    constants = (leaf for leaf in comparison.leaves if isinstance(leaf, Constant))
    if any(c.rational is not None and np.isinf(c.value).any() for c in constants):
        raise OverflowError("an integer is too large for float64")
    return relation.as_scalars(_with_noise(entries, noise) if noise else entries)
