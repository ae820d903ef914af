import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmaprobe.lds import LinearSystem, NotStableError
from lemmaprobe.strategies import System, affordable_systems, stable_systems

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=60)


@SEEDED
@given(stable_systems(max_radius=0.95), st.integers(1, 5))
def test_the_certificate_is_the_supremum_over_powers(description, d):
    system = description.build(d)
    M, rho = system.stability()
    power, norms = np.eye(d), []
    for _ in range(400):
        norms.append(np.linalg.norm(power, 2))
        power = power @ system.A / rho
    assert 0 < rho < 1
    assert max(norms) == pytest.approx(M, rel=1e-9)


def test_a_late_peak_is_found():
    a = 0.9999
    M, rho = LinearSystem([[a, 1], [0, a]], np.eye(2)).stability()
    k = np.arange(200_000)
    norms = (a / rho) ** k * (k / a + np.hypot(k / a, 2)) / 2
    assert (M, rho) == pytest.approx((norms.max(), (1 + a) / 2), rel=1e-8)


def test_the_zero_matrix_has_a_positive_rate():
    assert System("zero").build(3).stability() == (1, 0.5)


@pytest.mark.parametrize("A", [[[1.1]], np.eye(2), [[1, 1], [0, 1]], System("rotation", 1.0).dynamics(5)])
def test_what_needs_stability_refuses_other_systems(A):
    system = LinearSystem(A, np.eye(len(A)))
    assert not system.is_stable
    for method in (system.stationary_cov, system.stability, system.burn_in, lambda: system.mixing(5)):
        with pytest.raises(NotStableError, match="not stable"):
            method()


@SEEDED
@given(affordable_systems(), st.sampled_from([1, 2, 5, 16]), st.integers(1, 50))
def test_stable_sizes_are_the_least_allowed(description, d, m):
    system = description.build(d)
    kappa = system.burn_in()

    def allowed(m, T):
        return kappa <= T and 16 * d * max(kappa, system.mixing(T) ** 2) <= m * T

    T = system.stable_length(m)
    assert allowed(m, T)
    assert not allowed(m, T - 1)
    least = system.stable_size(kappa)
    assert allowed(least, kappa)
    assert not allowed(least - 1, kappa)
    assert max(kappa, system.mixing(kappa) ** 2) < 500


@pytest.mark.parametrize(
    ("description", "dynamics", "shape"),
    [
        (System("symmetric", 0.9), "stable", "normal"),
        (System("rotation", 1.0), "marginal", "normal"),
        (System("jordan", 1.0), "marginal", "non-normal"),
        (System("dense", 1.2), "explosive", "non-normal"),
    ],
)
def test_regimes(description, dynamics, shape):
    assert description.build(4).regimes == {"dynamics": dynamics, "A": shape, "noise": "Gaussian"}
