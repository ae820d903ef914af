"""An end of a range that stands for 0 or infinity is a limit that the claim did not declare."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from numbers import Integral
from typing import Any

from lemmaprobe.engine.instances.guard import Rejected, SetAside
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.instances.keys import numbers_in
from lemmaprobe.engine.instances.point import Coordinate
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.language.limits import Limit, declared_limits, is_number
from lemmaprobe.errors import ClaimError

FAR = 100  # a value beyond this, or under its inverse, stands for infinity or 0
_STEP, _RUNGS = 2.5, 4  # as many rungs as test the model, over little more than a power of ten
_MOST_CHOICES = 8  # of one parameter: with more it is an array or a list
_FINEST = 2**50  # steps across the range of a choice


def is_far(value: Any) -> bool:
    """Also beside 1, where 1 - x stands for 0."""
    return is_number(value) and (abs(value) > FAR or 0 < min(abs(value), abs(1 - value)) * FAR < 1)


def _distance(value: float, end: float) -> float:
    """From what the end stands for."""
    return 1 / value if end > FAR else value if end < 1 / FAR else 1 - value


def _value(distance: float, end: Any) -> Any:
    value = _distance(distance, end)
    return round(value) if isinstance(end, Integral) else float(f"{value:.15g}")


class _Number:
    """What one choice of the worst instance sets: a parameter, or a number inside a tuple or an object."""

    def __init__(self, claim: Claim, worst: Instance, where: Coordinate) -> None:
        self._claim, self._worst, self._where = claim, worst, where
        self._slot = slot = worst.coordinates[where][0]
        self._choices = slot.end(False), slot.end(True)
        self._low, self._high = map(self._numbers, self._choices)
        self.names = [name for name, x in self._low.items() if self._high.get(name, x) != x]

    def _numbers(self, choice: Any) -> dict[str, Any]:
        plan = self._worst.moved({self._where: choice})
        return numbers_in(Instance.of(self._claim, plan, fixed=self._worst.fixed).values)

    def rungs(self, name: str, at_end: bool) -> Iterator[list[Any]]:
        """Toward each far end that the worst instance lies at, or else that it does not."""
        ends, own = (self._low[name], self._high[name]), numbers_in(self._worst.values).get(name, 0)
        for end, other in (ends, ends[::-1]):
            if not (is_far(end) and end > 0):
                continue
            if at_end == (own > 0 and 0 < _distance(own, end) < _STEP * _distance(end, end)):
                values = [_value(_distance(end, end) * _STEP**k, end) for k in reversed(range(_RUNGS))]
                if min(ends) <= values[0] <= max(ends) and not self._is_declared(name, end - other):
                    yield values

    def _is_declared(self, name: str, way: float) -> bool:
        limits = (limit for limit in self._claim.parsed_limits if name in limit.rungs[0])
        ends = ((limit.rungs[0][name], limit.rungs[-1][name]) for limit in limits)
        return any(is_number(first) and (last - first) * way > 0 for first, last in ends)

    def limit(self, name: str, values: list[Any]) -> Limit:
        """A number inside a parameter can only be reached through the strategy, and so not past its range."""
        fixed = self._worst.fixed
        if name in self._worst.values:
            return replace(declared_limits({name: values})[0], declared=False, fixed=fixed)
        choices = [self._nearest(name, value) for value in values]
        sizes = declared_limits({name: [self._numbers(choice)[name] for choice in choices]})[0].sizes
        return Limit(name, [{}] * _RUNGS, sizes, False, fixed, [{self._where: choice} for choice in choices])

    def _nearest(self, name: str, value: float) -> Any:
        def choice(step: int) -> Any:
            return self._slot.between(*self._choices, step / _FINEST)

        way = 1 if self._high[name] > self._low[name] else -1
        return choice(
            bisect_left(range(_FINEST), way * value, key=lambda k: way * self._numbers(choice(k))[name])
        )


def undeclared_limits(claim: Claim, worst: Instance, at_end: bool = True) -> Iterator[Limit]:
    """Toward each such end, unless a limit already leads that way. The entries of arrays have none."""
    for name, place in worst.coordinates:
        if name not in claim.constant_depends_on and len(worst.slots[name]) <= _MOST_CHOICES:
            # Its strategy may reject an end or change its shape, and beside 1 floats are too coarse.
            with suppress(Rejected, SetAside, KeyError, ClaimError):
                number = _Number(claim, worst, (name, place))
                for each in number.names[:1]:
                    yield from [number.limit(each, values) for values in number.rungs(each, at_end)]
