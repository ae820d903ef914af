"""The largest ratio along one limit, measured on fresh draws until the growth test can decide."""

import math
from itertools import chain

from lemmaprobe.engine.estimators.trial import FEWEST_DRAWS, Trial
from lemmaprobe.engine.growth import trend
from lemmaprobe.engine.growth.rungs import Climber, RungSearch
from lemmaprobe.engine.growth.shapes import RUNGS
from lemmaprobe.engine.growth.trend import Growth
from lemmaprobe.engine.language.intervals import HUGE
from lemmaprobe.engine.search.budget import Allowance
from lemmaprobe.engine.search.climb import HALVING
from lemmaprobe.engine.search.heights import Height, ratio
from lemmaprobe.engine.search.standing import standing
from lemmaprobe.engine.statistics.ledger import Purpose

_FIRST_PRECISION = 0.003  # relative standard error of a rung, where it comes cheaply
_WIDEST = 10  # times a side: a wider interval leaves its size open


def _plan(trial: Trial) -> str:
    return repr(trial.instance.choices)


class Profile:
    def __init__(self, climber: Climber, rungs: RungSearch, work: float) -> None:
        self._evaluator, self._budget, self._funds = climber.evaluator, climber.budget, climber.funds
        self._rungs, self._aim, self._work = rungs, rungs.aim, work
        self._fresh: dict[str, Trial] = {}
        self._explored: list[Trial] = []
        self.leaders: dict[int, Trial] = {}  # each rung's champion, or a rival that beat it, on fresh draws

    def _windows(self) -> list[list[int]]:
        reached = sorted(self._rungs.champions)
        return [[reached[place] for place in window] for window in trend.windows(self._sizes(reached))]

    def _sizes(self, rungs: list[int]) -> list[float]:
        return [self._rungs.limit.sizes[rung] for rung in rungs]

    @property
    def _last_window(self) -> list[int]:
        return next(iter(self._windows()), [])

    @property
    def moving(self) -> bool:
        """Whether the other parameters' worst case differs between the last rungs."""
        return len({_plan(self._rungs.champions[rung]) for rung in self._last_window}) > 1

    def comparison(self, trial: Trial) -> int:
        indices = self._rungs.indices
        return max(range(len(trial.readings)), key=lambda i: (i in (indices or ()), ratio(trial.readings[i])))

    def _trusted(self, trial: Trial) -> bool:
        reading = trial.readings[self.comparison(trial)]
        precise = (
            reading.within(0.0)
            or reading.still
            or (reading.roughness < 0.12 and math.isfinite(reading.error))
        )
        # A declared range allows for rare, large values, which the standard error knows nothing of.
        ends = [side for side in (reading.left, reading.right) if math.isfinite(side.radius)]
        precise &= all(side.radius <= _WIDEST * max(abs(side.mid), reading.right.mid) for side in ends)
        return precise and standing(reading, 0.0) == "resolved"

    def _afresh(self, trial: Trial) -> Trial:
        if trial.instance.key not in self._fresh:
            fresh = self._fresh[trial.instance.key] = trial.afresh(Purpose("growth"))
            self._evaluator.look(fresh, min(max(self._work / 100 / trial.cost, FEWEST_DRAWS), 1024))
        return self._fresh[trial.instance.key]

    def _sharpen(self, trial: Trial, precision: float, allowance: float) -> None:
        if trial.is_out_of_sight and trial not in self._explored:
            self._explored.append(trial)
            self._evaluator.grow(trial, math.inf, allowance)
            if trial.is_out_of_sight and not self._trusted(trial):
                self._evaluator.deepen(trial, self._funds.deep_look, self._funds.rung_reserve / HALVING)
        while True:
            height = self._aim(trial)
            excess = height.error / (precision * abs(height.value)) if height.value else 0.0
            wanted = 1.2 * trial.draws * min(excess, 1e6) ** 2 if self._trusted(trial) else math.inf
            if wanted <= 1.2 * trial.draws or not self._evaluator.grow(trial, wanted, allowance):
                return

    def _near_top(self, trials: list[Trial]) -> list[Trial]:
        """The highest first, then those that may well be higher than it."""
        best, *others = sorted(trials, key=lambda trial: self._aim(trial).error - self._aim(trial).value)
        top = self._aim(best)

        def close(height: Height) -> bool:
            return height.value + 2.5 * math.hypot(height.error, top.error) >= top.value * (1 - 1e-9)

        return [best, *(trial for trial in others if close(self._aim(trial)))]

    def _contenders(self, rung: int, tested: bool) -> list[Trial]:
        """The last rungs' champions compete at every tested rung, so that all see the same family."""
        champions = self._rungs.champions
        own = champions[rung]
        afford = 64 * own.cost + self._work / 20 if own.sampled else HUGE
        plans = [champions[other].instance.choices for other in self._last_window] if tested else []
        rivals = [trial for plan in plans if (trial := self._rungs.at(rung, plan, afford=afford))]
        return [self._afresh(trial) for trial in self._near_top(list(dict.fromkeys([own, *rivals])))]

    def _choose_leaders(self, fields: dict[int, list[Trial]]) -> bool:
        """True if one choice of the other parameters leads at all of the last rungs."""
        near = {rung: {_plan(t): t for t in self._near_top(field)} for rung, field in fields.items()}
        last = [near[rung] for rung in self._last_window]
        shared = next((plan for plan in chain(*last[-1:]) if all(plan in plans for plans in last)), "")
        self.leaders = {rung: plans.get(shared, next(iter(plans.values()))) for rung, plans in near.items()}
        return bool(shared)

    def measure(self) -> Growth:
        funds, budget, tested = self._funds, self._budget, sorted(set(chain(*self._windows())))
        fields = {rung: self._contenders(rung, rung in tested) for rung in sorted(self._rungs.champions)}
        precision, allowance = _FIRST_PRECISION, self._work / 16
        reserve = Allowance(budget, work=funds.reserve if self._rungs.limit.declared else funds.joint_reserve)
        while True:
            before = budget.work
            for rung in tested:
                near = self._near_top(fields[rung])
                # Rivals are told apart at the first precision; beyond it only the leader's height matters.
                chosen = near if precision == _FIRST_PRECISION else [self.leaders[rung], near[0]]
                for trial in dict.fromkeys(chosen):
                    self._sharpen(trial, precision, allowance / math.sqrt(len(near)))
            search_error = 0.0 if self._choose_leaders(fields) else 0.005 if budget.sampled else 3e-4
            affordable = budget.sampled and HALVING * (budget.work - before) <= reserve.work_left
            final = not affordable or precision < max(search_error / 2, 1e-4)
            verdict = self._assess(self.leaders, search_error, final)
            if not all(self._trusted(self.leaders[rung]) for rung in tested):
                note = "at some rung too few draws carry the left side"
                verdict = Growth("undecided", note, verdict.exponent, settled=False)
            if verdict.settled or final:
                return verdict
            precision, allowance = precision / 2, min(HALVING * allowance, funds.rung_reserve)

    def _assess(self, trials: dict[int, Trial], search_error: float, final: bool) -> Growth:
        heights = [self._aim(trial) for trial in trials.values()]
        errors = [math.hypot(height.error, search_error * height.value) for height in heights]
        return trend.assess(
            self._sizes(list(trials)),
            [height.value for height in heights],
            errors,
            final,
            steady=not search_error,
        )

    def overtaken(self) -> bool:
        """Whether the last two rungs have one worst case, and that case by itself levels off."""
        window = self._last_window
        plan = self.leaders[window[-1]].instance.choices
        held = {rung: self._afresh(trial) for rung in window if (trial := self._rungs.at(rung, plan))}
        if len(held) < RUNGS:
            return False
        for trial in held.values():
            self._sharpen(trial, _FIRST_PRECISION, self._work / 8)
        own, leader = self._aim(held[window[-2]]), self._aim(self.leaders[window[-2]])
        leads = own.value >= 0.995 * leader.value - 2 * math.hypot(own.error, leader.error)
        return leads and self._assess(held, 0.0, final=False).trend == "bounded"
