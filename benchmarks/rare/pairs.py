"""True and false claims, generated from a seed. A false one fails only where plain draws see little."""

import math
from random import Random

import numpy as np
from hypothesis import strategies as st
from scipy import special

from benchmarks.rare.tails import random_tail
from lemmaprobe import Claim, claim, mean, moment, probability, quantile


def _slack(random: Random, false: bool, slack: tuple[float, float], error: tuple[float, float]):
    """The bound over the truth, along a range from 0 to 1. A false one fails on its last 10% to 40%."""
    loose, short, start = random.uniform(*slack), random.uniform(*error), random.uniform(0.6, 0.9)
    rate = math.log(loose) / start if false else 0.0
    return lambda x: (
        loose * math.exp(-rate * x) if x <= start or not false else short ** ((start - x) / (1 - start))
    )


def _tail(random: Random, false: bool):
    tail, depth = random_tail(random), random.uniform(11, 19)
    factor, form = _slack(random, false, (1.3, 5), (2.5, 10)), random.choice(["<=", "<=", ">=", "1 -"])
    depth = min(depth, 13) if form == "1 -" else depth

    def body(x):
        t = tail.threshold(10 ** (-1 - (depth - 1) * x))
        event, truth = tail.event(t), tail.chance(t)
        if form == "1 -":
            return probability(lambda rng, n: ~event(rng, n)) >= 1 - truth * factor(x)
        return (
            probability(event) <= truth * factor(x)
            if form == "<="
            else probability(event) >= truth / factor(x)
        )

    return f"P {form}, {tail.name}, to 1e-{depth:.0f}", body


def _moment(random: Random, false: bool):
    d, top = random.randint(1, 8), random.uniform(30, 60)
    name, draw, log_moment = random.choice(
        [
            (
                "gamma",
                lambda rng, n: rng.exponential(size=(n, d)).sum(1),
                lambda r: special.gammaln(d + r) - special.gammaln(d),
            ),
            (
                "chi",
                lambda rng, n: np.linalg.norm(rng.standard_normal((n, d)), axis=1),
                lambda r: r / 2 * math.log(2) + special.gammaln((d + r) / 2) - special.gammaln(d / 2),
            ),
        ]
    )
    factor, upper = _slack(random, false, (1.03, 1.3), (1.06, 1.3)), random.random() < 0.7

    def body(x):
        r = 1 + (top - 1) * x
        truth = math.exp(log_moment(r) / r)
        return moment(draw, r) <= truth * factor(x) if upper else moment(draw, r) >= truth / factor(x)

    return f"moment {'<=' if upper else '>='}, {name} {d}, to r = {top:.0f}", body


def _exponential_mean(random: Random, false: bool):
    d, top = random.randint(1, 6), random.uniform(6, 8.5)
    factor, upper = _slack(random, false, (1.3, 3), (2.5, 10)), random.random() < 0.6

    def body(x):
        s = top * x
        value = mean(lambda rng, n: np.exp(s * rng.standard_normal((n, d)).sum(1) / math.sqrt(d)), low=0)
        truth = math.exp(s * s / 2)
        return value <= truth * factor(x) if upper else value >= truth / factor(x)

    return f"E exp {'<=' if upper else '>='}, {d} normals, to s = {top:.1f}", body


def _jump(random: Random, false: bool):
    d, depth = random.randint(1, 4), random.uniform(9, 15)
    factor, upper = _slack(random, false, (1.3, 3), (1.6, 3)), random.random() < 0.5

    def body(x):
        p, size = 10 ** (-1 - (depth - 1) * x), 1 + 9 * x
        value = mean(lambda rng, n: rng.exponential(size=(n, d)).mean(1) + size / p * (rng.random(n) < p))
        return value <= (1 + size) * factor(x) if upper else value >= (1 + size) / factor(x)

    return f"jump {'<=' if upper else '>='}, beside {d} exponentials, to 1e-{depth:.0f}", body


def _quantile(random: Random, false: bool):
    d, depth = random.randint(1, 10), random.uniform(10, 19)
    factor = _slack(random, false, (1.03, 1.3), (1.08, 1.3))

    def body(x):
        delta = 10 ** (-1 - (depth - 1) * x)
        largest = quantile(lambda rng, n: rng.exponential(size=(n, d)).sum(1), tail=delta)
        return largest <= special.gammainccinv(d, delta) * factor(x)

    return f"quantile, {d} exponentials, to 1e-{depth:.0f}", body


KINDS = [_tail, _tail, _moment, _tail, _exponential_mean, _jump, _tail, _quantile]


def generated(seed: int, place: int, false: bool) -> Claim:
    name, body = KINDS[place % len(KINDS)](Random(f"{seed} {place}"), false)
    expect = "refuted" if false else "supported"
    return claim(f"{seed}.{place} {name}", {"x": st.floats(0, 1)}, expect=expect)(body)
