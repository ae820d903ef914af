"""The search for the largest ratio at each rung of one limit."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, islice, product
from random import Random
from typing import NamedTuple

from lemmaprobe.engine.estimators.trial import FEWEST_DRAWS, Trial
from lemmaprobe.engine.growth.funds import Funds
from lemmaprobe.engine.instances.choices import Fill, Plan, scattered, simplest
from lemmaprobe.engine.instances.guard import Broken
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.language.intervals import HUGE
from lemmaprobe.engine.language.limits import Limit
from lemmaprobe.engine.search.budget import Allowance, Budget
from lemmaprobe.engine.search.climb import RACES, Climb, beats
from lemmaprobe.engine.search.evaluator import GLANCE, Evaluator
from lemmaprobe.engine.search.heights import NOWHERE, aim_at, ratio
from lemmaprobe.engine.search.optimizers.pattern import PatternSearch
from lemmaprobe.engine.search.survey import fills
from lemmaprobe.errors import SizeLimitError

_SAMPLED_PART, _COMPUTED_PART = 10, 5  # a rung surveys one in this many of a claim's instances
_CLEARLY = 3  # standard errors by which a costly instance must lead, since measuring it is dear
_ATTEMPTS = 8  # for each of those, while none has met the hypotheses


class Climber(NamedTuple):
    """What the limits of one claim are climbed with."""

    claim: Claim
    evaluator: Evaluator
    budget: Budget
    random: Random
    funds: Funds


class RungSearch:
    def __init__(
        self,
        climber: Climber,
        limit: Limit,
        indices: list[int] | None,
        held: Plan,
        work: float,
        known: list[Trial],
    ) -> None:
        """`held` has the choices of the parameters that the constant may depend on."""
        self._claim, self._evaluator, self._budget, self._random, self._funds = climber
        self.limit, self.indices, self.aim = limit, indices, aim_at(ratio, indices)
        self.champions: dict[int, Trial] = {}
        self._held, self._work, self._known = held, work / len(limit.rungs), known

    def at(self, rung: int, plan: Plan, fill: Fill = simplest, afford: float = HUGE) -> Trial | None:
        fixed = self._claim.bases[0] | self.limit.rungs[rung]
        try:
            trial = self._evaluator.trial({**plan, **self._held}, fill, fixed, afford)
        except Broken as broken:
            # An oversized rung is the claim's error only if it was asked for and has no other instance.
            oversized = isinstance(broken.__cause__, SizeLimitError | MemoryError)
            if oversized and (rung in self.champions or not self.limit.declared):
                return None
            raise
        return trial if trial and self.aim(trial) != NOWHERE else None

    def search_upward(self, starts: Sequence[Plan]) -> None:
        for rung in range(len(self.limit.rungs)):
            if not self.limit.declared and (len(self.champions) < rung or self._next_is_too_dear()):
                break
            below = [trial.instance.choices for trial in self.champions.values()][-1:]
            self._search(rung, [*below, *starts])

    def search_downward(self) -> None:
        for rung in reversed(list(self.champions)):
            above = [trial.instance.choices for place, trial in self.champions.items() if place > rung]
            self._search(rung, above[:2])

    def revisit(self, reserve: Allowance) -> bool:
        """Glance at the instances that were passed over for their cost. True if one takes the lead."""
        before = dict(self.champions)
        for instance, (rung, holder) in product(self._evaluator.passed_over(), before.items()):
            held = all(instance.choices.get(name) == choices for name, choices in self._held.items())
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

    def _next_is_too_dear(self) -> bool:
        """The product of all limits can be huge: go by how the cost grew over the last two rungs."""
        costs = [trial.cost for trial in self.champions.values() if trial.sampled][-2:]
        return bool(costs) and costs[-1] ** 2 / costs[0] * FEWEST_DRAWS > self._funds.joint_look

    def _candidates(self, rung: int, starts: Sequence[Plan]) -> Iterator[tuple[Plan, Fill]]:
        blind = fills(self._random, self._known, self.limit.rungs[rung])
        return chain(((plan, simplest) for plan in starts), (({}, fill) for fill in blind))

    def _search(self, rung: int, starts: Sequence[Plan]) -> None:
        """The worst case moves along a limit, so each rung has its own small survey and climb."""
        work, sampled = self._work, self._budget.sampled
        most = self._funds.instances // (_SAMPLED_PART if sampled else _COMPUTED_PART)
        allowance = Allowance(self._budget, work=work)
        afford = HUGE if self.limit.declared else self._funds.joint_glance
        for tried, (plan, fill) in enumerate(islice(self._candidates(rung, starts), _ATTEMPTS * most)):
            if holder := self.champions.get(rung):
                if tried >= 2 and (tried >= most or (sampled and allowance.work_left < work / 2)):
                    break
                afford = max(work, GLANCE * holder.cost) if holder.sampled else afford
            trial = self.at(rung, plan, fill, afford)
            is_new = trial and trial is not holder
            if (
                trial
                and is_new
                and (not holder or beats(self._evaluator, self.aim, trial, holder, work / RACES))
            ):
                self.champions[rung] = trial
        if rung in self.champions and not allowance.is_spent:
            fill, race = scattered(self._random), self._funds.race
            self.champions[rung] = Climb(
                self._evaluator, self.champions[rung], self.aim, fill, race, work
            ).run(
                PatternSearch(self._random, sampled, frozen=self._held),
                Allowance(self._budget, most * (1 if sampled else 2), allowance.work_left),
            )
