"""Slips that no interval survives: randomness from elsewhere than `rng`, and rows that are not independent.

A cheap screen looks at the ranks of a few batches. What it finds twice is put to a test on more batches.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from lemmaprobe.engine.estimators.draws import RANDOM_DRAW, Batch, CountingGenerator
from lemmaprobe.engine.estimators.model import RANDOM_BODY, Model, Models
from lemmaprobe.engine.estimators.unknowns import Least
from lemmaprobe.engine.instances.adapter import hypothesis_context
from lemmaprobe.engine.instances.guard import Broken, Rejected, SetAside
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.instances.keys import same_values
from lemmaprobe.engine.language.intervals import Array
from lemmaprobe.engine.language.quantities import Average, Constant
from lemmaprobe.errors import ClaimError

_BATCHES, _SMALL_BATCH = 24, 3  # with 24, a spread of the batches' means that is off by a factor of 3 shows
_SCREEN = 3.1  # standard errors, passed by chance once in 500
_TEST_BATCHES, _TEST_LEVEL = 96, 1e-7  # after two screens, a sound draw fails once in 1e12
_FEWEST_VARYING = 48  # values other than the commonest; with fewer, the means of batches are far from normal
_MOST_AVERAGES = 4  # of one instance
_MOST_ROWS = 4096  # of a batch: enough to see a shared part that makes up a thousandth of the variance
_SAME = {"rtol": 1e-9, "atol": 1e-12}  # an iterative solver may start at random, and end this far apart

_RANDOM_STRATEGY = (
    "the same choices built two different instances, so a strategy uses randomness of its own. "
    "Draw a seed with st.integers, and build the value from that"
)
_ROWS = "the n rows of a draw must be independent and alike, but "


class _Ranks(NamedTuple):
    """Of one number for each row, standardized over all the batches."""

    batches: Array  # a row for each batch
    small: Array  # from batches of another size
    untied: Array  # of `batches`, with ties broken at random


class _Slip(NamedTuple):
    screen: Callable[[_Ranks], float]  # about standard normal, unless the slip was made
    chance: Callable[[_Ranks], float]  # of seeing as much without it
    message: str


def _spread_of_means(groups: Array) -> float:
    """Their variance over what it should be. Its cube root is nearly normal (Wilson and Hilferty)."""
    ratio, variance = (
        groups.mean(axis=1).var(ddof=1) * groups.shape[1] / groups.var(),
        2 / 9 / (len(groups) - 1),
    )
    return float((np.cbrt(ratio) - 1 + variance) / math.sqrt(variance))


def _shift(a: Array, b: Array) -> float:
    return float(abs(a.mean() - b.mean()) / math.sqrt(1 / a.size + 1 / b.size))


def _lag(rows: Array) -> float:
    return float(abs(np.mean(rows[:, 1:] * rows[:, :-1])) * math.sqrt(rows[:, 1:].size))


def _means_differ(*groups: Array) -> float:
    from statsmodels.stats.oneway import anova_oneway

    return float(anova_oneway(groups, use_var="equal").pvalue)


def _neighbours_agree(rows: Array) -> float:
    from statsmodels.stats.diagnostic import acorr_ljungbox

    return float(acorr_ljungbox(rows.ravel(), lags=[1]).lb_pvalue.iloc[0])


def _by_place(ranks: _Ranks) -> Array:
    return ranks.untied.T[:_TEST_BATCHES]


_SLIPS = [
    _Slip(
        lambda r: _shift(r.batches, r.small),
        lambda r: _means_differ(r.batches.ravel(), r.small),
        "their law depends on n. Does the draw's n hide a parameter of the same name, "
        "or does a sum, norm or maximum lack its axis?",
    ),
    _Slip(
        lambda r: _spread_of_means(_by_place(r)),
        lambda r: _means_differ(*_by_place(r)),
        "their law depends on their place. Does a cumsum or sort run along axis 0, "
        "or does the draw seed a generator of its own?",
    ),
    _Slip(
        lambda r: _spread_of_means(r.batches),
        lambda r: _means_differ(*r.batches),
        "they share some randomness. Was an array drawn without the batch axis, as (d, d) for (n, d, d), "
        "or does a sum or cumsum run along axis 0?",
    ),
    _Slip(
        lambda r: _lag(r.untied),
        lambda r: _neighbours_agree(r.untied),
        "each depends on the one before. Does a diff, roll or cumsum run along axis 0?",
    ),
    _Slip(
        lambda r: -_spread_of_means(r.batches),
        lambda r: 1 - _means_differ(*r.batches),
        "they balance one another. Is a mean or a norm taken along axis 0, or are they antithetic?",
    ),
]


def check_draws(models: Models, instance: Instance, work: float) -> None:
    """Raise Broken if the claim is miswritten at this instance. It takes about this much work."""
    with suppress(Rejected, SetAside):
        model = models.again(instance)
        size = int(min(work / max(model.sampler.cost, 1) / _BATCHES, model.sampler.batch_size, _MOST_ROWS))
        with instance.guarded(), hypothesis_context():
            _check_repeatable(models, instance, model, max(size, 1))
        if size > _SMALL_BATCH:
            _check_independent(instance, model, size, models.stream(instance, "slips", size))


def _check_repeatable(models: Models, instance: Instance, model: Model, size: int) -> None:
    def draws(model: Model) -> list[Array]:
        batches = model.sampler.batches(size, models.stream(instance, "twice"), costed=False)
        return [values for batch in batches for values in batch.values()]

    def constants(model: Model) -> list[Constant]:
        within = (c for a in model.averages if isinstance(a, Least) for c in a.first.comparisons)
        return [
            leaf for c in [*model.comparisons, *within] for leaf in c.leaves if isinstance(leaf, Constant)
        ]

    def agree(first: list[Array], second: list[Array], errors: Sequence[Any] = ()) -> bool:
        return len(first) == len(second) and all(
            a.shape == b.shape
            and np.all(np.isclose(a, b, equal_nan=True, **_SAME) | (abs(1.0 * a - b) <= error))
            for a, b, error in zip(first, second, errors or [0.0] * len(first), strict=True)
        )

    twin = models.twin(instance)
    if not all(same_values(instance.values[name], twin.values[name]) for name in twin.choices):
        raise ClaimError(_RANDOM_STRATEGY)
    other = models.build(twin)
    size = min(size, other.sampler.batch_size)  # other batches would use the random numbers in another order
    if not agree(drawn := draws(model), draws(model)):
        raise ClaimError(RANDOM_DRAW)
    errors = [np.array(0.0) if c.error is None else 2 * c.error for c in constants(model)]
    first, second = ([c.value for c in constants(each)] for each in (model, other))
    if not (agree(first, second, errors) and agree(drawn, draws(other))):
        raise ClaimError(RANDOM_BODY)


def _check_independent(instance: Instance, model: Model, size: int, rng: CountingGenerator) -> None:
    def ranks(batches: int) -> dict[int, _Ranks]:
        with instance.guarded(), hypothesis_context():
            return _ranks(model, batches, size, rng)

    def screened() -> set[tuple[int, int]]:
        found = ranks(_BATCHES).items()
        return {(slip, x) for x, seen in found for slip, s in enumerate(_SLIPS) if s.screen(seen) > _SCREEN}

    if (suspects := screened()) and (suspects := suspects & screened()):
        tested = ranks(_TEST_BATCHES)
        for slip, feature in sorted(suspects):
            if feature in tested and _SLIPS[slip].chance(tested[feature]) < _TEST_LEVEL:
                raise Broken(ClaimError(_ROWS + _SLIPS[slip].message), instance.values)


def _ranks(model: Model, batches: int, size: int, rng: CountingGenerator) -> dict[int, _Ranks]:
    """By feature, for those that vary enough."""
    rows: dict[Average, list[Array]] = {average: [] for average in model.sampler.drawn[:_MOST_AVERAGES]}
    for n in [size] * batches + [_SMALL_BATCH] * min(batches, size):
        for batch in model.sampler.batches(n, rng, costed=False):
            _collect(rows, batch)
    found = {}
    for feature, values in enumerate(x for parts in rows.values() for x in _features(np.concatenate(parts))):
        _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
        if len(values) - counts.max() >= _FEWEST_VARYING:
            ranks, large = (np.cumsum(counts) - counts / 2)[places], batches * size
            tied = _standardized(ranks)
            untied = _standardized(ranks[:large] + (rng.random(large) - 0.5) * counts[places[:large]])
            found[feature] = _Ranks(
                tied[:large].reshape(batches, size), tied[large:], untied.reshape(batches, size)
            )
    return found


def _collect(rows: dict[Average, list[Array]], batch: Batch) -> None:
    """The mean and the last entry of each row stand for all its entries."""
    for average in rows.keys() & batch.keys():
        flat = batch[average].reshape(len(batch[average]), -1)
        rows[average].append(np.stack([flat.mean(axis=1), flat[:, -1]][: flat.shape[1]], axis=1))


def _features(columns: Array) -> Iterator[Array]:
    """Each column and its distance from its middle, rounded so that no pattern of last digits counts.

    An event has no such distance.
    """
    for values in columns.T.astype(np.float32):
        yield values
        yield values[:1] if np.all((values == 0) | (values == 1)) else np.abs(values - np.median(values))


def _standardized(ranks: Array) -> Array:
    return (ranks - ranks.mean()) / ranks.std()
