"""The gap of a comparison whose averages share draws, estimated draw by draw.

The gap is split into a linear part, which is one average for each source, and a small remainder.
The linearization comes from an earlier look, so it does not depend on the draws that it is used on.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from lemmaprobe.engine.estimators.base import Estimates, Look, Model
from lemmaprobe.engine.estimators.draws import Batch, CountingGenerator
from lemmaprobe.engine.estimators.tangents import tangent
from lemmaprobe.engine.estimators.totals import estimate_averages
from lemmaprobe.engine.language import intervals
from lemmaprobe.engine.language.arrays import corners
from lemmaprobe.engine.language.intervals import Array, Interval
from lemmaprobe.engine.language.quantities import Average, Comparison, Source
from lemmaprobe.engine.language.relations import frames
from lemmaprobe.engine.language.relations.entries import PairedGap
from lemmaprobe.engine.statistics.accumulators import Moments

Values = dict[Average, Array]

_ROUNDING = 1e-6  # a paired difference is precise enough to see the rounding of the user's code
_LINEAR = 1e-9  # of the terms' size: a smaller remainder is rounding, and the gap is linear
_IDLE = 1e-12  # of the terms' size: a difference that varies less is only rounding


class PairedDraws:
    def look(self, model: Model, n: int, rng: CountingGenerator, alpha: float, earlier: Look) -> Look | None:
        pilot = earlier.of(model)
        candidates = {
            index: (MixedPairing if comparison.mixes_entries else Pairing)(comparison, pilot, n)
            for index, comparison in enumerate(model.comparisons)
            if pilot and _gains(comparison)
        }
        pairings = {index: pairing for index, pairing in candidates.items() if pairing.usable}
        if not pairings:
            return None
        level = alpha / (2 * (model.sampler.entries + sum(p.entries for p in pairings.values())))
        look = Look(n, estimate_averages(model.sampler, n, rng, level, [p.add for p in pairings.values()]))
        return replace(look, gaps={index: p.gap(look.of(model), level) for index, p in pairings.items()})


def _gains(comparison: Comparison) -> bool:
    uses = [leaf.source for leaf in comparison.leaves if isinstance(leaf, Average)]
    linear = not any(average.tail for average in comparison.averages)
    shares_draws = len(set(uses)) < len(uses) or comparison.mixes_entries
    return bool(uses) and linear and comparison.relation.gains_from_pairing(shares_draws)


def slopes(comparison: Comparison, estimates: Estimates) -> dict[Average, tuple[Array, Array]]:
    """How each side moves when one average moves by its standard error."""
    centre = {average: estimates[average].interval.mid for average in comparison.averages}
    moves = {}
    for average in centre:
        error, (low, mid, high) = estimates[average].error, estimates[average].interval
        above, below = np.minimum(mid + error, high), np.maximum(mid - error, low)
        step = np.where(above > below, error / (above - below), 0.0)
        left, right = (
            (side.at(centre | {average: above}) - side.at(centre | {average: below})) * step
            for side in (comparison.left, comparison.right)
        )
        moves[average] = left, right
    return moves


class Pairing:
    def __init__(self, comparison: Comparison, pilot: Estimates, n: int) -> None:
        self._comparison = comparison
        self._pilot = {average: pilot[average].interval.mid for average in comparison.averages}
        self._gradient = self._gradient_at(pilot)
        left, right = comparison.left.at(self._pilot), comparison.right.at(self._pilot)
        self.shape = np.broadcast_shapes(left.shape, right.shape)
        self.usable = all(np.isfinite(x).all() for x in (left, right, *self._gradient.values()))
        self.frame = comparison.relation.frame(left, right) if self.usable else None
        self._sums = {
            source: Moments(n, self.shape, self._range(source), order=None)
            for source in dict.fromkeys(average.source for average in self._pilot)
        }
        self.entries = len(self._sums) * int(np.prod(self.shape))

    def _gradient_at(self, pilot: Estimates) -> dict[Average, Array]:
        return {
            average: np.where(pilot[average].error > 0, (left - right) / pilot[average].error, 0.0)
            for average, (left, right) in slopes(self._comparison, pilot).items()
        }

    def _term(self, average: Average, values: Array) -> Array:
        """An average's share of the linear part. A moment is linear in its power."""
        if average.order is not None:
            pilot = self._pilot[average]
            values = np.where(pilot > 0, pilot / average.order * np.abs(values / pilot) ** average.order, 0.0)
        return self._linear(average, values)

    def _linear(self, average: Average, values: Array) -> Array:
        return np.where(self._gradient[average] == 0, 0.0, self._gradient[average] * values)

    def _terms(self, average: Average, batch: Array) -> Array:
        padding = (1,) * (len(self.shape) + 1 - batch.ndim)
        return self._term(average, batch.reshape(len(batch), *padding, *batch.shape[1:]))

    def _ends(self, average: Average) -> tuple[Array, Array]:
        """Of its term, over its declared range."""
        possible = average.possible()
        return self._term(average, possible.low), self._term(average, possible.high)

    def _size(self, average: Average, sizes: Array) -> Array:
        return np.abs(self._gradient[average]) * sizes

    def _bend(self, own: Estimates, centre: Values, remainder: Array) -> Array:
        """How far the remainder may move within the intervals."""
        ends = [{a: estimate.interval[end] for a, estimate in own.items()} for end in (0, 2)]
        moves = [[end] for end in ends] + [[centre | {a: end[a]} for end in ends] for a in own]
        return np.add.reduce([self._furthest(move, remainder) for move in moves])

    def _furthest(self, points: Iterable[Values], remainder: Array) -> Array:
        return np.maximum.reduce([np.abs(self._remainder(point) - remainder) for point in points])

    def _range(self, source: Source) -> Interval:
        low, high = np.zeros((2, *self.shape))
        for average in (average for average in self._pilot if average.source is source):
            ends = self._ends(average)
            low, high = low + np.minimum(*ends), high + np.maximum(*ends)
        return (
            Interval(low, np.nan, high)
            if self.frame is None
            else frames.range_in_frame(low, high, self.frame)
        )

    def add(self, batch: Batch) -> None:
        if averages := [average for average in self._pilot if average in batch]:
            total = sum(self._terms(average, batch[average]) for average in averages)
            shape = len(batch[averages[0]]), *self.shape
            self._sums[averages[0].source].add(self._rotated(np.broadcast_to(total, shape)))

    def _rotated(self, values: Array) -> Array:
        return values if self.frame is None else frames.rotate(values, self.frame)

    def _remainder(self, values: Mapping[Average, Array]) -> Array:
        linear = sum(self._term(average, value) for average, value in values.items())
        return self._comparison.gap_at(values) - linear

    def gap(self, estimates: Estimates, alpha: float) -> PairedGap:
        own = {average: estimates[average] for average in self._pilot}
        centre = {average: estimate.interval.mid for average, estimate in own.items()}
        remainder = self._remainder(centre)
        bend = self._bend(own, centre, remainder)
        size = sum(self._size(a, np.abs(e.interval.mid) + e.deviation) for a, e in own.items())
        points = {average: Interval(value, value, value) for average, value in centre.items()}
        computed = intervals.subtract(
            self._comparison.left.interval(points), self._comparison.right.interval(points)
        )
        radius = np.fmin(bend + _ROUNDING * size + computed.radius, np.inf)
        gaps = [
            Interval.around(remainder, np.broadcast_to(each, self.shape))
            for each in (radius, np.where(bend <= _LINEAR * size, radius, np.inf))
        ]
        gap, rigorous = (g if self.frame is None else frames.in_frame(g, self.frame, g.radius) for g in gaps)
        variance = np.zeros(self.shape)
        for estimate in (total.estimate(alpha) for total in self._sums.values()):
            idle = (estimate.deviation <= _IDLE * size) & (self.frame is None)
            part = Interval(
                *(np.where(idle, *ends) for ends in zip(estimate.rigorous, estimate.interval, strict=True))
            )
            gap, rigorous = intervals.add(gap, part), intervals.add(rigorous, estimate.rigorous)
            variance = variance + estimate.error**2
        return PairedGap(gap, rigorous, np.sqrt(variance), self.frame)


class MixedPairing(Pairing):
    """For indexing and reductions, where an entry of the gap draws on several entries of an average."""

    def _gradient_at(self, pilot: Estimates) -> dict[Average, Array]:
        gap = self._comparison.left - self._comparison.right
        self._tangents = {average: tangent(gap, average, self._pilot) for average in self._pilot}
        return {}

    def _linear(self, average: Average, values: Array, absolute: bool = False) -> Array:
        """Of one value or of a batch."""
        shape = self._pilot[average].shape
        moves = np.moveaxis(values.reshape(-1, *shape), 0, -1)
        found = np.broadcast_to(self._tangents[average](moves, absolute), (*self.shape, moves.shape[-1]))
        return np.moveaxis(found, -1, 0) if values.ndim > len(shape) else found[..., 0]

    def _terms(self, average: Average, batch: Array) -> Array:
        return self._term(average, batch)

    def _ends(self, average: Average) -> tuple[Array, Array]:
        low, high = (np.broadcast_to(end, self._pilot[average].shape) for end in average.possible()[::2])
        if average.order is not None or not np.isfinite([low, high]).all():
            return np.array(-np.inf), np.array(np.inf)
        middle, radius = self._linear(average, low / 2 + high / 2), self._size(average, high / 2 - low / 2)
        return middle - radius, middle + radius

    def _size(self, average: Average, sizes: Array) -> Array:
        return self._linear(average, sizes, absolute=True)

    def _bend(self, own: Estimates, centre: Values, remainder: Array) -> Array:
        """An entry with no interval, since it never varied, is taken as it is. Corners are a few of many."""
        boxes = [
            (
                np.where(e.constant, centre[a], e.interval.low),
                np.where(e.constant, centre[a], e.interval.high),
            )
            for a, e in own.items()
        ]
        return 2 * self._furthest((dict(zip(own, x, strict=True)) for x in corners(boxes)), remainder)
