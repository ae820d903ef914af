"""The states that a forecaster induces by feeding on its own output."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lemmaprobe.errors import UsageError

ROUNDING = 1e-10  # smaller squared errors count as this: their ratios would only compare rounding

# Maps states Z and provenances P, both n × window and oldest value first, to the n next values.
Predictor = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class States:
    """Arrays over origins × depths. At depth h, h values have been appended to the observed window."""

    values: np.ndarray  # Z
    generated: np.ndarray  # P: for each value of Z, whether a forecaster made it
    targets: np.ndarray  # Y: the true next value

    def induced(self) -> "States":
        """Without depth 0, where nothing has been generated yet."""
        return States(self.values[:, 1:], self.generated[:, 1:], self.targets[:, 1:])

    def errors(self, predict: Predictor) -> np.ndarray:
        """The squared error of the next value."""
        depths = range(self.targets.shape[1])
        forecasts = np.column_stack([predict(self.values[:, h], self.generated[:, h]) for h in depths])
        return _squared(forecasts, self.targets)


def roll(predict: Predictor, truth: np.ndarray, window: int, feed_back: np.ndarray | bool = True) -> States:
    """Step along each row of `truth`, from its first `window` values.

    A step appends the forecast where `feed_back` (origins × (horizon − 1)) is true, and else the true value.
    """
    path = truth[:, :-1].copy()
    generated = np.zeros(path.shape, dtype=bool)
    generated[:, window:] = feed_back
    for now in range(window, path.shape[1]):
        rows, past = generated[:, now], slice(now - window, now)
        if rows.any():
            path[rows, now] = predict(path[rows, past], generated[rows, past])
            if not np.isfinite(path[:, now]).all():
                raise UsageError(f"a rollout overflowed at step {now - window + 1}: pass a smaller --horizon")
    return States(
        sliding_window_view(path, window, axis=1),
        sliding_window_view(generated, window, axis=1),
        truth[:, window:],
    )


def rollout_errors(predict: Predictor, truth: np.ndarray, window: int) -> np.ndarray:
    """The squared error at each origin and step, when every forecast is fed back."""
    states = roll(predict, truth, window)
    last = predict(states.values[:, -1], states.generated[:, -1])
    return _squared(np.column_stack([states.values[:, 1:, -1], last]), states.targets)


def _squared(forecasts: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return np.maximum((forecasts.astype(float) - targets) ** 2, ROUNDING)
