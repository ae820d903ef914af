r"""Footnote 3: a whitened law can have a sub-Gaussian norm as large as one likes."""

import math

import numpy as np

from lemmaprobe import Comparison, Quantity, claim, equal, exact, mean
from lemmaprobe.noise import ThreePoint
from lemmaprobe.strategies import log_uniform

from ._quadrature import log_sum_exp, three_point

GIVEN = {"K": log_uniform(1, 1e6)}


def squared_psi2_norm(K: float) -> Quantity:
    """From the definition: the s² at which E exp(X²/s²) falls to 2."""
    from scipy.optimize import brentq

    points, log_weights = three_point(K)
    root = brentq(
        lambda s2: log_sum_exp(log_weights + points[:, 0] ** 2 / s2) - math.log(2), 1, 2 * K**2, rtol=1e-13
    )
    return exact(root, error=1e-11 * root)


def printed(K: float) -> float:
    return K**2 / math.log1p(K**2)


@claim("footnote-3", given=GIVEN, source="printed", cost=1e5)
def psi2_norm(K: float) -> Comparison:
    r"""Let $X = \pm K$ with probability $1/(2K^2)$ each, and else 0, for $K \ge 1$. Then
    $\|X\|_{\psi_2}^2 = K^2/\log(1 + K^2)$, where $\|X\|_{\psi_2} = \inf\{s : E \exp(X^2/s^2) \le 2\}$.
    """
    return equal(squared_psi2_norm(K), printed(K))


@claim("footnote-3/simulated", given={"K": log_uniform(1, 8)}, source="printed", cost=1e6)
def simulated(K: float) -> Comparison:
    r"""Draws of the three-point law on $0, \pm K$ have $E \exp(X^2/s^2) = 2$ at $s^2 = K^2/\log(1 + K^2)$."""
    noise = ThreePoint(K)
    return equal(mean(lambda rng, n: np.exp(noise.draw(rng, (n, 1))[:, 0] ** 2 / printed(K)), 1, 2 + K**2), 2)


@claim("footnote-3/unsquared-logarithm", given=GIVEN, expect="refuted", source="derived")
def unsquared_logarithm(K: float) -> Comparison:
    r"""Wrong: $\|X\|_{\psi_2}^2 = K^2/\log(1 + K)$, with $K$ in place of $K^2$ in the logarithm."""
    return equal(squared_psi2_norm(K), K**2 / math.log1p(K))
