"""Turning plans into trials, and looking at them: each goes into the cache and is charged to the budget."""

import math
from collections.abc import Mapping
from typing import Any

from lemmaprobe.engine.estimators.draws import TooCostly
from lemmaprobe.engine.estimators.rounding import rounding_noise
from lemmaprobe.engine.estimators.trial import FEWEST_DRAWS, Trial
from lemmaprobe.engine.instances.choices import Fill, Plan, simplest
from lemmaprobe.engine.instances.guard import Broken, Rejected, SetAside
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.instances.keys import as_key
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.language.intervals import HUGE
from lemmaprobe.engine.search.budget import Budget
from lemmaprobe.engine.search.cache import Cache

ROUNDING = "its violation is rounding error"
GLANCE = 16  # draws that give a rough value, where they are costly
_FIRST_DRAWS = 256  # the most that a first look takes
_SAFETY = 1.3  # on the draws that a decision needs, so that one more look is enough as a rule
# A further look is larger than the last by a factor, since it has a smaller level and starts anew.
WORTHWHILE, LEAST_GROWTH, _BLIND_GROWTH, _MOST_GROWTH = 1.5, 2.5, 6, 20
_HEAVY_SHARE = 3  # an instance with no upper end yet gets one part in this many, however hopeless


def draws_to_decide(trial: Trial, resolution: float) -> float:
    """About how many draws would resolve every comparison or show a violation; inf if unknown."""
    factors = [
        ((reading.high - reading.score) / max(resolution - reading.score, reading.score, 1e-9)) ** 2
        if math.isfinite(reading.high)
        else math.inf
        for reading in trial.readings
        if reading.sampled and not reading.within(resolution)
    ]
    return _SAFETY * trial.draws * max(factors, default=0.0)


class Evaluator:
    def __init__(
        self,
        claim: Claim,
        labels: tuple[object, ...],
        cache: Cache,
        budget: Budget,
        first_look: float,
        rounding: float,
    ) -> None:
        """`first_look` and `rounding` are the work of one look for each purpose."""
        self._claim, self._labels, self._cache, self._budget = claim, labels, cache, budget
        self._first_look, self._rounding = first_look, rounding
        self._records: dict[tuple[str, int], float] = {}  # the highest ratio, by rung and comparison

    def trial(
        self,
        plan: Plan,
        fill: Fill = simplest,
        fixed: Mapping[str, Any] | None = None,
        afford: float = math.inf,
    ) -> Trial | None:
        """The instance after a first look, or None if it is rejected, set aside or dearer than `afford`."""
        instance = None
        try:
            instance = Instance.of(self._claim, plan, fill, fixed)
            if self._cache.knows(instance):
                return self._cache.get(instance)
            self._budget.charge_instance()
            trial = Trial(self._claim, instance, self._labels, max_cost=afford / GLANCE)
            fewest = FEWEST_DRAWS if afford == math.inf else GLANCE
            self._look(trial, int(min(max(self._first_look / trial.cost, fewest), _FIRST_DRAWS)))
            self._excuse_rounding(trial)
            self._check_records(trial)
        except Rejected:
            self._cache.reject(instance)
        except SetAside as reason:
            self._cache.put_aside(None if isinstance(reason, TooCostly) else instance, str(reason))
        else:
            self._cache.add(trial)
            return trial
        return None

    def apart(self, plan: Plan, fixed: Mapping[str, Any]) -> Trial:
        """A trial that is kept out of the cache, and has had no look."""
        return Trial(self._claim, Instance.of(self._claim, plan, fixed=fixed), self._labels)

    def _look(self, trial: Trial, n: int) -> None:
        if trial.sampled:
            trial.look(n)
            self._budget.charge_look(n, trial.cost)

    def look(self, trial: Trial, n: float) -> bool:
        """Look again with n draws. False if that showed that the instance must be set aside."""
        try:
            self._look(trial, int(n))
        except (SetAside, Rejected) as reason:
            self._cache.put_aside(trial.instance, str(reason) or "a draw failed an assumption")
            return False
        return True

    def stands(self, trial: Trial) -> bool:
        return trial in self._cache

    def grow(self, trial: Trial, wanted: float, allowance: float) -> bool:
        """One larger look, toward `wanted` draws, if the instance's allowance has room for it."""
        last = trial.draws
        step = _BLIND_GROWTH * last if wanted == math.inf else max(wanted, LEAST_GROWTH * last)
        n = min(max(min(step, _MOST_GROWTH * last), FEWEST_DRAWS), (allowance - trial.work) / trial.cost)
        return trial.sampled and self.stands(trial) and n >= WORTHWHILE * last and self.look(trial, n)

    def resolve(
        self, trial: Trial, resolution: float, allowance: float, hopeless: float | None = None
    ) -> None:
        """Sample until the instance is decided. One that the allowance cannot decide gets `hopeless`."""
        while trial.violation is None and (wanted := draws_to_decide(trial, resolution)):
            most = allowance if hopeless is None or wanted * trial.cost <= allowance else hopeless
            heavy = any(reading.high == math.inf for reading in trial.readings)
            if not self.grow(trial, wanted, max(most, allowance / _HEAVY_SHARE) if heavy else most):
                return

    def rounding_error(self, trial: Trial, index: int, record: float = 0.0) -> float | None:
        """The size of the rounding error, if it explains a violation, or a ratio above `record`."""
        seen = trial.readings[index]
        n = int(max(min(trial.draws, self._rounding / trial.cost), GLANCE))

        def gap(plan: Plan) -> float:
            self._budget.charge_instance(repeated=True)
            try:
                if plan is trial.instance.choices:
                    other = Trial(self._claim, trial.instance, self._labels)
                else:
                    other = self.apart(plan, trial.instance.fixed)
                if other.sampled:
                    other.look(n, trial.stream("rounding"))
                reading = other.readings[index]
            except (Rejected, SetAside, Broken, IndexError):
                return math.nan
            if not reading.hides_constant:
                return reading.gap
            if seen.score == math.inf:
                return 1.0 if reading.score == math.inf else -1.0
            return min(reading.score, HUGE) - record

        return rounding_noise(gap, trial.instance, seen)

    def _excuse_rounding(self, trial: Trial) -> None:
        """A computed violation within its own rounding holds, unless the rounding swamps the sides."""
        for index, reading in enumerate(trial.readings):
            if reading.violated and not reading.sampled:
                noise = self.rounding_error(trial, index)
                if noise is None:
                    return
                against_zero = reading.against_zero and not trial.instance.delicate
                if not reading.relation.has_size or noise > 1e-6 * max(reading.scale, against_zero):
                    raise SetAside(ROUNDING)
                trial.excuse(index)

    def _check_records(self, trial: Trial) -> None:
        """Rounding at extreme arguments can make a ratio huge, and fake or hide growth."""
        instance = trial.instance
        for index, reading in enumerate(trial.readings):
            rung = as_key([instance.values[name] for name in instance.fixed]), index
            record = self._records.get(rung, 0.0)
            if reading.hides_constant and 1.05 * record < reading.score < math.inf:
                risky = instance.delicate or (instance.magnitude >= 1e5 and not reading.sampled)
                if risky and self.rounding_error(trial, index, record) is not None:
                    raise SetAside("its ratio is rounding error")
                self._records[rung] = reading.score
