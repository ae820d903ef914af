"""Families of events whose probabilities have closed forms, each written as a user would write it."""

import math
from collections.abc import Callable
from random import Random
from typing import NamedTuple

import numpy as np
from scipy import special, stats


class Tail(NamedTuple):
    name: str
    event: Callable  # of (threshold), gives a draw of booleans
    threshold: Callable[[float], float]  # at which the event has about this probability
    chance: Callable[[float], float]  # of the event, at a threshold


def _upper(name, draw, law):
    return Tail(name, lambda t: lambda rng, n: draw(rng, n) > t, law.isf, law.sf)


def gaussian_sum(d):
    return _upper(
        f"sum of {d} normals", lambda rng, n: rng.standard_normal((n, d)).sum(1), stats.norm(0, d**0.5)
    )


def chi_square(d):
    return _upper(
        f"χ² of {d} normals", lambda rng, n: (rng.standard_normal((n, d)) ** 2).sum(1), stats.chi2(d)
    )


def exponential_sum(d):
    return _upper(
        f"sum of {d} exponentials", lambda rng, n: rng.exponential(size=(n, d)).sum(1), stats.gamma(d)
    )


def student(d):
    return _upper(f"Student, {d} d.f.", lambda rng, n: rng.standard_t(d, n), stats.t(d))


def small_ball(d):
    def event(t):
        return lambda rng, n: np.linalg.norm(rng.standard_normal((n, d)), axis=1) < t

    return Tail(f"small ball, d = {d}", event, stats.chi(d).ppf, stats.chi(d).cdf)


def any_of(d):
    def event(t):
        return lambda rng, n: (rng.standard_normal((n, d)) > t).any(axis=1)

    return Tail(
        f"any of {d} normals",
        event,
        lambda p: stats.norm.isf(p / d),
        lambda t: -math.expm1(d * special.log_ndtr(t)),
    )


def all_of(d):
    def event(t):
        return lambda rng, n: (rng.standard_normal((n, d)) > t).all(axis=1)

    return Tail(
        f"all of {d} normals", event, lambda p: stats.norm.isf(p ** (1 / d)), lambda t: stats.norm.sf(t) ** d
    )


def autoregression(d):
    def draw(rng, n):
        x = np.zeros(n)
        for _ in range(d):
            x = 0.8 * x + rng.standard_normal(n)
        return x

    return _upper(f"AR(1) after {d} steps", draw, stats.norm(0, math.sqrt((1 - 0.64**d) / 0.36)))


def _counts(name, draw, law):
    values = np.arange(int(law.mean() + 40 * law.std()))
    tails = law.sf(values)
    return Tail(
        name, lambda t: lambda rng, n: draw(rng, n) > t, lambda p: values[np.argmax(tails <= p)], law.sf
    )


def poisson(d):
    return _counts(f"Poisson({10 * d})", lambda rng, n: rng.poisson(10 * d, n), stats.poisson(10 * d))


def binomial_sum(d):
    def draw(rng, n):
        return rng.binomial(60, 0.2, (n, d)).sum(1)

    return _counts(f"sum of {d} binomials", draw, stats.binom(60 * d, 0.2))


FAMILIES = [
    gaussian_sum,
    chi_square,
    exponential_sum,
    student,
    small_ball,
    any_of,
    all_of,
    autoregression,
    poisson,
    binomial_sum,
]


def random_tail(random: Random) -> Tail:
    return random.choice(FAMILIES)(random.randint(2, 12))
