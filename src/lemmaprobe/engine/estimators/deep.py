"""Looks that go where plain draws do not, by splitting, or by widened or annealed draws.

`explore` tries them on an average and fixes a course. Later looks follow it, and so keep their level.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lemmaprobe.engine.estimators.annealed import SCAN_ROWS, Annealed
from lemmaprobe.engine.estimators.base import Look, Model
from lemmaprobe.engine.estimators.draws import CountingGenerator
from lemmaprobe.engine.estimators.measures import PAST, RARE, Mean, Measure, Probability, Quantile
from lemmaprobe.engine.estimators.moves import MOVES
from lemmaprobe.engine.estimators.splitting import KEPT, Splitting
from lemmaprobe.engine.estimators.tilted import Tilted
from lemmaprobe.engine.estimators.totals import estimate_averages
from lemmaprobe.engine.estimators.weighted import Route, Rows, Steered, giving_up
from lemmaprobe.engine.estimators.widened import Widened
from lemmaprobe.engine.language.intervals import Array, Interval
from lemmaprobe.engine.language.quantities import Average
from lemmaprobe.engine.statistics.accumulators import Estimate

_ROUGH = 0.05  # the relative error of a mean from which a few draws may carry it
_MOST_ENTRIES = 256  # each has a total for each root
FEWEST_ROOTS, _MOST_ROOTS = 128, 2048  # of an exploration; with the most, rows cost as much as calls
_ANNEALED_ROOTS = 384  # it makes several times the moves, and loses fewer roots
_FEWEST_LEVELS = 6  # with less work than these take, splitting is not tried
_FEWEST_WIDENED, _MOST_WIDENED, _WIDENED_SHARE = 256, 2**15, 0.15
_MOST_ROWS = 2**21  # of one batch, over all its levels and entries
_NARROW = 2  # normals, which widened draws cover in every direction: splitting need not be tried then
_ROWS_AT_A_LEVEL = 16  # that show its probability
_TURNS, _MOST_TURNS = 500, 1e5  # rows that look for a way past a tie: for each pair of normals, and at most
_PRECISE = 0.25  # the relative error below which widened draws have found enough of what they found
_MORE_FOUND = 2  # times what splitting found: then widened draws have met a jump that it missed
_MANY_ROOTS = 0.3  # the relative error at which about ten roots have reached the event, each in its own way
_TILTED_GAIN = 5  # in work for the same error, as foretold from the rows of splitting
_TILTED_ROWS, _TILTED_ROOTS = 200, 4096  # for each unit of a root's relative variance; and the fewest
_PLAIN_SHARE = 0.25  # of a look's work, for its other averages


class Course(NamedTuple):
    route: Route
    measure: Measure


class _Run(NamedTuple):
    course: Course
    rows: Rows
    n: int
    normals: Array | None = None  # of the last rows of a splitting


class Reach(NamedTuple):
    depth: float
    work: float  # for each average; it may take this as a rule,
    most: float  # and this if less would show nothing
    audit: bool = False  # also means that look settled, which are kept as they are unless something is hidden
    split: bool = True
    thorough: bool = True  # try splitting even if widened draws have found what was hidden
    following: float = 5e7  # to follow what even a brief audit has found: half a second


def is_out_of_sight(average: Average, estimate: Estimate, n: int) -> bool:
    """Whether plain draws see too little of it."""
    low, mid, high = estimate.interval
    if estimate.depth or mid.size > (1 if average.tail else _MOST_ENTRIES):
        return False
    if average.tail:
        return average.tail < RARE
    if average.boolean:
        return bool(np.any(np.minimum(mid, 1 - mid) < RARE))
    loose = (
        high - low > PAST * (estimate.error + abs(mid) / n)
    ).any()  # a declared range far wider than seen
    return bool(loose or estimate.roughness > _ROUGH)


def _splitting(run: _Run) -> Splitting:
    assert isinstance(run.course.route, Splitting)
    return run.course.route


def _contradicts(a: Interval, b: Interval) -> bool:
    return bool(np.any((a.low > b.high) | (a.high < b.low)))


def _shaped(estimate: Estimate, shape: tuple[int, ...]) -> Estimate:
    def shaped(interval: Interval) -> Interval:
        return Interval(*(end.reshape(shape) for end in interval))

    return replace(
        estimate,
        interval=shaped(estimate.interval),
        rigorous=shaped(estimate.rigorous),
        error=estimate.error.reshape(shape),
        deviation=estimate.deviation.reshape(shape),
        constant=np.zeros(shape, bool),
    )


class Exploration:
    def __init__(self, steered: Steered, reach: Reach, rng: CountingGenerator, level: float) -> None:
        self._steered, self._reach, self._rng, self._level = steered, reach, rng, level
        self._is_narrow = steered.width <= _NARROW

    def widened(self, measure: Measure, depth: float) -> _Run | None:
        route, steered = Widened(depth), self._steered
        usual, most = (
            work / steered.row_cost / route.rows_per_root() for work in (self._reach.work, self._reach.most)
        )
        affordable = max(usual, min(most, _FEWEST_WIDENED))
        n = int(
            min(
                max(_WIDENED_SHARE * affordable, min(affordable, PAST * _FEWEST_WIDENED)),
                _MOST_WIDENED,
                steered.most_rows,
            )
        )
        if n < _FEWEST_WIDENED:
            return None
        rows = route.rows(steered, measure.score, n, self._rng)
        return _Run(Course(route, measure.fitted(route, rows, n)), rows, n)

    @property
    def _roots(self) -> int:
        """For a run through many levels."""
        steered, reach = self._steered, self._reach
        calls = MOVES * math.log(reach.depth / PAST) / math.log(KEPT)
        affordable = max(reach.work / calls - steered.call_cost, steered.call_cost) / steered.row_cost
        return int(min(max(affordable, FEWEST_ROOTS), _MOST_ROOTS))

    def annealed(self, measure: Probability | Mean, depth: float) -> _Run | None:
        """None if it finds no jump. If it cannot follow one, the rows are plain."""
        steered, n, most = self._steered, min(self._roots, _ANNEALED_ROOTS), self._reach.most
        with giving_up():
            is_affordable = min(steered.most_rows, most / steered.row_cost) >= SCAN_ROWS
            if is_affordable and (route := Annealed.scan(steered, measure.score, measure.jump, self._rng)):
                route, rows = route.explore(
                    steered, measure.score, n, self._rng, depth, max(most, self._reach.following)
                )
                return _Run(Course(route, measure.fitted(route, rows, n)), rows, n)
        return None

    def split(self, measure: Measure, at_least: float = 0.0) -> _Run | None:
        steered, reach, n = self._steered, self._reach, self._roots
        least_work = MOVES * _FEWEST_LEVELS * (steered.call_cost + n * steered.row_cost)
        if not reach.split or least_work > reach.most or n > steered.most_rows:
            return None
        last = steered.work + max(reach.most, at_least)

        def is_far_enough(behind: list[Rows], ahead: Rows) -> bool:
            return steered.work > last or measure.is_far_enough(behind, ahead)

        patience = min(_TURNS * steered.width**2, _MOST_TURNS, reach.work / steered.row_cost)
        route, rows, normals = Splitting.explore(
            steered, measure.score, n, self._rng, is_far_enough, patience
        )
        return _Run(Course(route, measure.fitted(route, rows, n)), rows, n, normals)

    def quantile(self, tail: float) -> _Run | None:
        split = self.split(Quantile(tail, self._reach.depth))
        return None if split and _splitting(split).stalled and not _splitting(split).is_at_top else split

    def estimate(self, run: _Run) -> Estimate:
        return run.course.measure.estimate(run.course.route, [(run.n, run.rows)], run.n, self._level)

    def _is_precise(self, run: _Run) -> bool:
        estimate = self.estimate(run)
        return estimate.roughness < _PRECISE and not estimate.power_law

    def _tilted(self, split: _Run, measure: Probability) -> _Run | None:
        """The rows of splitting show every way to the event, and so what tilted draws would miss."""
        assert split.normals is not None
        steered, found, last = self._steered, self.estimate(split), slice(-len(split.normals), None)
        inside, shares = split.rows.scores[last] > 0, split.rows.weights[last]
        if measure.rare.size > 1 or inside.mean() < KEPT or found.roughness > _MANY_ROOTS:
            return None
        z, shares = split.normals[inside], shares[inside]
        route = Tilted.onto(z, shares).refitted(steered, measure.score, self._rng)
        variance = np.average(route.weights(z), weights=shares) / found.deviation[0]
        n = int(
            min(
                max(_TILTED_ROWS * variance, _TILTED_ROOTS),
                steered.most_rows,
                self._reach.work / steered.row_cost,
            )
        )
        ours = found.roughness**2 * split.n * split.course.route.rows_per_root()
        if not (_TILTED_GAIN * variance < ours and variance < n * found.roughness**2):
            return None
        tilted = _Run(Course(route, measure), route.rows(steered, measure.score, n, self._rng), n)
        return tilted if self._is_precise(tilted) and not self._exceeds(split, tilted, measure) else None

    def _exceeds(self, run: _Run, other: _Run, measure: Probability) -> bool:
        """Whether one has surely found more of an event than the other allows."""
        ours, theirs = self.estimate(run).interval, self.estimate(other).interval
        return bool(np.any(np.where(measure.flipped, ours.high < theirs.low, ours.low > theirs.high)))

    def probability(self, plain: Estimate) -> _Run | None:
        measure = Probability.of(plain, self._steered.margins(FEWEST_ROOTS, self._rng), self._reach.depth)
        wide = self.widened(measure, measure.depth)
        found = wide and measure.events(wide.rows.values).any(axis=0).all() and self._is_precise(wide)
        split = None if measure.units is None or (found and self._is_narrow) else self.split(measure)
        is_stuck = not split or (_splitting(split).stalled and split.rows.scores.max() < 0)
        if is_stuck and not found and (annealed := self.annealed(measure, measure.depth / PAST)):
            return wide if wide and self._exceeds(wide, annealed, measure) else annealed
        if not split:
            return wide if found else None
        route = _splitting(split)
        best = split if route.has_jumps else self._tilted(split, measure) or split
        if wide and self._exceeds(wide, best, measure):
            return wide  # the margins led away from the likeliest way to the event
        if wide and is_stuck:
            if wide.rows.scores.max() > 0:
                return wide
            if wide.rows.scores.max() <= split.rows.scores.max():
                return split._replace(course=Course(route, replace(measure, impossible=route.is_at_top)))
            top, level = wide.rows.scores.max(), np.sort(wide.rows.scores)[-_ROWS_AT_A_LEVEL]
            if level > split.rows.scores.max():  # they jumped toward the event, and fell short of it
                measure = replace(measure, impossible=self._is_narrow and level == top)
                return wide._replace(course=Course(Widened(measure.depth, (level,)), measure))
        return best

    def _was_cut_short(self, split: _Run) -> bool:
        """If its work ran out before the depth, layers that have not died away say nothing of a tail."""
        route, measure = _splitting(split), split.course.measure
        assert isinstance(measure, Mean)
        return not measure.decays and min(route.masses, default=1.0) > self._reach.depth

    def mean(self, average: Average, plain: Estimate, n: int) -> _Run | None:
        measure = Mean.of(average, plain, self._reach.depth)
        wide = self.widened(measure, measure.depth**2)
        by_widening = measure.hidden(wide.rows, wide.n, plain) if wide else 0.0
        # Unless something was hidden, an end that the user declared is not overruled.
        is_open = is_out_of_sight(average, plain, n) and np.all(average.high == np.inf)
        is_enough = (
            (by_widening > 1 or is_open) if self._is_narrow else by_widening > 1 and not self._reach.thorough
        )
        if wide and is_enough and self._is_precise(wide):
            return wide
        split = self.split(measure)
        by_splitting = measure.hidden(split.rows, split.n, plain) if split else 0.0
        following = self._reach.following
        if split and by_splitting > 1 and self._reach.most < following and self._was_cut_short(split):
            split = self.split(measure, following)  # a course that ends too early never gives an upper end
        is_covered = self._is_narrow or (
            wide and by_widening > 1 and self.estimate(wide).roughness < _PRECISE / 2
        )
        if not is_covered and (annealed := self.annealed(measure, measure.depth**2)):
            by_annealing = measure.hidden(annealed.rows, annealed.n, plain)
            if by_annealing > max(1, _MORE_FOUND * by_splitting) or plain.constant.all():
                return annealed
        if by_widening > max(1, _MORE_FOUND * by_splitting):
            return wide
        if by_splitting > 1 or (is_open and not (split and self._was_cut_short(split))):
            return split or (wide if plain.constant.all() else None)
        return None


def explore(model: Model, earlier: Look, reach: Reach, rng: CountingGenerator, alpha: float) -> Look:
    """The earlier look, with a course and an estimate for each average that gains by one. Its work is new."""
    estimates, courses, work, n = list(earlier.estimates), dict(earlier.courses), 0.0, 0
    for index, (average, plain) in enumerate(earlier.of(model).items()):
        is_asymptotic = plain.rigorous is not plain.interval and plain.interval.mid.size <= _MOST_ENTRIES
        wanted = is_out_of_sight(average, plain, earlier.n) or (
            reach.audit and is_asymptotic and not plain.depth
        )
        affordable = model.sampler.cost_of(average) * _FEWEST_WIDENED < reach.most
        if not (wanted and affordable and (steered := model.sampler.steered(average, rng))):
            continue
        exploration = Exploration(steered, reach, rng, alpha / (2 * model.sampler.entries))
        with giving_up():
            if average.tail:
                found = exploration.quantile(average.tail)
            else:
                found = (
                    exploration.probability(plain)
                    if average.boolean
                    else exploration.mean(average, plain, earlier.n)
                )
            estimate = found and _shaped(exploration.estimate(found), model.sampler.shapes[average])
            if found and estimate and not _contradicts(plain.rigorous, estimate.interval):
                estimates[index] = replace(
                    estimate, rigorous=average.possible()._replace(mid=estimate.interval.mid)
                )
                courses[index], n = found.course, max(n, found.n)
        work += steered.work
    if not n:
        return replace(earlier, work=work)
    deep = {model.averages[index] for index in courses}
    gaps = {i: gap for i, gap in earlier.gaps.items() if deep.isdisjoint(model.comparisons[i].averages)}
    return Look(n, estimates, gaps, courses, work)


class DeepDraws:
    def look(self, model: Model, n: int, rng: CountingGenerator, alpha: float, earlier: Look) -> Look | None:
        estimates, level, work = {}, alpha / (2 * model.sampler.entries), 0.0
        for index, course in earlier.courses.items():
            average = model.averages[index]
            if steered := model.sampler.steered(average, rng):
                shape = model.sampler.shapes[average]
                with giving_up():
                    batches = _batches(steered, course, n, math.prod(shape), rng)
                    estimates[index] = _shaped(
                        course.measure.estimate(course.route, batches, n, level), shape
                    )
                work += steered.work
        if not earlier.courses:
            return None
        if len(estimates) < len(model.averages):
            plain_draws = max(n, int(_PLAIN_SHARE * work / model.sampler.cost))
            work += plain_draws * model.sampler.cost
            for index, plain in enumerate(estimate_averages(model.sampler, plain_draws, rng, level)):
                # Where a course has failed, what plain draws cannot see stays unknown.
                estimates.setdefault(
                    index, replace(plain, interval=plain.rigorous) if index in earlier.courses else plain
                )
        return Look(n, [estimates[index] for index in sorted(estimates)], {}, earlier.courses, work)


def _batches(
    steered: Steered, course: Course, n: int, entries: int, rng: CountingGenerator
) -> Iterator[tuple[int, Rows]]:
    most = min(
        steered.most_rows, _MOST_WIDENED, _MOST_ROWS * MOVES / (course.route.rows_per_root() * entries)
    )
    for roots in np.array_split(range(n), math.ceil(n / max(most, FEWEST_ROOTS))):
        yield len(roots), course.route.rows(steered, course.measure.score, len(roots), rng)
