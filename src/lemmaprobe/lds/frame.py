"""The coordinates in which a system is simulated."""

from dataclasses import dataclass

import numpy as np

from lemmaprobe.errors import ConditioningError
from lemmaprobe.lds import precision
from lemmaprobe.lds.covariance import Covariance
from lemmaprobe.lds.precision import FLOAT64, TOLERANCE
from lemmaprobe.linalg import is_diagonal
from lemmaprobe.noise import Gaussian

_PLAIN_CONDITION = 1e3


@dataclass(frozen=True)
class Frame:
    """x = to_state · y, where y' = step · y + inject · u and w = to_noise · u."""

    step: np.ndarray
    inject: np.ndarray | None  # None is the identity
    to_state: np.ndarray
    from_state: np.ndarray
    to_whitened: np.ndarray  # Γ_T^{-1/2} · to_state
    to_noise: np.ndarray
    rotation: np.ndarray  # w̄ = rotation · u
    rounding: float  # the relative error of a path


def choose_frame(
    A: np.ndarray, noise: Covariance, rotation: np.ndarray, gramian: Covariance, T: int
) -> Frame:
    """The noise's own coordinates, which save a product per step, unless the states are lopsided in them."""
    to_noise, from_noise = noise.root @ rotation, rotation.T @ noise.inverse_root
    if gramian.digits == FLOAT64 and (noise.is_diagonal or noise.condition <= _PLAIN_CONDITION):
        to_whitened = gramian.inverse_root @ to_noise
        scales = np.abs(to_whitened).max(axis=0)
        if scales.min() > 1e-50 and (
            is_diagonal(to_whitened) or np.linalg.cond(to_whitened) ** 2 <= _PLAIN_CONDITION
        ):
            step = from_noise @ A @ to_noise
            return Frame(step, None, to_noise, from_noise, to_whitened, to_noise, rotation, 1e-13)
    steps, injects = _whitened_dynamics(A, noise, gramian)
    injects = injects @ (noise.rotation.T @ rotation)
    rounding = _path_rounding(steps, injects, T)
    if not rounding <= 10 * TOLERANCE:
        raise ConditioningError(
            f"paths of length {T} are ill-conditioned: rounding moves them by {rounding:.0e} "
            f"(the Gramian has condition number {gramian.condition:.1e})"
        )
    to_state, from_state = gramian.factor, gramian.inverse_factor
    return Frame(steps[0], injects[0], to_state, from_state, gramian.rotation, to_noise, rotation, rounding)


def _whitened_dynamics(
    A: np.ndarray, noise: Covariance, gramian: Covariance
) -> tuple[np.ndarray, np.ndarray]:
    """Twins of L⁻¹AL and L⁻¹L_W, formed at the precision that the Gramian needed, then rounded."""
    digits, inverses = gramian.digits, gramian.twin_inverse_factors
    with precision.arithmetic(digits):
        steps = inverses @ precision.twins(A, digits) @ gramian.twin_factors
        if digits == FLOAT64 or noise.is_diagonal:
            noise_factors = precision.twins(noise.factor, digits)
        else:
            noise_factors = precision.cholesky(precision.twins(noise.matrix, digits))
        injects = inverses @ noise_factors
    if digits == FLOAT64:
        return steps, injects
    return precision.twins(steps[0].astype(float)), precision.twins(injects[0].astype(float))


def _path_rounding(steps: np.ndarray, injects: np.ndarray, T: int) -> float:
    """Run the twins on the same noise and see how far their sums drift apart."""
    from lemmaprobe.compiled.trajectories import accumulate

    sums = np.array(  # twin × (gram, cross) × trial × d × d
        [
            accumulate(np.random.default_rng(0), Gaussian().recipe, step, inject, 1, T, 2)
            for step, inject in zip(steps, injects, strict=True)
        ]
    )
    with np.errstate(all="ignore"):
        drifts = np.abs(sums - sums[0]).max(axis=(0, 2, 3, 4)) / np.abs(sums[0]).max(axis=(1, 2, 3))
    return float(drifts.max(initial=1e-15))
