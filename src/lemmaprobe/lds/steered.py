"""The sums of a simulation from noise that is already drawn, as it is under a steered generator."""

import numpy as np

from lemmaprobe.engine.steering.ties import like
from lemmaprobe.lds.frame import Frame


def accumulate_from(noise: np.ndarray, frame: Frame) -> tuple[np.ndarray, np.ndarray]:
    """The means of y_t y_tᵀ and of u_t y_tᵀ in each trial, for u of shape trials × m × (T + 1) × d."""
    trials, m, steps, d = noise.shape
    kicks = np.asarray(noise).transpose(2, 0, 1, 3).reshape(steps, -1, d)  # one matrix product for each step
    states = kicks[:-1].copy() if frame.inject is None else kicks[:-1] @ frame.inject.T
    for t in range(1, steps - 1):
        states[t] += states[t - 1] @ frame.step.T
    y = states.transpose(1, 0, 2).reshape(trials, -1, d)
    u = np.asarray(noise)[:, :, 1:].reshape(y.shape)
    samples = m * (steps - 1)
    return like(noise, (y.mT @ y / samples, u.mT @ y / samples))
