"""a = b, entry by entry."""

import numpy as np

from lemmaprobe.engine.language.intervals import Array, Interval, Mask, absolute
from lemmaprobe.engine.language.relations.base import Relation


class Equal(Relation):
    name = "equal"
    two_sided = True

    def infinitely_slack(self, left: Interval, right: Interval) -> Mask:
        return np.array(False)

    def settled_by_ranges(self, widest_gap: Interval, scale: Array) -> Mask:
        return np.array(False)

    def gap(self, difference: Interval) -> Interval:
        return absolute(difference)._replace(low=np.maximum(difference.low, -difference.high))
