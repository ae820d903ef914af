"""Events, moments and quantiles that plain draws do not reach."""

import math
import runpy
from pathlib import Path
from types import MappingProxyType

import numpy as np
import pytest
from hypothesis import strategies as st
from scipy import stats

from benchmarks.calibration.deep import DEEP, deep_misses
from benchmarks.rare import pairs
from lemmaprobe import Claim, Settings, claim, estimate, lesssim, mean, moment, probability, quantile, verify
from lemmaprobe.engine.estimators.deep import Reach
from lemmaprobe.engine.estimators.model import Models
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.lds import LinearSystem
from lemmaprobe.strategies import log_uniform

CLAIMS = MappingProxyType(  # in a dict, the plugin would collect them
    {
        value.id: value
        for value in runpy.run_path(str(Path(__file__).parent / "claims/rare.py")).values()
        if isinstance(value, Claim)
    }
)


def normal(rng, n):
    return rng.standard_normal(n)


def beyond(t):
    return probability(lambda rng, n: abs(normal(rng, n)) > t)


@pytest.mark.parametrize("case", DEEP, ids=lambda case: case.name)
def test_deep_intervals_cover(case):
    misses = deep_misses(case, alpha=0.01, runs=3)
    assert (misses.too_high, misses.too_low, misses.finite) == (0, 0, 1)


@pytest.mark.parametrize("id", CLAIMS)
def test_the_verdict_is_right(id):
    result = verify(CLAIMS[id])
    assert (result.verdict, result.depth) == ("supported" if id[0] == "t" else "refuted", 1e-20), (
        result.message
    )


@pytest.mark.parametrize("false", [False, True])
@pytest.mark.parametrize("place", [2, 5, 7])
def test_a_generated_pair_is_told_apart(place, false):
    generated = pairs.generated(0, place, false)
    assert verify(generated).verdict == generated.expect


def test_a_deep_refutation_keeps_its_level():
    result = verify(CLAIMS["f-deep-exponent"], Settings(seed=1))
    t = result.worst.instance.values["t"]
    assert result.evidence == "finite-sample"
    assert result.worst.left.low <= 2 * stats.norm.sf(t) <= result.worst.left.high


def test_a_bound_beyond_the_depth_is_tested_against_the_depth(check):
    result = check(lambda t: beyond(t) <= 2 * math.exp(-t * t / 2), {"t": st.floats(0, 30)})
    assert (result.verdict, result.depth) == ("supported", 1e-12)
    assert "tested against the depth" in result.message


def test_a_violation_between_the_surface_and_the_depth_is_found_in_a_long_range(check):
    result = check(
        lambda t: beyond(t) <= 2 * math.exp(-0.58 * t * t), {"t": st.floats(0, 100)}, budget="standard"
    )
    assert result.verdict == "refuted"


def test_a_ratio_that_heads_past_one_as_the_depth_ends_is_inconclusive(check):
    result = check(
        lambda t: beyond(t) <= 2 * math.exp(-0.525 * t * t), {"t": st.floats(0, 20)}, budget="standard"
    )
    assert (result.verdict, "where the depth ends" in result.message) == ("inconclusive", True)


def test_a_deep_tail_that_cannot_be_steered_is_named(check):
    def body(t):
        return probability(lambda rng, n: rng.spawn(1)[0].normal(size=n) > t) <= math.exp(-t * t / 2)

    result = check(body, {"t": st.floats(0, 7)})
    assert result.verdict == "inconclusive"
    assert "It holds for t from 0 to" in result.message
    assert "cannot be steered" in result.message


@pytest.mark.parametrize(("width", "verdict"), [(1, "supported"), (1e-3, "refuted")])
def test_an_impossible_event_holds_and_a_jump_beside_it_does_not(check, width, verdict):
    def draw(rng, n):
        coins = rng.integers(0, 2, (n, 5)).sum(1)
        return coins + 10 * (rng.random(n) < 1e-13 / width) > 5

    assert check(lambda: probability(draw) <= 1e-11, budget="standard").verdict == verdict


@pytest.mark.parametrize(("exponent", "verdict"), [(0.5, "supported"), (0.6, "refuted")])
def test_an_array_of_thresholds_is_followed_at_once(check, exponent, verdict):
    t = np.linspace(1, 8, 8)
    tails = probability(lambda rng, n: rng.standard_normal((n, 4)).sum(1, keepdims=True) / 2 > t)
    assert check(lambda: tails <= np.exp(-exponent * t * t), budget="standard").verdict == verdict


def test_an_event_that_no_plain_draw_sees_has_a_real_ratio(check):
    result = check(lambda t: beyond(t) <= 0.1, {"t": st.floats(6, 8)}, budget="standard")
    assert result.ratio.low <= 20 * stats.norm.sf(6) <= result.ratio.high < 1e-7


@pytest.mark.parametrize(("power", "verdict"), [(0.5, "unbounded"), (1, "supported")])
def test_quantiles_and_moments_are_followed_along_a_limit(check, power, verdict):
    def draw(rng, n):
        return rng.exponential(size=(n, 3)).sum(1)

    def tail(delta):
        return lesssim(quantile(draw, tail=delta), math.log(1 / delta) ** power)

    limits = {"delta": [1e-2, 1e-4, 1e-8, 1e-16, 1e-32]}
    assert check(tail, {"delta": log_uniform(1e-3, 0.1)}, limits=limits, budget="standard").verdict == verdict
    limits = {"r": [4, 8, 16, 32, 64]}
    assert (
        check(lambda r: lesssim(moment(draw, r), r**power), limits=limits, budget="standard").verdict
        == verdict
    )


def test_a_count_of_very_rare_jumps_is_not_taken_for_impossible(check):
    def body():  # the chance is 1e-14
        return probability(lambda rng, n: (rng.random((n, 5)) < 1e-5).sum(1) >= 3) <= 1e-18

    assert check(body, budget="standard").verdict != "supported"


@pytest.mark.parametrize(("power", "verdict"), [(1, "supported"), (2, "unbounded")])
def test_a_limit_goes_on_without_the_instances_that_pass_the_depth(check, power, verdict):
    def body(m, t, c):
        return probability(lambda rng, n: rng.gamma(m, size=n) / m - 1 >= t) <= 2 * np.exp(-c * m * t**power)

    options = {"constants": {"c": "small"}, "limits": {"t": [1, 3, 9, 27]}, "budget": "standard"}
    assert check(body, {"m": st.sampled_from([1, 20])}, **options).verdict == verdict


@pytest.mark.parametrize(("exponent", "verdict"), [(0.5, "supported"), (0.7, "refuted")])
def test_a_mean_that_is_zero_until_many_normals_are_large(check, exponent, verdict):
    def body(t):
        excess = mean(lambda rng, n: np.maximum(rng.standard_normal((n, 16)).sum(1) / 4 - t, 0))
        return excess <= np.exp(-exponent * t**2)

    assert check(body, {"t": st.floats(5, 6)}).verdict == verdict


def test_an_event_that_needs_steps_up_and_down_in_turn_is_not_taken_for_impossible(check):
    def zigzag(rng, n):
        steps = np.sign(rng.standard_normal((n, 30))) * (-1) ** np.arange(30)
        return np.floor(steps.sum(1) / 30) > 0

    assert check(lambda: probability(zigzag) <= 2.0**-35).verdict != "supported"


def test_a_quantile_beyond_a_flat_stretch_has_no_false_upper_end(check):
    def excess(rng, n):
        return np.maximum(rng.standard_normal((n, 9)).sum(1) / 3 - 5, 0)

    assert check(lambda: quantile(excess, tail=1e-10) <= 1).verdict != "supported"  # it is 1.36


def test_a_brief_audit_that_finds_a_hidden_part_follows_it_to_its_end():
    bound = claim("brief")(lambda: moment(lambda rng, n: rng.standard_normal((n, 32)).sum(1), 24) <= 99)
    trial = Trial(Models(bound, (0,)), Instance.of(bound, {}))
    trial.look(64)
    trial.deepen(Reach(depth=1e-12, work=6e4, most=8e5, audit=True))
    trial.look(4 * trial.draws)
    assert (
        trial.readings[0].left.low
        < 32**0.5 * math.prod(range(1, 24, 2)) ** (1 / 24)
        < trial.readings[0].left.high
        < 99
    )


def test_an_infinite_mean_has_no_upper_end():
    assert estimate(mean(lambda rng, n: abs(rng.standard_cauchy(n)), low=0), precision=10).high == math.inf


def test_our_own_models_are_followed():
    runs = LinearSystem([[0.0]], [[1.0]]).sample(m=8, T=1)
    found = estimate(probability(runs.map(lambda run: run.whitened_covariance[:, 0, 0]) > 10))
    assert found.low <= stats.chi2(8).sf(80) <= found.high < 3 * found.low


@pytest.mark.parametrize(("scale", "verdict"), [(0.2, "supported"), (0.32, "refuted")])
def test_an_option_whose_tail_is_heavier_only_far_out_and_at_the_least_size(check, scale, verdict):
    def body(law, t, n):
        def draw(rng, m):
            terms = rng.logistic(0, scale, (m, n)) if law == "e" else rng.normal(size=(m, n))
            return terms.sum(axis=1) > t * math.sqrt(n)

        return probability(draw) <= math.exp(-t * t / 2)

    given = {"law": st.sampled_from("abcdefg"), "t": st.floats(0, 7), "n": st.integers(1, 20)}
    assert check(body, given, budget="standard").verdict == verdict
