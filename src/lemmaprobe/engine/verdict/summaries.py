"""What a result says about the instances behind it, whatever its verdict."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from lemmaprobe.engine.estimators.trial import FEWEST_DRAWS
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.heights import absolute_gap, aim_at, peaks, ratio, relative_gap
from lemmaprobe.engine.search.standing import overall, tightness
from lemmaprobe.results import Counts, Instance, Interval

Item = TypeVar("Item")

_MOST_POINTS = 80  # of a plot
_MOST_LABELS = 24  # values of one regime
_TIGHTEST = 3


def counts(cache: Cache, resolution: float) -> Counts:
    standings: Counter[str] = Counter(overall(trial, resolution) for trial in cache)
    standings["resolved"] += cache.scouted
    standings["out_of_reach"] += len(cache.retired)
    aside = dict(sorted(Counter(reason for _, reason in cache.set_aside).items()))
    return Counts(tried=standings.total(), rejected=cache.rejected, set_aside=aside, **standings)


def _numbers_first(label: str) -> tuple[int, str]:
    return (int(label), "") if label.isdecimal() else (2**63, label)


def regimes(cache: Cache) -> dict[str, dict[str, int]]:
    table: dict[str, Counter[str]] = {}
    for trial in [*cache, *cache.retired]:
        for name, value in trial.regimes:
            table.setdefault(name, Counter())[value] += 1
    shown = {}
    for name, tally in table.items():
        common = dict(tally.most_common(_MOST_LABELS))
        shown[name] = {label: common[label] for label in sorted(common, key=_numbers_first)}
        if len(tally) > len(common):
            shown[name][f"{len(tally) - len(common)} other values"] = tally.total() - sum(common.values())
    return shown


def evenly(ordered: Sequence[Item], most: int) -> list[Item]:
    """Evenly by rank, with both extremes."""
    ranks = np.unique(np.linspace(0, len(ordered) - 1, most).round().astype(int))
    return [ordered[rank] for rank in ranks] if ordered else []


def spread(points: list[Interval]) -> list[Interval]:
    return evenly(sorted(points, key=lambda point: point.estimate or 0.0), _MOST_POINTS)


def ratio_points(cache: Cache) -> list[Interval]:
    readings = (max(trial.readings, key=tightness) for trial in cache if not 0 < trial.draws < FEWEST_DRAWS)
    ratios = (reading.ratio for reading in readings if reading.ratio and not reading.vacuous)
    return spread([point.stored() for point in ratios if np.isfinite(point.mid)])


def tightest(cache: Cache, most_cost: float) -> list[Instance]:
    """Tight instances on different hills. A delicate one might not replay alike on another machine."""
    fit = [t for t in cache if not t.instance.delicate and not (t.sampled and t.cost > most_cost)]
    for height in (ratio, relative_gap, absolute_gap):
        if found := peaks(fit, aim_at(height), _TIGHTEST):
            return [trial.instance.stored() for trial in found]
    return []
