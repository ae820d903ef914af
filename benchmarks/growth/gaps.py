"""Claims that a quantity tends to 1, whose gap has a known shape, on a random limit with random noise.

Each shape gets the generator and the last declared rung. A false limit is off by 6% to 50%, which is more
than the standard budget's resolution.
"""

import math

import numpy as np

from benchmarks.growth.ratios import NOISES, log_uniform, measured, random_rungs
from lemmaprobe import Claim, claim, tends_to


def power(rng, top):
    p, size = log_uniform(rng, 0.25, 1.5), log_uniform(rng, 0.1, 3)
    return lambda x: size * x**-p


def two_powers(rng, top):
    """Of either sign, so that the gap may pass through 0 and widen again."""
    fast, slow = rng.uniform(0.75, 1.5), rng.uniform(0.25, 0.5)
    size = log_uniform(rng, 0.03, 1) * rng.choice([-1, 1])
    return lambda x: 3 * x**-fast + size * x**-slow


def logarithm_over_power(rng, top):
    p, size = rng.choice([0.5, 1]), log_uniform(rng, 0.1, 1)
    return lambda x: size * math.log(x) / x**p


def late_fall(rng, top):
    knee, size, sudden = top * log_uniform(rng, 0.003, 0.5), log_uniform(rng, 0.1, 1), rng.integers(2)
    return lambda x: size * (math.exp(-x / knee) if sudden else knee / (knee + x))


def dying_swing(rng, top):
    p, phase = rng.uniform(0.5, 1), rng.uniform(0, 2 * math.pi)
    return lambda x: math.cos(x + phase) * x**-p


def none(rng, top):
    return lambda x: 0.0


def _offset(rng):
    return log_uniform(rng, 0.06, 0.5)


def steady(rng, top):
    offset = _offset(rng)
    return lambda x: offset


def settling(rng, top):
    offset, rest = _offset(rng), power(rng, top)
    return lambda x: offset + rest(x)


def settling_late(rng, top):
    """The term that dies away is still a third to three times the offset at the last rung."""
    offset, p, share = _offset(rng), rng.choice([0.5, 1]), log_uniform(rng, 0.3, 3)
    return lambda x: offset * (1 + share * (top / x) ** p)


def crossing(rng, top):
    """It passes through 0 near the last rung."""
    offset, p, zero = _offset(rng), rng.choice([0.5, 1]), top * log_uniform(rng, 0.25, 2)
    return lambda x: offset * (1 - (zero / x) ** p)


def widening(rng, top):
    size, p, rest = _offset(rng), rng.uniform(0.1, 0.5), power(rng, top)
    return lambda x: size * (x / top) ** p + rest(x)


def swing(rng, top):
    size, phase = 2 * _offset(rng), rng.uniform(0, 2 * math.pi)
    return lambda x: size * math.cos(x + phase)


VANISHING = [power, two_powers, logarithm_over_power, late_fall, dying_swing, none]
LASTING = [steady, settling, settling_late, crossing, widening, swing]


def generated(seed: int, number: int) -> tuple[Claim, str, float]:
    """The claim, which expects its true verdict; its shape; and its noise."""
    rng = np.random.default_rng([seed, number])
    family, rungs = (VANISHING + LASTING)[number % len(VANISHING + LASTING)], random_rungs(rng)
    gap, noise, steepness = family(rng, rungs[-1]), rng.choice(NOISES), rng.choice([0, 1, 1, 1.5])

    def body(x):
        return tends_to(measured(1 + gap(x), noise, (x / rungs[-1]) ** steepness), 1)

    expect = "unbounded" if family in LASTING else "supported"
    return (
        claim(f"gap-{seed}-{number}", limits={"x": rungs}, expect=expect)(body),
        family.__name__,
        float(noise),
    )
