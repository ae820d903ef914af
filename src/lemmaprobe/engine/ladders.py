"""Climbing the limits of a `lesssim`: the worst ratio at each rung, measured for the growth test."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, repeat
from typing import Any

from lemmaprobe.engine import growth
from lemmaprobe.engine.adapter import Plan
from lemmaprobe.engine.choices import Fill, simplest
from lemmaprobe.engine.climbing import NOWHERE, Climb, aim_at, beats, peaks, places, ratio
from lemmaprobe.engine.growth import Growth
from lemmaprobe.engine.lab import Lab
from lemmaprobe.engine.paths import Path, joint_path
from lemmaprobe.engine.readings import Reading, Triple
from lemmaprobe.engine.shapes import RUNGS
from lemmaprobe.engine.standing import standing
from lemmaprobe.engine.survey import dimension, fills
from lemmaprobe.engine.trials import FEWEST_DRAWS, Broken, Trial
from lemmaprobe.errors import SizeLimitError
from lemmaprobe.results import Limit, Rung

_FIRST_PRECISION = 0.003  # relative standard error of a rung, where it comes cheaply


@dataclass(frozen=True)
class Ascent:
    """One limit, climbed and judged."""

    limit: Limit
    declared: bool
    tops: list[tuple[Trial, int]]  # at each rung, the worst instance and its comparison
    growth: Growth


class Ladder:
    def __init__(self, lab: Lab, path: Path, index: int | None, held: Plan, work: float) -> None:
        """`held` has the choices of the parameters that the constant may depend on."""
        self._lab, self._path, self._index, self._held, self._work = lab, path, index, held, work
        self._aim = aim_at(ratio, index)
        self._dearest = 1e300 if path.declared else lab.budget.work / 8  # for the first 16 draws of a rung
        self._champions: dict[int, Trial] = {}
        self._fresh: dict[str, Trial] = {}
        self._leaders: dict[int, Trial] = {}  # the champions, or their rivals, on fresh draws

    def _at(self, rung: int, plan: Plan, fill: Fill = simplest, afford: float = 1e300) -> Trial | None:
        fixed = self._lab.claim.bases[0] | self._path.rungs[rung]
        try:
            trial = self._lab.trial({**plan, **self._held}, fill, fixed, afford)
        except Broken as broken:
            if isinstance(broken.__cause__, SizeLimitError | MemoryError) and (
                rung in self._champions or not self._path.declared
            ):
                return None
            raise
        return trial if trial and self._aim(trial) != NOWHERE else None

    def _challenge(self, rung: int, trial: Trial | None, work: float) -> None:
        holder = self._champions.get(rung)
        if (
            trial
            and trial is not holder
            and (not holder or beats(self._lab, self._aim, trial, holder, work / 6))
        ):
            self._champions[rung] = trial

    def _search(self, rung: int, known: Sequence[Plan], work: float) -> None:
        """The worst case moves along a limit, so each rung has its own small survey and climb."""
        lab = self._lab
        start, evaluations = lab.work, lab.budget.sampled_instances // (10 if lab.sampled else 5)
        blind = zip(repeat(dict[str, list[Any]]()), fills(lab, dimension(lab, self._path.rungs[rung])))
        candidates: Iterator[tuple[Plan, Fill]] = chain(((plan, simplest) for plan in known), blind)
        for tried, (plan, fill) in enumerate(islice(candidates, 8 * evaluations)):
            champion = self._champions.get(rung)
            if (
                champion
                and tried >= 2
                and (tried >= evaluations or (lab.sampled and lab.work - start > work / 2))
            ):
                break
            afford = max(work, 16 * champion.cost) if champion and champion.sampler else self._dearest
            self._challenge(rung, self._at(rung, plan, fill, afford), work)
        if (champion := self._champions.get(rung)) and (not lab.sampled or lab.work - start < work):
            climb = Climb(lab, champion, self._aim, frozen=self._held, afford=work)
            self._champions[rung] = climb.run(
                evaluations * (1 if lab.sampled else 2), work - (lab.work - start)
            )

    def _too_dear(self) -> bool:
        """The product of all limits can be huge: stop before a rung that the last two put out of reach."""
        costs = [trial.cost for trial in self._champions.values() if trial.sampler][-2:]
        return bool(costs) and costs[-1] ** 2 / costs[0] * FEWEST_DRAWS > self._lab.budget.work / 2

    def climb(self, known: list[Plan], seen: float) -> Ascent:
        """A ratio that stays below `seen`, which other paths reached, is not called unbounded."""
        work = 0.5 * self._work / len(self._path.rungs)
        for rung in range(len(self._path.rungs)):
            if not self._path.declared and (len(self._champions) < rung or self._too_dear()):
                break
            below = [trial.point.choices for trial in self._champions.values()][-1:]
            self._search(rung, [*below, *known], work)
        verdict = self._measure()
        if verdict.trend != "bounded" and self._moving():
            # A search that merely did better higher up looks like growth: search again, downward.
            for rung in reversed(list(self._champions)):
                above = [trial.point.choices for place, trial in self._champions.items() if place > rung]
                self._search(rung, above[:2], work)
            verdict = self._measure()
        if verdict.trend == "unbounded" and self._moving() and self._overtaken():
            verdict = Growth("bounded", "a case that levels off overtakes the others", verdict.exponent)
        if verdict.trend == "unbounded" and self._aim([*self._leaders.values()][-1]).value < seen:
            verdict = Growth("undecided", "it rises, but stays below the other limits", verdict.exponent)
        return self._report(verdict)

    def _overtaken(self) -> bool:
        """Whether the last two rungs have one worst case, and that case by itself levels off."""
        rungs = list(self._leaders)
        window = [rungs[place] for place in growth.windows([self._path.sizes[rung] for rung in rungs])[0]]
        plan = self._leaders[window[-1]].point.choices
        held = [self._afresh(trial) for rung in window if (trial := self._at(rung, plan))]
        if len(held) < len(window):
            return False
        for trial in held:
            self._sharpen(trial, _FIRST_PRECISION, self._work / 8)
        heights, leader = [self._aim(trial) for trial in held], self._aim(self._leaders[window[-2]])
        if heights[-2].value < 0.995 * leader.value - 2 * math.hypot(heights[-2].error, leader.error):
            return False
        values, errors, _ = map(list, zip(*heights, strict=True))
        return (
            growth.assess([self._path.sizes[rung] for rung in window], values, errors, False).trend
            == "bounded"
        )

    def _tested_rungs(self) -> list[int]:
        rungs = sorted(self._champions)
        places = set(chain.from_iterable(growth.windows([self._path.sizes[rung] for rung in rungs])))
        return [rung for place, rung in enumerate(rungs) if place in places]

    def _moving(self) -> bool:
        return len({repr(self._champions[rung].point.choices) for rung in self._tested_rungs()[-RUNGS:]}) > 1

    def _afresh(self, trial: Trial) -> Trial:
        if trial.point.key not in self._fresh:
            fresh = self._fresh[trial.point.key] = trial.afresh("growth")
            self._lab.look(fresh, min(max(self._work / 100 / trial.cost, FEWEST_DRAWS), 1024))
        return self._fresh[trial.point.key]

    def _contenders(self, rung: int, tested: list[int]) -> list[Trial]:
        """Every tested rung's champion competes at each of them, so that all see the same family."""
        own = self._champions[rung]
        afford = 64 * own.cost + self._work / 20 if own.sampler else 1e300
        plans = [self._champions[other].point.choices for other in tested[-RUNGS:]] if rung in tested else []
        rivals = [trial for plan in plans if (trial := self._at(rung, plan, afford=afford))]
        return [self._afresh(trial) for trial in self._near_top(list(dict.fromkeys([own, *rivals])))]

    def _near_top(self, trials: list[Trial]) -> list[Trial]:
        """The highest first, then those that may well be higher than it."""
        ranked = sorted(trials, key=lambda trial: self._aim(trial).error - self._aim(trial).value)
        top = self._aim(ranked[0])
        heights = ((trial, self._aim(trial)) for trial in ranked[1:])
        return ranked[:1] + [
            t for t, h in heights if h.value + 2.5 * math.hypot(h.error, top.error) >= top.value * (1 - 1e-9)
        ]

    def _reading(self, trial: Trial) -> tuple[int, Reading]:
        readings = enumerate(trial.readings)
        return max(readings, key=lambda pair: (self._index in (None, pair[0]), ratio(pair[1])))

    def _trusted(self, trial: Trial) -> bool:
        reading = self._reading(trial)[1]
        precise = reading.within(0.0) or reading.still or reading.error < 0.07 * abs(reading.score)
        return precise and standing(reading, 0.0) == "resolved"

    def _lead(self, fields: dict[int, list[Trial]], tested: list[int]) -> bool:
        """Choose each rung's leader. True if one choice of the other parameters leads at all tested rungs."""
        near = {
            rung: {repr(t.point.choices): t for t in self._near_top(field)} for rung, field in fields.items()
        }
        last = tested[-RUNGS:]
        shared = [plan for plan in near[last[-1]] if all(plan in near[rung] for rung in last)] if last else []
        self._leaders = {
            rung: by_plan.get(shared[0] if shared else "", next(iter(by_plan.values())))
            for rung, by_plan in near.items()
        }
        return bool(shared)

    def _measure(self) -> Growth:
        lab, tested = self._lab, self._tested_rungs()
        fields = {rung: self._contenders(rung, tested) for rung in sorted(self._champions)}
        sizes = [self._path.sizes[rung] for rung in fields]
        precision, allowance, limit = (
            _FIRST_PRECISION,
            self._work / 16,
            lab.work + (2 if self._path.declared else 0.5) * lab.budget.reserve,
        )
        while True:
            before = lab.work
            for rung in tested:
                near = self._near_top(fields[rung])
                # Rivals are told apart at the first precision; beyond it only the leader's height matters.
                for trial in near if precision == _FIRST_PRECISION else {self._leaders[rung]: 0, near[0]: 0}:
                    self._sharpen(trial, precision, allowance / len(near) ** 0.5)
            steady = self._lead(fields, tested)
            slack = 0.0 if steady else 0.005 if lab.sampled else 3e-4  # the error of the search itself
            heights = [self._aim(trial) for trial in self._leaders.values()]
            errors = [math.hypot(height.error, slack * height.value) for height in heights]
            last = (
                not lab.sampled
                or lab.work + 4 * (lab.work - before) > limit
                or precision < max(slack / 2, 1e-4)
            )
            verdict = growth.assess(sizes, [height.value for height in heights], errors, final=last)
            if not all(self._trusted(self._leaders[rung]) for rung in tested):
                note = "at some rung too few draws carry the left side"
                verdict = Growth("undecided", note, verdict.exponent, settled=False)
            if verdict.settled or last:
                return verdict
            precision, allowance = precision / 2, min(4 * allowance, lab.budget.reserve)

    def _sharpen(self, trial: Trial, precision: float, allowance: float) -> None:
        while True:
            height = self._aim(trial)
            excess = height.error / (precision * abs(height.value)) if height.value else 0.0
            wanted = 1.2 * trial.draws * min(excess, 1e6) ** 2 if self._trusted(trial) else math.inf
            if wanted <= 1.2 * trial.draws or not self._lab.grow(trial, wanted, allowance):
                return

    def _report(self, verdict: Growth) -> Ascent:
        rungs, tops = [], []
        for rung, trial in self._leaders.items():
            index, reading = self._reading(trial)
            tops.append((trial, index))
            measured = reading.ratio or Triple(0.0, 0.0, 0.0)
            rungs.append(Rung(self._path.sizes[rung], measured.stored(), trial.point.stored()))
        missing = len(self._path.rungs) - len(rungs)
        note = verdict.note + (f"; {missing} of its rungs had no instance within reach" if missing else "")
        exponent = verdict.exponent.stored() if verdict.exponent else None
        return Ascent(
            Limit(self._path.name, verdict.trend, exponent, rungs, note), self._path.declared, tops, verdict
        )


def _holdings(lab: Lab, trials: list[Trial]) -> list[Plan]:
    """A few settings of the parameters that the constant may depend on. Each is held along a limit."""
    names = lab.claim.constant_depends_on
    drawn = [trial for trial in trials if all(name in trial.point.choices for name in names)]
    chosen = peaks(drawn, aim_at(ratio), 1) + drawn[:3]
    settings: list[Plan] = [{name: trial.point.choices[name] for name in names} for trial in chosen]
    return list({repr(setting): setting for setting in settings}.values())[:3] or [{}]


def climb_limits(lab: Lab) -> Iterator[Ascent]:
    trials = list(lab.trials.values())
    paths = [*lab.claim.paths, *filter(None, [joint_path(lab.claim.paths)])]
    indices = (
        [i for i in places(trials) if any(aim_at(ratio, i)(t) != NOWHERE for t in trials)]
        if trials
        else [None]
    )
    holdings = _holdings(lab, trials)
    work = lab.budget.work / (len(paths) * math.sqrt(max(len(indices), 1) * len(holdings)))
    for index in indices:
        known: list[Plan] = [trial.point.choices for trial in peaks(trials, aim_at(ratio, index), 3)]
        for held in holdings:
            highest = 0.0
            for path in paths:
                ascent = Ladder(lab, path, index, held, work).climb(known, 0.0 if path.declared else highest)
                highest = max([highest, *(rung.ratio.estimate or 0.0 for rung in ascent.limit.rungs)])
                yield ascent
