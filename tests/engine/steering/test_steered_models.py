import numpy as np
import pytest
from scipy import stats

from lemmaprobe import linalg, noise
from lemmaprobe.engine.steering.steered import Steering
from lemmaprobe.engine.steering.traced import margin_of, traced
from lemmaprobe.lds import LinearSystem
from lemmaprobe.martingales import Martingale


def steered(draw, n):
    steering = Steering.of(draw, np.random.default_rng(0))
    return steering(np.random.default_rng(1).standard_normal((n, steering.width)), margins=True)


def assert_traced_with_the_plain_law(draw, n=10_000):
    ours, plain = steered(draw, n), draw(np.random.default_rng(2), n)
    assert margin_of(ours > 1) is not None
    for a, b in zip(np.asarray(ours).T, plain.T, strict=True):
        assert stats.ks_2samp(a, b, method="asymp").pvalue > 1e-4


@pytest.mark.parametrize(
    "family",
    [
        *(noise.Gaussian(), noise.Cube(), noise.RotatedCube(1), noise.Ball(), noise.TruncatedGaussian(1.5)),
        *(noise.Rademacher(), noise.ThreePoint(2), noise.StudentT(9), noise.Laplace()),
    ],
)
def test_noise(family):
    assert_traced_with_the_plain_law(lambda rng, n: family.draw(rng, (n, 3)))


@pytest.mark.parametrize(
    "martingale",
    [Martingale("row"), Martingale("dense", "gaussian", "damped"), Martingale("circulant", scale="stopped")],
)
def test_martingales(martingale):
    assert_traced_with_the_plain_law(lambda rng, n: martingale.simulate(2, 5, 2, 3, n, rng))


@pytest.mark.parametrize("noise_cov", [np.eye(2), [[1, 0.9999], [0.9999, 1]]], ids=["plain", "whitened"])
def test_a_simulation_is_least_squares_on_its_paths(noise_cov):
    system = LinearSystem([[0.5, 1], [0, 0.9]], noise_cov, noise.RotatedCube(1))

    def statistics(rng, n):
        run = system.simulate(3, 4, n, rng)
        return [run.covariance, run.error, run.isometry_defect, run.z_statistic(), run.normalized_cross_norm]

    results = steered(statistics, 20)
    paths = np.asarray(steered(lambda rng, n: system.paths(3, 4, n, rng), 20))
    x, following = paths[:, :, :-1].reshape(20, 12, 2), paths[:, :, 1:].reshape(20, 12, 2)
    np.testing.assert_allclose(results[0], x.mT @ x / 12)
    np.testing.assert_allclose(results[1], (np.linalg.pinv(x) @ following).mT - system.A, atol=1e-8)
    assert all(margin_of(each > 1) is not None for each in results)


@pytest.mark.parametrize(
    "norm",
    [
        linalg.operator_norm,
        linalg.frobenius_norm,
        linalg.symmetric_norm,
        lambda M: linalg.schatten_norm(M, 3),
    ],
)
def test_norms_keep_the_trace(norm):
    matrices = np.random.default_rng(0).standard_normal((20, 3, 3))
    np.testing.assert_allclose(margin_of(norm(traced(matrices)) > 1), norm(matrices) - 1)
