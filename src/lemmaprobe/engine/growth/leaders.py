"""The largest ratio at each rung of one limit, measured on fresh draws: the search's were picked as high."""

import math
from itertools import chain

import numpy as np

from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.estimators.trial import FEWEST_DRAWS, Trial
from lemmaprobe.engine.growth.model import Measured
from lemmaprobe.engine.growth.rungs import Climber, RungSearch
from lemmaprobe.engine.growth.trend import LONGEST, SURE, WINDOW, spaced
from lemmaprobe.engine.language.intervals import HUGE
from lemmaprobe.engine.search.climb import HALVING
from lemmaprobe.engine.search.heights import NOWHERE, Height, ratio
from lemmaprobe.engine.search.standing import standing
from lemmaprobe.engine.statistics.ledger import Purpose

_FIRST_LOOK, _MOST_FIRST_DRAWS = 0.01, 1024  # of the limit's work
_RIVAL = 0.05  # of that work: a rival may cost this much more than a rung's own champion
_ROUGH = 0.12  # a standard error that is itself this uncertain says little
_WIDEST = 10  # times a side: a wider interval leaves its size open
_SAFETY = 1.2  # on the draws that a precision needs
_SEARCH_ERROR = {True: 5e-3, False: 3e-4}  # of a ratio, by which a sampled or computed climb may fall short
_THIRD_DIFFERENCE = 3  # its median size, for independent errors of size 1


def _plan(trial: Trial) -> str:
    return repr(trial.instance.choices)


class Leaders(dict[int, Trial]):
    """For each rung its champion, or a rival that beat it."""

    def __init__(self, climber: Climber, rungs: RungSearch, work: float) -> None:
        self._evaluator, self._budget, self._funds = climber.evaluator, climber.budget, climber.funds
        self._rungs, self._aim, self._work = rungs, rungs.aim, work
        self._fresh: dict[str, Trial] = {}
        self._explored: list[Trial] = []
        self._audited: list[Trial] = []
        self._fields: dict[int, list[Trial]] = {}
        self.search_error = 0.0  # as a share of a ratio; 0 if one case leads at all of the last rungs

    def last_rungs(self, count: int) -> list[int]:
        reached = [
            rung
            for rung, trial in self._rungs.champions.items()
            if self._aim(self.get(rung, trial)) != NOWHERE
        ]
        reached.sort()
        return [reached[k] for k in spaced([self._rungs.limit.sizes[rung] for rung in reached])][-count:]

    @property
    def moving(self) -> bool:
        """Whether the other parameters' worst case differs between the last rungs."""
        return len({_plan(self._rungs.champions[rung]) for rung in self.last_rungs(WINDOW)}) > 1

    def comparison(self, trial: Trial) -> int:
        return max(
            range(len(trial.readings)), key=lambda i: (i == self._rungs.index, ratio(trial.readings[i]))
        )

    def reading(self, trial: Trial) -> Reading:
        return trial.readings[self.comparison(trial)]

    def is_trusted(self, trial: Trial) -> bool:
        reading = self.reading(trial)
        precise = (
            reading.within(0.0) or reading.still or (reading.roughness < _ROUGH and reading.error < HUGE)
        )
        # A declared range allows for rare, large values, which the standard error knows nothing of.
        ends = [side for side in (reading.left, reading.right) if math.isfinite(side.radius)]
        if reading.deep and not reading.within(0.0):
            return False  # its splitting has not come to the end
        if reading.relation.two_sided:
            return precise and len(ends) == 2
        precise &= all(side.radius <= _WIDEST * max(abs(side.mid), reading.right.mid) for side in ends)
        return precise and standing(reading, 0.0) == "resolved"

    def measured(self, rung: int, trial: Trial) -> Measured:
        (value, error, _), reading = self._aim(trial), self.reading(trial)
        if not reading.sampled and reading.ratio and math.isfinite(reading.ratio.radius):
            error = float(reading.ratio.radius)  # what the claim has declared
        return Measured(self._rungs.limit.sizes[rung], value, math.hypot(error, self.search_error * value))

    def signed(self, rung: int, trial: Trial) -> Measured:
        """A gap of a `tends_to` is negative below its value."""
        point, reading = self.measured(rung, trial), self.reading(trial)
        is_below = reading.relation.two_sided and reading.left.mid < reading.right.mid
        return point._replace(value=-point.value) if is_below else point

    def afresh(self, trial: Trial) -> Trial:
        if trial.instance.key not in self._fresh:
            fresh = self._fresh[trial.instance.key] = trial.afresh(Purpose("growth"))
            self._evaluator.look(
                fresh, min(max(_FIRST_LOOK * self._work / trial.cost, FEWEST_DRAWS), _MOST_FIRST_DRAWS)
            )
        return self._fresh[trial.instance.key]

    def sharpen(self, trial: Trial, error: float, allowance: float) -> None:
        """Until it has this standard error."""
        if trial.is_out_of_sight and trial not in self._explored:
            self._explored.append(trial)
            self._evaluator.grow(trial, math.inf, allowance)
            if trial.is_out_of_sight and not (self.is_trusted(trial) and self.reading(trial).within(0.0)):
                self._evaluator.deepen(trial, self._funds.deep_look, self._funds.rung_reserve / HALVING)
        while self._aim(trial) != NOWHERE:
            excess = min(self._aim(trial).error / error, 1e6) if error else 0.0
            wanted = _SAFETY * trial.draws * excess**2 if self.is_trusted(trial) else math.inf
            if wanted <= _SAFETY * trial.draws or not self._evaluator.grow(trial, wanted, allowance):
                return

    def _near_top(self, trials: list[Trial]) -> list[Trial]:
        """The highest first, then those that may well be higher than it."""
        best, *others = sorted(trials, key=lambda trial: self._aim(trial).error - self._aim(trial).value)
        top = self._aim(best)

        def is_close(height: Height) -> bool:
            reach = height.value + SURE * math.hypot(height.error, top.error)
            return reach >= top.value or math.isclose(reach, top.value)

        return [best, *(trial for trial in others if is_close(self._aim(trial)))]

    def gather(self, rivals_from: int = 0) -> None:
        """The last rungs' champions compete at every tested rung, so that all see the same family."""
        champions, tested = self._rungs.champions, self.last_rungs(LONGEST)
        plans = [champions[rung].instance.choices for rung in tested[-WINDOW:]]
        for rung, own in champions.items():
            if rung >= rivals_from:
                afford = FEWEST_DRAWS * own.cost + _RIVAL * self._work if own.sampled else HUGE
                rivals = [self._rungs.at(rung, plan, afford=afford) for plan in plans if rung in tested]
                field = self._near_top(list(dict.fromkeys([own, *filter(None, rivals)])))
                self._fields[rung] = [self.afresh(trial) for trial in field]
        if self._audited:
            self.audit()
        self._choose()

    def audit(self) -> bool:
        """Look for a jump that plain draws miss at the last rung, and at the others if it has one."""
        for trial in (trial for rung in reversed(self.last_rungs(LONGEST)) for trial in self._fields[rung]):
            if self._audited and not self._audited[0].was_misled:
                break
            if trial not in self._audited and not trial.last.is_rigorous:
                self._audited.append(trial)
                self._evaluator.deepen(trial, self._funds.audit, self._funds.audit, audit=True, split=False)
        return any(trial.was_misled for trial in self._audited)

    def drop(self, rung: int) -> None:
        for table in (self._rungs.champions, self._fields, self):
            table.pop(rung, None)
        self._choose()

    def sharpen_all(self, error: float, allowance: float, with_rivals: bool) -> None:
        for rung in self.last_rungs(LONGEST):
            near = self._near_top(self._fields[rung])
            for trial in dict.fromkeys(near if with_rivals else [self[rung], near[0]]):
                self.sharpen(trial, error, allowance / math.sqrt(len(near)))
        self._choose()

    def _choose(self) -> None:
        near = {
            rung: {_plan(t): t for t in self._near_top(field)} for rung, field in sorted(self._fields.items())
        }
        last = [near[rung] for rung in self.last_rungs(WINDOW) if rung in near]
        shared = next((plan for plan in chain(*last[-1:]) if all(plan in plans for plans in last)), "")
        self.update({rung: plans.get(shared, next(iter(plans.values()))) for rung, plans in near.items()})
        self.search_error = 0.0 if shared else max(_SEARCH_ERROR[self._budget.sampled], self._scatter())

    def _scatter(self) -> float:
        """How far the ratios zigzag beyond their noise, as a share: the search's shortfall shows in that."""
        heights = [self._aim(self[rung]) for rung in self.last_rungs(LONGEST) if rung in self]
        if len(heights) <= WINDOW or not all(0 < height.value < math.inf for height in heights):
            return 0.0
        values, errors, _ = np.array(heights).T
        scatter = np.median(np.abs(np.diff(np.log(values), 3))) / _THIRD_DIFFERENCE
        return math.sqrt(max(scatter**2 - np.median(errors / values) ** 2, 0))
