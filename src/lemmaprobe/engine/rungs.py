"""The search for the largest ratio at each rung of one limit."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from lemmaprobe.engine.adapter import Plan
from lemmaprobe.engine.choices import Fill, simplest
from lemmaprobe.engine.climbing import NOWHERE, Climb, aim_at, beats, ratio
from lemmaprobe.engine.lab import Lab
from lemmaprobe.engine.paths import Path
from lemmaprobe.engine.survey import dimension, fills
from lemmaprobe.engine.trials import FEWEST_DRAWS, Broken, Trial
from lemmaprobe.errors import SizeLimitError

ANY_COST = 1e300


class Rungs:
    def __init__(self, lab: Lab, path: Path, index: int | None, held: Plan, work: float) -> None:
        """`held` has the choices of the parameters that the constant may depend on."""
        self.lab, self.path, self.index, self.aim = lab, path, index, aim_at(ratio, index)
        self.champions: dict[int, Trial] = {}
        self._held, self._work = held, work / len(path.rungs)

    def at(self, rung: int, plan: Plan, fill: Fill = simplest, afford: float = ANY_COST) -> Trial | None:
        fixed = self.lab.claim.bases[0] | self.path.rungs[rung]
        try:
            trial = self.lab.trial({**plan, **self._held}, fill, fixed, afford)
        except Broken as broken:
            # An oversized rung is the claim's error only if it was asked for and has no other instance.
            oversized = isinstance(broken.__cause__, SizeLimitError | MemoryError)
            if oversized and (rung in self.champions or not self.path.declared):
                return None
            raise
        return trial if trial and self.aim(trial) != NOWHERE else None

    def search_upward(self, known: Sequence[Plan]) -> None:
        for rung in range(len(self.path.rungs)):
            if not self.path.declared and (len(self.champions) < rung or self._next_is_too_dear()):
                break
            below = [trial.point.choices for trial in self.champions.values()][-1:]
            self._search(rung, [*below, *known])

    def search_downward(self) -> None:
        for rung in reversed(list(self.champions)):
            above = [trial.point.choices for place, trial in self.champions.items() if place > rung]
            self._search(rung, above[:2])

    def _next_is_too_dear(self) -> bool:
        """The product of all limits can be huge: go by how the cost grew over the last two rungs."""
        costs = [trial.cost for trial in self.champions.values() if trial.sampler][-2:]
        return bool(costs) and costs[-1] ** 2 / costs[0] * FEWEST_DRAWS > self.lab.budget.work / 2

    def _candidates(self, rung: int, known: Sequence[Plan]) -> Iterator[tuple[Plan, Fill]]:
        blind = fills(self.lab, dimension(self.lab, self.path.rungs[rung]))
        return chain(((plan, simplest) for plan in known), (({}, fill) for fill in blind))

    def _search(self, rung: int, known: Sequence[Plan]) -> None:
        """The worst case moves along a limit, so each rung has its own small survey and climb."""
        lab, work = self.lab, self._work
        start, most = lab.work, lab.budget.sampled_instances // (10 if lab.sampled else 5)
        afford = ANY_COST if self.path.declared else lab.budget.work / 8
        for tried, (plan, fill) in enumerate(islice(self._candidates(rung, known), 8 * most)):
            if holder := self.champions.get(rung):
                if tried >= 2 and (tried >= most or (lab.sampled and lab.work - start > work / 2)):
                    break
                afford = max(work, 16 * holder.cost) if holder.sampler else afford
            trial = self.at(rung, plan, fill, afford)
            if (
                trial
                and trial is not holder
                and (not holder or beats(lab, self.aim, trial, holder, work / 6))
            ):
                self.champions[rung] = trial
        left = work - (lab.work - start)
        if rung in self.champions and (left > 0 or not lab.sampled):
            climb = Climb(lab, self.champions[rung], self.aim, frozen=self._held, afford=work)
            self.champions[rung] = climb.run(most * (1 if lab.sampled else 2), left)
