import pytest
from msgspec.structs import replace
from scipy.integrate import quad
from scipy.stats import norm

from lemmaprobe.rollout.control import control_terms, measure_risks, true_risks


def test_the_true_risks_match_a_computation_by_hand():
    """Only Z's older value matters. Its variance and slope are 1 and g at depth 1, and g² and −1 at 2."""
    g = 4 / 9

    def explained(z):
        first, second = norm.pdf(z), norm.pdf(z, scale=g)
        return (z * (g * first - second)) ** 2 / (first + second) / 2

    square, product = (1 + g**2) / 2, (g - g**2) / 2
    expected = [2 * g * product - g**2 * square, product**2 / square, quad(explained, -12, 12)[0], g**2]
    assert 1 - true_risks() == pytest.approx(expected, abs=1e-6)


def test_training_recovers_the_known_terms(tiny):
    settings = replace(tiny, hidden=(32,), rounds=12, examples_per_round=4096, measured_origins=4096)
    terms = control_terms([measure_risks(settings, seed) for seed in range(6)], 0.95)
    assert all(term.recovered and term.interval.low > 0 for term in terms)
    assert terms[3].interval.high < 0.95
