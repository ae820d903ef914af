"""The trend along one limit. While it is open, the reserve goes to more draws or to further rungs."""

import math
from dataclasses import replace

from lemmaprobe.engine.estimators.trial import FEWEST_DRAWS, Trial
from lemmaprobe.engine.growth import trend, vanishing
from lemmaprobe.engine.growth.leaders import Leaders
from lemmaprobe.engine.growth.model import Measured
from lemmaprobe.engine.growth.moving import onward, runs_out
from lemmaprobe.engine.growth.rungs import Climber, RungSearch
from lemmaprobe.engine.growth.trend import FEWEST, LONGEST, WINDOW, Growth
from lemmaprobe.engine.instances.guard import Broken, Rejected, SetAside
from lemmaprobe.engine.language.limits import MOST_FURTHER_RUNGS, Limit
from lemmaprobe.engine.search.budget import Allowance
from lemmaprobe.engine.search.climb import HALVING
from lemmaprobe.engine.search.evaluator import LEAST_GROWTH
from lemmaprobe.engine.search.heights import NOWHERE

_FIRST_PRECISION, _FINEST_PRECISION = 3e-3, 1e-4  # of the ratios: where it comes cheaply, and at best
_FIRST_SHARE = 16  # an instance gets one part in this many of the limit's work at first
_FURTHEST = 1e6  # times the last declared rung
_STEP_PRECISION = 0.05  # of the last increment: the standard error that a further rung needs
_STEEP = 0.2  # a ratio with a smaller exponent may be a few plateaus in a row, and gets the whole reserve
_CALLS = 16  # of the body at a further rung, with the tests of its size and its rounding
_CALLS_IN_SEARCH = 3  # for each instance that a rung surveys, since its climb takes twice as many
_ROUNDED = 0.01  # of a ratio: with more rounding error, a further rung is left out


class Profile:
    def __init__(self, climber: Climber, rungs: RungSearch, work: float, share: float) -> None:
        """It has this share of the limit's reserve."""
        self._scrutiny, self._budget, self._funds = climber.scrutiny, climber.budget, climber.funds
        self.rungs, self._work, self.leaders = rungs, work, Leaders(climber, rungs, work)
        self._precision, self._allowance = _FIRST_PRECISION, work / _FIRST_SHARE
        self._can_extend, self._evaluator = True, climber.evaluator
        self._last_funds = share * self._funds.last_call * rungs.limit.declared
        self._uncounted = 0.0  # the work of bodies at further rungs, which the budget does not see
        self._funded = share * (self._funds.reserve if rungs.limit.declared else self._funds.joint_reserve)
        self._extension = min(share * self._funds.extension, self._funded)
        self._reserve = Allowance(self._budget, work=self._funded + work)

    @property
    def top(self) -> Trial:
        return self.leaders[self.leaders.last_rungs(1)[0]]

    @property
    def is_vanishing(self) -> bool:
        return any(self.leaders.reading(trial).relation.two_sided for trial in self.leaders.values())

    @property
    def extension(self) -> float:
        """By what factor it has gone past the last declared rung."""
        sizes = self.rungs.limit.sizes
        return sizes[max(self.leaders, default=0)] / sizes[self.rungs.asked - 1]

    def glance(self) -> Growth:
        """Measure the champions, and judge them as they are."""
        self.leaders.gather()
        self._sharpen(with_rivals=True)
        if self.leaders.audit():
            self._sharpen(with_rivals=True)
        return self._judge(final=False)

    def pursue(self) -> Growth:
        """Until the ratio is bounded, or nothing more can be afforded."""
        for trial in (
            self._untrusted() * self.rungs.limit.declared
        ):  # nothing else can decide while one of these stands
            self.leaders.sharpen(trial, math.inf, min(self._reserve.work_left, self._funds.rung_reserve))
        while (growth := self._judge(final=False)).trend != "bounded":
            left, slope = (
                self._reserve.work_left - self._uncounted,
                growth.exponent.low if growth.exponent else 0,
            )
            if growth.trend == "unbounded" and slope > _STEEP:
                left -= self._funded - self._extension
            can_draw = growth.trend == "undecided" and len(self.leaders) >= FEWEST
            can_draw = can_draw and self._cost_of_halving() <= left
            if slope <= 0 and not self.rungs.limit.declared:
                break  # a limit of our own is worth more only if it rises
            if slope <= 0 and growth.noisy and not can_draw and self._judge(final=True).trend == "bounded":
                break  # a further rung would be noisier still
            if (growth.noisy and can_draw) or not self._extend(left):
                if not can_draw:
                    break
                self._precision, self._allowance = self._precision / 2, self._next_allowance
                self._sharpen(with_rivals=False)
        return growth if growth.trend == "bounded" else self._last_call()

    def _last_call(self) -> Growth:
        """Where noise alone would leave the claim inconclusive, the noisiest rungs get funds of their own."""
        leaders = self.leaders
        while (growth := self._judge(final=True)).trend == "undecided" and growth.noisy:
            last = sorted(
                (leaders[rung] for rung in leaders.last_rungs(WINDOW)), key=self._error, reverse=True
            )
            before, funds = self._budget.work, self._last_funds
            if not any(self._evaluator.grow(t, LEAST_GROWTH * t.draws, t.work + funds) for t in last[:2]):
                break
            self._last_funds -= self._budget.work - before
        return growth

    def _error(self, trial: Trial) -> float:
        return self.rungs.aim(trial).error

    @property
    def _next_allowance(self) -> float:
        return min(HALVING * self._allowance, self._funds.rung_reserve)

    @property
    def _scale(self) -> float:
        """What the precision is a share of. A gap is held against its value, or else against its draws."""
        count = max(WINDOW, 2 * len(self.leaders) // vanishing.LATE * self.is_vanishing)
        last = [self.leaders.reading(self.leaders[rung]) for rung in self.leaders.last_rungs(count)]
        largest = max((abs(reading.score) for reading in last), default=0.0)
        if not last or not self.is_vanishing:
            return largest
        spread = 1.0 if last[-1].still else last[-1].error * math.sqrt(self.top.draws)
        return abs(last[-1].right.mid) or max(largest, spread)

    def _resolution(self, final: bool) -> float:
        """A smaller gap counts as 0."""
        preset = self._budget.preset
        return self._scale * (preset.resolution if final else preset.fine_resolution)

    def _sharpen(self, with_rivals: bool) -> None:
        self.leaders.sharpen_all(self._precision * self._scale, self._allowance, with_rivals)

    def _cost_of_halving(self) -> float:
        if not self._budget.sampled or self._precision < max(
            self.leaders.search_error / 2, _FINEST_PRECISION
        ):
            return math.inf
        trials = (self.leaders[rung] for rung in self.leaders.last_rungs(LONGEST))
        return sum(
            max(min(HALVING * t.draws * t.cost, self._next_allowance - t.work), 0)
            for t in trials
            if t.sampled
        )

    def points(self) -> list[Measured]:
        leaders = self.leaders
        return [
            leaders.signed(rung, trial)
            for rung, trial in leaders.items()
            if leaders.is_trusted(trial) and self.rungs.aim(trial) != NOWHERE
        ]

    def _untrusted(self) -> list[Trial]:
        last = (self.leaders[rung] for rung in self.leaders.last_rungs(WINDOW))
        return [trial for trial in last if not self.leaders.is_trusted(trial)]

    def _judge(self, final: bool) -> Growth:
        if self.is_vanishing:
            growth = vanishing.assess(self.points(), final, self._resolution(final))
        else:
            growth = trend.assess(self.points(), final)
        if growth.trend == "bounded" and self.rungs.lost_a_rise:
            return replace(
                growth, trend="undecided", note="its worst case still rose where it passed the depth"
            )
        if not self._untrusted():
            return growth
        return replace(
            growth, trend="undecided", note="at some rung too few draws carry the left side", noisy=True
        )

    def _longer(self) -> Limit | None:
        rungs, reached = self.rungs, self.leaders.last_rungs(2)
        is_at_top = len(reached) > 1 and reached[-1] == len(rungs.limit.rungs) - 1
        has_room = (
            is_at_top
            and len(rungs.limit.rungs) - rungs.asked < MOST_FURTHER_RUNGS
            and self.extension < _FURTHEST
        )
        return rungs.limit.extended() if self._can_extend and has_room and not self._untrusted() else None

    def _extend(self, left: float) -> bool:
        """Whatever goes wrong at a rung of our own only ends the extension."""
        if not (longer := self._longer()):
            return False
        leaders, rung = self.leaders, len(longer.rungs) - 1
        before, last = (leaders.measured(each, leaders[each]) for each in leaders.last_rungs(2))
        noise = (
            min(last.error, self._resolution(final=True) / trend.SURE) if self.is_vanishing else last.error
        )
        error = max(_STEP_PRECISION * min(abs(last.value - before.value), abs(last.value)), noise)
        draws = max(self.top.draws * (last.error / error) ** 2 if error else 0, FEWEST_DRAWS)
        try:
            call, draw = self.rungs.forecast(longer, leaders)
            searched = self.rungs.instances if leaders.search_error else 0
            search = searched * FEWEST_DRAWS * draw
            bodies = (_CALLS + _CALLS_IN_SEARCH * searched) * call
            if not bodies + search + (2 * FEWEST_DRAWS + draws) * draw <= left:
                return False
            self._uncounted += bodies
            starts = onward([leaders[each].instance for each in leaders.last_rungs(FEWEST)])
            if self.rungs.extend(longer, starts, search if searched else None):
                leaders.gather(rivals_from=rung)
                size = abs(self.rungs.aim(leaders[rung]).value / last.value) if last.value else 1.0
                wanted = error * (max(size, 1.0) if self.is_vanishing or size < math.inf else 1.0)
                leaders.sharpen(leaders[rung], wanted, 2 * (FEWEST_DRAWS + draws) * leaders[rung].cost)
                path = [leaders[each].instance for each in leaders.last_rungs(WINDOW)]
                if self._is_sound(leaders[rung]) and not runs_out(path):
                    return True
        except (Broken, Rejected, SetAside):
            pass
        leaders.drop(rung)
        self._can_extend = False
        return False

    def _is_sound(self, trial: Trial) -> bool:
        height, index = self.rungs.aim(trial), self.leaders.comparison(trial)
        if (
            height == NOWHERE
            or not (height.value or self.is_vanishing)  # it has underflowed
            or not math.isfinite(trial.readings[index].score)
            or not self.leaders.is_trusted(trial)
        ):
            return False
        return self._scrutiny.ratio_noise(trial, index) <= max(_ROUNDED * abs(height.value), height.error)

    def overtaken(self) -> bool:
        """Whether the last two rungs have one worst case, and that case by itself levels off."""
        leaders, window, plan = self.leaders, self.leaders.last_rungs(WINDOW), self.top.instance.choices
        held = {rung: leaders.afresh(trial) for rung in window if (trial := self.rungs.at(rung, plan))}
        if len(held) < WINDOW:
            return False
        for trial in held.values():
            leaders.sharpen(trial, _FIRST_PRECISION * self._scale, self._allowance)
        own, leader = (leaders.measured(window[-2], trials[window[-2]]) for trials in (held, leaders))
        leads = own.value >= leader.value - trend.SURE * math.hypot(own.error, leader.error)
        return (
            leads
            and trend.assess([leaders.measured(*each) for each in held.items()], False).trend == "bounded"
        )
