"""Whether a violation is an artefact of the floating-point arithmetic in a claim's own code.

The claim is a black box, so it is run again: with the processor rounding up and down, at
neighbouring floats, and further from a tiny argument. A real violation is calm under all three.
"""

import ctypes
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import pairwise

import numpy as np

from lemmaprobe.engine.adapter import Plan
from lemmaprobe.engine.trials import Point

Gap = Callable[[Plan], float]  # left - right at an instance; NaN where there is none
Floats = dict[tuple[str, int], tuple[float, float]]

_EPS = sys.float_info.epsilon
_ABSORBED = 3e-7  # below this, x^2 nearly vanishes beside 1
_LADDER = np.concatenate([np.geomspace(1e-20, 1e-9, 12), np.geomspace(5e-9, 3e-6, 22)])
_OFFSETS = np.geomspace(1e-4, 1, 18)
_MODES = (0x400, 0x800, 0x400000, 0x800000, 0x100, 0x200)  # up and down on x86, Arm and Windows


@contextmanager
def _rounding(mode: int) -> Iterator[None]:
    library = _c_library()
    library.fesetround(mode)
    try:
        yield
    finally:
        library.fesetround(0)


@cache
def _c_library() -> ctypes.CDLL:
    return ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)


@cache
def directed_modes() -> list[int]:
    """The modes that really round up or down on this machine."""
    modes, tiny = [], _EPS / 8
    for mode in _MODES:
        with _rounding(mode):
            if 1 + tiny > 1 or -1 - tiny < -1:
                modes.append(mode)
    return modes[:2]


def _directed_noise(gap: Gap, point: Point, seen: float) -> float:
    others = []
    for mode in directed_modes():
        with _rounding(mode):
            others.append(gap(point.choices))
    return max(
        (abs(other - seen) for other in others if other != seen and not math.isnan(other)), default=0.0
    )


def _floats(point: Point) -> Floats:
    """Each float choice as the nearest of -1, 0 and 1, and its distance from there."""
    values = {(name, i): point.choices[name][i] for name, i in point.coordinates}
    floats = {where: x for where, x in values.items() if isinstance(x, float) and x}
    anchors = {
        where: math.copysign(1, x) if 0 < abs(abs(x) - 1) < 0.5 else 0.0 for where, x in floats.items()
    }
    return {where: (anchors[where], x - anchors[where]) for where, x in floats.items()}


def _wobble(gap: Gap, point: Point, floats: Floats, seen: float, widest: float) -> float:
    """How much the gap goes back and forth over neighbours that a smooth function would take in stride."""
    reaches = {where: min(max(200 * _EPS / x / x, 1e-7), widest) for where, (_, x) in floats.items()}
    for (name, i), (anchor, x) in floats.items():
        if anchor + x == point.slots[name][i].clamp(anchor + x * (1 + reaches[name, i])):
            reaches[name, i] = -min(reaches[name, i], 0.9)  # at the end of its range

    def beside(offset: float) -> float:
        return gap(
            point.moved({w: anchor + x * (1 + reaches[w] * offset) for w, (anchor, x) in floats.items()})
        )

    if all(abs(beside(offset) - seen) < seen / 100 for offset in (0.013, 0.29, 1.0)):
        return 0.0
    gaps = map(beside, _OFFSETS.tolist())
    steps = [b - a for a, b in pairwise(filter(math.isfinite, gaps)) if a != b]
    turns = sum((a > 0) != (b > 0) for a, b in pairwise(steps))
    return sum(map(abs, steps)) - abs(sum(steps)) if turns >= 2 else 0.0


def _ends_in_a_jump(gap: Callable[[float], float], size: float) -> bool:
    """Whether the violation at a tiny argument stops abruptly, or comes back, while that is still tiny."""
    ladder = [size, *_LADDER[size < _LADDER].tolist()]
    stop = next((step for step, x in enumerate(ladder) if step and not gap(x) > 0), None)
    if stop is None:
        return False
    inside, outside = ladder[stop - 1 : stop + 1]
    coarse = min(gap(inside) - gap(outside), 1e3 * gap(inside))
    for _ in range(28):
        middle = math.sqrt(inside) * math.sqrt(outside)
        inside, outside = (middle, outside) if gap(middle) > 0 else (inside, middle)
    return not gap(inside) - gap(outside) < 1e-4 * coarse or any(gap(x) > 0 for x in ladder[stop + 1 :][:12])


def _absorbed(gap: Gap, point: Point, floats: Floats) -> bool:
    tiny = sorted(
        (where for where, (_, x) in floats.items() if abs(x) < _ABSORBED), key=lambda w: abs(floats[w][1])
    )

    def along(group: list[tuple[str, int]]) -> Callable[[float], float]:
        return lambda size: gap(
            point.moved({w: floats[w][0] + math.copysign(size, floats[w][1]) for w in group})
        )

    groups = [[where] for where in tiny[:3]] + ([tiny] if len(tiny) > 1 else [])
    return any(_ends_in_a_jump(along(group), abs(floats[group[0]][1])) for group in groups)


def rounding_noise(gap: Gap, point: Point, sampled: bool, against_zero: bool) -> float | None:
    """The size of the rounding error, if it explains the violation at this point.

    A sampled gap uses the same draws at every call, and jumps as they cross thresholds.
    """
    seen, floats = gap(point.choices), _floats(point)
    if not seen > 0:
        return None
    noise = _directed_noise(gap, point, seen)
    if noise * (3 if sampled else 300) >= seen:
        return noise
    if against_zero and 2**-62 < seen < 1e-12 and math.frexp(seen)[0] * 2**8 % 1 == 0:
        return seen  # a few units in the last place of a number near 1, by chance the same in every mode
    near_anchor = any(abs(x) < 5e-4 for _, x in floats.values())
    for widest in (1e-7, 3.0)[: bool(floats) + near_anchor]:
        noise = _wobble(gap, point, floats, seen, widest)
        if 4 * noise >= seen:
            return noise
    return math.inf if _absorbed(gap, point, floats) else None
