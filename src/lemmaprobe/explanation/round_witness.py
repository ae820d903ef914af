"""A witness with as few digits as keep its failure plain."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import ROUND_CEILING, ROUND_FLOOR, Context

from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.guard import Broken
from lemmaprobe.engine.verdict.axes import Axis, axes_at
from lemmaprobe.engine.verdict.bench import Bench, Recipe
from lemmaprobe.results import Case, ClaimResult, Evidence

_PLAIN = math.log(1.1)  # a violation by a tenth needs no second look
_NEARLY = 0.8  # of a growing ratio: what a rounder instance must keep
_MOST_DIGITS, _MOST_CHOICES = 6, 64
_ROUND_INTEGER = 100  # no smaller one is rounded
_PRECISION = 0.0005


def of_refutation(bench: Bench, result: ClaimResult) -> tuple[Case, Evidence] | None:
    """Confirmed on fresh draws, like any other witness."""
    cases = [case for case in (result.smallest, result.worst) if case]
    enough = min(_PLAIN, max(map(_overshoot, cases)) / 2)
    case = next(case for case in cases if _overshoot(case) >= enough)
    index = case.comparison

    def serves(trial: Trial) -> bool:
        return trial.readings[index].violated and _overshoot(trial.case(index)) >= enough

    with suppress(Broken):
        if (trial := _roundest(bench, Recipe.of(bench.models.claim, case.instance), index, serves)) and (
            witness := bench.confirmation.confirm(trial, index)
        ):
            bench.sharpen(witness.trial, index, _PRECISION, bench.shares.report)
            if witness.reading.violated:
                return witness.trial.case(index), witness.trial.evidence(index, lambda r: r.violated)
    return None


def of_growth(bench: Bench, case: Case) -> Case:
    """At the last rung that the claim declares: the test may have gone on far beyond it."""
    claim, index = bench.models.claim, case.comparison
    point = Recipe.of(claim, case.instance)
    for limit in claim.parsed_limits if not claim.declares(point.fixed) else []:
        if any(
            point.fixed.get(name, x) not in [rung[name] for rung in limit.rungs]
            for name, x in limit.rungs[0].items()
        ):
            point = point.but(Recipe({}, limit.rungs[-1]))
    if not (start := bench.decide(point)) or index >= len(start.readings):
        return case
    least = _NEARLY * start.readings[index].score
    trial = _roundest(bench, point, index, lambda trial: trial.readings[index].score >= least) or start
    bench.sharpen(trial, index, _PRECISION, bench.shares.report)
    return trial.case(index)


def _roundest(bench: Bench, point: Recipe, index: int, serves: Callable[[Trial], bool]) -> Trial | None:
    def serving(point: Recipe) -> Trial | None:
        trial = bench.decide(point)
        return trial if trial and index < len(trial.readings) and serves(trial) else None

    axes = {axis.name: axis for axis in axes_at(bench.models.claim, point)}
    for axis in (axis for axis in axes.values() if axis.name in point.plan):
        point = next(filter(serving, _along(axis, point)), point)
    choices = [
        (name, place) for name in point.plan if name not in axes for place in range(len(point.plan[name]))
    ]
    for name, place in choices[:_MOST_CHOICES]:
        point = next(filter(serving, _of_choice(point, name, place)), point)
    return serving(point)


def _overshoot(case: Case) -> float:
    ratio = case.ratio.estimate if case.ratio else None
    return abs(math.log(ratio)) if ratio and ratio > 0 else math.inf


def _roundings(value: float) -> Iterator[float]:
    """The fewest digits first, and of those the nearer; until the value itself is as round."""
    if 0 < abs(value) < 0.1:
        yield 0.0
    for digits in range(1, _MOST_DIGITS + 1):
        ways = {
            float(Context(digits, way).create_decimal(repr(value))) for way in (ROUND_FLOOR, ROUND_CEILING)
        }
        if value in ways:
            return
        yield from sorted(ways, key=lambda rounded: abs(rounded - value))


def _along(axis: Axis, point: Recipe) -> Iterator[Recipe]:
    if axis.value.is_integer() and abs(axis.value) <= _ROUND_INTEGER:
        return
    for value in _roundings(axis.value):
        if math.isclose((stop := axis.near(value)).value, value):
            yield point.but(stop.change)


def _of_choice(point: Recipe, name: str, place: int) -> Iterator[Recipe]:
    choices = list(point.plan[name])
    for value in _roundings(choices[place]) if isinstance(choices[place], float) else ():
        yield point.but(Recipe({name: [*choices[:place], value, *choices[place + 1 :]]}, {}))
