"""From a stream of plain draws to an estimate of each average."""

from collections.abc import Callable, Iterable

from lemmaprobe.engine.estimators.draws import Batch, CountingGenerator, Sampler
from lemmaprobe.engine.language.quantities import Average
from lemmaprobe.engine.statistics.accumulators import Counter, Estimate, Moments
from lemmaprobe.engine.statistics.quantiles import OrderStatistics


def _total(average: Average, n: int, shape: tuple[int, ...]) -> Counter | Moments | OrderStatistics:
    if average.tail:
        return OrderStatistics(n, shape, average.tail)
    return Counter() if average.boolean else Moments(n, shape, average.possible(), average.order)


def estimate_averages(
    sampler: Sampler,
    n: int,
    rng: CountingGenerator,
    level: float,
    listeners: Iterable[Callable[[Batch], None]] = (),
) -> list[Estimate]:
    """`level` is for each end of each entry. The listeners are shown every batch."""
    totals = {average: _total(average, n, sampler.shapes[average]) for average in sampler.averages}
    for batch in sampler.batches(n, rng):
        for average, values in batch.items():
            totals[average].add(values)
        for listener in listeners:
            listener(batch)
    return [total.estimate(level) for total in totals.values()]
