"""Nothing leaves the count in silence, and nothing outside the claim changes its verdict."""

import math
import tracemalloc
import warnings

import numpy as np
import pytest
from hypothesis import strategies as st
from scipy import integrate

from lemmaprobe import Settings, claim, exact, lesssim, mean, sample, verify
from lemmaprobe.errors import ConditioningError
from lemmaprobe.loading.loader import select

UNIT = st.floats(0, 1)


def blind_where(condition):
    def body(**instance):
        if condition(**instance):
            raise ConditioningError
        return exact(1) <= 2

    return body


@pytest.mark.parametrize(
    ("given", "condition", "unseen"),
    [
        ({"x": UNIT, "y": UNIT}, lambda x, y: y > 0.9, "not seen for y from 0.9"),
        ({"x": st.floats(1e-12, 1)}, lambda x: x < 1e-8, "not seen for x from 1e-12"),
        ({"n": st.integers(1, 20), "x": UNIT}, lambda n, x: n == 7, "not seen for n 7:"),
        ({"law": st.sampled_from("abc"), "x": UNIT}, lambda law, x: law == "b", "not seen for law 'b'"),
    ],
)
def test_a_region_that_was_set_aside_is_named(check, given, condition, unseen):
    result = check(blind_where(condition), given)
    assert result.verdict == "inconclusive"
    assert result.message.startswith("It holds for")
    assert unseen in result.message


@pytest.mark.parametrize("condition", [lambda x, y: x == 1, lambda x, y: x == y, lambda x, y: x < 1e-4])
def test_strays_are_counted_and_do_not_weigh(check, condition):
    result = check(blind_where(condition), {"x": UNIT, "y": UNIT})
    assert result.verdict == "supported"
    assert result.instances.set_aside["too ill-conditioned for float64"]


def test_a_region_that_a_strategy_cannot_build_weighs(check):
    result = check(lambda x: exact(x) >= 0, {"x": st.floats(0, 1000).map(math.exp)})
    assert (result.verdict, "overflows" in result.message) == ("inconclusive", True)


def test_a_rung_that_was_set_aside_weighs(check):
    result = check(lambda d: lesssim(exact(np.exp(d)), np.exp(d)), limits={"d": [1, 4, 16, 64, 256, 1024]})
    assert (result.verdict, "not seen for d 1024" in result.message) == ("inconclusive", True)


@pytest.mark.parametrize(("cost", "verdict"), [(1e5, "unbounded"), (9e7, "inconclusive")])
def test_a_costly_case_at_the_rungs_is_looked_at_or_weighs(check, cost, verdict):
    def body(d, dear):
        size, work = (math.sqrt(d) / 2, cost * (d > 4) + 1) if dear else (1.5, 1)
        return lesssim(mean(sample(lambda rng, n: size * rng.uniform(0.9, 1.1, n), work)), 1)

    assert (
        check(body, {"d": st.just(1), "dear": st.booleans()}, limits={"d": [4, 16, 64, 256]}).verdict
        == verdict
    )


def test_a_declared_range_holds_under_a_hidden_constant(check):
    def body(d):
        return lesssim(
            mean(lambda rng, n: rng.random(n) + 1e12 * d * (rng.random(n) < 1e-12), 0, 2e12 * d), 1
        )

    assert check(body, limits={"d": [4, 16, 64, 256]}).verdict != "supported"


def test_a_comparison_that_stays_open_is_not_diluted_by_its_neighbours(check):
    def body(x):
        return [exact(x) <= 2] * 20 + [exact(1.0, error=0.5 * (x > 0.5)) <= 1.1]

    assert check(body, {"x": UNIT}).verdict == "inconclusive"


@pytest.mark.parametrize(
    "ends", [(1.1e308, 1.5e308), (-1.7e308, -1.1e308), (1.1e308, None), (1e-320, 1e-310)]
)
def test_values_stay_in_a_range_at_the_ends_of_float64(check, ends):
    seen = []
    check(lambda x: seen.append(x) or exact(x / ends[0]) <= 1e20, {"x": st.floats(*ends)})
    assert len(set(seen)) > 50
    assert all(ends[0] <= x <= (ends[1] or 1.8e308) for x in seen)


def test_warning_filters_change_no_verdict(check):
    with warnings.catch_warnings(action="error", record=True):
        result = check(lambda: exact(integrate.quad(lambda x: math.sin(1 / x), 0, 1)[0]) <= 1)
    assert result.verdict == "supported"


@pytest.mark.parametrize("bound", [0.4, 0.6])
def test_the_result_counts_every_draw(check, bound):
    drawn = []

    def body(x):
        return mean(lambda rng, n: drawn.append(n) or x * rng.random(n)) <= bound

    assert check(body, {"x": UNIT}).draws == sum(drawn)


def test_a_python_loop_is_costed_by_its_calls(check):
    calls = [0]

    def draw(rng, n):
        calls[0] += 20 * n
        return [sum(rng.random() for _ in range(20)) for _ in range(n)]

    result = check(lambda: mean(draw, 0, 20) <= 10)
    assert result.verdict == "supported"
    assert calls[0] < 25e6 / 50


def test_captured_arrays_do_not_pile_up(check):
    def body(x):
        table = np.full((2000, 500), x)
        return mean(lambda rng, n: table[0, rng.integers(0, 500, n)] * rng.random(n), 0, 1) <= 0.6

    tracemalloc.start()
    try:
        tried = check(body, {"x": UNIT}).instances.tried
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 20 * 8e6 < tried * 8e6 / 2


def test_a_body_may_change_its_arguments(check):
    def body(xs):
        last = xs.pop()
        return mean(lambda rng, n: (sum(xs) + last) * rng.random(n)) <= 1.5

    assert check(body, {"xs": st.lists(UNIT, min_size=3, max_size=3)}).verdict == "supported"


def test_a_rise_of_a_tenth_is_no_growth():
    (entry,) = select(["lemmaprobe/papers/sysid/lemma_4_3.py", "lemma-4.3/sub-gaussian-stable"]).claims
    creeping = claim("creeping", limits={"d": [4, 16, 64, 256]})(
        lambda d: lesssim(exact(1 + min(d, 1000) ** 0.5 / 100), 1)
    )
    assert "unbounded" not in {
        verify(each, Settings(budget="quick")).verdict for each in (entry.claim, creeping)
    }


@pytest.mark.parametrize(("error", "verdict"), [(1e-6, "supported"), (1.0, "inconclusive")])
def test_a_declared_error_at_an_entry_of_zero_is_held_against_the_others(check, error, verdict):
    def body(x):
        return exact(np.array([0, x]), error=np.array([error, 0])) <= np.array([0, 2 * x])

    assert check(body, {"x": st.floats(1, 2)}).verdict == verdict
