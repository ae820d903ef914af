"""The `limits` of a claim, each as rungs with a size at each."""

import math
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from numbers import Real
from typing import Any

from lemmaprobe.errors import ClaimError

_NEARS_ONE = 0.9  # fractions that rise this far, such as 0.5, 0.9, 0.99, stand for a limit toward 1

Rungs = Mapping[Any, Iterable[Any]]  # a name or a tuple of names, and its rungs


@dataclass(frozen=True)
class Limit:
    name: str
    rungs: list[dict[str, Any]]
    sizes: list[float]  # positive and increasing: growth is measured against their logarithm
    declared: bool = True


def _sizes(values: Sequence[Any]) -> list[float] | None:
    if not all(isinstance(value, Real) and math.isfinite(value) for value in values):
        return None
    numbers = [float(value) for value in values]
    if all(a > b > 0 for a, b in pairwise(numbers)) and len(numbers) > 1:
        return [1 / x for x in numbers]  # a limit toward 0
    if not all(a < b for a, b in pairwise(numbers)):
        return None
    first, last = numbers[0], numbers[-1]
    if first >= 0 and _NEARS_ONE <= last < 1 and first * (1 - first) > last * (1 - last):
        return [1 / (1 - x) for x in numbers]  # a limit toward 1
    return numbers if first > 0 else [x - first + 1 for x in numbers]


def _limit(key: Any, values: Iterable[Any]) -> Limit:
    names = key if isinstance(key, tuple) else (key,)
    name = ", ".join(map(str, names))
    rows = list(values) if isinstance(values, Iterable) else []
    if not isinstance(key, tuple):
        rows = [(value,) for value in rows]
    if not rows or not all(isinstance(row, Sequence) and len(row) == len(names) for row in rows):
        raise ClaimError(f"the limit of {name} needs a list of rungs with one value a name, got {values!r}")
    sizes = next(filter(None, map(_sizes, zip(*rows, strict=True))), None)
    if sizes is None:
        raise ClaimError(f"the limit of {name} must be increasing numbers, got {reprlib.repr(values)}")
    return Limit(name, [dict(zip(names, row, strict=True)) for row in rows], sizes)


def declared_limits(limits: Rungs) -> list[Limit]:
    return [_limit(key, values) for key, values in limits.items()]


def joint_limit(limits: list[Limit]) -> Limit | None:
    """All limits at once, from their first rungs to their last. Of two that share a name, the first."""
    disjoint: list[Limit] = []
    for limit in limits:
        if len(limit.rungs) > 1 and not any(limit.rungs[0].keys() & other.rungs[0] for other in disjoint):
            disjoint.append(limit)
    if len(disjoint) < 2:
        return None
    length = min(len(limit.rungs) for limit in disjoint)
    stride = {limit.name: (len(limit.rungs) - 1) // (length - 1) for limit in disjoint}
    # Even strides keep the steps even, counted back from the last rung.
    places = {
        limit.name: [len(limit.rungs) - 1 - stride[limit.name] * back for back in reversed(range(length))]
        for limit in disjoint
    }
    rungs = [
        {name: value for limit in disjoint for name, value in limit.rungs[places[limit.name][step]].items()}
        for step in range(length)
    ]
    widest = max(disjoint, key=lambda limit: limit.sizes[-1] / limit.sizes[places[limit.name][0]])
    sizes = [widest.sizes[place] for place in places[widest.name]]
    return Limit(f"{widest.name} with all other limits", rungs, sizes, declared=False)
