"""One training loop for all five networks. They differ in the states that they see, and in nothing else."""

import copy
import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from lemmaprobe.rollout.series import Split
from lemmaprobe.rollout.settings import Settings
from lemmaprobe.rollout.states import Predictor, States, roll

# Makes states from the network so far, windows of the series, and the schedule's choice of what to feed back.
StateMaker = Callable[[Predictor, np.ndarray, np.ndarray | bool], States]


@dataclass
class Network:
    """A perceptron on (Z, P). Where P is withheld it gets zeros, so that all can start from equal weights."""

    model: MLPRegressor
    sees_provenance: bool

    def __call__(self, values: np.ndarray, generated: np.ndarray) -> np.ndarray:
        return self.model.predict(self._inputs(values, generated))

    def learn(self, values: np.ndarray, generated: np.ndarray, targets: np.ndarray, rate: float) -> None:
        """One pass over the examples."""
        self.model.set_params(learning_rate_init=rate)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            # scikit-learn turns Ctrl-C into a warning, and would carry on with a half-trained network.
            warnings.filterwarnings("error", "Training interrupted")
            try:
                self.model.fit(self._inputs(values, generated), targets)
            except UserWarning as warning:
                raise warning.__context__ or warning from None

    def _inputs(self, values: np.ndarray, generated: np.ndarray) -> np.ndarray:
        return np.hstack([values, generated & self.sees_provenance], dtype=np.float32)


def train_forecasters(split: Split, settings: Settings, seed: int) -> dict[str, Network]:
    def observed(network: Predictor, truth: np.ndarray, _: np.ndarray | bool) -> States:
        return roll(network, truth, settings.window, feed_back=False)

    def sampled(network: Predictor, truth: np.ndarray, feed_back: np.ndarray | bool) -> States:
        return roll(network, truth, settings.window, feed_back)

    return {
        "TF": _train(observed, split, settings, seed, sees_provenance=False),
        "SS": _train(sampled, split, settings, seed, sees_provenance=False),
        "SSP": _train(sampled, split, settings, seed, sees_provenance=True),
    }


def train_refits(teacher: Predictor, split: Split, settings: Settings, seed: int) -> dict[str, Network]:
    """Fresh networks on the states that `teacher` induces. Their own output is never fed back."""

    def frozen(_network: Predictor, truth: np.ndarray, _: np.ndarray | bool) -> States:
        return roll(teacher, truth, settings.window).induced()

    return {
        "Z": _train(frozen, split, settings, seed, sees_provenance=False),
        "Z, P": _train(frozen, split, settings, seed, sees_provenance=True),
    }


def _train(
    make_states: StateMaker, split: Split, settings: Settings, seed: int, sees_provenance: bool
) -> Network:
    """Keep the round that did best on the validation part, on the states that the schedule ends with."""
    rng = np.random.default_rng(seed)
    model = MLPRegressor(
        hidden_layer_sizes=settings.hidden,
        batch_size=settings.batch,
        max_iter=1,
        warm_start=True,
        shuffle=False,  # the examples are drawn in random order
        random_state=seed,
    )
    network = best = Network(model, sees_provenance)
    least_error = math.inf
    held_out = split.validation.spread(settings.validation_origins)
    for done in range(settings.rounds):
        progress = done / settings.rounds
        truth = split.train.draw(settings.origins_per_round, rng)
        feed_back = rng.random((len(truth), settings.horizon - 1)) < progress / settings.ramp
        states = make_states(network, truth, feed_back)
        chosen = np.unravel_index(
            (rng.random(settings.examples_per_round) * states.targets.size).astype(int), states.targets.shape
        )
        rate = settings.learning_rate * (1 + math.cos(math.pi * progress)) / 2
        network.learn(states.values[chosen], states.generated[chosen], states.targets[chosen], rate)
        error = make_states(network, held_out, True).error_by_depth(network).mean()
        if error < least_error:
            best, least_error = copy.deepcopy(network), error
    return best
