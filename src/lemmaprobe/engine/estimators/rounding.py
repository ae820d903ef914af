"""Whether a violation is an artefact of the floating-point arithmetic in a claim's own code.

The claim is a black box, so it is run again: with the processor rounding up and down, at
neighbouring arguments, and further from a tiny argument. A real violation is calm under all three.
"""

import math
import sys
from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np

from lemmaprobe.engine.estimators.processor import directed_modes, rounding_mode
from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.instances.choices import Plan
from lemmaprobe.engine.instances.instance import Instance

Gap = Callable[[Plan], float]  # left - right at an instance; NaN where there is none
Floats = dict[tuple[str, int], tuple[float, float]]

_EPS = sys.float_info.epsilon
_ABSORBED = 3e-7  # below this, x^2 nearly vanishes beside 1
_LADDER = np.concatenate([np.geomspace(1e-20, 1e-9, 12), np.geomspace(5e-9, 3e-6, 22)])
_OFFSETS = np.geomspace(1e-4, 1, 18)


def _directed_shifts(gap: Gap, instance: Instance, seen: float) -> list[float]:
    others = []
    for mode in directed_modes():
        with rounding_mode(mode):
            others.append(gap(instance.choices))
    return [0.0 if other == seen else abs(other - seen) for other in others if not math.isnan(other)]


def _back_and_forth(gaps: Iterable[float]) -> float:
    steps = [b - a for a, b in pairwise(filter(math.isfinite, gaps)) if a != b]
    turns = sum((a > 0) != (b > 0) for a, b in pairwise(steps))
    return sum(map(abs, steps)) - abs(sum(steps)) if turns >= 2 else 0.0


def _wobble_at_large_arguments(gap: Gap, instance: Instance) -> float:
    """Large terms that cancel round alike in every mode, but not alike for smaller arguments."""
    numbers = {
        (n, i): instance.choices[n][i] for n, i in instance.coordinates if instance.slots[n][i].ordered
    }

    def smaller(share: float) -> Plan:
        return instance.moved(
            {(n, i): instance.slots[n][i].clamp(x * (1 - share)) for (n, i), x in numbers.items()}
        )

    return _back_and_forth(gap(smaller(share)) for share in np.geomspace(1e-5, 0.3, 32).tolist())


def _floats(instance: Instance) -> Floats:
    """Each float choice as the nearest of -1, 0 and 1, and its distance from there."""
    values = {(name, i): instance.choices[name][i] for name, i in instance.coordinates}
    floats = {where: x for where, x in values.items() if isinstance(x, float) and x}
    anchors = {
        where: math.copysign(1, x) if 0 < abs(abs(x) - 1) < 0.5 else 0.0 for where, x in floats.items()
    }
    return {where: (anchors[where], x - anchors[where]) for where, x in floats.items()}


def _wobble(gap: Gap, instance: Instance, floats: Floats, plain: float, widest: float) -> float:
    """How much the gap goes back and forth over neighbours that a smooth function would take in stride.

    `plain` is the gap, if it is so large that three calm neighbours settle the matter, or else 0.
    """
    reaches = {where: min(max(200 * _EPS / x / x, 1e-7), widest) for where, (_, x) in floats.items()}
    for (name, i), (anchor, x) in floats.items():
        if anchor + x == instance.slots[name][i].clamp(anchor + x * (1 + reaches[name, i])):
            reaches[name, i] = -min(reaches[name, i], 0.9)  # at the end of its range

    def beside(offset: float) -> float:
        return gap(
            instance.moved({w: anchor + x * (1 + reaches[w] * offset) for w, (anchor, x) in floats.items()})
        )

    if plain and all(abs(beside(offset) - plain) < plain / 100 for offset in (0.013, 0.29, 1.0)):
        return 0.0
    return _back_and_forth(map(beside, _OFFSETS.tolist()))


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


def _absorbed(gap: Gap, instance: Instance, floats: Floats) -> bool:
    tiny = sorted(
        (where for where, (_, x) in floats.items() if abs(x) < _ABSORBED), key=lambda w: abs(floats[w][1])
    )

    def along(group: list[tuple[str, int]]) -> Callable[[float], float]:
        return lambda size: gap(
            instance.moved({w: floats[w][0] + math.copysign(size, floats[w][1]) for w in group})
        )

    groups = [[where] for where in tiny[:3]] + ([tiny] if len(tiny) > 1 else [])
    return any(_ends_in_a_jump(along(group), abs(floats[group[0]][1])) for group in groups)


def _few_bits_left(reading: Reading, instance: Instance, seen: float) -> bool:
    """Whether a side is a few units in the last place of larger terms, by chance alike in every mode."""
    if instance.magnitude < 1e5 and not (reading.against_zero and seen < 1e-12):
        return False
    fractions = (
        side.mid.as_integer_ratio() for side in (reading.left, reading.right) if 0 < abs(side.mid) < 1
    )
    return any(
        abs(units) < 2**12
        and 2**20 < per_one < 2**62
        and seen <= 4 * abs(units if reading.against_zero else 1) / per_one
        for units, per_one in fractions
    )


def rounding_noise(gap: Gap, instance: Instance, reading: Reading) -> float | None:
    """The size of the rounding error, if it explains the violation at this instance.

    A sampled gap uses the same draws at every call.
    """
    seen, floats = gap(instance.choices), _floats(instance)
    if not seen > 0:
        return None
    has_size = reading.relation.has_size
    # Intermediate terms may be as large as 1, the sides and the arguments together.
    slight = seen < _EPS * max(reading.scale, 1) * max(1e3 * instance.magnitude, 1e7)
    shifts = _directed_shifts(gap, instance, seen)
    # A tie such as k/n >= 0.8 flips in one mode only, and by far more than rounding. It stands as computed.
    tie = has_size and not slight and not instance.delicate and min(shifts, default=0) < 1e-7 * seen
    if not tie and max(shifts, default=0) * (3 if reading.sampled else 300) >= seen:
        return max(shifts)
    if has_size and slight and _few_bits_left(reading, instance, seen):
        return seen
    near_anchor = any(abs(x) < 5e-4 for _, x in floats.values())
    for widest in (1e-7, 3.0)[: bool(floats) + near_anchor]:
        noise = _wobble(gap, instance, floats, 0.0 if slight else seen, widest)
        if 4 * noise >= seen:
            return noise
    if has_size and slight and instance.magnitude >= 300 and not reading.sampled:
        noise = _wobble_at_large_arguments(gap, instance)
        if 4 * noise >= seen:
            return min(noise, 100 * seen)
    return math.inf if _absorbed(gap, instance, floats) else None
