import math

import numpy as np
import pytest
from hypothesis import strategies as st

from lemmaprobe import exact, lesssim, mean, moment, probability
from lemmaprobe.engine.growth.trend import assess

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
    ratios = np.array([shape(size) for size in sizes], float)
    seen = ratios * (1 + noise * np.random.default_rng(variant).standard_normal(len(sizes)))
    return assess(sizes, seen.tolist(), (noise * ratios).tolist(), final=True).trend


@pytest.mark.parametrize("sizes", [DOUBLING, LONG, SHORT])
@pytest.mark.parametrize("name", GROWING | BOUNDED)
def test_shapes_are_told_apart(name, sizes):
    assert trend((GROWING | BOUNDED)[name], sizes) == ("unbounded" if name in GROWING else "bounded")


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
def test_measured_plateaus_are_bounded(ratios, start):
    sizes = [2**k for k in range(8)][start:]
    assert trend(dict(zip(sizes, ratios[start:], strict=True)).get, sizes) == "bounded"


def test_the_root_of_a_logarithm_needs_a_long_limit():
    assert trend(lambda d: math.log(d) ** 0.5, LONG) == "unbounded"
    assert trend(lambda d: math.log(d) ** 0.5, SHORT) == "undecided"
    assert trend(lambda d: 1.1 - d**-0.25, LONG) == "bounded"


def test_a_plateau_beyond_the_limit_is_undecided():
    assert trend(lambda d: d / (d + 100), [1, 4, 16, 64]) == "undecided"


def test_a_plateau_that_has_just_begun_is_not_taken_for_a_root_of_a_logarithm():
    measured = {4: 0.918, 16: 1.157, 64: 1.375, 256: 1.554}  # a covariance's error, which is bounded
    assert trend(measured.get, list(measured)) == "undecided"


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
    assert [rung.instance.values["d"] for rung in result.limits[0].rungs] == LONG
    if power:
        assert result.exponent == pytest.approx(power, abs=0.04)
    else:
        assert 0.4 < result.constant <= 0.1 + 1 / math.e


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
        (lambda d, a: d ** (a - 0.7), ["a"], "inconclusive"),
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
        (lambda d: lesssim(exact(d), 1), [1, 2, 4], "Extend the limit"),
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
