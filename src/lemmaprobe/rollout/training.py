"""One training loop for all five networks. They differ in the states that they learn and are judged on."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lemmaprobe.rollout.intervals import mean_interval
from lemmaprobe.rollout.linear import Start
from lemmaprobe.rollout.network import Network
from lemmaprobe.rollout.series import Split
from lemmaprobe.rollout.settings import Settings
from lemmaprobe.rollout.states import Predictor, States, roll, rollout_errors

SEE_PROVENANCE = ("SSP", "Z, P")
SECOND_RATE = 0.1  # of the first phase's
CLEAR_GAIN = 0.9  # the two-sided confidence at which a network must beat its linear fit to replace it


@dataclass(frozen=True)
class Lesson:
    # A round's states, from the network so far, the share of the phase done with that round, and a generator.
    states: Callable[[Predictor, float, np.random.Generator], States]
    # Each gives squared errors on the validation part, by origin and depth. The first is the objective.
    exams: tuple[Callable[[Predictor], np.ndarray], ...]


@dataclass(frozen=True)
class Trainer:
    """Trains one seed's networks. They share their first weights, and their training windows."""

    split: Split
    start: Start
    settings: Settings
    seed: int

    def forecasters(self, names: tuple[str, ...] = ("TF", "SS", "SSP")) -> dict[str, Network]:
        """All share a first phase of teacher forcing."""
        settings, window = self.settings, self.settings.window
        held_out = self.split.validation.spread(settings.validation_origins)

        def observed(network: Predictor, _: float, rng: np.random.Generator) -> States:
            return roll(network, self.split.train.draw(settings.origins_per_round, rng), window, False)

        def sampled(network: Predictor, progress: float, rng: np.random.Generator) -> States:
            truth = self.split.train.draw(settings.origins_per_round, rng)
            chance = min(1, progress / settings.ramp) * rng.random((len(truth), 1))
            return roll(network, truth, window, rng.random((len(truth), settings.horizon - 1)) < chance)

        def closed_loop(predict: Predictor) -> np.ndarray:
            return rollout_errors(predict, held_out, window)

        # Chosen by its rollout error alone, TF would learn from its own states through that choice.
        forced = Lesson(observed, (roll(self.start.fit, held_out, window, False).errors, closed_loop))
        shared = self._phase(1, "TF", self._untrained(), forced)
        lessons = {"TF": forced} | dict.fromkeys(("SS", "SSP"), Lesson(sampled, (closed_loop,)))
        return {name: self._phase(2, name, shared, lessons[name]) for name in names}

    def refits(self, teacher: Predictor) -> dict[str, Network]:
        """Fresh networks on the states that `teacher` induces. Their own output is never fed back."""
        pool = self.frozen_training_states(teacher)
        held_out = self.split.validation.spread(self.settings.validation_origins)
        frozen = Lesson(lambda *_: pool, (roll(teacher, held_out, self.settings.window).induced().errors,))
        networks = dict.fromkeys(("Z", "Z, P"), self._untrained())
        for phase in (1, 2):
            networks = {name: self._phase(phase, name, network, frozen) for name, network in networks.items()}
        return networks

    def frozen_training_states(self, teacher: Predictor) -> States:
        truth = self.split.train.spread(self.settings.origins_per_round * self.settings.rounds)
        return roll(teacher, truth, self.settings.window).induced()

    def _untrained(self) -> Network:
        return Network(self.start, self.split.train, self.settings, np.random.default_rng([self.seed, 0]))

    def _phase(self, phase: int, name: str, best: Network, lesson: Lesson) -> Network:
        """Train on from `best`.

        A round replaces it if it has a lower objective, and clearly beats the linear fit in every exam.
        """
        settings = self.settings
        rounds = settings.rounds if phase == 1 else settings.rounds // 2
        first_rate = settings.learning_rate * (1 if phase == 1 else SECOND_RATE)
        network = copy.deepcopy(best)
        network.trained_as, network.sees_provenance = name, name in SEE_PROVENANCE
        objective, linear_errors = lesson.exams[0], [exam(self.start.fit) for exam in lesson.exams]
        least = objective(best).mean()
        for done in range(rounds):
            rng = np.random.default_rng([self.seed, phase, done])
            states = lesson.states(network, (done + 1) / rounds, rng)
            rate = first_rate * (1 + math.cos(math.pi * done / rounds)) / 2
            chosen = np.unravel_index(
                rng.integers(states.targets.size, size=settings.examples_per_round), states.targets.shape
            )
            drawn = states.values[chosen], states.generated[chosen], states.targets[chosen]
            for at in range(0, settings.examples_per_round, settings.batch):
                values, generated, targets = (each[at : at + settings.batch] for each in drawn)
                network.learn(values, generated, targets, rate)
            errors = objective(network)
            if errors.mean() < least:
                results = [errors, *(exam(network) for exam in lesson.exams[1:])]
                if all(map(self._clearly_below, results, linear_errors)):
                    best, least = copy.deepcopy(network), errors.mean()
        return best

    def _clearly_below(self, errors: np.ndarray, others: np.ndarray) -> bool:
        gains = self.split.validation.by_stretch((others - errors).mean(axis=1))
        return mean_interval(gains, CLEAR_GAIN).low > 0
