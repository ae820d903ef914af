"""Any law on an interval, as a few atoms that the search moves."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from hypothesis import strategies as st

_RAREST = 1e-9  # the least weight of an atom, against the largest
_EVEN = 3  # the logarithm of a weight rises this fast in the middle of its range, and steeply at the ends


@dataclass(frozen=True, eq=False)
class Law:
    """It takes `values[i]` with probability `weights[i]`. The weights are scaled to add up to 1."""

    values: np.ndarray
    weights: np.ndarray

    def __post_init__(self) -> None:
        values, weights = np.array(self.values, float), np.array(self.weights, float)
        is_valid = values.ndim == 1 and values.shape == weights.shape and np.isfinite([values, weights]).all()
        if not (is_valid and weights.sum() > 0 and weights.min() >= 0):
            raise ValueError("a Law needs a list of finite values, and a weight of 0 or more for each")
        for name, array in (("values", values), ("weights", weights / weights.sum())):
            array.flags.writeable = False
            object.__setattr__(self, name, array)

    @property
    def mean(self) -> float:
        return np.clip(self.weights @ self.values, self.values.min(), self.values.max())

    @property
    def variance(self) -> float:
        return self.weights @ np.subtract.outer(self.values, self.values) ** 2 @ self.weights / 2

    def draw(self, rng: np.random.Generator, shape: int | tuple[int, ...] | None = None) -> Any:
        return rng.choice(self.values, shape, p=self.weights)


def laws(low: float, high: float, atoms: int = 4) -> st.SearchStrategy[Law]:
    """Laws on [low, high] with up to this many atoms. The simplest is a fair coin on the two ends.

    Under k constraints on its moments, an expectation is largest at a law with k + 1 atoms.
    """
    if not -math.inf < low < high < math.inf or atoms < 2:
        raise ValueError(
            f"laws needs finite low < high and 2 or more atoms, got {low!r}, {high!r}, {atoms!r}"
        )

    def law(up: float, down: float, odds: float, others: list[tuple[float, float]]) -> Law:
        shares = np.array([up, 1 - down, *((1 + place) / 2 for place, _ in others)])
        dials = np.array([0.0, odds, *(dial for _, dial in others)])
        weights = np.exp(_EVEN * dials + (-math.log(_RAREST) - _EVEN) * dials**7)
        values, places = np.unique(
            np.clip(low * (1 - shares) + high * shares, low, high), return_inverse=True
        )
        return Law(values, np.bincount(places, np.maximum(weights / weights.max(), _RAREST)))

    share, signed = st.floats(0, 1), st.floats(-1, 1)
    return st.builds(law, share, share, signed, st.lists(st.tuples(signed, signed), max_size=atoms - 2))
