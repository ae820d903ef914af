"""Unknown constants: the least K at one instance against closed forms, and the verdicts that rest on it."""

import math

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st
from scipy import optimize, stats

from lemmaprobe import Settings, claim, equal, exact, lesssim, mean, moment, probability, sample, verify
from lemmaprobe.engine.estimators.deep import Reach
from lemmaprobe.engine.estimators.model import Models
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.instance import Instance

QUICK = Settings(budget="quick")
BOTH = {"c": "small", "C": "large"}
SIZES = {"given": {"d": st.integers(1, 8)}, "limits": {"d": [4, 16, 64, 256, 1024]}}


def g():
    return sample(lambda rng, n: rng.standard_normal(n))


def excluded_from(k, C, comparison):
    assume(k >= C)
    return comparison


def root(function):
    return optimize.brentq(function, 0.05, 50)


tail, isf = stats.norm.sf, stats.norm.isf
LEAST = {
    "a computed bound": (lambda c, C: exact(7.0) <= C**2, math.sqrt(7)),
    "a huge constant": (lambda c, C: exact(1.0) <= 1e-20 * C, 1e20),
    "a computed exponent": (lambda c, C: exact(1e-40) <= math.exp(-c * 9), 9 / math.log(1e40)),
    "a bound": (lambda c, C: mean(abs(g())) <= C / 100, 100 * math.sqrt(2 / math.pi)),
    "a lower bound": (lambda c, C: moment(g(), 2) >= 30 * c, 30),
    "an exponent": (lambda c, C: probability(g() > 2) <= math.exp(-4 * c), -4 / math.log(tail(2))),
    "an exponent past the depth": (
        lambda c, C: probability(g() > 14) <= math.exp(-196 * c),
        -196 / math.log(tail(14)),
    ),
    "a rare exponent": (lambda c, C: probability(g() > 7) <= math.exp(-49 * c), -49 / math.log(tail(7))),
    "a factor and an exponent": (
        lambda c, C: probability(g() > 3) <= C * math.exp(-9 * c),
        root(lambda k: k * math.exp(-9 / k) - tail(3)),
    ),
    "an event": (lambda c, C: probability(g() > 5 * C) <= 0.1, isf(0.1) / 5),
    "inside the draw": (
        lambda c, C: probability(lambda rng, n: rng.normal(0, 9, n) > C) <= 0.1,
        9 * isf(0.1),
    ),
    "a rare event": (lambda c, C: probability(g() > C) <= 1e-12, isf(1e-12)),
    "a nearly sure event": (lambda c, C: probability(g() <= np.sqrt(C)) >= 1 - 1e-8, isf(1e-8) ** 2),
    "a small ball": (lambda c, C: probability(abs(g()) <= c) <= 1e-5, 1 / isf(0.5 - 0.5e-5)),
    "a bounded law": (
        lambda c, C: probability(sample(lambda rng, n: rng.binomial(12, 0.5, n)) > C) <= 1e-9,
        12,
    ),
    "a centred event": (lambda c, C: probability((x := g() + 3) - mean(x) > C) <= 1e-7, isf(1e-7)),
    "an Orlicz norm": (
        lambda c, C: mean(np.exp(c * abs(g()))) <= 2,
        root(lambda k: tail(-1 / k) * math.exp(0.5 / k**2) - 1),
    ),
    "a sample size": (
        lambda c, C: moment(lambda rng, n: rng.standard_normal((n, math.ceil(C * 10))).mean(1), 2) <= 0.125,
        6.35,
    ),
    "a hypothesis": (lambda c, C: excluded_from(37.5, C, mean(g() ** 2) <= 0.5), 37.5),
    "a hypothesis that bites under 1": (lambda c, C: excluded_from(0.02, C, exact(2) <= 1), 0.02),
    "a hypothesis that is not needed": (lambda c, C: excluded_from(37.5, C, mean(g() ** 2) <= 2), 0),
    "a lesssim under a hypothesis": (lambda c, C: excluded_from(50, C, lesssim(exact(3), 1)), 3),
    "a formula that needs a large K": (lambda c, C: exact(-math.log(1 - 3 * c)) <= 1, 3 / (1 - 1 / math.e)),
}


def reading_of(body, draws=20_000, seed=0):
    statement = claim("least", constants=BOTH)(body)
    trial = Trial(Models(statement, (seed,)), Instance.of(statement, {}))
    if trial.sampled:
        trial.look(256)
        trial.look(draws)
    if trial.is_out_of_sight:
        trial.deepen(Reach(1e-20, 3e6, 2e7))
        trial.look(trial.draws)
    return trial.readings[0]


@pytest.mark.parametrize("name", LEAST)
def test_the_least_constant_is_its_closed_form(name):
    body, truth = LEAST[name]
    reading = reading_of(body)
    assert reading.hides_constant
    assert reading.ratio.low <= truth <= reading.ratio.high
    assert reading.score == pytest.approx(truth, rel=0.5 if name == "a small ball" else 0.05)
    assert abs(reading.score - truth) <= 4 * reading.error + 0.01 * truth


@pytest.mark.parametrize("name", ["an exponent", "an event"])
def test_its_standard_error_is_the_spread_of_its_estimates(name):
    readings = [reading_of(LEAST[name][0], 2000, seed) for seed in range(30)]
    spread = np.std([reading.score for reading in readings])
    assert np.mean([reading.error for reading in readings]) == pytest.approx(spread, rel=0.4)


def test_a_tight_comparison_needs_no_larger_constant_by_chance():
    for seed in range(5):
        assert reading_of(lambda c, C: excluded_from(99, C, mean(g() ** 2) <= 1), 10**5, seed).score == 0
        coin = reading_of(lambda c, C: probability((g() > 0) / 3 >= c) >= 0.5, 10**5, seed)
        assert coin.score == pytest.approx(3, rel=0.05)


def test_a_probability_beyond_the_depth_gives_no_constant():
    reading = reading_of(lambda c, C: probability(g() > 30) <= math.exp(-900 * c))
    assert reading.at_depth
    assert reading.vacuous
    assert reading_of(lambda c, C: exact(tail(50)) <= math.exp(-2500 * c)).vacuous


def test_a_splitting_that_was_cut_short_is_taken_up_again():
    statement = claim("short", constants=BOTH)(LEAST["an exponent past the depth"][0])
    trial = Trial(Models(statement, (0,)), Instance.of(statement, {}))
    trial.look(256)
    trial.deepen(Reach(1e-20, 8e5, 8e5))
    assert trial.is_out_of_sight
    trial.deepen(Reach(1e-20, 8e5, 2e7))
    assert trial.readings[0].score == pytest.approx(LEAST["an exponent past the depth"][1], rel=0.05)


def test_a_simulation_outside_the_event_runs_once_for_every_k():
    sizes = []
    reading_of(lambda c, C: probability(sample(lambda rng, n: sizes.append(n) or rng.random(n)) > C) <= 0.1)
    assert sizes.count(20_000) == 1


def test_a_body_that_changes_its_arguments_starts_afresh_at_each_k():
    def body(x, C):
        x *= 2
        return exact(x.sum()) <= C

    statement = claim("changes", {"x": st.builds(np.ones, st.just(3))}, constants={"C": "large"})(body)
    trial = Trial(Models(statement, (0,)), Instance.of(statement, {}))
    assert trial.readings[0].score == pytest.approx(6)


@pytest.mark.parametrize(
    "body",
    [
        lambda d, c, C: exact(d - 5.0) <= C * abs(d - 7) - c,
        lambda d, c, C: exact(min(d / 5, 1.0)) <= (1 - c / 2) ** 3,
        lambda d, c, C: probability(sample(lambda rng, n: rng.integers(1, 3, n) - 1.0) >= c) >= 0.7,
        lambda d, c, C: mean(g() ** 2) <= d / 2 - c,
    ],
)
def test_it_is_refuted_where_no_values_will_do(body):
    result = verify(claim("none", constants=BOTH, **SIZES)(body), QUICK)
    assert result.verdict == "refuted"
    assert "No values of the constants" in result.message


def test_a_comparison_without_a_constant_is_an_ordinary_one():
    def beside(variance):
        body = lambda d, c, C: [exact(d) <= C * d, equal(mean(g() ** 2), variance)]  # noqa: E731
        return verify(claim("beside", constants=BOTH, **SIZES)(body), QUICK).verdict

    assert (beside(1), beside(1.2)) == ("supported", "refuted")


@pytest.mark.parametrize(
    ("options", "body", "cause"),
    [
        ({"constants": {"c": "large"}}, lambda d, c: exact(tail(d)) <= math.exp(-c * d), "not monotone in c"),
        ({"constants": {"C": "small"}}, lambda d, C: mean(abs(g())) <= 10 * C, "not monotone in C"),
        ({"constants": {"C": "small"}}, lambda d, C: excluded_from(d, C, exact(d) <= 0), "not monotone in C"),
        ({"constants": {"c": "small"}}, lambda d, c: probability(g() > c * d) <= 0.4, "not monotone in c"),
        ({"constants": {"C": "large"}}, lambda d, C: [exact(1) <= C] * int(8 * C), "number of comparisons"),
        ({"constants": {"C": "big"}}, lambda d, C: exact(1) <= C, "such as"),
        ({"constants": ["C"]}, lambda d, C: exact(1) <= C, "such as"),
        ({"constants": {"d": "large"}}, lambda d: exact(1) <= d, "cannot be in given"),
        ({"constants": {"K": "large"}}, lambda d, C: exact(1) <= C, "do not fit the parameters"),
        ({"constants": {"C": "large"}}, lambda d, C: exact(1) <= C * d.size, "no attribute 'size'"),
        ({"constants": {"C": "large"}}, lambda d, C: mean(g(), 0, 1) <= C, "outside its declared range"),
        ({"constants": {"C": "large"}}, lambda d, C: mean(g()) <= C + np.random.rand(), "randomness"),  # noqa: NPY002
        ({"constants": {"C": "large"}, "limits": {}}, lambda d, C: exact(d) <= C, "limits"),
    ],
)
def test_a_wrong_use_is_named(options, body, cause):
    result = verify(claim("wrong", **SIZES | options)(body), QUICK)
    assert result.verdict == "error"
    assert cause in result.message
