"""How an edit moves the sides of a claim, and whether that makes the claim stronger."""

import numpy as np

from lemmaprobe.engine.language.intervals import Array
from lemmaprobe.engine.language.relations.base import Relation
from lemmaprobe.mutation.edits import Edit

BREAKS, WEAKENS, NO_CHANGE = "breaks the claim", "weakens it", "changes nothing"
OTHER_CLAIM, CONSTANT_ALONE = "changes what is bounded", "changes only the hidden constant"

_ROUNDING = 1e-9  # of a side
_BOUNDED = 4.5  # a sum of four terms is within this factor of the largest


class LeftOut(Exception):
    """The edit does not make the claim stronger. The message says why."""


class Tally:
    def __init__(self, edit: Edit, has_unknowns: bool) -> None:
        self._edit, self._has_unknowns = edit, has_unknowns
        self._stronger = self._weaker = 0  # comparisons, over the instances
        self._loosening = self.tightening = 1.0  # the largest factors
        self._hidden: list[float] = []  # the factors on ratios that may have any constant
        self.is_outright = False  # it tightens a comparison that single instances can break
        self.changed: set[int] = set()  # the places of the comparisons

    @property
    def is_mostly_weaker(self) -> bool:
        return self._weaker > self._stronger or self._loosening > self.tightening

    @property
    def is_under_constant(self) -> bool:
        return bool(self._hidden) and not self.is_outright

    def add(self, place: int, relation: Relation, before: list[Array], after: list[Array]) -> float:
        """The left and right sides of one comparison at one instance. Returns the largest rise of its gap."""
        if before[0].shape != after[0].shape or any(np.isnan(side).any() for side in after):
            raise LeftOut(BREAKS)
        with np.errstate(all="ignore"):
            left, right = (_moved(old, new) for old, new in zip(before, after, strict=True))
            if left.any() and right.any():
                raise LeftOut(OTHER_CLAIM)
            rise = left - right
            factors = np.where(
                rise != 0, np.abs(after[0] / before[0] if left.any() else before[1] / after[1]), 1.0
            )
            sizes, is_tighter = np.fmax(factors, 1 / factors), (rise > 0) | relation.two_sided
            if not relation.entrywise and rise.any():
                rise = _beyond_rounding(np.linalg.eigvalsh(np.nan_to_num(rise)), np.abs(rise).max())
        rise = np.abs(rise) if relation.two_sided else rise
        self.tightening = max(self.tightening, float(sizes.max(where=is_tighter, initial=1.0)))
        self._loosening = max(self._loosening, float(sizes.max(where=~is_tighter, initial=1.0)))
        self._stronger += bool((rise > 0).any())
        self._weaker += bool((rise < 0).any())
        self.changed |= {place} if rise.any() else set()
        if relation.hides_constant and not relation.two_sided:
            self._hidden += [float(factors.min()), float(factors.max())]
        elif not relation.hides_constant:
            self.is_outright |= bool((rise > 0).any())
        return float(rise.max())

    def require_stronger(self) -> None:
        if not self._stronger:
            raise LeftOut(WEAKENS if self._weaker else NO_CHANGE)
        if self._edit.target == "subject" and (self._weaker or self._has_unknowns or not self.is_outright):
            raise LeftOut(OTHER_CLAIM)
        if self._has_unknowns and self._edit.scales:
            raise LeftOut(CONSTANT_ALONE)
        if self.is_under_constant:
            least, most = min(self._hidden), max(self._hidden)
            if most <= least * (_BOUNDED if self._edit.scales else 1 + _ROUNDING):
                raise LeftOut(CONSTANT_ALONE)


def _moved(old: Array, new: Array) -> Array:
    return _beyond_rounding(np.where(old == new, 0.0, new - old), np.minimum(np.abs(old), np.abs(new)))


def _beyond_rounding(change: Array, size: Array | float) -> Array:
    return np.where(np.abs(change) > _ROUNDING * size, change, 0.0)
