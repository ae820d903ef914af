"""B - A is positive semidefinite: one comparison for each direction of a frame."""

from dataclasses import replace

import numpy as np

from lemmaprobe.engine.language.intervals import Array, Interval, Mask, subtract, tighter
from lemmaprobe.engine.language.relations import frames
from lemmaprobe.engine.language.relations.base import BLURRED, Relation
from lemmaprobe.engine.language.relations.entries import Entries, larger_side
from lemmaprobe.errors import ClaimError, ConditioningError

_MATRIX_ROUNDING = 0.05  # of the scalar allowance: a frame adds up the allowances of many entries
_NULL = 0.1  # of its rounding: a smaller direction is a null direction of both sides
_LEAST_SCALE = 0.5  # a frame sees sides whose sizes sum to about 1
_ASYMMETRY = 1e-6  # of the largest entry: more is no rounding error
_ALL_ROUNDING = 1e-12  # an asymmetry is not held against a matrix when this much of it is allowed


class Loewner(Relation):
    name = "psd_leq"
    entrywise = False

    def check_shapes(self, left: Interval, right: Interval) -> None:
        _as_matrices(left, right)
        super().check_shapes(left, right)

    def gains_from_pairing(self, shares_draws: bool) -> bool:
        return True  # the entries of one matrix share their draws

    def frame(self, left: Array, right: Array) -> Array | None:
        left, right = np.broadcast_arrays(left, right)
        return frames.diagonalizing(left, right) if left.ndim > 1 else None

    def settled_by_ranges(self, widest_gap: Interval, scale: Array) -> Mask:
        return np.array(False)

    def as_scalars(self, entries: Entries) -> Entries:
        left, right = _as_matrices(entries.left, entries.right)
        if not (np.isfinite(left.mid).all() and np.isfinite(right.mid).all()):
            raise FloatingPointError("a matrix of psd_leq is not finite")
        paired = entries.paired
        columns = paired.frame if paired else None
        if columns is None:
            paired, columns = None, frames.diagonalizing(left.mid, right.mid)
        share = _MATRIX_ROUNDING if entries.rounding_alone else 1.0
        left, right = (frames.in_frame(side, columns, share * side.radius) for side in (left, right))
        matrix = subtract(left, right)
        error = np.sqrt(frames.rotate(np.broadcast_to(entries.error**2, matrix.mid.shape), columns**2))
        if paired:
            matrix, error = tighter(matrix, paired.gap), paired.error

        left, right, gap = _along(left), _along(right), _along(matrix)
        scale = larger_side(left, right)
        if entries.sampled:
            gap, scale = _with_all_directions(matrix, entries, columns), np.maximum(scale, _LEAST_SCALE)
        else:
            _check_computed(entries, gap, scale)
        length = np.square(columns).sum(axis=-2)  # report along unit vectors
        left, right, gap = (Interval(*(end / length for end in side)) for side in (left, right, gap))
        still, vacuous = (np.full(scale.shape, flags.all()) for flags in (entries.still, entries.vacuous))
        scale, error = scale / length, frames.diagonal(error) / length
        entries = replace(entries, least_scale=np.max(entries.least_scale))
        return replace(
            entries, left=left, right=right, gap=gap, scale=scale, error=error, still=still, vacuous=vacuous
        )


def _as_matrices(left: Interval, right: Interval) -> tuple[Interval, Interval]:
    """Both sides as stacks of square matrices of one shape."""
    shapes = [side.mid.shape for side in (left, right) if side.mid.ndim or side.mid != 0]
    sizes = {shape[-2:] if shape else (1, 1) for shape in shapes} or {(1, 1)}
    size = sizes.pop()
    if sizes or size != (size[0], size[0]):
        raise ClaimError(
            f"psd_leq compares square matrices of one size, got shapes {left.mid.shape} and "
            f"{right.mid.shape}; write c * np.eye(d) for a multiple of the identity"
        )
    ends = np.broadcast_arrays(*left, *right, np.empty(size))
    return Interval(*ends[:3]), Interval(*ends[3:6])


def _along(matrices: Interval) -> Interval:
    return Interval(*map(frames.diagonal, matrices))


def _with_all_directions(gap: Interval, entries: Entries, columns: Array) -> Interval:
    """The frame is an estimate, so the upper end must also cover the directions between its columns."""
    along = _along(gap)
    if not entries.rigorous and not entries.still.all():
        # An entry that never varies, such as a diagonal of ones, has no interval: take it as it is.
        radius = np.where(entries.still, 0.0, entries.left.radius + entries.right.radius)
        varying = frames.in_frame(gap, columns, np.broadcast_to(radius, gap.mid.shape))
        gap = tighter(gap, Interval.around(gap.mid, varying.radius))
    margin = frames.largest_eigenvalue(gap, entries.rigorous) - along.mid.max(axis=-1)
    return along._replace(high=along.mid + np.maximum(margin, 0)[..., None])


def _check_computed(entries: Entries, gap: Interval, scale: Array) -> None:
    for matrix in np.atleast_2d(entries.left.mid, entries.right.mid):
        if np.abs(matrix - matrix.mT).max() > _ASYMMETRY * np.abs(matrix).max() > _ALL_ROUNDING:
            raise ClaimError("psd_leq needs symmetric matrices")
    blurred = (scale > _NULL * gap.radius) & (gap.high > BLURRED * scale) & (gap.low <= 0)
    if not entries.declares_error and entries.left.mid.any() and entries.right.mid.any() and blurred.any():
        raise ConditioningError("psd_leq: a direction of the matrices is lost to rounding")
