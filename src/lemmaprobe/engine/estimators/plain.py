"""Each average by itself, from independent draws."""

from collections.abc import Callable, Iterable

from lemmaprobe.engine.estimators.base import Look
from lemmaprobe.engine.estimators.draws import Batch, CountingGenerator, Sampler
from lemmaprobe.engine.estimators.model import Model
from lemmaprobe.engine.statistics.accumulators import Counter, Estimate, Moments


def estimate_averages(
    sampler: Sampler,
    n: int,
    rng: CountingGenerator,
    level: float,
    listeners: Iterable[Callable[[Batch], None]] = (),
) -> list[Estimate]:
    """`level` is for each end of each entry. The listeners are shown every batch."""
    totals = {
        a: Counter() if a.boolean else Moments(n, sampler.shapes[a], a.possible(), a.order)
        for a in sampler.averages
    }
    for batch in sampler.batches(n, rng):
        for average, values in batch.items():
            totals[average].add(values)
        for listener in listeners:
            listener(batch)
    return [total.estimate(level) for total in totals.values()]


class PlainDraws:
    def look(self, model: Model, n: int, rng: CountingGenerator, alpha: float, earlier: Look) -> Look:
        return Look(n, estimate_averages(model.sampler, n, rng, alpha / (2 * model.sampler.entries)))
