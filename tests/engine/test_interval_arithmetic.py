from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lemmaprobe import exact
from lemmaprobe.engine.language.intervals import OPERATIONS, Interval

numbers = st.floats(-20, 20).map(lambda x: round(x, 3))
spans = st.lists(numbers, min_size=3, max_size=3).map(lambda ends: Interval(*map(np.array, sorted(ends))))


@pytest.mark.parametrize("ufunc", OPERATIONS, ids=lambda ufunc: ufunc.__name__)
@given(data=st.data())
def test_an_operation_encloses_its_value_at_the_estimates(ufunc, data):
    operands = [data.draw(spans) for _ in range(ufunc.nin)]
    with np.errstate(all="ignore"):
        value, span = ufunc(*(operand.mid for operand in operands)), OPERATIONS[ufunc](*operands)
    if np.isfinite(value) and not (ufunc is np.power and operands[0].mid < 0):
        slack = 1e-12 * abs(value)
        assert span.low - slack <= value <= span.high + slack
        assert span.mid == pytest.approx(value)


@given(spans, st.integers(-4, 4))
def test_a_whole_power_encloses_negative_bases_too(base, exponent):
    with np.errstate(all="ignore"):
        span = OPERATIONS[np.power](base, Interval.around(np.array(float(exponent)), 0.0))
        values = np.linspace(base.low, base.high, 9) ** exponent
    for value in values[np.isfinite(values)]:
        assert span.low - 1e-12 * abs(value) <= value <= span.high + 1e-12 * abs(value)


@given(st.fractions(), st.fractions(min_value=1))
def test_fractions_stay_exact_through_arithmetic(a, b):
    assert (abs(exact(a) - b) / b + np.maximum(exact(a), 2) ** 2).rational == abs(a - b) / b + max(
        a, Fraction(2)
    ) ** 2
