import numpy as np
import pytest
from msgspec.structs import replace

from lemmaprobe.rollout.control import PROCESS
from lemmaprobe.rollout.linear import choose_start, examples
from lemmaprobe.rollout.mackey_glass import mackey_glass
from lemmaprobe.rollout.network import Network
from lemmaprobe.rollout.series import Series, split_in_time
from lemmaprobe.rollout.states import roll, rollout_errors
from lemmaprobe.rollout.training import Trainer

STATES = np.random.default_rng(0).standard_normal((20, 4)).astype(np.float32)
OBSERVED = np.zeros((20, 4), dtype=bool)
CHAOS = mackey_glass(3000).values


def trainer(values, settings):
    split = split_in_time(Series("y", values), settings)
    return Trainer(split, choose_start(split, settings), settings, seed=1)


def forecasts(values, settings):
    training = trainer(values, settings)
    networks = training.forecasters()
    networks |= training.refits(networks["TF"])
    return {
        name: [network(STATES, p).tolist() for p in (OBSERVED, ~OBSERVED)]
        for name, network in networks.items()
    }


def test_the_gradients_are_those_of_the_squared_error(tiny):
    training, rng = trainer(CHAOS, tiny), np.random.default_rng(0)
    network = Network(training.start, training.split.train, replace(tiny, hidden=(5, 3)), rng)
    network.sees_provenance = True
    for parameter in network.parameters:
        parameter += rng.normal(size=parameter.shape) / 2
    values, generated, targets = STATES.astype(float), STATES > 0, rng.normal(size=20)
    seen, following = examples(training.split.train, tiny.window)
    unit = np.var(following - training.start.fit(seen))
    for parameter, gradient in zip(
        network.parameters, network.gradients(values, generated, targets), strict=True
    ):
        step = 1e-4 * rng.normal(size=parameter.shape)
        losses = []
        for change in (step, -2 * step):
            parameter += change
            losses.append(np.mean((network(values, generated) - targets) ** 2) / unit / 2)
        assert losses[0] - losses[1] == pytest.approx(2 * np.sum(gradient * step), rel=0.02)


def test_the_test_part_changes_no_network(tiny):
    changed = CHAOS.copy()
    changed[2400:] = 50 - 3 * changed[2400:]
    assert forecasts(changed, tiny) == forecasts(CHAOS, tiny)


def test_provenance_reaches_only_the_networks_that_should_see_it(tiny):
    outputs = forecasts(CHAOS, tiny)
    assert {name for name, (observed, generated) in outputs.items() if observed != generated} == {
        "SSP",
        "Z, P",
    }
    assert outputs["SS"] != outputs["TF"]


def test_forecasters_are_equal_until_the_second_phase(tiny):
    outputs = forecasts(CHAOS, replace(tiny, rounds=1))
    assert outputs["TF"] == outputs["SS"] == outputs["SSP"]


def test_networks_beat_the_linear_fit_on_a_nonlinear_series(tiny):
    training = trainer(CHAOS, replace(tiny, rounds=20))
    truth = training.split.test.spread(500)
    linear = rollout_errors(training.start.fit, truth, tiny.window).mean()
    for network in training.forecasters().values():
        assert rollout_errors(network, truth, tiny.window).mean() < 0.5 * linear


def test_training_that_goes_wrong_leaves_the_linear_fit(tiny):
    training = trainer(CHAOS, replace(tiny, learning_rate=30))
    for network in training.forecasters().values():
        assert network(STATES, OBSERVED).tolist() == training.start.fit(STATES).tolist()


def test_teacher_forcing_learns_nothing_from_its_rollouts(tiny):
    """Here a slope below the best one-step slope of 4/9 has a lower rollout error."""
    values = PROCESS.generate_sample(20_000, distrvs=np.random.default_rng(0).standard_normal)
    settings = replace(tiny, window=2, horizon=3, rounds=20, validation_origins=2000)
    training = trainer(values, settings)
    seen, _ = examples(training.split.train, 2)
    teacher = training.forecasters(("TF",))["TF"]
    assert np.polyfit(seen[:, 0], teacher(seen, OBSERVED), 1)[0] == pytest.approx(4 / 9, abs=0.02)


def test_a_refit_undoes_the_bias_of_its_frozen_teacher(tiny):
    def biased(values, generated):
        return values[:, -1] + 0.5

    training = trainer(CHAOS, tiny)
    states = roll(biased, training.split.test.spread(200), tiny.window).induced()
    assert states.errors(training.refits(biased)["Z, P"]).mean() < 0.25 * states.errors(biased).mean()
