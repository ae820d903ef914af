"""False bounds whose missing powers are known in closed form."""

import math

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Claim, claim, equal, exact, lesssim, mean, moment, probability
from lemmaprobe.strategies import log_uniform

LACKING: list[tuple[Claim, dict[str, float], set[str]]] = []  # with the powers, and who lacks a logarithm


def lacking(powers, given, logarithms=(), **options):
    def decorate(body):
        LACKING.append((claim(body.__name__, given, **options)(body), powers, set(logarithms)))

    return decorate


def walk(n):
    return lambda rng, size: 2.0 * rng.binomial(n, 0.5, size) - n


@lacking({"d": 0.25}, {"d": st.integers(1, 64)})
def gaussian_length(d):
    return mean(lambda rng, n: np.linalg.norm(rng.standard_normal((n, d)), axis=1), low=0) <= d**0.25


@lacking({"n": 0.5, "sigma": 1}, {"n": st.integers(1, 400), "sigma": st.floats(0.1, 10)})
def scaled_walk(n, sigma):
    return sigma * moment(walk(n), 1) <= 1


@lacking({"d": 1}, {"d": st.integers(1, 20), "n": st.integers(5, 200)})
def sample_mean_risk(d, n):
    return mean(lambda rng, size: rng.chisquare(d, size) / n, low=0) <= 1 / n


@lacking({"n": 1}, {"n": st.integers(1, 100)})
def sum_of_squares(n):
    return exact(sum(k * k for k in range(1, n + 1))) <= n**2


@lacking({"eps": -0.5}, {"eps": log_uniform(0.001, 1)})
def small_ball(eps):
    return exact(math.erf(eps / math.sqrt(2))) <= eps**1.5


@lacking({"n": 1}, {"n": st.integers(1, 30), "p": st.floats(0.001, 0.003)})
def union_without_count(n, p):
    return exact(1 - (1 - p) ** n) <= p


@lacking({"t": 1}, {"t": st.floats(1, 30)})
def pareto_tail(t):
    return probability(lambda rng, n: 1 + rng.pareto(1, n) >= t) <= 1 / t**2


@lacking({"n": 0.5}, {"n": st.sampled_from([4, 16, 64, 256, 1024])})
def lower_bound(n):
    return moment(walk(n), 2) >= n


@lacking({"w": 1}, {"w": st.floats(1, 20)})
def uniform_variance(w):
    return equal(mean(lambda rng, n: rng.uniform(-w / 2, w / 2, n) ** 2), w / 12)


@lacking({}, {"d": st.integers(1, 64), "sigma": st.floats(0.1, 10)})
def constant_alone(d, sigma):
    return mean(lambda rng, n: sigma * np.sqrt(rng.chisquare(d, n)), low=0) <= sigma * math.sqrt(d) / 2


@lacking({}, {"n": st.integers(1, 100)})
def stirling(n):
    return exact(math.gamma(n + 1)) <= 2.6 * n ** (n + 0.5) * math.exp(-n)


@lacking({}, {"t": st.floats(0, 4)})
def exponent_halved(t):
    return exact(math.cosh(t)) <= math.exp(t**2 / 4)


@lacking({}, {"n": st.integers(1, 1000)}, logarithms=["n"])
def harmonic(n):
    return exact(sum(1 / k for k in range(1, n + 1))) <= 2


@lacking({}, {"d": st.integers(1, 1000)}, logarithms=["d"])
def exponential_maximum(d):
    return mean(lambda rng, n: -np.log(rng.beta(1, d, n)), low=0) <= 1


@lacking({"n": 0.25}, {"n": st.integers(1, 100)}, limits={"n": [4**k for k in range(2, 9)]})
def walk_distance(n):
    return lesssim(moment(walk(n), 1), n**0.25)


@lacking({"d": 0.5}, {"d": st.integers(1, 8)}, limits={"d": [4, 8, 16, 32, 64]})
def frobenius_norm(d):
    return lesssim(mean(lambda rng, n: np.sqrt(rng.chisquare(d * d, n)), low=0), math.sqrt(d))


@lacking({"delta": -1}, {"delta": st.floats(0.1, 0.5)}, limits={"delta": [0.1, 0.01, 1e-3, 1e-4, 1e-5]})
def geometric_wait(delta):
    return lesssim(mean(lambda rng, n: rng.geometric(delta, n), low=0), 1)


@lacking({}, {"d": st.integers(2, 32)}, logarithms=["d"], limits={"d": [4**k for k in range(1, 7)]})
def coupon_collector(d):
    return lesssim(exact(d * (1 / np.arange(1, d + 1)).sum()), d)
