"""The part of the ranges that plain draws do not see. It gets a survey and a climb of its own."""

import math
from collections.abc import Callable, Generator, Iterator

import numpy as np

from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.search.budget import Allowance, Budget
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.climb import HALVING, Climb
from lemmaprobe.engine.search.evaluator import Evaluator, draws_to_decide
from lemmaprobe.engine.search.heights import Aim, aim_at, far_apart, relative_gap
from lemmaprobe.engine.search.optimizers.base import Optimizer
from lemmaprobe.engine.search.standing import is_open, is_unseen, tightness
from lemmaprobe.engine.verdict.shares import Shares

_FEWEST = 2  # instances of the deep survey, whatever they cost
_BEYOND = 2  # of those whose bounds lie beyond the depth, which say little
_MOST_OPEN = 0.1  # of the deep survey, if it is to speak for the instances that it left out
_FULL_SHARE = 0.25  # a deep part with a smaller share of the survey gets a smaller share of the work
_AUDITED_CORNERS, _AUDITED_TIGHTEST = 5, 2


class DeepPart:
    def __init__(
        self,
        evaluator: Evaluator,
        cache: Cache,
        budget: Budget,
        shares: Shares,
        climb: Callable[[Trial, Aim], Climb],
        optimizer: Callable[[], Optimizer],
    ) -> None:
        self._evaluator, self._cache, self._budget, self._shares = evaluator, cache, budget, shares
        self._climb, self._optimizer, self._resolution = climb, optimizer, budget.preset.resolution
        self.named: list[Instance] = []  # asked for one by one, so that no other instance speaks for them

    def stages(self, surveyed: list[Trial]) -> Iterator[None]:
        """For the instances that are open, or else for the slack of an event that was never seen."""
        if self._cache.hides_constant:
            return  # its limits have the deep looks
        surveyed = [trial for trial in surveyed if trial in self._cache]
        unseen = [trial for trial in surveyed if self._needs_depth(trial)]
        share = min(len(unseen) / max(len(surveyed), 1) / _FULL_SHARE, 1.0)
        if not unseen and not any(
            not (r.still or r.vacuous) for trial in self._cache for r in trial.readings
        ):
            unseen, share = [trial for trial in surveyed if trial.is_out_of_sight], self._shares.slack
        measured = yield from self._search(unseen, share, audit=False)
        if measured and (yield from self._settle(measured)):
            for trial in self._cache:
                if self._needs_depth(trial) and trial not in measured:
                    self._cache.retire(trial)

    def _settle(self, measured: list[Trial]) -> Generator[None, None, bool]:
        """Whether few enough stay open, after the cheapest have drawn on the reserve."""
        reserve, resolution = Allowance(self._budget, work=self._shares.deep_reserve), self._resolution
        open_ones = sorted(
            filter(self._is_open, measured), key=lambda t: draws_to_decide(t, resolution) * t.cost
        )
        for trial in (trial for trial in open_ones if trial.is_deep):
            if sum(map(self._is_open, open_ones)) > _MOST_OPEN * len(measured):
                self._evaluator.resolve(trial, resolution, trial.work + reserve.work_left, trial.work)
                yield
        return sum(map(self._is_open, open_ones)) <= _MOST_OPEN * len(measured)

    def audit(self, surveyed: list[Trial]) -> Iterator[None]:
        """Look for what the plain draws of a mean have missed. If there is any, search with that in view."""
        surveyed = [trial for trial in surveyed if trial in self._cache]
        allowance = Allowance(
            self._budget, work=max(self._shares.audits * self._budget.work, self._shares.widened)
        )
        tightest, corners = (
            [trial for trial in trials if not trial.last.is_rigorous]
            for trials in (self._cache.best(tightness, _AUDITED_TIGHTEST), surveyed[:_AUDITED_CORNERS])
        )
        for trial in [*corners, *tightest]:
            self._evaluator.deepen(trial, self._shares.widened, self._shares.widened, audit=True, split=False)
        for trial in [*tightest[:1], *corners]:
            if not allowance.is_spent:
                self._evaluator.deepen(trial, self._shares.widened, self._shares.deep_look, audit=True)
        if any(trial.was_misled for trial in self._cache):
            yield from self._search(surveyed, 1.0, audit=True)

    def _is_open(self, trial: Trial) -> bool:
        return is_open(trial, self._resolution)

    def _needs_depth(self, trial: Trial) -> bool:
        is_costly = draws_to_decide(trial, self._resolution) * trial.cost > self._shares.race
        return self._is_open(trial) and trial.is_out_of_sight and is_costly

    def deepen(self, trial: Trial, audit: bool = False) -> None:
        if audit or trial.is_out_of_sight:
            self._evaluator.deepen(trial, self._shares.deep_look, self._shares.costly_deep_look, audit)

    def stays_unseen(self, trial: Trial) -> bool:
        """Whether a bound rests on draws that never vary, after all that can be tried."""
        if is_unseen(trial, self._resolution):
            self.deepen(trial)
            self._evaluator.resolve(
                trial, self._resolution, self._shares.open_instance, self._shares.hopeless
            )
        return is_unseen(trial, self._resolution)

    def _search(
        self, candidates: list[Trial], share: float, audit: bool
    ) -> Generator[None, None, list[Trial]]:
        evaluator, shares, depth = self._evaluator, self._shares, self._budget.preset.depth
        beyond = [trial for trial in candidates if all(r.still and r.scale < depth for r in trial.readings)]
        within = far_apart([trial for trial in candidates if trial not in beyond], shares.deep_instances)
        allowance = Allowance(self._budget, work=share * shares.deep_survey)
        keys, measured = {instance.key for instance in self.named}, list[Trial]()
        named = [trial for trial in candidates if trial.instance.key in keys]
        for trial in dict.fromkeys([*named, *within[:1], *far_apart(beyond, _BEYOND), *within[1:]]):
            if len(measured) >= _FEWEST + len(named) and allowance.is_spent:
                break
            self.deepen(trial, audit)
            measured.append(trial)
            if trial.is_deep:
                evaluator.resolve(
                    trial, self._resolution, trial.work + shares.deep_resolve, trial.work + shares.deep_look
                )
                yield
        deep, aim = (
            [trial for trial in measured if trial.is_deep and trial in self._cache],
            aim_at(relative_gap),
        )
        if deep:
            deepest = min(
                deep, key=lambda t: min(r.scale if r.scale > depth else math.inf for r in t.readings)
            )
            deep += self._smallest_of_each_kind(deepest, share * shares.deep_options, audit)
            allowance = Allowance(self._budget, shares.deep_instances * 2, share * shares.deep_climb)
            self._climb(max(deep, key=aim), aim).run(
                self._optimizer(), allowance, prepare=lambda t: self.deepen(t, audit)
            )
            yield
            yield from self._refine(Allowance(self._budget, work=share * shares.deep_refinements))
        return measured

    def _smallest_of_each_kind(self, top: Trial, work: float, audit: bool) -> list[Trial]:
        """Each other option with the least sizes, where no central limit hides how its tail differs."""
        instance, allowance, found = top.instance, Allowance(self._budget, work=work), []
        sizes = {
            where: slot.simplest
            for where, (slot, _) in instance.coordinates.items()
            if slot.ordered and type(instance.values[where[0]]) is int
        }
        for where, (slot, _) in instance.coordinates.items():
            for option in () if slot.ordered or not sizes else range(slot.low, slot.high + 1):
                plan = instance.moved(sizes | {where: slot.kind(option)})
                if not allowance.is_spent and (trial := self._evaluator.trial(plan, fixed=instance.fixed)):
                    self.deepen(trial, audit)
                    found += [trial] * (trial.is_deep and trial in self._cache)
        return found

    def _refine(self, allowance: Allowance) -> Iterator[None]:
        """The next draws go to the instance whose violation could be largest."""
        fine = self._budget.preset.fine_resolution

        def promise(reading: Reading) -> float:
            worthwhile = reading.deep and not reading.within(fine) and reading.promise > 0
            return (
                min(reading.promise, 1.0) + reading.score
                if worthwhile and np.isfinite(reading.high)
                else -math.inf
            )

        passed: list[Trial] = []
        while not allowance.is_spent:
            trial = next((trial for trial in self._cache.best(promise) if trial not in passed), None)
            if trial is None:
                return
            if trial.violation is not None or not self._evaluator.grow(
                trial, HALVING * trial.draws, trial.work + allowance.work_left
            ):
                passed.append(trial)
            yield
