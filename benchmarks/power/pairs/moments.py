"""Bounds on means and moments."""

import math

import numpy as np
from hypothesis import strategies as st
from scipy.special import digamma, poch

from lemmaprobe import mean, moment, sample

from ._pair import Pairs

pair = Pairs(globals())
ERROR_SIZE = pair.error_sizes


def walk(n):
    return lambda rng, size: 2.0 * rng.binomial(n, 0.5, size) - n


@pair("half-normal-mean", given={"sigma": st.floats(0.1, 10)}, edit={"c": 0.99}, error=0.01)
def half_normal_mean(sigma, *, c=1):
    r"""$E|\sigma g| \le c \sigma \sqrt{2/\pi}$ with $c = 1$, an equality."""
    return moment(lambda rng, n: rng.normal(0, sigma, n), 1) <= c * sigma * math.sqrt(2 / math.pi)


@pair(
    "gaussian-length",
    given={"d": st.integers(1, 64)},
    edit={"c": 0.98},
    error=1 - 0.98 * 32**0.5 / poch(32, 0.5),
)
def gaussian_length(d, *, c=1):
    r"""$E\|g\| \le c \sqrt d$ with $c = 1$. Tightest at the largest $d$."""
    return mean(lambda rng, n: np.sqrt(rng.chisquare(d, n)), low=0) <= c * math.sqrt(d)


@pair("khintchine-lower", given={"n": st.integers(1, 40)}, edit={"c": 1.03}, error=1 - 1 / 1.03)
def khintchine_lower(n, *, c=1):
    r"""A sum of $n$ signs has $E|S_n| \ge c \sqrt{n/2}$ with $c = 1$. Equality at $n = 2$ alone."""
    return moment(walk(n), 1) >= c * math.sqrt(n / 2)


@pair(
    "khintchine-fourth",
    given={"n": st.integers(1, 100)},
    edit={"c": 0.97},
    error=1 - 0.97 / (1 - 2 / 300) ** 0.25,
)
def khintchine_fourth(n, *, c=1):
    r"""$\|S_n\|_4 \le c\, 3^{1/4} \sqrt n$ with $c = 1$, since $E S_n^4 = 3n^2 - 2n$."""
    return moment(walk(n), 4) <= c * 3**0.25 * math.sqrt(n)


@pair("popoviciu", given={"p": st.floats(0, 1), "width": st.floats(0.5, 20)}, edit={"c": 0.99}, error=0.01)
def popoviciu(p, width, *, c=1):
    r"""A law on $\{0, w\}$ has variance at most $c w^2/4$ with $c = 1$. Equality at $p = 1/2$."""
    variance = mean(lambda rng, n: (width * ((rng.random(n) < p) - p)) ** 2, low=0, high=width**2)
    return variance <= c * width**2 / 4


@pair("gaussian-maximum", given={"d": st.integers(1, 200)}, edit={"absolute": True}, error=1.0)
def gaussian_maximum(d, *, absolute=False):
    r"""$E \max_i g_i \le \sqrt{2 \log d}$. Both sides are $0$ at $d = 1$, where $|g_i|$ does not obey it."""
    g = sample(lambda rng, n: rng.standard_normal((n, d)), cost=d)
    return mean(g.map(lambda x: (abs(x) if absolute else x).max(axis=1))) <= math.sqrt(2 * math.log(d))


@pair(
    "jensen-logarithm",
    given={"shape": st.floats(1, 50)},
    edit={"c": 1.03},
    error=1 - (math.log(500) - digamma(50)) / (1.03 * math.log(10)),
)
def jensen_logarithm(shape, *, c=1):
    r"""A gamma law of mean $1/10$ has $E \log X \le c \log(1/10)$ with $c = 1$. Both sides are negative."""
    return mean(lambda rng, n: np.log(rng.gamma(shape, 0.1 / shape, n))) <= c * math.log(0.1)


@pair("jensen-minimum", given={"mu": st.floats(-3, 3), "t": st.floats(-3, 3)}, edit={"gap": 0.25}, error=2.0)
def jensen_minimum(mu, t, *, gap=0):
    r"""For $X \sim N(\mu, 1)$: $E \min(X, t) \le \min(\mu, t)$, with no gap. The sides take either sign."""
    return mean(lambda rng, n: np.minimum(rng.normal(mu, 1, n), t)) <= min(mu, t) - gap


@pair("cauchy-schwarz", given={"angle": st.floats(-3, 3)}, edit={"c": 0.98}, error=0.02)
def cauchy_schwarz(angle, *, c=1):
    r"""$E XY \le c \|X\|_2 \|Y\|_2$ with $c = 1$, all from one sample. Equality at the angle $0$."""
    g = sample(lambda rng, n: rng.standard_normal((n, 2)) @ [[1, math.cos(angle)], [0, math.sin(angle)]])
    x, y = g.map(lambda v: v[:, 0]), g.map(lambda v: v[:, 1])
    return mean(g.map(lambda v: v.prod(axis=1))) <= c * moment(x, 2) * moment(y, 2)


@pair(
    "lyapunov",
    given={"p": st.floats(1, 4), "step": st.floats(0, 2)},
    widen={"step": st.floats(-0.25, 2)},
    error=1 - 2 * 1.75 ** (-1 / 0.75),
)
def lyapunov(p, step):
    r"""For uniform $U$ and $s \ge 0$: $\|U\|_p \le \|U\|_{p+s}$, from independent samples."""
    return moment(lambda rng, n: rng.random(n), p) <= moment(lambda rng, n: rng.random(n), p + step)


@pair("tiny-uniform", given={"size": st.floats(1, 10)}, edit={"c": 0.98}, error=0.02)
def tiny_uniform(size, *, c=1):
    r"""Uniform on $[-a, a]$, $a$ near $10^{-30}$: $\|X\|_2 \le c a/\sqrt 3$ with $c = 1$, an equality."""
    a = size * 1e-30
    return moment(lambda rng, n: rng.uniform(-a, a, n), 2) <= c * a / math.sqrt(3)


@pair(
    "gaussian-poincare",
    given={"a": st.floats(0.05, 3)},
    edit={"c": 0.95},
    error=1 - 0.95 * 0.0025 / math.tanh(0.0025),
)
def gaussian_poincare(a, *, c=1):
    r"""$\mathrm{Var} f(g) \le c\, E f'(g)^2$ with $c = 1$, for $f = \sin(ax)$. Tight as $a \to 0$."""
    g = sample(lambda rng, n: rng.standard_normal(n))
    return mean(g.map(lambda x: np.sin(a * x) ** 2)) <= c * mean(g.map(lambda x: (a * np.cos(a * x)) ** 2))


@pair("efron-stein", given={"n": st.integers(1, 30)}, edit={"c": 0.9}, error=0.1)
def efron_stein(n, *, c=1):
    r"""For the largest of $n$ uniforms, $\mathrm{Var} Z \le c \frac n2 E (Z - Z')^2$ with $c = 1$, where $Z'$
    has one of them redrawn. Equality at $n = 1$ alone.
    """
    u = sample(lambda rng, size: rng.random((size, n + 1)), cost=n)
    variance = mean(u.map(lambda x: (x[:, 1:].max(axis=1) - n / (n + 1)) ** 2), low=0, high=1)
    change = mean(u.map(lambda x: (x[:, 1:].max(axis=1) - x[:, :-1].max(axis=1)) ** 2), low=0, high=1)
    return variance <= c * n / 2 * change


# The largest log-mgf over p is λ/(e^λ − 1) − 1 + log((e^λ − 1)/λ), furthest above λ²/9 at |λ| = 2.15.
@pair("hoeffding-lemma", given={"p": st.floats(0, 1), "lam": st.floats(-3, 3)}, edit={"c": 9}, error=0.0301)
def hoeffding_lemma(p, lam, *, c=8):
    r"""For Bernoulli $X$: $E e^{\lambda (X - p)} \le e^{\lambda^2/c}$ with $c = 8$."""
    mgf = mean(lambda rng, n: np.exp(lam * ((rng.random(n) < p) - p)), low=0, high=math.exp(3.1))
    return mgf <= math.exp(lam**2 / c)


@pair("chebyshev-association", given={"a": st.floats(0, 2)}, widen={"a": st.floats(-0.1, 2)}, error=1.0)
def chebyshev_association(a):
    r"""Increasing functions are positively correlated: $E\, g \tanh(ag + 1) \ge 0$ for $a \ge 0$."""
    g = sample(lambda rng, n: rng.standard_normal(n))
    return mean(g.map(lambda x: x * np.tanh(a * x + 1))) >= 0
