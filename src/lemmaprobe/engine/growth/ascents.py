"""Climbing every limit of a `lesssim`, and all of them together."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from msgspec import structs

from lemmaprobe import results
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.growth.profiles import Profile
from lemmaprobe.engine.growth.rungs import Climber, RungSearch
from lemmaprobe.engine.growth.trend import Growth
from lemmaprobe.engine.instances.choices import NEXT_TO_ZERO, Fill, Plan, Slot
from lemmaprobe.engine.instances.guard import Rejected, SetAside
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.language.intervals import Interval
from lemmaprobe.engine.language.limits import joint_limit
from lemmaprobe.engine.search.budget import Allowance
from lemmaprobe.engine.search.heights import aim_at, peaks, places, ratio

_STARTS = 3  # hills of the ranges that are tried at each rung


@dataclass(frozen=True)
class Ascent:
    """One limit, climbed and judged."""

    limit: results.Limit
    declared: bool
    tops: list[tuple[Trial, int]]  # at each rung, the worst instance and its comparison
    growth: Growth


def _judge(rungs: RungSearch, profile: Profile, seen: float) -> Growth:
    """A ratio that stays below `seen`, which other limits reached, is not called unbounded."""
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


def _ascend(climber: Climber, rungs: RungSearch, work: float, starts: list[Plan], seen: float) -> Ascent:
    rungs.search_upward(starts)
    profile = Profile(climber, rungs, work)
    limit, verdict = rungs.limit, _judge(rungs, profile, seen)
    reserve = Allowance(climber.budget, work=climber.funds.glances)
    while limit.declared and verdict.trend == "bounded" and rungs.revisit(reserve):
        verdict = _judge(rungs, profile, seen)
    tops = [(trial, profile.comparison(trial)) for trial in profile.leaders.values()]
    ratios = [trial.readings[index].ratio or Interval(0.0, 0.0, 0.0) for trial, index in tops]
    measured = [
        results.Rung(limit.sizes[rung], height.stored(), trial.instance.stored())
        for (rung, trial), height in zip(profile.leaders.items(), ratios, strict=True)
    ]
    missing = len(limit.rungs) - len(measured)
    note = verdict.note + (f"; {missing} of its rungs had no instance within reach" if missing else "")
    exponent = verdict.exponent.stored() if verdict.exponent else None
    stored = results.Limit(limit.name, verdict.trend, exponent, measured, note)
    return Ascent(stored, limit.declared, tops, verdict)


def _held_at(share: float) -> Fill:
    """An end or the middle of each range. Beside an excluded end, a plateau can come arbitrarily late."""

    def fill(slot: Slot) -> Any:
        if slot.open_ended:
            return slot.clamp(slot.simplest + (1, 2, 5)[int(2 * share)] * (1 if slot.high > 0 else -1))
        if slot.wide and share == 0.5 and abs(slot.simplest) > NEXT_TO_ZERO:
            return slot.clamp(math.copysign(math.sqrt(abs(slot.low)) * math.sqrt(abs(slot.high)), slot.high))
        value = slot.at(share)
        excluded = slot.kind is float and (
            0 < abs(value) < NEXT_TO_ZERO or 0 < abs(value - round(value)) < 1e-14 * abs(value)
        )
        return slot.at(0.1 + 0.8 * share) if excluded else value

    return fill


def _holdings(claim: Claim) -> list[Plan]:
    """A few settings of the parameters that the constant may depend on. Each is held along a limit."""
    settings: dict[str, Plan] = {}
    for share in (0.5, 0.0, 1.0):
        with suppress(Rejected, SetAside):
            choices = Instance.of(claim, {}, _held_at(share), claim.bases[0]).choices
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


def climb_limits(climber: Climber, trials: list[Trial]) -> Iterator[Ascent]:
    declared, holdings = climber.claim.parsed_limits, _holdings(climber.claim)
    limits = [*declared, *filter(None, [joint_limit(declared)])]
    # A ratio that is level over the ranges may still grow, so each comparison is followed by itself.
    biting = sorted(index for indices in places(trials) for index in indices)
    followed: list[list[int] | None] = [[index] for index in biting] or [None]
    work = climber.funds.work / (len(limits) * math.sqrt(len(followed) * len(holdings)))
    for index in followed:
        starts: list[Plan] = [
            trial.instance.choices for trial in peaks(trials, aim_at(ratio, index), _STARTS)
        ]
        highest = [0.0] * len(holdings)
        for limit in limits:
            searches = (RungSearch(climber, limit, index, held, work / 2, trials) for held in holdings)
            ascents = [
                _ascend(climber, rungs, work, starts, 0.0 if limit.declared else seen)
                for rungs, seen in zip(searches, highest, strict=True)
            ]
            for place, ascent in enumerate(ascents):
                highest[place] = max([highest[place], *(r.ratio.estimate or 0.0 for r in ascent.limit.rungs)])
            yield from _reconciled(ascents)
