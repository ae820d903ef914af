"""From a stream of plain draws to an estimate of each average."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from lemmaprobe.engine.estimators.draws import Batch, CountingGenerator, Sampler
from lemmaprobe.engine.language.intervals import Interval
from lemmaprobe.engine.language.quantities import Average
from lemmaprobe.engine.statistics.accumulators import Counter, Estimate, Moments
from lemmaprobe.engine.statistics.quantiles import OrderStatistics

_ROUNDING = 1e-10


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
    return [_with_fixed_entries(sampler, average, total.estimate(level)) for average, total in totals.items()]


def _with_fixed_entries(sampler: Sampler, average: Average, estimate: Estimate) -> Estimate:
    """Draws that never vary give no interval, and one such entry would leave a whole path open."""
    constant, (low, mid, high) = estimate.constant, estimate.interval
    if not constant.ndim or estimate.rigorous is estimate.interval or constant.all() or not constant.any():
        return estimate
    fixed, slack = constant & sampler.fixed_entries(average), _ROUNDING * np.abs(mid)
    interval = Interval(np.where(fixed, mid - slack, low), mid, np.where(fixed, mid + slack, high))
    return replace(estimate, interval=interval, constant=constant & ~fixed)
