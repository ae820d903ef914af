"""A worst case that moves along a limit, such as n = 4d."""

from collections.abc import Sequence

from lemmaprobe.engine.instances.choices import Plan
from lemmaprobe.engine.instances.point import Coordinate, Point

_MOVED = 2  # a number that has changed by a smaller factor may only have wandered


def _paces(path: Sequence[Point]) -> dict[Coordinate, float]:
    """The factor by which each moving number has changed from rung to rung."""
    first, last = path[0].coordinates, path[-1].coordinates
    starts = {where: first[where][1] for where, (slot, _) in last.items() if slot.ordered and where in first}
    factors = {where: last[where][1] / start for where, start in starts.items() if start}
    return {w: f ** (1 / (len(path) - 1)) for w, f in factors.items() if f > _MOVED or 0 < f < 1 / _MOVED}


def onward(path: Sequence[Point]) -> list[Plan]:
    """Where it is, and where it is heading."""
    if not path:
        return []
    last = path[-1]
    ahead = {
        w: last.coordinates[w][0].clamp(pace * last.coordinates[w][1]) for w, pace in _paces(path).items()
    }
    return [last.choices, *[last.moved(ahead)] * bool(ahead)]


def runs_out(path: Sequence[Point]) -> bool:
    """Whether it has come to the end of a range. The ratio then levels off only because the range does."""
    last = path[-1].coordinates
    nexts = (
        (last[w][0], last[w][1] * (max(pace, _MOVED) if pace > 1 else min(pace, 1 / _MOVED)))
        for w, pace in _paces(path).items()
    )
    return any(not slot.low <= value <= slot.high for slot, value in nexts)
