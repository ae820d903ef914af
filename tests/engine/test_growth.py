import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st
from scipy import special, stats

from benchmarks.growth.ratios import generated
from lemmaprobe import Settings, claim, exact, lesssim, mean, moment, probability, quantile, verify
from lemmaprobe.engine.growth.model import Fit, Measured
from lemmaprobe.engine.growth.trend import assess
from lemmaprobe.engine.language.limits import declared_limits
from lemmaprobe.engine.verdict.replay import replay
from lemmaprobe.strategies import log_uniform

DOUBLING, LONG, SHORT = [2**k for k in range(1, 9)], [4**k for k in range(1, 7)], [16, 32, 64, 128]
GROWING = {
    "quarter-power": lambda d: d**0.25,
    "logarithm": lambda d: 3 + math.log(d),
    "late-second-order": lambda d: 1 + math.sqrt(d) / 30,
}
BOUNDED = {
    "large-constant": lambda d: 1e6,
    "falling": lambda d: 1 / d,
    "late-plateau": lambda d: d / (d + 10),
    "slow-plateau": lambda d: 2 - d**-0.5,
}
SMALL = {"d": st.integers(1, 8)}


def trend(shape, sizes, noise=0.0, variant=0):
    """With no more draws or rungs to come."""
    ratios = np.array([shape(size) for size in sizes], float)
    seen = ratios * (1 + noise * np.random.default_rng(variant).standard_normal(len(sizes)))
    return assess(list(map(Measured, sizes, seen, noise * np.abs(ratios))), final=True).trend


@pytest.mark.parametrize("gamma", [-1, -0.3, 0, 0.25, 1])
def test_the_interval_of_gamma_covers_it(gamma):
    sizes, rng = np.array(LONG, float), np.random.default_rng(0)
    values = 3 + special.boxcox(sizes, gamma)
    errors = np.full(len(sizes), 0.01 * np.ptp(values))
    fits = (Fit(list(map(Measured, sizes, rng.normal(values, errors), errors))).gamma(2) for _ in range(200))
    assert 0.92 <= np.mean([fit.low <= gamma <= fit.high for fit in fits]) < 1


@pytest.mark.parametrize("sizes", [DOUBLING, LONG, SHORT])
@pytest.mark.parametrize("name", GROWING | BOUNDED)
def test_shapes_are_told_apart(check, name, sizes):
    result = check(lambda d: lesssim(exact((GROWING | BOUNDED)[name](d)), 1), limits={"d": sizes})
    assert result.verdict == ("unbounded" if name in GROWING else "supported")


@pytest.mark.parametrize("noise", [0.001, 0.003, 0.01])
@pytest.mark.parametrize("name", GROWING | BOUNDED)
def test_noise_seldom_reverses_a_trend(name, noise):
    shape, wrong = (GROWING | BOUNDED)[name], "bounded" if name in GROWING else "unbounded"
    trends = [trend(shape, sizes, noise, variant) for sizes in (DOUBLING, LONG) for variant in range(50)]
    assert trends.count(wrong) <= 1


@pytest.mark.parametrize("start", [0, 4])
@pytest.mark.parametrize(
    "ratios", [[0.73, 1.5, 2.8, 4.1, 5.1, 6.0, 6.4, 6.7], [1.15, 2.0, 2.8, 3.4, 3.8, 4.3, 4.3, 4.4]]
)
def test_measured_plateaus_are_bounded(check, ratios, start):
    table = dict(zip([2**k for k in range(8)][start:], ratios[start:], strict=True))
    assert trend(table.get, list(table)) != "unbounded"  # even if their rounding is taken for a trend
    result = check(lambda d: lesssim(exact(table[d], error=0.05), 1), limits={"d": list(table)})
    assert result.verdict == "supported"


def test_the_root_of_a_logarithm_is_told_from_a_slow_plateau():
    assert trend(lambda d: math.log(d) ** 0.5, LONG) == "unbounded"
    assert trend(lambda d: 1.1 - d**-0.25, LONG) == "bounded"
    assert trend(lambda d: 1.1 - d**-0.25, SHORT) == "undecided"


def test_a_plateau_that_has_begun_is_not_accused():
    assert trend(lambda d: d / (d + 100), [1, 4, 16, 64]) == "undecided"
    measured = {4: 0.918, 16: 1.157, 64: 1.375, 256: 1.554}  # a covariance's error, which is bounded
    assert trend(measured.get, list(measured)) == "undecided"


def test_generated_ratios_are_judged_rightly():
    claims = [generated(0, number)[0] for number in range(28)]
    verdicts = [(each.expect, verify(each, Settings(budget="quick")).verdict) for each in claims]
    assert all(verdict in (truth, "inconclusive") for truth, verdict in verdicts)
    assert sum(verdict == truth for truth, verdict in verdicts) >= 24


@pytest.mark.parametrize(
    ("limits", "further"),
    [
        ({"n": [1, 2, 5, 10]}, {"n": 20}),
        ({"n": [10, 20, 30]}, {"n": 60}),
        ({"n": np.array([0, 1, 3, 7])}, {"n": 15}),
        ({"eps": [0.1, 0.01, 0.001]}, {"eps": 1e-4}),
        ({"eps": [Fraction(1, 2), Fraction(1, 6)]}, {"eps": Fraction(1, 18)}),
        ({"rho": [0.5, 0.9, 0.99]}, {"rho": 0.999}),
        ({("d", "m", "law"): [(d, 2 * d * d + 1, "t") for d in (2, 4, 8)]}, {"d": 16, "m": 513, "law": "t"}),
        ({("d", "m"): [(d, round(d * math.log(d))) for d in SHORT]}, None),
    ],
)
def test_a_limit_is_extended_by_its_own_progression(limits, further):
    (limit,) = declared_limits(limits)
    assert next(limit.further_rungs(), None) == further


def test_a_late_plateau_is_reached_and_can_be_replayed():
    late = claim("late", limits={"d": SHORT})(lambda d: lesssim(exact(d / (d + 1000)), 1))
    result = verify(late, Settings(budget="quick"))
    assert (result.verdict, result.worst.instance.values["d"] > 1000) == ("supported", True)
    assert replay(late, result.worst.instance, seed=0, alpha=0.01).status == "measured"


@pytest.mark.parametrize(
    "beyond", [lambda d: 1 / 0, lambda d: math.nan, lambda d: assume(False), lambda d: math.exp(d**2)]
)
def test_what_goes_wrong_past_the_declared_rungs_only_ends_the_extension(check, beyond):
    result = check(lambda d: lesssim(exact(d if d <= 256 else beyond(d)), 1), SMALL, limits={"d": SHORT})
    assert (result.verdict, result.witness, result.instances.set_aside) == ("unbounded", {"d": 256}, {})


@pytest.mark.parametrize(
    ("work", "rungs", "most"),
    [(lambda d: np.ones((d, d)), SHORT, 2048), (lambda d: np.ones(2**d), [2, 4, 8, 16], 16)],
)
def test_a_body_is_not_called_at_a_size_that_would_swamp_the_machine(check, work, rungs, most):
    def body(d):
        assert d <= 4 * most
        sizes.append(d)
        return lesssim(exact(work(d).sum()), 1)

    sizes = []
    assert check(body, limits={"d": rungs}, budget="standard").verdict == "unbounded"
    assert max(sizes) <= most


@pytest.mark.parametrize(
    ("small", "verdict"), [(math.log, "unbounded"), (lambda d: d / (d + 300), "supported")]
)
def test_a_case_that_a_larger_one_covers_is_followed_apart(check, small, verdict):
    given = SMALL | {"kind": st.sampled_from(["large", "idle", "small"]), "x": st.floats(1, 2)}

    def body(d, kind, x):
        return lesssim(exact(x * {"large": 1000, "idle": 1, "small": small(d)}[kind]), 1)

    result = check(body, given, limits={"d": LONG})
    assert (result.verdict, result.witness and result.witness["kind"]) == (
        verdict,
        "small" * (small is math.log) or None,
    )


@pytest.mark.parametrize(
    ("strategy", "side", "named"),
    [
        (log_uniform(1, 1e6), lambda s: s, "s^1.00"),
        (st.floats(1e-4, 1), lambda s: s**-0.5, "s^-0.50"),
        (st.floats(0, 0.9999), lambda s: 1 / (1 - s), "(1 - s)^-1.00"),
        (st.floats(0, 1, exclude_max=True), lambda s: 1 / (1 - s), "range of s"),
        (st.integers(1, 1000), lambda s: s / (s + 500), None),
        (st.integers(1, 50), lambda s: s, None),
    ],
)
def test_a_ratio_that_rises_to_a_far_end_of_a_range_is_not_bounded(check, strategy, side, named):
    def verified(**options):
        return check(
            lambda d, s: lesssim(exact(d * side(s)), d),
            SMALL | {"s": strategy},
            limits={"d": SHORT},
            **options,
        )

    result = verified()
    assert (result.verdict, (named or "") in result.message) == (
        "inconclusive" if named else "supported",
        True,
    )
    assert verified(constant_depends_on=["s"]).verdict == "supported"


def test_rounding_beside_zero_does_not_set_the_constant(check):
    given = SMALL | {"x": st.floats(0, 1, exclude_min=True)}
    result = check(lambda d, x: lesssim(exact(abs(np.exp(x) - 1 - x)), x * x), given, limits={"d": LONG})
    assert result.constant == pytest.approx(math.e - 2)


def noisy(truth):
    return mean(lambda rng, n: truth * rng.exponential(1, n))


@pytest.mark.parametrize("side", [exact, noisy])
@pytest.mark.parametrize(("power", "verdict"), [(0, "supported"), (0.25, "unbounded")])
def test_the_worst_case_is_followed_as_it_moves(check, side, power, verdict):
    def body(d, x):
        return lesssim(side(0.1 + d**power * x * d * math.exp(-x * d)), 1)

    result = check(body, SMALL | {"x": st.floats(0, 1)}, limits={"d": LONG}, budget="standard")
    assert result.verdict == verdict
    assert [rung.instance.values["d"] for rung in result.limits[0].rungs][: len(LONG)] == LONG
    if power:
        assert result.exponent == pytest.approx(power, abs=0.04)
    else:
        assert 0.4 < result.constant <= 0.1 + 1 / math.e


@pytest.mark.parametrize(("power", "verdict"), [(0.5, "supported"), (0.2, "inconclusive")])
def test_a_far_end_inside_a_tuple_is_followed(check, power, verdict):
    def body(d, pair):
        return lesssim(exact((1 + pair[0]) / math.sqrt(pair[1])), pair[1] ** -power)

    result = check(body, {"pair": st.tuples(st.floats(0, 1), log_uniform(1e-4, 1))}, limits={"d": SHORT})
    assert (result.verdict, "like pair[1]^-0.30" in result.message) == (verdict, verdict != "supported")


@pytest.mark.parametrize(("cap", "verdict"), [(lambda n: 256, "supported"), (lambda n: n, "inconclusive")])
def test_a_plateau_past_a_far_end_is_none_if_a_limit_raises_it(check, cap, verdict):
    def body(n, K):
        return lesssim(exact(K / (K + cap(n))) * cap(n), 1)

    assert check(body, {"K": st.integers(1, 200)}, limits={"n": [4, 16, 64, 256]}).verdict == verdict


@pytest.mark.parametrize(("cap", "verdict"), [(20, "supported"), (math.inf, "inconclusive")])
def test_a_lower_case_that_rises_toward_a_far_end_counts_once_it_passes_the_others(check, cap, verdict):
    def body(d, K, kind):
        return lesssim(exact(30 if kind == "level" else min(math.sqrt(K), cap)), 1)

    given = {"K": st.integers(1, 300), "kind": st.sampled_from(["level", "rising"])}
    assert check(body, given, limits={"d": SHORT}).verdict == verdict


@pytest.mark.parametrize(
    ("ratio", "is_bounded"),
    [
        (lambda n, d, m: min(n, d) / m, False),
        (lambda n, d, m: min(n / d, d * d / n) / m, False),
        (lambda n, d, m: 1 + 9 * ((n, d, m) == (16, 4, 1)), True),
    ],
)
def test_growth_in_one_regime_of_three_limits_is_seen(check, ratio, is_bounded):
    limits = {name: [4**k for k in range(count)] for name, count in (("n", 7), ("d", 5), ("m", 4))}
    result = check(lambda n, d, m: lesssim(exact(ratio(n, d, m)), 1), limits=limits, budget="standard")
    assert (result.verdict == "supported") == is_bounded


@pytest.mark.parametrize("digits", range(3, 11))
def test_a_seed_has_no_far_end(check, digits):
    def body(d, seed):
        return lesssim(exact(np.random.default_rng([seed[0], 3]).random()), 1)

    given = {"seed": st.tuples(st.integers(0, 10**digits))}
    assert check(body, given, limits={"d": SHORT}).verdict == "supported"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("weight", "wrong"), [(1, "unbounded"), (0, "supported")])
def test_a_quantile_of_a_sparse_count_is_not_taken_for_exact_where_draws_tie(check, weight, wrong, seed):
    def body(m, delta):
        count, x = quantile(lambda rng, n: rng.binomial(m, m**-2, n), tail=delta), math.log(1 / delta)
        return lesssim(count, math.sqrt(x / m) + weight * x)

    given, limits = {"delta": log_uniform(1e-6, 0.1)}, {"m": [4, 16, 64, 256]}
    assert check(body, given, limits=limits, seed=seed, budget="standard").verdict not in (wrong, "error")


def test_no_regime_is_tried_past_one_that_costs_too_much(check):
    sizes = []

    def body(n, d):
        sizes.append(n * d)
        return lesssim(mean(lambda rng, m: rng.random((m, n * d)).mean(axis=1), low=0, high=1), 1)

    result = check(body, limits={name: [8**k for k in range(5)] for name in "nd"})
    assert (result.verdict, max(sizes) < 8**7) == ("supported", True)


def test_a_ridge_that_runs_into_a_far_end_is_not_bounded(check):
    def body(n, K):
        return lesssim(exact(K / n**0.5 + n / K**0.5), max(K / n, n / K**0.5))

    result = check(body, {"K": st.integers(1, 1000)}, limits={"n": [4**k for k in range(7)]})
    assert result.verdict != "supported"


def test_a_far_end_that_only_the_last_rungs_admit_is_followed_too(check):
    def body(n, h):
        assume(n * h >= 1)
        return lesssim(exact(h**-0.3), 1)

    result = check(body, {"h": st.floats(1e-3, 1)}, limits={"n": [4**k for k in range(2, 10)]})
    assert (result.verdict, "h^-0.3" in result.message) == ("inconclusive", True)


@pytest.mark.parametrize(("power", "verdict"), [(0.5, "supported"), (0, "inconclusive")])
def test_a_logarithm_that_is_lost_toward_a_far_end_is_not_bounded(check, power, verdict):
    def body(d, delta):
        return lesssim(exact(stats.norm.isf(delta)), math.log(1 / delta) ** power)

    assert check(body, {"delta": st.floats(1e-8, 0.1)}, limits={"d": SHORT}).verdict == verdict


@pytest.mark.parametrize(("power", "verdict"), [(0, "supported"), (0.5, "unbounded")])
def test_growth_that_needs_one_limit_ahead_of_the_other(check, power, verdict):
    def body(n, d):
        return lesssim(exact(1 + min(n / d, d**3 / n) ** power), 1)

    rungs = [4**k for k in range(1, 7)]
    assert check(body, limits={"n": rungs, "d": rungs}).verdict == verdict


def test_a_worst_case_that_runs_into_the_end_of_its_range_is_no_plateau(check):
    def body(d, n):
        return lesssim(exact(min(n, 4 * d) ** 2 / n), math.sqrt(d))

    assert check(body, SMALL | {"n": st.integers(1, 10**5)}, limits={"d": LONG}).verdict == "unbounded"


def test_growth_that_needs_all_limits_together(check):
    result = check(
        lambda d, m: lesssim(exact(min(d, m)), 1), SMALL | {"m": SMALL["d"]}, limits={"d": LONG, "m": LONG}
    )
    assert [limit.trend for limit in result.limits] == ["bounded", "bounded", "unbounded"]


def test_a_joint_path_may_name_parameters_without_a_strategy(check):
    limits = {("d", "m"): [(d, d * d) for d in SHORT]}
    assert check(lambda d, m: lesssim(exact(m), d), limits=limits).exponent == pytest.approx(1)


@pytest.mark.parametrize(
    ("side", "depends_on", "verdict"),
    [
        (lambda d, a: d * a**d, [], "unbounded"),
        (lambda d, a: d * a**d, ["a"], "supported"),
        (lambda d, a: a * d**0.25, ["a"], "unbounded"),
        (lambda d, a: d ** (a - 0.7), ["a"], "unbounded"),
    ],
)
def test_a_parameter_that_the_constant_may_depend_on_is_held(check, side, depends_on, verdict):
    options = {"given": SMALL | {"a": st.floats(0, 1, exclude_max=True)}, "limits": {"d": LONG}}
    result = check(lambda d, a: lesssim(exact(side(d, a)), 1), **options, constant_depends_on=depends_on)
    assert result.verdict == verdict


def test_a_ratio_that_runs_away_where_there_is_no_limit_is_not_supported(check):
    given = SMALL | {"delta": st.floats(0, 0.5, exclude_min=True)}
    result = check(lambda d, delta: lesssim(exact(math.sqrt(-math.log(delta))), 1), given, limits={"d": LONG})
    assert result.verdict == "inconclusive"
    assert "range of delta" in result.message


def test_a_moment_beyond_the_sample_is_no_plateau(check):
    def body(r):
        return lesssim(moment(lambda rng, n: rng.exponential(1, n), r), math.sqrt(r))

    assert check(body, limits={"r": [4, 16, 64, 256]}).verdict == "inconclusive"


def test_growth_behind_a_falling_term():
    assert trend(lambda d: d**0.27 / math.log(d), LONG[:5]) == "unbounded"


def test_no_constant_mends_a_right_side_of_zero(check):
    result = check(lambda d: lesssim(noisy(1), math.log(d)), SMALL, limits={"d": LONG})
    assert (result.verdict, result.witness, result.ratio) == ("refuted", {"d": 1}, None)


def test_a_small_ball_exponent(check):
    def body(k):
        return lesssim(probability(lambda rng, n: rng.standard_normal(n) ** 2 < 1 / k), 1 / k)

    result = check(body, limits={"k": [10, 100, 1e3, 1e4]})
    assert result.exponent == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("body", "rungs", "cause"),
    [
        (lambda d: lesssim(exact(d), 1), [4], "Extend the limit"),
        (lambda d: lesssim(mean(lambda rng, n: np.abs(rng.standard_cauchy(n))), 1), SHORT, "few draws carry"),
    ],
)
def test_a_limit_that_cannot_tell_is_inconclusive(check, body, rungs, cause):
    result = check(body, SMALL, limits={"d": rungs})
    assert result.verdict == "inconclusive"
    assert cause in result.message


@pytest.mark.parametrize("noise", [0.001, 0.003])
def test_a_root_of_a_logarithm_does_not_pass_for_flat_far_out(noise):
    sizes = [8**k for k in range(1, 11)]
    assert "bounded" not in {
        trend(lambda d: math.log(d) ** 0.5, sizes, noise, variant) for variant in range(50)
    }
