import math

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from lemmaprobe.errors import ConditioningError
from lemmaprobe.quadform import gaussian_form_cdf, gaussian_form_sf, quadratic_form_cdf, quadratic_form_sf

seeded = settings(derandomize=True, deadline=None, database=None)
LEVELS = [0.5, 1e-3, 1e-12, 1e-100]


def assert_matches(found, truth, reference_error=1e-11):
    assert found.error <= 1e-6 * truth
    assert abs(found.value - truth) <= found.error + reference_error * truth


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("n", [1, 2, 3, 50, 5000])
def test_chi_square(n, level):
    low, high = stats.chi2.ppf(level, n), stats.chi2.isf(level, n)
    assert_matches(quadratic_form_cdf(low, np.ones(n)), stats.chi2.cdf(low, n))
    assert_matches(quadratic_form_sf(high, np.ones(n)), stats.chi2.sf(high, n))
    assert_matches(quadratic_form_cdf(-high, -np.ones(n)), stats.chi2.sf(high, n))


@pytest.mark.parametrize("level", LEVELS[:3])
@pytest.mark.parametrize(("n", "shift"), [(1, 0.5), (2, 3.0), (7, 30.0), (400, 1.0)])
def test_noncentral_chi_square(n, shift, level):
    law = stats.ncx2(n, n * shift**2)
    low, high = law.ppf(level), law.isf(level)
    assert_matches(quadratic_form_cdf(low, np.ones(n), np.full(n, shift)), law.cdf(low))
    assert_matches(quadratic_form_sf(high, np.ones(n), np.full(n, shift)), law.sf(high))


@pytest.mark.parametrize("shift", [40.0, 1e3, 1e6])
@pytest.mark.parametrize("deviations", [-30, -7, 0, 7, 30])
def test_large_shift(shift, deviations):
    x = (shift + deviations) ** 2
    assert_matches(quadratic_form_cdf(x, [1], [shift]), stats.norm.cdf(deviations))
    assert_matches(quadratic_form_sf(x, [1], [shift]), stats.norm.sf(deviations))


@seeded
@given(
    st.lists(st.tuples(st.integers(-40, 40), st.sampled_from([1, -1])), min_size=1, max_size=6, unique=True),
    st.floats(0, 200),
)
def test_doubled_weights_of_any_sign_and_size_against_partial_fractions(exponents, multiple):
    weights = [sign * 1.5**exponent for exponent, sign in exponents]
    x = multiple * max(*weights, 0)
    with mpmath.workdps(200):
        truth = sum(
            mpmath.exp(-x / (2 * w)) * mpmath.fprod(w / (w - v) for v in weights if v != w)
            for w in map(mpmath.mpf, weights)
            if w > 0
        )
    assert_matches(quadratic_form_sf(x, weights * 2), float(truth))


@pytest.mark.parametrize("ratio", [1.0, 1e-8, 1e-24, 1e-200])
def test_indefinite_form_at_zero_is_a_cauchy_probability(ratio):
    assert_matches(quadratic_form_cdf(0, [1, -ratio]), 2 / math.pi * math.atan(math.sqrt(ratio)))


@pytest.mark.parametrize(
    ("x", "first_shift", "weight", "shift"),
    [(60, 1, -0.5, 2), (1, 0, 1e-8, 2e4), (5, 0, 1e-8, 2e4), (-3, 2, -1e-6, 3e3), (0.5, 6, -0.01, 40)],
)
def test_two_shifted_terms_against_conditioning_on_one(x, first_shift, weight, shift):
    def density_times_tail(g):
        root = mpmath.sqrt(max(x - weight * (g + shift) ** 2, 0))
        return mpmath.npdf(g) * (mpmath.ncdf(first_shift - root) + mpmath.ncdf(-first_shift - root))

    with mpmath.workdps(25):
        truth = float(mpmath.quad(density_times_tail, mpmath.linspace(-12, 12, 13)))
    assert_matches(quadratic_form_sf(x, [1, weight], [first_shift, shift]), truth)


@pytest.mark.parametrize(
    ("a", "k", "eps", "truth"),
    [
        (0.0, 1, 1e-8, 7.978845594730578e-05),
        (0.5, 2, 1e-3, 0.001124288417668368),
        (1.0, 4, 1e-4, 1.249271116449404e-07),
        (1.0, 8, 0.01, 3.357362257294749e-05),
        (0.9, 8, 0.5, 0.39042954747743486),
        (1.2, 6, 0.01, 0.0013479495872418426),
    ],
)
def test_small_ball_of_a_scalar_system(a, k, eps, truth):
    response = np.tril(a ** np.abs(np.subtract.outer(range(k), range(k))))
    cov = response @ response.T
    assert_matches(gaussian_form_cdf(eps * np.trace(cov), np.eye(k), cov=cov), truth)


def test_matrix_form_with_the_inverse_covariance_is_noncentral_chi_square():
    rng = np.random.default_rng(0)
    root, skew, mean = rng.standard_normal((4, 4)), rng.standard_normal((4, 4)), rng.standard_normal(4)
    cov = root @ root.T + np.eye(4)
    matrix = np.linalg.inv(cov) + skew - skew.T
    law = stats.ncx2(4, mean @ matrix @ mean)
    assert_matches(gaussian_form_sf(90, matrix, mean, cov), law.sf(90))
    assert_matches(gaussian_form_cdf(1e-5, matrix, mean, cov), law.cdf(1e-5))


def test_thousands_of_distinct_weights_approach_the_cramer_von_mises_law():
    n = 4000
    weights = (np.pi * np.arange(1, n + 1)) ** -2.0
    omitted_mean = 1 / 6 - weights.sum()
    assert float(quadratic_form_sf(0.46136 - omitted_mean, weights)) == pytest.approx(0.05, rel=1e-4)


@pytest.mark.parametrize(
    ("x", "weights", "cdf"),
    [(0, [], 1), (-1, [0], 0), (0, [1, 0], 0), (0, [-1], 1), (math.inf, [1, -1], 1), (-math.inf, [1, -1], 0)],
)
def test_certain_events_are_exact(x, weights, cdf):
    assert quadratic_form_cdf(x, weights) == (cdf, 0)
    assert quadratic_form_sf(x, weights) == (1 - cdf, 0)


@pytest.mark.parametrize("x", [1e4, 1e300])
def test_underflow_is_zero_with_a_positive_error(x):
    value, error = quadratic_form_sf(x, [1, 0.5])
    assert value == 0 < error < 1e-300
    assert quadratic_form_cdf(x, [1, 0.5]).value == 1


@pytest.mark.parametrize("weight", [1e-300, 1e-30, 1e30, 1e300])
def test_the_scale_does_not_matter(weight):
    assert_matches(quadratic_form_sf(50 * weight, [weight] * 3), stats.chi2.sf(50, 3))
    assert_matches(quadratic_form_cdf(1e-4 * weight, [weight] * 3), stats.chi2.cdf(1e-4, 3))


def test_a_shift_that_swamps_the_noise_is_refused():
    with pytest.raises(ConditioningError):
        quadratic_form_cdf(1e28, [1], [1e14])


def test_a_probability_that_hangs_on_a_rounded_eigenvalue_is_refused():
    with pytest.raises(ConditioningError):
        gaussian_form_cdf(1e-20, np.ones((3, 3)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: quadratic_form_cdf(math.nan, [1]), "x must be a number"),
        (lambda: quadratic_form_cdf(1, [math.inf]), "weights must be finite"),
        (lambda: quadratic_form_cdf(1, np.eye(2)), "weights must have shape"),
        (lambda: quadratic_form_cdf(1, [1, 2], [0]), "shifts must have shape"),
        (lambda: gaussian_form_cdf(1, np.eye(2), cov=np.ones((2, 2))), "positive definite"),
        (lambda: gaussian_form_cdf(1, np.eye(2), cov=[[1, 0.5], [0, 1]]), "symmetric"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("ulps", range(-4, 5))
def test_a_saddle_point_at_the_start_of_its_search(ulps):
    weight = 1 + ulps * 2.0**-53
    assert_matches(
        quadratic_form_cdf(2.999999999999999 * weight / (1 - 2.0**-52), [weight] * 6), stats.chi2.cdf(3, 6)
    )
