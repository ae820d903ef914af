"""Where a value lies on a chart's axis, and where the ticks go."""

import math
from dataclasses import dataclass

from lemmaprobe.formatting import format_number

_LARGEST = 1e300  # values are clipped here, so that a range never overflows
_MOST_TICKS = 5


@dataclass(frozen=True)
class Axis:
    """Maps [low, high], which are logarithms on a log axis, to the pixels [start, end]."""

    low: float
    high: float
    log: bool
    start: float
    end: float

    @classmethod
    def covering(cls, values: list[float], log: bool, start: float, end: float) -> "Axis":
        """A log axis spans a factor of four at least, so that noise does not look like growth."""
        places = [_place(value, log) for value in values]
        low, high = min(places), max(places)
        least_span = math.log10(4) if log else max(abs(low), abs(high)) * 1e-3
        if least_span < 1 / _LARGEST:
            least_span = 1
        margin = max(0.05 * (high - low), (least_span - (high - low)) / 2)
        return cls(low - margin, high + margin, log, start, end)

    def pixel(self, value: float) -> float:
        """A value beyond the axis is drawn at its edge."""
        share = (_place(value, self.log) - self.low) / (self.high - self.low)
        return round(self.start + min(max(share, 0), 1) * (self.end - self.start), 1)

    def ticks(self) -> list[tuple[float, str]]:
        values = self._log_ticks() if self.log else _multiples(self.low, self.high)
        return [(self.pixel(value), _label(value)) for value in values]

    def _log_ticks(self) -> list[float]:
        if self.high - self.low > _MOST_TICKS:
            return [10**power for power in _multiples(self.low, self.high) if abs(power) <= 300]
        decades = range(math.floor(self.low), math.ceil(self.high) + 1)
        for leads in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
            values = [lead * 10.0**power for power in decades for lead in leads]
            values = [value for value in values if self.low <= math.log10(value) <= self.high]
            if len(values) <= _MOST_TICKS:
                break
        return values


def _label(value: float) -> str:
    """Short enough to clear the axis title."""
    return {"100000": "1e5", "0.0001": "1e-4"}.get(label := format_number(value, 6), label)


def _place(value: float, log: bool) -> float:
    clipped = min(max(value, 1 / _LARGEST if log else -_LARGEST), _LARGEST)
    return math.log10(clipped) if log else clipped


def _multiples(low: float, high: float) -> list[float]:
    """The multiples of a round step that lie in the range."""
    least_step = (high - low) / (_MOST_TICKS + 1)
    unit = 10.0 ** math.floor(math.log10(least_step))
    step = next(unit * lead for lead in (1, 2, 5, 10, 20) if unit * lead > least_step)
    return [step * k for k in range(math.ceil(low / step), math.floor(high / step) + 1)]
