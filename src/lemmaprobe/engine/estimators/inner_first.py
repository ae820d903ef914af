"""Averages with a quantity inside their sample. The inner one is measured first, on draws of its own.

Each draw is then taken at its least and at its most over the inner intervals, so their error is carried.
"""

import math
from dataclasses import replace

import numpy as np

from lemmaprobe.engine.estimators import deep
from lemmaprobe.engine.estimators.base import Look, Model
from lemmaprobe.engine.estimators.draws import CountingGenerator
from lemmaprobe.engine.estimators.plain import PlainDraws
from lemmaprobe.engine.language.intervals import Interval
from lemmaprobe.engine.language.nested import Nested
from lemmaprobe.engine.language.quantities import Average, averages_in
from lemmaprobe.engine.statistics.accumulators import Estimate

_INNER_SHARE = 0.25  # of an exploration's work: far out, a small shift of a threshold matters much


def unpaired_look(model: Model, n: int, rng: CountingGenerator, alpha: float, earlier: Look) -> Look:
    """Each average by itself. Its work is filled in."""
    if not model.averages:
        return Look(n)
    arguments = model, n, rng, alpha, earlier
    look = InnerFirst().look(*arguments) or deep.DeepDraws().look(*arguments) or PlainDraws().look(*arguments)
    return look if look.work is not None else replace(look, work=n * model.sampler.cost)


def _inner_model(model: Model) -> Model | None:
    if not (nested := [average for average in model.averages if isinstance(average, Nested)]):
        return None
    return Model.of(model.sampler.of(averages_in(a for each in nested for a in each.inner_averages)))


def _inner_intervals(average: Nested, inner: Model, look: Look) -> list[Interval]:
    known = {each: estimate.interval for each, estimate in look.of(inner).items()}
    return [Interval(*np.broadcast_arrays(*quantity.interval(known))) for quantity in average.inner]


def at_estimates(model: Model, look: Look) -> Model:
    """With each inner quantity at its estimate."""
    if not (inner := _inner_model(model)):
        return model
    averages = [
        a.at_values([each.mid for each in _inner_intervals(a, inner, look.parts[0])])
        if isinstance(a, Nested)
        else a
        for a in model.averages
    ]
    return Model.of(model.sampler.of(averages))


def _versions(average: Average, inner: Model, look: Look) -> list[Average]:
    """Three, or one if it is plain or its inner quantities have no intervals yet."""
    if not isinstance(average, Nested):
        return [average]
    intervals = _inner_intervals(average, inner, look)
    if all(np.isfinite(each).all() for each in intervals):
        return average.between(intervals)
    return [average.at_values([each.mid for each in intervals])]


def _combined(average: Average, found: list[Estimate], alpha: float) -> Estimate:
    least, own, most = found if len(found) > 1 else found * 3
    if not isinstance(average, Nested):
        return own
    possible = Interval(*np.broadcast_arrays(*average.possible()._replace(mid=own.interval.mid)))
    if len(found) == 1:
        return replace(own, interval=possible, rigorous=Interval(*possible))
    interval = Interval(least.interval.low, own.interval.mid, most.interval.high)
    carried = np.abs(most.interval.mid - least.interval.mid) / (2 * math.sqrt(2 * math.log(2 / alpha)))
    return replace(own, interval=interval, rigorous=possible, error=np.hypot(own.error, carried))


def _outer_look(
    model: Model, inner: Model, first: Look, n: int, rng: CountingGenerator, alpha: float, earlier: Look
) -> Look:
    """The three versions of an average follow one course."""
    versions = [_versions(average, inner, first) for average in model.averages]
    owners = [index for index, some in enumerate(versions) for _ in some]
    courses = {
        place: earlier.courses[index] for place, index in enumerate(owners) if index in earlier.courses
    }
    outer = Model.of(model.sampler.of([each for some in versions for each in some]))
    second = unpaired_look(outer, n, rng, alpha, Look(courses=courses))
    found = iter(second.estimates)
    estimates = [
        _combined(average, [next(found) for _ in some], alpha)
        for average, some in zip(model.averages, versions, strict=True)
    ]
    return Look(n, estimates, {}, earlier.courses, (first.work or 0.0) + (second.work or 0.0), [first])


class InnerFirst:
    def look(self, model: Model, n: int, rng: CountingGenerator, alpha: float, earlier: Look) -> Look | None:
        if not (inner := _inner_model(model)):
            return None
        before, draws = earlier.part(0, n)
        first = unpaired_look(inner, max(draws, min(n, before.n)), rng, alpha / 2, before)
        return _outer_look(model, inner, first, n, rng, alpha / 2, earlier)


def explore(model: Model, earlier: Look, reach: deep.Reach, rng: CountingGenerator, alpha: float) -> Look:
    """As `deep.explore`, with or without inner quantities."""
    if not (inner := _inner_model(model)):
        return deep.explore(model, earlier, reach, rng, alpha)
    first, work = earlier.parts[0], 0.0
    if inner.averages and not first.courses:
        draws = max(first.n, int(_INNER_SHARE * reach.work / inner.sampler.cost))
        first = unpaired_look(inner, draws, rng, alpha / 2, first)
        work, first = first.work or 0.0, explore(inner, first, reach, rng, alpha / 2)
    found = deep.explore(at_estimates(model, replace(earlier, parts=[first])), earlier, reach, rng, alpha / 2)
    look = _outer_look(model, inner, first, found.n, rng, alpha / 2, found)
    return replace(look, work=work + (look.work or 0.0) + (found.work or 0.0))
