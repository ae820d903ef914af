"""The strategies for "for every": each stays in its class, and the search reaches its extremal cases."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.power import __main__ as power
from lemmaprobe import Settings, verify
from lemmaprobe.strategies import Law, bounded_differences, convex_functions, free_psd_matrices, laws

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=60)


@SEEDED
@given(laws(-2, 3))
def test_a_law_lies_on_its_interval_and_has_its_moments(law):
    assert -2 <= law.values.min() <= law.mean <= law.values.max() <= 3
    assert law.weights.sum() == pytest.approx(1)
    assert law.variance == pytest.approx(
        np.cov(law.values, aweights=law.weights, ddof=0), rel=1e-6, abs=1e-20
    )
    drawn = law.draw(np.random.default_rng(0), (500, 2))
    assert np.isin(drawn, law.values).all()
    assert abs(drawn.mean() - law.mean) < 0.2 * law.variance**0.5 + 0.03


@SEEDED
@given(free_psd_matrices(4, 0.5, 3))
def test_a_free_matrix_is_symmetric_with_its_spectrum_in_range(matrix):
    assert np.array_equal(matrix, matrix.T)
    assert np.all(abs(np.linalg.eigvalsh(matrix) - 1.75) <= 1.25 + 1e-12)


@SEEDED
@given(bounded_differences())
def test_differences_are_bounded(f):
    values = f(np.array(list(itertools.product([0, 0.4, 1], repeat=4)))).reshape(3, 3, 3, 3)
    assert np.all([np.ptp(values, axis).max() for axis in range(4)] <= f.differences(4) + 1e-12)


@SEEDED
@given(convex_functions(), st.floats(0, 2), st.integers(0, 99))
def test_a_convex_function_lies_between_its_two_parabolas(shape, mu, seed):
    f, (x, y) = shape.build(mu, 2), np.random.default_rng(seed).normal(0, sum(shape.knots), (2, 50, 3))
    rest, squared = f(y) - f(x) - (f.gradient(x) * (y - x)).sum(1), ((y - x) ** 2).sum(1)
    assert np.all((mu / 2 - 1e-9 <= rest / squared) & (rest / squared <= 1 + 1e-9))
    assert f(np.zeros(3)) == 0


@pytest.mark.parametrize("name", ["fourth-central-moment", "kantorovich-free", "bounded-variance", "huber"])
def test_the_search_comes_near_the_extremal_case(name):
    """Each claim is a sharp bound, lowered by 1% to 5%."""
    assert verify(power.CLAIMS[f"{name}/false"], Settings(budget="quick")).verdict == "refuted"


@pytest.mark.parametrize(
    "slip",
    [
        lambda: laws(1, 1),
        lambda: laws(0, np.inf),
        lambda: Law([0, 1], [1]),
        lambda: Law([0, 1], [2, -1]),
        lambda: free_psd_matrices(1000),
    ],
)
def test_a_wrong_use_is_refused(slip):
    with pytest.raises(ValueError, match="needs"):
        slip()
