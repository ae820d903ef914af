"""Descriptions of matrices and unit vectors, and their strategies."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from hypothesis import strategies as st

from lemmaprobe.linalg import orthogonal
from lemmaprobe.strategies.scalar import VARIANTS, check_kind, hundredths

_PSD = ("identity", "rank-one", "diagonal", "psd", "ones")
_SYMMETRIC = (*_PSD, "signed", "symmetric", "hollow")
_GENERAL = (*_SYMMETRIC, "dense", "row", "column", "shift")
_VECTORS = ("first", "last", "flat", "alternating", "random")
_LARGEST_FREE, _GRADING = 12, 4  # a larger matrix has too many numbers to search

SCALES = st.sampled_from([1.0, 100.0, 0.01])
"""An overall factor, which exposes a statement whose sides scale differently."""


@dataclass(frozen=True)
class Matrix:
    """A nonzero d × d matrix of operator norm `scale`. Where the kind has a spectrum, it is i^−decay."""

    kind: str = "identity"
    decay: float = 0.0
    variant: int = 0
    scale: float = 1.0

    def __post_init__(self) -> None:
        check_kind(self.kind, _GENERAL)

    def build(self, d: int) -> np.ndarray:
        return self.scale * self._unit(d)

    def _unit(self, d: int) -> np.ndarray:
        spectrum = np.arange(1.0, d + 1) ** -self.decay
        signed = spectrum * (-1) ** (np.arange(d) + self.variant)
        match self.kind:
            case "rank-one":
                return np.diag(np.eye(1, d)[0])
            case "diagonal":
                return np.diag(spectrum)
            case "signed":
                return np.diag(signed)
            case "psd":
                return rotated(spectrum, self.variant)
            case "symmetric":
                return rotated(signed, self.variant)
            case "ones":
                return np.full((d, d), 1 / d)
            case "hollow" if d > 1:
                return (1 - np.eye(d)) / (d - 1)
            case "dense":
                return orthogonal(d, self.variant) * spectrum @ orthogonal(d, self.variant + 1).T
            case "row" | "column":
                row = np.outer(np.eye(1, d), spectrum / np.linalg.norm(spectrum))
                return row if self.kind == "row" else row.T
            case "shift" if d > 1:
                return np.diag(spectrum[:-1], k=1)
        return np.eye(d)  # also "hollow" and "shift" at d = 1, which would be zero


@dataclass(frozen=True)
class Vector:
    """A unit vector."""

    kind: str = "first"
    variant: int = 0

    def __post_init__(self) -> None:
        check_kind(self.kind, _VECTORS)

    def build(self, d: int) -> np.ndarray:
        match self.kind:
            case "first" | "last":
                vector = np.eye(1, d, 0 if self.kind == "first" else d - 1)[0]
            case "flat":
                vector = np.ones(d)
            case "alternating":
                vector = (-1.0) ** np.arange(d)
            case _:
                vector = np.random.default_rng([d, self.variant, 1]).standard_normal(d)
        return vector / np.linalg.norm(vector)


def rotated(spectrum: np.ndarray, variant: int) -> np.ndarray:
    """An exactly symmetric matrix with this spectrum and pseudo-random eigenvectors."""
    basis = orthogonal(len(spectrum), variant)
    matrix = basis * spectrum @ basis.T
    return (matrix + matrix.T) / 2


def _matrices(kinds: tuple[str, ...]) -> st.SearchStrategy[Matrix]:
    return st.builds(Matrix, st.sampled_from(kinds), hundredths(0, 3), VARIANTS, SCALES)


def matrices() -> st.SearchStrategy[Matrix]:
    return _matrices(_GENERAL)


def symmetric_matrices() -> st.SearchStrategy[Matrix]:
    return _matrices(_SYMMETRIC)


def psd_matrices(*, definite: bool = False) -> st.SearchStrategy[Matrix]:
    return _matrices(("identity", "diagonal", "psd") if definite else _PSD)


def free_psd_matrices(d: int, low: float = 0.0, high: float = 1.0) -> st.SearchStrategy[np.ndarray]:
    """Every symmetric d × d array with its spectrum in [low, high], as eigenvalues and angles to move.

    The simplest is `high` times the identity. Eigenvalues are graded, so that tiny ones are common.
    """
    if not (1 <= d <= _LARGEST_FREE and 0 <= low < high < math.inf):
        raise ValueError(
            f"free_psd_matrices needs d from 1 to {_LARGEST_FREE} and 0 <= low < high, "
            f"got {d!r}, {low!r}, {high!r}; psd_matrices() describes larger ones"
        )
    planes = list(combinations(range(d), 2))

    def matrix(drops: tuple[float, ...], turns: tuple[float, ...]) -> np.ndarray:
        basis = np.eye(d)
        for plane, turn in zip(planes, turns, strict=True):
            cos, sin = math.cos(turn * math.pi / 2), math.sin(turn * math.pi / 2)
            basis[:, plane] = basis[:, plane] @ [[cos, -sin], [sin, cos]]
        spectrum = low + (high - low) * (1 - np.array(drops)) ** _GRADING
        product = basis * spectrum @ basis.T
        return (product + product.T) / 2

    return st.builds(matrix, st.tuples(*[st.floats(0, 1)] * d), st.tuples(*[st.floats(-1, 1)] * len(planes)))


def unit_vectors() -> st.SearchStrategy[Vector]:
    return st.builds(Vector, st.sampled_from(_VECTORS), VARIANTS)
