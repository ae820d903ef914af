"""Risks and moments that are computed. They let a limit go where no simulation does."""

import math
from typing import NamedTuple

import numpy as np

from lemmaprobe.noise import Gaussian

from ._jumps import Jumps
from ._setting import Experiment

# (k − 1)!/S^k = ∫ s^k e^{−sS} ds/s, by the trapezoidal rule in log s. These nodes are s · E S.
_STEP = 0.25
_NODES = np.exp(np.arange(-36, 8, _STEP))
_MOST_SAMPLES = 10**7  # the scalar formula loses a digit for each factor of 10 in mT


class Ratios(NamedTuple):
    """Each over γ_F, and right to `error`."""

    risk: float  # E‖Δ̂‖_F²
    remainder: float  # E‖Q̂(Σ̂⁻¹ − Γ_T⁻¹)‖_F²
    error: float


def closed_form(e: Experiment) -> Ratios | None:
    noise, d = e.lds.noise, e.lds.d
    if isinstance(noise, Gaussian) and e.T == 1:  # the mean of an inverse Wishart matrix
        return Ratios(e.m / (e.m - d - 1), (d + 1) / (e.m - d - 1), 0.0)
    if isinstance(noise, Gaussian) and d == 1 and e.m * e.T <= _MOST_SAMPLES:
        return _scalar(float(e.lds.A[0, 0]), e.m, e.T, e.Gamma_T.norm / e.Sigma_W.norm)
    if isinstance(noise, Jumps) and d == e.T == 1:
        return _one_step_with_jumps(noise.K, e.m)
    return None


def _log_transform(K: float, s: np.ndarray) -> np.ndarray:
    """log E e^{−sx²}, for one coordinate x of noise with jumps."""
    return np.log1p(np.expm1(-s * K**2 / (2 + 2 * s)) / K**2) - np.log1p(s) / 2


def _one_step_with_jumps(K: float, m: int) -> Ratios:
    """With S = Σ x², the risk is E 1/S = ∫ (E e^{−sx²})^m ds."""
    risk = _STEP * float(_NODES @ np.exp(m * _log_transform(K, _NODES / m)))
    return Ratios(risk, risk - 1, 1e-12)


def third_moment_with_jumps(K: float, m: int) -> float:
    """‖Z‖_3 at d = T = 1, where Z = Q²/S². Given the x, E Q⁶ = 15S³ + 15κ₄ S Σx⁴ + κ₆ Σx⁶."""
    s = _NODES / m
    # Tilted by e^{−sx²}, x has variance v, and a mean of square u if it jumps, which has this chance.
    v, u, log_transform = 1 / (2 + 2 * s), K**2 / 2 / (1 + s) ** 2, _log_transform(K, s)
    chance = np.exp(-s * K**2 * v - np.log1p(s) / 2 - log_transform) / K**2
    fourth = 3 * v**2 + chance * (u**2 + 6 * u * v)
    sixth = 15 * v**3 + chance * (u**3 + 15 * u**2 * v + 45 * u * v**2)
    kappa_4, kappa_6 = (K**2 - 3) / 4, (K**4 - 15 * K**2 + 30) / 8
    terms = 15 * s**3 / 2 + 15 * kappa_4 * m * fourth * s**5 / 24 + kappa_6 * m * sixth * s**6 / 120
    return (_STEP * float(terms @ np.exp(m * log_transform))) ** (1 / 3)


def _scalar(a: float, m: int, T: int, gramian: float) -> Ratios:
    """For x' = ax + w with w ~ N(0, 1), S = Σ x² and Q = Σ wx: from E Q²/S² and E Q²/S.

    On one trajectory E exp(uQ − sS) = D^{-1/2}, where D is the last entry of the (T + 1)-th power of
    [[a² + 2au + 2s, s − u²/2], [2, 1]]. Block triangular matrices carry its expansion in u, up to u².
    """
    mean = m * T * gramian
    s = _NODES[:, None, None] / mean
    step = (
        np.kron(np.eye(3), np.array([[a * a, 0], [2, 1]]) + s * np.array([[2, 1], [0, 0]]))
        + np.kron(np.eye(3, k=1), [[2 * a, 0], [0, 0]])
        + np.kron(np.eye(3, k=2), [[0, -0.5], [0, 0]])
    )
    power, log_D = step, np.zeros(len(s))  # the power is held over its value of D at u = 0
    for digit in f"{T + 1:b}"[1:]:
        power = power @ power @ step if digit == "1" else power @ power
        D = power[:, 1:2, 1:2]
        power, log_D = power / D, 2 * log_D + np.log(D.ravel())
    first, second = power[:, 1, 3] / math.sqrt(mean), power[:, 1, 5] / mean
    transform = np.exp(-m / 2 * log_D) * (m / 2 * (m / 2 + 1) * first**2 - m * second)  # E Q² e^{−sS} / E S
    risk, cross = (_STEP * float(_NODES**k @ transform) for k in (2, 1))
    return Ratios(risk, risk - 2 * cross + 1, 1e-12 + 1e-15 * m * T)


def scalar_inverse_moment(m: int, r: float) -> float:
    """‖1/χ²_m‖_r, for m > 2r."""
    return math.exp((math.lgamma(m / 2 - r) - math.lgamma(m / 2)) / r) / 2


def gaussian_norm(d: int, r: float) -> float:
    """(E‖g‖^r)^{1/r} for g ~ N(0, I_d)."""
    return math.sqrt(2) * math.exp((math.lgamma((d + r) / 2) - math.lgamma(d / 2)) / r)


def chi_square_moment(r: float) -> float:
    """‖χ²_1‖_r."""
    return gaussian_norm(1, 2 * r) ** 2
