"""One comparison after one look, reduced to the few numbers that search and verdict use."""

import math
from dataclasses import dataclass

import numpy as np

from lemmaprobe.engine.estimators.base import Look, Model
from lemmaprobe.engine.estimators.sides import Noise, entries_of
from lemmaprobe.engine.language.intervals import HUGE, Array, Interval, Mask
from lemmaprobe.engine.language.quantities import Comparison
from lemmaprobe.engine.language.relations.base import Relation
from lemmaprobe.engine.language.relations.entries import Entries, larger_side

_NATS = 2  # far out, the resolution is asked of half the exponent: at 1e-20, 5% becomes a factor of 2
_BESIDE_ONE = 1e-14  # the depth of 1 - delta, which float64 cannot tell from 1 much further
MOST_MAGNIFICATION = 4  # sides under a quarter of their draws' spread are as good as 0
_PLAUSIBLE_SHARE, _PLAUSIBLE_ERRORS = 0.6, 2.5  # the same reach: of an interval, and in standard errors


@dataclass(frozen=True, slots=True)
class Reading:
    """`low`, `score` and `high` are the relation's score: as a rule, the gap as a share of the scale."""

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
    left: Interval
    right: Interval
    ratio: Interval | None
    gap: float
    scale: float
    tail_index: float = 0.0
    power_law: bool = False
    roughness: float = 0.0
    deep: bool = False  # it goes beyond plain draws
    leeway: float = 1.0  # times the resolution that is asked of it
    at_depth: bool = False  # its bound is too small, and it holds against the depth

    @property
    def violated(self) -> bool:
        return self.low > 0

    @property
    def hides_constant(self) -> bool:
        return self.relation.hides_constant

    @property
    def upper_end(self) -> float:
        return self.still_high if self.still else self.high

    def within(self, resolution: float) -> bool:
        return self.vacuous or max(self.high, self.still_high) <= resolution * self.leeway

    @property
    def magnification(self) -> float:
        """From a share of the scale to a share of the sides, where the draws' spread set the scale."""
        larger = max(abs(self.left.mid), abs(self.right.mid), self.scale / MOST_MAGNIFICATION)
        return self.scale / larger if 0 < larger < self.scale else 1.0

    @property
    def promise(self) -> float:
        """How large the score may well be: the search spends its draws by this."""
        if math.isfinite(self.high):
            return self.score + max(_PLAUSIBLE_SHARE * (self.high - self.score), 0.0)
        return self.score + _PLAUSIBLE_ERRORS * self.error


def _largest(values: Array, where: Mask) -> float:
    return float(np.max(values, where=where, initial=-np.inf))


def _below_depth(comparison: Comparison, entries: Entries, depth: float) -> Mask:
    """The entries at which probabilities are known to differ by less than can be followed."""
    if not depth or comparison.relation.hides_constant or not all(a.boolean for a in comparison.averages):
        return np.array(False)
    return comparison.relation.gap(entries.gap).high <= depth + _BESIDE_ONE * larger_side(
        entries.left, entries.right
    )


def read(model: Model, index: int, look: Look, rigorous: bool = False, noise: Noise | None = None) -> Reading:
    comparison, known = model.comparisons[index], look.of(model)
    entries, relation = entries_of(model, index, look, rigorous, noise), comparison.relation
    score, error = relation.score(entries)
    estimates = [known[average] for average in comparison.averages]
    at_depth = (
        _below_depth(comparison, entries, max((e.depth for e in estimates), default=0.0))
        & (score.high > 0)
        & (score.low <= 0)
    )
    score = Interval(score.low, np.where(at_depth, -1.0, score.mid), np.where(at_depth, 0.0, score.high))
    beyond_depth = any(estimate.beyond_depth for estimate in estimates)
    shape, still, violated = score.mid.shape, entries.still, score.low > 0
    bites = ~(entries.vacuous | beyond_depth)
    # Within a declared error the estimate is noise, and the lower end says more.
    declared = entries.declares_error and not entries.sampled and not relation.hides_constant
    rank = score.low if declared or violated.any() else score.mid
    entry = np.unravel_index(
        np.argmax(np.where(bites & (entries.scale > 0) | violated, rank, -np.inf)), shape
    )

    def at_entry(values: np.ndarray) -> float:
        return float(values[entry] if values.shape == shape else np.broadcast_to(values, shape)[entry])

    left, right, gap = (Interval(*map(at_entry, ends)) for ends in (entries.left, entries.right, entries.gap))
    return Reading(
        relation,
        low=float(score.low.max()) if entries.sampled else at_entry(score.low),
        score=at_entry(score.mid),
        high=_largest(score.high, bites & ~still),
        error=min(at_entry(error), HUGE),
        still_high=_largest(score.high, bites & still),
        still_score=_largest(score.mid, bites & still),
        still=bool(np.all(still | ~bites)) and entries.sampled,
        vacuous=not bites.any(),
        sampled=entries.sampled,
        entry=tuple(map(int, entry)),
        left=left,
        right=right,
        ratio=None if at_entry(at_depth) else relation.ratio(left, right, gap if entries.paired else None),
        gap=float(relation.gap(gap).mid),
        scale=at_entry(entries.scale),
        tail_index=max((estimate.tail_index for estimate in estimates), default=0.0),
        power_law=any(estimate.power_law for estimate in estimates),
        roughness=max((estimate.roughness for estimate in estimates), default=0.0),
        deep=any(estimate.depth for estimate in estimates),
        leeway=max([1.0, *(estimate.nats / _NATS for estimate in estimates)]),
        at_depth=beyond_depth or bool(at_entry(at_depth)),
    )
