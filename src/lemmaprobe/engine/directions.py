"""`psd_leq` as one comparison for each direction of a frame."""

import numpy as np

from lemmaprobe.engine import loewner, spans
from lemmaprobe.engine.entries import Entries, larger_side, tighter
from lemmaprobe.engine.expressions import Comparison
from lemmaprobe.engine.looks import Look
from lemmaprobe.engine.spans import Array, Span
from lemmaprobe.errors import ConditioningError

_MATRIX_ROUNDING = 0.05  # of the scalar allowance: a frame adds up the allowances of many entries


def _along(matrices: Span) -> Span:
    return Span(*map(loewner.diagonal, matrices))


def _with_all_directions(gap: Span, entries: Entries, columns: Array, rigorous: bool) -> Span:
    """The frame is an estimate, so the upper end must also cover the directions between its columns."""
    along = _along(gap)
    if not rigorous and not entries.still.all():
        # An entry that never varies, such as a diagonal of ones, has no interval: take it as it is.
        radius = np.where(entries.still, 0.0, entries.left.radius + entries.right.radius)
        varying = loewner.in_frame(gap, columns, np.broadcast_to(radius, gap.mid.shape))
        gap = tighter(gap, Span.around(gap.mid, varying.radius))
    margin = loewner.largest_eigenvalue_limit(gap, rigorous) - along.mid.max(axis=-1)
    return along._replace(high=along.mid + np.maximum(margin, 0)[..., None])


def _check_computed(entries: Entries, gap: Span, scale: Array, declared_error: bool) -> None:
    for side in (entries.left, entries.right):
        loewner.check_symmetric(np.atleast_2d(side.mid))
    # Below a tenth of the rounding, a direction is taken for a null direction of both sides.
    blurred = (scale > 0.1 * gap.radius) & (gap.high > 0.05 * scale) & (gap.low <= 0)
    if not declared_error and entries.left.mid.any() and entries.right.mid.any() and blurred.any():
        raise ConditioningError("psd_leq: a direction of the matrices is lost to rounding")


def directions(comparison: Comparison, look: Look, entries: Entries, rigorous: bool) -> Entries:
    left, right = loewner.as_matrices(entries.left, entries.right)
    if not (np.isfinite(left.mid).all() and np.isfinite(right.mid).all()):
        raise FloatingPointError("a matrix of psd_leq is not finite")
    pairing = look.pairings.get(comparison)
    columns = pairing.frame if pairing and pairing.frame is not None else loewner.frame(left.mid, right.mid)
    share = 1.0 if comparison.averages or comparison.declares_error else _MATRIX_ROUNDING
    left, right = (loewner.in_frame(side, columns, share * side.radius) for side in (left, right))
    matrix = spans.subtract(left, right)
    error = np.sqrt(loewner.rotate(np.broadcast_to(entries.error**2, matrix.mid.shape), columns**2))
    if pairing and pairing.frame is not None:
        paired, error = pairing.gap(look.estimates, rigorous)
        matrix = tighter(matrix, paired)

    left, right, gap = _along(left), _along(right), _along(matrix)
    scale = larger_side(left, right)
    if comparison.averages:
        gap, scale = _with_all_directions(matrix, entries, columns, rigorous), np.maximum(scale, 0.5)
    else:
        _check_computed(entries, gap, scale, comparison.declares_error)
    length = np.square(columns).sum(axis=-2)  # report along unit vectors
    left, right, gap = (Span(*(end / length for end in span)) for span in (left, right, gap))
    still, vacuous = (np.full(scale.shape, flags.all()) for flags in (entries.still, entries.vacuous))
    return Entries(left, right, gap, scale / length, loewner.diagonal(error) / length, still, vacuous)
