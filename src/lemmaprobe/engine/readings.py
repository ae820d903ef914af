"""One comparison after one look, reduced to the few numbers that search and verdict use."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lemmaprobe.engine import spans
from lemmaprobe.engine.entries import Entries
from lemmaprobe.engine.expressions import Comparison
from lemmaprobe.engine.looks import Look
from lemmaprobe.engine.sides import entries_of
from lemmaprobe.engine.spans import Array, Span
from lemmaprobe.errors import ConditioningError
from lemmaprobe.results import Interval, Relation


class Triple(NamedTuple):
    low: float
    mid: float
    high: float

    def stored(self) -> Interval:
        return Interval(*(x if math.isfinite(x) else None for x in self))


@dataclass(frozen=True, slots=True)
class Reading:
    """`low`, `score` and `high` are the gap as a share of the scale: above 0 is a violation.

    For a `lesssim` the score is the ratio, `low` is above 0 where no constant can serve, and `high`
    is infinite until the ratio has an upper limit.
    """

    relation: Relation
    low: float
    score: float
    high: float  # over the entries that could bite and whose draws varied
    error: float  # the standard error of the score
    still_high: float  # `high` over the entries whose draws never varied
    still_score: float
    still: bool  # no entry's draws varied
    vacuous: bool
    sampled: bool
    entry: tuple[int, ...]  # the one nearest to failing, which the fields below describe
    left: Triple
    right: Triple
    ratio: Triple | None
    gap: float
    scale: float
    tail_index: float = 0.0
    power_law: bool = False
    roughness: float = 0.0

    @property
    def violated(self) -> bool:
        return self.low > 0

    @property
    def against_zero(self) -> bool:
        return not (self.left.mid and self.right.mid)

    def within(self, resolution: float) -> bool:
        return self.vacuous or max(self.high, self.still_high) <= resolution

    @property
    def magnification(self) -> float:
        """From a share of the scale to a share of the sides, where the draws' spread set the scale."""
        larger = max(abs(self.left.mid), abs(self.right.mid), self.scale / 4)
        return self.scale / larger if 0 < larger < self.scale else 1.0

    @property
    def promise(self) -> float:
        """How large the score may well be: the search spends its draws by this."""
        reach = 0.6 * (self.high - self.score) if math.isfinite(self.high) else 2.5 * self.error
        return self.score + max(reach, 0.0)


def _largest(values: Array, where: np.ndarray) -> float:
    return float(np.max(values, where=where, initial=-np.inf))


def _shares(entries: Entries, relation: Relation) -> tuple[Span, Array]:
    gap = spans.absolute(entries.gap) if relation == "equal" else entries.gap
    if relation == "equal":
        gap = gap._replace(low=np.maximum(entries.gap.low, -entries.gap.high))
    scale = np.where(entries.scale > 0, entries.scale, 1e-300)
    low, mid, high = (np.where(np.isinf(end), end, np.clip(end / scale, -1e30, 1e30)) for end in gap)
    return Span(
        np.fmax(low, -np.inf), np.where(np.isnan(mid), 0.0, np.minimum(mid, 4)), np.fmin(high, np.inf)
    ), entries.error / scale


def _ratios(entries: Entries, right_sampled: bool) -> Span:
    left, right = entries.left, entries.right
    no_room = (right.high <= 0) if right_sampled else (right.mid <= 0)
    ratio = spans.divide(left, right)
    score = np.where(right.mid > 0, ratio.mid, np.where(left.mid > 0, np.inf, 0.0))
    # Under a negative right side a small enough constant serves, if the left side is negative too.
    broken = (no_room & (left.low > 0)) | ((left.low == np.inf) & (right.high < np.inf))
    known = np.where(no_room, left.high <= 0, np.isfinite(ratio.high)) | (left.high <= 0)
    return Span(np.where(broken, 1.0, -1.0), np.fmax(score, -1e300), np.where(known, -1.0, np.inf))


def _forgive_rounding(comparison: Comparison, entries: Entries, shares: Span) -> Span:
    """Without sampling or a declared error, what is not violated holds, unless rounding hides a side."""
    if comparison.declares_error:
        return shares
    violated, score = shares.low > 0, shares.mid
    if comparison.relation != "lesssim":
        both_sides = (entries.left.mid != 0) & (entries.right.mid != 0)
        if comparison.relation != "psd_leq" and np.any(both_sides & ~violated & (score > 1e-3)):
            raise ConditioningError("the sides are lost to cancellation")
        says_nothing = (entries.scale == 0) | (shares.high - shares.low > 0.05)  # such as 0 <= 0
        score = np.where(violated, score, np.where(says_nothing, -2.0, np.minimum(score, 0)))
    return Span(shares.low, score, np.where(violated, shares.high, np.minimum(shares.high, 0)))


def read(comparison: Comparison, look: Look, rigorous: bool = False) -> Reading:
    entries, relation = entries_of(comparison, look, rigorous), comparison.relation
    still = entries.still
    if relation == "lesssim":
        right_sampled = any(leaf in look.estimates for leaf in comparison.right.leaves())
        shares, error = _ratios(entries, right_sampled), entries.error
    else:
        shares, error = _shares(entries, relation)
    if not comparison.averages:
        shares = _forgive_rounding(comparison, entries, shares)

    shape, bites = shares.mid.shape, ~entries.vacuous
    # Within a declared error the estimate is noise, and the lower end says more.
    by_lower_end = np.any(shares.low > 0) or (
        comparison.declares_error and not comparison.averages and relation != "lesssim"
    )
    ranking = np.where(
        bites & (entries.scale > 0) | (shares.low > 0), shares.low if by_lower_end else shares.mid, -np.inf
    )
    entry = np.unravel_index(np.argmax(ranking), shape)

    def at_entry(values: Array) -> float:
        return float(values[entry] if values.shape == shape else np.broadcast_to(values, shape)[entry])

    left, right, gap = (Triple(*map(at_entry, span)) for span in (entries.left, entries.right, entries.gap))
    estimates = [look.estimates[average] for average in comparison.averages]
    return Reading(
        relation,
        low=at_entry(shares.low) if not comparison.averages else float(shares.low.max()),
        score=at_entry(shares.mid),
        high=_largest(shares.high, bites & ~still),
        error=min(at_entry(error), 1e300),
        still_high=_largest(shares.high, bites & still),
        still_score=_largest(shares.mid, bites & still),
        still=bool(np.all(still | ~bites)) and bool(estimates),
        vacuous=not bites.any(),
        sampled=bool(estimates),
        entry=tuple(map(int, entry)),
        left=left,
        right=right,
        ratio=_ratio(left, right, gap if relation != "psd_leq" and comparison in look.pairings else None),
        gap=abs(gap.mid) if relation == "equal" else gap.mid,
        scale=at_entry(entries.scale),
        tail_index=max((estimate.tail_index for estimate in estimates), default=0.0),
        power_law=any(estimate.power_law for estimate in estimates),
        roughness=max((estimate.roughness for estimate in estimates), default=0.0),
    )


def _ratio(left: Triple, right: Triple, paired_gap: Triple | None) -> Triple | None:
    if not right.mid > 0:
        return None
    if right.low <= 0:
        return Triple(left.low / right.high if left.low >= 0 else -math.inf, left.mid / right.mid, math.inf)

    def over_right(top: Triple) -> tuple[float, float]:
        return min(top.low / right.low, top.low / right.high), max(
            top.high / right.low, top.high / right.high
        )

    low, high = over_right(left)
    if paired_gap:
        low, high = max(low, 1 + over_right(paired_gap)[0]), min(high, 1 + over_right(paired_gap)[1])
    return Triple(low, left.mid / right.mid, high)
