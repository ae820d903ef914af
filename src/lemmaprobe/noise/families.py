"""The noise families and their constants."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from lemmaprobe.compiled.recipe import Law, Recipe
from lemmaprobe.errors import ConditioningError
from lemmaprobe.linalg import orthogonal
from lemmaprobe.noise.base import Noise

_ROOT_3 = math.sqrt(3)


@dataclass(frozen=True)
class Gaussian(Noise):
    """N(0, I)."""

    name = "Gaussian"
    log_sobolev = 1.0
    recipe = Recipe(int(Law.NORMAL))
    _kurtosis = 3.0

    def _coordinate_log_mgf(self, slope: np.ndarray) -> np.ndarray:
        return slope**2 / 2


class _Uniform(Noise):
    """Coordinates that are uniform on [−√3, √3] before any rotation."""

    draw_cost = 0.15
    recipe = Recipe(int(Law.UNIFORM))
    _kurtosis = 9 / 5

    def _coordinate_log_mgf(self, slope: np.ndarray) -> np.ndarray:
        x = _ROOT_3 * slope
        far = np.maximum(x, 1)
        log_sinh_ratio = far + np.log1p(-np.exp(-2 * far)) - np.log(2 * far)
        return np.where(x < 1, _ball_log_mgf(np.minimum(x, 1), 1), log_sinh_ratio)


@dataclass(frozen=True)
class Cube(_Uniform):
    """Uniform on [−√3, √3]^d."""

    name = "cube"
    log_sobolev = 12 / math.pi**2


@dataclass(frozen=True)
class RotatedCube(_Uniform):
    """Uniform on that cube after the pseudo-random rotation number `variant`."""

    variant: int = 0

    name = "rotated cube"
    independent = False
    log_sobolev = Cube.log_sobolev

    def rotation(self, d: int) -> np.ndarray:
        return orthogonal(d, self.variant)


@dataclass(frozen=True)
class Ball(_Uniform):
    """Uniform on the ball of radius √(d + 2). Its log-Sobolev constant is O(1), with no known value."""

    name = "ball"
    independent = False
    has_log_sobolev = True
    draw_cost = 0.4
    recipe = Recipe(int(Law.BALL))

    def log_mgf(self, u: ArrayLike) -> np.ndarray:
        u = self._unrotated(u)
        d = u.shape[-1]
        return _ball_log_mgf(math.sqrt(d + 2) * np.linalg.norm(u, axis=-1), d)

    def fourth_moment(self, u: ArrayLike = 1.0) -> np.ndarray:
        u = self._unrotated(u)
        d = u.shape[-1]
        return 3 * (d + 2) / (d + 4) * np.sum(u**2, axis=-1) ** 2

    def quadratic_variance(self, B: ArrayLike) -> float:
        B = np.atleast_2d(np.asarray(B, dtype=float))
        d = len(B)
        return float(2 * ((d + 2) * np.sum(B**2) - np.trace(B) ** 2) / (d + 4))


@dataclass(frozen=True)
class TruncatedGaussian(Noise):
    """N(0, 1) cut to [−b, b] and divided by its standard deviation s."""

    b: float = 1.0

    name = "truncated Gaussian"
    draw_cost = 0.4

    def __post_init__(self) -> None:
        if not 1e-6 <= self.b < math.inf:
            raise ValueError(f"b must be finite and at least 1e-6, got {self.b!r}")

    @property
    def s(self) -> float:
        points, weights = _half_normal_rule(self.b)
        return math.sqrt(weights @ points**2)

    @property
    def log_sobolev(self) -> float:
        return 1 / self.s**2

    @property
    def recipe(self) -> Recipe:
        return Recipe(int(Law.TRUNCATED), float(self.b), 1 / self.s)

    @property
    def _kurtosis(self) -> float:
        points, weights = _half_normal_rule(self.b)
        return float(weights @ points**4) / self.s**4

    def _coordinate_log_mgf(self, slope: np.ndarray) -> np.ndarray:
        from scipy.special import log_ndtr

        points, weights = _half_normal_rule(self.b)
        tilt, switch = slope / self.s, 20 / points[-1]
        near = np.log1p(2 * np.sinh(np.minimum(tilt, switch)[..., None] * points / 2) ** 2 @ weights)
        tilt = np.maximum(tilt, switch)
        upper, lower = log_ndtr(self.b - tilt), log_ndtr(-self.b - tilt)
        mass = math.erf(self.b / math.sqrt(2))
        far = tilt**2 / 2 + upper + np.log1p(-np.exp(lower - upper)) - math.log(mass)
        return np.where(tilt > switch, far, near)


@dataclass(frozen=True)
class Rademacher(Noise):
    """Independent signs."""

    name = "Rademacher"
    log_concave = False
    draw_cost = 0.05
    recipe = Recipe(int(Law.SIGN))
    _kurtosis = 1.0

    def _coordinate_log_mgf(self, slope: np.ndarray) -> np.ndarray:
        return _three_point_log_mgf(slope, 1.0)


@dataclass(frozen=True)
class ThreePoint(Noise):
    """±K with probability 1/(2K²) each, else 0."""

    K: float = 2.0

    name = "three-point"
    draw_cost = 0.15
    log_concave = False

    def __post_init__(self) -> None:
        if not 1 <= self.K <= 1e100:
            raise ValueError(f"K must be between 1 and 1e100, got {self.K!r}")

    @property
    def nu2(self) -> float:
        return _three_point_nu2(self.K)

    @property
    def recipe(self) -> Recipe:
        if self.K > 1e4:  # a uniform draw has 53 bits, and the chance of a jump must be right to 1e-6
            raise ConditioningError(f"jumps of K = {self.K:g} are too rare to draw; the limit is K = 1e4")
        return Recipe(int(Law.THREE_POINT), 0.5 / self.K**2, float(self.K))

    @property
    def _kurtosis(self) -> float:
        return self.K**2

    def _coordinate_log_mgf(self, slope: np.ndarray) -> np.ndarray:
        return _three_point_log_mgf(slope, self.K)


@dataclass(frozen=True)
class StudentT(Noise):
    """Student's t, scaled to variance 1. Over 8 degrees of freedom, so that fourth powers have a variance."""

    df: float = 10.0

    name = "Student t"
    log_concave = False
    nu2 = math.inf
    draw_cost = 0.8

    def __post_init__(self) -> None:
        if not 8 < self.df < math.inf:
            raise ValueError(f"df must be finite and over 8, got {self.df!r}")

    @property
    def recipe(self) -> Recipe:
        return Recipe(int(Law.STUDENT), float(self.df), math.sqrt(1 - 2 / self.df))

    @property
    def _kurtosis(self) -> float:
        return 3 + 6 / (self.df - 4)

    def _coordinate_log_mgf(self, slope: np.ndarray) -> np.ndarray:
        return np.where(slope == 0, 0.0, np.inf)


@dataclass(frozen=True)
class Laplace(Noise):
    """Two-sided exponential coordinates of variance 1."""

    name = "Laplace"
    nu2 = math.inf
    recipe = Recipe(int(Law.LAPLACE), scale=math.sqrt(0.5))
    _kurtosis = 6.0

    def _coordinate_log_mgf(self, slope: np.ndarray) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return -np.log1p(-np.minimum(slope**2 / 2, 1))


def _ball_log_mgf(x: np.ndarray, d: int) -> np.ndarray:
    """log E exp(x y₁) for y uniform on the unit ball: the series of ₀F₁(d/2 + 1; x²/4), summed in logs."""
    k = np.arange(1, int(np.max(x, initial=0)) + 30)
    with np.errstate(divide="ignore"):
        log_ratios = 2 * np.log(np.asarray(x)[..., None] / 2) - np.log(k * (d / 2 + k))
    return np.logaddexp(0, np.logaddexp.reduce(np.cumsum(log_ratios, axis=-1), axis=-1))


def _three_point_log_mgf(slope: np.ndarray, K: float) -> np.ndarray:
    x = slope * K
    with np.errstate(divide="ignore"):
        log_excess = x + 2 * np.log(-np.expm1(-x)) - math.log(2 * K**2)  # log((cosh x − 1)/K²)
    return np.logaddexp(0, log_excess)


@lru_cache(maxsize=1024)
def _three_point_nu2(K: float) -> float:
    if K**2 <= 3:  # every even moment is at most the Gaussian's
        return 1.0
    low, high = 1e-6 / K, (8 * math.log(K) + 10) / K
    for _ in range(6):  # zoom in on the single peak
        slopes = np.linspace(low, high, 65)
        ratios = 2 * _three_point_log_mgf(slopes, K) / slopes**2
        peak = int(np.argmax(ratios))
        low, high = slopes[max(peak - 1, 0)], slopes[min(peak + 1, 64)]
    return max(1.0, float(ratios[peak]))


@cache
def _legendre_rule() -> tuple[np.ndarray, np.ndarray]:
    return np.polynomial.legendre.leggauss(64)


@lru_cache(maxsize=1024)
def _half_normal_rule(b: float) -> tuple[np.ndarray, np.ndarray]:
    """Quadrature for |g| given |g| ≤ b. The closed forms of its moments cancel for small b."""
    nodes, weights = _legendre_rule()
    points = (nodes + 1) * min(b, 12) / 2
    weights = weights * np.exp(-(points**2) / 2)
    return points, weights / weights.sum()
