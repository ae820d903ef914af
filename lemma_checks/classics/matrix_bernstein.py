r"""The matrix Bernstein inequality: the largest eigenvalue of a sum.

J. Tropp, User-friendly tail bounds for sums of random matrices, arXiv 1004.4389. Here $n$ of the $X_k$ are
$\pm A$, and $n$ are $\pm B$.

Parameters:
    s: $t$ in units of $\sigma$
"""

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, probability, sample
from lemmaprobe.linalg import max_eigenvalue
from lemmaprobe.strategies import Matrix, symmetric_matrices

GIVEN = {"a": symmetric_matrices(), "b": symmetric_matrices(), "d": st.integers(1, 4)}
GIVEN |= {"n": st.integers(1, 30), "s": st.floats(0.5, 3)}


@claim("matrix-bernstein", GIVEN, source="cited")
def matrix_bernstein(a: Matrix, b: Matrix, d: int, n: int, s: float) -> Comparison:
    r"""For independent, centred, symmetric $X_k$ with $\|X_k\| \le R$ and $\sigma^2 = \|\sum E X_k^2\|$:
    $P(\lambda_{\max}(\sum X_k) \ge t) \le d \exp(-\frac{t^2/2}{\sigma^2 + Rt/3})$.
    """
    pair = np.array([a.build(d), b.build(d)])
    variance, radius = n * np.linalg.norm((pair @ pair).sum(0), 2), max(a.scale, b.scale)
    signs, t = sample(lambda rng, size: 2 * rng.binomial(n, 0.5, (size, 2)) - n, 5 * d**2), s * variance**0.5
    largest = signs.map(lambda sums: max_eigenvalue(np.tensordot(sums, pair, 1)))
    return probability(largest >= t) <= d * np.exp(-(t**2) / 2 / (variance + radius * t / 3))


@claim("matrix-bernstein/without-dimension", GIVEN, source="derived", expect="refuted")
def without_dimension(a: Matrix, b: Matrix, d: int, n: int, s: float) -> Comparison:
    """Wrong: without the factor $d$."""
    bound = matrix_bernstein(a, b, d, n, s)
    return bound.left <= bound.right / d
