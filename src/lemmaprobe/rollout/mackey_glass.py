"""The Mackey–Glass equation x′(t) = 0.2 x(t − 17) / (1 + x(t − 17)¹⁰) − 0.1 x(t), with x = 1.2 for t ≤ 0."""

import numpy as np

from lemmaprobe.rollout.series import Series

GAIN, DECAY, DELAY, HISTORY = 0.2, 0.1, 17, 1.2
STEPS_PER_UNIT = 4
SAMPLE_EVERY = 6
TRANSIENT = 1000


def mackey_glass(length: int = 12_000) -> Series:
    path = integrate(TRANSIENT + SAMPLE_EVERY * (length - 1))
    note = f"Generated without noise: delay {DELAY}, one value every {SAMPLE_EVERY} time units."
    return Series("Mackey–Glass", path[TRANSIENT::SAMPLE_EVERY], (note,))


def integrate(end: int) -> np.ndarray:
    """x(0), x(1), …, x(end), by Runge–Kutta steps with cubic Hermite interpolation of the past."""
    h, lag = 1 / STEPS_PER_UNIT, DELAY * STEPS_PER_UNIT
    path = [HISTORY]
    slopes: list[float] = []
    for step in range(end * STEPS_PER_UNIT):
        past = step - lag
        before = middle = after = HISTORY
        if past >= 0:
            before, after = path[past], path[past + 1]
            middle = (before + after) / 2 + h * (slopes[past] - slopes[past + 1]) / 8
        x = path[-1]
        k1 = _slope(x, before)
        k2 = _slope(x + h * k1 / 2, middle)
        k3 = _slope(x + h * k2 / 2, middle)
        k4 = _slope(x + h * k3, after)
        slopes.append(k1)
        path.append(x + h * (k1 + 2 * k2 + 2 * k3 + k4) / 6)
    return np.array(path[::STEPS_PER_UNIT])


def _slope(now: float, delayed: float) -> float:
    return GAIN * delayed / (1 + delayed**10) - DECAY * now
