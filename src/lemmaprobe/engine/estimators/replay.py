"""The batches of one look, kept so that a simulation is run once for all values of the constants."""

from copy import deepcopy
from functools import cache
from typing import Any

import numpy as np

from lemmaprobe.engine.estimators.alike import alike
from lemmaprobe.engine.language.quantities import Source

_MOST_BYTES = 2**26


def _size(batch: Any) -> float:
    if isinstance(batch, tuple | list | dict):
        return sum(map(_size, batch.values() if isinstance(batch, dict) else batch))
    return batch.nbytes if isinstance(batch, np.ndarray) else np.inf


def _place(rng: np.random.Generator, n: int) -> tuple[bytes, int]:
    bits: Any = rng.bit_generator
    return bits.state["state"]["state"].tobytes(), n


class Replay:
    def __init__(self) -> None:
        self._kept: dict[tuple[bytes, int], tuple[Source, Any, Any]] = {}
        self._alike, self._bytes = cache(alike), 0.0
        self.recorded = 0  # draws

    def recall(self, source: Source, rng: Any, n: int) -> Any:
        """The batch that it would draw now, or None. The generator is left as the draw would leave it."""
        kept = self._kept.get(_place(rng, n))
        if not kept or not self._alike(source, kept[0]):
            return None
        rng.bit_generator.state, rng.calls, rng.lines = kept[2]
        return deepcopy(kept[1])  # a function of it may change it

    def record(self, source: Source, rng: Any, n: int) -> Any:
        place, batch = _place(rng, n), source.draw(rng, n)
        self.recorded += n
        if place not in self._kept and self._bytes + _size(batch) <= _MOST_BYTES:
            self._bytes += _size(batch)
            self._kept[place] = source, deepcopy(batch), (rng.bit_generator.state, rng.calls, rng.lines)
        return batch
