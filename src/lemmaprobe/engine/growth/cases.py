"""The cases that are followed apart along a limit: the largest ratio may cover a smaller one that grows."""

import math
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.growth.leaders import Leaders
from lemmaprobe.engine.growth.rungs import Climber, Held, RungSearch
from lemmaprobe.engine.growth.trend import FEWEST, SURE
from lemmaprobe.engine.instances.choices import NEXT_TO_ZERO, Fill, Plan, Slot
from lemmaprobe.engine.instances.guard import Rejected, SetAside
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.instances.point import Coordinate
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.search.budget import Allowance
from lemmaprobe.engine.search.climb import HALVING
from lemmaprobe.engine.search.evaluator import GLANCE

_MOST_SCREENED, _MOST_FOLLOWED = 64, 2  # cases: a glance is cheap, and a climb costs half the limit's work
_INSET = 0.1  # of a range: how far from an excluded end a parameter is held
_NEXT_FLOAT = 1e-14  # of a whole number: a float this near to it only excludes it
_PACE = 0.25  # over log x: half the local exponent of a root of a logarithm
_ONE_CASE = 4  # gets at most one part in this many of the screening's work


def _held_at(share: float) -> Fill:
    """An end or the middle of each range. Beside an excluded end, a plateau can come arbitrarily late."""

    def fill(slot: Slot) -> Any:
        if slot.open_ended:
            return slot.clamp(slot.simplest + (1, 2, 5)[int(2 * share)] * (1 if slot.high > 0 else -1))
        if slot.wide and share == 0.5 and abs(slot.simplest) > NEXT_TO_ZERO:
            return slot.clamp(math.copysign(math.sqrt(abs(slot.low)) * math.sqrt(abs(slot.high)), slot.high))
        value = slot.at(share)
        excluded = slot.kind is float and (
            0 < abs(value) < NEXT_TO_ZERO or 0 < abs(value - round(value)) < _NEXT_FLOAT * abs(value)
        )
        return slot.at(_INSET + (1 - 2 * _INSET) * share) if excluded else value

    return fill


def held_as(choices: Plan, names: Collection[str]) -> Held:
    return {(name, i): choice for name in names for i, choice in enumerate(choices.get(name, ()))}


def holdings(claim: Claim, names: Collection[str]) -> list[Held]:
    """A few settings of these parameters."""
    settings: list[Held] = []
    for share in (0.5, 0.0, 1.0):
        with suppress(Rejected, SetAside):
            held = held_as(Instance.of(claim, {}, _held_at(share), claim.bases[0]).choices, names)
            settings += [held] * (held not in settings)
    return settings or [{}]


class Case(NamedTuple):
    where: Coordinate
    choice: Any
    start: Plan
    is_option: bool  # or else an end of a range


def _cases(top: Instance, known: list[Trial]) -> Iterator[Case]:
    """Each other option, from the highest instance that has it; then the ends of each range."""
    coordinates = top.coordinates.items()
    for where, (slot, own) in coordinates:
        for choice in map(slot.kind, () if slot.ordered else range(slot.low, slot.high + 1)):
            alike = (t.instance for t in known if t.instance.coordinates.get(where) == (slot, choice))
            if choice != own:
                yield Case(where, choice, next(alike, top).choices, True)
    for where, (slot, own) in coordinates:
        ends = (slot.end(upper) for upper in (True, False) if slot.ordered)
        yield from (Case(where, end, top.choices, False) for end in ends if end != own)


def options_of(top: Instance) -> list[Plan]:
    """It, and it with each other option."""
    others = (top.moved({case.where: case.choice}) for case in _cases(top, []) if case.is_option)
    return [top.choices, *islice(others, _MOST_SCREENED)]


def rising_cases(
    climber: Climber, rungs: RungSearch, leaders: Leaders, known: list[Trial], work: float
) -> list[Case]:
    """Those that rise fastest over the last rungs, as far as the work goes."""
    window = [rung for rung in leaders.last_rungs(len(rungs.limit.rungs)) if rung < rungs.asked][-FEWEST:]
    if len(window) < 2:
        return []
    ends, aim, allowance = (window[0], window[-1]), rungs.aim, Allowance(climber.budget, work=work)
    early, late = (math.log(rungs.limit.sizes[rung] / min(rungs.limit.sizes[0], 1)) for rung in ends)
    least = _PACE * (late - early) / max(late, 1)

    def excess(case: Case) -> float:
        """By how much its relative rise passes the least that matters; -inf unless it clearly does."""
        search = RungSearch(
            climber, rungs.limit, rungs.index, {**rungs.held, case.where: case.choice}, work, known
        )
        trials = [search.at(rung, case.start, afford=work / _ONE_CASE) for rung in reversed(ends)]
        while trials[0] and trials[1]:
            high, low = map(aim, trials)  # type: ignore[arg-type]
            size = max(abs(high.value), abs(low.value))
            rise, noise = high.value - low.value - least * size, SURE * math.hypot(high.error, low.error)
            if not abs(rise) <= noise or not size:
                return rise / size if rise > 0 else -math.inf
            noisier = trials[high.error < low.error]
            if not noisier or not climber.evaluator.grow(noisier, HALVING * noisier.draws, work / _ONE_CASE):
                break
        return -math.inf

    top, found = leaders[ends[1]], []
    if top.sampled and GLANCE * top.cost > work / _ONE_CASE:
        return []
    cases = islice(_cases(top.instance, sorted(known, key=aim, reverse=True)), _MOST_SCREENED)
    with climber.evaluator.off_the_record():  # a glance that is too costly or too short leaves no doubt
        for case in (case for case in cases if case.is_option or case.where not in rungs.held):
            found += [] if allowance.is_spent else [(excess(case), case)]
    found.sort(key=lambda pair: (not pair[1].is_option, -pair[0]))
    return [case for rise, case in found if rise > 0][:_MOST_FOLLOWED]
