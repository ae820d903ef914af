"""Whether a ratio rises toward an end of a range that stands for 0 or infinity."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product

from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.growth.ascents import ABOVE, FAR_ENOUGH, Ascent, Follower
from lemmaprobe.engine.growth.cases import held_as, options_of
from lemmaprobe.engine.growth.profiles import Profile
from lemmaprobe.engine.growth.range_ends import undeclared_limits
from lemmaprobe.engine.growth.rungs import Held
from lemmaprobe.engine.growth.trend import CONVINCING, POWER, SURE, Growth, assess
from lemmaprobe.engine.instances.choices import Plan
from lemmaprobe.engine.instances.guard import Broken
from lemmaprobe.engine.language.limits import Limit, joint_limit
from lemmaprobe.engine.search.budget import Allowance
from lemmaprobe.engine.search.evaluator import GLANCE
from lemmaprobe.engine.search.heights import peaks


def _others(plan: Plan, limit: Limit) -> Held:
    return held_as(plan, [name for name in plan if name not in limit.rungs[0]])


class FarEnds:
    def __init__(self, follower: Follower, tops: list[Trial], work: float) -> None:
        """`tops` are the worst instances of all rungs so far, the highest first."""
        self._follower, self._claim, self._aim = follower, follower.claim, follower.aim
        self._tops, self._height, self._work = tops, follower.aim(tops[0]).value, work

    def rising(self) -> Iterator[Ascent]:
        for worst, limit in self._of_worst_cases():
            with suppress(Broken):  # its strategy may not give these values
                held = _others(worst.instance.choices, limit)
                ascent, profile = self._follower.ascend(limit, held, self._work)
                if self._leads_up_from(worst, profile) and (rise := self._rise(ascent, profile)):
                    yield ascent.as_range_end(rise)
                    return
        found: list[Ascent] = []
        with self._follower.climber.evaluator.off_the_record(), suppress(Broken):
            for plan, limit in self._of_lower_cases():
                ascent, _ = self._follower.ascend(limit, _others(plan, limit), self._work)
                if ascent.growth.trend == "unbounded" and ascent.height > ABOVE * self._height:
                    found.append(ascent)
        yield from (ascent.as_range_end(ascent.growth) for ascent in found[:1])

    def _of_worst_cases(self) -> list[tuple[Trial, Limit]]:
        """From the worst of the ranges, and from the highest rung at each end: it may matter only there."""
        high = [trial for trial in self._tops if ABOVE * self._aim(trial).value >= self._height]
        ends: dict[tuple[str, float, bool], tuple[Trial, Limit]] = {}
        for worst in dict.fromkeys([*peaks(self._follower.trials, self._aim, 1), *high]):
            for limit in undeclared_limits(self._claim, worst.instance):
                ends.setdefault((limit.name, limit.sizes[-1], worst in high), (worst, limit))
        return list(ends.values())

    def _of_lower_cases(self) -> list[tuple[Plan, Limit]]:
        """The two options and ends that rise like a power, and would be highest if they went on."""
        top, rises = self._tops[0].instance, []
        allowance = Allowance(self._follower.climber.budget, work=self._work / 2)
        limits = [limit for at_end in (True, False) for limit in undeclared_limits(self._claim, top, at_end)]
        for plan, limit in product(options_of(top), limits):
            if allowance.is_spent:
                break
            search = self._follower.search(limit, _others(plan, limit), self._work)
            first, last = (search.at(rung, plan, afford=self._work / GLANCE) for rung in (0, -1))
            if first and last:
                inner, outer = self._aim(first).value + SURE * self._aim(first).error, self._aim(last).value
                if outer > inner * (limit.sizes[-1] / limit.sizes[0]) ** POWER > 0:
                    rises.append((outer * outer / inner, plan, limit))
        return [(plan, limit) for _, plan, limit in sorted(rises, key=lambda rise: -rise[0])[:2]]

    def _leads_up_from(self, worst: Trial, profile: Profile) -> bool:
        """Whether the end is as high as the worst case beside it. Along a seed, a rise is only chance."""
        start, ends = self._aim(worst), profile.points()[: profile.rungs.asked][-1:]
        least = start.value - 2 * SURE * start.error  # it was picked for being high
        return any(end.value + SURE * end.error >= least or math.isclose(end.value, least) for end in ends)

    def _rise(self, ascent: Ascent, profile: Profile) -> Growth | None:
        """A power up to the end counts. So does any rise past it, unless it levels off for all the others."""
        within = assess(points := profile.points()[: profile.rungs.asked], final=True)
        sets_the_top = points[-1].value >= max(ABOVE * points[0].value, self._height / (1 + CONVINCING))
        if within.trend == "unbounded" and within.is_steep and sets_the_top:
            return within
        if ascent.growth.trend != "bounded":
            lasts = ascent.growth.trend == "unbounded" and ascent.extension >= FAR_ENOUGH
            return ascent.growth if ascent.growth.is_steep or lasts else None
        declared, top = self._claim.parsed_limits, profile.top.instance
        held = held_as(top.choices, self._claim.constant_depends_on)
        for limit in [*filter(None, [joint_limit(declared)]), *declared] * within.is_steep:
            out_there = replace(limit, declared=False, fixed=top.fixed)
            with self._follower.climber.evaluator.off_the_record():
                raised, _ = self._follower.ascend(out_there, held, self._work, [top.choices])
            if raised.height > (1 + CONVINCING) * max(ascent.height, self._height) > 0:
                return within
        return None
