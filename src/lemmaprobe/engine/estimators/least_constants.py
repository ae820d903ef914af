"""The least K of a sampled comparison. Every K that is tried sees the same random numbers."""

import math
from copy import copy
from dataclasses import replace

import numpy as np

from lemmaprobe.engine.estimators import inner_first
from lemmaprobe.engine.estimators.alike import alike
from lemmaprobe.engine.estimators.base import Look, Model
from lemmaprobe.engine.estimators.crossings import STEP, Crossings, Probe, Score, estimated, possibly, surely
from lemmaprobe.engine.estimators.deep import Reach
from lemmaprobe.engine.estimators.draws import CountingGenerator
from lemmaprobe.engine.estimators.inner_first import unpaired_look
from lemmaprobe.engine.estimators.moving_events import Lead, SharedRows, lead_at
from lemmaprobe.engine.estimators.readings import read
from lemmaprobe.engine.estimators.replay import Replay
from lemmaprobe.engine.estimators.unknowns import Least
from lemmaprobe.engine.estimators.weighted import giving_up
from lemmaprobe.engine.language.intervals import Interval
from lemmaprobe.engine.language.relations.least_constant import LARGEST
from lemmaprobe.engine.statistics.accumulators import Estimate

_COSTLIER, _MOST_COSTLIER = 2, 256  # times the first cost, where K sets the size of a draw
_FINEST, _ROUGHEST = 1e-4, 0.04  # shares of K, to which it is found
_END_SHARE = 0.15  # of its distance from the estimate, to which an end is found
_FINEST_EVENT = math.log(1e9)  # beyond it, a threshold c * x would be decided as a tie with 0
_FEW_ROOTS = 0.5  # the relative error from which a probability may be a guess
_DEEPER = 3  # times the digits of the depth: an exponent needs only a rough probability, and settles late
_NEAR_DEPTH = 1e3  # times the depth: a guess this small was stopped by it, and not for lack of work
_REPLAYED = 0.1  # of a draw's work, to use it again
_ERRORS = 2  # the standard error is taken over this many on each side, so that a jump shows


class _Solver:
    """One look at one comparison. It has one estimate, of K, and one part: the look at that K."""

    def __init__(self, least: Least, n: int, rng: CountingGenerator, alpha: float, earlier: Look) -> None:
        self._least, self._n, self._alpha, self._earlier = least, n, alpha, earlier
        self._seed, self._replay, self._work = int(rng.integers(2**63)), Replay(), 0.0
        self._before = earlier.parts[0] if earlier.parts else Look()
        self._looks: dict[float, Look] = {}
        self.common: Look | None = None  # of the averages that do not depend on K
        self._rows: SharedRows | None = None
        if isinstance(lead := earlier.courses.get(0), Lead) and (model := _drawable(least, lead.u)):
            self._rows = SharedRows(lead, model, n, CountingGenerator(np.random.SFC64(self._seed + 1)))
            self._n, self._before = self._rows.n, replace(self._before, courses={0: self._rows.course})

    def _look(self, model: Model) -> Look:
        rng, replay = CountingGenerator(np.random.SFC64(self._seed)), self._replay
        rng.replay, recorded = replay, replay.recorded
        look = unpaired_look(model, self._n, rng, self._alpha, self._before)
        self._work += (look.work or 0.0) * (1 if replay.recorded > recorded or look.courses else _REPLAYED)
        return look

    def _probe(self, u: float) -> Probe:
        first, model = self._least.first, _model_at(self._least, u)
        if model and u > _FINEST_EVENT and model.sampler is not first.sampler and model.averages[0].boolean:
            model = _model_at(self._least, _FINEST_EVENT)
        if model is None:
            return Probe()
        if model.sampler is first.sampler:
            self._looks[u] = self.common = self.common or self._look(first)
        else:
            self._looks[u] = self._look(model)
        is_costlier = model.sampler.cost > _COSTLIER * first.sampler.cost
        return Probe(read(model, 0, self._looks[u]), None, is_costlier)

    def solve(self) -> Look:
        statement, known = self._least.statement, _known(self._earlier)
        start, error = known or (statement.start, STEP)
        crossings = Crossings(self._probe, statement.admits, start, min(max(3 * error, _FINEST), STEP))
        foreseen = error * math.sqrt(self._earlier.n / self._n) if known else math.inf
        tolerance = min(max(foreseen / 2, _FINEST), _ROUGHEST)
        estimate, look = self._estimate(crossings, tolerance)
        if crossings.forgives_a_tie():
            estimate, look = self._estimate(crossings, tolerance)
        if self._rows:
            work = self._work + self._rows.steered.work
            return Look(self._n, [estimate], {}, self._earlier.courses, work, [replace(look, courses={})])
        return Look(self._n, [estimate], {}, {0: look.courses} if look.courses else {}, self._work, [look])

    def _end(self, crossings: Crossings, u: float, score: Score, way: int) -> float:
        guess = abs(crossings.interpolated(score) - u)
        tolerance = max(_END_SHARE * guess, _FINEST) if math.isfinite(guess) else _ROUGHEST
        is_cheap = all(look is self.common for look in self._looks.values())
        farthest = None if math.isinf(u) and is_cheap else u + way * STEP
        return math.exp(crossings.find(score, tolerance, farthest) + way * tolerance / 2)

    def _estimate(self, crossings: Crossings, tolerance: float) -> tuple[Estimate, Look]:
        """With the look nearest to it, on the side where the comparison holds."""
        u, bracket = crossings.least(tolerance, self._least.statement.names), crossings.bracket(estimated)
        look = self._looks[min((v for v in self._looks if v >= bracket[1]), default=max(self._looks))]
        beside = [r for v in bracket if v in crossings.probes and (r := crossings.probes[v].reading)]
        k, still = math.exp(u), all(reading.still for reading in beside)
        low, high = min(self._end(crossings, u, surely, -1), k), max(self._end(crossings, u, possibly, 1), k)
        error = 0.0 if low == high else _standard_error(crossings, k)
        depth = max(estimate.depth for estimate in look.estimates)
        of_events = all(average.boolean for average in self._least.first.averages)
        roughness = max((reading.roughness for reading in beside), default=0.0)
        if 0 < k < math.inf and error == math.inf:  # too few draws reach the event to bound K from above
            error, roughness = k / 2, 1.0
        elif 0 < k < math.inf:
            error = math.hypot(error, k * (bracket[1] - bracket[0]) / 4)  # it may lie anywhere in between
            if of_events and roughness < _FEW_ROOTS:
                roughness = min(roughness, error / k)  # a rough probability may fix K well
        is_unseen = still and not k and high > 0
        is_guess = of_events and depth > 0 and (is_unseen or roughness >= 1)
        rarest = (
            max((r.scale for r in beside), default=1)
            if k
            else math.exp(-max(each.nats for each in look.estimates))
        )
        is_too_small = (is_guess and rarest < _NEAR_DEPTH * depth) or any(r.at_depth for r in beside)
        interval = Interval(
            *map(np.array, (min(low, LARGEST), k, math.inf if is_unseen or is_guess else high))
        )
        estimate = Estimate(
            interval,
            interval if look.is_rigorous else Interval(np.array(-np.inf), interval.mid, np.array(np.inf)),
            error=np.array(error),
            deviation=np.array(error * math.sqrt(self._n)),
            constant=np.array(still and k < math.inf),
            tail_index=max((reading.tail_index for reading in beside), default=0.0),
            power_law=any(reading.power_law for reading in beside),
            roughness=roughness,
            depth=0.0 if is_guess and not is_too_small else depth,  # more work may yet reach it
            beyond_depth=is_too_small,
        )
        return estimate, look


def _standard_error(crossings: Crossings, k: float) -> float:
    less = crossings.interpolated(lambda reading: estimated(reading) - _ERRORS * reading.error)
    more = crossings.interpolated(lambda reading: estimated(reading) + _ERRORS * reading.error)
    if more == math.inf:
        return math.inf if k else 0.0
    return (math.exp(more) - math.exp(less)) / (2 * _ERRORS)


def _known(look: Look) -> tuple[float, float] | None:
    """log K and its standard error, if the look found a K."""
    k = float(look.estimates[0].interval.mid) if look.estimates else 0.0
    return (math.log(k), float(look.estimates[0].error) / k) if 0 < k < math.inf else None


def _model_at(least: Least, u: float) -> Model | None:
    """It has the first model's sampler, if K has no part in its averages."""
    comparison, first = least.statement.comparison_at(least.index, u), least.first
    if comparison is None:
        return None
    if not alike(comparison.averages, first.averages):
        return Model.of(
            first.sampler.of(comparison.averages, _MOST_COSTLIER * first.sampler.cost), [comparison]
        )
    model = copy(first)
    model.comparisons, model.averages = [comparison], comparison.averages
    return model


def _drawable(least: Least, u: float) -> Model | None:
    model = _model_at(least, u)
    return model and Model.of(model.sampler.of(model.averages), model.comparisons)


def _deepened(least: Least, earlier: Look, reach: Reach, rng: CountingGenerator, alpha: float) -> Look:
    if earlier.estimates[0].depth:
        return replace(earlier, work=0.0)
    if earlier.courses:  # they were cut short, so it starts anew
        plain = _Solver(least, earlier.n, rng, alpha, Look()).solve()
        return _deepened(least, plain, reach, rng, alpha)
    reach = reach._replace(depth=reach.depth**_DEEPER)
    u, (before,) = (_known(earlier) or [least.statement.start])[0], earlier.parts
    model, further = _drawable(least, u) or least.first, _model_at(least, u + STEP)
    moves = further is not None and not alike(further.averages, model.averages)
    if further and moves and [average.boolean for average in model.averages] == [True]:
        lead, n, work = None, 0, 0.0
        with giving_up():
            if further.sampler.cost < _COSTLIER * model.sampler.cost:
                lead, n, work = lead_at(u, model, before, reach, rng)
        if not lead:
            return replace(earlier, work=work)
        solver = _Solver(least, n, rng, alpha, replace(earlier, courses={0: lead}))
    else:
        found = inner_first.explore(model, before, reach, rng, alpha)
        if not found.courses:
            return replace(earlier, work=found.work)
        solver, work = _Solver(least, found.n, rng, alpha, replace(earlier, parts=[found])), found.work or 0.0
        solver.common = found if alike(model.averages, least.first.averages) else None
    look = solver.solve()
    return replace(look, work=work + (look.work or 0.0))


def _joined(parts: list[Look]) -> Look:
    """Of one look for each average."""
    courses = {index: part.courses for index, part in enumerate(parts) if part.courses}
    estimates, work = [part.estimates[0] for part in parts], sum(part.work or 0.0 for part in parts)
    return Look(min(part.n for part in parts), estimates, {}, courses, work, parts)


def _has_constants(model: Model) -> bool:
    return any(isinstance(average, Least) for average in model.averages)


class LeastConstants:
    def look(self, model: Model, n: int, rng: CountingGenerator, alpha: float, earlier: Look) -> Look | None:
        if not _has_constants(model):
            return None
        level, parts = alpha / len(model.averages), []
        for index, average in enumerate(model.averages):
            before, draws = earlier.part(index, n)
            if isinstance(average, Least):
                parts.append(replace(_Solver(average, draws, rng, level, before).solve(), n=draws))
            else:
                parts.append(unpaired_look(Model.of(model.sampler.of([average])), draws, rng, level, before))
        return _joined(parts)


def explore(model: Model, earlier: Look, reach: Reach, rng: CountingGenerator, alpha: float) -> Look:
    """As `deep.explore`, for any model."""
    if not _has_constants(model):
        return inner_first.explore(model, earlier, reach, rng, alpha)
    level = alpha / len(model.averages)
    return _joined(
        [
            _deepened(average, part, reach, rng, level)
            if isinstance(average, Least)
            else inner_first.explore(Model.of(model.sampler.of([average])), part, reach, rng, level)
            for average, part in zip(model.averages, earlier.parts, strict=True)
        ]
    )
