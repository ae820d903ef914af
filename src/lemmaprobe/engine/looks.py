"""One look at an instance: n fresh draws, checked and summarized in bounded memory."""

import math
import reprlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lemmaprobe.engine.accumulators import Counter, Estimate, Moments
from lemmaprobe.engine.expressions import Average, Comparison, Source, as_floats
from lemmaprobe.engine.pairing import Estimates, Pairing
from lemmaprobe.errors import ClaimError, SizeLimitError

MAX_COST = 1e8  # work of one draw
MAX_ENTRIES = 2**16  # entries of one draw
_BATCH_WORK = 4e6
_BATCH_ENTRIES = 2**15
_PROBE = 3  # draws that show the shape and the cost


@dataclass
class Look:
    n: int = 0
    estimates: dict[Average, Estimate] = field(default_factory=dict)
    pairings: dict[Comparison, Pairing] = field(default_factory=dict)


def _position(rng: np.random.Generator) -> tuple[int, int]:
    """SFC64 counts the words that it has given out."""
    generator: Any = rng.bit_generator
    return int(generator.state["state"]["state"][3]), generator.seed_seq.n_children_spawned


def _checked(average: Average, batch: Any, n: int) -> np.ndarray:
    drawn = average.function(batch)
    is_event = average.boolean and getattr(drawn, "dtype", None) == np.bool_
    values = drawn if is_event else as_floats(drawn, "a draw")
    if values.shape[:1] != (n,) or not values.size:
        raise ClaimError(f"a draw must return shape (n, ...); for n = {n} it returned shape {values.shape}")
    if is_event:
        return np.asarray(values)
    least, most = values.min(axis=0), values.max(axis=0)
    if np.isnan(least).any():
        raise FloatingPointError("a draw gave NaN")
    if np.isinf(least).any() or np.isinf(most).any():
        raise FloatingPointError("a draw gave an infinite value")
    if average.boolean:
        if not ((values == 0) | (values == 1)).all():
            raise ClaimError(f"probability needs a draw of booleans, got {reprlib.repr(values.ravel()[:4])}")
        return values.astype(bool)
    if np.all(least >= average.low) and np.all(most <= average.high):
        return values
    clipped = np.clip(values, average.low, average.high)
    outside = np.abs(clipped - values)
    if outside.max() > 1e-12 * np.abs(values).max():
        raise ClaimError(
            f"a draw gave {values.flat[outside.argmax()]:.6g}, outside its declared range "
            f"[{average.low}, {average.high}]"
        )
    return clipped


class Sampler:
    """Draws for the averages of one instance."""

    def __init__(self, averages: Sequence[Average], rng: np.random.Generator) -> None:
        self._sources: dict[Source, list[Average]] = {}
        for average in averages:
            self._sources.setdefault(average.source, []).append(average)
        self._shapes: dict[Average, tuple[int, ...]] = {}
        self._costs = {source: source.cost for source in self._sources}
        self._refuse_oversized()
        for source in self._sources:
            self._draw(source, rng, _PROBE)
        self._refuse_oversized()

    @property
    def _entries(self) -> int:
        return sum(math.prod(shape) for shape in self._shapes.values())

    @property
    def cost(self) -> float:
        """The work of one draw from every source, and of summarizing it."""
        return sum(self._costs.values()) + self._entries

    def _refuse_oversized(self) -> None:
        if self.cost > MAX_COST:
            raise SizeLimitError(f"one draw costs {self.cost:.3g}; the limit is {MAX_COST:.0e}")
        if self._entries > MAX_ENTRIES:
            raise SizeLimitError(f"one draw has {self._entries:,} entries; the limit is {MAX_ENTRIES:,}")

    def _draw(self, source: Source, rng: np.random.Generator, n: int) -> dict[Average, np.ndarray]:
        before = _position(rng)
        batch = source.draw(rng, n)
        draws = {average: _checked(average, batch, n) for average in self._sources[source]}
        after = _position(rng)
        if source.cost == 1:
            self._costs[source] = max(1.0, (after[0] - before[0]) / n)
        for average, values in draws.items():
            if self._shapes.setdefault(average, values.shape[1:]) != values.shape[1:]:
                raise ClaimError(f"the shape of one draw changed with n: for n = {n} it was {values.shape}")
            if after == before and np.any(values != values[0]):
                raise ClaimError("a draw must take all its randomness from the `rng` that it is given")
        return draws

    def look(
        self,
        n: int,
        rng: np.random.Generator,
        alpha: float,
        comparisons: Sequence[Comparison] = (),
        pilot: Estimates | None = None,
    ) -> Look:
        """All its intervals hold together with probability 1 - alpha."""
        totals = {
            average: Counter()
            if average.boolean
            else Moments(n, shape, *average.possible()[::2], average.order)
            for average, shape in self._shapes.items()
        }
        pairings = {c: pairing for c in comparisons if (pairing := Pairing.of(c, pilot or {}, n))}
        for source in self._sources:
            size = int(
                max(1, min(_BATCH_WORK / self._costs[source], max(_BATCH_ENTRIES / self._entries, 128)))
            )
            for start in range(0, n, size):
                draws = self._draw(source, rng, min(size, n - start))
                for average, values in draws.items():
                    totals[average].add(values)
                for pairing in pairings.values():
                    pairing.add(source, draws)
        share = alpha / (2 * (self._entries + sum(pairing.entries for pairing in pairings.values())))
        for pairing in pairings.values():
            pairing.close(share)
        return Look(n, {average: total.estimate(share) for average, total in totals.items()}, pairings)
