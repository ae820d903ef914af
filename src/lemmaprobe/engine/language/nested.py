"""An average with a quantity inside its sample, as in probability(X - mean(X) >= t)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial, reduce
from typing import Any

import numpy as np

from lemmaprobe.engine.language.arrays import corners
from lemmaprobe.engine.language.intervals import Array, Interval
from lemmaprobe.engine.language.quantities import Average, Quantity, averages_in

Function = Callable[[Any], Any]


@dataclass
class Given:
    """What the function of such a sample takes: a batch, and values for the inner quantities."""

    batch: Any
    values: Mapping[Quantity, Array] = field(default_factory=dict)
    _computed: dict[Function, Any] = field(default_factory=dict)

    def of(self, function: Function) -> Any:
        """A function of the batch alone is computed once, whatever the values."""
        if function not in self._computed:
            self._computed[function] = function(self.batch)
        return self._computed[function]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Nested(Average):
    inner: tuple[Quantity, ...]
    plain: Function  # the sample as it was before a quantity entered it

    @cached_property
    def inner_averages(self) -> list[Average]:
        return averages_in(leaf for quantity in self.inner for leaf in quantity.leaves())

    @cached_property
    def stand_ins(self) -> list[Average]:
        own = Average(self.source, self.plain, np.array(-np.inf), np.array(np.inf))
        return [own, *(each for average in self.inner_averages for each in average.stand_ins)]

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return self.at_values([np.ones(quantity.shape) for quantity in self.inner]).shape

    def _with(self, function: Function) -> Average:
        return Average(self.source, function, self.low, self.high, self.order, self.boolean, self.tail)

    def at_values(self, values: Sequence[Array]) -> Average:
        """As it would be if the inner quantities had these values."""
        return self.between([Interval(value, value, value) for value in values])[1]

    def between(self, inner: Sequence[Interval]) -> list[Average]:
        """Of the least, the estimated and the most that each draw can be, given the inner intervals."""
        boxes = [(each.low, each.high) for each in inner]
        is_point = all(np.array_equal(*box) for box in boxes)
        settings = [[each.mid for each in inner], *(() if is_point else corners(boxes))]
        latest: Any = None
        untaken: dict[int, np.ndarray] = {}  # the three averages share the work on the latest batch

        def of_batch(end: int, batch: Any) -> np.ndarray:
            nonlocal latest
            if batch is not latest or end not in untaken:
                latest, given, found = batch, Given(batch), []
                for values in settings:
                    given.values = dict(zip(self.inner, values, strict=True))
                    found.append(np.asanyarray(self.function(given)))
                untaken.update(enumerate(self._hull(found)))
            return untaken.pop(end)

        return [self._with(partial(of_batch, end)) for end in range(3)]

    def _hull(self, found: list[np.ndarray]) -> list[np.ndarray]:
        least, most = reduce(np.minimum, found), reduce(np.maximum, found)
        if self.boolean:
            return [least, found[0], most]
        ends, width = [least, found[0], most], 1.0 * most - least
        if np.isfinite(self.low).any() or np.isfinite(self.high).any():
            # A draw may leave its declared range by as much as the inner error explains, and no more.
            explained = (most + width >= self.low) & (least - width <= self.high)
            ends = [np.where(explained, np.clip(end, self.low, self.high), end) for end in ends]
        if self.order:
            nearest = np.clip(0.0, ends[0], ends[2])
            return [nearest, ends[1], np.where(abs(ends[0]) > abs(ends[2]), ends[0], ends[2])]
        return ends
