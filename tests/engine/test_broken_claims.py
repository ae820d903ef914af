import math
import sys

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st

from lemmaprobe import claim, curve, exact, holds, lesssim, mean, moment, probability, psd_leq, sample
from lemmaprobe.errors import ClaimError, ConditioningError


def normal(rng, n):
    return rng.standard_normal(n)


ERRORS = {
    "ZeroDivisionError": lambda: exact(1 / 0) <= 1,
    "SystemExit": lambda: sys.exit(0),
    "returned nothing": lambda: None,
    "empty list": lambda: [],
    "wrap a side in exact": lambda: np.float64(1) <= 2,
    "returned a quantity": lambda: mean(normal),
    "no truth value": lambda: 0 <= mean(normal) <= 1,
    "write equal": lambda: mean(normal) == 0,
    "write <= or >=": lambda: mean(normal) < 1,
    "no value inside the claim": lambda: math.sqrt(moment(normal, 2)) <= 2,
    "np.sin does not apply": lambda: np.sin(mean(normal)) <= 2,
    "left side is NaN": lambda: exact(math.nan) <= 1,
    "right side is NaN": lambda: mean(normal) <= math.nan,
    "side is NaN": lambda: np.log(mean(normal) - 10) <= 1,
    "draw gave NaN": lambda: mean(lambda rng, n: np.log(normal(rng, n))) <= 1,
    "draw gave an infinite": lambda: mean(lambda rng, n: 1 / (0 * normal(rng, n))) <= 1,
    "must return shape (n, ...)": lambda: mean(lambda rng, n: rng.standard_normal()) <= 1,
    "it returned shape (3,)": lambda: mean(lambda rng, n: rng.standard_normal((n, 3)).sum(axis=0)) <= 9,
    "outside its declared range": lambda: mean(normal, low=0) <= 1,
    "draw of booleans": lambda: probability(normal) <= 0.9,
    "randomness from the `rng`": lambda: mean(lambda rng, n: np.random.default_rng(0).random(n)) <= 0.5,
    "shapes (2,) and (3,)": lambda: exact([1.0, 2.0]) <= np.ones(3),
    "compare all pairs": lambda: exact(np.ones((3, 1))) <= np.ones(3),
    "empty array": lambda: exact(np.ones(0)) <= 1,
    "real number": lambda: exact(1j) <= 1,
    "holds takes a bool": lambda: holds(0.3),
    "symmetric": lambda: psd_leq(np.array([[0.0, 1], [0, 0]]), np.eye(2)),
    "square matrices": lambda: psd_leq(np.eye(2), 3),
    "r must be a positive": lambda: moment(normal, 0) <= 1,
    "needs `limits`": lambda: lesssim(exact(1), 1),
    "the limit is 1e+08": lambda: mean(sample(normal, cost=1e12)) <= 1,
    "2 values of x and 1 of y": lambda: curve("c", [1, 2], [1]) or exact(1) <= 2,
}


@pytest.mark.parametrize("cause", ERRORS)
def test_a_broken_claim_is_an_error_that_names_the_cause(check, cause):
    result = check(ERRORS[cause])
    assert (result.verdict, result.evidence) == ("error", None)
    assert cause in result.message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "missing a required argument: 'd'"),
        ({"given": {"d": st.integers(), "e": st.integers()}}, "unexpected keyword argument 'e'"),
        ({"given": {"d": range(3)}}, "must be a Hypothesis strategy"),
        ({"given": {"d": st.integers(3, 1)}}, "InvalidArgument"),
        ({"given": {"d": st.integers()}, "limits": {"d": [1, 4, 2]}}, "increasing"),
        ({"given": {"d": st.integers()}, "examples": [{"D": 1}]}, "unexpected keyword argument 'D'"),
        ({"given": {"d": st.integers()}, "constant_depends_on": ["K"]}, "not in given"),
    ],
)
def test_arguments_that_do_not_fit_are_an_error(check, options, cause):
    result = check(lambda d: exact(d) <= d + 1, **options)
    assert result.verdict == "error"
    assert cause in result.message


def test_a_decorator_without_an_id_is_refused():
    with pytest.raises(ClaimError, match="needs an id"):
        claim(lambda: None)


def test_an_error_names_its_instance(check):
    result = check(lambda d: exact(1 / (d - 5)) <= 2, {"d": st.integers(1, 9)})
    assert (result.verdict, result.witness) == ("error", {"d": 5})


def ill_conditioned(d):
    raise ConditioningError


EMPTY = {
    "No instance met": lambda d: assume(d < 0) and exact(1) <= 2,
    "Too few instances": lambda d: assume(d == 7) and exact(1) <= 2,
    "No bound could bite": lambda d: probability(lambda rng, n: rng.random(n) < 0.5) <= d,
    "could bite": lambda d: mean(normal) <= math.inf,
    "cannot be steered": lambda d: probability(lambda rng, n: normal(*rng.spawn(1), n) > 9) <= 1e-30,
    "never varied": lambda d: mean(lambda rng, n: 1e13 * (rng.spawn(1)[0].random(n) < 1e-12)) <= 1,
    "unresolved": lambda d: exact(1.0, error=0.5) <= 1.1,
    "had to be set aside": ill_conditioned,
}


@pytest.mark.parametrize("cause", EMPTY)
def test_a_claim_that_says_nothing_is_inconclusive(check, cause):
    result = check(EMPTY[cause], {"d": st.integers(1, 100)})
    assert result.verdict == "inconclusive"
    assert cause in result.message
