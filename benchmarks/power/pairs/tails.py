"""Bounds on probabilities."""

import math

import numpy as np
from hypothesis import strategies as st
from scipy.special import bdtr, chdtrc, ndtr

from lemmaprobe import exact, probability, sample
from lemmaprobe.quadform import quadratic_form_sf

from ._pair import Pairs

pair = Pairs(globals())
ERROR_SIZE = pair.error_sizes


def mills(t):
    return math.exp(-(t**2) / 2) / (t * math.sqrt(2 * math.pi))


@pair("exponential-tail", given={"t": st.floats(0.1, 8)}, edit={"c": 0.97}, error=0.03)
def exponential_tail(t, *, c=1):
    r"""For exponential $X$: $P(X \ge t) \le c/(et)$ with $c = 1$. Equality at $t = 1$."""
    return probability(lambda rng, n: rng.exponential(size=n) >= t) <= c / (math.e * t)


@pair("markov", given={"t": st.floats(0.1, 5)}, edit={"c": 0.97}, error=0.03)
def markov(t, *, c=1):
    r"""$P(X \ge t) \le c\, EX/t$ with $c = 1$, where $X$ is $1.7$ with probability $0.3$ and otherwise $0$.
    Equality at the jump.
    """
    return probability(lambda rng, n: 1.7 * (rng.random(n) < 0.3) >= t) <= c * 1.7 * 0.3 / t


@pair("chebyshev", given={"t": st.floats(1, 10)}, edit={"c": 0.9}, error=0.1)
def chebyshev(t, *, c=1):
    r"""$P(|X| \ge t) \le c/t^2$ with $c = 1$, where $X$ has variance $1$ and the values $0, \pm 2.6$."""
    return probability(lambda rng, n: 2.6 * (rng.random(n) < 2.6**-2) >= t) <= c / t**2


@pair("cantelli", given={"p": st.floats(0.05, 0.95), "t": st.floats(0.1, 5)}, edit={"c": 0.95}, error=0.05)
def cantelli(p, t, *, c=1):
    r"""For Bernoulli $X$: $P(X - p \ge t\sigma) \le c/(1 + t^2)$ with $c = 1$. Equality along the jump."""
    sigma = math.sqrt(p * (1 - p))
    return probability(lambda rng, n: (rng.random(n) < p) - p >= t * sigma) <= c / (1 + t**2)


@pair("gaussian-tail", given={"t": st.floats(0, 3)}, edit={"c": 0.99}, error=0.01)
def gaussian_tail(t, *, c=1):
    r"""$P(g \ge t) \le \frac c2 e^{-t^2/2}$ with $c = 1$. Equality at $t = 0$."""
    return probability(lambda rng, n: rng.standard_normal(n) >= t) <= c / 2 * math.exp(-(t**2) / 2)


@pair(
    "mills-ratio", given={"t": st.floats(1, 3.5)}, edit={"c": 0.75}, error=1 - 0.75 * mills(3.5) / ndtr(-3.5)
)
def mills_ratio(t, *, c=1):
    r"""$P(g \ge t) \le c\, \varphi(t)/t$ with $c = 1$. Tightest at a probability of $0.0002$."""
    return probability(lambda rng, n: rng.standard_normal(n) >= t) <= c * mills(t)


@pair(
    "laurent-massart",
    given={"d": st.integers(1, 50), "x": st.floats(1, 25)},
    edit={"c": 1.2},
    error=1 - math.exp(-25) / chdtrc(1, 41),
)
def laurent_massart(d, x, *, c=2):
    r"""$P(\chi^2_d \ge d + 2\sqrt{dx} + cx) \le e^{-x}$ with $c = 2$, computed to below $10^{-11}$."""
    tail = quadratic_form_sf(d + 2 * math.sqrt(d * x) + c * x, np.ones(d))
    return exact(tail.value, error=tail.error) <= math.exp(-x)


# Worst at 19 heads in 20.
@pair(
    "hoeffding",
    given={"n": st.integers(1, 20), "t": st.floats(0, 0.5)},
    edit={"c": 3},
    error=1 - math.exp(-3 * 20 * 0.45**2) * 2**20 / 21,
)
def hoeffding(n, t, *, c=2):
    r"""The share of heads in $n$ fair tosses has $P(\bar X \ge 1/2 + t) \le e^{-cnt^2}$ with $c = 2$."""
    return probability(lambda rng, size: rng.binomial(n, 0.5, size) / n >= 0.5 + t) <= math.exp(-c * n * t**2)


@pair("union-bound", given={"n": st.integers(1, 30), "p": st.floats(0.001, 0.1)}, edit={"c": 0.9}, error=0.1)
def union_bound(n, p, *, c=1):
    r"""One of $n$ independent events of probability $p$ happens with probability at most $cnp$, $c = 1$."""
    return probability(lambda rng, size: rng.binomial(n, p, size) > 0) <= c * n * p


@pair(
    "paley-zygmund",
    given={"p": st.floats(0.05, 0.95), "theta": st.floats(0, 0.9)},
    edit={"c": 1.05},
    error=1 - 1 / 1.05,
)
def paley_zygmund(p, theta, *, c=1):
    r"""For Bernoulli $Z$: $P(Z > \theta EZ) \ge c (1 - \theta)^2 (EZ)^2/EZ^2$, $c = 1$. Equality at $0$."""
    return probability(lambda rng, n: (rng.random(n) < p) > theta * p) >= c * (1 - theta) ** 2 * p


@pair("levy-maximal", given={"n": st.integers(5, 30), "a": st.integers(1, 5)}, edit={"c": 1.9}, error=0.05)
def levy_maximal(n, a, *, c=2):
    r"""A random walk has $P(\max_k S_k \ge a) \le c P(S_n \ge a)$, $c = 2$. Equality for odd $n - a$."""
    walks = sample(lambda rng, size: (2 * rng.integers(0, 2, (size, n)) - 1).cumsum(axis=1), cost=n)
    reaches = probability(walks.map(lambda s: s.max(axis=1) >= a))
    return reaches <= c * probability(walks.map(lambda s: s[:, -1] >= a))


# The size is from Kolmogorov's exact law, scipy.stats.kstwo, at n = 100 and λ = 0.9.
@pair("dkw", given={"n": st.integers(1, 100), "lam": st.floats(0.5, 1.5)}, edit={"c": 1.6}, error=0.146)
def dkw(n, lam, *, c=2):
    r"""Dvoretzky–Kiefer–Wolfowitz: $P(\sqrt n \sup |F_n - F| > \lambda) \le c e^{-2\lambda^2}$, $c = 2$."""
    points = sample(lambda rng, size: np.sort(rng.random((size, n))), cost=2 * n)
    midpoints = (np.arange(n) + 0.5) / n
    far = points.map(lambda u: abs(u - midpoints).max(axis=1) + 0.5 / n > lam / math.sqrt(n))
    return probability(far) <= c * math.exp(-2 * lam**2)


@pair("gaussian-small-ball", given={"eps": st.floats(0.001, 1)}, edit={"c": 0.98}, error=0.02)
def gaussian_small_ball(eps, *, c=1):
    r"""$P(|g| \le \epsilon) \le c \epsilon \sqrt{2/\pi}$ with $c = 1$. Tight only where the event is rare."""
    return probability(lambda rng, n: abs(rng.standard_normal(n)) <= eps) <= c * eps * math.sqrt(2 / math.pi)


# Worst at n = 20 and x = 0, where the gap is half the central atom.
@pair(
    "berry-esseen",
    given={"n": st.integers(1, 20), "x": st.floats(-1, 1)},
    edit={"c": 0.38},
    error=1 - 0.38 / (math.sqrt(20) * math.comb(20, 10) / 2**21),
)
def berry_esseen(n, x, *, c=0.4748):
    r"""A sum of $n$ signs has $|P(S_n \le x \sqrt n) - \Phi(x)| \le c/\sqrt n$ with $c = 0.4748$."""
    heads = math.floor((n + x * math.sqrt(n)) / 2)
    return exact(abs(bdtr(heads, n, 0.5) - ndtr(x))) <= c / math.sqrt(n)
