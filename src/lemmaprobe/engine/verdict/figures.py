"""The figures of a claim that was not refuted, measured again: the search's were picked for being high."""

import math
from typing import NamedTuple

from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.estimators.trial import FEWEST_DRAWS, Trial
from lemmaprobe.engine.language.intervals import Interval
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.evaluator import Evaluator
from lemmaprobe.engine.search.standing import tightness, unresolved_share
from lemmaprobe.engine.statistics.ledger import Purpose
from lemmaprobe.engine.verdict.shares import Shares
from lemmaprobe.results import Case
from lemmaprobe.settings import Preset

COMPUTED_RESOLUTION = 1e-12  # a smaller violation is within the rounding that is granted
_CANDIDATES = 3  # in case fresh draws set the first aside, or bring it down


class Figures(NamedTuple):
    worst: Case | None = None
    constant: float | None = None
    finest_resolution: float | None = None


def _least_ratio(reading: Reading) -> float:
    return reading.ratio.low if reading.ratio and not reading.vacuous else -math.inf


def _lacks_an_end(trial: Trial) -> bool:
    reading = trial.readings[trial.highest(tightness)]
    shown = filter(None, (reading.left, reading.right, reading.ratio))
    return not reading.still and any(math.isinf(interval.radius) for interval in shown)


def measure(evaluator: Evaluator, cache: Cache, preset: Preset, shares: Shares) -> Figures:
    """At the tightest instance, unless another is surely higher than its estimate: then at that one."""
    least, most = shares.report_looks

    def again(trial: Trial) -> Trial | None:
        fresh = trial.afresh(Purpose("report"))
        if not evaluator.look(
            fresh, max(min(trial.draws, most / trial.cost), least / trial.cost, FEWEST_DRAWS)
        ):
            return None
        evaluator.resolve(fresh, preset.fine_resolution, shares.report, shares.hopeless_report)
        fresh_work = fresh.work
        while _lacks_an_end(fresh) and evaluator.grow(fresh, math.inf, fresh_work + shares.open_end):
            pass
        sharper = fresh.draws > trial.draws and not unresolved_share([fresh], preset.resolution)
        if fresh.violation is not None or sharper or cache.hides_constant:
            trial.adopt(fresh)
        return fresh

    worst = next(filter(None, map(again, cache.best(tightness, _CANDIDATES) or list(cache)[:1])), None)
    if worst is None:
        return Figures()
    index = worst.highest(tightness)
    width = math.inf if cache.hides_constant else _visible(worst.readings[index])
    for trial in cache.best(_least_ratio, _CANDIDATES):
        held = worst.readings[index].ratio or Interval(-math.inf, -math.inf, -math.inf)
        if max(map(_least_ratio, trial.readings)) > (held.low if cache.hides_constant else held.mid):
            fresh = again(trial)
            if fresh and max(map(_least_ratio, fresh.readings)) > held.low:
                worst, index = fresh, fresh.highest(_least_ratio)
            trial.adopt(fresh or trial)
    return Figures(worst.case(index), finest_resolution=width if math.isfinite(width) else None)


def with_constant(figures: Figures, cache: Cache, tops: list[tuple[Trial, int]]) -> Figures:
    """The constant is the best lower bound that any instance or rung gives, and the worst case has it."""
    others = [*tops, *((trial, trial.highest(_least_ratio)) for trial in cache.best(_least_ratio, 1))]
    cases = [*filter(None, [figures.worst]), *(trial.case(index) for trial, index in others)]
    cases = [case for case in cases if case.relation != "tends_to"] or cases
    worst = max(cases, key=lambda case: (case.ratio and case.ratio.low) or 0.0, default=None)
    if not worst or not worst.ratio or worst.relation == "tends_to":
        return Figures(worst)
    return Figures(worst, constant=max(worst.ratio.low or 0.0, 0.0))


def _visible(reading: Reading) -> float:
    """The least violation, as a share of the bound, that this reading would have shown."""
    high = reading.upper_end
    if not reading.sampled:
        return max(high, COMPUTED_RESOLUTION)
    return max(high, min(high - reading.score, reading.score - reading.low))
