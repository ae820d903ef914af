"""A few draws of one average, on a fixed stream: they tell whether an edit has changed what is simulated."""

from typing import NamedTuple

import numpy as np

from lemmaprobe.engine.estimators.draws import CountingGenerator
from lemmaprobe.engine.estimators.weighted import Steered
from lemmaprobe.engine.language.intervals import Array
from lemmaprobe.engine.language.nested import Nested
from lemmaprobe.engine.language.quantities import Average
from lemmaprobe.engine.statistics.ledger import stream

_MOST_MARGINS = 16
_NUDGE = 1e-6  # stands for the change in a probability that only the margins show


class _Ones(dict[Average, Array]):
    def __missing__(self, average: Average) -> Array:
        return np.ones(average.shape)


class Probe(NamedTuple):
    is_event: bool
    summary: tuple[float | None, float | None]  # the order of a moment, and the tail of a quantile
    values: Array
    margins: Array  # of an event: by how much it happens. They show a moved threshold however rare it is

    @classmethod
    def of(cls, average: Average, n: int) -> "Probe":
        if isinstance(average, Nested):
            average = average.at_values([inner.at(_Ones()) for inner in average.inner])
        rng = CountingGenerator(stream("probe"))
        values = np.array(average.function(average.source.draw(rng, n)), float)
        steered = Steered.of(average, lambda _: None, rng) if average.boolean else None
        margins = steered.margins(min(n, _MOST_MARGINS), rng) if steered else None
        summary = average.order, average.tail
        return cls(average.boolean, summary, values, np.zeros(1) if margins is None else margins)

    def is_same(self, other: "Probe") -> bool:
        pairs = (self.values, other.values), (self.margins, other.margins)
        return self.summary == other.summary and all(np.array_equal(*pair, equal_nan=True) for pair in pairs)

    def rise_from(self, earlier: "Probe") -> Array | None:
        """How much likelier its event is. None unless both are events of one shape."""
        if not (self.is_event and earlier.is_event and self.values.shape == earlier.values.shape):
            return None
        rise = (self.values - earlier.values).mean(axis=0)
        if rise.any() or self.margins.shape != earlier.margins.shape:
            return rise
        return rise + _NUDGE * np.sign(np.nan_to_num(self.margins - earlier.margins).sum())
