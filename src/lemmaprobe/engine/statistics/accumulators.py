"""Summaries of a stream of draws, in memory that does not grow with their number."""

from dataclasses import dataclass

import numpy as np

from lemmaprobe.engine.language.intervals import TINY, Array, Interval, Mask
from lemmaprobe.engine.statistics.confidence import betting_shortfall, binomial_ends, skewed_excess
from lemmaprobe.engine.statistics.tails import Tail, diagnose

_ROUNDING = 1e-10  # the relative bias granted to every draw
_CAPS = (16, 256)  # how many of the largest draws a betting bound also tries to cap
_SUM_ROUNDING = 1e-14  # of the draws' size: a smaller spread, or difference of sums, is rounding
_TAIL_DRAWS = (257, 4097)  # the largest draws kept for each entry: enough for the caps, and for a shape
_TAIL_MEMORY = 2**16  # over all entries, unless each has the fewest
_MEDIAN_DRAWS = 1024  # enough for a centre, which only keeps the sums from cancelling


_UNKNOWN = Interval(-np.inf, np.nan, np.inf)


@dataclass(frozen=True)
class Estimate:
    """An average, entry by entry, at a given level."""

    interval: Interval
    rigorous: Interval  # the ends that are finite-sample; the others fall back to the declared range
    error: Array  # the standard error
    deviation: Array  # the mean distance of a draw from the median
    constant: Mask  # the draws never varied
    tail_index: float = 0.0
    power_law: bool = False
    roughness: float = 0.0  # the relative error before any root is taken; large where few draws carry the sum
    seen: Interval = _UNKNOWN  # the least, about the median, and the most draw of a mean
    depth: float = 0.0  # how far it was followed, if beyond plain draws
    nats: float = 0.0  # minus the logarithm of the probability that carries it, if so
    beyond_depth: bool = False  # of a least constant: it rests on probabilities too small to follow


class Counter:
    """A probability."""

    def __init__(self) -> None:
        self.n = 0
        self.hits: Array = np.zeros(())

    def add(self, draws: Mask) -> None:
        self.n += len(draws)
        self.hits = self.hits + np.count_nonzero(draws, axis=0 if draws.ndim > 1 else None)

    def estimate(self, alpha: float) -> Estimate:
        """`alpha` is for each end of each entry."""
        n, hits = self.n, np.asarray(self.hits)
        low, high = binomial_ends(hits, n, alpha)
        interval, rarer = Interval(low, hits / n, high), np.minimum(hits, n - hits)
        return Estimate(interval, interval, np.sqrt((rarer + 1) * (1 - rarer / n)) / n, rarer / n, rarer == 0)


class Largest:
    """The largest values of each row, so far."""

    def __init__(self, keep: int) -> None:
        self.keep = keep
        self._parts: list[Array] = []
        self._floor: Array | None = None  # no lower value is among them

    def add(self, rows: Array) -> None:
        wanted = None if self._floor is None else (rows > self._floor).any(axis=0)
        self._parts.append(rows.copy() if wanted is None else rows.compress(wanted, axis=1))
        if sum(part.shape[1] for part in self._parts) > 2 * self.keep:
            self._floor = self._pruned()[:, :1]

    def _pruned(self) -> Array:
        """The least comes first."""
        rows = np.concatenate(self._parts, axis=1)
        if rows.shape[1] >= self.keep:
            rows.partition(-self.keep, axis=1)
        self._parts = [rows[:, -self.keep :].copy()]
        return self._parts[0]

    def descending(self) -> Array:
        return np.sort(self._pruned(), axis=1).T[::-1]


class Moments:
    """E X or (E|X|^order)^(1/order), from n draws within `possible`.

    Sums are kept in units of the largest draw so far, so that no size or order overflows.
    """

    def __init__(
        self, n: int, shape: tuple[int, ...], possible: Interval, order: float | None, light: bool = False
    ) -> None:
        """`light` says that the tails are known to be light."""
        self._light = light
        self._shape, self._absolute, self._order = shape, order is not None, order or 1.0
        self._low, self._high = (np.broadcast_to(end, shape).ravel() for end in possible[::2])
        entries = len(self._low)
        keep = (
            min(n // 2, _CAPS[0] + 1)
            if light
            else min(n // 2, max(_TAIL_DRAWS), max(min(_TAIL_DRAWS), _TAIL_MEMORY // entries))
        )
        self._top = Largest(keep)
        self._bottom = None if self._absolute or np.isfinite(self._low).all() else Largest(keep)
        self._unit, self._centre, self._sum, self._squares, self._distance = np.zeros((5, entries))
        self._least, self._most = np.full(entries, np.inf), np.full(entries, -np.inf)
        self.n = 0

    def add(self, draws: Array) -> None:
        rows = np.ascontiguousarray(draws.reshape(len(draws), -1).T)
        if self._absolute:
            rows = np.abs(rows)
        self._top.add(rows)
        if self._bottom:
            self._bottom.add(-rows)
        self._least = np.minimum(self._least, rows.min(axis=1))
        self._most = np.maximum(self._most, rows.max(axis=1))
        self._rescale(np.maximum(np.maximum(self._most, -self._least), TINY))
        scaled = rows / self._unit[:, None]
        if self._order != 1:
            scaled **= self._order
        if not self.n:
            first = np.sort(scaled[:, :_MEDIAN_DRAWS], axis=1)
            self._centre = first[:, first.shape[1] // 2]
        scaled -= self._centre[:, None]
        self._sum += scaled.sum(axis=1)
        self._squares += np.einsum("ij,ij->i", scaled, scaled)
        self._distance += np.abs(scaled, out=scaled).sum(axis=1)
        self.n += len(draws)

    def _rescale(self, unit: Array) -> None:
        factor = (self._unit / unit) ** self._order
        for total in (self._centre, self._sum, self._distance):
            total *= factor
        self._squares, self._unit = self._squares * factor**2, unit

    def _capped_floor(self, floor: Array, top: Array, alpha: float) -> Array:
        """The betting bound again with the largest draws lowered, which only lowers the wealth."""
        best = floor
        for cap in (cap for cap in _CAPS if cap < len(top)):
            large = top[: cap + 1] ** self._order - self._centre
            total = self._sum - (large - large[-1]).sum(axis=0) - _SUM_ROUNDING * self._distance
            squares = self._squares * (1 + _SUM_ROUNDING) - (large**2 - large[-1] ** 2).sum(axis=0)
            mean = self._centre + total / self.n
            variance = np.maximum(squares / self.n - (total / self.n) ** 2, 0)
            best = np.fmax(best, mean - betting_shortfall(mean - floor, variance, self.n, alpha))
        return best

    def estimate(self, alpha: float) -> Estimate:
        """`alpha` is for each end of each entry."""
        n, order = self.n, self._order
        constant = self._most - self._least <= _SUM_ROUNDING * self._unit
        reach = np.maximum(*(np.where(np.isfinite(end), np.abs(end), 0) for end in (self._low, self._high)))
        unit = np.where(self._unit > TINY, self._unit, np.where(reach > 0, reach, 1.0))
        floor, ceiling = (self._low / unit) ** order, (self._high / unit) ** order
        mean, deviation = self._centre + self._sum / n, self._distance / n
        variance = np.maximum(self._squares / n - (self._sum / n) ** 2, 0)
        top = self._top.descending() / unit
        tails: list[Tail] = []

        def margin(room: Array, extremes: Array | None, centre: Array) -> Array:
            """From the sample mean to one end: by betting where the range is closed on that side."""
            closed = np.isfinite(room)
            bet = betting_shortfall(room, variance, n, alpha) if closed.any() else room
            if extremes is None or closed.all():
                return np.where(closed, bet, np.inf)
            if self._light:
                unseen = np.maximum(extremes[0] ** order - centre, 0)
                return np.where(closed, bet, skewed_excess(variance, unseen, n, alpha))
            tails.append(diagnose(extremes, order, centre, deviation, n))
            excess = skewed_excess(variance, tails[-1].unseen, n, alpha)
            return np.where(closed, bet, np.where(tails[-1].trusted & ~constant, excess, np.inf))

        bottom = self._bottom.descending() / unit if self._bottom else None
        low = mean - margin(mean - floor, bottom, -self._centre)
        high = mean + margin(ceiling - mean, top, self._centre)
        if self._light or (tails and not (tails[-1].trusted & (low > floor)).all()):
            low = np.where(np.isfinite(floor), np.fmax(low, self._capped_floor(floor, top, alpha)), low)
        slack = _ROUNDING * (np.abs(mean) + deviation)

        def restore(scaled: Array) -> Array:
            value = unit * (np.maximum(scaled, 0) ** (1 / order) if self._absolute else scaled)
            return np.clip(value, self._low, self._high).reshape(self._shape)

        interval = Interval(restore(low - slack), restore(mean), restore(high + slack))
        rigorous = Interval(
            np.where(np.isfinite(self._low).reshape(self._shape), interval.low, -np.inf),
            interval.mid,
            np.where(np.isfinite(self._high).reshape(self._shape), interval.high, np.inf),
        )
        if np.isfinite([self._low, self._high]).all():
            rigorous = interval
        slope = np.where(mean > 0, unit * mean ** (1 / order - 1) / order, 0.0) if self._absolute else unit
        return Estimate(
            interval,
            rigorous,
            error=(slope * np.sqrt(variance / (n - 1))).reshape(self._shape),
            deviation=(slope * deviation).reshape(self._shape),
            constant=constant.reshape(self._shape),
            tail_index=max((float(tail.hill.max()) for tail in tails), default=0.0),
            power_law=any(tail.power_law.any() for tail in tails),
            seen=Interval(self._least, self._centre * unit, self._most),
            roughness=float(np.max(np.sqrt(variance / n) / (np.abs(mean) + deviation + TINY))),
        )
