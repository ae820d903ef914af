"""Planted violations that the search must find, at the standard budget."""

import math

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st

from lemmaprobe import equal, exact, mean, probability, psd_leq, sample

UNIT = st.floats(0, 1)


def noisy(truth):
    return mean(lambda rng, n: truth * rng.exponential(1, n))


def outer(x):
    return x[:, :, None] * x[:, None, :]


def jump(t):
    three_point = lambda rng, n: rng.random(n) < 0.1  # noqa: E731
    return probability(lambda rng, n: 2.718 * three_point(rng, n) >= t) <= 0.098 * 2.718**2 / t**2


def paired(x):
    g = sample(lambda rng, n: rng.standard_normal(n))
    return mean(g.map(lambda g: 1.001 * g**2)) <= mean(g.map(np.square))


def covariance(d):
    g = sample(lambda rng, n: rng.standard_normal((n, d)))
    return psd_leq(mean(g.map(outer)), np.eye(d) - 0.02 / d)


PLANTED = {
    "corner": (
        lambda a, b, c, d: noisy(0.5 + 0.51 * (a * (1 - b) * c * (1 - d)) ** 4) <= 1,
        dict.fromkeys("abcd", UNIT),
    ),
    "interior": (
        lambda x, y, z: noisy(1.02 - 0.5 * math.dist((x, y, z), (0.31, 0.64, 0.27))) <= 1,
        dict.fromkeys("xyz", UNIT),
    ),
    "magnitude": (lambda x: noisy(1.015 - 0.05 * math.log(x / 3e-4) ** 2) <= 1, {"x": st.floats(1e-6, 1e3)}),
    "away-from-a-tight-end": (
        lambda x: noisy(max(1 - x, 1.02 - 3 * abs(x - 0.83))) <= 1,
        {"x": UNIT},
    ),
    "one-integer": (lambda n, x: noisy(1.02 if n == 7 else 0.9) <= 1, {"n": st.integers(1, 1000), "x": UNIT}),
    "one-percent-among-equalities": (lambda n: noisy(1 + 0.01 * (n == 23)) <= 1, {"n": st.integers(1, 64)}),
    "beside-a-jump": (jump, {"t": st.floats(0.5, 10)}),
    "against-zero": (
        lambda x, y: exact(1e-4 - (x - 3.3) ** 2 - (y - 7.7) ** 2) <= 0,
        dict.fromkeys("xy", st.floats(0, 10)),
    ),
    "along-a-curved-ridge": (
        lambda x, y: exact(1.001 - 100 * (y - x * x) ** 2 - (1.13 - x) ** 2) <= 1,
        {"x": st.floats(-2, 2), "y": st.floats(-1, 3)},
    ),
    "behind-a-tight-comparison": (
        lambda x: [exact(x) <= x, exact(1.0001 - abs(x - 0.123456)) <= 1],
        {"x": UNIT},
    ),
    "negative": (lambda x: noisy(-x) <= -1.01 * x, {"x": st.floats(0.5, 2)}),
    "zero": (lambda x: equal(mean(lambda rng, n: rng.normal(0.01 * x, 1, n)), 0), {"x": UNIT}),
    "both-sampled": (lambda d: noisy(d) <= 0.99 * noisy(d), {"d": st.integers(1, 10)}),
    "size-1e-30": (lambda x: noisy(x) <= 0.99 * x, {"x": st.floats(1e-30, 1e-29)}),
    "near-certainty": (
        lambda k: probability(lambda rng, n: rng.exponential(1, n) < k) >= 1 - 0.8 * math.exp(-k),
        {"k": st.floats(5, 9)},
    ),
    "slight-but-steady": (
        lambda x: mean(lambda rng, n: np.exp(x * rng.standard_normal(n))) <= math.exp(0.45 * x * x),
        {"x": st.floats(0, 0.2)},
    ),
    "paired": (paired, {"x": UNIT}),
    "one-direction": (covariance, {"d": st.integers(2, 4)}),
}


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_violation_is_found(check, name):
    result = check(*PLANTED[name], budget="standard")
    assert result.verdict == "refuted"
    assert result.witness == result.smallest.instance.values


def test_the_smallest_witness_and_the_worst_are_both_kept(check):
    result = check(lambda n: exact(n) <= 30, {"n": st.integers(1, 1000)})
    assert (result.witness, result.worst.instance.values) == ({"n": 31}, {"n": 1000})
    assert result.ratio.estimate == pytest.approx(1000 / 30)


def test_a_list_shrinks_to_the_element_that_matters(check):
    result = check(lambda xs: exact(max(xs)) <= 5, {"xs": st.lists(st.integers(0, 9), min_size=1)})
    assert result.witness == {"xs": [6]}


def test_examples_and_rungs_are_tried_outside_the_ranges(check):
    given = {"n": st.integers(1, 9)}
    assert check(lambda n: exact(n) <= 99, given, examples=[{"n": 123}]).witness == {"n": 123}
    assert check(lambda n: exact(n) <= 99, given, limits={"n": [8, 32, 128]}).witness == {"n": 128}


def test_no_instance_leaves_its_strategy_or_its_assumptions(check):
    seen = []

    def body(pair, odd):
        assume(pair[1] != 2)
        seen.append((*pair, odd))
        return exact(pair[1] * odd) <= 40 * 99

    pairs = st.integers(1, 40).flatmap(lambda n: st.tuples(st.just(n), st.integers(1, n)))
    result = check(body, {"pair": pairs, "odd": st.integers(1, 100).filter(lambda n: n % 2)})
    assert all(1 <= k <= n <= 40 and odd % 2 for n, k, odd in seen)
    assert (result.verdict, result.worst.instance.values) == ("supported", {"pair": [40, 40], "odd": 99})
    assert result.instances.rejected


@pytest.mark.parametrize("shift", [-0.1, 0.1])
def test_an_equality_is_refuted_from_either_side(check, shift):
    assert check(lambda: equal(mean(lambda rng, n: rng.normal(1 + shift, 1, n)), 1)).verdict == "refuted"
    assert check(lambda: equal(exact(1 + shift), 1)).verdict == "refuted"
