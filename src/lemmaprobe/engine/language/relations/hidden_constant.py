"""a <= C b, for a constant C that stays bounded along the claim's limits."""

import numpy as np

from lemmaprobe.engine.language.intervals import HUGE, Array, Interval, Mask, divide
from lemmaprobe.engine.language.relations.base import Relation
from lemmaprobe.engine.language.relations.entries import Entries


class UpToConstant(Relation):
    name = "lesssim"
    hides_constant = True
    has_size = False

    def gains_from_pairing(self, shares_draws: bool) -> bool:
        return False

    def movement(self, entries: Entries, left: Array, right: Array) -> Array:
        ratio = np.where(entries.right.mid > 0, entries.left.mid / entries.right.mid, 0.0)
        return (left - ratio * right) / entries.right.mid

    def settled_by_ranges(self, widest_gap: Interval, scale: Array) -> Mask:
        return np.array(False)

    def score(self, entries: Entries) -> tuple[Interval, Array]:
        """The estimate is the ratio, and the ends are flags.

        The lower is above 0 where no constant can serve; the upper is infinite while the ratio has none.
        """
        left, right = entries.left, entries.right
        no_room = (right.high <= 0) if entries.right_uncertain else (right.mid <= 0)
        ratio = divide(left, right)
        estimate = np.where(right.mid > 0, ratio.mid, np.where(left.mid > 0, np.inf, 0.0))
        # Under a negative right side a small enough constant serves, if the left side is negative too.
        broken = (no_room & (left.low > 0)) | ((left.low == np.inf) & (right.high < np.inf))
        known = np.where(no_room, left.high <= 0, np.isfinite(ratio.high)) | (left.high <= 0)
        high = np.where(known, -1.0, np.where(entries.rounding_alone & ~broken, 0.0, np.inf))
        return Interval(np.where(broken, 1.0, -1.0), np.fmax(estimate, -HUGE), high), entries.error

    def refutation(self, how: str) -> str:
        return (
            f"No constant can serve: the left side is positive where the right side is not, confirmed {how}."
        )
