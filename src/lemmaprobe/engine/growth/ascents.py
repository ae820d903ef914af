"""Climbing every limit of a `lesssim` or a `tends_to`, for each case that is followed apart."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from lemmaprobe import results
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.growth.cases import held_as, holdings, rising_cases
from lemmaprobe.engine.growth.profiles import Profile
from lemmaprobe.engine.growth.range_ends import is_far, undeclared_limits
from lemmaprobe.engine.growth.rungs import Climber, Held, RungSearch
from lemmaprobe.engine.growth.trend import CONVINCING, WINDOW, Growth, assess
from lemmaprobe.engine.instances.choices import Plan
from lemmaprobe.engine.instances.guard import Broken
from lemmaprobe.engine.language.intervals import Interval
from lemmaprobe.engine.language.limits import Limit, joint_limit, uneven_limits
from lemmaprobe.engine.search.budget import Allowance
from lemmaprobe.engine.search.heights import aim_at, peaks, places, ratio
from lemmaprobe.formatting import format_values

_STARTS = 3  # hills of the ranges that are tried at each rung
_FAR_ENOUGH = 16  # times the last declared rung: growth in only some cases may be a plateau that they delay
_ABOVE = 2  # times the other limits' ratios: a sum of two terms has that much over its larger one


@dataclass(frozen=True)
class Ascent:
    """One limit, climbed and judged."""

    name: str
    growth: Growth
    tops: list[tuple[Trial, int]]  # at each rung, the worst instance and its comparison
    sizes: list[float]
    is_asked: bool  # the claim has declared this limit
    extension: float  # the factor by which it was climbed past that
    missing: int  # declared rungs that had no instance
    held: Sequence[str] = ()  # the parameters that make it a case
    is_range_end: bool = False

    @property
    def height(self) -> float:
        return max((trial.readings[index].score for trial, index in self.tops), default=-math.inf)

    @property
    def rises_throughout(self) -> bool:
        """Over the rungs that test the model, and not only the fewest that fit it."""
        last = [trial.readings[index].score for trial, index in self.tops[-WINDOW:]]
        return len(last) == WINDOW and last == sorted(last)

    @property
    def is_vanishing(self) -> bool:
        return any(trial.readings[index].relation.two_sided for trial, index in self.tops)

    @property
    def held_values(self) -> dict[str, object]:
        return {
            name: x
            for trial, _ in self.tops[-1:]
            for name, x in trial.instance.values.items()
            if name in self.held
        }

    @property
    def note(self) -> str:
        case = f"with {format_values(self.held_values, digits=4)}, " if self.held_values else ""
        missing = f"; {self.missing} of its rungs had no instance within reach" if self.missing else ""
        return case + self.growth.note + missing

    def stored(self) -> results.Limit:
        ratios = (trial.readings[index].ratio or Interval(0.0, 0.0, 0.0) for trial, index in self.tops)
        rungs = [
            results.Rung(size, height.stored(), trial.instance.stored())
            for size, height, (trial, _) in zip(self.sizes, ratios, self.tops, strict=True)
        ]
        exponent = self.growth.exponent.stored() if self.growth.exponent else None
        return results.Limit(self.name, self.growth.trend, exponent, rungs, self.note)

    def doubted(self, note: str) -> "Ascent":
        """Unless it has held up far past its declared rungs, at values that are not themselves extreme."""
        is_sure = self.extension >= _FAR_ENOUGH and not any(map(is_far, self.held_values.values()))
        if self.growth.trend != "unbounded" or is_sure:
            return self
        return replace(self, growth=replace(self.growth, trend="undecided", note=note))


class _Follower:
    """Of one comparison of a claim's list."""

    def __init__(self, climber: Climber, trials: list[Trial], index: int | None, work: float) -> None:
        self._climber, self._claim, self._trials, self._index = climber, climber.claim, trials, index
        self._aim = aim_at(ratio, None if index is None else [index])
        self._starts: list[Plan] = [trial.instance.choices for trial in peaks(trials, self._aim, _STARTS)]
        self._work = work

    def _search(self, limit: Limit, held: Held, work: float) -> RungSearch:
        return RungSearch(self._climber, limit, self._index, held, work / 2, self._trials)

    def _ascend(
        self, limit: Limit, held: Held, work: float, starts: Sequence[Plan] = (), share: float = 1.0
    ) -> tuple[Ascent, Profile]:
        rungs = self._search(limit, held, work)
        rungs.search_upward([*starts, *self._starts])
        profile = Profile(self._climber, rungs, work, share)
        leaders, reserve = profile.leaders, Allowance(self._climber.budget, work=self._climber.funds.glances)
        if profile.glance().trend != "bounded" and leaders.moving:
            rungs.search_downward()  # a search that merely did better higher up looks like growth
            profile.glance()
        growth = profile.pursue()
        while limit.declared and growth.trend == "bounded" and rungs.revisit(reserve):
            profile.glance()
            growth = profile.pursue()
        if growth.trend == "unbounded" and leaders.search_error and profile.overtaken():
            growth = Growth("bounded", "a case that levels off overtakes the others", growth.exponent)
        reached = {
            rung: trial for rung, trial in sorted(leaders.items()) if rungs.aim(trial).value > -math.inf
        }
        ascent = Ascent(
            limit.name,
            growth,
            [(trial, leaders.comparison(trial)) for trial in reached.values()],
            [rungs.limit.sizes[rung] for rung in reached],
            limit.declared,
            profile.extension,
            sum(rung not in reached for rung in range(len(limit.rungs))),
            list(dict.fromkeys(name for name, _ in held)),
        )
        return ascent, profile

    def _covered(self, limit: Limit, cover: Ascent, profile: Profile, work: float) -> Iterator[Ascent]:
        rungs = profile.rungs
        for case in rising_cases(self._climber, rungs, profile.leaders, self._trials, work / 4):
            with self._climber.evaluator.off_the_record():  # the whole ranges have had their own search
                ascent, _ = self._ascend(
                    limit, {**rungs.held, case.where: case.choice}, work / 2, [case.start], 0.5
                )
            if ascent.growth.trend == "unbounded" and ascent.height > cover.height:
                yield ascent
            elif case.is_option and ascent.growth.trend == "unbounded" and ascent.rises_throughout:
                yield ascent.doubted("it rises, but stays below another case")

    def _apart(self, limit: Limit, settings: list[Held], work: float) -> list[Ascent]:
        """Under each setting of the held parameters."""
        share, climbed = 1 / math.sqrt(len(settings)), []
        for held in settings:
            climbed.append(self._ascend(limit, held, share * work, share=share))
            if climbed[-1][0].doubted("").growth.trend == "unbounded":
                break  # one sure case is enough
        ascents = [ascent for ascent, _ in climbed if ascent.height] or [ascent for ascent, _ in climbed]
        if any(ascent.growth.trend != "unbounded" for ascent in ascents):
            ascents = [ascent.doubted(f"{ascent.growth.note}, but not in every case") for ascent in ascents]
        ascent, profile = climbed[0]
        if limit.declared and ascent.growth.trend == "bounded" and not profile.is_vanishing:
            ascents += self._covered(limit, ascent, profile, work)
        return ascents

    def bounded(self) -> Iterator[Ascent]:
        declared, settings = self._claim.parsed_limits, holdings(self._claim, self._claim.constant_depends_on)
        limits = [*declared, *filter(None, [joint_limit(declared)])]
        work = self._work / len(limits)
        seen: list[Ascent] = []
        for limit in limits:
            height = max((each.height for each in seen if each.is_asked), default=0.0)
            for ascent in self._apart(limit, settings, work):
                is_below = not limit.declared and ascent.height < height
                seen.append(
                    ascent.doubted("it rises, but stays below the other limits") if is_below else ascent
                )
                yield seen[-1]
        if all(ascent.growth.trend == "bounded" for ascent in seen if ascent.is_asked):
            if all(ascent.growth.trend != "unbounded" for ascent in seen):
                yield from self._uneven(
                    settings, max((ascent.height for ascent in seen), default=0.0), work / 2
                )
            yield from self._toward_ends([trial for ascent in seen for trial, _ in ascent.tops], work)

    def _uneven(self, settings: list[Held], height: float, work: float) -> Iterator[Ascent]:
        """These start at small sizes, where ratios often rise. So they count only above that height."""
        for limit in uneven_limits(self._claim.parsed_limits):
            ascents: list[Ascent] = []
            with self._climber.evaluator.off_the_record(), suppress(Broken):
                ascents = self._apart(limit, settings, work)
            yield from (a for a in ascents if a.growth.trend != "bounded" and a.height > _ABOVE * height)

    def _toward_ends(self, tops: list[Trial], work: float) -> Iterator[Ascent]:
        """From the worst of the ranges, and from the highest rung at each end: it may matter only there."""
        tops = sorted(tops, key=self._aim, reverse=True)
        height, followed = self._aim(tops[0]).value if tops else 0.0, set()
        high = [trial for trial in tops if _ABOVE * self._aim(trial).value >= height]
        for worst in dict.fromkeys([*peaks(self._trials, self._aim, 1), *high]):
            for limit in undeclared_limits(self._claim, worst.instance):
                if (end := (limit.name, limit.sizes[-1], worst in high)) in followed:
                    continue
                followed.add(end)
                others = [name for name in worst.instance.choices if name not in limit.rungs[0]]
                with suppress(Broken):  # its strategy may not give these values
                    ascent, profile = self._ascend(limit, held_as(worst.instance.choices, others), work / 2)
                    if rising := self._rising(ascent, profile, height, work / 2):
                        growth = Growth("undecided", "it rises toward the end of a range", rising.exponent)
                        yield replace(ascent, growth=growth, held=(), is_range_end=True)

    def _rising(self, ascent: Ascent, profile: Profile, height: float, work: float) -> Growth | None:
        """Its growth, unless it bends within the range and levels off past it, whatever the others are."""
        within = assess(profile.points()[: profile.rungs.asked], final=True)
        if within.trend == "unbounded" and within.is_steep:
            return within
        if ascent.growth.trend != "bounded":
            lasts = ascent.growth.trend == "unbounded" and ascent.extension >= _FAR_ENOUGH
            return ascent.growth if ascent.growth.is_steep or lasts else None
        declared, top = self._claim.parsed_limits, profile.top.instance
        held = held_as(top.choices, self._claim.constant_depends_on)
        for limit in [*filter(None, [joint_limit(declared)]), *declared] * within.is_steep:
            with self._climber.evaluator.off_the_record():
                raised, _ = self._ascend(
                    replace(limit, declared=False, fixed=top.fixed), held, work, [top.choices]
                )
            if raised.height > (1 + CONVINCING) * max(ascent.height, height) > 0:
                return within
        return None

    def _widest(self, limit: Limit, others: list[str], work: float) -> list[Held]:
        """The setting with the widest gap at the last rung."""
        search = self._search(replace(limit, rungs=limit.rungs[-1:], sizes=limit.sizes[-1:]), {}, work)
        search.search_upward(self._starts)
        worst = (trial.instance for trial in search.champions.values())
        return [held_as(instance.choices, others) for instance in worst if not instance.delicate]

    def vanishing(self) -> Iterator[Ascent]:
        """At each value of the other parameters: a few settings, and the worst at the last rung.

        A gap that lasts may be covered there by one that dies away, so the furthest rung is searched too.
        """
        work = self._work / len(self._claim.parsed_limits)
        for limit in self._claim.parsed_limits:
            others = [name for name in self._claim.given if name not in limit.rungs[0]]
            settings = holdings(self._claim, others)
            settings += [held for held in self._widest(limit, others, work) if held not in settings]
            ascents = self._apart(limit, settings, work)
            furthest = limit.extended_to(max(size for ascent in ascents for size in [0.0, *ascent.sizes]))
            if others and furthest != limit and all(a.growth.trend == "bounded" for a in ascents):
                with self._climber.evaluator.off_the_record(), suppress(Broken):
                    if later := [
                        held for held in self._widest(furthest, others, work) if held not in settings
                    ]:
                        ascents += [a.doubted(a.growth.note) for a in self._apart(limit, later, work / 2)]
            yield from ascents


def climb_limits(climber: Climber, trials: list[Trial]) -> Iterator[Ascent]:
    """A ratio that is level over the ranges may still grow, so each comparison is followed by itself."""
    biting: list[int | None] = [*sorted(index for indices in places(trials) for index in indices)]
    for index in biting or [None]:
        follower = _Follower(climber, trials, index, climber.funds.work / math.sqrt(len(biting) or 1))
        readings = (t.readings[index] for t in trials if index is not None and index < len(t.readings))
        yield from follower.vanishing() if any(r.relation.two_sided for r in readings) else follower.bounded()
