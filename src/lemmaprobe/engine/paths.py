"""The `limits` of a claim, as paths of rungs with a size at each."""

import math
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from numbers import Real
from typing import Any

from lemmaprobe.errors import ClaimError

Limits = Mapping[Any, Iterable[Any]]  # a name or a tuple of names, and its rungs


@dataclass(frozen=True)
class Path:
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
    if first >= 0 and 0.9 <= last < 1 and first * (1 - first) > last * (1 - last):
        return [1 / (1 - x) for x in numbers]  # a limit toward 1
    return numbers if first > 0 else [x - first + 1 for x in numbers]


def _path(key: Any, values: Iterable[Any]) -> Path:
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
    return Path(name, [dict(zip(names, row, strict=True)) for row in rows], sizes)


def declared_paths(limits: Limits) -> list[Path]:
    return [_path(key, values) for key, values in limits.items()]


def joint_path(paths: list[Path]) -> Path | None:
    """All limits at once, from their first rungs to their last. Of two that share a name, the first."""
    disjoint: list[Path] = []
    for path in paths:
        if len(path.rungs) > 1 and not any(path.rungs[0].keys() & other.rungs[0] for other in disjoint):
            disjoint.append(path)
    if len(disjoint) < 2:
        return None
    length = min(len(path.rungs) for path in disjoint)
    stride = {path.name: (len(path.rungs) - 1) // (length - 1) for path in disjoint}
    # Even strides keep the steps even, counted back from the last rung.
    places = {
        path.name: [len(path.rungs) - 1 - stride[path.name] * back for back in reversed(range(length))]
        for path in disjoint
    }
    rungs = [
        {name: value for path in disjoint for name, value in path.rungs[places[path.name][step]].items()}
        for step in range(length)
    ]
    widest = max(disjoint, key=lambda path: path.sizes[-1] / path.sizes[places[path.name][0]])
    sizes = [widest.sizes[place] for place in places[widest.name]]
    return Path(f"{widest.name} with all other limits", rungs, sizes, declared=False)
