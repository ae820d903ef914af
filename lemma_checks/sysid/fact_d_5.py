r"""Fact D.5: Schatten norms of high order are equivalent to the operator norm.

Parameters:
    matrix: $M$
    r: the order of the Schatten norm
    stretch: $r/\max(1, \log d)$
    variant: the seed of the 16 matrices
"""

import math

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, exact, regime
from lemmaprobe.linalg import operator_norm, schatten_norm
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import Matrix, log_uniform, matrices, noises

GIVEN = {"matrix": matrices(), "d": st.integers(1, 32), "r": log_uniform(1, 64)}


def sandwich(M: np.ndarray, r: float, factor: float) -> list[Comparison]:
    """‖M‖ ≤ ‖M‖_Sr ≤ factor · ‖M‖ in L^r, for M uniform on a stack of matrices or for a single one."""
    operator, schatten = (np.mean(norms**r) ** (1 / r) for norms in (operator_norm(M), schatten_norm(M, r)))
    return [exact(operator) <= schatten, exact(schatten) <= factor * operator]


@claim("fact-d.5", given=GIVEN, limits={"d": [64, 128]}, source="cited", cost=1e5)
def equivalence(matrix: Matrix, d: int, r: float) -> list[Comparison]:
    r"""For a $d \times d$ matrix $M$ and $r \ge 1$: $\|M\| \le \|M\|_{S_r} \le d^{1/r} \|M\|$.
    Rank one gives equality on the left, and the identity on the right.
    """
    regime("matrix", matrix.kind)
    return sandwich(matrix.build(d), r, d ** (1 / r))


@claim(
    "fact-d.5/logarithmic-order",
    given={"matrix": matrices(), "d": st.integers(1, 32), "stretch": log_uniform(1, 8)},
    source="cited",
    cost=1e5,
)
def logarithmic_order(matrix: Matrix, d: int, stretch: float) -> list[Comparison]:
    r"""For a $d \times d$ matrix $M$ and $r \ge \max(1, \log d)$: $\|M\| \le \|M\|_{S_r} \le e \|M\|$.
    The identity gives equality at $r = \log d$.
    """
    return sandwich(matrix.build(d), stretch * max(1, math.log(d)), math.e)


@claim(
    "fact-d.5/moments",
    given={**GIVEN, "d": st.integers(1, 16), "noise": noises(), "variant": st.integers(0, 999)},
    source="cited",
    cost=1.5e5,
)
def moments(matrix: Matrix, d: int, r: float, noise: Noise, variant: int) -> list[Comparison]:
    r"""For a random $d \times d$ matrix $M$ and $r \ge 1$:
    $(E\|M\|^r)^{1/r} \le (E\|M\|_{S_r}^r)^{1/r} \le d^{1/r} (E\|M\|^r)^{1/r}$.
    Here $M$ is uniform on 16 products of a fixed matrix with a matrix of noise, so the moments are computed.
    """
    regime("noise", noise.name)
    atoms = matrix.build(d) @ noise.draw(np.random.default_rng(variant), (16, d, d))
    return sandwich(atoms, r, d ** (1 / r))


@claim("fact-d.5/half-the-exponent", given=GIVEN, expect="refuted", source="derived")
def half_the_exponent(matrix: Matrix, d: int, r: float) -> list[Comparison]:
    r"""Wrong: $\|M\|_{S_r} \le d^{1/(2r)} \|M\|$, with $1/(2r)$ in place of $1/r$."""
    return sandwich(matrix.build(d), r, d ** (0.5 / r))


@claim("fact-d.5/any-order", given=GIVEN, expect="refuted", source="derived")
def any_order(matrix: Matrix, d: int, r: float) -> list[Comparison]:
    r"""Wrong: $\|M\|_{S_r} \le e \|M\|$ for every $r \ge 1$, without the hypothesis $r \ge \log d$."""
    return sandwich(matrix.build(d), r, math.e)
