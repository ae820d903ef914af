"""The `limits` of a claim, each as rungs with a size at each."""

import math
import reprlib
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from numbers import Integral, Real
from typing import Any

import numpy as np

from lemmaprobe.errors import ClaimError

_NEARS_ONE = 0.9  # fractions that rise this far, such as 0.5, 0.9, 0.99, stand for a limit toward 1
MOST_FURTHER_RUNGS = 12
_FEWEST_TO_CONTINUE = 3  # rungs that show a progression
_REGULAR = 1e-6  # the factors of a progression differ by no more than their rounding
_NEAREST_TO_ONE = 1e-10  # nearer than this, 1 - x has too few digits

Rungs = Mapping[Any, Iterable[Any]]  # a name or a tuple of names, and its rungs


@dataclass(frozen=True)
class Limit:
    name: str
    rungs: list[dict[str, Any]]
    sizes: list[float]  # positive and increasing: growth is measured against their logarithm
    declared: bool = True
    fixed: Mapping[str, Any] = field(default_factory=dict)  # other parameters' values, at every rung
    choices: Sequence[Mapping[Any, Any]] = ()  # for each rung, if it moves one number inside a parameter

    def extended(self) -> "Limit | None":
        """With one more rung of its own progression, if it has one."""
        names = list(self.rungs[0])
        columns = [[rung[name] for rung in self.rungs] for name in names]
        values = [_continued(column) for column in columns]
        if len(names) == 1:  # nothing has to keep in step with it
            values = [_further(columns[0], self.sizes)]
        if any(value is None for value in values):
            return None
        grown = filter(
            None, (_sizes([*column, value]) for column, value in zip(columns, values, strict=True))
        )
        sizes = next((sizes for sizes in grown if sizes[:-1] == self.sizes), None)
        rungs = [*self.rungs, dict(zip(names, values, strict=True))]
        return replace(self, rungs=rungs, sizes=sizes) if sizes else None

    def extended_to(self, size: float) -> "Limit":
        longer = self.extended()
        return longer.extended_to(size) if longer and longer.sizes[-1] <= size else self

    def further_rungs(self) -> Iterator[dict[str, Any]]:
        limit: Limit | None = self
        for _ in range(MOST_FURTHER_RUNGS):
            if limit := limit and limit.extended():
                yield limit.rungs[-1]


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def _like(value: float, column: Sequence[Any]) -> Any:
    """Of the column's kind, without the dust of its arithmetic."""
    if all(isinstance(x, Integral) for x in column):
        return round(value)
    return value if isinstance(value, Fraction) else float(f"{value:.15g}")


def _continued(column: Sequence[Any]) -> Any:
    """The next value, if each is the same affine function of the one before, as in 2, 4, 8 or 1, 3, 7."""
    if all(x is column[0] or (isinstance(x, Real | str) and x == column[0]) for x in column):
        return column[0]
    if len(column) < _FEWEST_TO_CONTINUE or not all(isinstance(x, Real) for x in column):
        return None
    steps = [b - a for a, b in pairwise(x.item() if isinstance(x, np.generic) else x for x in column)]
    factors = [b / a if a else math.nan for a, b in pairwise(steps)]
    if not all(math.isclose(factor, factors[-1], rel_tol=_REGULAR) for factor in factors):
        return None
    return _like(column[-1] + factors[-1] * steps[-1], column)


def _further(column: Sequence[Any], sizes: Sequence[float]) -> Any:
    """The value whose size is larger by the last step, or doubled."""
    if len(sizes) < 2:
        return None
    step, last = max(sizes[-1] / sizes[-2], 2.0), column[-1]
    step = round(step) if isinstance(last, Fraction) else step
    if last < column[0]:
        value = last / step
    elif math.isclose(sizes[-1] * (1 - last), 1):
        value = 1 - (1 - last) / step
    else:
        value = last + (step - 1) * type(step)(sizes[-1])
    value = _like(value, column)
    return value if _sizes([*column, value]) and abs(1 - value) > _NEAREST_TO_ONE else None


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


def disjoint_limits(limits: list[Limit]) -> list[Limit]:
    """Of two that share a name, the first."""
    disjoint: list[Limit] = []
    for limit in limits:
        if len(limit.rungs) > 1 and not any(limit.rungs[0].keys() & other.rungs[0] for other in disjoint):
            disjoint.append(limit)
    return disjoint


def uneven_limits(limits: list[Limit]) -> Iterator[Limit]:
    """Each limit at twice the pace of the others, as in n = d²: a term may lead only in such a regime."""
    disjoint = disjoint_limits(limits)
    for ahead in disjoint:
        others = [limit.rungs for limit in disjoint if limit is not ahead]
        behind = [dict(ChainMap(*rungs)) for rungs in zip(*others, strict=False)]
        places = range(len(ahead.rungs))[::-2][: len(behind)][::-1]
        if len(places) >= _FEWEST_TO_CONTINUE:
            rungs = [ahead.rungs[place] | rest for place, rest in zip(places, behind, strict=False)]
            sizes = [ahead.sizes[place] for place in places]
            yield Limit(f"{ahead.name} ahead of the other limits", rungs, sizes, declared=False)


def joint_limit(limits: list[Limit]) -> Limit | None:
    """All limits at once, from their first rungs to their last."""
    disjoint = disjoint_limits(limits)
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
