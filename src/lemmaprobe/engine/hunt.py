"""The search for a violation: survey, sweep, climb, and then draws for the closest calls."""

import heapq
import math
from collections.abc import Iterable, Iterator
from itertools import islice

from lemmaprobe.engine.climbing import Climb, absolute_gap, aim_at, peaks, places, ratio, relative_gap
from lemmaprobe.engine.lab import Lab, draws_to_decide
from lemmaprobe.engine.readings import Reading
from lemmaprobe.engine.refutation import Refuter, Witness
from lemmaprobe.engine.simplex import follow_ridge
from lemmaprobe.engine.standing import heavy_tailed, past_bound, tightness, unresolved_share
from lemmaprobe.engine.survey import survey, sweep
from lemmaprobe.engine.trials import Trial


class Hunt:
    def __init__(self, lab: Lab) -> None:
        self.lab, self.refuter = lab, Refuter(lab)
        self.surveyed: list[Trial] = []  # chosen without regard to their results
        self.rejected_in_survey = self.set_aside_in_survey = 0
        self._work, self._resolution = lab.budget.work, lab.budget.resolution

    def run(self) -> Witness | None:
        for last in self._stages():
            if witness := self.refuter.pursue(clear_only=not last):
                return witness
        return None

    @property
    def _only_lesssim(self) -> bool:
        return all(r.relation == "lesssim" for trial in self.lab.trials.values() for r in trial.readings)

    def _stages(self) -> Iterator[bool]:
        """Yields after each stage, and True once mere suspects are worth a test too."""
        lab = self.lab
        instances = survey(lab)
        for size in (24, 40, 80, None):
            self.surveyed += self._screened(islice(instances, size))
            yield False
        self.rejected_in_survey, self.set_aside_in_survey = lab.rejected, lab.set_aside.total()
        if not lab.trials:
            return
        if self._only_lesssim:
            self._sweep(0.15)
            self._climb_ratio()
        else:
            self._sweep(1.0)
            yield False
            yield from self._climb_gaps()
        if lab.sampled:
            self._resolve_nearest()
            self._resolve_share()
            yield False
            yield from self._refine()
            self._audit()
            self._resolve_share()
        yield True

    def _screened(self, trials: Iterable[Trial]) -> list[Trial]:
        screened = []
        for trial in trials:
            allowance = self._work / (300 if self.lab.hidden_constant else 30)
            self.lab.resolve(trial, self._resolution, allowance, hopeless=self._work / 500)
            screened.append(trial)
        return screened

    def _instances(self) -> int:
        budget = self.lab.budget
        return budget.sampled_instances if self.lab.sampled else budget.computed_instances

    def _sweep(self, share: float) -> None:
        lab = self.lab
        for base in lab.best(tightness, 1) or [*lab.trials.values()][:1]:
            alone = len(base.point.coordinates) == 1
            self._screened(
                sweep(
                    lab,
                    base,
                    int(share * self._instances() * (1 if alone else 0.5)),
                    0.15 * share * self._work,
                )
            )

    def _climb_ratio(self) -> None:
        aim = aim_at(ratio)
        for start in peaks(self.lab.trials.values(), aim, 2):
            Climb(self.lab, start, aim).run(self._instances() / 10, self._work / 20)

    def _climb_gaps(self) -> Iterator[bool]:
        lab, trials = self.lab, [*self.lab.trials.values()]
        readings = [reading for trial in trials for reading in trial.readings]
        unlike = sum(
            r.left.mid * math.copysign(1, r.right.mid) <= 0 or not r.right.mid
            for r in readings
            if not r.still
        )
        heights = [relative_gap, absolute_gap] if unlike > 0.2 * len(readings) else [relative_gap]
        aims = [aim_at(height, index) for index in places(trials) for height in heights]
        hills = max(2, (4 if lab.sampled else 8) // len(aims))
        climbs = [(Climb(lab, start, aim), aim) for aim in aims for start in peaks(trials, aim, hills)]
        # Every hill gets a short climb; those that were still rising go on.
        for _ in range(2):
            rising = []
            for climb, aim in climbs:
                start = climb.top
                share = 0.5 / len(climbs)
                climb.run(
                    share * self._instances(), share * 0.3 * self._work, lambda top: top.violation is not None
                )
                rising += [(climb, aim)] if climb.top is not start else []
            climbs = rising
            yield False
        for climb, aim in sorted(climbs, key=lambda pair: -pair[1](pair[0].top).value)[:2]:
            follow_ridge(lab, climb.top, aim, self._instances() / 5)
        self._screened([trial for trial in lab.trials.values() if trial.sampler][len(trials) :][-40:])

    def _resolve_nearest(self) -> None:
        """More draws for the open instances that are nearest to failing."""
        lab, resolution = self.lab, self._resolution

        def overshoot(reading: Reading) -> float:
            undecided = reading.relation != "lesssim" and reading.high > resolution
            return reading.score / max(reading.error, 1e-9) if undecided else -math.inf

        for trial in lab.best(overshoot, 8):
            past = max(map(overshoot, trial.readings)) > 0
            lab.resolve(trial, resolution, trial.work + self._work / (12 if past else 60))

    def _resolve_share(self) -> None:
        """While too many surveyed instances are open, the cheapest draw on the reserve."""
        lab, resolution, reserve = self.lab, self._resolution, self.lab.budget.reserve
        limit = lab.work + reserve
        open_ones = [trial for trial in self.surveyed if unresolved_share([trial], resolution)]
        for trial in sorted(open_ones, key=lambda t: (draws_to_decide(t, resolution) * t.cost, t.cost)):
            if lab.work > limit or unresolved_share(filter(lab.live, self.surveyed), resolution) <= 0.08:
                return
            allowance = max(reserve / 8, reserve / len(open_ones), min(2000 * trial.cost, 2 * reserve))
            lab.resolve(trial, resolution, allowance, hopeless=reserve / 50)

    def _refine(self) -> Iterator[bool]:
        """Best first: the next draws go to the instance whose violation could be largest."""
        lab, fine = self.lab, self.lab.budget.fine_resolution
        limit = lab.work + 0.45 * self._work

        def promise(trial: Trial) -> float:
            close = (r for r in trial.readings if r.sampled and r.relation != "lesssim" and 0 < r.high < 0.5)
            # Where the draws vary little, a far finer resolution costs no more.
            zoomed = ((r, max(r.magnification, 1 / max(r.error * trial.draws**0.5, 1e-3))) for r in close)
            return max(
                (r.promise * zoom for r, zoom in zoomed if r.high * zoom > fine / 2), default=-math.inf
            )

        queue = [(-promise(trial), place, trial) for place, trial in enumerate(lab.trials.values())]
        heapq.heapify(queue)
        while queue and lab.work < limit and -queue[0][0] > 0.4 * fine:
            _, place, trial = heapq.heappop(queue)
            if lab.grow(trial, 4 * trial.draws, self._work / 4):
                if trial.violation is not None:
                    yield False
                heapq.heappush(queue, (-promise(trial), place, trial))

    def _audit(self) -> None:
        """A few hundred draws miss rare events and heavy tails. Look deeper where they are likeliest."""
        lab, work, reserve = self.lab, self._work, self.lab.budget.reserve

        def tail(reading: Reading) -> float:
            return reading.tail_index + reading.power_law if reading.tail_index else -math.inf

        def unseen(reading: Reading) -> float:
            return -reading.still_high if reading.still_high > self._resolution else -math.inf

        depths = [(trial, work / 1000) for trial in self.surveyed[:12]]
        for merit in (tightness, tail, unseen):
            depths += [(trial, work / 120) for trial in lab.best(merit, 3)]
        depths += [(trial, min(2048 * trial.cost, work / 2)) for trial in lab.best(tail, 1)]
        for trial, depth in depths:
            if trial.sampler and depth > 3 * trial.draws * trial.cost and lab.live(trial):
                lab.look(trial, depth / trial.cost)
                lab.resolve(trial, self._resolution, trial.work + depth)
        for trial in lab.best(lambda reading: tail(reading) if reading.power_law else -math.inf, 3):
            lab.resolve(trial, self._resolution, trial.work + work / 10)
        # Either finding makes the claim inconclusive, so each gets a full chance to clear, until one stays.
        for finding in (past_bound, heavy_tailed):
            limit = lab.work + reserve
            for trial in list(lab.trials.values()):
                allowance = max(trial.work, reserve / 10) + reserve / 10
                while finding(trial, self._resolution) and trial.violation is None and lab.work < limit:
                    if not lab.grow(trial, math.inf, allowance):
                        limit = 0 if lab.live(trial) else limit
                        break

    def along_limits(self) -> Witness | None:
        """For an ordinary bound, the rungs of a limit are further instances."""
        lab, known = self.lab, self.lab.best(tightness, 3)
        for rung in (rung for path in lab.claim.paths for rung in path.rungs):
            plans = [trial.point.choices for trial in known] or [{}]
            self._screened(filter(None, (lab.trial(plan, fixed=lab.claim.bases[0] | rung) for plan in plans)))
        return self.refuter.pursue()
