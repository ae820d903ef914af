"""The order of the search: survey, sweep, climb, and then draws for the closest calls."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from random import Random
from statistics import fmean

from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.chart import Chart
from lemmaprobe.engine.instances.choices import scattered, simplest
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.search import survey
from lemmaprobe.engine.search.budget import Allowance, Budget
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.climb import Climb
from lemmaprobe.engine.search.evaluator import Evaluator
from lemmaprobe.engine.search.heights import (
    Aim,
    Height,
    absolute_gap,
    aim_at,
    dimension,
    peaks,
    places,
    ratio,
    relative_gap,
)
from lemmaprobe.engine.search.optimizers.base import Optimizer
from lemmaprobe.engine.search.optimizers.evolution import NoisyEvolution
from lemmaprobe.engine.search.optimizers.pattern import PatternSearch
from lemmaprobe.engine.search.portfolio import Portfolio
from lemmaprobe.engine.search.scout import Target
from lemmaprobe.engine.search.scrutiny import Scrutiny
from lemmaprobe.engine.search.standing import tightness
from lemmaprobe.engine.verdict.close_calls import CloseCalls
from lemmaprobe.engine.verdict.deep_part import DeepPart
from lemmaprobe.engine.verdict.depth_trend import heading_past
from lemmaprobe.engine.verdict.shares import Shares
from lemmaprobe.engine.verdict.summaries import evenly

_PAUSES = (
    24,
    40,
    80,
    None,
)  # instances between tests of the clear suspects, so that a gross error ends early
_FEWEST, _FEWEST_COSTLY = 24, 6  # instances of a survey, though they overspend its share, or all the work
_ATTEMPTS = 6  # for each instance wanted: the others were rejected or known
_STALE = 80  # known instances in a row, after which a small space is taken as exhausted
_SWEEP_STEPS = 4  # for each instance allowed: the others were known
_HILLS, _SAMPLED_HILLS, _FEWEST_HILLS = 8, 4, 2
_ROUNDS = 2  # every hill gets a short climb, and those that were still rising another
_MOST_TURNS = 4  # times those rounds, for a list
_UNLIKE_SIGNS = 0.2  # with a larger share of such sides, the ratio is a poor guide
_SCREENED_CLIMBS = 40  # the last instances of the climbs, which lie nearest to the tops
_PROOFREAD = 4  # the first instances, corners among them, whose draws are checked for slips
_CARRIED = 3  # tight instances that are tried again at each rung


def _aim(target: Target) -> Aim:
    return aim_at(relative_gap if target.relative else absolute_gap, target.indices)


def _may_fail(before: Height, climb: Climb) -> bool:
    """Whether its last rise was more than noise, and a few more like it would reach the bound."""
    now = climb.aim(climb.top)
    return now.value - before.value > max(2 * now.error, -now.value / _MOST_TURNS)


def _fourfolds(excess: float) -> int:
    """In whole steps, since versions of Python count lines a little differently."""
    return round(math.log(max(excess, 1), 4))


class Schedule:
    def __init__(
        self,
        claim: Claim,
        evaluator: Evaluator,
        scrutiny: Scrutiny,
        cache: Cache,
        budget: Budget,
        shares: Shares,
        random: Random,
    ) -> None:
        self._claim, self._evaluator, self._cache, self._budget = claim, evaluator, cache, budget
        self._scrutiny, self._shares, self._random = scrutiny, shares, random
        self.surveyed: list[Trial] = []  # chosen without regard to their results
        self.rejected_in_survey = 0
        self.deep_part = DeepPart(evaluator, cache, budget, shares, self.climb, self.optimizer)
        self.close_calls = CloseCalls(evaluator, cache, budget, shares, self.surveyed, self.deep_part)
        self.heading_past: Trial | None = None  # beyond the depth, where the ratio may have passed 1
        self._unsurveyed: Iterator[Trial] = iter(())

    def stages(self, carried: list[Instance]) -> Iterator[None]:
        """Pauses wherever a clear suspect is worth a test. The survey starts with the carried instances."""
        cache, shares, self._unsurveyed = self._cache, self._shares, self._survey(carried)
        for size in _PAUSES:
            self.surveyed += self._screened(islice(self._unsurveyed, size))
            yield
        self.rejected_in_survey = cache.rejected
        if cache.hides_constant:
            self._screened(self._sweep(shares.ratio_sweep))
            for start in peaks(cache, aim_at(ratio), _FEWEST_HILLS):
                allowance = self._allowance(shares.ratio_climb_instances, shares.ratio_climb)
                self.climb(start, aim_at(ratio)).run(self.optimizer(), allowance)
        else:
            self._screened(self._sweep(1.0))
            yield
            yield from self._climb_gaps() if self._budget.sampled else self._scout_gaps()
            self._visit_rungs()
            yield
        if self._budget.sampled:
            yield from self.close_calls.stages()
            depth = self._budget.preset.depth
            self.heading_past = heading_past(
                self._evaluator, cache, self.deep_part.deepen, depth, shares.deep_resolve
            )
        self._scrutinize()

    def start_at(self, trial: Trial) -> None:
        """An instance that is known to come near failing."""
        self._evaluator.resolve(trial, 0.0, self._shares.screening)
        if trial not in self.surveyed:
            self.surveyed.append(trial)
            self.deep_part.named.append(trial.instance)

    def finish_survey(self, allowance: Allowance) -> None:
        """After a refutation, for the sake of the worst ratio."""
        while not allowance.is_spent and next(self._unsurveyed, None):
            pass

    def _scrutinize(self) -> None:
        for trial in self._cache.best(tightness, 1):
            self._scrutiny.check_draws(trial, self._shares.suspect_slips)
        ordinary = (trial for trial in self.surveyed if not trial.instance.delicate and trial in self._cache)
        for trial in islice(
            ordinary, max(int(self._shares.rounding_instances * self._budget.instances), _PROOFREAD)
        ):
            with self._cache.sorting_out(trial.instance):
                self._scrutiny.check_sides(trial)

    def _tightest(self, count: int) -> list[Trial]:
        """For each comparison."""
        aims = [aim_at(lambda r: Height(tightness(r)), indices) for indices in places(self._cache)]
        ranked = (
            sorted(self._cache, key=aim, reverse=True)[:count] for aim in aims[: self._shares.most_climbs]
        )
        return list(dict.fromkeys(chain(*ranked))) or list(self._cache)[:1]

    @property
    def _most_climbs(self) -> int:
        return 1 if self._budget.sampled or self._claim.cost else self._shares.most_climbs

    def _visit_rungs(self) -> None:
        """For an ordinary bound, the rungs of a limit are further instances."""
        plans = [trial.instance.choices for trial in self._tightest(_CARRIED)] or [{}]
        for rung in (rung for limit in self._claim.parsed_limits for rung in limit.rungs):
            fixed = self._claim.bases[0] | rung
            self.surveyed += self._screened(self._new((plan, simplest, fixed) for plan in plans))

    def climb(self, start: Trial, aim: Aim) -> Climb:
        return Climb(self._evaluator, start, aim, scattered(self._random), self._shares.race)

    def optimizer(self) -> Optimizer:
        return PatternSearch(self._random, self._budget.sampled)

    def _allowance(self, share_of_instances: float, work: float = math.inf) -> Allowance:
        return Allowance(self._budget, share_of_instances * self._budget.instances, work)

    def _screened(self, trials: Iterable[Trial]) -> list[Trial]:
        shares, screened = self._shares, []
        for trial in trials:
            allowance = shares.ratio_screening if self._cache.hides_constant else shares.screening
            self._evaluator.resolve(trial, self._budget.preset.resolution, allowance, shares.hopeless)
            screened.append(trial)
        return screened

    def _new(self, proposals: Iterable[survey.Proposal]) -> Iterator[Trial]:
        for proposal in proposals:
            known = len(self._cache)
            if (trial := self._evaluator.trial(*proposal)) and len(self._cache) > known:
                if known < _PROOFREAD:
                    self._scrutiny.check_draws(trial, self._shares.slips)
                yield trial

    def _survey(self, carried: list[Instance]) -> Iterator[Trial]:
        """New instances, up to the budget's number, or until their share of its work is spent."""
        budget, cache, shares, start = self._budget, self._cache, self._shares, self._budget.work
        seen = stale = 0
        known = ((instance.choices, simplest, instance.fixed) for instance in carried)
        for trial in self._new(chain(survey.examples(self._claim), known)):
            seen += 1
            self.deep_part.named += [trial.instance] * (not trial.instance.is_at(self._claim.bases[0]))
            yield trial
        for attempt, proposal in enumerate(survey.scattered(self._claim, self._random, cache)):
            share, spent = shares.ratio_survey if cache.hides_constant else 1.0, budget.work - start
            wanted = min(share, 1 if budget.sampled else shares.full_survey) * budget.instances
            enough = seen >= _FEWEST or (seen >= _FEWEST_COSTLY and spent > shares.longest_survey)
            overspent = budget.sampled and spent > share * shares.survey and enough
            if seen >= wanted or attempt > _ATTEMPTS * wanted or stale > _STALE or overspent:
                return
            news = budget.evaluations + cache.rejected
            found = list(self._new([proposal]))
            seen, stale = seen + len(found), stale + 1 if news == budget.evaluations + cache.rejected else 0
            yield from found

    def _sweep(self, share: float) -> Iterator[Trial]:
        for place, base in enumerate(self._tightest(1)[: self._most_climbs]):
            alone = len(base.instance.coordinates) == 1
            most = int(share * self._budget.instances * (1 if alone else self._shares.sweep_instances))
            most = most if alone or self._budget.sampled else int(most * self._shares.full_survey)
            most //= 2 if place else 1  # the random others have been tried
            allowance = Allowance(self._budget, most + 1, share * self._shares.sweep)
            for proposals in islice(survey.sweep(base.instance, self._random), _SWEEP_STEPS * most):
                if allowance.is_spent:
                    break
                yield from self._new(proposals[:1] if place else proposals)

    def _targets(self, trials: list[Trial]) -> list[Target]:
        readings = [reading for trial in trials for reading in trial.readings]
        varied = (reading for reading in readings if not reading.still)
        unlike = sum(r.left.mid * math.copysign(1, r.right.mid) <= 0 or not r.right.mid for r in varied)
        ways = [True, False] if unlike > _UNLIKE_SIGNS * len(readings) else [True]
        return [Target(tuple(indices), relative) for indices in places(trials) for relative in ways]

    def _hills(self, trials: list[Trial], targets: list[Target], lone: int) -> list[tuple[Target, Trial]]:
        most = (_SAMPLED_HILLS if self._budget.sampled else _HILLS) * lone // max(len(targets), 1)
        return [(t, hill) for t in targets for hill in peaks(trials, _aim(t), max(_FEWEST_HILLS, most))]

    def _scout_gaps(self) -> Iterator[None]:
        trials, shares, scout = list(self._cache), self._shares, self._evaluator.scout
        if not (targets := self._targets(trials)):
            return
        lone, budget = min(len(places(trials)), self._most_climbs), self._budget
        portfolio = Portfolio(self._claim, self._evaluator, self._random)
        hills = [(target, trial.instance) for target, trial in self._hills(trials, targets, lone)]
        numbers = min(max(dimension(trials), shares.fewest_numbers), shares.most_numbers)
        lines, before = self._body_lines(trials), scout.calls
        calls = (
            shares.calls_a_number
            * numbers
            * budget.instances
            / 2 ** _fourfolds(lines / (shares.lines_a_number * numbers))
        )
        stages = chain(
            portfolio.from_hills(
                hills, shares.climb_instances * _ROUNDS * budget.instances * lone / max(len(hills), 1)
            ),
            portfolio.explore(targets, calls * math.sqrt(lone)),
            portfolio.cover(
                targets, shares.dense_calls * budget.instances / 4 ** _fourfolds(lines / shares.short_body)
            ),
            portfolio.finish(shares.polish * calls),
            [None],
        )
        for _ in stages:
            budget.charge_calls(scout.calls - before)
            before, self._cache.scouted = scout.calls, scout.count_beyond(t.instance for t in self._cache)
            yield

    def _body_lines(self, trials: list[Trial]) -> float:
        """At a few surveyed instances."""
        return fmean(self._evaluator.body_lines(trial.instance) for trial in evenly(trials, _PROOFREAD))

    def _climb_gaps(self) -> Iterator[None]:
        def violated(top: Trial) -> bool:
            return top.violation is not None

        trials, shares = list(self._cache), self._shares
        hills = self._hills(trials, targets := self._targets(trials), 1)
        aims = {target: _aim(target) for target in targets}
        starts = {self.climb(start, aims[target]): aims[target](start) for target, start in hills}
        climbs = {climb: self.optimizer() for climb in starts}
        for turn in range(_ROUNDS * min(len(places(trials)), _MOST_TURNS)):
            if turn >= _ROUNDS:  # in a list, a comparison that may yet fail gets what it would have got alone
                climbs = {climb: each for climb, each in climbs.items() if _may_fail(starts[climb], climb)}
            count = len(climbs)
            for climb, optimizer in list(climbs.items()):
                allowance = self._allowance(shares.climb_instances / count, shares.climbs / count)
                starts[climb] = climb.aim(climb.top)
                if climb.top is climb.run(optimizer, allowance, until=violated):
                    del climbs[climb]
            yield
        floats = min(dimension(trials, [float]), shares.most_numbers)
        if floats >= survey.MANY_FLOATS and starts:  # too many to be moved one by one
            climb = max(starts, key=lambda each: aim_at(relative_gap)(each.top))
            chart = Chart(self._evaluator.shortcut(climb.top.instance), self._random, even=True)
            allowance = self._allowance(shares.evolution_instances * floats, shares.evolution)
            climb.run(NoisyEvolution(self._random, chart), allowance, until=violated)
        self._screened([trial for trial in self._cache if trial.sampled][len(trials) :][-_SCREENED_CLIMBS:])
