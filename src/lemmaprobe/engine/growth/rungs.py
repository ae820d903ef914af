"""The search for the largest ratio at each rung of one limit."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice, product
from random import Random
from typing import Any, NamedTuple

from lemmaprobe.engine.estimators.trial import FEWEST_DRAWS, Trial
from lemmaprobe.engine.growth.forecast import Forecast, forecast
from lemmaprobe.engine.growth.funds import Funds
from lemmaprobe.engine.growth.moving import onward
from lemmaprobe.engine.growth.trend import FEWEST, SURE, WINDOW
from lemmaprobe.engine.instances.choices import Fill, Plan, scattered, simplest
from lemmaprobe.engine.instances.guard import Broken
from lemmaprobe.engine.instances.point import Coordinate
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.language.intervals import HUGE
from lemmaprobe.engine.language.limits import Limit
from lemmaprobe.engine.search.body_size import Footprint, footprint
from lemmaprobe.engine.search.budget import Allowance, Budget
from lemmaprobe.engine.search.climb import HALVING, RACES, Climb, beats
from lemmaprobe.engine.search.evaluator import GLANCE, Evaluator
from lemmaprobe.engine.search.heights import NOWHERE, aim_at, ratio
from lemmaprobe.engine.search.optimizers.pattern import PatternSearch
from lemmaprobe.engine.search.scrutiny import Scrutiny
from lemmaprobe.engine.search.survey import fills
from lemmaprobe.errors import SizeLimitError

Held = Mapping[Coordinate, Any]  # choices that stay the same along a limit

_SAMPLED_PART, _COMPUTED_PART = 10, 5  # a rung surveys one in this many of a claim's instances
_CLEARLY = 3  # standard errors by which a costly instance must lead, since measuring it is dear
_ATTEMPTS = 8  # for each of those, while none has met the hypotheses
_FEWEST_STEPS = 24  # of a climb, which needs that many to pin down one number
_DEEPENED = 3  # of the first instances at a rung, if plain draws never meet their event


class Climber(NamedTuple):
    """What the limits of one claim are climbed with."""

    claim: Claim
    evaluator: Evaluator
    scrutiny: Scrutiny
    budget: Budget
    random: Random
    funds: Funds


def with_held(plan: Plan, held: Held) -> Plan:
    """None leaves a choice to the fill."""
    whole = {name: list(choices) for name, choices in plan.items()}
    for (name, i), value in held.items():
        choices = whole.setdefault(name, [])
        choices += [None] * (i + 1 - len(choices))
        choices[i] = value
    return whole


class RungSearch:
    def __init__(
        self, climber: Climber, limit: Limit, index: int | None, held: Held, work: float, known: list[Trial]
    ) -> None:
        """It follows one comparison of a claim's list, or the highest."""
        self._claim, self._evaluator, _, self._budget, self._random, self._funds = climber
        self.limit, self.index, self.aim = limit, index, aim_at(ratio, None if index is None else [index])
        self.champions: dict[int, Trial] = {}
        self.lost_a_rise = (
            False  # a worst case passed the depth while it rose, and lesser ones took its place
        )
        self.held, self.asked = held, len(limit.rungs)  # later rungs are our own
        self._work, self._known = work / len(limit.rungs), known
        self._part = _SAMPLED_PART if self._budget.sampled else _COMPUTED_PART
        self._optimizers: dict[int, PatternSearch] = {}  # a second climb goes on with finer steps
        self._footprints: dict[int, Footprint] = {}

    def at(self, rung: int, plan: Plan, fill: Fill = simplest, afford: float = HUGE) -> Trial | None:
        fixed = {**self._claim.bases[0], **self.limit.fixed, **self.limit.rungs[rung]}
        held = {**self.held, **self.limit.choices[rung]} if self.limit.choices else self.held
        try:
            trial = self._evaluator.trial(with_held(plan, held), fill, fixed, afford)
        except Broken as broken:
            # An oversized rung is the claim's error only if it was asked for and has no other instance.
            oversized = isinstance(broken.__cause__, SizeLimitError | MemoryError)
            if oversized and rung < self.asked and (rung in self.champions or not self.limit.declared):
                return None
            raise
        return trial if trial and self.aim(trial) != NOWHERE else None

    def search_upward(self, starts: Sequence[Plan]) -> None:
        for rung in range(len(self.limit.rungs)):
            if not self.limit.declared and (len(self.champions) < rung or self._next_is_too_dear()):
                break
            below = onward([trial.instance for trial in self.champions.values()][-FEWEST:])
            if below and self._passes_the_depth(rung, below[0]):
                if len(self.champions) >= WINDOW or not self.limit.declared:
                    break
                *_, before, last = [NOWHERE, *map(self.aim, self.champions.values())]
                self.lost_a_rise |= last.value - before.value > SURE * math.hypot(last.error, before.error)
                below, starts = [], [{}]  # the simplest instance is likely the least deep
            self._search(rung, [*below, *starts], self._work)

    def _passes_the_depth(self, rung: int, plan: Plan) -> bool:
        """Whether the worst case so far is out of all reach here."""
        trial = self.at(rung, plan, afford=HUGE if self.limit.declared else self._funds.joint_glance)
        if trial:
            self._bring_into_sight(trial)
        return trial is not None and self.aim(trial) == NOWHERE

    def _bring_into_sight(self, trial: Trial) -> None:
        """Where plain draws give no ratio to rank it by."""
        is_blind = self._claim.constants or all(reading.still for reading in trial.readings)
        if trial.is_out_of_sight and is_blind:
            self._evaluator.deepen(trial, self._funds.deep_look, self._funds.rung_reserve / HALVING)

    def search_first_rung(self) -> Trial | None:
        """As widely as the ranges are searched."""
        self._part = 1
        self._search(0, [], self._funds.work)
        return self.champions.get(0)

    def search_downward(self) -> None:
        for rung in reversed(list(self.champions)):
            path = [trial.instance for place, trial in self.champions.items() if place > rung]
            above = [instance.choices for instance in path]
            self._search(rung, [*above[:2], *onward(path[::-1][-FEWEST:])[1:]], self._work)

    def revisit(self, reserve: Allowance) -> bool:
        """Glance at the instances that were passed over for their cost. True if one takes the lead."""
        before = dict(self.champions)
        for instance, (rung, holder) in product(self._evaluator.passed_over(), before.items()):
            held = with_held(instance.choices, self.held) == instance.choices
            if (
                held
                and instance.is_at(self._claim.bases[0] | self.limit.rungs[rung])
                and not reserve.is_spent
            ):
                trial = self.at(rung, instance.choices, afford=reserve.work_left)
                new, old = (self.aim(trial) if trial else NOWHERE), self.aim(holder)
                if trial and new.value - old.value > _CLEARLY * math.hypot(new.error, old.error):
                    self.champions[rung] = max(trial, self.champions[rung], key=self.aim)
        return self.champions != before

    def forecast(self, longer: Limit, leaders: Mapping[int, Trial]) -> Forecast:
        """For the last rung of the longer limit."""
        first, *later = leaders
        later = later[-FEWEST:]
        for rung in {first, *later} - self._footprints.keys():
            instance = leaders[rung].instance
            self._footprints[rung] = footprint(
                partial(self._evaluator.apart, instance.choices, instance.fixed)
            )
        return forecast(
            [longer.sizes[rung] for rung in (*later, -1)],
            [self._footprints[rung] for rung in (first, *later)],
            [self.champions[rung].cost for rung in later if self.champions[rung].sampled],
        )

    def extend(self, longer: Limit, starts: Sequence[Plan], work: float | None) -> bool:
        """Take its last rung too, and search it with this work, or else try the starts alone."""
        self.limit, rung = longer, len(longer.rungs) - 1
        if self._passes_the_depth(rung, starts[0]):
            return False
        if work is not None:
            self._search(rung, starts, max(work, self._work))
        elif trial := self.at(rung, starts[0]):
            self.champions[rung] = trial
        return rung in self.champions

    def _next_is_too_dear(self) -> bool:
        """The product of all limits can be huge: go by how the cost grew over the last two rungs."""
        costs = [trial.cost for trial in self.champions.values() if trial.sampled][-2:]
        return bool(costs) and costs[-1] ** 2 / costs[0] * FEWEST_DRAWS > self._funds.joint_look

    def _candidates(self, rung: int, starts: Sequence[Plan]) -> Iterator[tuple[Plan, Fill]]:
        blind = fills(self._random, self._known, self.limit.rungs[rung])
        return chain(((plan, simplest) for plan in starts), (({}, fill) for fill in blind))

    @property
    def instances(self) -> int:
        """How many a rung surveys."""
        return self._funds.instances // self._part

    def _search(self, rung: int, starts: Sequence[Plan], work: float) -> None:
        """The worst case moves along a limit, so each rung has its own small survey and climb."""
        sampled, most = self._budget.sampled, self.instances
        allowance = Allowance(self._budget, work=work)
        afford = HUGE if self.limit.declared else self._funds.joint_glance
        for tried, (plan, fill) in enumerate(islice(self._candidates(rung, starts), _ATTEMPTS * most)):
            if holder := self.champions.get(rung):
                if holder.instance.coordinates.keys() <= self.held.keys():
                    return
                if tried >= 2 and (tried >= most or (sampled and allowance.work_left < work / 2)):
                    break
                afford = max(work, GLANCE * holder.cost) if holder.sampled else afford
            trial = self.at(rung, plan, fill, afford)
            if not trial or trial is holder:
                continue
            if tried < _DEEPENED:
                self._bring_into_sight(trial)
            if not holder or beats(self._evaluator, self.aim, trial, holder, work / RACES):
                self.champions[rung] = trial
        if rung in self.champions and not allowance.is_spent:
            fill, race = scattered(self._random), self._funds.race
            climb = Climb(self._evaluator, self.champions[rung], self.aim, fill, race, work)
            self.champions[rung] = climb.run(
                self._optimizers.setdefault(rung, PatternSearch(self._random, sampled, frozen=self.held)),
                Allowance(
                    self._budget, max(most * (1 if sampled else 2), _FEWEST_STEPS), allowance.work_left
                ),
            )
