"""Limits of numbers, of means and in law. The false copy names another limit, or another scaling."""

import math

import numpy as np
from hypothesis import strategies as st
from scipy import special, stats

from lemmaprobe import exact, mean, probability, sample, tends_to

from ._pair import Pairs

pair = Pairs(globals())
ERROR_SIZE = pair.error_sizes

RUNGS = {"n": [16, 64, 256, 1024]}


def converging(name, given=None, **edit):
    return pair(name, given=given or {}, limits=RUNGS, edit=edit, error="diverges")


@converging("stirling", constant=6.3)
def stirling(n, *, constant=2 * math.pi):
    r"""$n! e^n / n^{n + 1/2} \to \sqrt{2\pi}$."""
    return tends_to(exact(math.exp(special.gammaln(n + 1) + n - (n + 0.5) * math.log(n))), constant**0.5)


@converging("euler-constant", value=0.58)
def euler_constant(n, *, value=np.euler_gamma):
    r"""$H_n - \log n \to \gamma$."""
    return tends_to(exact((1 / np.arange(1, n + 1)).sum() - math.log(n)), value)


@converging("binomial-clt", {"t": st.floats(-2, 2), "p": st.floats(0.1, 0.9)}, power=0)
def binomial_clt(n, t, p, *, power=1):
    r"""$(S_n - np) / \sqrt{np(1 - p)}$ tends to $N(0, 1)$ in law. The false one forgets $1 - p$."""
    total = sample(lambda rng, size: rng.binomial(n, p, size))
    return tends_to(probability(total - n * p <= t * math.sqrt(n * p * (1 - p) ** power)), stats.norm.cdf(t))


@converging("gumbel-limit", {"t": st.floats(-1, 3)}, shift=0.3)
def gumbel_limit(n, t, *, shift=0):
    r"""The largest of $n$ exponentials, less $\log n$, tends to Gumbel's law."""
    largest = sample(lambda rng, size: -np.log(rng.beta(1, n, size)))
    return tends_to(probability(largest - math.log(n) <= t + shift), math.exp(-math.exp(-t)))


@converging("mean-distance", value=0.85)
def mean_distance(n, *, value=(2 / math.pi) ** 0.5):
    r"""A sum of $n$ signs has $E|S_n| / \sqrt n \to \sqrt{2/\pi}$."""
    return tends_to(mean(lambda rng, size: np.abs(2 * rng.binomial(n, 0.5, size) - n) / n**0.5), value)


@converging("weak-law", {"eps": st.floats(0.1, 1)}, power=0.5)
def weak_law(n, eps, *, power=1):
    r"""$P(|S_n| / n > \varepsilon) \to 0$ for centred exponentials. The false one divides by $\sqrt n$."""
    return tends_to(probability(lambda rng, size: np.abs(rng.gamma(n, 1, size) - n) > eps * n**power), 0)
