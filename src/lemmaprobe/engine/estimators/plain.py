"""Each average by itself, from independent draws."""

from collections.abc import Callable, Iterable

import numpy as np

from lemmaprobe.engine.estimators.base import Estimates, Look
from lemmaprobe.engine.estimators.draws import Batch, Sampler
from lemmaprobe.engine.estimators.model import Model
from lemmaprobe.engine.statistics.accumulators import Counter, Moments


def estimate_averages(
    sampler: Sampler,
    n: int,
    rng: np.random.Generator,
    level: float,
    listeners: Iterable[Callable[[Batch], None]] = (),
) -> Estimates:
    """`level` is for each end of each entry. The listeners are shown every batch."""
    totals = {
        average: Counter() if average.boolean else Moments(n, shape, average.possible(), average.order)
        for average, shape in sampler.shapes.items()
    }
    for batch in sampler.batches(n, rng):
        for average, values in batch.items():
            totals[average].add(values)
        for listener in listeners:
            listener(batch)
    return {average: total.estimate(level) for average, total in totals.items()}


class PlainDraws:
    def look(self, model: Model, n: int, rng: np.random.Generator, alpha: float, earlier: Estimates) -> Look:
        return Look(n, estimate_averages(model.sampler, n, rng, alpha / (2 * model.sampler.entries)))
