"""How far apart the computed sides lie over a survey, in a few numbers.

They show an edit that loosens a bound in a part of the ranges where no instance is pinned.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from lemmaprobe.engine.language.quantities import Comparison
from lemmaprobe.regression.baseline import SLACK_SUMS, Survey
from lemmaprobe.regression.changes import Change

# Sizes under which a side is taken for 0.
_BESIDE_SAMPLED = 1e-50  # deeper than any probability that is followed
_BESIDE_COMPUTED = 1e-6  # such a side may be rounding error,
_RESIDUAL = 1e-3  # and so may a left side under this share of the right
_DECIMALS = 3
_SAME_SUM = 5e-3  # a 1% edit shows at a single instance, and rounding at none
_WHERE = "at some of the surveyed instances, though at none of the pinned ones"


class Slack:
    """The logarithm of the right side less that of the left, summed over interleaved sets of instances."""

    def __init__(self) -> None:
        self.kinds: set[str] = set()
        self._sums, self._errors = np.zeros(SLACK_SUMS), np.zeros(SLACK_SUMS)

    @property
    def stored(self) -> list[float] | None:
        return (self._sums.round(_DECIMALS) + 0.0).tolist() if self._sums.any() else None

    def add(self, turn: int, comparisons: Iterable[Comparison]) -> None:
        for comparison in comparisons:
            relation = comparison.relation.name.replace(">=", "<=")
            left, right = (
                "sampled" if s.sampled else "computed" for s in (comparison.left, comparison.right)
            )
            self.kinds.add(f"{left} {relation} {right}")
            if relation in ("<=", "lesssim"):
                with np.errstate(all="ignore"):
                    self._add(turn % SLACK_SUMS, comparison)

    def _add(self, place: int, comparison: Comparison) -> None:
        left, right = (None if s.sampled else s.interval({}) for s in (comparison.left, comparison.right))
        unit = _BESIDE_COMPUTED if left and right else _BESIDE_SAMPLED
        residual = _RESIDUAL * np.nan_to_num(abs(right.mid), posinf=0) if right else 0
        for sign, side, zero in ((-1, left, unit + residual), (1, right, unit)):
            if side:
                low, mid, high = (np.mean(np.arcsinh(np.nan_to_num(end / zero))) for end in side)
                self._sums[place] += sign * mid
                self._errors[place] += high - low

    def changes(self, pinned: Survey) -> Iterator[Change]:
        if not self.kinds.issuperset(pinned.kinds):
            return  # a side that was sampled is now computed, or the reverse
        moves = np.subtract(self._sums, pinned.slack or 0.0)
        rose, fell = (np.any(sign * moves > _SAME_SUM + 2 * self._errors) for sign in (1, -1))
        if new := sorted(self.kinds.difference(pinned.kinds)):
            yield Change("weaker claim", True, f"the claim returns another comparison ({new[0]}) {_WHERE}")
        elif (rose or fell) and any("lesssim" in kind for kind in self.kinds):
            yield Change("moved constant", True, f"a side moved {_WHERE}")
        elif rose:
            yield Change("looser bound", True, f"the sides moved apart {_WHERE}")
        elif fell:
            yield Change("tighter bound", False, f"the sides moved together {_WHERE}")
