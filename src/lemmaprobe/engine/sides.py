"""The two sides of a comparison and their gap, entry by entry, after one look."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from lemmaprobe.engine import loewner, spans
from lemmaprobe.engine.expressions import Comparison, Constant
from lemmaprobe.engine.looks import Look
from lemmaprobe.engine.pairing import slopes
from lemmaprobe.engine.spans import Array, Span
from lemmaprobe.errors import ClaimError, ConditioningError

_MATRIX_ROUNDING = 0.05  # of the scalar allowance: a frame adds up the allowances of many entries


@dataclass
class Entries:
    left: Span
    right: Span
    gap: Span  # left - right
    scale: Array  # the larger side, or the spread of the draws where both are near 0
    error: Array  # the standard error of the gap; for `lesssim`, of the ratio
    still: NDArray[np.bool_]  # rests on draws that never varied
    vacuous: NDArray[np.bool_]  # no sample could break it


def _finite(values: Array) -> Array:
    return np.where(np.isfinite(values), np.abs(values), 0.0)


def _larger_side(left: Span, right: Span) -> Array:
    return np.maximum(_finite(left.mid), _finite(right.mid))


def _tighter(a: Span, b: Span) -> Span:
    return Span(np.fmax(a.low, b.low), a.mid, np.fmin(a.high, b.high))


def _rational(comparison: Comparison, entries: Entries) -> Entries:
    """Fractions are compared exactly; the gap is in units of the larger side, which may exceed any float."""
    left, right = (side.rational for side in (comparison.left, comparison.right))  # type: ignore[attr-defined]

    def relative(a: Fraction, b: Fraction) -> float:
        return 0.0 if a == b else float((a - b) / max(abs(a), abs(b))) or (1e-300 if a > b else -1e-300)

    share = np.vectorize(relative, otypes=[float])(left, right)
    scale = np.where((entries.scale > 1e-3) & (entries.scale < 1e300), entries.scale, 1.0)

    left, right, gap = (Span.around(x, 0.0) for x in (entries.left.mid, entries.right.mid, share * scale))
    return replace(entries, left=left, right=right, gap=gap, scale=scale)


def _check_numbers(comparison: Comparison, left: Span, right: Span) -> None:
    try:
        shape = np.broadcast_shapes(left.mid.shape, right.mid.shape)
    except ValueError:
        raise ClaimError(f"the sides have shapes {left.mid.shape} and {right.mid.shape}") from None
    if 0 in shape:
        raise ClaimError("a side is an empty array")
    if shape not in (left.mid.shape, right.mid.shape):
        raise ClaimError(f"sides of shapes {left.mid.shape} and {right.mid.shape} would compare all pairs")
    for name, side, quantity in (("left", left, comparison.left), ("right", right, comparison.right)):
        constants = [leaf for leaf in quantity.leaves() if isinstance(leaf, Constant)]
        computed = len(constants) == sum(1 for _ in quantity.leaves())
        broken = (
            [side.mid] if computed else [side.low + 0 * _finite(side.high), *(c.value for c in constants)]
        )
        if any(np.isnan(values).any() for values in broken):
            flipped = {"left": "right", "right": "left"}[name] if comparison.relation == ">=" else name
            raise FloatingPointError(f"the {flipped} side is NaN")


def _sampled(comparison: Comparison, look: Look, entries: Entries, rigorous: bool) -> Entries:
    estimates = {average: look.estimates[average] for average in comparison.averages}
    moves = slopes(comparison, estimates)
    if comparison.relation == "lesssim":
        ratio = np.where(entries.right.mid > 0, entries.left.mid / entries.right.mid, 0.0)
        parts = [(left - ratio * right) / entries.right.mid for left, right in moves.values()]
    else:
        parts = [left - right for left, right in moves.values()]
    error = np.hypot.reduce(np.broadcast_arrays(entries.error, *parts), axis=0)
    spread = sum(
        _finite(part * estimate.deviation / estimate.error)
        for part, estimate in zip(parts, estimates.values(), strict=True)
    )
    gap, pairing = entries.gap, look.pairings.get(comparison)
    if pairing and pairing.frame is None:
        paired, error = pairing.gap(look.estimates, rigorous)
        gap, spread = _tighter(gap, paired), np.fmin(spread, error * np.sqrt(look.n))
    possible = {average: average.possible() for average in estimates}
    widest = spans.subtract(comparison.left.span(possible), comparison.right.span(possible))
    rounding = 1e-12 * entries.scale
    vacuous = (widest.high <= rounding) & (comparison.relation in ("<=", ">="))
    return replace(
        entries,
        gap=gap,
        scale=np.maximum(entries.scale, spread),
        error=np.fmin(error, np.inf),
        still=np.logical_or.reduce(
            np.broadcast_arrays(entries.still, *(e.constant for e in estimates.values()))
        ),
        vacuous=entries.vacuous | vacuous,
    )


def _directions(comparison: Comparison, look: Look, entries: Entries, rigorous: bool) -> Entries:
    left, right = loewner.as_matrices(entries.left, entries.right)
    if not (np.isfinite(left.mid).all() and np.isfinite(right.mid).all()):
        raise FloatingPointError("a matrix of psd_leq is not finite")
    pairing, sampled = look.pairings.get(comparison), bool(comparison.averages)
    paired = pairing is not None and pairing.frame is not None
    columns = pairing.frame if pairing and pairing.frame is not None else loewner.frame(left.mid, right.mid)
    declared = any(isinstance(leaf, Constant) and leaf.error is not None for leaf in comparison.leaves)
    shrink = 1.0 if sampled or declared else _MATRIX_ROUNDING
    sides = [loewner.in_frame(side, columns, shrink * side.radius) for side in (left, right)]
    gap = spans.subtract(*sides)
    error = np.sqrt(loewner.rotate(np.broadcast_to(entries.error**2, left.mid.shape), columns**2))
    if pairing and paired:
        sharp, error = pairing.gap(look.estimates, rigorous)
        gap = _tighter(gap, sharp)
    left, right, along = (Span(*map(loewner.diagonal, span)) for span in (*sides, gap))
    scale = _larger_side(left, right)
    if sampled:
        # Entries that never vary, such as a diagonal of ones, are taken as they are for the upper end.
        steady = [
            np.where(entries.still & ~entries.still.all(), 0.0, s.radius)
            for s in (entries.left, entries.right)
        ]
        relaxed = loewner.in_frame(
            gap._replace(mid=np.zeros_like(gap.mid)), columns, sum(steady) + 0 * gap.mid
        )
        gap = _tighter(gap, Span.around(gap.mid, relaxed.radius))
        limit = loewner.largest_eigenvalue_limit(gap, rigorous)[..., None]
        along = along._replace(
            high=np.maximum(limit - (along.mid.max(axis=-1, keepdims=True) - along.mid), along.mid)
        )
        scale = np.maximum(scale, 0.5)
    else:
        for side in (entries.left, entries.right):
            loewner.check_symmetric(np.atleast_2d(side.mid))
        blurred = (scale > 0.1 * along.radius) & (along.high > 0.05 * scale) & (along.low <= 0)
        if not declared and entries.left.mid.any() and entries.right.mid.any() and blurred.any():
            raise ConditioningError("psd_leq: a direction of the matrices is lost to rounding")
    everywhere = np.ones(scale.shape, bool)
    still, vacuous = everywhere & entries.still.all(), everywhere & entries.vacuous.all()
    length = np.square(columns).sum(axis=-2)  # report along unit vectors
    left, right, along = (Span(*(end / length for end in span)) for span in (left, right, along))
    return Entries(left, right, along, scale / length, loewner.diagonal(error) / length, still, vacuous)


def entries_of(comparison: Comparison, look: Look, rigorous: bool = False) -> Entries:
    """With `rigorous`, the intervals use finite-sample ends alone."""
    known = {average: e.rigorous if rigorous else e.span for average, e in look.estimates.items()}
    left, right = comparison.left.span(known), comparison.right.span(known)
    if comparison.relation == "psd_leq":
        loewner.as_matrices(left, right)
    _check_numbers(comparison, left, right)
    gap = spans.subtract(left, right)
    nothing = np.zeros(gap.mid.shape)
    unbreakable = ((right.low == np.inf) | (left.high == -np.inf)) & (comparison.relation != "equal")
    vacuous = unbreakable | (comparison.left is comparison.right)
    entries = Entries(left, right, gap, _larger_side(left, right), nothing, nothing > 0, vacuous)
    sides = comparison.left, comparison.right
    if comparison.averages:
        entries = _sampled(comparison, look, entries, rigorous)
    if comparison.relation == "psd_leq":
        return _directions(comparison, look, entries, rigorous)
    if all(isinstance(side, Constant) and side.rational is not None for side in sides):
        return _rational(comparison, replace(entries, vacuous=nothing > 0))
    if any(
        isinstance(c, Constant) and c.rational is not None and np.isinf(c.value).any()
        for c in comparison.leaves
    ):
        raise OverflowError("an integer is too large for float64")
    return entries
