"""Indexing and reductions on a quantity, against NumPy on the true values."""

import math
from fractions import Fraction

import numpy as np
import pytest

from lemmaprobe import claim, equal, estimate, exact, mean, moment, probability, psd_leq, sample
from lemmaprobe.engine.estimators.model import Models
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.errors import ClaimError

TRUTH = np.array([[1.0, 2.0, 4.0], [3.0, 7.0, 5.0], [9.0, 6.0, 8.0]])
NOISY = sample(lambda rng, n: TRUTH + rng.normal(size=(n, 1, 1)) + 0.1 * rng.normal(size=(n, 3, 3)))
Q, W = mean(NOISY), np.array([1.0, -2.0, 0.5])
EXPRESSIONS = {
    "slices": lambda q: q[1:] - 0.5 * q[:-1],
    "fancy": lambda q: q[[0, 2], [1, 1]] + q[TRUTH > 7],
    "new axes": lambda q: q[0][:, None] * q[..., 1],
    "sums": lambda q: q.sum() + np.sum(q, axis=0) + q.mean(1) + np.cumsum(q)[:3] + q.cumsum(1)[0],
    "extremes": lambda q: q.max() + np.max(q, axis=1) - np.min(q) * q.min(0),
    "trace": lambda q: np.trace(q) + q.diagonal() + np.diag(q) + np.diag(q[0]).sum(0),
    "vector products": lambda q: W @ q + q @ W + W @ q @ W + q[0] @ q[1] + np.dot(q, [1, 0, 0]),
    "matrix products": lambda q: TRUTH @ q.T + q @ q + np.outer(q[0], W),
    "norms": lambda q: np.linalg.norm(q) + np.linalg.norm(q, 1, 0) + np.linalg.norm(q[0], np.inf),
    "differences": lambda q: np.diff(q) + np.diff(q, axis=0).reshape(3, 2),
    "of a function": lambda q: np.log(q**2 + np.clip(q, 2.5, 6.5)).sum(),
    "a loop": lambda q: sum(row[0] for row in q) * len(q),
}


def reading_of(comparison, draws, seed=0):
    statement = claim("arrays")(lambda: comparison)
    trial = Trial(Models(statement, (seed,)), Instance.of(statement, {}))
    trial.look(1000)
    trial.look(draws)
    return trial.readings[0]


@pytest.mark.parametrize("name", EXPRESSIONS)
def test_it_is_what_numpy_gives(name):
    expression = EXPRESSIONS[name]
    truth = expression(TRUTH)
    assert expression(Q).shape == np.shape(truth)
    assert estimate(expression(exact(TRUTH))).estimate == pytest.approx(truth)
    low, value, high = estimate(expression(Q), precision=0.01)
    assert np.all((low <= truth) & (truth <= high))
    assert value == pytest.approx(truth, rel=0.05, abs=0.02)


def test_entries_of_one_sample_are_paired():
    """The noise that they share cancels, and is ten times the rest."""
    for difference, truth in [(Q[0, 1] - Q[0, 0], 1), (Q.max() - Q.min(), 8), (W @ Q[0] + Q[1, 0] / 2, 0.5)]:
        reading = reading_of(equal(difference, truth), 10_000)
        assert not reading.violated
        assert reading.high * reading.scale < 0.02
        assert reading_of(equal(difference, truth + 0.03), 10_000).violated


@pytest.mark.parametrize(
    ("quantity", "truth"),
    [
        ((moment(NOISY - TRUTH, 2) ** 2).sum(), 9 * 1.01),
        (mean(NOISY - TRUTH).max(), 0),
        (np.square(mean(NOISY - TRUTH)).sum(), 0),
        (probability(NOISY > TRUTH).sum(), 4.5),
    ],
    ids=["moments", "a tied maximum", "a square at 0", "probabilities"],
)
def test_a_true_equality_is_not_violated(quantity, truth):
    assert not any(reading_of(equal(quantity, truth), 2000, seed).violated for seed in range(15))


def test_a_covariance_is_paired_in_the_order_of_matrices():
    x = sample(lambda rng, n: rng.normal(5, 1, (n, 2)))
    covariance = mean(x[:, :, None] * x[:, None, :]) - np.outer(centre := mean(x), centre)
    assert reading_of(psd_leq(covariance, 1.2 * np.eye(2)), 50_000).within(0)
    assert reading_of(psd_leq(covariance, 0.8 * np.eye(2)), 50_000).violated


def test_a_fixed_start_is_known_and_a_rare_jump_is_not_taken_for_one():
    def path(rng, n):
        return np.stack([np.ones(n), 1 + 1e12 * (rng.random(n) < 1e-9), rng.random(n)], axis=1)

    assert reading_of(mean(path)[::2].max() <= 1, 2000).within(1e-6)
    assert not reading_of(mean(path).max() <= 1, 2000).within(1)


def test_fractions_stay_exact():
    assert exact([Fraction(1, 3)] * 3).sum().rational == 1


@pytest.mark.parametrize(
    ("slip", "instead"),
    [
        (lambda: np.linalg.eigvalsh(Q), "np.eigvalsh does not apply to a quantity: index it"),
        (lambda: np.linalg.norm(Q, 2), "psd_leq"),
        (lambda: Q.std(), r"has no \.std"),
        (lambda: Q @ np.ones(2), "cannot multiply shapes"),
        (lambda: Q // 2, "use /"),
        (lambda: np.floor(Q), "round inside the draw"),
        (lambda: round(Q[0, 0]), "round inside the draw"),
        (lambda: math.sqrt(Q[0, 0]), "np.sqrt"),
        (lambda: int(Q[0, 0]), "has no value"),
        (lambda: max(Q[0]), "np.maximum"),
        (lambda: np.array([Q, Q]), "list of comparisons"),
        (lambda: len(Q[0, 0]), "one number"),
        (lambda: Q[Q[0, 0]], "no index"),
        (lambda: Q.__setitem__(0, 1), "cannot be changed"),
        (lambda: TRUTH.copy().__iadd__(Q), r"a = a \+ q"),
        (lambda: Q & Q, r"probability\(A & B\)"),
        (lambda: TRUTH == Q, r"equal\(a, b\)"),
        (lambda: (Q <= 1).all(), "entry by entry"),
        (lambda: np.all(Q <= 1), "entry by entry"),
        (lambda: (Q <= 1) & (Q >= 0), "a list of them"),
    ],
)
def test_an_operation_that_it_lacks_names_what_to_write(slip, instead):
    with pytest.raises(ClaimError, match=instead):
        slip()
