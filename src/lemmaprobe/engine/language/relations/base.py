"""The interface of a relation. Its defaults are those of left <= right."""

import math

import numpy as np

from lemmaprobe import results
from lemmaprobe.engine.language.intervals import TINY, Array, Interval, Mask
from lemmaprobe.engine.language.relations.entries import Entries
from lemmaprobe.errors import ClaimError, ConditioningError

_LARGEST_SHARE = 1e30  # of the scale, so that its square is finite
_HIGHEST_SCORE = 4  # a gap of several scales only says that the scale is small
_SAYS_NOTHING = -2.0  # the score of 0 <= 0, below that of any two sides of one sign
_CANCELLED = 1e-3  # an overshoot this large that rounding could explain leaves too few digits to judge
BLURRED = 0.05  # a gap whose rounding is this share of its scale says nothing
_RANGE_ROUNDING = 1e-12  # of the scale: P <= 1 cannot fail, though 1 is granted a rounding error


class Relation:
    name: results.Relation
    side_names = ("left", "right")  # of the smaller and the larger side, as they were written
    hides_constant = False  # it is judged by the trend of its ratio, and not by its gap
    two_sided = False  # a gap of either sign breaks it
    has_size = True  # its gap says more than yes or no
    entrywise = True

    def check_shapes(self, left: Interval, right: Interval) -> None:
        shapes = left.mid.shape, right.mid.shape
        try:
            shape = np.broadcast_shapes(*shapes)
        except ValueError:
            raise ClaimError(f"the sides have shapes {shapes[0]} and {shapes[1]}") from None
        if 0 in shape:
            raise ClaimError("a side is an empty array")
        if shape not in shapes:
            raise ClaimError(f"sides of shapes {shapes[0]} and {shapes[1]} would compare all pairs")

    def gains_from_pairing(self, shares_draws: bool) -> bool:
        return shares_draws

    def frame(self, left: Array, right: Array) -> Array | None:
        """The columns along which to pair the draws, if not entry by entry."""
        return None

    def movement(self, entries: Entries, left: Array, right: Array) -> Array:
        """How far what is judged moves when the sides move by this much."""
        return left - right

    def infinitely_slack(self, left: Interval, right: Interval) -> Mask:
        return (right.low == np.inf) | (left.high == -np.inf)

    def settled_by_ranges(self, widest_gap: Interval, scale: Array) -> Mask:
        """The entries that hold whatever the draws are, as P <= 1 does."""
        return widest_gap.high <= _RANGE_ROUNDING * scale

    def as_scalars(self, entries: Entries) -> Entries:
        """Comparisons of numbers that together say the same."""
        return entries

    def gap(self, difference: Interval) -> Interval:
        """Above 0 where the relation fails, given left - right."""
        return difference

    def score(self, entries: Entries) -> tuple[Interval, Array]:
        """What the search raises, and its standard error. A lower end above 0 is a violation."""
        scale = np.maximum(entries.scale, entries.least_scale)
        # A declared error at a computed 0 <= 0 is held against the other entries.
        beside = 0.0 if entries.sampled or entries.rounding_alone else scale.max()
        scale = np.where(scale > 0, scale, beside or TINY)
        low, mid, high = (
            np.where(np.isinf(end), end, np.clip(end / scale, -_LARGEST_SHARE, _LARGEST_SHARE))
            for end in self.gap(entries.gap)
        )
        mid = np.where(np.isnan(mid), 0.0, np.minimum(mid, _HIGHEST_SCORE))
        shares = Interval(np.fmax(low, -np.inf), mid, np.fmin(high, np.inf))
        return self._forgiven(entries, shares) if entries.rounding_alone else shares, entries.error / scale

    def _forgiven(self, entries: Entries, shares: Interval) -> Interval:
        """What is not violated holds, unless rounding hides a side."""
        violated, both_sides = shares.low > 0, (entries.left.mid != 0) & (entries.right.mid != 0)
        if self.entrywise and np.any(both_sides & ~violated & (shares.mid > _CANCELLED)):
            raise ConditioningError("the sides are lost to cancellation")
        says_nothing = (entries.scale == 0) | (shares.high - shares.low > BLURRED)
        mid = np.where(violated, shares.mid, np.where(says_nothing, _SAYS_NOTHING, np.minimum(shares.mid, 0)))
        return Interval(shares.low, mid, np.where(violated, shares.high, np.minimum(shares.high, 0)))

    def ratio(self, left: Interval, right: Interval, paired_gap: Interval | None) -> Interval | None:
        """Left over right at one entry; None unless the right side is positive."""
        if not right.mid > 0:
            return None
        if right.low <= 0:
            return Interval(
                left.low / right.high if left.low >= 0 else -math.inf, left.mid / right.mid, math.inf
            )

        def over_right(top: Interval) -> tuple[float, float]:
            lows, highs = ((end / right.low, end / right.high) for end in (top.low, top.high))
            return min(lows), max(highs)

        low, high = over_right(left)
        if paired_gap and self.entrywise:
            least, most = over_right(paired_gap)
            low, high = max(low, 1 + least), min(high, 1 + most)
        return Interval(low, left.mid / right.mid, high)

    def refutation(self, how: str) -> str:
        return f"A violation was confirmed {how}."
