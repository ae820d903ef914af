"""Evaluating the two sides of a comparison and their gap."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from lemmaprobe.engine import loewner, spans
from lemmaprobe.engine.directions import directions
from lemmaprobe.engine.entries import Entries, finite_size, larger_side, tighter
from lemmaprobe.engine.expressions import Comparison, Constant
from lemmaprobe.engine.looks import Look
from lemmaprobe.engine.pairing import slopes
from lemmaprobe.engine.spans import Array, Span
from lemmaprobe.errors import ClaimError


def _rational(comparison: Comparison, entries: Entries) -> Entries:
    """Fractions are compared exactly; the gap is in units of the larger side, which may exceed any float."""
    left, right = (side.rational for side in (comparison.left, comparison.right))  # type: ignore[attr-defined]

    def relative(a: Fraction, b: Fraction) -> float:
        return 0.0 if a == b else float((a - b) / max(abs(a), abs(b))) or (1e-300 if a > b else -1e-300)

    share = np.vectorize(relative, otypes=[float])(left, right)
    scale = np.where((entries.scale > 1e-3) & (entries.scale < 1e300), entries.scale, 1.0)
    scale = np.where((share == 0) & (entries.scale == 0), 0.0, scale)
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
        broken = [side.mid] if computed else [side.low, *(c.value for c in constants)]
        if any(np.isnan(values).any() for values in broken):
            flipped = {"left": "right", "right": "left"}[name] if comparison.relation == ">=" else name
            raise FloatingPointError(f"the {flipped} side is NaN")


def _distance_from_certainty(comparison: Comparison, entries: Entries, left: Span, right: Span) -> Array:
    """The scale, but for P >= 1 - delta it is delta: the bound says what 1 - P <= delta says."""
    if comparison.relation == "psd_leq" or not all(average.boolean for average in comparison.averages):
        return entries.scale
    certain = np.abs(np.maximum(left.high, right.high) - 1) < 1e-9
    return np.where(
        certain, np.clip(1 - np.minimum(entries.left.mid, entries.right.mid), 0, entries.scale), entries.scale
    )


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
        finite_size(part * estimate.deviation / estimate.error)
        for part, estimate in zip(parts, estimates.values(), strict=True)
    )
    gap, pairing = entries.gap, look.pairings.get(comparison)
    if pairing and pairing.frame is None:
        paired, error = pairing.gap(look.estimates, rigorous)
        gap, spread = tighter(gap, paired), np.fmin(spread, error * np.sqrt(look.n))
    possible = {average: average.possible() for average in estimates}
    ranges = comparison.left.span(possible), comparison.right.span(possible)
    widest = spans.subtract(*ranges)
    rounding = 1e-12 * entries.scale
    vacuous = (widest.high <= rounding) & (comparison.relation in ("<=", ">="))
    return replace(
        entries,
        gap=gap,
        scale=np.maximum(_distance_from_certainty(comparison, entries, *ranges), spread),
        error=np.fmin(error, np.inf),
        still=np.logical_or.reduce(
            np.broadcast_arrays(entries.still, *(e.constant for e in estimates.values()))
        ),
        vacuous=entries.vacuous | vacuous,
    )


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
    entries = Entries(left, right, gap, larger_side(left, right), nothing, nothing > 0, vacuous)
    sides = comparison.left, comparison.right
    if comparison.averages:
        entries = _sampled(comparison, look, entries, rigorous)
    if comparison.relation == "psd_leq":
        return directions(comparison, look, entries, rigorous)
    if all(isinstance(side, Constant) and side.rational is not None for side in sides):
        return _rational(comparison, replace(entries, vacuous=nothing > 0))
    if any(
        isinstance(c, Constant) and c.rational is not None and np.isinf(c.value).any()
        for c in comparison.leaves
    ):
        raise OverflowError("an integer is too large for float64")
    return entries
