"""Claims that hold with equality at every instance, so that any refutation is a false one."""

import math

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import claim, equal, mean, moment, probability, psd_leq, sample


@claim("exponential-tail", given={"t": st.floats(0.1, 4)})
def exponential_tail(t):
    return equal(probability(lambda rng, n: rng.exponential(1, n) > t), math.exp(-t))


@claim("bounded-mean", given={"a": st.floats(0.2, 5)})
def bounded_mean(a):
    return equal(mean(lambda rng, n: rng.random(n) ** a, 0, 1), 1 / (1 + a))


@claim("signed-mean", given={"shift": st.floats(-3, 3)})
def signed_mean(shift):
    return equal(mean(lambda rng, n: rng.normal(shift, 1, n)), shift)


@claim("skewed-mean-from-below", given={"sigma": st.floats(0.1, 1.5)})
def skewed_mean(sigma):
    return mean(lambda rng, n: rng.lognormal(0, sigma, n)) >= math.exp(sigma**2 / 2)


@claim("gaussian-moment", given={"r": st.floats(1, 6)})
def gaussian_moment(r):
    truth = math.sqrt(2) * (math.gamma((r + 1) / 2) / math.sqrt(math.pi)) ** (1 / r)
    return equal(moment(lambda rng, n: rng.standard_normal(n), r), truth)


@claim("paired-variance", given={"shift": st.floats(-5, 5)})
def paired_variance(shift):
    x = sample(lambda rng, n: shift + rng.exponential(1, n))
    return equal(mean(x.map(np.square)) - mean(x) ** 2, 1)


@claim("covariance", given={"d": st.integers(2, 3)})
def covariance(d):
    g = sample(lambda rng, n: rng.standard_normal((n, d)))
    return psd_leq(mean(g.map(lambda x: x[:, :, None] * x[:, None, :])), np.eye(d))


CLAIMS = [
    exponential_tail,
    bounded_mean,
    signed_mean,
    skewed_mean,
    gaussian_moment,
    paired_variance,
    covariance,
]
