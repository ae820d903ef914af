"""The choices that a strategy makes: their ranges, and ways to pick and move them."""

import math
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from lemmaprobe.engine.language.intervals import HUGE, TINY

Plan = Mapping[str, Sequence[Any]]  # the choices wanted for each parameter

# Where a strategy leaves an end open, the search goes this far.
INTEGER_REACH = 10_000
FLOAT_REACH = 1e9
WIDE = 50  # the ratio of two ends from which uniform values would miss the smaller sizes
NEXT_TO_ZERO = 1e-305  # an end below this only excludes 0
_SMALL_END = 1e-12  # of the other end: such an end is taken at this size, which arithmetic survives
_OPTIONS = 12  # fewer integers than this may number a list of options
USUALLY = 0.85  # a draw by magnitude keeps to everyday sizes this often:
_EVERYDAY_SMALL, EVERYDAY_LARGE = 1e-3, 100
_SMALLEST = 1e-18  # and otherwise goes down to where 1 + x is 1
_NEAR_END = (-4, -1)  # powers of ten: how far below the upper end a value near it lies
# A scattered choice is made in the first of these ways whose number a uniform draw stays under.
_ENDS, _MAGNITUDES, _WIDE_MAGNITUDES, _UNIFORM, _ROUND = 0.08, 0.26, 0.6, 0.88, 0.96
_MOST_CELLS = 400  # of an array, that are set one by one
_LONG_LISTS, _GOING_ON = 0.3, 0.95  # how often, and the chance of each further element then
_LOG_WIDTHS = (3, 12, 600)  # a whole step's factor, in logarithms: least, across 0, and short of overflow


class Slot(NamedTuple):
    """The range of one choice. A bool has its chance of True.

    Hypothesis fills an array cell by cell: whether to go on, which cell, and its value. For the first two,
    `cell` is the number of cells so far.
    """

    kind: type
    low: Any
    high: Any
    chance: float = 0.5
    open_ended: bool = False
    cell: int | None = None

    @property
    def is_free(self) -> bool:
        return self.low < self.high and self.cell is None

    @property
    def simplest(self) -> Any:
        return self.clamp(0)

    @property
    def wide(self) -> bool:
        """Whether the range is better crossed by factors than by steps."""
        return self.open_ended or self.high > WIDE * self.low > 0 or self.low < WIDE * self.high < 0

    @property
    def ordered(self) -> bool:
        """Whether neighbouring values are alike. A short range of integers may be a list of options."""
        return self.kind is float or self.high - self.low >= _OPTIONS

    def clamp(self, value: Any) -> Any:
        value = min(max(value, self.low), self.high)
        return round(value) if self.kind is int else self.kind(value)

    def end(self, upper: bool) -> Any:
        """A corner."""
        value, other = (self.high, self.low) if upper else (self.low, self.high)
        return self.clamp(_SMALL_END * other) if 0 < abs(value) < NEXT_TO_ZERO else value

    def at(self, share: float) -> Any:
        if self.kind is float:
            return self.clamp((1 - share) * self.low + share * self.high)
        return self.clamp(self.low + int(share * (self.high - self.low + 1)))

    def beside(self, value: float, share: float, by_factors: bool) -> float:
        """A signed share of the range further on, or of the range of sizes."""
        if not by_factors:
            return self.clamp(value + share * self.high - share * self.low)
        low, here, high = map(self._size, (self.low, value, self.high))
        return self.clamp(self.unit * math.sinh(here + share * (high - low)))

    def between(self, start: Any, stop: Any, share: float) -> Any:
        """A share of the way from one value to another, by magnitude in a wide range."""
        if not self.wide or start == stop:
            return self.clamp((1 - share) * start + share * stop)
        return self.clamp(self.unit * math.sinh((1 - share) * self._size(start) + share * self._size(stop)))

    @property
    def unit(self) -> float:
        return max(abs(self.simplest), TINY) if self.simplest else 1.0

    def _size(self, value: float) -> float:
        return math.asinh(min(max(value / self.unit, -HUGE), HUGE))

    def place(self, value: Any) -> float:
        """Where a value lies in the range, from 0 to 1."""
        if self.high == self.low:
            return 0.0
        if not self.wide:
            return float((value / 2 - self.low / 2) / (self.high / 2 - self.low / 2))
        low, here, high = map(self._size, (self.low, value, self.high))
        return (here - low) / (high - low)


Fill = Callable[[Slot], Any]


def simplest(slot: Slot) -> Any:
    return slot.simplest


def corner(upper: Callable[[], bool]) -> Fill:
    return lambda slot: slot.end(upper())


def level(share: float, random: Random) -> Fill:
    """Every number at the same place in its range: ties are where many inequalities are tight."""
    return lambda slot: random.random() < slot.chance if slot.kind is bool else slot.at(share)


def rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits - 1}e}")


def _by_magnitude(slot: Slot, random: Random) -> Any:
    negative = slot.low < 0 and (slot.high <= 0 or random.random() < 0.5)
    far = abs(slot.low if negative else slot.high)
    near = abs(slot.simplest)
    if slot.kind is int:
        near = max(near, 1)
    elif near < NEXT_TO_ZERO:
        near = min(far, 1.0) * (_EVERYDAY_SMALL if random.random() < USUALLY else _SMALLEST)
    if slot.open_ended and random.random() < USUALLY:
        far = min(far, EVERYDAY_LARGE * max(near, 1))
    size = math.exp(random.uniform(math.log(near), math.log(far))) if near > 0 and far > 0 else 0.0
    return slot.clamp(-size if negative else size)


def dense(fill: Fill) -> Fill:
    """Every cell of an array gets a value of its own. Left alone, Hypothesis repeats one in most."""

    def every_cell(slot: Slot) -> Any:
        if slot.cell is None or slot.cell >= _MOST_CELLS:
            return fill(slot)
        return True if slot.kind is bool else slot.clamp(slot.cell)

    return every_cell


def lengthy(fill: Fill, random: Random) -> Fill:
    """Now and then, lists run long. Left alone, they stop a few elements past their least size."""
    is_long = random.random() < _LONG_LISTS
    return lambda slot: (
        random.random() < _GOING_ON if is_long and slot.kind is bool and slot.is_free else fill(slot)
    )


def scattered(random: Random) -> Fill:
    """A mixture of uniform values, magnitudes, ends, near-ends and round numbers."""

    def fill(slot: Slot) -> Any:
        if slot.kind is bool:
            return random.random() < slot.chance
        way = random.random()
        if slot.low == slot.high or not slot.ordered:
            return slot.at(way)
        if way < _ENDS:
            return slot.end(way < _ENDS / 2)
        if slot.open_ended or way < (_WIDE_MAGNITUDES if slot.wide else _MAGNITUDES):
            return _by_magnitude(slot, random)
        if way > _ROUND:
            return slot.at(1 - 10 ** random.uniform(*_NEAR_END))
        value = slot.at(random.random())
        return slot.clamp(rounded(value, random.choice((1, 2)))) if way > _UNIFORM else value

    return fill


def shifted(slot: Slot, value: Any, step: float, by_factor: bool) -> Any:
    """Move by a signed share of the range, or by a factor that grows with the step."""
    if by_factor and value:
        least, across_zero, most = _LOG_WIDTHS
        width = min(math.log(abs(slot.high / slot.low)), most) if slot.low * slot.high > 0 else across_zero
        moved = value * math.exp(math.copysign(max(abs(width), least), value) * min(max(step, -1), 1))
    else:
        moved = value + step * (max(abs(value), 1) if slot.open_ended else slot.high - slot.low)
    if slot.kind is int and abs(moved - value) < 1:
        moved = value + math.copysign(1, step)
    return slot.clamp(moved)
