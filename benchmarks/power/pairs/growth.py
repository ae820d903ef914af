"""Bounds up to a constant. Each false one has a ratio that grows without end."""

import math

import numpy as np
from hypothesis import strategies as st
from scipy.special import chdtri

from lemmaprobe import exact, lesssim, mean, moment, sample

from ._pair import Pairs

pair = Pairs(globals())
ERROR_SIZE = pair.error_sizes


def powers(base, first, last):
    return [base**k for k in range(first, last + 1)]


def diverging(name, given, limits, **edit):
    return pair(name, given=given, limits=limits, edit=edit, error="diverges")


# A missing power of 1/4


@diverging("walk-distance", {"n": st.integers(1, 100)}, {"n": powers(4, 2, 8)}, power=0.25)
def walk_distance(n, *, power=0.5):
    r"""A sum of $n$ signs has $E|S_n| \lesssim n^{1/2}$."""
    return lesssim(moment(lambda rng, size: 2.0 * rng.binomial(n, 0.5, size) - n, 1), n**power)


@diverging("gaussian-matrix-norm", {"d": st.integers(1, 16)}, {"d": powers(2, 2, 7)}, power=0.25)
def gaussian_matrix_norm(d, *, power=0.5):
    r"""A $d \times d$ Gaussian matrix has $E\|G\| \lesssim d^{1/2}$. The ratio rises slowly to $2$."""
    g = sample(lambda rng, n: rng.standard_normal((n, d, d)), cost=10 * d**2)
    return lesssim(mean(g.map(lambda x: np.linalg.norm(x, 2, axis=(1, 2))), low=0), d**power)


@diverging("gaussian-moments", {"r": st.floats(1, 8)}, {"r": powers(2, 2, 9)}, power=0.25)
def gaussian_moments(r, *, power=0.5):
    r"""$\|g\|_r \lesssim r^{1/2}$."""
    norm = math.sqrt(2) * math.exp((math.lgamma((r + 1) / 2) - math.lgamma(0.5)) / r)
    return lesssim(exact(norm), r**power)


@diverging("chi-square-sixth-moment", {"d": st.integers(1, 64)}, {"d": powers(4, 1, 10)}, power=5.75)
def chi_square_sixth_moment(d, *, power=6):
    r"""$E\|g\|^{12} \lesssim d^6$. The constant is large, $10395$, and hides a smaller power for long."""
    return lesssim(exact(math.prod(d + 2.0 * k for k in range(6))), float(d) ** power)


# A second-order term that wakes up late


@diverging(
    "chi-square-quantile", {"d": st.integers(20, 100), "x": st.floats(1, 8)}, {"x": powers(2, 1, 9)}, linear=0
)
def chi_square_quantile(d, x, *, linear=1):
    r"""The upper $e^{-x}$ quantile of $\chi^2_d$ exceeds $d$ by $\lesssim \sqrt{dx} + x$."""
    return lesssim(exact(chdtri(d, math.exp(-x)) - d), math.sqrt(d * x) + linear * x)


@diverging(
    "biased-walk", {"n": st.integers(1, 100), "bias": st.floats(0, 0.01)}, {"n": powers(4, 2, 11)}, drift=0
)
def biased_walk(n, bias, *, drift=1):
    r"""A sum of $n$ signs of mean $b$ has $\|S_n\|_2 \lesssim \sqrt n + bn$."""
    size = moment(lambda rng, count: 2.0 * rng.binomial(n, (1 + bias) / 2, count) - n, 2)
    return lesssim(size, math.sqrt(n) + drift * bias * n)


@diverging(
    "rosenthal",
    {"n": st.integers(100, 1000), "rarity": st.floats(2, 100)},
    {"n": powers(4, 4, 9), "rarity": powers(4, 1, 10)},
    jumps=0,
)
def rosenthal(n, rarity, *, jumps=1):
    r"""For binomial $X$: $\|X - np\|_4 \lesssim \sqrt{np} + (np)^{1/4}$."""
    p = 1 / rarity
    fourth_moment = n * p * (1 - p) * (1 + 3 * (n - 2) * p * (1 - p))
    return lesssim(exact(fourth_moment**0.25), math.sqrt(n * p) + jumps * (n * p) ** 0.25)


# A missing logarithm, or its square root


@diverging("coupon-collector", {"d": st.integers(2, 32)}, {"d": powers(4, 1, 6)}, power=0)
def coupon_collector(d, *, power=1):
    r"""The time to see all of $d$ coupons has $E T \lesssim d (1 + \log d)$."""
    waits = sample(lambda rng, n: rng.geometric(np.arange(1, d + 1) / d, (n, d)), cost=2 * d)
    return lesssim(mean(waits.map(lambda w: w.sum(axis=1)), low=0), d * (1 + math.log(d)) ** power)


@diverging("gaussian-sup-norm", {"d": st.integers(1, 32)}, {"d": powers(4, 1, 7)}, power=0)
def gaussian_sup_norm(d, *, power=0.5):
    r"""$E\|g\|_\infty \lesssim \sqrt{1 + \log d}$."""
    g = sample(lambda rng, n: rng.standard_normal((n, d)), cost=d)
    return lesssim(mean(g.map(lambda x: abs(x).max(axis=1)), low=0), (1 + math.log(d)) ** power)


@diverging("exponential-maximum", {"d": st.integers(1, 32)}, {"d": powers(8, 1, 10)}, power=0.5)
def exponential_maximum(d, *, power=1):
    r"""The largest of $d$ exponentials has mean $\lesssim 1 + \log d$."""
    largest = mean(lambda rng, n: -np.log(rng.beta(1, d, n)), low=0)
    return lesssim(largest, (1 + math.log(d)) ** power)


# True ones that rise for long before they level off


@diverging("late-plateau", {"t": st.integers(1, 100)}, {"t": powers(4, 1, 9)}, a=1)
def late_plateau(t, *, a=0.999):
    r"""For $x_t = a x_{t-1} + g_t$ with $a = 0.999$: $\|x_t\|_2 \lesssim 1$. It grows up to $t = 1000$."""
    spread = np.linalg.norm(a ** np.arange(t))
    return lesssim(moment(lambda rng, n: rng.normal(0, spread, n), 2), 1)


@diverging("slow-plateau", {"n": st.integers(1, 100)}, {"n": powers(4, 1, 9)}, s=1.0)
def slow_plateau(n, *, s=1.25):
    r"""$\sum_{k \le n} k^{-s} \lesssim 1$ with $s = 5/4$. The rest of the sum falls like $n^{-1/4}$."""
    return lesssim(exact((np.arange(1, n + 1) ** -s).sum()), 1)
