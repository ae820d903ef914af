"""A forecaster that adds a ReLU perceptron's correction to a linear fit.

The perceptron is written out because it must start at exactly zero and keep its optimizer between rounds,
and scikit-learn's does neither.
"""

import math
from itertools import pairwise

import numpy as np

from lemmaprobe.rollout.linear import Start, examples, level_and_changes
from lemmaprobe.rollout.series import Part
from lemmaprobe.rollout.settings import Settings
from lemmaprobe.rollout.states import ROUNDING

CLIP = 4  # standard deviations: the correction stays bounded wherever the series goes
MEAN_DECAY, SQUARE_DECAY = 0.9, 0.99  # Adam's


class Network:
    """Until it learns it equals its start, and P has no effect on it."""

    def __init__(self, start: Start, train: Part, settings: Settings, rng: np.random.Generator) -> None:
        self.linear = start.fit
        self.trained_as: str | None = None
        self.sees_provenance = False

        values, targets = examples(train, settings.window)
        basis = level_and_changes(settings.window, start.uses_level)
        features = values @ basis
        spread = np.sqrt(features.var(axis=0) + ROUNDING)
        self._basis = np.float32(basis / spread)
        self._centre = np.float32(features.mean(axis=0) / spread)
        self._unit = math.sqrt(np.var(targets - self.linear(values)) + ROUNDING)

        sizes = [basis.shape[1], *settings.hidden]
        hidden = [rng.normal(size=(a, b)) * math.sqrt(2 / max(a, 1)) for a, b in pairwise(sizes)]
        self._weights = [each.astype(np.float32) for each in (*hidden, np.zeros((sizes[-1], 1)))]
        self._biases = [np.zeros(each.shape[1], np.float32) for each in self._weights]
        self._provenance_weights = np.zeros((settings.window, sizes[1]), np.float32)
        self._moments = [(np.zeros_like(each), np.zeros_like(each)) for each in self.parameters]
        self._steps = 0

    @property
    def parameters(self) -> list[np.ndarray]:
        return [*self._weights, *self._biases, self._provenance_weights]

    def __call__(self, values: np.ndarray, generated: np.ndarray) -> np.ndarray:
        return self.linear(values) + self._unit * self._layers(values, generated)[-1][:, 0]

    def learn(self, values: np.ndarray, generated: np.ndarray, targets: np.ndarray, rate: float) -> None:
        """One step of Adam."""
        self._steps += 1
        rate *= math.sqrt(1 - SQUARE_DECAY**self._steps) / (1 - MEAN_DECAY**self._steps)
        gradients = self.gradients(values, generated, targets)
        for parameter, gradient, (mean, square) in zip(
            self.parameters, gradients, self._moments, strict=False
        ):
            mean += (1 - MEAN_DECAY) * (gradient - mean)
            square += (1 - SQUARE_DECAY) * (gradient * gradient - square)
            parameter -= rate * mean / (np.sqrt(square) + 1e-8)

    def gradients(self, values: np.ndarray, generated: np.ndarray, targets: np.ndarray) -> list[np.ndarray]:
        """Of half the mean squared error over the linear fit's, for each of the `parameters` in use."""
        *inputs, output = self._layers(values, generated)
        wanted = ((targets - self.linear(values)) / self._unit).astype(np.float32)
        slopes = [(output - wanted[:, None]) / len(wanted)]
        for weights, layer in zip(self._weights[:0:-1], inputs[:0:-1], strict=True):
            slopes.insert(0, np.dot(slopes[0], weights.T) * (layer > 0))
        ones = np.ones_like(wanted)
        return [
            *(layer.T @ slope for layer, slope in zip(inputs, slopes, strict=True)),
            *(ones @ slope for slope in slopes),
            *([generated.astype(np.float32).T @ slopes[0]] if self.sees_provenance else []),
        ]

    def _layers(self, values: np.ndarray, generated: np.ndarray) -> list[np.ndarray]:
        """The input, each hidden layer, and the output."""
        layers = [np.clip(values @ self._basis - self._centre, -CLIP, CLIP)]
        total = layers[0] @ self._weights[0] + self._biases[0]
        if self.sees_provenance:
            total += generated.astype(np.float32) @ self._provenance_weights
        for weights, bias in zip(self._weights[1:], self._biases[1:], strict=True):
            layers.append(np.maximum(total, np.zeros_like(total), out=total))  # a scalar 0 is slower
            total = layers[-1] @ weights
            total += bias
        return [*layers, total]
