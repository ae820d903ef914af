"""Argument checks and size limits of `LinearSystem`."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from lemmaprobe.errors import SizeLimitError
from lemmaprobe.lds.covariance import frozen
from lemmaprobe.linalg import is_diagonal

MAX_DIMENSION = 1024
MAX_SIMULATED_DIMENSION = 512
MAX_TRIAL_DRAWS = 10**10
MAX_CALL_DRAWS = 10**12
MAX_RESULT_ENTRIES = 10**7
MAX_PATH_ENTRIES = 3 * 10**7
MAX_COUNT = 10**18


def count(name: str, value: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or value < 1:
        raise ValueError(f"{name} must be a positive integer, got {value!r}")
    _limit(name, int(value), MAX_COUNT)
    return int(value)


def generator(rng: object) -> None:
    if not isinstance(rng, np.random.Generator):
        raise TypeError(f"rng must be a numpy.random.Generator, got {rng!r}")


def square_matrix(name: str, value: ArrayLike) -> np.ndarray:
    """A read-only float copy."""
    matrix = np.atleast_2d(np.asarray(value))
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.size == 0:
        raise ValueError(f"{name} must be a square matrix, got shape {np.shape(value)}")
    _limit("d", len(matrix), MAX_DIMENSION)
    if np.iscomplexobj(matrix):
        raise ValueError(f"{name} must be real, got complex entries")
    matrix = np.array(matrix, dtype=float, order="C")
    if not np.isfinite(matrix).all():
        raise ValueError(f"{name} must be finite, got a NaN or an infinite entry")
    return frozen(matrix)


def noise_covariance(value: ArrayLike, d: int) -> np.ndarray:
    matrix = square_matrix("noise_cov", value)
    if len(matrix) != d:
        raise ValueError(f"noise_cov must be {d} × {d} like A, got shape {matrix.shape}")
    variances = np.diagonal(matrix)
    if variances.min() <= 0:
        raise ValueError(f"noise_cov is singular or indefinite: a variance is {variances.min():g}")
    if is_diagonal(matrix):
        return matrix
    scale = np.sqrt(variances)
    correlation = matrix / scale / scale[:, None]
    if np.abs(correlation - correlation.T).max() > 1e-10:
        raise ValueError("noise_cov must be symmetric")
    spectrum = np.linalg.eigvalsh(correlation)
    if spectrum[0] <= 2e-15 * spectrum[-1]:
        raise ValueError(
            "noise_cov is singular, indefinite or too ill-conditioned to tell: "
            f"its correlation matrix has the eigenvalue {spectrum[0]:.1e}"
        )
    return frozen(matrix / 2 + matrix.T / 2)


def simulation_size(d: int, m: int, T: int, trials: int) -> tuple[int, int, int]:
    m, T, trials = count("m", m), count("T", T), count("trials", trials)
    _limit("d in a simulation", d, MAX_SIMULATED_DIMENSION)
    _limit("m(T + 1)d, the draws of one trial,", m * (T + 1) * d, MAX_TRIAL_DRAWS)
    _limit("trials · d², the size of a result,", trials * d * d, MAX_RESULT_ENTRIES)
    _limit("trials · m(T + 1)d, the draws of one call,", trials * m * (T + 1) * d, MAX_CALL_DRAWS)
    return m, T, trials


def path_size(d: int, m: int, T: int, trials: int) -> tuple[int, int, int]:
    m, T, trials = count("m", m), count("T", T), count("trials", trials)
    _limit("trials · m(T + 1)d, the size of the stored paths,", trials * m * (T + 1) * d, MAX_PATH_ENTRIES)
    return m, T, trials


def _limit(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise SizeLimitError(f"{what} is {size:,}, past the limit of {limit:,}")
