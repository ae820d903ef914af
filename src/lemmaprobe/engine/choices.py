"""The choices that a strategy makes: their ranges, and ways to pick and move them."""

import math
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

# Where a strategy leaves an end open, the search goes this far.
INTEGER_REACH = 10_000
FLOAT_REACH = 1e9


class Slot(NamedTuple):
    """The range of one choice. A bool has its chance of True, and a string its own sampler."""

    kind: type
    low: Any
    high: Any
    chance: float = 0.5
    open_ended: bool = False

    @property
    def simplest(self) -> Any:
        return self.clamp(0)

    @property
    def wide(self) -> bool:
        """Whether the range is better crossed by factors than by steps."""
        return self.open_ended or self.high > 50 * self.low > 0 or self.low < 50 * self.high < 0

    @property
    def ordered(self) -> bool:
        """Whether neighbouring values are alike. A short range of integers may be a list of options."""
        return self.kind is float or self.high - self.low >= 12

    def clamp(self, value: Any) -> Any:
        value = min(max(value, self.low), self.high)
        return round(value) if self.kind is int else self.kind(value)

    def end(self, upper: bool) -> Any:
        """A corner. An end that only excludes 0 is taken at a size that arithmetic survives."""
        value, other = (self.high, self.low) if upper else (self.low, self.high)
        return self.clamp(1e-12 * other) if 0 < abs(value) < 1e-305 else value

    def at(self, share: float) -> Any:
        if self.kind is float:
            return self.clamp((1 - share) * self.low + share * self.high)
        return self.clamp(self.low + int(share * (self.high - self.low + 1)))

    def place(self, value: Any) -> float:
        """Where a value lies in the range, from 0 to 1."""
        if self.high == self.low:
            return 0.0
        if not self.wide:
            return float((value / 2 - self.low / 2) / (self.high / 2 - self.low / 2))
        unit = max(abs(self.simplest), 1e-300) if self.simplest else 1.0
        low, here, high = (
            math.asinh(min(max(x / unit, -1e300), 1e300)) for x in (self.low, value, self.high)
        )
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
    elif near < 1e-305:
        near = min(far, 1.0) * (1e-3 if random.random() < 0.85 else 1e-18)
    if slot.open_ended and random.random() < 0.85:
        far = min(far, 100 * max(near, 1))
    size = math.exp(random.uniform(math.log(near), math.log(far))) if near > 0 and far > 0 else 0.0
    return slot.clamp(-size if negative else size)


def scattered(random: Random) -> Fill:
    """A mixture of uniform values, magnitudes, ends, near-ends and round numbers."""

    def fill(slot: Slot) -> Any:
        if slot.kind is bool:
            return random.random() < slot.chance
        way = random.random()
        if slot.low == slot.high or not slot.ordered:
            return slot.at(way)
        if way < 0.08:
            return slot.end(way < 0.04)
        if slot.open_ended or way < (0.6 if slot.wide else 0.26):
            return _by_magnitude(slot, random)
        if way > 0.96:
            return slot.at(1 - 10 ** random.uniform(-4, -1))
        value = slot.at(random.random())
        return slot.clamp(rounded(value, random.choice((1, 2)))) if way > 0.88 else value

    return fill


def shifted(slot: Slot, value: Any, step: float, by_factor: bool) -> Any:
    """Move by a signed share of the range, or by a factor that grows with the step."""
    if by_factor and value:
        decades = min(math.log(abs(slot.high / slot.low)), 600) if slot.low * slot.high > 0 else 12
        moved = value * math.exp(math.copysign(max(abs(decades), 3), value) * min(max(step, -1), 1))
    else:
        moved = value + step * (max(abs(value), 1) if slot.open_ended else slot.high - slot.low)
    if slot.kind is int and abs(moved - value) < 1:
        moved = value + math.copysign(1, step)
    return slot.clamp(moved)
