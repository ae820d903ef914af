"""Claims whose ratio has a known shape, on a random limit, with random noise and cost.

Each shape gets the generator and the last declared rung.
"""

import math

import numpy as np

from lemmaprobe import Claim, Quantity, claim, exact, lesssim, mean, sample

NOISES = (0.0, 0.003, 0.01, 0.03)  # the relative standard error that 1e7 of work leaves at the last rung
_TOP_COST, _LEAST_COST = 1e4, 1e3  # of a draw: declared, so that a claim takes little real time


def log_uniform(rng, low, high):
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def power(rng, top):
    p, offset = log_uniform(rng, 0.1, 1.5), rng.uniform(0, 3)
    return lambda x: offset + x**p


def late_power(rng, top):
    """A second term that is only a tenth to three times the first at the last rung."""
    p, share = rng.uniform(0.25, 1), log_uniform(rng, 0.1, 3)
    return lambda x: 1 + share * (x / top) ** p


def logarithm(rng, top):
    p, offset = rng.choice([1, 1, 1.5, 2]), rng.uniform(0, 5)
    return lambda x: offset + math.log(x) ** p


def root_of_logarithm(rng, top):
    inside, offset = rng.uniform(0, 2), rng.uniform(0, 1)
    return lambda x: offset + math.sqrt(inside + math.log(x))


def power_over_logarithm(rng, top):
    p = rng.uniform(0.4, 1)
    return lambda x: x**p / math.log(math.e * x)


def growth_after_a_transient(rng, top):
    """A rising or falling term that has died down by the last rung, beside a logarithm."""
    size, speed, slope = rng.uniform(-1, 3), rng.uniform(0.5, 1), rng.uniform(0.2, 1)
    return lambda x: 1 + size * x**-speed + slope * math.log(x)


def negative_growth(rng, top):
    p = rng.choice([0.5, 1])
    offset = rng.uniform(1, 2) * math.log(top) ** p
    return lambda x: math.log(x) ** p - offset


def constant(rng, top):
    size = log_uniform(rng, 1e-3, 1e6) * rng.choice([1, 1, 1, -1])
    return lambda x: size


def falling(rng, top):
    p, floor = log_uniform(rng, 0.1, 1.5), rng.choice([0, rng.random()])
    return lambda x: floor + x**-p


def early_plateau(rng, top):
    p, size = rng.uniform(0.5, 1.5), rng.uniform(0.3, 1)
    return lambda x: 1 - size * x**-p


def slow_plateau(rng, top):
    p = rng.uniform(0.25, 0.5)
    return (lambda x: 1.1 - x**-p) if rng.random() < 0.75 else lambda x: 1 - 1 / math.log(math.e * x)


def late_plateau(rng, top):
    """A power that bends between a hundredth of the last rung and twice that rung."""
    p, knee, way = rng.choice([0.5, 1]), top * log_uniform(rng, 0.01, 2), rng.integers(3)
    bend = [lambda u: u / (1 + u), lambda u: -math.expm1(-u), lambda u: min(u, 1)][way]
    return lambda x: bend(x / knee) ** p


def hump(rng, top):
    peak, floor, p = top * log_uniform(rng, 0.01, 1), rng.uniform(0, 1), rng.uniform(0.5, 1)
    return lambda x: floor + 1 / ((x / peak) ** p + (peak / x) ** p)


def two_plateaus(rng, top):
    knee, size = top * log_uniform(rng, 0.01, 0.5), rng.uniform(0.2, 2)
    return lambda x: 1 - 1 / (1 + x) + size * x / (x + knee)


GROWING = [
    power,
    late_power,
    logarithm,
    root_of_logarithm,
    power_over_logarithm,
    growth_after_a_transient,
    negative_growth,
]
BOUNDED = [constant, falling, early_plateau, slow_plateau, late_plateau, hump, two_plateaus]


def random_rungs(rng) -> list[int]:
    step, count = [(2, 7), (4, 4), (4, 5), (4, 6), (8, 4), (10, 4), (2, 5)][rng.integers(7)]
    first = int(rng.choice([2, 4, 8, 16]) if step < 10 else 10)
    return [first * step**k for k in range(count)]


def measured(value: float, error: float, cost_share: float) -> Quantity:
    """1e7 of work leaves this standard error where a draw has its full cost, as at the last rung."""
    if not error:
        return exact(value)
    spread, cost = error * math.sqrt(1e7 / _TOP_COST), max(_TOP_COST * cost_share, _LEAST_COST)
    return mean(sample(lambda rng, n: rng.normal(value, spread, n), cost))


def generated(seed: int, number: int) -> tuple[Claim, str, float]:
    """The claim, which expects its true verdict; its shape; and its noise."""
    rng = np.random.default_rng([seed, number])
    family = (GROWING + BOUNDED)[number % len(GROWING + BOUNDED)]
    rungs = random_rungs(rng)
    shape, noise, steepness = family(rng, rungs[-1]), rng.choice(NOISES), rng.choice([0, 1, 1, 1.5])
    size = max(abs(shape(x)) for x in rungs[-4:])

    def body(x):
        error = noise * (abs(shape(x)) if shape(rungs[0]) > 0 else size)
        return lesssim(measured(shape(x), error, (x / rungs[-1]) ** steepness), 1)

    expect = "unbounded" if family in GROWING else "supported"
    return (
        claim(f"ratio-{seed}-{number}", limits={"x": rungs}, expect=expect)(body),
        family.__name__,
        float(noise),
    )
