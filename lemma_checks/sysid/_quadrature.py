"""Laws as nodes and weights, so that an expectation is a sum."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from lemmaprobe import Quantity, exact
from lemmaprobe.noise import (
    Ball,
    Cube,
    Gaussian,
    Noise,
    Rademacher,
    RotatedCube,
    ThreePoint,
    TruncatedGaussian,
)


class Rule(NamedTuple):
    """E f = Σ exp(log_weights) · f(points). The weights are kept as logarithms, since tails underflow."""

    points: np.ndarray  # nodes × dimension
    log_weights: np.ndarray

    def scaled(self, factor: float) -> "Rule":
        return Rule(factor * self.points, self.log_weights)

    def times(self, other: "Rule") -> "Rule":
        """The product law."""
        n, m = len(self.points), len(other.points)
        points = np.hstack([np.repeat(self.points, m, axis=0), np.tile(other.points, (n, 1))])
        return Rule(points, np.add.outer(self.log_weights, other.log_weights).ravel())

    def tilted(self, potential: Callable[[np.ndarray], np.ndarray]) -> "Rule":
        """The law whose density against this one is proportional to exp(−potential(*coordinates))."""
        log_weights = self.log_weights - potential(*self.points.T)
        return Rule(self.points, log_weights - log_sum_exp(log_weights))


def log_sum_exp(logs: np.ndarray) -> float:
    top = logs.max()
    return float(top + np.log(np.exp(logs - top).sum()))


@cache
def _legendre(nodes: int) -> Rule:
    points, weights = np.polynomial.legendre.leggauss(nodes)
    return Rule(points[:, None], np.log(weights / 2))


def uniform(low: float, high: float, nodes: int) -> Rule:
    points, log_weights = _legendre(nodes)
    return Rule(low + (high - low) * (points + 1) / 2, log_weights)


def normal(reach: float, nodes: int) -> Rule:
    """N(0, 1) cut to [−reach, reach]."""
    return uniform(-reach, reach, nodes).tilted(lambda x: x**2 / 2)


def three_point(K: float) -> Rule:
    weights = np.array([0.5 / K**2, 1 - K**-2, 0.5 / K**2])
    return Rule(np.array([[-K], [0.0], [K]])[weights > 0], np.log(weights[weights > 0]))


@lru_cache(maxsize=256)
def coordinate(noise: Noise, nodes: int, reach: float = 10) -> Rule:
    """The noise in dimension 1, before any rotation. A Gaussian is cut at `reach`."""
    match noise:
        case Gaussian():
            return normal(reach, nodes)
        case TruncatedGaussian():
            return normal(noise.b, nodes).scaled(1 / noise.s)
        case Cube() | RotatedCube() | Ball():
            return uniform(-math.sqrt(3), math.sqrt(3), nodes)
        case Rademacher():
            return three_point(1)
        case ThreePoint():
            return three_point(noise.K)
    raise ValueError(f"no quadrature rule for {noise.name} noise")


def root_of_integral(
    log_integrand: Callable[[float], float], low: float, high: float, kinks: list[float], r: float
) -> Quantity:
    """(∫ exp log_integrand)^{1/r} over [low, high], with its error. `kinks` holds any peak too."""
    from scipy.integrate import quad

    inside = [point for point in kinks if low < point < high]
    top = max(map(log_integrand, [*inside, high]))
    value, error = quad(
        lambda u: math.exp(log_integrand(u) - top), low, high, points=inside, epsabs=0, epsrel=1e-8, limit=200
    )
    return exact(value, error=error) ** (1 / r) * math.exp(top / r)
