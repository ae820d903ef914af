"""a - b tends to 0 along the claim's limits. The size of the gap stands where a `lesssim` has its ratio."""

import numpy as np

from lemmaprobe.engine.language.intervals import Array, Interval, Mask, absolute, subtract
from lemmaprobe.engine.language.relations.base import Relation
from lemmaprobe.engine.language.relations.entries import Entries, finite_size

_WIDEST = 5  # standard errors in an interval's radius: a wider one shows what the draws' spread does not


class Vanishing(Relation):
    name = "tends_to"
    hides_constant = True
    two_sided = True
    has_size = False

    def infinitely_slack(self, left: Interval, right: Interval) -> Mask:
        return np.array(False)

    def settled_by_ranges(self, widest_gap: Interval, scale: Array) -> Mask:
        return np.array(False)

    def score(self, entries: Entries) -> tuple[Interval, Array]:
        """No single instance breaks it. The upper end is infinite while the gap has none."""
        radius = entries.gap.radius
        high = np.where(np.isfinite(radius), -1.0, np.inf)
        gap = Interval(np.full(high.shape, -1.0), np.abs(entries.gap.mid), high)
        return gap, np.maximum(entries.error, finite_size(radius) / _WIDEST)

    def ratio(self, left: Interval, right: Interval, paired_gap: Interval | None) -> Interval | None:
        return Interval(*map(float, absolute(paired_gap or subtract(left, right))))
