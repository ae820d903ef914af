"""Hard systems give the right value to 1e-6, or a refusal that names the conditioning."""

import mpmath
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lemmaprobe.errors import ConditioningError
from lemmaprobe.lds import LinearSystem
from lemmaprobe.linalg import orthogonal
from lemmaprobe.strategies import System, stable_systems, systems

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=60)


def disguised(description, d, turned, decades):
    """The system in a rotated and then badly scaled basis, which hides any triangular structure."""
    basis = orthogonal(d, 5) if turned else np.eye(d)
    scale = np.logspace(0, decades, d)[:, None]
    A, noise_cov = (basis @ M @ basis.T for M in (description.dynamics(d), description.noise_cov(d)))
    return LinearSystem(A * scale / scale.T, noise_cov * scale * scale.T)


def check_covariance(reference, actual, expected):
    reference.assert_close(actual.matrix, expected)
    for value, exponent in [(actual.inverse, -1), (actual.root, 0.5), (actual.inverse_root, -0.5)]:
        reference.assert_close(value, reference.power(expected, exponent))
    spectrum = mpmath.eigsy(expected, eigvals_only=True)
    assert actual.min_eigenvalue == pytest.approx(float(min(spectrum)), rel=1e-6, abs=0)
    assert actual.inverse_trace == pytest.approx(float(sum(1 / x for x in spectrum)), rel=1e-6, abs=0)


@SEEDED
@given(systems(max_radius=2.5), st.integers(1, 5), st.booleans(), st.integers(0, 9), st.integers(1, 60))
@example(System("jordan", 1.0), 5, True, 0, 300)
@example(System("symmetric", 2.5), 4, False, 9, 60)
def test_gramians_match_mpmath(reference, description, d, turned, decades, T):
    system = disguised(description, d, turned, decades)
    check_covariance(reference, system.factored_gramian(T), reference(system).gramian(T))


@SEEDED
@given(stable_systems(max_radius=0.99), st.integers(1, 4), st.booleans(), st.integers(0, 9))
@example(System("symmetric", 1 - 1e-13), 3, False, 0)
@example(System("rotation", 1 - 1e-11), 2, False, 0)
@example(System("example-2.3"), 4, True, 9)
def test_stationary_covariances_match_mpmath(reference, description, d, turned, decades):
    system = disguised(description, d, turned, decades)
    check_covariance(reference, system.factored_stationary_cov(), reference(system).stationary_cov())


@SEEDED
@given(systems(max_radius=2.5), st.integers(1, 4), st.booleans(), st.integers(0, 9), st.integers(1, 25))
@example(System("symmetric", 2.5), 2, False, 0, 25)
@example(System("symmetric", 2.5), 3, False, 0, 60)
@example(System("jordan", 1.0), 4, True, 0, 200)
def test_simulations_match_mpmath(reference, description, d, turned, decades, T):
    system, m = disguised(description, d, turned, decades), 2 * d + 1
    exact = reference(system)
    covariance, cross = exact.sums(system.whitened_noise(m, T, 1, np.random.default_rng(T))[0])
    gramian = exact.gramian(T)
    whitener = exact.power(gramian, -0.5)
    run = system.simulate(m, T, 1, np.random.default_rng(T))
    exact.assert_close(run.covariance[0], covariance)
    exact.assert_close(run.cross[0], cross)
    exact.assert_close(run.whitened_covariance[0], whitener * covariance * whitener)
    exact.assert_close(run.leading_term[0], cross * whitener**2)
    exact.assert_close(run.error[0], cross * exact.power(covariance, -1))
    exact.assert_close(run.min_eigenvalue(), [min(mpmath.eigsy(covariance, eigvals_only=True))])


def test_nearly_parallel_eigenvectors(reference):
    """Powers of such matrices cancel, and a single moved copy now and then hides it by chance."""
    rng = np.random.default_rng(0)
    for _ in range(300):
        basis = rng.standard_normal((2, 2)) * [1, 10 ** -rng.uniform(2, 6)] @ rng.standard_normal((2, 2))
        system = LinearSystem(basis * rng.uniform(-1, 1, 2) @ np.linalg.inv(basis), np.eye(2))
        reference.assert_close(system.factored_gramian(10).inverse, reference(system).gramian(10) ** -1)


def hidden_jordan_block():
    mirror = np.eye(10) - 2 / 10
    return LinearSystem(mirror @ (np.eye(10, k=1) - 0.9 * np.eye(10)) @ mirror, np.eye(10))


def test_the_hidden_jordan_block_that_defeats_lyapunov_solvers(reference):
    system = hidden_jordan_block()
    check_covariance(reference, system.factored_stationary_cov(), reference(system).stationary_cov())


def test_a_certificate_beyond_float64_is_refused():
    with pytest.raises(ConditioningError, match="ill-conditioned"):
        hidden_jordan_block().stability()


def test_a_very_long_horizon_near_the_unit_circle():
    a, T = 1 - 1e-12, 10**12
    with mpmath.workdps(60):
        q = mpmath.mpf(a) ** 2
        expected = (1 - q * (1 - q**T) / (T * (1 - q))) / (1 - q)
    assert LinearSystem(a, 1).gramian(T).item() == pytest.approx(float(expected), rel=1e-9)


@pytest.mark.parametrize(("A", "T"), [([[2.0]], 2000), ([[1.5, 1], [1, 1.5]], 10**15)])
def test_overflow_is_refused(A, T):
    with pytest.raises(ConditioningError, match="ill-conditioned"):
        LinearSystem(A, np.eye(len(A))).gramian(T)


def test_a_large_ill_conditioned_system_is_refused():
    with pytest.raises(ConditioningError, match="ill-conditioned"):
        System("symmetric", 2.0).build(128).gramian(64)


def test_one_explosive_trajectory_cannot_be_fitted():
    run = LinearSystem(1.2 * np.eye(2), np.eye(2)).simulate(1, 200, 4, np.random.default_rng(0))
    with pytest.raises(ConditioningError, match="condition number"):
        _ = run.error
