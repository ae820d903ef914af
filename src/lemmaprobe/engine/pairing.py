"""The gap of a comparison whose averages share draws, estimated draw by draw.

The gap is split into a linear part, which is one average for each source, and a small remainder.
The linearization comes from an earlier look, so it does not depend on the draws that it is used on.
"""

from collections.abc import Mapping

import numpy as np

from lemmaprobe.engine import loewner, spans
from lemmaprobe.engine.accumulators import Estimate, Moments
from lemmaprobe.engine.expressions import Average, Comparison, Source
from lemmaprobe.engine.spans import Array, Span

Estimates = Mapping[Average, Estimate]

_ROUNDING = 1e-6  # a paired difference is precise enough to see the rounding of the user's code


def slopes(comparison: Comparison, estimates: Estimates) -> dict[Average, tuple[Array, Array]]:
    """How each side moves when one average moves by its standard error."""
    centre = {average: estimates[average].span.mid for average in comparison.averages}
    moves = {}
    for average in centre:
        error, span = estimates[average].error, estimates[average].span
        above, below = np.minimum(span.mid + error, span.high), np.maximum(span.mid - error, span.low)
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
        self._pilot = {average: pilot[average].span.mid for average in comparison.averages}
        self._gradient = {
            average: np.where(pilot[average].error > 0, (left - right) / pilot[average].error, 0.0)
            for average, (left, right) in slopes(comparison, pilot).items()
        }
        left, right = comparison.left.at(self._pilot), comparison.right.at(self._pilot)
        self.shape = np.broadcast_shapes(left.shape, right.shape)
        self.usable = all(np.isfinite(x).all() for x in (left, right, *self._gradient.values()))
        self.frame: Array | None = None
        if comparison.relation == "psd_leq" and self.usable and len(self.shape) > 1:
            self.frame = loewner.frame(*np.broadcast_arrays(left, right))
        self._sums = {
            source: Moments(n, self.shape, *self._range(source), order=None)
            for source in dict.fromkeys(average.source for average in self._pilot)
        }
        self.entries = len(self._sums) * int(np.prod(self.shape))
        self._linear: list[Estimate] = []

    @classmethod
    def of(cls, comparison: Comparison, pilot: Estimates, n: int) -> "Pairing | None":
        """A pairing, where it can sharpen the comparison."""
        uses = [leaf.source for leaf in comparison.leaves if isinstance(leaf, Average)]
        helps = len(set(uses)) < len(uses) or (comparison.relation == "psd_leq" and uses)
        if not pilot or not helps or comparison.relation == "lesssim":
            return None
        pairing = cls(comparison, pilot, n)
        return pairing if pairing.usable else None

    def _term(self, average: Average, values: Array) -> Array:
        """An average's share of the linear part. A moment is linear in its power."""
        if average.order is not None:
            pilot = self._pilot[average]
            values = np.where(pilot > 0, pilot / average.order * np.abs(values / pilot) ** average.order, 0.0)
        return np.where(self._gradient[average] == 0, 0.0, self._gradient[average] * values)

    def _range(self, source: Source) -> tuple[Array, Array]:
        if self.frame is not None:
            return np.array(-np.inf), np.array(np.inf)
        low, high = np.zeros((2, *self.shape))
        for average in (average for average in self._pilot if average.source is source):
            possible = average.possible()
            ends = self._term(average, possible.low), self._term(average, possible.high)
            low, high = low + np.minimum(*ends), high + np.maximum(*ends)
        return low, high

    def add(self, source: Source, draws: Mapping[Average, Array]) -> None:
        if source in self._sums:
            total: Array | float = 0.0
            for average in (average for average in self._pilot if average in draws):
                values = draws[average]
                padding = (1,) * (len(self.shape) + 1 - values.ndim)
                total = total + self._term(average, values.reshape(len(values), *padding, *values.shape[1:]))
            self._sums[source].add(self._rotated(np.broadcast_to(total, (len(values), *self.shape))))

    def close(self, alpha: float) -> None:
        self._linear, self._sums = [total.estimate(alpha) for total in self._sums.values()], {}

    def _rotated(self, values: Array) -> Array:
        return values if self.frame is None else loewner.rotate(values, self.frame)

    def _remainder(self, values: Mapping[Average, Array]) -> Array:
        linear = sum(self._term(average, value) for average, value in values.items())
        return self._comparison.gap_at(values) - linear

    def gap(self, estimates: Estimates, rigorous: bool) -> tuple[Span, Array]:
        """The gap, in the frame if there is one, and its standard error."""
        own = {average: estimates[average] for average in self._pilot}
        centre = {average: estimate.span.mid for average, estimate in own.items()}
        remainder = self._remainder(centre)
        ends = [{a: estimate.span[end] for a, estimate in own.items()} for end in (0, 2)]
        moves = [[end] for end in ends] + [[centre | {a: end[a]} for end in ends] for a in own]
        bend = sum(
            np.maximum.reduce([np.abs(self._remainder(x) - remainder) for x in move]) for move in moves
        )
        size = sum(np.abs(self._gradient[a]) * (np.abs(e.span.mid) + e.deviation) for a, e in own.items())
        points = {average: Span(value, value, value) for average, value in centre.items()}
        computed = spans.subtract(self._comparison.left.span(points), self._comparison.right.span(points))
        radius = np.fmin(bend + _ROUNDING * size + computed.radius, np.inf)
        if rigorous:
            radius = np.where(bend <= 1e-9 * size, radius, np.inf)
        gap = Span.around(remainder, np.broadcast_to(radius, self.shape))
        if self.frame is not None:
            gap = loewner.in_frame(gap, self.frame, gap.radius)
        variance = np.zeros(self.shape)
        for estimate in self._linear:
            part = estimate.rigorous if rigorous else estimate.span
            if self.frame is None:  # a difference that is only rounding has not varied
                idle = estimate.deviation <= 1e-12 * size
                part = Span(*(np.where(idle, *pair) for pair in zip(estimate.rigorous, part, strict=True)))
            gap, variance = spans.add(gap, part), variance + estimate.error**2
        return gap, np.sqrt(variance)
