"""Limits of numbers and convergence in law, with answers from closed forms."""

import math

import numpy as np
import pytest
from hypothesis import strategies as st
from scipy import stats

from benchmarks.growth import gaps as generated_gaps
from lemmaprobe import exact, mean, probability, tends_to, verify
from lemmaprobe.engine.growth import vanishing
from lemmaprobe.engine.growth.model import Measured

RUNGS = {"n": [4, 16, 64, 256]}


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (lambda n: (1 + 1 / n) ** n, math.e),
        (lambda n: 1 / math.log(n), 0),
        (lambda n: 0.5**n, 0),
        (lambda n: 2, 2),
        (lambda n: n * 0.99**n, 0),
        (lambda n: math.cos(n) / n, 0),
        (lambda n: np.array([1 / n, 1 - n**-0.5]), [0, 1]),
    ],
)
def test_a_true_limit_is_supported(check, term, value):
    result = check(lambda n: tends_to(exact(term(n)), value), limits=RUNGS)
    assert (result.verdict, result.constant) == ("supported", None)


@pytest.mark.parametrize(
    ("term", "value", "said"),
    [
        (lambda n: (1 + 1 / n) ** n, 2.7, "settles near 2.72"),
        (lambda n: 0.001 + n**-0.5, 0, "settles near 0.001"),
        (lambda n: math.log(n), 0, "moves away"),
    ],
)
def test_a_gap_that_does_not_vanish_fails_with_its_value(check, term, value, said):
    result = check(lambda n: tends_to(exact(term(n)), value), limits=RUNGS)
    assert (result.verdict, said in result.message) == ("unbounded", True)


def test_a_gap_that_swings_is_not_supported(check):
    assert check(lambda n: tends_to(exact(math.cos(n)), 0), limits=RUNGS).verdict != "supported"


@pytest.mark.parametrize(("scale", "verdict"), [(1, "supported"), (1.2, "unbounded")])
def test_the_central_limit_theorem(check, scale, verdict):
    def body(n, t):
        return tends_to(
            probability(lambda rng, m: rng.gamma(n, 1, m) - n <= t * n**0.5), stats.norm.cdf(t / scale)
        )

    assert check(body, {"t": st.floats(-2, 2)}, limits=RUNGS).verdict == verdict


@pytest.mark.parametrize(("rate", "verdict"), [(1, "supported"), (0.5, "unbounded")])
def test_it_must_vanish_for_each_option(check, rate, verdict):
    def body(n, law):
        power = rate if law == "odd one" else 1
        return tends_to(mean(lambda rng, m: np.abs(rng.normal(0, n**0.5, m)) / n**power), 0)

    laws = st.sampled_from(["a", "odd one", "b", "c", "d"])
    assert check(body, {"law": laws}, limits=RUNGS).verdict == verdict


@pytest.mark.parametrize(("height", "verdict"), [(0, "supported"), (0.01, "unbounded")])
def test_a_gap_that_lasts_in_a_narrow_window_is_found_under_one_that_dies(check, height, verdict):
    def body(n, t):
        return tends_to(exact(1 + 5 * t / math.sqrt(n) + height * (abs(t - 0.31) < 0.05)), 1)

    assert check(body, {"t": st.floats(0, 1)}, limits=RUNGS, budget="standard").verdict == verdict


def test_a_gap_that_passes_through_zero_at_the_last_rung_does_not_vanish(check):
    def body(n):
        return tends_to(mean(lambda rng, m: rng.normal(1.2 - 3.2 / math.sqrt(n), 1, m)), 1)

    assert check(body, limits=RUNGS).verdict == "unbounded"


def test_generated_gaps_are_seldom_misjudged():
    claims = [generated_gaps.generated(0, number)[0] for number in range(48)]
    verdicts = [(claim.expect, verify(claim).verdict) for claim in claims]
    assert sum(seen not in (expected, "inconclusive") for expected, seen in verdicts) <= 1
    assert sum(seen == expected for expected, seen in verdicts) >= 36


def test_a_steady_gap_does_not_vanish_in_the_noise_of_later_rungs():
    values, errors = [0.036, 0.04, 0.041, 0.047, 0.02], [0.001, 0.002, 0.004, 0.007, 0.012]
    gaps = [Measured(16 * 4**k, *gap) for k, gap in enumerate(zip(values, errors, strict=True))]
    assert vanishing.assess(gaps, final=True, resolution=0.035).trend != "bounded"


@pytest.mark.parametrize(
    ("values", "errors"),
    [
        ([0.004, 0.0004, 0.0025, 0.006, 0.004], [0.001, 0.001, 0.007, 0.003, 0.0024]),
        ([0.026, 0.008, 0.004, 0.006], [0.0006, 0.0006, 0.001, 0.02]),
    ],
)
def test_a_gap_that_came_under_the_resolution_vanishes_in_later_noise(values, errors):
    gaps = [Measured(16 * 4**k, *gap) for k, gap in enumerate(zip(values, errors, strict=True))]
    assert vanishing.assess(gaps, final=True, resolution=0.01).trend == "bounded"


@pytest.mark.parametrize(("power", "wrong"), [(1.5, "unbounded"), (2, "supported")])
def test_a_mean_that_an_ever_rarer_jump_carries(check, power, wrong):
    def body(n):
        return tends_to(mean(lambda rng, m: rng.normal(size=m) / n + (rng.random(m) < n**-2) * n**power), 0)

    assert check(body, limits={"n": [4**k for k in range(1, 9)]}).verdict not in (wrong, "error")


def test_it_needs_a_limit(check):
    result = check(lambda: tends_to(exact(1), 1))
    assert (result.verdict, "tends_to" in result.message, "`limits`" in result.message) == (
        "error",
        True,
        True,
    )
