"""The instances of one claim in one run, and the account of the work spent on them."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from random import Random
from typing import Any

from lemmaprobe.engine.adapter import Plan, Rejected
from lemmaprobe.engine.canonical import as_key, entropy
from lemmaprobe.engine.choices import Fill, simplest
from lemmaprobe.engine.claims import Claim
from lemmaprobe.engine.readings import Reading
from lemmaprobe.engine.rounding import rounding_noise
from lemmaprobe.engine.trials import FEWEST_DRAWS, Broken, Point, SetAside, TooCostly, Trial
from lemmaprobe.settings import BUDGETS, Budget, Settings

_OVERHEAD = 4e4  # the work of building an instance, or of reading one look
ROUNDING = "its violation is rounding error"


def draws_to_decide(trial: Trial, resolution: float) -> float:
    """About how many draws would resolve every comparison or show a violation; inf if unknown."""
    factors = [
        ((reading.high - reading.score) / max(resolution - reading.score, reading.score, 1e-9)) ** 2
        if math.isfinite(reading.high)
        else math.inf
        for reading in trial.readings
        if reading.sampled and not reading.within(resolution)
    ]
    return 1.3 * trial.draws * max(factors, default=0.0)


def _affordable(budget: Budget, cost: float) -> Budget:
    """Fewer instances of a claim whose body is slow."""
    most = max(int(budget.computed_instances * _OVERHEAD / max(cost, _OVERHEAD)), 40)
    return budget._replace(computed_instances=most, sampled_instances=min(budget.sampled_instances, most))


class Lab:
    def __init__(self, claim: Claim, settings: Settings, shard: int = 0) -> None:
        self.claim, self.budget = claim, _affordable(BUDGETS[settings.budget], claim.cost)
        self.alpha = settings.alpha / self.budget.shards
        self.labels = (settings.seed, shard)
        self.random = Random(entropy(*self.labels, claim.id))
        self.trials: dict[str, Trial] = {}
        self.rejected = 0
        self.set_aside: Counter[str] = Counter()
        self.evaluations, self.draws, self.work = 0, 0, 0.0
        self.hidden_constant = False  # whether some instance has a lesssim
        self._dropped: set[str] = set()
        self._records: dict[tuple[str, int], float] = {}  # the highest ratio, by rung and comparison

    @property
    def sampled(self) -> bool:
        return self.draws > 0

    def trial(
        self,
        plan: Plan,
        fill: Fill = simplest,
        fixed: Mapping[str, Any] | None = None,
        afford: float = math.inf,
    ) -> Trial | None:
        """The instance after a first look, or None if it is rejected, set aside or dearer than `afford`."""
        point = None
        try:
            point = Point.of(self.claim, plan, fill, fixed)
            if point.key in self._dropped or point.key in self.trials:
                return self.trials.get(point.key)
            self.evaluations, self.work = self.evaluations + 1, self.work + max(self.claim.cost, _OVERHEAD)
            trial = Trial(self.claim, point, self.labels, max_cost=afford / 16)
            fewest = FEWEST_DRAWS if afford == math.inf else 16
            self._look(trial, int(min(max(self.budget.work / 2000 / trial.cost, fewest), 256)))
            self._excuse_rounding(trial)
            self._check_records(trial)
        except TooCostly:
            self.set_aside["too costly for the search at a rung"] += 1
            return None
        except Rejected:
            self.rejected += 1
        except SetAside as reason:
            self.set_aside[str(reason)] += 1
        else:
            if not trial.sampler:
                trial.comparisons = []  # read once and for all; their arrays may be large
            self.trials[point.key] = trial
            self.hidden_constant |= any(reading.relation == "lesssim" for reading in trial.readings)
            return trial
        if point:
            self._dropped.add(point.key)
        return None

    def _look(self, trial: Trial, n: int) -> None:
        if trial.sampler:
            trial.look(n)
            self.draws, self.work = self.draws + n, self.work + n * trial.cost + _OVERHEAD

    def look(self, trial: Trial, n: float) -> bool:
        """Look again with n draws. False if that showed the instance to be beyond float64."""
        try:
            self._look(trial, int(n))
        except (SetAside, Rejected) as reason:
            self.put_aside(trial, str(reason) or "a draw failed an assumption")
            return False
        return True

    def put_aside(self, trial: Trial, reason: str) -> None:
        if self.trials.pop(trial.point.key, None):
            self.set_aside[reason] += 1
            self._dropped.add(trial.point.key)

    def live(self, trial: Trial) -> bool:
        return trial.point.key in self.trials

    def grow(self, trial: Trial, wanted: float, allowance: float) -> bool:
        """One larger look, toward `wanted` draws, if the instance's allowance has room for it."""
        step = (
            6 * trial.draws if wanted == math.inf else min(max(wanted, 2.5 * trial.draws), 20 * trial.draws)
        )
        n = min(max(step, FEWEST_DRAWS), (allowance - trial.work) / trial.cost)
        return (
            trial.sampler is not None and self.live(trial) and n >= 1.5 * trial.draws and self.look(trial, n)
        )

    def resolve(
        self, trial: Trial, resolution: float, allowance: float, hopeless: float | None = None
    ) -> None:
        """Sample until the instance is decided. One that the allowance cannot decide gets `hopeless`."""
        while trial.violation is None and (wanted := draws_to_decide(trial, resolution)):
            limit = allowance if hopeless is None or wanted * trial.cost <= allowance else hopeless
            heavy = any(reading.high == math.inf for reading in trial.readings)
            if not self.grow(trial, wanted, max(limit, allowance / 3) if heavy else limit):
                return

    def rounding_error(self, trial: Trial, index: int, record: float = 0.0) -> float | None:
        """The size of the rounding error, if it explains a violation, or a ratio above `record`."""
        seen = trial.readings[index]
        n = int(max(min(trial.draws, self.budget.work / 200 / trial.cost), 16))

        def gap(plan: Plan) -> float:
            self.evaluations += 1
            try:
                point = trial.point
                point = point if plan is point.choices else Point.of(self.claim, plan, fixed=point.fixed)
                other = Trial(self.claim, point, self.labels)
                other.look(n, trial.stream("rounding"))
                reading = other.readings[index]
            except (Rejected, SetAside, Broken, IndexError):
                return math.nan
            if reading.relation != "lesssim":
                return reading.gap
            if seen.score == math.inf:
                return 1.0 if reading.score == math.inf else -1.0
            return min(reading.score, 1e300) - record

        return rounding_noise(gap, trial.point, seen)

    def _excuse_rounding(self, trial: Trial) -> None:
        """A computed violation within its own rounding holds, unless the rounding swamps the sides."""
        for index, reading in enumerate(trial.readings):
            if reading.violated and not reading.sampled:
                noise = self.rounding_error(trial, index)
                if noise is None:
                    return
                against_zero = reading.against_zero and not trial.point.delicate
                if reading.relation in ("holds", "lesssim") or noise > 1e-6 * max(
                    reading.scale, against_zero
                ):
                    raise SetAside(ROUNDING)
                trial.readings[index] = replace(reading, low=0.0, score=0.0, high=0.0, gap=0.0)

    def _check_records(self, trial: Trial) -> None:
        """Rounding at extreme arguments can make a ratio huge, and fake or hide growth."""
        for index, reading in enumerate(trial.readings):
            rung = as_key([trial.point.values[name] for name in trial.point.fixed]), index
            record = self._records.get(rung, 0.0)
            if reading.relation == "lesssim" and 1.05 * record < reading.score < math.inf:
                risky = trial.point.delicate or (trial.point.magnitude >= 1e5 and not reading.sampled)
                if risky and self.rounding_error(trial, index, record) is not None:
                    raise SetAside("its ratio is rounding error")
                self._records[rung] = reading.score

    def best(self, merit: Callable[[Reading], float], count: int) -> list[Trial]:
        """The trials whose best reading has the highest merit, leaving out those at -inf."""
        ranked = [(max(map(merit, trial.readings)), trial) for trial in self.trials.values()]
        return [trial for value, trial in sorted(ranked, key=lambda x: -x[0])[:count] if value > -math.inf]
