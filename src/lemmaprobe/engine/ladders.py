"""Climbing every limit of a `lesssim`, and all of them together."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from lemmaprobe.engine.adapter import Plan
from lemmaprobe.engine.climbing import NOWHERE, aim_at, peaks, places, ratio
from lemmaprobe.engine.growth import Growth
from lemmaprobe.engine.lab import Lab
from lemmaprobe.engine.paths import joint_path
from lemmaprobe.engine.profiles import Profile
from lemmaprobe.engine.readings import Triple
from lemmaprobe.engine.rungs import Rungs
from lemmaprobe.engine.trials import Trial
from lemmaprobe.results import Limit, Rung


@dataclass(frozen=True)
class Ascent:
    """One limit, climbed and judged."""

    limit: Limit
    declared: bool
    tops: list[tuple[Trial, int]]  # at each rung, the worst instance and its comparison
    growth: Growth


def _judge(rungs: Rungs, profile: Profile, seen: float) -> Growth:
    """A ratio that stays below `seen`, which other paths reached, is not called unbounded."""
    verdict = profile.measure()
    if verdict.trend != "bounded" and profile.moving:
        rungs.search_downward()  # a search that merely did better higher up looks like growth
        verdict = profile.measure()
    if verdict.trend != "unbounded":
        return verdict
    if profile.moving and profile.overtaken():
        return Growth("bounded", "a case that levels off overtakes the others", verdict.exponent)
    if rungs.aim(profile.leaders[max(profile.leaders)]).value < seen:
        return Growth("undecided", "it rises, but stays below the other limits", verdict.exponent)
    return verdict


def _ascend(rungs: Rungs, known: list[Plan], work: float, seen: float) -> Ascent:
    rungs.search_upward(known)
    path, profile = rungs.path, Profile(rungs, work)
    verdict = _judge(rungs, profile, seen)
    tops = [(trial, profile.comparison(trial)) for trial in profile.leaders.values()]
    measured = [
        Rung(
            path.sizes[rung],
            (trial.readings[index].ratio or Triple(0.0, 0.0, 0.0)).stored(),
            trial.point.stored(),
        )
        for rung, (trial, index) in zip(profile.leaders, tops, strict=True)
    ]
    missing = len(path.rungs) - len(measured)
    note = verdict.note + (f"; {missing} of its rungs had no instance within reach" if missing else "")
    exponent = verdict.exponent.stored() if verdict.exponent else None
    return Ascent(Limit(path.name, verdict.trend, exponent, measured, note), path.declared, tops, verdict)


def _holdings(lab: Lab, trials: list[Trial]) -> list[Plan]:
    """A few settings of the parameters that the constant may depend on. Each is held along a limit."""
    names = lab.claim.constant_depends_on
    drawn = [trial for trial in trials if all(name in trial.point.choices for name in names)]
    chosen = peaks(drawn, aim_at(ratio), 1) + drawn[:3]
    settings: list[Plan] = [{name: trial.point.choices[name] for name in names} for trial in chosen]
    return list({repr(setting): setting for setting in settings}.values())[:3] or [{}]


def climb_limits(lab: Lab) -> Iterator[Ascent]:
    trials = list(lab.trials.values())
    paths = [*lab.claim.paths, *filter(None, [joint_path(lab.claim.paths)])]
    indices = [i for i in places(trials) if any(aim_at(ratio, i)(t) != NOWHERE for t in trials)] or [None]
    holdings = _holdings(lab, trials)
    work = lab.budget.work / (len(paths) * math.sqrt(len(indices) * len(holdings)))
    for index in indices:
        known: list[Plan] = [trial.point.choices for trial in peaks(trials, aim_at(ratio, index), 3)]
        for held in holdings:
            highest = 0.0
            for path in paths:
                rungs = Rungs(lab, path, index, held, work / 2)
                ascent = _ascend(rungs, known, work, seen=0.0 if path.declared else highest)
                highest = max([highest, *(rung.ratio.estimate or 0.0 for rung in ascent.limit.rungs)])
                yield ascent
