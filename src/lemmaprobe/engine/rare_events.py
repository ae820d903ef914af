"""A guard for asymptotic refutations: is the missing mass an event too rare to have been drawn?

No sample shows an event of probability 1e-10. But where that probability is a parameter, moving it
brings the event into view, and the spread of the draws then leaps.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from lemmaprobe.engine.adapter import Rejected
from lemmaprobe.engine.choices import Slot
from lemmaprobe.engine.lab import Lab
from lemmaprobe.engine.trials import Broken, Point, SetAside, Trial

_STEPS = 12
_LEAP = 20


def _walk(slot: Slot, start: Any, stop: Any) -> Iterator[Any]:
    by_factors = start * stop > 0 and not 1 / 50 < start / stop < 50
    values = (np.geomspace if by_factors else np.linspace)(float(start), float(stop), _STEPS)
    return iter(dict.fromkeys(map(slot.clamp, values.tolist())))


def rare_event_nearby(lab: Lab, suspect: Trial, index: int) -> bool:
    n, point = int(min(lab.budget.work / 1000 / suspect.cost, 2**15)), suspect.point
    numbers = [(name, i) for name, i in point.coordinates if point.slots[name][i].ordered]

    def leaps(name: str, i: int, upper: bool) -> bool:
        slot, spread = point.slots[name][i], math.inf
        for value in _walk(slot, point.choices[name][i], slot.end(upper)):
            try:
                moved = Point.of(lab.claim, point.moved({(name, i): value}), fixed=point.fixed)
                trial = Trial(lab.claim, moved, lab.labels).afresh("rare event")
                trial.look(int(min(n, lab.budget.work / 500 / trial.cost + 64)))
                reading = trial.readings[index]
            except (Rejected, SetAside, Broken, IndexError):
                return False
            if not reading.violated and reading.error > _LEAP * spread:
                return True
            if reading.score + 3 * reading.error <= 0 or reading.low == -math.inf:
                return False
            spread = reading.error
        return False

    return n >= 1024 and any(leaps(name, i, upper) for name, i in numbers[:4] for upper in (True, False))
