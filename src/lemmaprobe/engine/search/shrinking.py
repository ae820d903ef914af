"""Making a violating instance as plain as it can be."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from lemmaprobe.engine.instances.choices import Plan, Slot, rounded
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.instances.point import Coordinate
from lemmaprobe.engine.search.budget import Allowance

_FREE_ZEROS = 2.01  # 0.01 is as plain as 0.1; each further zero counts as a digit
_SCANNED, _SCANNED_SAMPLED = 64, 8  # the simplest integers, which are all tried


def _plainness(slot: Slot, value: Any) -> tuple[int, float]:
    """Lower is plainer: few digits, then near the simplest value."""
    if value == slot.simplest or slot.kind is not float:
        return 0, abs(value - slot.simplest)
    digits = next(digits for digits in range(1, 18) if rounded(value, digits) == value)
    return digits + max(int(-math.log10(abs(value)) - _FREE_ZEROS), 0), abs(value - slot.simplest)


def _plainer(slot: Slot, value: Any, scan: int) -> list[Any]:
    origin = slot.simplest
    if slot.kind is bool:
        return [origin] if value != origin else []
    shares = [0, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 7 / 8, 15 / 16, 1]
    between = [origin + share * (value - origin) for share in shares]
    if slot.kind is int:
        toward = 1 if value > origin else -1
        between += [origin + toward * step for step in range(min(scan, abs(value - origin)))]
        between.append(value - toward)
    else:
        between = [
            origin,
            1.0,
            -1.0,
            *(math.copysign(10.0**-power, value) for power in (1, 3, 6, 9, 12)),
            *(rounded(x, digits) for x in between for digits in (1, 2)),
        ]
        between += [rounded(value, digits) for digits in (3, 4, 6, 9)]
    others = {slot.clamp(x) for x in between}
    plainer = (x for x in others if _plainness(slot, x) < _plainness(slot, value))
    return sorted(plainer, key=lambda x: (_plainness(slot, x), x))


def _shorter(instance: Instance) -> Iterator[Plan]:
    """Without a run of a list's elements, long runs first. An element starts at a "more" flag."""
    for name, slots in instance.slots.items():
        values = instance.choices[name]
        flags = [i for i, slot in enumerate(slots) if slot.kind is bool] + [len(slots)]
        for length in (2**power for power in reversed(range(len(flags).bit_length()))):
            for start, stop in zip(flags[::length], flags[length::length], strict=False):
                if values[start]:
                    yield instance.choices | {name: values[:start] + values[stop:]}
        if len(flags) > 2 and flags[0] and values[flags[0]]:  # the elements that min_size forces have no flag
            yield instance.choices | {name: values[flags[0] + 1 :]}


def shrink(
    start: Instance, violating: Callable[[Plan], Instance | None], allowance: Allowance, sampled: bool
) -> Instance:
    """`violating` gives the instance that a plan builds, if it still violates the claim."""
    best, visited, before = start, {start.key}, None

    def improve(plans: Iterator[Plan]) -> bool:
        nonlocal best
        for plan in plans:
            if allowance.is_spent:
                break
            if (instance := violating(plan)) and instance.key not in visited:
                best = instance
                visited.add(instance.key)
                return True
        return False

    def plainer_at(where: Coordinate) -> Iterator[Plan]:
        if where in best.coordinates:
            others = _plainer(*best.coordinates[where], _SCANNED_SAMPLED if sampled else _SCANNED)
            yield from [best.moved({where: other}) for other in others]

    while best is not before:
        before = best
        while improve(_shorter(best)):
            pass
        for where in best.coordinates:
            while improve(plainer_at(where)):
                pass
    return best
