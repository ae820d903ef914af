"""The number of trajectories from which eq. 3.3 really holds."""

import math
from bisect import bisect_left
from fractions import Fraction
from functools import cache

import numpy as np

from lemmaprobe import curve
from lemmaprobe.lds import LinearSystem
from lemmaprobe.noise import Cube
from lemmaprobe.strategies import System

from ._risk import excess

_Q = Fraction(1, 20)
_PLOTTED = [1, 2, 4, 8, 16]


def gaussian_onset(d: int, q: Fraction) -> int:
    """For Gaussian noise and T = 1, the least m with m/(m − d − 1) ≤ (1 + q)²."""
    return math.ceil((d + 1) / (1 - (1 + q) ** -2))


def measured_onset(lds: LinearSystem, T: int, q: Fraction) -> int:
    """The least m whose simulated risk is at most (1 + q)²γ_F, by bisection on a fixed random stream."""
    rng, trials = np.random.default_rng(0), 16 + 50_000 // lds.d**3

    def holds(m: int) -> bool:
        return excess(lds.simulate(m, T, trials, rng)).mean() <= ((1 + q) ** 2 - 1) * lds.frobenius_rate(m, T)

    high = 4 * lds.d + 4
    while not holds(high):
        high *= 2
    return bisect_left(range(high), True, lo=high // 2, key=holds)


@cache
def _lines() -> dict[str, list[float]]:
    return {
        "d³/q², which suffices": [float(d**3 / _Q**2) for d in _PLOTTED],
        "Gaussian noise, T = 1 (exact)": [gaussian_onset(d, _Q) for d in _PLOTTED],
        "uniform noise, T = 1": [measured_onset(System().build(d, Cube()), 1, _Q) for d in _PLOTTED],
        "Gaussian random walk, T = 8": [
            measured_onset(System("random-walk").build(d), 8, _Q) for d in _PLOTTED
        ],
    }


def plot_onset() -> None:
    name = f"Where eq. 3.3 starts to hold, at q = {float(_Q)}"
    curve(name, _PLOTTED, _lines(), x_label="d", y_label="trajectories m", log=True)
