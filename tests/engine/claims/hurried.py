"""Ordinary claims, as a hurried user writes them. Ids say true (t-), false (f-) or a slip (x-)."""

import functools
import math
import random

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import special, stats

from lemmaprobe import claim, equal, exact, holds, lesssim, mean, moment, probability, psd_leq, sample

SMALL, SIZES = {"d": st.integers(1, 10)}, {"n": st.integers(2, 200)}
OPEN_UNIT = st.floats(0, 1, exclude_min=True, exclude_max=True)


@claim("t-sample-size", {"eps": st.floats(0.01, 0.5), "delta": st.floats(1e-9, 0.5)})
def sample_size(eps, delta):
    n = math.ceil(math.log(2 / delta) / (2 * eps**2))
    return exact(2 * math.exp(-2 * n * eps**2)) <= delta


@claim("f-sample-size-rounded-down", {"eps": st.floats(0.01, 0.5), "delta": st.floats(1e-9, 0.5)})
def sample_size_rounded_down(eps, delta):
    n = int(math.log(2 / delta) / (2 * eps**2))
    return exact(2 * math.exp(-2 * n * eps**2)) <= delta


@claim("f-halvings", {"eps": st.floats(1e-15, 1)})
def halvings(eps):
    steps, width = 0, 1.0
    while width > eps:
        steps, width = steps + 1, width / 2
    return exact(steps) <= 40


@claim("t-epochs", {"T": st.integers(1, 10**6)})
def epochs(T):
    return exact(math.floor(math.log2(T)) + 1) <= 2 * math.log(T) + 1


@claim("f-floor-of-half", SIZES)
def floor_of_half(n):
    return exact(math.floor(n / 2)) <= (n - 1) / 2


@claim("t-pinsker", {"p": OPEN_UNIT, "q": OPEN_UNIT})
def pinsker(p, q):
    return exact(2 * (p - q) ** 2) <= p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q))


@claim("t-union", {"p": st.floats(0, 1), **SIZES})
def union(p, n):
    return exact(1 - (1 - p) ** n) <= n * p


@claim("t-sine", {"x": st.floats(0, 3)})
def sine(x):
    return exact(x - np.sin(x)) <= x**3 / 6


@claim("t-poisson-median", {"rate": st.floats(0.5, 50)})
def poisson_median(rate):
    return exact(stats.poisson.ppf(0.5, rate)) <= rate + 1 / 3


@claim("f-poisson-median", {"rate": st.floats(0.5, 50)})
def poisson_median_below_mean(rate):
    return exact(stats.poisson.ppf(0.5, rate)) <= rate


@functools.cache
def harmonic(n):
    return sum(1 / k for k in range(1, n + 1))


@claim("t-harmonic", SIZES)
def harmonic_digamma(n):
    return equal(harmonic(n) - special.digamma(n + 1) - np.euler_gamma, 0)


@claim("t-gram", {"X": arrays(float, (2, 4), elements=st.floats(-3, 3))})
def gram(X):
    return exact(np.linalg.eigvalsh(X.T @ X).min()) >= 0


@claim("f-tail-lost-to-cancellation", {"t": st.floats(8.5, 12)})
def tail_lost_to_cancellation(t):
    """The left side computes to 0. `inconclusive` is right too."""
    return exact(1 - stats.norm.cdf(t)) <= math.exp(-t * t)


@claim("f-past-overflow", {"n": st.integers(1, 400)})
def past_overflow(n):
    """False from n = 270 on, where both sides overflow. `inconclusive` is right too."""
    return exact(special.gamma(n + 1)) <= np.float64(100) ** n


@claim("f-long-list", {"xs": st.lists(st.floats(0, 1), max_size=500)})
def long_list(xs):
    return exact(sum(xs)) <= 450


class Loss:
    def __init__(self, slope):
        self._slope = slope

    def __call__(self, x):
        return self._slope * abs(x)


@claim("f-private-state", {"loss": st.floats(0, 2).map(Loss)})
def private_state(loss):
    return exact(loss(1.0)) <= 1.5


@claim("f-tenth-of-a-list", {"x": st.floats(0, 1), "y": st.floats(0, 1)})
def tenth_of_a_list(x, y):
    bump = 1.0005 - math.hypot(x - 0.37, y - 0.81)
    return [exact(k * x) <= k * x for k in range(1, 10)] + [exact(bump) <= 1]


@claim("f-computed-beside-sampled", {"n": st.integers(1, 1000)})
def computed_beside_sampled(n):
    return [mean(lambda rng, m: rng.random(m), 0, 1) <= 0.6, holds(n % 997 != 811)]


@claim("t-bound-beside-rate", SMALL, limits={"d": [4, 16, 64, 256]})
def bound_beside_rate(d):
    length = moment(lambda rng, n: np.linalg.norm(rng.standard_normal((n, d)), axis=1), 1)
    return [length <= math.sqrt(d), lesssim(math.sqrt(d), length)]


@claim("t-random-walk-loop", {"T": st.integers(1, 30)})
def random_walk_loop(T):
    def draw(rng, n):
        return np.array([abs(sum(rng.choice([-1, 1]) for _ in range(T))) for _ in range(n)])

    return mean(draw, low=0) <= 1.5 * math.sqrt(T)


@claim("t-fixed-design", {**SMALL, "variant": st.integers(0, 20)})
def fixed_design(d, variant):
    A = np.random.default_rng(variant).standard_normal((d, d))
    return equal(mean(lambda rng, n: ((rng.standard_normal((n, d)) @ A) ** 2).sum(1)), (A**2).sum())


@claim("t-rejection-sampling", {"b": st.floats(0.5, 3)})
def rejection_sampling(b):
    def draw(rng, n):
        kept = np.empty(0)
        while len(kept) < n:
            g = rng.standard_normal(2 * n)
            kept = np.append(kept, g[abs(g) <= b])
        return kept[:n] ** 2

    return mean(draw, 0, b * b) <= 1


@claim("t-time-first", {"T": st.integers(1, 40)})
def time_first(T):
    return mean(lambda rng, n: rng.standard_normal((T, n)).cumsum(axis=0).max(axis=0)) <= math.sqrt(T)


@claim("t-scipy-draws", {"k": st.integers(5, 30)})
def scipy_draws(k):
    return probability(lambda rng, n: stats.chi2(k).rvs(n, random_state=rng) > 2 * k) <= 2 / k


@claim("t-sample-variance", {"m": st.integers(1, 20)})
def sample_variance(m):
    return mean(lambda rng, n: rng.standard_normal((n, m)).var(axis=1)) <= 1


@claim("t-bounded-covariance", {"d": st.integers(1, 4)})
def bounded_covariance(d):
    x = sample(lambda rng, n: rng.uniform(-1, 1, (n, d)))
    return psd_leq(mean(x.map(lambda x: x[:, :, None] * x[:, None, :]), -1, 1), np.eye(d) / 3)


@claim("t-hoeffding", {"m": st.integers(5, 50), "eps": st.sampled_from([0.1, 0.2, 0.3])})
def hoeffding(m, eps):
    return probability(lambda rng, n: rng.binomial(m, 0.5, n) / m - 0.5 >= eps) <= math.exp(-2 * m * eps**2)


@claim("f-hoeffding", {"m": st.integers(5, 50), "eps": st.sampled_from([0.1, 0.2, 0.3])})
def hoeffding_doubled(m, eps):
    return probability(lambda rng, n: rng.binomial(m, 0.5, n) / m - 0.5 >= eps) <= math.exp(-4 * m * eps**2)


@claim("t-ordered", {"a": st.floats(0, 5), "b": st.floats(0, 5)})
def ordered(a, b):
    assume(a < b)
    return exact((math.exp(b) - math.exp(a)) / (b - a)) <= (math.exp(a) + math.exp(b)) / 2


@claim("x-shadowed-n", SIZES)
def shadowed_n(n):
    bound = 0.5 / math.sqrt(n)
    return mean(lambda rng, n: abs(rng.binomial(n, 0.5, n) / n - 0.5)) <= bound


@claim("x-norm-of-the-batch", SMALL)
def norm_of_the_batch(d):
    def draw(rng, n):
        g = rng.standard_normal((n, d))
        return (g / np.linalg.norm(g))[:, 0] ** 2

    return mean(draw, 0, 1) <= 1 / d


@claim("x-centred-over-the-batch", {"m": st.integers(2, 10)})
def centred_over_the_batch(m):
    def draw(rng, n):
        x = rng.exponential(1, (n, m))
        return (x - x.mean(axis=0))[:, 0]

    return equal(mean(draw), 0)


@claim("x-shared-scale", {"s": st.floats(0.5, 2)})
def shared_scale(s):
    return moment(lambda rng, n: s * rng.exponential() * rng.standard_normal(n), 2) <= 2 * s


@claim("x-sorted-down-the-batch", {"m": st.integers(2, 10)})
def sorted_down_the_batch(m):
    return mean(lambda rng, n: np.sort(rng.random((n, m)), axis=0)[:, -1], 0, 1) <= m / (m + 1)


@claim("x-differences-down-the-batch")
def differences_down_the_batch():
    return moment(lambda rng, n: np.diff(rng.standard_normal((n + 1, 2)), axis=0)[:, 0], 2) <= 1.5


@claim("x-half-from-numpy", SMALL)
def half_from_numpy(d):
    return mean(lambda rng, n: (rng.standard_normal((n, d)) * np.random.randn(n, d)).sum(1)) <= 1  # noqa: NPY002


@claim("x-scipy-without-rng", SMALL)
def scipy_without_rng(d):
    return mean(lambda rng, n: rng.random(n) + stats.gamma(d).rvs(n), low=0) <= d + 1


@claim("x-seeded-inside", SMALL)
def seeded_inside(d):
    return mean(lambda rng, n: np.random.default_rng(7).chisquare(d, n) + rng.random(n) / 10, low=0) <= d + 1


@claim("x-matrix-in-the-body", SMALL)
def matrix_in_the_body(d):
    A = np.random.default_rng().standard_normal((d, d))
    return mean(lambda rng, n: ((rng.standard_normal((n, d)) @ A) ** 2).sum(1), low=0) <= 100 * d * d


@claim("x-random-strategy", {"x": st.integers(1, 5).map(lambda d: [random.random() for _ in range(d)])})
def random_strategy(x):
    return exact(sum(x)) <= len(x)
