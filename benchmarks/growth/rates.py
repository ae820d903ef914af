"""Rates in several parameters, such as min(√(d/n), d/(nε)) + K/n, against a copy with one exponent changed.

`n` and `d` have limits, and `K` and 1/`eps` have ranges with a far end. In logarithms a rate is piecewise
linear, so its ratio is bounded if no direction raises it. A false claim is off by a factor of 8 or more.
"""

import itertools
import math

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Claim, claim, exact, lesssim
from lemmaprobe.strategies import log_uniform

GIVEN = {"K": st.integers(1, 1000), "eps": log_uniform(1e-4, 1)}
LIMITS = {"n": [4**k for k in range(7)], "d": [4**k for k in range(6)]}
_CORNER = np.log([4**6, 4**5, 1000, 1e4])
_GRID = np.array(list(itertools.product(np.linspace(0, 1, 13), repeat=4))) * _CORNER
_SHAPES = {"sum": [[0], [1]], "least": [[0, 1]], "sum of least": [[0, 1], [2]]}  # the terms of each minimum


def _logarithm(shape, exponents, logs):
    terms = logs @ exponents.T
    return np.max([terms[..., places].min(axis=-1) for places in shape], axis=0)


def _edited(rng, shape, is_false: bool):
    """The exponents of both sides."""
    while True:
        left = rng.choice([-1, -0.5, 0, 0, 0, 0.5, 1], (1 + max(map(max, shape)), len(_CORNER)))
        right = left.copy()
        right[rng.integers(len(left)), rng.integers(len(_CORNER))] += rng.choice([-0.5, 0.5])
        worst = np.max(_logarithm(shape, left, _GRID) - _logarithm(shape, right, _GRID))
        if worst > math.log(8) if is_false else worst < 1e-9:
            return left, right


def generated(seed: int, number: int) -> tuple[Claim, str, float]:
    """The claim, which expects its true verdict; its shape; and its noise."""
    rng, is_false = np.random.default_rng([seed, number]), number % 2 == 1
    name, shape = list(_SHAPES.items())[number % len(_SHAPES)]
    left, right = _edited(rng, shape, is_false)
    weights = np.exp(rng.uniform(-1, 1, len(left)))

    def body(n, d, K, eps):
        logs = np.log([n, d, K, 1 / eps])
        terms = weights * np.exp(left @ logs)
        smooth = sum(1 / np.sum(1 / terms[places]) for places in shape)
        return lesssim(exact(smooth), math.exp(_logarithm(shape, right, logs)))

    expect = "unbounded" if is_false else "supported"
    return claim(f"rate-{seed}-{number}", given=GIVEN, limits=LIMITS, expect=expect)(body), name, 0.0
