"""What the next rung of a limit would cost, from what the last ones did. Nobody has vouched for that size."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from lemmaprobe.engine.search.body_size import Footprint

_LINE = 30  # the work of a line of Python
_CUBIC = 100  # decomposing an n x n matrix takes the work of about n³ over this
_UNSEEN = 1e3  # fewer lines or floats are hidden among the interpreter's own
_HELD_BY_A_DRAW = 12  # a footprint has three draws, each with a few temporary arrays
_MOST_FLOATS = 1e8  # held at once: under a gigabyte
_BATCH = 4e6  # the work of the draws that are made in one call


class Forecast(NamedTuple):
    call: float  # the work of one call of the body, with the Python loops of its draws
    draw: float  # inf if a batch might not fit into memory


def _next(values: Sequence[float], sizes: Sequence[float]) -> float:
    """As a power of the size, or faster if the power has been rising. `sizes` has one entry more."""
    steps = [math.log(b / a) for a, b in pairwise(sizes)]
    powers = [max(math.log(b / a), 0) / step for (a, b), step in zip(pairwise(values), steps, strict=False)]
    *_, before, last = [0.0, 0.0, *powers]
    speeding = min(max(last / before, 1), math.exp(steps[-1])) if before else 1
    return values[-1] * math.exp(min(last * speeding * steps[-1], math.log(_MOST_FLOATS)))


def forecast(sizes: Sequence[float], footprints: Sequence[Footprint], costs: Sequence[float]) -> Forecast:
    """The first footprint is that of the lowest rung, and the others go with the sizes and the draws' costs."""
    base, *later = footprints
    lines, floats = ([max(each[k] - base[k], _UNSEEN) for each in later] for k in range(2))
    held = _next(floats, sizes)
    is_matrix = held / floats[-1] > (sizes[-1] / sizes[-2]) ** 1.5
    work = held * (1 + is_matrix * math.sqrt(held) / _CUBIC) if held < _MOST_FLOATS else math.inf
    call = _LINE * (base.lines + _next(lines, sizes)) + work
    if not costs:
        return Forecast(call, 0.0)
    cost = _next(costs, sizes)
    fits = (held - _UNSEEN) / _HELD_BY_A_DRAW * min(_BATCH / cost, 2**15) < _MOST_FLOATS
    return Forecast(call, max(cost, (work - _UNSEEN) / _HELD_BY_A_DRAW) if fits else math.inf)
