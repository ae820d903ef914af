"""What a result says about the instances behind it, whatever its verdict."""

from collections import Counter

import numpy as np

from lemmaprobe.engine.climbing import absolute_gap, aim_at, peaks, ratio, relative_gap
from lemmaprobe.engine.lab import Lab
from lemmaprobe.engine.standing import overall, tightness
from lemmaprobe.engine.trials import FEWEST_DRAWS
from lemmaprobe.results import Counts, Instance, Interval

MOST_POINTS = 80
_MOST_LABELS = 24  # values of one regime


def counts(lab: Lab) -> Counts:
    standings: Counter[str] = Counter(overall(trial, lab.budget.resolution) for trial in lab.trials.values())
    aside = dict(sorted(lab.set_aside.items()))
    return Counts(tried=len(lab.trials), rejected=lab.rejected, set_aside=aside, **standings)


def _numbers_first(label: str) -> tuple[int, str]:
    return (int(label), "") if label.isdecimal() else (2**63, label)


def regimes(lab: Lab) -> dict[str, dict[str, int]]:
    table: dict[str, Counter[str]] = {}
    for trial in lab.trials.values():
        for name, value in trial.notes.regimes:
            table.setdefault(name, Counter())[value] += 1
    shown = {}
    for name, tally in table.items():
        common = dict(tally.most_common(_MOST_LABELS))
        shown[name] = {label: common[label] for label in sorted(common, key=_numbers_first)}
        if len(tally) > len(common):
            shown[name][f"{len(tally) - len(common)} other values"] = tally.total() - sum(common.values())
    return shown


def spread(points: list[Interval]) -> list[Interval]:
    """Evenly by rank, with both extremes."""
    ordered = sorted(points, key=lambda point: point.estimate or 0.0)
    ranks = np.unique(np.linspace(0, len(ordered) - 1, MOST_POINTS).round().astype(int))
    return [ordered[rank] for rank in ranks] if ordered else []


def ratio_points(lab: Lab) -> list[Interval]:
    readings = (
        max(trial.readings, key=tightness)
        for trial in lab.trials.values()
        if not 0 < trial.draws < FEWEST_DRAWS
    )
    return spread(
        [r.ratio.stored() for r in readings if r.ratio and np.isfinite(r.ratio.mid) and not r.vacuous]
    )


def tightest(lab: Lab) -> list[Instance]:
    """Tight instances on different hills. A delicate one might not replay alike on another machine."""
    affordable = [
        trial
        for trial in lab.trials.values()
        if not trial.point.delicate and not (trial.sampler and trial.cost > lab.budget.work / 1000)
    ]
    for height in (ratio, relative_gap, absolute_gap):
        if found := peaks(affordable, aim_at(height), 3):
            return [trial.point.stored() for trial in found]
    return []
