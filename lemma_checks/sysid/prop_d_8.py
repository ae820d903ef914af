r"""Proposition D.8: from the tails of quadratic forms to the tail of the operator norm, by a net.

Parameters:
    law: of $X$, before it is scaled
    scaling: the diagonal matrix that scales $X$
    excess: $x - \log C$
    matrix: $X$
"""

import math
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, exact, probability, regime, sample
from lemmaprobe.linalg import symmetric_norm
from lemmaprobe.strategies import Matrix, log_uniform, symmetric_matrices

from ._labels import label_dimension
from ._quadratic_forms import Spectrum, spectra
from ._setting import integers


@dataclass(frozen=True)
class GOE:
    """Y = (G + Gᵀ)/2 for a Gaussian matrix G. For unit v, vᵀYv is N(0, 1)."""

    def draw(self, rng: np.random.Generator, trials: int, d: int) -> np.ndarray:
        G = rng.standard_normal((trials, d, d))
        return (G + G.mT) / 2

    def quantile(self, p: float) -> float:
        """The t with P(|vᵀYv| > t) = p."""
        from scipy.special import ndtri

        return -ndtri(p / 2)


@dataclass(frozen=True)
class Wishart:
    """Y = GᵀG/n − I for a Gaussian n × d matrix G. For unit v, vᵀYv is χ²_n/n − 1."""

    n: int

    def draw(self, rng: np.random.Generator, trials: int, d: int) -> np.ndarray:
        G = rng.standard_normal((trials, self.n, d))
        return G.mT @ G / self.n - np.eye(d)

    def quantile(self, p: float) -> float:
        from scipy.optimize import brentq
        from scipy.special import chdtr, chdtrc, chdtri

        n = self.n
        return brentq(
            lambda t: chdtrc(n, n * (1 + t)) + chdtr(n, n * max(1 - t, 0)) - p, 0, 1 + chdtri(n, p / 2) / n
        )


GIVEN = {
    "law": st.one_of(st.just(GOE()), st.builds(Wishart, integers(1, 32))),
    "scaling": spectra(signed=False),
    "d": integers(1, 32),
    "C": log_uniform(1, 100),
    "excess": log_uniform(0.05, 4),  # x − log C: for smaller x the bound is 1 or more
}
NET = {"matrix": symmetric_matrices(), "d": st.integers(1, 3), "eps": log_uniform(0.05, 0.499)}


def norm_tail(
    law: GOE | Wishart, scaling: Spectrum, d: int, C: float, x: float, entropy: float
) -> Comparison:
    """For X = DYD with diagonal D. The least f_v(x) is ‖Dv‖² times the quantile of Y at C exp(−x)."""
    label_dimension(d)
    regime("law", type(law).__name__)
    D = scaling.build(d)
    t = 2 * D.max() ** 2 * law.quantile(C * math.exp(-x - entropy))
    norms = sample(
        lambda rng, n: symmetric_norm(np.outer(D, D) * law.draw(rng, n, d)),
        cost=5 + 2 * d * (d + getattr(law, "n", 0)),
    )
    return probability(norms.map(lambda norm: norm > t)) <= C * math.exp(-x)


@cache
def net(d: int, cells: int) -> np.ndarray:
    """A (√(d − 1)/cells)-net of the sphere: the centres of a grid on each face of [−1, 1]^d, normalized.

    Every point of a face is that near to a centre, and normalizing does not increase distances.
    """
    centres = (2 * np.arange(cells) + 1) / cells - 1
    face = np.array([(sign, *rest) for sign in (-1, 1) for rest in product(centres, repeat=d - 1)])
    points = np.vstack([np.roll(face, axis, axis=1) for axis in range(d)])
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def net_bound(matrix: Matrix, d: int, eps: float, factor: float) -> Comparison:
    label_dimension(d)
    X, points = matrix.build(d), net(d, math.ceil(math.sqrt(d - 1) / eps))
    return exact(symmetric_norm(X)) <= factor * np.abs(np.einsum("ij,ij->i", points @ X, points)).max()


@claim("prop-d.8", given=GIVEN, source="derived", cost=2e5)
def covering(law: GOE | Wishart, scaling: Spectrum, d: int, C: float, excess: float) -> Comparison:
    r"""Let $X$ be a symmetric random $d \times d$ matrix and $C \ge 1$. If
    $P(|v^T X v| > f_v(x)) \le Ce^{-x}$ for every unit $v$ and $x > 0$, then
    $P(\|X\| > 2 \sup_v f_v(x + d \log 9)) \le Ce^{-x}$. Checked with the least $f_v$, for scaled GOE and
    centred Wishart matrices. It is far from tight for them.
    """
    return norm_tail(law, scaling, d, C, math.log(C) + excess, entropy=d * math.log(9))


@claim("prop-d.8/net", given=NET, source="cited", cost=1e5)
def net_step(matrix: Matrix, d: int, eps: float) -> Comparison:
    r"""For symmetric $X$, $0 < \varepsilon < 1/2$ and an $\varepsilon$-net of the unit sphere:
    $\|X\| \le (1 - 2\varepsilon)^{-1} \max_v |v^T X v|$, with $v$ in the net. Checked on real nets, for
    $d \le 3$.
    """
    return net_bound(matrix, d, eps, factor=1 / (1 - 2 * eps))


@claim("prop-d.8/without-dimension", given=GIVEN, expect="refuted", source="derived")
def without_dimension(law: GOE | Wishart, scaling: Spectrum, d: int, C: float, excess: float) -> Comparison:
    r"""Wrong: $P(\|X\| > 2 \sup_v f_v(x)) \le Ce^{-x}$, without the term $d \log 9$."""
    return norm_tail(law, scaling, d, C, math.log(C) + excess, entropy=0)


@claim("prop-d.8/net-without-factor", given=NET, expect="refuted", source="derived")
def net_without_factor(matrix: Matrix, d: int, eps: float) -> Comparison:
    r"""Wrong: $\|X\| \le \max_v |v^T X v|$ over an $\varepsilon$-net, without the factor
    $(1 - 2\varepsilon)^{-1}$.
    """
    return net_bound(matrix, d, eps, factor=1)
