"""Certificates that ‖A^k‖ ≤ M ρ^k for every k."""

from typing import NamedTuple

import numpy as np

from lemmaprobe.errors import ConditioningError
from lemmaprobe.lds.precision import TOLERANCE, twins
from lemmaprobe.linalg import is_diagonal, operator_norm

_ROUNDING = 1e-14
_LEAST_GAP = 1e-9  # 1 − ρ from a computed spectrum is right to 1e-6 down to here
_MAX_WORK = 2e7  # entries of the powers that a certificate may look at
_BLOCK_ENTRIES = 2**16


class NotStableError(ValueError):
    """A quantity that exists for strictly stable systems only was asked of another."""


class Stability(NamedTuple):
    M: float
    rho: float


def is_triangular(A: np.ndarray) -> bool:
    return not (np.tril(A, -1).any() and np.triu(A, 1).any())


def is_normal(A: np.ndarray) -> bool:
    """Up to rounding."""
    if is_diagonal(A):
        return True
    unit = A / np.abs(A).max()
    return bool(np.linalg.norm(unit @ unit.T - unit.T @ unit) <= _ROUNDING * np.sum(unit**2))


def radius_range(A: np.ndarray) -> tuple[float, float]:
    """The spectral radius, and how far rounding may have moved it."""
    if is_triangular(A):
        return float(np.abs(np.diagonal(A)).max()), 0.0
    radii = np.abs(np.linalg.eigvals(twins(A))).max(axis=-1)
    return float(radii[0]), float(np.ptp(radii) + _ROUNDING * radii[0])


def require_stable(radius: float, doubt: float) -> None:
    if radius < 1 - min(doubt, _ROUNDING):
        return
    if doubt > 1e-6 and radius - 10 * doubt < 1:
        raise ConditioningError(
            f"the spectrum of A is too ill-conditioned to show it stable: radius {radius:.6g} ± {doubt:.1g}"
        )
    raise NotStableError(f"A is not stable: its spectral radius is {radius:.15g}, and must be below 1")


def certify(A: np.ndarray, radius: float) -> Stability:
    """(M, ρ) for a matrix whose spectral radius appears to be `radius` < 1."""
    if is_diagonal(A):
        return Stability(1.0, radius or 0.5)
    normal = is_normal(A)
    rho = float(np.linalg.norm(A, 2)) if normal else (1 + radius) / 2
    if 1 - rho < _LEAST_GAP:
        raise ConditioningError(f"the decay rate of A is ill-conditioned: 1 − ρ = {1 - rho:.1e}")
    return Stability(1.0 if normal else _largest_power_norm(A, rho), rho)


def _largest_power_norm(A: np.ndarray, rho: float) -> float:
    """sup_k ‖(A/ρ)^k‖. Once one power has norm at most 1, no later one can set a record."""
    block = twins(A / rho)[:, None]  # twin × consecutive powers × d × d
    leap = block  # the power that moves the block on by its own length
    largest, seen = 1.0, 0
    fresh = block
    with np.errstate(all="ignore"):
        while seen * max(A.size, 16) < _MAX_WORK:
            sizes = np.sqrt(np.einsum("kij,kij->k", fresh[0], fresh[0]))
            gaps = np.abs(fresh[0] - fresh[1:]).max(axis=(0, 2, 3))
            if not np.all((gaps <= TOLERANCE * np.maximum(sizes, 1)) & np.isfinite(sizes)):
                raise ConditioningError(f"the powers of A are ill-conditioned: they grow past {largest:.1e}")
            largest = _record(fresh[0], sizes, largest)
            if np.linalg.norm(fresh[0, -1], 2) <= 1:
                return largest
            seen += fresh.shape[1]
            fresh = leap @ block
            if block[0].size < _BLOCK_ENTRIES:
                block, leap = np.concatenate([block, fresh], axis=1), fresh[:, -1:]
            else:
                block = fresh
    raise ConditioningError(f"A is too ill-conditioned to certify: ‖(A/ρ)^k‖ is above 1 at k = {seen}")


def _record(powers: np.ndarray, frobenius: np.ndarray, best: float) -> float:
    """The largest of `best` and the operator norms. Frobenius norms rule most of the powers out."""
    if len(powers) > 16:
        best = max(best, float(np.linalg.norm(powers[np.argmax(frobenius)], 2)))
    return float(np.max(operator_norm(powers[frobenius > best]), initial=best))
