"""The figures of a claim that was not refuted, measured again: the search's were picked for being high."""

import math
from typing import NamedTuple

from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.estimators.trial import FEWEST_DRAWS
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.evaluator import Evaluator
from lemmaprobe.engine.search.standing import tightness, unresolved_share
from lemmaprobe.engine.statistics.ledger import Purpose
from lemmaprobe.engine.verdict.shares import Shares
from lemmaprobe.results import Case
from lemmaprobe.settings import Preset

COMPUTED_RESOLUTION = 1e-12  # a smaller violation is within the rounding that is granted
_CANDIDATES = 3  # in case fresh draws set the first aside


class Figures(NamedTuple):
    worst: Case | None = None
    constant: float | None = None
    finest_resolution: float | None = None


def measure(evaluator: Evaluator, cache: Cache, preset: Preset, shares: Shares) -> Figures:
    def rank(reading: Reading) -> float:
        return tightness(reading) if reading.hides_constant == cache.hides_constant else -math.inf

    least, most = shares.report_looks
    for trial in cache.best(rank, _CANDIDATES) or list(cache)[:1]:
        index, fresh = trial.highest(rank), trial.afresh(Purpose("report"))
        if evaluator.look(fresh, max(min(trial.draws, most / trial.cost), least / trial.cost, FEWEST_DRAWS)):
            evaluator.resolve(fresh, preset.fine_resolution, shares.report, shares.hopeless_report)
            sharper = fresh.draws > trial.draws and not unresolved_share([fresh], preset.resolution)
            if fresh.violation is not None or sharper:
                trial.adopt(fresh)
            case, reading = fresh.case(index), fresh.readings[index]
            if reading.hides_constant:
                return Figures(case, constant=max(case.ratio.low or 0.0, 0.0) if case.ratio else None)
            width = _visible(reading)
            return Figures(case, finest_resolution=width if math.isfinite(width) else None)
    return Figures()


def _visible(reading: Reading) -> float:
    """The least violation, as a share of the bound, that this reading would have shown."""
    high = reading.upper_end
    if not reading.sampled:
        return max(high, COMPUTED_RESOLUTION)
    return max(high, min(high - reading.score, reading.score - reading.low))
