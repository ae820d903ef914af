"""From the first witness of a refutation to the smallest and the worst, each confirmed in its turn."""

import math
from contextlib import suppress
from dataclasses import replace

from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.choices import Plan
from lemmaprobe.engine.instances.guard import Broken
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.language.intervals import TINY
from lemmaprobe.engine.search.budget import Allowance, Budget
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.evaluator import Evaluator
from lemmaprobe.engine.search.heights import NOWHERE, absolute_gap, aim_at, overshoot, peaks
from lemmaprobe.engine.search.shrinking import shrink
from lemmaprobe.engine.statistics.ledger import Purpose
from lemmaprobe.engine.verdict.confirmation import Confirmation, Witness
from lemmaprobe.engine.verdict.schedule import Schedule
from lemmaprobe.engine.verdict.shares import Shares

_HILLS = 2
_PRECISION = 0.02  # of the worst ratio, as far as its share allows
_CANDIDATES = 8  # for the worst: a later one is tried only if the last was not confirmed as high as it


def _least_overshoot(reading: Reading) -> float:
    """The logarithm of the ratio's end that is nearer to 1, for a violation that has a ratio."""
    if not reading.violated or overshoot(reading) == NOWHERE or not reading.ratio:
        return -math.inf
    return math.log(max(reading.ratio.low, 1 / max(reading.ratio.high, TINY), 1))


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

    def smallest(self) -> Witness:
        first, index = self._first, self._first.index

        def violating(plan: Plan) -> Instance | None:
            trial = self._evaluator.trial(plan, fixed=self._start.instance.fixed)
            return trial.instance if trial and self._violates(trial, index) else None

        with suppress(Broken):  # an instance that raises does not undo a refutation
            allowance = Allowance(self._budget, self._shares.smallest_instances, self._shares.sharpening)
            plainest = self._cache.get(
                shrink(self._start.instance, violating, allowance, self._budget.sampled)
            )
            return (plainest and self._confirmed(plainest, index, first)) or first
        return first

    def worst(self, schedule: Schedule, smallest: Witness) -> Witness:
        """By its ratio, or by its gap where no violation has one."""
        with suppress(Broken):
            schedule.finish_survey(
                Allowance(self._budget, self._shares.worst_instances, self._shares.sharpening)
            )
        has_ratio = bool(self._cache.best(_least_overshoot, 1))
        aim = aim_at(overshoot if has_ratio else absolute_gap)

        def severity(reading: Reading) -> float:
            return _least_overshoot(reading) if has_ratio else reading.gap if reading.violated else -math.inf

        def prepare(trial: Trial) -> None:
            if is_deep:
                schedule.deep_part.deepen(trial, audit=self._first.trial.was_misled)

        is_deep, shares = self._first.trial.is_deep, self._shares
        for start in peaks(self._cache, aim, 1 if self._budget.sampled else _HILLS):
            with suppress(Broken):
                allowance = Allowance(
                    self._budget, shares.worst_instances, shares.deep_climb if is_deep else shares.sharpening
                )
                top = schedule.climb(start, aim).run(schedule.optimizer(), allowance, prepare=prepare)
                self._evaluator.grow(
                    top, math.inf, top.work + (shares.deep_resolve if is_deep else shares.sharpened_look)
                )
        worst = max(smallest, self._first, key=lambda witness: severity(witness.reading))
        for rank, trial in enumerate(self._cache.best(severity, _CANDIDATES)):
            index = trial.highest(severity)
            reading, held = trial.readings[index], worst.reading.ratio
            if rank and not (reading.ratio and held and reading.ratio.low > held.high):
                continue
            with suppress(Broken):
                if witness := self._confirmed(trial, index, worst):
                    worst = max(witness, worst, key=lambda w: aim(w.trial).value - aim(w.trial).error)
        return self._measured(worst)

    def _measured(self, witness: Witness) -> Witness:
        """A confirmation stops as soon as the violation shows, which leaves its size rough."""
        fresh, height = witness.trial.afresh(Purpose("report")), overshoot(witness.reading)
        wanted = fresh.draws * max((height.error / _PRECISION) ** 2, 1)
        n = max(min(wanted, self._shares.hopeless_report / fresh.cost), fresh.draws)
        with suppress(Broken):
            if (
                fresh.sampled
                and height.error > _PRECISION
                and self._evaluator.look(fresh, n)
                and fresh.readings[witness.index].violated
            ):
                return replace(witness, trial=fresh)
        return witness

    def _violates(self, trial: Trial, index: int) -> bool:
        self._evaluator.resolve(trial, 0.0, self._shares.sharpened_look)
        return index < len(trial.readings) and trial.readings[index].violated

    def _confirmed(self, trial: Trial, index: int, known: Witness) -> Witness | None:
        if (trial.instance.key, index) == (known.trial.instance.key, known.index):
            return known
        self._confirmation.top_up(self._shares.sharpened_tests)
        return self._confirmation.confirm(trial, index) if self._violates(trial, index) else None
