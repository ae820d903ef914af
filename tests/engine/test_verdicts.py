import math

import msgspec
import numpy as np
import pytest
from hypothesis import strategies as st
from scipy import stats

import lemmaprobe as lp
from benchmarks.calibration import equalities
from benchmarks.power import __main__ as power
from lemmaprobe import Settings, curve, equal, exact, mean, moment, probability, regime, verify
from lemmaprobe.engine.verdict.shards import merge


def normal(rng, n):
    return rng.standard_normal(n)


def uniform(rng, n):
    return rng.random(n)


@pytest.mark.parametrize("claim", equalities.CLAIMS, ids=lambda claim: claim.id)
def test_an_equality_is_supported(claim):
    result = verify(claim, Settings(budget="quick"))
    assert result.verdict == "supported"
    assert result.resolution <= 0.15


def test_false_refutations_stay_below_alpha():
    runs = [
        verify(claim, Settings(seed, "quick", 0.05))
        for claim in equalities.CLAIMS[:4]
        for seed in range(1, 6)
    ]
    assert sum(result.verdict == "refuted" for result in runs) <= 0.05 * len(runs)


@pytest.mark.parametrize(
    "name", ["bernstein-mgf", "matrix-bernstein", "adam-gradient-sum", "markov", "young"]
)
def test_a_published_or_classical_pair_is_told_apart(name):
    false = power.CLAIMS[f"{name}/false"]
    assert verify(false).verdict == false.expect
    assert verify(power.CLAIMS[name], Settings(budget="quick")).verdict == "supported"


@pytest.mark.parametrize(
    ("body", "verdict", "evidence"),
    [
        (lambda: exact(1) <= 2, "supported", "exact"),
        (lambda: probability(lambda rng, n: normal(rng, n) > 1) <= 0.2, "supported", "finite-sample"),
        (lambda: mean(uniform, 0, 1) <= 0.5, "supported", "finite-sample"),
        (lambda: moment(normal, 2) >= 0.9, "supported", "finite-sample"),
        (lambda: moment(normal, 2) <= 1.1, "supported", "asymptotic"),
        (lambda: [exact(1) <= 2, mean(normal) <= 1], "supported", "asymptotic"),
        (lambda: moment(normal, 2) <= 0.9, "refuted", "finite-sample"),
        (lambda: moment(normal, 2) >= 1.1, "refuted", "asymptotic"),
        (lambda: mean(lambda rng, n: np.ones(n), low=0) <= 0.5, "refuted", "finite-sample"),
        (lambda: mean(lambda rng, n: rng.pareto(0.7, n), low=0) <= 5, "refuted", "finite-sample"),
    ],
)
def test_evidence_has_the_weakest_grade_used(check, body, verdict, evidence):
    result = check(body)
    assert (result.verdict, result.evidence) == (verdict, evidence)
    assert (result.rarest_event is not None) == ((verdict, evidence) == ("supported", "asymptotic"))


def pareto(rng, n):
    return 1 + rng.pareto(1.05, n)  # its mean is 21


def unsteered(draw):
    return lambda rng, n: draw(np.random.Generator(rng.bit_generator), n)


def jump(p):
    return lambda rng, n: uniform(rng, n) + (uniform(rng, n) < p) / p


RARE = {"p": st.floats(1e-10, 0.5)}
HEAVY = {
    "cauchy": (lambda: mean(lambda rng, n: np.abs(rng.standard_cauchy(n))) <= 1000, {}, "inconclusive"),
    "student": (
        lambda k: moment(lambda rng, n: rng.standard_t(k, n), k) <= 100,
        {"k": st.integers(2, 6)},
        "inconclusive",
    ),
    "at-one-corner": (
        lambda d: mean(lambda rng, n: 1 / rng.chisquare(d, n)) <= 100,
        {"d": st.integers(2, 60)},
        "inconclusive",
    ),
    "barely-finite": (lambda: mean(pareto) <= 15, {}, "refuted"),
    "barely-finite-from-below": (lambda: mean(pareto) >= 21, {}, "supported"),
    "barely-finite-unsteered": (lambda: mean(unsteered(pareto)) >= 21, {}, "inconclusive"),
    "declared-jump": (lambda: mean(jump(1e-10), 0, 2e10) <= 1, {}, "refuted"),
    "declared-jump-unsteered": (lambda: mean(unsteered(jump(1e-10)), 0, 2e10) <= 1, {}, "inconclusive"),
    "jump-unsteered": (lambda p: mean(unsteered(jump(p))) >= 1.5, RARE, "inconclusive"),
}


@pytest.mark.parametrize("name", HEAVY)
def test_heavy_tails_and_rare_events_get_no_wrong_verdict(check, name):
    body, given, verdict = HEAVY[name]
    assert check(body, given, budget="standard").verdict == verdict


def test_high_moments_of_a_light_law_are_not_mistaken_for_heavy(check):
    result = check(lambda r: moment(normal, r) <= math.sqrt(r), {"r": st.floats(1, 12)}, budget="standard")
    assert result.verdict == "supported"


@pytest.mark.parametrize(("factor", "verdict"), [(1, "supported"), (0.9, "refuted")])
def test_importance_weights_reach_a_probability_of_1e_15(check, factor, verdict):
    def tilted(rng, n):
        x = rng.normal(8, 1, n)
        return x > 8, np.exp(32 - 8 * x)

    result = check(lambda: lp.weighted_probability(tilted, math.exp(-32)) <= factor * stats.norm.sf(8))
    assert (result.verdict, result.evidence) == (verdict, "finite-sample")


def test_draws_go_to_the_tight_instances(check):
    draws = dict.fromkeys(range(1, 201), 0)

    def body(k):
        def draw(rng, n):
            draws[k] += n
            return rng.exponential(1, n)

        return mean(draw) <= 1 + abs(k - 77)

    result = check(body, {"k": st.integers(1, 200)}, budget="standard")
    assert np.median(list(draws.values())) < 500 < 1e5 < draws[77]
    assert result.ratio.low <= 1 <= result.ratio.high
    assert result.finest_resolution <= 0.01


def noisy_bound(x):
    regime("half", "upper" if x > 0.5 else "lower")
    return mean(lambda rng, n: x * uniform(rng, n)) <= 0.51 * x


def test_one_seed_gives_one_result_whatever_is_expected(check, monkeypatch):
    given = {"x": st.floats(0.1, 1)}
    first = check(noisy_bound, given)
    monkeypatch.setenv("CI", "true")
    assert msgspec.structs.replace(check(noisy_bound, given, expect="refuted"), expected="supported") == first
    assert check(noisy_bound, given, seed=1).ratio != first.ratio
    assert sum(first.regimes["half"].values()) == first.instances.tried


def test_curves_are_measured_from_lists_and_across_instances(check):
    def body(d):
        length = moment(lambda rng, n: np.sqrt(rng.chisquare(d, n)), 2)
        curve("length", d, {"measured": length, "root": math.sqrt(d)})
        curve("squares", [1, 2, 3], exact([1, 4, 9]))
        return equal(length, math.sqrt(d))

    length, squares = check(body, {"d": st.integers(1, 4)}).curves
    measured, root = length.series
    assert measured.x == root.x == [1, 2, 3, 4]
    assert all(y.low <= truth.estimate <= y.high for y, truth in zip(measured.y, root.y, strict=True))
    assert [y.estimate for y in squares.series[0].y] == [1, 4, 9]


def test_shards_differ_and_the_gravest_verdict_stands():
    bound = lp.claim("bound", {"x": st.floats(0.1, 1)})(noisy_bound)
    shards = [verify(bound, Settings(budget="quick"), shard) for shard in range(2)]
    assert shards[0].ratio != shards[1].ratio
    assert merge(shards).instances.tried == sum(shard.instances.tried for shard in shards)
    assert merge([shards[0], msgspec.structs.replace(shards[1], verdict="refuted")]).verdict == "refuted"


@pytest.mark.parametrize("strategy", [st.just(1.0), st.floats(1, 2)])
@pytest.mark.parametrize(
    ("law", "verdict"), [("standard_normal", "supported"), ("standard_cauchy", "inconclusive")]
)
def test_costly_draws_decide_a_loose_bound_unless_their_tail_is_heavy(check, law, verdict, strategy):
    def body(x):
        return moment(lp.sample(lambda rng, n: x * getattr(rng, law)(n), cost=3e5), 2) <= 1000

    assert {check(body, {"x": strategy}, budget="standard", seed=seed).verdict for seed in range(3)} == {
        verdict
    }
