import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.neural_network import MLPRegressor

from lemmaprobe.rollout.series import Series, split_in_time
from lemmaprobe.rollout.states import roll
from lemmaprobe.rollout.training import train_forecasters, train_refits

STATES = np.random.default_rng(0).standard_normal((20, 4)).astype(np.float32)
OBSERVED = np.zeros((20, 4), dtype=bool)


def forecasts(series, settings):
    split = split_in_time(series, settings)
    networks = train_forecasters(split, settings, seed=1)
    networks |= train_refits(networks["TF"], split, settings, seed=1)
    return {
        name: [network(STATES, p).tolist() for p in (OBSERVED, ~OBSERVED)]
        for name, network in networks.items()
    }


def test_the_test_part_changes_no_network(autoregression, tiny):
    changed = autoregression.values.copy()
    changed[8000:] = 50 - 3 * changed[8000:]
    assert forecasts(Series("changed", changed), tiny) == forecasts(autoregression, tiny)


def test_provenance_reaches_only_the_networks_that_should_see_it(autoregression, tiny):
    outputs = forecasts(autoregression, tiny)
    assert {name for name, (observed, generated) in outputs.items() if observed != generated} == {
        "SSP",
        "Z, P",
    }
    assert outputs["SS"] != outputs["TF"]


def test_forecasters_are_paired_until_the_schedule_starts(autoregression, tiny):
    outputs = forecasts(autoregression, replace(tiny, rounds=1))
    assert outputs["TF"][0] == outputs["SS"][0] == outputs["SSP"][0]


def test_a_refit_undoes_the_bias_of_its_frozen_teacher(tiny):
    def biased(values, generated):
        return values[:, -1] + 0.5

    split = split_in_time(Series("slow", np.sin(np.arange(5000) / 100)), tiny)
    states = roll(biased, split.test.spread(200), tiny.window).induced()
    refit = train_refits(biased, split, tiny, seed=0)["Z, P"]
    assert states.error_by_depth(refit).mean() < 0.05 * states.error_by_depth(biased).mean()


def test_an_interrupt_stops_the_training(autoregression, tiny, monkeypatch):
    def interrupt(*args, **kwargs):
        raise KeyboardInterrupt

    monkeypatch.setattr(MLPRegressor, "_backprop", interrupt)
    with pytest.raises(KeyboardInterrupt):
        forecasts(autoregression, tiny)
