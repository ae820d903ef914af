import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmaprobe import strategies
from lemmaprobe.strategies import Matrix, System

SEEDED = settings(derandomize=True, deadline=None, database=None)
DIMENSIONS = st.integers(1, 12)


@SEEDED
@given(strategies.systems(), DIMENSIONS)
def test_a_system_prints_as_its_source_and_has_its_radius(description, d):
    assert eval(repr(description)) == description
    system = description.build(d)
    if description.kind not in ("shift", "random-walk", "example-2.2", "example-2.3"):
        assert system.spectral_radius == pytest.approx(description.radius)


@SEEDED
@given(strategies.stable_systems(examples=True), DIMENSIONS)
def test_stable_systems_are_stable(description, d):
    assert description.build(d).is_stable


def test_the_examples_have_their_stationary_covariance():
    for kind in ("example-2.2", "example-2.3"):
        covariance = System(kind).build(64).stationary_cov()
        np.testing.assert_allclose(covariance, np.diag(np.arange(1, 65) ** 2), rtol=1e-8)


@SEEDED
@given(strategies.matrices(), strategies.symmetric_matrices(), strategies.psd_matrices(), DIMENSIONS)
def test_matrices_are_of_their_class(general, symmetric, psd, d):
    assert np.linalg.norm(general.build(d), 2) == pytest.approx(general.scale)
    assert np.array_equal(symmetric.build(d), symmetric.build(d).T)
    assert np.linalg.eigvalsh(psd.build(d))[0] > -1e-14 * psd.scale


@SEEDED
@given(strategies.unit_vectors(), DIMENSIONS)
def test_vectors_are_unit(vector, d):
    assert np.linalg.norm(vector.build(d)) == pytest.approx(1)


@SEEDED
@given(strategies.noises(log_concave=True), strategies.noises(log_sobolev=True, explicit_constants=True))
def test_noise_meets_the_hypotheses_asked_for(log_concave, log_sobolev):
    assert log_concave.log_concave
    assert log_concave.sub_gaussian
    assert log_sobolev.log_sobolev >= 1


@SEEDED
@given(strategies.log_uniform(1.23456e-7, 0.987654))
def test_log_uniform_stays_in_range(value):
    assert 1.23456e-7 <= value <= 0.987654


def test_impossible_requests():
    with pytest.raises(ValueError, match="no noise family"):
        strategies.noises(independent=False, log_concave=False)
    with pytest.raises(ValueError, match="unknown kind 'diag'"):
        Matrix("diag")
    with pytest.raises(ValueError, match="low=0"):
        strategies.log_uniform(0, 1)
