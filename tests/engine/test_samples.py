"""Arithmetic on samples, quantiles, and `estimate`."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lemmaprobe import claim, each, estimate, exact, lesssim, mean, moment, probability, quantile, sample
from lemmaprobe.engine.estimators.model import Models
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.statistics.quantiles import OrderStatistics
from lemmaprobe.errors import ClaimError

G = sample(lambda rng, n: rng.standard_normal(n))
V = sample(lambda rng, n: rng.standard_normal((n, 3)))
E = sample(lambda rng, n: rng.exponential(1, n))
KNOWN = {
    "arithmetic": (mean(abs(2 * G - G) / 2 + 1), 1 + 1 / math.sqrt(2 * math.pi)),
    "ufunc": (mean(np.exp(G)), math.exp(0.5)),
    "logic": (
        probability((G > 1) & ~(G >= 2) | (G < -3)),
        stats.norm.cdf(2) - stats.norm.cdf(1) + stats.norm.cdf(-3),
    ),
    "any": (probability((V > 7).any(axis=1)), 3 * stats.norm.sf(7)),
    "all": (probability(np.all(V > 3)), stats.norm.sf(3) ** 3),
    "a lost trace": (
        probability(V.map(lambda v: np.asarray(v).sum(1)) > 12),
        stats.norm.sf(12 / math.sqrt(3)),
    ),
    "each draw broadcasts": (probability(np.array([0.0, 1.0, 2.0]) < G), stats.norm.sf([0, 1, 2])),
    "products": (mean((V @ np.ones(3)) ** 2 + (np.ones(3) @ V)), 3),
    "upper quantile": (quantile(G, 0.9), stats.norm.ppf(0.9)),
    "lower quantile": (quantile(G, 1e-15), stats.norm.ppf(1e-15)),
    "deep quantile": (quantile(V @ np.ones(3), tail=1e-18), math.sqrt(3) * stats.norm.isf(1e-18)),
    "discrete quantile": (
        quantile(lambda rng, n: rng.poisson(20, n), tail=1e-9),
        stats.poisson(20).isf(1e-9),
    ),
    "entries of each draw": (mean(V[:, 0] * V.sum(axis=1) + np.cumsum(V, 1)[..., -1] ** 2), 4),
    "array functions": (mean(np.where(V > 0, V, 0).max(axis=1) ** 0 + np.linalg.norm(V, axis=1) ** 2), 4),
    "products of draws": (mean(V @ V), 3),
    "a part of a batch": (mean(sample(lambda rng, n: {"x": rng.random(n)})["x"]), 0.5),
    "a centred tail": (probability(E - mean(E) >= 2), math.exp(-3)),
    "a rare centred tail": (probability(mean(G) + 6 < G), stats.norm.sf(6)),
    "a central moment": (moment(E - mean(E), 4), math.sqrt(3)),
    "a centred quantile": (quantile(E - mean(E), tail=1e-9), math.log(1e9) - 1),
    "a centred vector": (mean((V + 5 - mean(V + 5)).map(lambda v: (v**2).sum(1))), 3),
    "a standardized tail": (probability(abs(E - mean(E)) > 2 * moment(E - mean(E), 2)), math.exp(-3)),
    "a median inside": (mean(abs(E - quantile(E, 0.5))), math.log(2)),
    "a computed number inside": (probability(exact(1) + 1 < E), math.exp(-2)),
    "computed": (exact(2.0) + 1, 3),
}


@pytest.mark.parametrize("name", KNOWN)
def test_an_estimate_holds_its_closed_form_and_is_as_precise_as_asked(name):
    quantity, truth = KNOWN[name]
    low, value, high = estimate(quantity, precision=0.03)
    assert np.all((low <= truth) & (truth <= high))
    assert value == pytest.approx(truth, rel=0.12)


def test_the_error_of_an_inner_quantity_is_carried():
    """Around an estimated centre, half of a narrow law is nearly all of it or none."""
    low, _, high = estimate(probability(mean(V[:, 0]) < G / 1000), precision=1e3)
    assert low < 0.01 < 0.99 < high
    low, _, high = estimate(probability(exact(0, error=1) < G), precision=1)
    assert low < stats.norm.sf(1) < stats.norm.cdf(1) < high


def test_a_loop_is_a_draw_and_is_followed_into_its_tail():
    low, _, high = estimate(mean(each(lambda rng: (max(rng.random(), rng.random()), 1 + rng.normal()))))
    assert np.all((low < [2 / 3, 1]) & (high > [2 / 3, 1]) & (high - low < 1))
    _, value, _ = estimate(probability(sample(each(lambda rng: rng.normal() + rng.normal())) > 6), 0.3)
    assert value == pytest.approx(stats.norm.sf(math.sqrt(18)), rel=0.9)


def test_a_loop_is_costed_by_its_lines():
    def cost(steps):
        def run(rng):
            x = rng.random()
            for _ in range(steps):
                x = 4 * x * (1 - x)
            return x

        looping = claim("loop")(lambda: mean(each(run)) <= 1)
        return Trial(Models(looping, (0,)), Instance.of(looping, {})).cost

    assert cost(1000) / cost(100) == pytest.approx(10, rel=0.5)


def test_an_event_beyond_a_rare_jump_is_no_likelier_than_the_jump():
    jumps = sample(lambda rng, n: rng.choice([0, 1], (n, 5), p=[1 - 1e-8, 1e-8]).sum(axis=1))
    assert estimate(probability(jumps > 5.5), precision=10).high < 1e-7


def test_one_seed_gives_one_estimate():
    assert estimate(mean(G**2), seed=1) == estimate(mean(G**2), seed=1) != estimate(mean(G**2), seed=2)


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda: G + V, "two samples do not combine"),
        (lambda: lesssim(G, 1), "a sample is no quantity"),
        (lambda: mean(lambda rng: rng.random()), r"write each\(one_run\)"),
        (lambda: each(lambda rng, n: rng.random(n)), "a function of rng alone"),
        (lambda: estimate(mean(each(lambda rng: None))), "returned nothing"),
        (lambda: estimate(mean(each(lambda rng: np.ones(rng.integers(1, 99))))), "one shape"),
        (lambda: G - G.mean(), r"For an expectation, write mean\(X\)"),
        (lambda: estimate(mean(np.diff(G))), "axis 0 of a sample is the batch"),
        (lambda: estimate(mean(V[0])), r"write X\[:, i\]"),
        (lambda: sum(V), "cannot be counted or looped over"),
        (lambda: V.T, r"has no \.T"),
        (lambda: np.dot(V, V), r"write X\.map"),
        (lambda: estimate(mean(V - mean(V), 0, 1), 0.01), "outside its declared range"),
        (lambda: 0 < G < 1, "no value inside the claim"),
        (lambda: math.sqrt(G), "no value inside the claim"),
        (lambda: np.sum(V), "needs an axis"),
        (lambda: estimate(probability((V > 0).any(axis=0))), "axis 0 of a sample is the batch"),
        (lambda: quantile(G), "one of q and tail"),
        (lambda: quantile(G, 95), "between 0 and 1"),
        (lambda: estimate(mean(G), precision=0), "precision"),
    ],
)
def test_a_wrong_use_is_named(slip, cause):
    with pytest.raises(ClaimError, match=cause):
        slip()


@given(st.integers(20, 3000), st.floats(0.001, 0.5), st.sampled_from([0.05, 1e-7]))
def test_the_ends_of_a_quantile_are_the_order_statistics_that_the_binomial_law_allows(n, tail, alpha):
    total = OrderStatistics(n, (), tail)
    for batch in np.array_split(-np.arange(1.0, n + 1), 3):
        total.add(batch)  # the k-th largest is -k
    with np.errstate(all="ignore"):
        low, _, high = total.estimate(alpha).interval
    above = stats.binom(n, tail)
    assert low == -math.inf or above.sf(-low - 1) <= alpha < above.sf(-low - 2)
    assert above.cdf(0) > alpha if high == math.inf else above.cdf(-high - 1) <= alpha < above.cdf(-high)


@pytest.mark.parametrize(
    "coins", [lambda rng, n: rng.binomial(10, 0.5, n), lambda rng, n: (rng.random((n, 10)) < 0.5).sum(1)]
)
def test_a_tie_means_what_it_says_on_paper(coins):
    low, _, high = estimate(probability(lambda rng, n: coins(rng, n) / 10 - 0.5 >= 0.1), precision=0.02)
    assert stats.binom(10, 0.5).sf(6) < low <= stats.binom(10, 0.5).sf(5) <= high
