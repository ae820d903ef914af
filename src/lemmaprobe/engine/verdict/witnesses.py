"""From the first witness of a refutation to the smallest and the worst, each confirmed in its turn."""

from contextlib import suppress

from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.choices import Plan
from lemmaprobe.engine.instances.guard import Broken
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.search.budget import Allowance, Budget
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.evaluator import Evaluator
from lemmaprobe.engine.search.heights import Height, absolute_gap, aim_at, relative_gap
from lemmaprobe.engine.search.shrinking import shrink
from lemmaprobe.engine.verdict.confirmation import Confirmation, Witness
from lemmaprobe.engine.verdict.schedule import Schedule
from lemmaprobe.engine.verdict.shares import Shares


class Witnesses:
    def __init__(
        self,
        first: Witness,
        confirmation: Confirmation,
        evaluator: Evaluator,
        cache: Cache,
        budget: Budget,
        shares: Shares,
    ) -> None:
        self._first, self._confirmation, self._evaluator, self._cache = first, confirmation, evaluator, cache
        self._budget, self._shares = budget, shares
        self._start = cache.get(first.trial.instance) or first.trial
        confirmation.top_up(shares.sharpened_tests)

    def worst(self, schedule: Schedule) -> Witness:
        first, shares = self._first, self._shares
        comparable = first.reading.left.mid * first.reading.right.mid > 0 or first.reading.sampled
        height = relative_gap if comparable else absolute_gap

        def severity(reading: Reading) -> Height:
            return Height(reading.low) if reading.hides_constant else height(reading)

        with suppress(Broken):  # an instance that raises does not undo a refutation
            allowance = Allowance(self._budget, shares.worst_instances, shares.sharpening)
            top = schedule.climb(self._start, aim_at(severity, first.index)).run(
                schedule.optimizer(), allowance
            )
            return max(first, self._confirmed(top), key=lambda witness: severity(witness.reading))
        return first

    def smallest(self, worst: Witness) -> Witness:
        def violating(plan: Plan) -> Instance | None:
            trial = self._evaluator.trial(plan, fixed=self._start.instance.fixed)
            return trial.instance if trial and self._violates(trial) else None

        with suppress(Broken):
            allowance = Allowance(self._budget, self._shares.smallest_instances, self._shares.sharpening)
            plainest = shrink(self._start.instance, violating, allowance, self._budget.sampled)
            if plainest.key == worst.trial.instance.key:
                return worst
            return self._confirmed(self._cache.get(plainest) or self._start)
        return self._first

    def _violates(self, trial: Trial) -> bool:
        self._evaluator.resolve(trial, 0.0, self._shares.sharpened_look)
        return self._first.index < len(trial.readings) and trial.readings[self._first.index].violated

    def _confirmed(self, trial: Trial) -> Witness:
        if trial.instance.key == self._first.trial.instance.key or not self._violates(trial):
            return self._first
        return self._confirmation.confirm(trial, self._first.index) or self._first
