"""What a failing result says that its bound lacks."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.mutation.repairs import LACKING
from lemmaprobe import Settings, claim, exact, holds, verify
from lemmaprobe.engine.verdict import repair
from lemmaprobe.engine.verdict.power_laws import Measured, fit_law
from lemmaprobe.results import Repair

QUICK = Settings(budget="quick")
TAKEN = "gaussian_length small_ball lower_bound stirling harmonic geometric_wait"
SIZES = [4.0, 16.0, 64.0, 256.0, 1024.0]


def cubes():
    return claim("cubes", given={"n": st.integers(1, 100)})(lambda n: exact(n**3) <= 2 * n)


@pytest.mark.parametrize("case", [c for c in LACKING if c[0].id in TAKEN.split()], ids=lambda c: c[0].id)
def test_the_missing_powers_are_the_true_ones(case):
    false_claim, powers, logarithms = case
    found = verify(false_claim, QUICK).repair
    assert found.powers == pytest.approx(powers, abs=0.05)
    assert found.logarithms == dict.fromkeys(logarithms, 1)
    assert found.factor > 1


def test_the_message_has_the_factor_rounded_down_and_the_power():
    result = verify(cubes(), QUICK)
    assert result.repair.factor == pytest.approx(5000)
    assert result.message.endswith("short by a factor of at least 5000, which grows like n^2.")


def test_only_a_failure_has_a_repair_and_it_may_have_no_factor():
    def verdict_and_repair(body):
        result = verify(claim("c", given={"x": st.floats(1, 2)})(body), QUICK)
        return result.verdict, result.repair

    assert verdict_and_repair(lambda x: exact(x) <= 2) == ("supported", None)
    assert verdict_and_repair(lambda x: exact(x) <= 0) == ("refuted", Repair(None))
    assert verdict_and_repair(lambda x: holds(x < 1.5)) == ("refuted", Repair(None))


def test_a_fault_in_the_fit_costs_only_the_powers(monkeypatch):
    monkeypatch.setattr(repair, "fit_law", lambda points: 1 / 0)
    result = verify(cubes(), QUICK)
    assert (result.verdict, result.repair.powers) == ("refuted", {})


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.floats(0.1, 3), st.floats(-0.5, 3), st.integers(0, 100))
def test_a_power_shows_through_noise_and_a_term_of_lower_order(power, lower, seed):
    noise = 1 + 0.003 * np.random.default_rng(seed).standard_normal(len(SIZES))
    law = fit_law(
        [Measured(x, e * x**power * (1 + lower / x), 0.003) for x, e in zip(SIZES, noise, strict=True)]
    )
    assert law is not None
    assert not law.of_logarithm
    assert law.exponent == pytest.approx(power, abs=0.05)


@pytest.mark.parametrize("ratio", [lambda x: 2 - 1 / x, lambda x: math.exp(x / 100), lambda x: 3.0])
def test_nothing_is_fitted_to_a_plateau_or_an_exponential(ratio):
    assert fit_law([Measured(x, ratio(x), 0.0) for x in SIZES]) is None
