"""Tails, moments and means that plain draws do not reach. Ids say true (t-) or false (f-)."""

import math

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import claim, mean, moment, probability
from lemmaprobe.strategies import log_uniform


# Chernoff; false by the normal survival function for t > 5.8.
@claim("t-deep-exponent", given={"t": st.floats(0, 8)})
def t_deep_exponent(t):
    "P(|g| > t) <= 2 exp(-t^2/2)."
    return probability(lambda rng, n: np.abs(rng.standard_normal(n)) > t) <= 2 * math.exp(-0.5 * t * t)


@claim("f-deep-exponent", given={"t": st.floats(0, 8)})
def f_deep_exponent(t):
    "P(|g| > t) <= 2 exp(-0.58 t^2)."
    return probability(lambda rng, n: np.abs(rng.standard_normal(n)) > t) <= 2 * math.exp(-0.58 * t * t)


# True: Bernstein. False: by the Poisson survival function. Written as 'with probability at least 1 - delta'.
poisson = {"rate": st.floats(200, 1000), "delta": log_uniform(1e-13, 0.1)}


@claim("t-deep-poisson", given=poisson)
def t_deep_poisson(rate, delta):
    "With probability 1 - delta, N <= rate + sqrt(2 rate L) + L/3."
    L = -math.log(delta)
    return (
        probability(lambda rng, n: rng.poisson(rate, n) <= rate + math.sqrt(2 * rate * L) + L / 3)
        >= 1 - delta
    )


@claim("f-deep-poisson", given=poisson)
def f_deep_poisson(rate, delta):
    "Without L/3."
    L = -math.log(delta)
    return probability(lambda rng, n: rng.poisson(rate, n) <= rate + math.sqrt(2 * rate * L)) >= 1 - delta


# The norm is Gamma(r + 1)^(1/r): 15.8 at r = 40, against 12.6.
@claim("t-moment-exponential", given={"r": st.floats(1, 40)})
def t_moment_exponential(r):
    "An exponential has L^r norm at most r."
    return moment(lambda rng, n: rng.exponential(size=n), r) <= r


@claim("f-moment-exponential", given={"r": st.floats(1, 40)})
def f_moment_exponential(r):
    "At most 2 sqrt r."
    return moment(lambda rng, n: rng.exponential(size=n), r) <= 2 * math.sqrt(r)


# E exp(s g) = exp(s^2/2).
@claim("t-rare-likelihood", given={"s": st.floats(0, 8)})
def t_rare_likelihood(s):
    "The likelihood ratio of N(s, 1) to N(0, 1) has mean at least 1."
    return mean(lambda rng, n: np.exp(s * rng.standard_normal(n) - s * s / 2), low=0) >= 1


@claim("f-rare-likelihood", given={"s": st.floats(0, 8)})
def f_rare_likelihood(s):
    "E exp(s g) <= exp(3.5 s)."
    return mean(lambda rng, n: np.exp(s * rng.standard_normal(n)), low=0) <= math.exp(3.5 * s)


# E 1/(X + 1) = (1 - q^(m+1)) / ((m + 1) p). False: P(X = 0) / 1e-12 = 931 at m = 30, p = 1/2.
counts = {"m": st.integers(30, 100), "p": st.floats(0.5, 0.9)}


@claim("t-rare-inverse-count", given=counts)
def t_rare_inverse_count(m, p):
    "E 1/(X + 1) <= 1/(m p) for a binomial X."
    return mean(lambda rng, n: 1 / (rng.binomial(m, p, n) + 1), low=0) <= 1 / (m * p)


@claim("f-rare-inverse-count", given=counts)
def f_rare_inverse_count(m, p):
    "E 1/(X + 1e-12) <= 2/(m p)."
    return mean(lambda rng, n: 1 / (rng.binomial(m, p, n) + 1e-12), low=0) <= 2 / (m * p)


# The variance is 1 - p + p^-0.1: from 2.16 to 8.9, and over 6 for p < 1e-7.
def contaminated(p):
    return mean(
        lambda rng, n: (rng.standard_normal(n) * np.where(rng.random(n) < p, p**-0.55, 1)) ** 2, low=0
    )


@claim("t-rare-outliers", given={"p": log_uniform(1e-9, 0.1)})
def t_rare_outliers(p):
    "Normal noise with a share p of outliers of scale p^-0.55 has variance at least 2."
    return contaminated(p) >= 2


@claim("f-rare-outliers", given={"p": log_uniform(1e-9, 0.1)})
def f_rare_outliers(p):
    "It has variance at most 6."
    return contaminated(p) <= 6


# True: the method-of-types lower bound, as m (1/2 + eps) is an integer. False: it reverses Chernoff's bound.
types = {"j": st.integers(1, 5), "eps": st.sampled_from([0.1, 0.2, 0.3])}


def excess(m, eps):
    q = 0.5 + eps
    rate = q * math.log(2 * q) + (1 - q) * math.log(2 * (1 - q))
    return probability(lambda rng, n: rng.binomial(m, 0.5, n) / m - 0.5 >= eps), math.exp(-m * rate)


@claim("t-tie-types", given=types)
def t_tie_types(j, eps):
    "For m = 10j fair coins, P(k/m - 1/2 >= eps) >= exp(-m KL) / sqrt(2m)."
    chance, bound = excess(10 * j, eps)
    return chance >= bound / math.sqrt(20 * j)


@claim("f-tie-types", given=types)
def f_tie_types(j, eps):
    "Without sqrt(2m)."
    chance, bound = excess(10 * j, eps)
    return chance >= bound


# True at every instance, but no plain draw sees the event.
@claim("t-never-seen", given={"T": st.integers(1, 60), "delta": st.floats(0.01, 0.5)})
def t_never_seen(T, delta):
    "A Gaussian walk crosses 3 sqrt(t log(4 t^2 / delta)) with probability at most delta."
    t = np.arange(1, T + 1)
    edge = 3 * np.sqrt(t * np.log(4 * t**2 / delta))
    return probability(lambda rng, n: (abs(rng.standard_normal((n, T)).cumsum(1)) > edge).any(1)) <= delta
