"""Whether both sides of a comparison went through the same increasing function."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from lemmaprobe.engine.language.intervals import OPERATIONS, Interval
from lemmaprobe.results import Relation

Function = Callable[[Interval], Interval]
SidePairs = Iterable[tuple[Interval, Interval]]  # each side as it was, and as it is


def _share_a_factor(sides: SidePairs) -> bool:
    least, most = 0.0, math.inf
    for old, new in sides:
        for slope, limit in ((old.low, new.high), (-old.high, -new.low)):  # factor * slope <= limit
            if slope == 0 and limit < 0:
                return False
            if slope and not math.isnan(factor := limit / slope):
                least, most = (least, min(most, factor)) if slope > 0 else (max(least, factor), most)
    return least <= most and most > 0 and least < math.inf


def _share_a_term(sides: SidePairs) -> bool:
    terms = [(new.low - old.high, new.high - old.low) for old, new in sides]
    return not any(low > high for low, _ in terms for _, high in terms)


def _same(side: Interval) -> Interval:
    return side


class Rewrite(NamedTuple):
    """After a function of the old sides and one of the new, the two differ by a factor or by a term."""

    old: Function
    new: Function
    fits: Callable[[SidePairs], bool]


_SQRT, _SQUARE, _LOG, _EXP = (OPERATIONS[function] for function in (np.sqrt, np.square, np.log, np.exp))
_SCALED = Rewrite(_same, _same, _share_a_factor)  # also a / b <= 1, and 1 / b <= 1 / a
_SHIFTED = Rewrite(_same, _same, _share_a_term)  # also a - b <= 0, and -b <= -a
_SQUARED, _ROOTED = (Rewrite(_same, undo, _share_a_factor) for undo in (_SQRT, _SQUARE))
_OTHERS = (
    Rewrite(_LOG, _LOG, _share_a_factor),  # any power
    Rewrite(_same, _EXP, _share_a_factor),  # logarithms
    Rewrite(_LOG, _same, _share_a_factor),  # logarithms to another base, or scaled
    Rewrite(_same, _LOG, _share_a_factor),  # exponentials
    Rewrite(_SQUARE, _same, _share_a_term),  # a² - b² <= 0
)


def rewrites_of(relation: Relation) -> tuple[Rewrite, ...]:
    """Those that leave its meaning alone."""
    if relation == "lesssim":
        return _SCALED, _SQUARED, _ROOTED
    if relation == "psd_leq":
        return _SCALED, _SHIFTED
    return _SCALED, _SHIFTED, _SQUARED, _ROOTED, *_OTHERS
