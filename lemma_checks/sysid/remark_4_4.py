r"""Remark 4.4: one trajectory of a random walk does not concentrate, however long it is."""

import numpy as np

from lemmaprobe import Comparison, claim, equal, exact, lesssim, mean
from lemmaprobe.lds import LinearSystem
from lemmaprobe.strategies import System, log_uniform

from ._isometry import scalar_variance
from ._setting import build, integers

SIGMAS = log_uniform(0.01, 100)


def walk(d: int, sigma: float) -> LinearSystem:
    return build(System("random-walk", scale=sigma**2), d)


def variance(T: int) -> float:
    return 4 / 3 * (T**2 + T + 1) / (T * (T + 1))


@claim(
    "remark-4.4",
    given={"d": integers(1, 32), "sigma": SIGMAS, "T": integers(1, 10_000)},
    source="derived",
    cost=2e5,
)
def closed_forms(d: int, sigma: float, T: int) -> list[Comparison]:
    r"""For $A = I$, $\Sigma_W = \sigma^2 I$ and $m = 1$: $\Gamma_T = \sigma^2 (T + 1)/2 \cdot I$. With
    Gaussian noise, $E(1 - \bar\Sigma_{11})^2 = \frac43 (T^2 + T + 1)/(T(T + 1))$, which does not vanish as
    $T$ grows. The left sides are computed from the covariances of the states.
    """
    return [
        equal(exact(walk(d, sigma).gramian(T)), sigma**2 * (T + 1) / 2 * np.eye(d)),
        equal(exact(scalar_variance(1.0, T)), variance(T)),
    ]


@claim(
    "remark-4.4/simulated",
    given={"d": integers(1, 2), "sigma": SIGMAS, "T": integers(1, 16)},
    limits={"T": [64]},
    source="derived",
)
def simulated(d: int, sigma: float, T: int) -> Comparison:
    r"""$E(1 - \bar\Sigma_{11})^2 = \frac43 (T^2 + T + 1)/(T(T + 1))$ on simulated Gaussian random walks."""
    squares = walk(d, sigma).sample(1, T).map(lambda run: (1 - run.whitened_covariance[:, 0, 0]) ** 2)
    return equal(mean(squares, low=0), variance(T))


@claim("remark-4.4/vanishes", limits={"T": [4, 16, 64, 256, 1024]}, expect="unbounded", source="derived")
def vanishes(T: int) -> Comparison:
    r"""Wrong: $E(1 - \bar\Sigma_{11})^2 \lesssim 1/T$ for the Gaussian random walk, as if it were stable."""
    return lesssim(exact(scalar_variance(1.0, T)), 1 / T)
