"""Climbing every limit of a `lesssim`, and all of them together."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from msgspec import structs

from lemmaprobe.engine.adapter import Plan, Rejected
from lemmaprobe.engine.choices import Fill, Slot
from lemmaprobe.engine.claims import Claim
from lemmaprobe.engine.climbing import NOWHERE, aim_at, peaks, places, ratio
from lemmaprobe.engine.growth import Growth
from lemmaprobe.engine.lab import Lab
from lemmaprobe.engine.paths import joint_path
from lemmaprobe.engine.profiles import Profile
from lemmaprobe.engine.readings import Triple
from lemmaprobe.engine.rungs import Rungs
from lemmaprobe.engine.trials import Point, SetAside, Trial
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


def _held_at(share: float) -> Fill:
    """An end or the middle of each range. Beside an excluded end, a plateau can come arbitrarily late."""

    def fill(slot: Slot) -> Any:
        if slot.open_ended:
            return slot.clamp(slot.simplest + (1, 2, 5)[int(2 * share)] * (1 if slot.high > 0 else -1))
        if slot.wide and share == 0.5 and abs(slot.simplest) > 1e-305:
            return slot.clamp(math.copysign(math.sqrt(abs(slot.low)) * math.sqrt(abs(slot.high)), slot.high))
        value = slot.at(share)
        excluded = slot.kind is float and (
            0 < abs(value) < 1e-305 or 0 < abs(value - round(value)) < 1e-14 * abs(value)
        )
        return slot.at(0.1 + 0.8 * share) if excluded else value

    return fill


def _holdings(claim: Claim) -> list[Plan]:
    """A few settings of the parameters that the constant may depend on. Each is held along a limit."""
    settings: dict[str, Plan] = {}
    for share in (0.5, 0.0, 1.0):
        with suppress(Rejected, SetAside):
            choices = Point.of(claim, {}, _held_at(share), claim.bases[0]).choices
            setting = {name: choices[name] for name in claim.constant_depends_on}
            settings[repr(setting)] = setting
    return list(settings.values()) or [{}]


def _reconciled(ascents: list[Ascent]) -> list[Ascent]:
    """One limit under several holdings. Growth under only some may be a plateau that they delay."""
    telling = [ascent for ascent in ascents if any(rung.ratio.estimate for rung in ascent.limit.rungs)]
    if all(ascent.limit.trend == "unbounded" for ascent in telling):
        return telling or ascents
    note = "it grows for only some values of the parameters that the constant may depend on"
    return [
        replace(ascent, limit=structs.replace(ascent.limit, trend="undecided", note=note))
        if ascent.limit.trend == "unbounded"
        else ascent
        for ascent in telling
    ]


def climb_limits(lab: Lab) -> Iterator[Ascent]:
    trials = list(lab.trials.values())
    paths = [*lab.claim.paths, *filter(None, [joint_path(lab.claim.paths)])]
    indices = [i for i in places(trials) if any(aim_at(ratio, i)(t) != NOWHERE for t in trials)] or [None]
    holdings = _holdings(lab.claim)
    work = lab.budget.work / (len(paths) * math.sqrt(len(indices) * len(holdings)))
    for index in indices:
        known: list[Plan] = [trial.point.choices for trial in peaks(trials, aim_at(ratio, index), 3)]
        highest = [0.0] * len(holdings)
        for path in paths:
            ascents = [
                _ascend(Rungs(lab, path, index, held, work / 2), known, work, 0.0 if path.declared else seen)
                for held, seen in zip(holdings, highest, strict=True)
            ]
            for place, ascent in enumerate(ascents):
                highest[place] = max([highest[place], *(r.ratio.estimate or 0.0 for r in ascent.limit.rungs)])
            yield from _reconciled(ascents)
