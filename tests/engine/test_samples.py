"""Arithmetic on samples, quantiles, and `estimate`."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lemmaprobe import estimate, exact, mean, probability, quantile, sample
from lemmaprobe.engine.statistics.quantiles import OrderStatistics
from lemmaprobe.errors import ClaimError

G = sample(lambda rng, n: rng.standard_normal(n))
V = sample(lambda rng, n: rng.standard_normal((n, 3)))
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
    "computed": (exact(2.0) + 1, 3),
}


@pytest.mark.parametrize("name", KNOWN)
def test_an_estimate_holds_its_closed_form_and_is_as_precise_as_asked(name):
    quantity, truth = KNOWN[name]
    low, value, high = estimate(quantity, precision=0.03)
    assert np.all((low <= truth) & (truth <= high))
    assert value == pytest.approx(truth, rel=0.12)


def test_one_seed_gives_one_estimate():
    assert estimate(mean(G**2), seed=1) == estimate(mean(G**2), seed=1) != estimate(mean(G**2), seed=2)


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda: G + V, "two samples do not combine"),
        (lambda: G - mean(G), "a sample is no quantity"),
        (lambda: mean(G) <= G, "a sample is no quantity"),
        (lambda: 0 < G < 1, "no value inside the claim"),
        (lambda: math.sqrt(G), "no value inside the claim"),
        (lambda: np.sum(V), "does not apply"),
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
