"""Measuring one quantity, apart from any claim."""

from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from lemmaprobe.engine.estimators.deep import Reach
from lemmaprobe.engine.estimators.model import Models
from lemmaprobe.engine.estimators.sides import entries_of
from lemmaprobe.engine.estimators.trial import FEWEST_DRAWS, Trial
from lemmaprobe.engine.instances.guard import Broken, SetAside, neutral_process
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.language.claims import claim
from lemmaprobe.engine.language.intervals import Interval
from lemmaprobe.engine.language.quantities import Comparison, as_quantity
from lemmaprobe.engine.search.evaluator import LEAST_GROWTH
from lemmaprobe.errors import ClaimError
from lemmaprobe.formatting import format_interval
from lemmaprobe.settings import BUDGETS

_PRESET = BUDGETS["deep"]  # its depth, and its work as the most to spend
_FIRST_WORK, _EXPLORING = 2e4, 2e7
_SAFETY, _MOST_GROWTH = 1.2, 100  # on the draws that the precision needs
_SHOWN = 6  # entries of an array


class Measurement(NamedTuple):
    """Floats, or arrays. The interval holds with probability 0.999, to the grade of its evidence."""

    low: Any
    estimate: Any
    high: Any

    @classmethod
    def of(cls, interval: Interval) -> "Measurement":
        return cls(*(end if end.ndim else float(end) for end in np.broadcast_arrays(*interval)))

    def entries(self) -> list[str]:
        """The first few, each as `estimate [low, high]`."""
        ends = zip(*(np.ravel(end)[:_SHOWN].tolist() for end in self), strict=True)
        shown = [
            format_interval(Interval(*entry).stored()) if np.isfinite(entry[1]) else str(entry[1])
            for entry in ends
        ]
        return shown + [f"… of shape {np.shape(self.estimate)}"] * (np.size(self.estimate) > _SHOWN)

    def __repr__(self) -> str:
        return f"({', '.join(self.entries())})" if np.ndim(self.estimate) else self.entries()[0]

    def _repr_html_(self) -> str:
        return import_module("lemmaprobe.running.notebook").measurement_html(self)  # by name: a higher layer


def estimate(quantity: Any, precision: float = 0.1, seed: int = 0) -> Measurement:
    """Draw until the standard error is about this share of the quantity, or 20 seconds' work is spent."""
    if not precision > 0:
        raise ClaimError(f"precision must be a positive number, got {precision!r}")
    if isinstance(quantity, Comparison):
        raise ClaimError("estimate takes one quantity: for both sides of a claim, write claim.at(...)")
    measured = claim("estimate")(lambda: as_quantity(quantity) <= 0.0)
    try:
        with neutral_process(), np.errstate(all="ignore"):
            return _measure(Trial(Models(measured, (seed,)), Instance.of(measured, {})), precision)
    except (Broken, SetAside) as error:
        raise ClaimError(str(error)) from error


def _measure(trial: Trial, precision: float) -> Measurement:
    if trial.sampled:
        trial.look(int(max(_FIRST_WORK / trial.cost, FEWEST_DRAWS)))
        trial.deepen(Reach(_PRESET.depth, _EXPLORING, _PRESET.work / 2, audit=True))
    while True:
        entries = entries_of(trial.model, 0, trial.last, rigorous=False, noise=None)
        low, mid, high = entries.gap
        # Near certainty a probability is as precise as its distance from 1, which is the scale there.
        size = np.where(np.abs(mid) > entries.scale, entries.scale, np.abs(mid))
        excess = np.max(np.where(entries.error > 0, entries.error / (precision * size), 0.0))
        wanted = _SAFETY * excess**2 if np.isfinite([low, high]).all() else _MOST_GROWTH
        n = min(
            trial.draws * min(max(wanted, LEAST_GROWTH), _MOST_GROWTH),
            (_PRESET.work - trial.work) / trial.cost,
        )
        if wanted <= _SAFETY or n <= trial.draws:
            return Measurement.of(entries.gap)
        trial.look(int(n))
