import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import norm

from lemmaprobe.rollout.experiment import probe_accuracy, run_experiment
from lemmaprobe.rollout.findings import headline, limits
from lemmaprobe.rollout.mackey_glass import mackey_glass
from lemmaprobe.rollout.series import Series, split_in_time


def test_errors_match_the_closed_forms_of_an_autoregression(autoregression, tiny):
    results = run_experiment(autoregression, replace(tiny, measured_origins=2000))
    steps = np.arange(1, 7)
    assert results.series.last_value_error == pytest.approx(2 * (1 - 0.8**steps), rel=0.15)
    assert results.series.autoregression_error == pytest.approx(1 - 0.64**steps, rel=0.15)
    for run in results.measurements:
        assert run.rollout["TF"] == pytest.approx(1 - 0.64**steps, rel=0.15)
        for name, errors in run.rollout.items():
            assert run.cross[name][name] == errors[1:]


def test_the_seed_determines_the_result(tiny):
    series = mackey_glass(1500)
    first, again, other = (run_experiment(series, replace(tiny, seed=seed, seeds=2)) for seed in (0, 0, 1))
    assert first == again
    assert len({run.rollout["TF"][0] for run in first.measurements + other.measurements}) == 4


def test_a_random_walk_decides_nothing(tiny):
    walk = Series("walk", np.random.default_rng(0).standard_normal(3000).cumsum())
    results = run_experiment(walk, replace(tiny, seeds=2))
    assert results.measurements[0].rollout["TF"] == pytest.approx(results.series.last_value_error, rel=0.02)
    assert headline(results) == "0 of 4 predictions held; 4 undecided."
    assert limits(results)[0].startswith("TF does no better than repeating the last value")


def test_a_series_that_is_forecast_exactly_gives_ratios_of_one(tiny):
    results = run_experiment(Series("ramp", np.arange(1000.0)), replace(tiny, seeds=2))
    assert {str(ratio) for third in results.bins for ratio in third.over_tf.values()} == {
        "1.000 [1.000, 1.000]"
    }


def test_the_probe_reaches_the_best_accuracy_for_a_planted_shift(tiny):
    rng = np.random.default_rng(0)
    settings = replace(tiny, measured_origins=4000)
    split = split_in_time(Series("noise", rng.standard_normal(20_000)), settings)
    for shift in (0, 1):
        accuracy = probe_accuracy(lambda z, p, mean=shift: rng.normal(mean, size=len(z)), split, settings)
        shifted = np.minimum(np.arange(1, 6), settings.window)
        assert accuracy.mean(axis=0) == pytest.approx(norm.cdf(shift * np.sqrt(shifted) / 2), abs=0.025)
