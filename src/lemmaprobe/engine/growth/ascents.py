"""Climbing one limit, for each case that is followed apart."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lemmaprobe import results
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.growth.cases import rising_cases
from lemmaprobe.engine.growth.profiles import Profile
from lemmaprobe.engine.growth.range_ends import is_far
from lemmaprobe.engine.growth.rungs import Climber, Held, RungSearch
from lemmaprobe.engine.growth.trend import CONVINCING, WINDOW, Growth
from lemmaprobe.engine.instances.choices import Plan
from lemmaprobe.engine.language.intervals import Interval
from lemmaprobe.engine.language.limits import Limit
from lemmaprobe.engine.search.budget import Allowance
from lemmaprobe.engine.search.heights import aim_at, peaks, ratio
from lemmaprobe.formatting import format_values

_STARTS = 3  # hills of the ranges that are tried at each rung
FAR_ENOUGH = 16  # times the last declared rung: growth in only some cases may be a plateau that they delay
ABOVE = 2  # times another ratio is a rise for sure: a sum of two terms has that much over its larger one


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

    def as_range_end(self, rise: Growth) -> "Ascent":
        growth = Growth("undecided", "it rises toward the end of a range", rise.exponent)
        return replace(self, growth=growth, held=(), is_range_end=True)

    def doubted(self, note: str) -> "Ascent":
        """Unless it has held up far past its declared rungs, at values that are not themselves extreme."""
        is_sure = self.extension >= FAR_ENOUGH and not any(map(is_far, self.held_values.values()))
        if self.growth.trend != "unbounded" or is_sure:
            return self
        return replace(self, growth=replace(self.growth, trend="undecided", note=note))


class Follower:
    """Of one comparison of a claim's list."""

    def __init__(self, climber: Climber, trials: list[Trial], index: int | None) -> None:
        self.climber, self.claim, self.trials, self._index = climber, climber.claim, trials, index
        self.aim = aim_at(ratio, None if index is None else [index])
        self.starts: list[Plan] = [trial.instance.choices for trial in peaks(trials, self.aim, _STARTS)]

    def search(self, limit: Limit, held: Held, work: float) -> RungSearch:
        return RungSearch(self.climber, limit, self._index, held, work / 2, self.trials)

    def ascend(
        self, limit: Limit, held: Held, work: float, starts: Sequence[Plan] = (), share: float = 1.0
    ) -> tuple[Ascent, Profile]:
        rungs = self.search(limit, held, work)
        rungs.search_upward([*starts, *self.starts])
        profile = Profile(self.climber, rungs, work, share)
        leaders, reserve = profile.leaders, Allowance(self.climber.budget, work=self.climber.funds.glances)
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
        for case in rising_cases(self.climber, rungs, profile.leaders, self.trials, work / 4):
            with self.climber.evaluator.off_the_record():  # the whole ranges have had their own search
                ascent, _ = self.ascend(
                    limit, {**rungs.held, case.where: case.choice}, work / 2, [case.start], 0.5
                )
            if ascent.growth.trend == "unbounded" and ascent.height > cover.height:
                yield ascent
            elif case.is_option and ascent.growth.trend == "unbounded" and ascent.rises_throughout:
                yield ascent.doubted("it rises, but stays below another case")

    def _missed(self, limit: Limit, held: Held, ascent: Ascent) -> Trial | None:
        """A trend may be open only because the search stayed in a lower case that is on its way up."""
        if ascent.growth.trend != "undecided" or not limit.declared or ascent.is_vanishing or not ascent.tops:
            return None
        found, least = self.search(limit, held, 0.0).search_first_rung(), self.aim(ascent.tops[0][0]).value
        return found if found and self.aim(found).value > least + CONVINCING * abs(least) else None

    def apart(self, limit: Limit, settings: list[Held], work: float) -> list[Ascent]:
        """Under each setting of the held parameters."""
        share, climbed = 1 / math.sqrt(len(settings)), []
        for held in settings:
            climbed.append(self.ascend(limit, held, share * work, share=share))
            if missed := self._missed(limit, held, climbed[-1][0]):
                climbed[-1] = self.ascend(limit, held, share * work, [missed.instance.choices], share)
            if climbed[-1][0].doubted("").growth.trend == "unbounded":
                break  # one sure case is enough
        ascents = [ascent for ascent, _ in climbed if ascent.height] or [ascent for ascent, _ in climbed]
        if any(ascent.growth.trend != "unbounded" for ascent in ascents):
            ascents = [ascent.doubted(f"{ascent.growth.note}, but not in every case") for ascent in ascents]
        ascent, profile = climbed[0]
        if limit.declared and ascent.growth.trend == "bounded" and not profile.is_vanishing:
            ascents += self._covered(limit, ascent, profile, work)
        return ascents
