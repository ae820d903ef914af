"""Values computed apart from the product, in 60-digit arithmetic."""

import numpy as np
import pytest

from lemmaprobe.lds import LinearSystem

GRAMIANS = [
    ([[0.5]], [[2.0]], 3, 4, [[2.4453125]], (2.4453125, 1.0, 0.06815761448349308, 0.13631522896698617)),
    (
        [[1.0, 0], [0, 1.0]],
        [[1.0, 0], [0, 4.0]],
        10,
        9,
        [[5.0, 0.0], [0.0, 20.0]],
        (5.0, 4.0, 0.013888888888888888, 0.022222222222222223),
    ),
    (
        [[0.9, 1.0], [0, 0.9]],
        [[1.0, 0.3], [0.3, 0.5]],
        5,
        50,
        [[111.32365357386342, 11.535111271553948], [11.535111271553948, 2.4072081758263435]],
        (1.198952527611267, 93.85851952477339, 0.00505768649161934, 0.00884993800320804),
    ),
    (
        [[0, -1.05], [1.05, 0]],
        [[1.0, 0], [0, 0.01]],
        20,
        30,
        [[26.465223578183863, 0.0], [0.0, 26.139862196960372]],
        (26.139862196960372, 1.012446943245987, 0.00012800266021267503, 0.00019113248416727889),
    ),
    (
        [[1.0, 1, 0], [0, 1.0, 1], [0, 0, 1.0]],
        [[1.0, 0, 0], [0, 1.0, 0], [0, 0, 1.0]],
        30,
        200,
        [
            [2627335082.15, 39671674.85, 329991.75],
            [39671674.85, 666750.5, 6666.5],
            [329991.75, 6666.5, 100.5],
        ],
        (17.181141207082163, 152954575.79189572, 2.91090558784237e-05, 3.8804694351493935e-05),
    ),
    (
        [[1.5, 1], [1, 1.5]],
        [[1.0, 0], [0, 1.0]],
        40,
        25,
        [[3.5776004771927974e17, 3.5776004771927974e17], [3.5776004771927974e17, 3.5776004771927974e17]],
        (1.3155555555555556, 5.438919644380942e17, 0.0015202702702702704, 0.0022804054054054055),
    ),
]
BURN_INS = [
    (0.1, 2, 0.99495),
    (0.5, 2, 0.84375),
    (0.9, 8, 0.5658517337480257),
    (0.99, 70, 0.4686952473683669),
]
ISOMETRY_SDS = [
    (0.0, 2, 10, 0.31622776601683794),
    (0.75, 1, 200, 0.188411315898708),
    (0.984375, 1, 3200, 0.1986935077065643),
    (1.0, 1, 100, 1.1547577003573752),
    (1.1, 4, 30, 0.7006897211213982),
]
WISHART_RISKS = [
    (1, 8, 1, 0.16666666666666666),
    (4, 16, 1, 1.4545454545454546),
    (8, 64, 1, 1.1636363636363636),
]


def assert_mean(values, expected):
    standard_error = values.std() / np.sqrt(len(values))
    assert standard_error < 0.03 * expected
    assert abs(values.mean() - expected) < 5 * standard_error


@pytest.mark.parametrize(("A", "noise_cov", "m", "T", "gramian", "numbers"), GRAMIANS)
def test_gramians_and_rates(A, noise_cov, m, T, gramian, numbers):
    system = LinearSystem(A, noise_cov)
    factored = system.factored_gramian(T)
    assert system.gramian(T) == pytest.approx(np.array(gramian), rel=1e-9)
    rates = system.frobenius_rate(m, T), system.operator_rate(m, T)
    assert (factored.min_eigenvalue, factored.condition, *rates) == pytest.approx(numbers, rel=1e-8)


@pytest.mark.parametrize(("a", "kappa", "share"), BURN_INS)
def test_burn_in(a, kappa, share):
    system = LinearSystem(a, 1)
    assert system.stability() == (1, a)
    assert system.burn_in() == kappa
    relative = system.factored_gramian(kappa).relative_to(system.factored_stationary_cov())
    assert relative.item() == pytest.approx(share, rel=1e-12)


@pytest.mark.parametrize(("a", "m", "T", "sd"), ISOMETRY_SDS)
def test_spread_of_the_whitened_covariance(a, m, T, sd):
    run = LinearSystem(a, 1).simulate(m, T, 20_000, np.random.default_rng(0))
    assert_mean(run.isometry_defect**2, sd**2)


@pytest.mark.parametrize(("d", "m", "T", "risk"), WISHART_RISKS)
def test_wishart_risk(d, m, T, risk):
    run = LinearSystem(np.eye(d) / 2, np.eye(d)).simulate(m, T, 20_000, np.random.default_rng(0))
    assert_mean(np.sum(run.error**2, axis=(1, 2)), risk)
