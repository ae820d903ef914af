"""Equalities, vector-valued draws and the Loewner order."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import equal, exact, mean, psd_leq, sample

from ._pair import Pairs

pair = Pairs(globals())
ERROR_SIZE = pair.error_sizes

SYMMETRIC = st.tuples(st.floats(-2, 2), st.floats(-2, 2), st.floats(-2, 2))


def outer(x):
    return x[:, :, None] * x[:, None, :]


@pair("uniform-variance", given={"width": st.floats(0.1, 10)}, edit={"c": 0.99}, error=0.01)
def uniform_variance(width, *, c=1):
    r"""A uniform law of width $w$ has variance $c w^2/12$ with $c = 1$."""
    return equal(mean(lambda rng, n: rng.uniform(-width / 2, width / 2, n) ** 2), c * width**2 / 12)


@pair("bessel-correction", given={"n": st.integers(20, 200)}, edit={"ddof": 0}, error=0.05)
def bessel_correction(n, *, ddof=1):
    r"""The sample variance with the divisor $n - 1$ is unbiased."""
    g = sample(lambda rng, size: rng.standard_normal((size, n)), cost=n)
    return equal(mean(g.map(lambda x: x.var(axis=1, ddof=ddof))), 1)


@pair("stein", given={"a": st.floats(0.2, 1.5)}, edit={"c": 0.97}, error=0.03)
def stein(a, *, c=1):
    r"""$E\, g f(g) = c\, E f'(g)$ with $c = 1$, for $f = \sin(ax)$."""
    g = sample(lambda rng, n: rng.standard_normal(n))
    return equal(mean(g.map(lambda x: x * np.sin(a * x))), c * mean(g.map(lambda x: a * np.cos(a * x))))


@pair("order-statistics", given={"n": st.integers(1, 20)}, edit={"a": 0.3}, error=1 - 21 * 0.7 / 20.4)
def order_statistics(n, *, a=0):
    r"""For all $k$, the $k$-th least of $n$ uniforms has mean $(k - a)/(n + 1 - 2a)$ with $a = 0$."""
    means = mean(lambda rng, size: np.sort(rng.random((size, n))), low=0, high=1)
    return equal(means, (np.arange(1, n + 1) - a) / (n + 1 - 2 * a))


@pair(
    "autoregression-variance",
    given={"a": st.floats(0, 0.9), "T": st.integers(1, 30)},
    edit={"c": 0.97},
    error=0.03,
)
def autoregression_variance(a, T, *, c=1):
    r"""For $x_t = a x_{t-1} + g_t$ from $0$, and all $t \le T$: $E x_t^2 \le c/(1 - a^2)$ with $c = 1$."""
    response = np.triu(a ** abs(np.subtract.outer(range(T), range(T))))
    paths = sample(lambda rng, n: rng.standard_normal((n, T)) @ response, cost=2 * T)
    return mean(paths.map(np.square), low=0) <= c / (1 - a**2)


@pair("wishart-square", given={"d": st.integers(2, 8)}, edit={"extra": 1}, error=0.25)
def wishart_square(d, *, extra=2):
    r"""$E (g g^T)^2 = (d + 2) I$."""
    g = sample(lambda rng, n: rng.standard_normal((n, d)), cost=d * d)
    return equal(mean(g.map(lambda x: outer(x) @ outer(x))), (d + extra) * np.eye(d))


@pair("birthday", given={"days": st.integers(20, 365)}, edit={"c": 0}, error=1 / 30)
def birthday(days, *, c=2):
    r"""Two of three people share a birthday with probability $3/N - c/N^2$ with $c = 2$."""
    shared = 1 - Fraction((days - 1) * (days - 2), days**2)
    return equal(exact(shared), exact(Fraction(3, days) - Fraction(c, days**2)))


@pair("matrix-square-convexity", given={"first": SYMMETRIC, "second": SYMMETRIC}, edit={"c": 1.9}, error=0.05)
def matrix_square_convexity(first, second, *, c=2):
    r"""For symmetric $A, B$: $(A + B)^2 \preceq c (A^2 + B^2)$ with $c = 2$. Equality at $A = B$."""
    a, b = (np.array([[x, y], [y, z]]) for x, y, z in (first, second))
    return psd_leq(exact((a + b) @ (a + b)), exact(c * (a @ a + b @ b)))


@pair(
    "pinching",
    given={"v": st.lists(st.floats(0.1, 10), min_size=2, max_size=6)},
    edit={"c": 0.99},
    error=0.01,
)
def pinching(v, *, c=1):
    r"""$v v^T \preceq c d\, \mathrm{diag}(v_i^2)$ with $c = 1$. Tight in one direction, for every $v$."""
    return psd_leq(exact(np.outer(v, v)), exact(c * len(v) * np.diag(np.square(v))))


@pair(
    "equicorrelation", given={"d": st.integers(2, 6), "rho": st.floats(0, 0.9)}, edit={"c": 0.95}, error=0.05
)
def equicorrelation(d, rho, *, c=1):
    r"""Unit variances and correlations $\rho$ give $E x x^T \preceq c (1 + (d - 1)\rho) I$ with $c = 1$."""
    x = sample(
        lambda rng, n: (
            np.sqrt(1 - rho) * rng.standard_normal((n, d)) + np.sqrt(rho) * rng.standard_normal((n, 1))
        ),
        cost=d * d,
    )
    return psd_leq(mean(x.map(outer)), c * (1 + (d - 1) * rho) * np.eye(d))
