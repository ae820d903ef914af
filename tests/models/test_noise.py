import math

import mpmath
import numpy as np
import pytest
from scipy import stats

from lemmaprobe import noise

ROOT_3 = math.sqrt(3)


def truncated(b):
    return stats.truncnorm(-b, b, scale=1 / stats.truncnorm(-b, b).std())


CONTINUOUS = {
    noise.Gaussian(): stats.norm(),
    noise.Cube(): stats.uniform(-ROOT_3, 2 * ROOT_3),
    noise.Ball(): stats.beta(2, 2, loc=-math.sqrt(5), scale=2 * math.sqrt(5)),  # a coordinate at d = 3
    **{noise.TruncatedGaussian(b): truncated(b) for b in (0.2, 1, 1.1, 3)},
    noise.StudentT(10): stats.t(10, scale=math.sqrt(0.8)),
    noise.Laplace(): stats.laplace(scale=math.sqrt(0.5)),
}
FAMILIES = [*CONTINUOUS, noise.RotatedCube(1), noise.Rademacher(), noise.ThreePoint(1), noise.ThreePoint(3)]
SUB_GAUSSIAN = [family for family in FAMILIES if family.sub_gaussian]


def assert_mean(values, expected):
    error = np.abs(values.mean(axis=0) - expected)
    assert np.all(error <= 5 * values.std(axis=0) / math.sqrt(len(values)) + 1e-12)


@pytest.mark.parametrize("family", CONTINUOUS, ids=repr)
def test_coordinates_have_their_law(family):
    draws = family.draw(np.random.default_rng(0), (200_000, 3))
    assert stats.kstest(draws[:, 1], CONTINUOUS[family].cdf).pvalue > 1e-5


def test_the_ball_has_its_radius():
    for d in (1, 2, 7):
        radii = np.linalg.norm(noise.Ball().draw(np.random.default_rng(d), (100_000, d)), axis=1)
        assert stats.kstest((radii / math.sqrt(d + 2)) ** d, "uniform").pvalue > 1e-5


def test_student_t_has_its_tail():
    draws = noise.StudentT(8.5).draw(np.random.default_rng(0), (4_000_000, 1)) / math.sqrt(6.5 / 8.5)
    for level in (2, 4, 8):
        assert_mean(np.abs(draws) > level, 2 * stats.t(8.5).sf(level))


@pytest.mark.parametrize("family", FAMILIES, ids=repr)
def test_draws_match_the_closed_forms(family):
    w = family.draw(np.random.default_rng(0), (200_000, 3))
    u, B = np.array([0.4, -0.2, 0.1]), np.array([[2, 0.5, 0], [0.5, 1, 0.2], [0, 0.2, -0.3]])
    assert_mean(w, 0)
    assert_mean(w[:, :, None] * w[:, None, :], np.eye(3))
    assert_mean(w[1:] * w[:-1], 0)
    assert_mean((w @ u) ** 4, family.fourth_moment(u))
    assert_mean((np.sum(w @ B * w, axis=1) - np.trace(B)) ** 2, family.quadratic_variance(B))
    if math.isfinite(family.log_mgf(u)):
        assert_mean(np.exp(w @ u), np.exp(family.log_mgf(u)))


@pytest.mark.parametrize("family", SUB_GAUSSIAN, ids=repr)
def test_nu2_is_the_least_constant(family):
    lengths = np.geomspace(1e-9, 50, 5000)
    ratios = family.log_mgf(lengths[:, None] * np.eye(1, 3)) / (lengths**2 / 2)
    assert ratios[0] == pytest.approx(1, rel=1e-12)
    assert family.nu2 * (1 - 1e-5) <= ratios.max() <= family.nu2 * (1 + 1e-12)


@pytest.mark.parametrize("slope", [1e-6, 0.5, 3, 12, 80])
@pytest.mark.parametrize("b", [0.01, 1, 6])
def test_log_mgfs_match_mpmath(b, slope):
    with mpmath.workdps(60):
        mass = mpmath.erf(b / mpmath.sqrt(2))
        tilt = slope / mpmath.sqrt(1 - 2 * b * mpmath.npdf(b) / mass)
        cut = tilt**2 / 2 + mpmath.log((mpmath.ncdf(b - tilt) - mpmath.ncdf(-b - tilt)) / mass)
        x = mpmath.sqrt(3) * slope
        cube, ball = mpmath.log(mpmath.sinh(x) / x), mpmath.log(mpmath.hyp0f1(4, 2 * mpmath.mpf(slope) ** 2))
    assert noise.TruncatedGaussian(b).log_mgf(slope) == pytest.approx(float(cut), rel=1e-8, abs=0)
    assert noise.Cube().log_mgf(slope) == pytest.approx(float(cube), rel=1e-12, abs=0)
    assert noise.Ball().log_mgf(slope * np.eye(6)[0]) == pytest.approx(float(ball), rel=1e-12, abs=0)


def test_the_constant_under_concentration():
    assert noise.Cube().nu2_concentration == 1
    assert noise.RotatedCube().nu2_concentration == 12 / math.pi**2
    assert noise.ThreePoint(3).nu2_concentration == noise.ThreePoint(3).nu2 > 1
    assert noise.TruncatedGaussian(2).log_sobolev == pytest.approx(1 / stats.truncnorm(-2, 2).var())


@pytest.mark.parametrize(
    ("family", "value"), [(noise.ThreePoint, 0.5), (noise.StudentT, 8), (noise.TruncatedGaussian, math.nan)]
)
def test_bad_parameters(family, value):
    with pytest.raises(ValueError, match=f"got {value}"):
        family(value)
