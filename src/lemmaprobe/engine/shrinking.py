"""Making a violating instance as plain as it can be."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from lemmaprobe.engine.adapter import Plan
from lemmaprobe.engine.choices import Slot, rounded
from lemmaprobe.engine.lab import Lab
from lemmaprobe.engine.trials import Point, Trial


def _plainness(slot: Slot, value: Any) -> tuple[int, float]:
    """Lower is plainer: few digits, then near the simplest value."""
    if value == slot.simplest or slot.kind is not float:
        return 0, abs(value - slot.simplest)
    digits = next(digits for digits in range(1, 18) if rounded(value, digits) == value)
    return digits + max(int(-math.log10(abs(value)) - 2.01), 0), abs(value - slot.simplest)


def _plainer(slot: Slot, value: Any, scan: int) -> list[Any]:
    origin = slot.simplest
    if slot.kind is bool:
        return [origin] if value != origin else []
    shares = [0, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 7 / 8, 15 / 16, 1]
    between = [origin + share * (value - origin) for share in shares]
    if slot.kind is int:
        toward = 1 if value > origin else -1
        between += [origin + toward * step for step in range(min(scan, abs(value - origin)))] + [
            value - toward
        ]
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


def _shorter(point: Point) -> Iterator[Plan]:
    """Without a run of a list's elements, long runs first. An element starts at a "more" flag."""
    for name, slots in point.slots.items():
        values = point.choices[name]
        flags = [i for i, slot in enumerate(slots) if slot.kind is bool] + [len(slots)]
        for length in (2**power for power in reversed(range(len(flags).bit_length()))):
            for start, stop in zip(flags[::length], flags[length::length], strict=False):
                if values[start]:
                    yield point.choices | {name: values[:start] + values[stop:]}
        if len(flags) > 2 and flags[0] and values[flags[0]]:  # the elements that min_size forces have no flag
            yield point.choices | {name: values[flags[0] + 1 :]}


def shrink(
    lab: Lab, start: Trial, violates: Callable[[Trial], bool], evaluations: float, work: float
) -> Trial:
    last, limit, best = lab.evaluations + evaluations, lab.work + work, start

    def improve(plans: Iterator[Plan]) -> bool:
        nonlocal best
        for plan in plans:
            if lab.evaluations >= last or (lab.sampled and lab.work >= limit):
                break
            trial = lab.trial(plan, fixed=best.point.fixed)
            if trial and trial.point.key not in visited and violates(trial):
                best = trial
                visited.add(trial.point.key)
                return True
        return False

    def plainer_at(name: str, i: int) -> Iterator[Plan]:
        point = best.point
        if (name, i) in point.coordinates:
            others = _plainer(point.slots[name][i], point.choices[name][i], 8 if lab.sampled else 64)
            yield from (point.moved({(name, i): other}) for other in others)

    visited, before = {start.point.key}, None
    while best is not before:
        before = best
        while improve(_shorter(best.point)):
            pass
        for name, i in best.point.coordinates:
            while improve(plainer_at(name, i)):
                pass
    return best
