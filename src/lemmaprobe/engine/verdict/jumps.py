"""A guard for asymptotic refutations: is the missing mass an event too rare to have been drawn?

No sample shows an event of probability 1e-10. But where that probability is a parameter, moving it
brings the event into view, and the spread of the draws then leaps.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from lemmaprobe.engine.estimators.trial import FEWEST_DRAWS, Trial
from lemmaprobe.engine.instances.choices import WIDE, Slot
from lemmaprobe.engine.instances.guard import Broken, Rejected, SetAside
from lemmaprobe.engine.instances.point import Coordinate
from lemmaprobe.engine.search.evaluator import Evaluator
from lemmaprobe.engine.statistics.ledger import Purpose
from lemmaprobe.engine.verdict.shares import Shares

_STEPS = 12  # about one for each power of ten
_LEAP = 20  # of the standard error in one step; a smooth spread grows by less
_MOST_WALKED = 4  # numbers
_FEWEST, _MOST = 2**10, 2**15  # draws at a step: fewer would leap by chance
_CLEARLY = 3  # standard errors inside the bound, at which the violation has ended without a leap


def _walk(slot: Slot, start: Any, stop: Any) -> Iterator[Any]:
    by_factors = start * stop > 0 and not 1 / WIDE < start / stop < WIDE
    values = (np.geomspace if by_factors else np.linspace)(float(start), float(stop), _STEPS)
    return iter(dict.fromkeys(map(slot.clamp, values.tolist())))


def jump_nearby(evaluator: Evaluator, shares: Shares, suspect: Trial, index: int) -> bool:
    n, instance = int(min(shares.jump_look / suspect.cost, _MOST)), suspect.instance
    numbers = [where for where, (slot, _) in instance.coordinates.items() if slot.ordered][:_MOST_WALKED]

    def leaps(where: Coordinate, upper: bool) -> bool:
        (slot, start), spread = instance.coordinates[where], math.inf
        for value in _walk(slot, start, slot.end(upper)):
            try:
                trial = evaluator.apart(instance.moved({where: value}), instance.fixed)
                trial = trial.afresh(Purpose("rare event"))
                trial.look(int(min(n, shares.jump_walk / trial.cost + FEWEST_DRAWS)))
                reading = trial.readings[index]
            except (Rejected, SetAside, Broken, IndexError):
                return False
            if not reading.violated and reading.error > _LEAP * spread:
                return True
            if reading.score + _CLEARLY * reading.error <= 0 or reading.low == -math.inf:
                return False
            spread = reading.error
        return False

    return n >= _FEWEST and any(leaps(where, upper) for where in numbers for upper in (True, False))
