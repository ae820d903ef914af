"""The shortcuts behind the claims on the risk of least squares, against plain simulation and closed forms."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from lemmaprobe.linalg import frobenius_norm, operator_norm
from lemmaprobe.loading.loader import load_module
from lemmaprobe.noise import Ball, Cube, RotatedCube
from lemmaprobe.strategies import System

SYSID = Path(__file__).parents[2] / "lemma_checks" / "sysid"


def helper(name):
    return load_module(SYSID / f"{name}.py")


def wishart_draws(lds, m, T, trials):
    return helper("_wishart").wishart_runs(lds, m, T).source.draw(np.random.default_rng(1), trials)


@pytest.mark.parametrize(
    ("system", "d", "m", "T"),
    [
        (System(), 1, 2, 1),
        (System("zero", covariance="low-rank", decay=2), 4, 12, 1),
        (System("jordan", 0.9, "rotated", 1), 3, 12, 3),
        (System("dense", 1.5, "scaled", 3), 2, 40, 8),
    ],
    ids=repr,
)
def test_the_wishart_factor_has_the_law_of_the_simulation(system, d, m, T):
    lds = system.build(d)
    both = wishart_draws(lds, m, T, 40_000), lds.simulate(m, T, 40_000, np.random.default_rng(2))
    for statistic in (
        lambda run: operator_norm(run.error),
        lambda run: run.error[:, 0, -1],
        lambda run: run.cross[:, -1, 0],
        lambda run: run.isometry_defect,
        lambda run: run.z_statistic(),
    ):
        assert stats.ks_2samp(*map(statistic, both)).pvalue > 1e-4


def test_the_wishart_factor_keeps_its_accuracy_at_a_vast_size():
    lds, m = System("random-walk").build(3), 10**18
    entries = wishart_draws(lds, m, 2, 5000).standardized_error()
    assert stats.kstest(entries.ravel(), "norm").pvalue > 1e-4


def test_the_excess_has_the_mean_of_the_risk_less_its_rate():
    lds = System("jordan", 0.9, "power", 1).build(2, Cube())
    run = lds.simulate(16, 4, 400_000, np.random.default_rng(0))
    plain = np.mean(frobenius_norm(run.error) ** 2) - lds.frobenius_rate(16, 4)
    assert helper("_risk").excess(run).mean() == pytest.approx(plain, rel=0.05)


@pytest.mark.parametrize("d", [1, 2, 4, 8, 16])
def test_the_measured_onset_is_near_the_exact_one(d):
    onset, q = helper("_onset"), Fraction(1, 20)
    assert onset.measured_onset(System().build(d), 1, q) == pytest.approx(onset.gaussian_onset(d, q), rel=0.1)


@pytest.mark.parametrize(
    ("system", "noise", "d", "m"),
    [
        (System("jordan-pairs", 0.3, "rotated", 0.3), Ball(), 2, 1),
        (System("symmetric", 0.6, "low-rank", 0.2), RotatedCube(1), 3, 20),
        (System("rotation", 0.5), Cube(), 4, 1),
    ],
    ids=repr,
)
def test_projections_are_nearly_normal_where_the_claims_find_draws_too_dear(system, noise, d, m):
    clt, lds = helper("_clt"), system.build(d, noise)
    T = -(-clt.stable_samples(lds, 50 * lds.burn_in()) // m)
    errors = lds.simulate(m, T, 4000, np.random.default_rng(0)).standardized_error(
        lds.factored_stationary_cov()
    )
    for direction in range(4):
        projection = np.tensordot(errors, clt.unit_matrix(d, direction))
        assert abs(projection.mean()) <= 0.1
        assert abs(projection.var() - 1) <= 0.1
        assert stats.kstest(projection, "norm").statistic <= 0.05
