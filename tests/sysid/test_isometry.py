"""The closed forms behind the computed claims on ‖I − Σ̄‖, against independent values."""

import mpmath
import numpy as np
import pytest

from lemma_checks.sysid._isometry import even_moment, scalar_variance
from lemma_checks.sysid._response import impulse_response, squared_singular_values
from lemmaprobe.lds import LinearSystem
from lemmaprobe.strategies import Vector

# a, m, T and (E(1 − Σ̄)²)^{1/2}, from 60-digit arithmetic.
DEVIATIONS = [
    (0.0, 2, 10, 0.31622776601683794),
    (0.75, 1, 200, 0.188411315898708),
    (1.0, 1, 100, 1.1547577003573752),
    (1.1, 4, 30, 0.7006897211213982),
]


@pytest.mark.parametrize(("a", "m", "T", "deviation"), DEVIATIONS)
def test_both_routes_give_the_scalar_deviation(a, m, T, deviation):
    weights = squared_singular_values(impulse_response(LinearSystem(a, 1), Vector(), T)) / (m * T)
    assert even_moment(weights, m, 2) == pytest.approx(deviation, rel=1e-10)
    assert np.sqrt(scalar_variance(a, T) / m) == pytest.approx(deviation, rel=1e-10)


@pytest.mark.parametrize("m", [1, 7, 500])
@pytest.mark.parametrize("r", [4, 16, 256])
def test_even_moments_match_the_binomial_expansion_for_a_chi_square(m, r):
    with mpmath.workdps(600):
        raw = [2**k * mpmath.rf(mpmath.mpf(m) / 2, k) for k in range(r + 1)]
        central = sum(mpmath.binomial(r, k) * raw[k] * (-m) ** (r - k) for k in range(r + 1))
        expected = float(mpmath.root(central, r)) / m
    assert even_moment(np.array([1 / m]), m, r) == pytest.approx(expected, rel=1e-10)
