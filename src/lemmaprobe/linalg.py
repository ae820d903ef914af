"""Norms and extreme eigenvalues of stacks of small matrices. Matrices lie along the last two axes.

A matrix with a NaN or an infinite entry gives NaN.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from lemmaprobe.engine.steering.ties import like

# Stacks within these sizes go to kernels that work on eight matrices at once, and the others to LAPACK.
_LEAST_STACK = 16
_MAX_EIGENVALUE_SIZE = 160
_MAX_JACOBI_SIZE = 24


def operator_norm(matrices: ArrayLike) -> np.ndarray:
    """The largest singular value of each matrix, square or not."""
    unit, scale = _scaled(matrices)
    return like(matrices, scale * _largest_singular_value(unit))


def frobenius_norm(matrices: ArrayLike) -> np.ndarray:
    unit, scale = _scaled(matrices)
    return like(matrices, scale * _root_sum_of_squares(unit))


def schatten_norm(matrices: ArrayLike, p: float) -> np.ndarray:
    """The ℓ_p norm of each matrix's singular values, for p in [1, ∞]."""
    if not p >= 1:
        raise ValueError(f"p must be at least 1, got {p!r}")
    if p == 2:
        return frobenius_norm(matrices)
    if p == math.inf:
        return operator_norm(matrices)
    unit, scale = _scaled(matrices)
    values = _singular_values(unit)
    top = values.max(axis=0)
    shares = values / np.where(top > 0, top, 1)
    return like(matrices, scale * top * np.sum(shares**p, axis=0) ** (1 / p))


def extreme_eigenvalues(symmetric: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The least and the largest eigenvalue, each to within rounding of the norm. Reads the lower triangle."""
    unit, scale = _scaled(symmetric)
    if unit.shape[-1] != unit.shape[-2]:
        raise ValueError(f"eigenvalues need square matrices, got shape {unit.shape}")
    least, largest = _extremes(unit)
    return like(symmetric, (scale * least, scale * largest))


def min_eigenvalue(symmetric: ArrayLike) -> np.ndarray:
    return extreme_eigenvalues(symmetric)[0]


def max_eigenvalue(symmetric: ArrayLike) -> np.ndarray:
    return extreme_eigenvalues(symmetric)[1]


def symmetric_norm(symmetric: ArrayLike) -> np.ndarray:
    """The operator norm of symmetric matrices; quicker than `operator_norm`."""
    least, largest = extreme_eigenvalues(symmetric)
    return np.maximum(-least, largest)


def is_diagonal(matrix: np.ndarray) -> bool:
    """Exactly, for one matrix."""
    return bool(np.count_nonzero(matrix) == np.count_nonzero(np.diagonal(matrix)))


@lru_cache(maxsize=64)
def orthogonal(d: int, variant: int = 0) -> np.ndarray:
    """The pseudo-random d × d orthogonal matrix number `variant`. Read-only."""
    q, r = np.linalg.qr(np.random.default_rng([d, variant]).standard_normal((d, d)))
    q *= np.sign(np.diag(r))
    q.flags.writeable = False
    return q


def _scaled(matrices: ArrayLike) -> tuple[np.ndarray, np.ndarray | float]:
    """Split into matrices whose entries can be squared safely, and their scales."""
    matrices = np.asarray(matrices)
    if matrices.ndim < 2 or 0 in matrices.shape[-2:] or np.iscomplexobj(matrices):
        raise ValueError(f"expected real matrices, got {matrices.dtype} of shape {matrices.shape}")
    matrices = matrices.astype(float, copy=False)
    squares = np.einsum("...ij,...ij->...", matrices, matrices)
    if np.all((squares > 1e-100) & (squares < 1e100)):
        return matrices, 1.0
    scale = np.abs(matrices).max(axis=(-2, -1))
    finite = np.isfinite(scale)
    divisor = np.where(finite & (scale > 0), scale, 1)[..., None, None]
    return np.where(finite[..., None, None], matrices / divisor, 0), np.where(finite, scale, np.nan)


def _root_sum_of_squares(matrices: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...ij,...ij->...", matrices, matrices))


def _extremes(symmetric: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    d = symmetric.shape[-1]
    if d == 1:
        return symmetric[..., 0, 0], symmetric[..., 0, 0]
    if d == 2:
        a, b, c = symmetric[..., 0, 0], symmetric[..., 1, 0], symmetric[..., 1, 1]
        middle, radius = (a + c) / 2, _length((a - c) / 2, b)
        return middle - radius, middle + radius
    if _suits_lanes(symmetric, _MAX_EIGENVALUE_SIZE):
        from lemmaprobe.compiled.eigenvalues import extremes

        return extremes(symmetric, of_gram=False)
    values = np.linalg.eigvalsh(symmetric)
    return values[..., 0], values[..., -1]


def _largest_singular_value(matrices: np.ndarray) -> np.ndarray:
    if min(matrices.shape[-2:]) == 1:
        return _root_sum_of_squares(matrices)
    if matrices.shape[-2:] == (2, 2):
        return _singular_values(matrices)[0]
    tall = _tall(matrices)
    if _suits_lanes(tall, _MAX_EIGENVALUE_SIZE):
        from lemmaprobe.compiled.eigenvalues import extremes

        return np.sqrt(extremes(tall, of_gram=True)[1])
    return np.sqrt(_extremes(tall.mT @ tall)[1])


def _singular_values(matrices: np.ndarray) -> np.ndarray:
    """Along a new first axis, in no fixed order beyond 2 × 2."""
    if min(matrices.shape[-2:]) == 1:
        return _root_sum_of_squares(matrices)[None]
    if matrices.shape[-2:] == (2, 2):
        a, b, c, d = (matrices[..., i, j] for i in (0, 1) for j in (0, 1))
        turning, reflecting = _length(a + d, b - c) / 2, _length(a - d, b + c) / 2
        return np.stack([turning + reflecting, np.abs(turning - reflecting)])
    if _suits_lanes(matrices, _MAX_JACOBI_SIZE):
        from lemmaprobe.compiled.singular_values import singular_values

        return singular_values(_tall(matrices))
    return np.moveaxis(np.linalg.svd(matrices, compute_uv=False), -1, 0)


def _length(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """`np.hypot` without its slow guard against overflow, which `_scaled` has ruled out."""
    return np.sqrt(x * x + y * y)


def _tall(matrices: np.ndarray) -> np.ndarray:
    return matrices if matrices.shape[-2] >= matrices.shape[-1] else matrices.mT


def _suits_lanes(matrices: np.ndarray, max_size: int) -> bool:
    return math.prod(matrices.shape[:-2]) >= _LEAST_STACK and max(matrices.shape[-2:]) <= max_size
