"""The centred quadratic form Z = w̄ᵀBw̄ − tr B: its tails and its moments, computed or sampled."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Quantity, exact, moment, sample
from lemmaprobe.noise import Noise
from lemmaprobe.quadform import quadratic_form_cdf, quadratic_form_sf
from lemmaprobe.strategies.matrix import SCALES
from lemmaprobe.strategies.scalar import hundredths

from ._quadrature import coordinate, log_sum_exp

HIGHEST_ORDER = 256
_ACCURACY = 1e-9  # of a computed moment, relative


@dataclass(frozen=True)
class Spectrum:
    """The eigenvalues scale · i^−decay, of which the last `negative` share has its sign changed."""

    decay: float = 0.0
    negative: float = 0.0
    scale: float = 1.0

    def build(self, d: int) -> np.ndarray:
        index = np.arange(1.0, d + 1)
        return self.scale * index**-self.decay * np.where(index > (1 - self.negative) * d, -1, 1)


def spectra(signed: bool = True) -> st.SearchStrategy[Spectrum]:
    """From the identity to nearly rank one."""
    decays = st.one_of(hundredths(0, 1), hundredths(1, 8))
    return st.builds(Spectrum, decays, hundredths(0, 1 if signed else 0), SCALES)


def even_orders(highest: int) -> st.SearchStrategy[int]:
    return st.integers(1, highest // 2).map(lambda half: 2 * half)


def gaussian_tail(eigenvalues: np.ndarray, t: float) -> Quantity:
    """P(|Z| ≥ t) for Gaussian noise and t > 0."""
    above = quadratic_form_sf(eigenvalues.sum() + t, eigenvalues)
    below = quadratic_form_cdf(eigenvalues.sum() - t, eigenvalues)
    return exact(above.value + below.value, error=above.error + below.error)


def centred_form(w: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Z for each row of w."""
    return np.einsum("ij,ij->i", w @ B, w) - np.trace(B)


def sampled_moment(noise: Noise, B: np.ndarray, r: float) -> Quantity:
    """‖Z‖_r."""
    d = len(B)
    cost = 2 + d * (noise.draw_cost + 0.3) + d**2 / 100
    return moment(sample(lambda rng, n: centred_form(noise.draw(rng, (n, d)), B), cost), r)


def spectral_moment(noise: Noise, eigenvalues: np.ndarray, dense: bool, r: float) -> Quantity:
    """‖Z‖_r without forming B, whose eigenvectors are the cosine basis if `dense`, and else the axes."""
    from scipy.fft import dct

    d = len(eigenvalues)

    def draw(rng: np.random.Generator, n: int) -> np.ndarray:
        w = noise.draw(rng, (n, d))
        return (np.square(dct(w, norm="ortho") if dense else w) - 1) @ eigenvalues

    return moment(sample(draw, cost=2 + d * (noise.draw_cost + (0.5 if dense else 0.2))), r)


def norms(eigenvalues: np.ndarray) -> tuple[float, float]:
    """‖B‖_F and ‖B‖."""
    return float(np.linalg.norm(eigenvalues)), float(np.abs(eigenvalues).max())


def deviation(frobenius: float, operator: float, x: float) -> float:
    """The shape of every Hanson–Wright bound, in a tail level or a moment's order x."""
    return frobenius * math.sqrt(x) + operator * x


@lru_cache(maxsize=256)
def _square_series(noise: Noise, r: int) -> tuple[float, np.ndarray]:
    """‖Y‖_r for Y = w̄₁² − 1, and the Taylor coefficients of E exp(s r Y/(e ‖Y‖_r)) up to s^r."""
    points, log_weights = coordinate(noise, nodes=300, reach=32)
    Y, k = points[:, 0] ** 2 - 1, np.arange(r + 1)
    if not Y.any():
        return 0.0, np.eye(1, r + 1)[0]
    log_weights, Y = log_weights[Y != 0], Y[Y != 0]
    norm = math.exp(log_sum_exp(log_weights + r * np.log(np.abs(Y))) / r)
    moments = np.exp(log_weights) @ np.vander(Y / norm, r + 1, increasing=True)
    moments[:2] = 1, 0
    return norm, moments * np.concatenate([[1], np.cumprod(r / math.e / k[1:])])


def diagonal_moment(noise: Noise, diagonal: np.ndarray, r: int) -> Quantity:
    """‖Z‖_r for diagonal B, independent coordinates and even r, from the product of their power series.

    B must be nonnegative, so that no terms cancel. Changing signs in B could only lower the moment.
    """
    if (diagonal < 0).any():
        raise ValueError(f"the diagonal must be nonnegative, got {diagonal}")
    if r % 2 or not 2 <= r <= HIGHEST_ORDER:
        raise ValueError(f"r must be even and between 2 and {HIGHEST_ORDER}, got {r!r}")
    norm, series = _square_series(noise, r)
    unit = math.sqrt(diagonal.sum() * diagonal.max())  # keeps the r-th power within the range of a float
    product = np.ones(1)
    for factor in series * np.vander(diagonal / unit, r + 1, increasing=True):
        product = np.convolve(product, factor)[: r + 1]
    value = norm * unit * product[r] ** (1 / r) * math.exp(math.lgamma(r + 1) / r + 1) / r
    return exact(value, error=_ACCURACY * value)


def ball_moment(d: int, rank: int, r: int) -> Quantity:
    """‖Z‖_r for the ball, a projection B and even r. Then w̄ᵀBw̄/(d + 2) has a Beta law with mean p.

    Its central moments obey (d/2 + 1 + n) μ_{n+1} = n ((1 − 2p) μ_n + p(1 − p) μ_{n−1}).
    """
    p = rank / (d + 2)
    previous, current, log_scale = 1.0, 0.0, 0.0
    for n in range(1, r):
        following = n * (abs(1 - 2 * p) * current + p * (1 - p) * previous) / (d / 2 + 1 + n)
        total = current + following
        previous, current, log_scale = current / total, following / total, log_scale + math.log(total)
    value = (d + 2) * math.exp((log_scale + math.log(current)) / r)
    return exact(value, error=_ACCURACY * value)
