"""Second moments of the state by repeated doubling, on stacks of floats or of decimals."""

import numpy as np


def _advance(A: np.ndarray, noise_cov: np.ndarray, steps: int, summed: bool) -> np.ndarray:
    """Σ_n, or Σ_1 + … + Σ_n, for n = steps, built up along the binary digits of n."""
    n, power, state, total = 1, A, noise_cov, noise_cov
    for digit in f"{steps:b}"[1:]:
        if summed:
            total = total + n * state + power @ total @ power.mT
        state = state + power @ state @ power.mT
        n, power = 2 * n, power @ power
        if digit == "1":
            n, power, state = n + 1, A @ power, noise_cov + A @ state @ A.mT
            total = total + state
    return total if summed else state


def state_cov(A: np.ndarray, noise_cov: np.ndarray, t: int) -> np.ndarray:
    return _advance(A, noise_cov, t, summed=False)


def gramian(A: np.ndarray, noise_cov: np.ndarray, T: int) -> np.ndarray:
    return _advance(A, noise_cov, T, summed=True) / T


def stationary_cov(A: np.ndarray, noise_cov: np.ndarray) -> np.ndarray:
    power, state = A, noise_cov
    for _ in range(70):  # 2^70 steps outlast any decay rate that floats can hold
        size = float(np.abs(power).max())
        if size < 1e-150:
            return state
        if not size < 1e300:
            break
        state = state + power @ state @ power.mT
        power = power @ power
    raise np.linalg.LinAlgError("the powers of A do not die out at this precision")
