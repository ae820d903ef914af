"""The Loewner order, reduced to one comparison for each direction of a well-scaled frame."""

import numpy as np

from lemmaprobe.engine.spans import Array, Span
from lemmaprobe.errors import ClaimError


def as_matrices(left: Span, right: Span) -> tuple[Span, Span]:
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
    return Span(*ends[:3]), Span(*ends[3:6])


def _root_diagonal(left: Array, right: Array) -> Array:
    size = np.abs(left) + np.abs(right)
    diagonal = np.diagonal(size, axis1=-2, axis2=-1)
    largest = size.max(axis=-1)
    return np.sqrt(np.where(diagonal > 0, diagonal, np.where(largest > 0, largest, 1.0)))


def check_symmetric(matrix: Array) -> None:
    if np.abs(matrix - matrix.mT).max() > 1e-6 * np.abs(matrix).max() > 1e-12:
        raise ClaimError("psd_leq needs symmetric matrices")


def frame(left: Array, right: Array) -> Array:
    """Columns that diagonalize left - right, scaled so that each sees sides of size about 1."""
    scaling = 1 / _root_diagonal(left, right)[..., :, None]
    a, b = (scaling * (side + side.mT) / 2 * scaling.mT for side in (left, right))
    magnitude = np.zeros_like(a)
    for side in (a, b):
        values, vectors = np.linalg.eigh(side)
        magnitude += vectors * np.abs(values)[..., None, :] @ vectors.mT
    values, vectors = np.linalg.eigh(magnitude)
    whitening = vectors / np.sqrt(np.maximum(values, 1e-15))[..., None, :]
    return scaling * whitening @ np.linalg.eigh(whitening.mT @ (a - b) @ whitening)[1]


def rotate(matrices: Array, columns: Array) -> Array:
    rotated = columns.mT @ matrices @ columns
    return (rotated + rotated.mT) / 2


def in_frame(side: Span, columns: Array, radius: Array) -> Span:
    """The side in the frame's coordinates, given the radius of each entry."""
    unknown = rotate(np.isinf(radius).astype(float), np.abs(columns)) > 0
    known = rotate(np.where(np.isinf(radius), 0.0, radius), np.abs(columns))
    return Span.around(rotate(side.mid, columns), np.where(unknown, np.inf, known))


def diagonal(matrices: Array) -> Array:
    return np.diagonal(matrices, axis1=-2, axis2=-1)


def largest_eigenvalue_limit(gap: Span, rigorous: bool) -> Array:
    """An upper limit for the matrix within the span.

    Row sums of the radius bound any error from above in the Loewner order. Unless `rigorous`, the
    errors of a row are added in squares, as those of uncorrelated entries would be.
    """
    radius = gap.radius
    if not np.isfinite(radius).all():
        return np.full(radius.shape[:-2], np.inf)
    padded = gap.mid + np.linalg.norm(radius, 1 if rigorous else 2, axis=-1)[..., None] * np.eye(
        radius.shape[-1]
    )
    return np.linalg.eigvalsh(padded)[..., -1]
