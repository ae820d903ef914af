"""A local climb on the choices behind an instance, robust to noisy estimates."""

import math
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

import numpy as np

from lemmaprobe.engine import choices
from lemmaprobe.engine.adapter import Plan
from lemmaprobe.engine.choices import Slot
from lemmaprobe.engine.lab import Lab
from lemmaprobe.engine.readings import Reading
from lemmaprobe.engine.trials import Point, Trial

Coordinate = tuple[str, int]


class Height(NamedTuple):
    value: float
    error: float = 0.0
    precision: float = 0.0  # a smaller error is not worth its draws


Aim = Callable[[Trial], Height]
NOWHERE = Height(-math.inf)


def relative_gap(reading: Reading) -> Height:
    """The score, continued as the logarithm of the ratio far below the bound, where the score is flat."""
    if reading.vacuous or reading.relation == "lesssim":
        return NOWHERE
    precision = max(0.003, 0.04 * abs(reading.score))
    if reading.score > -0.5:
        return Height(reading.score, reading.error, precision)
    if reading.score <= -1 and reading.left.mid * np.sign(reading.right.mid) <= 0:
        return Height(-1e3)
    small, large = sorted((abs(reading.left.mid), abs(reading.right.mid)))
    ratio = max(small / large, 1e-300) if 0 < large < math.inf else 1e-300
    ratio = 1 + reading.score if reading.score > -1 + 1e-9 else ratio
    return Height(-0.5 + 0.5 * math.log(min(2 * ratio, 1)), min(0.5 * reading.error / ratio, 1.0), 0.04)


def absolute_gap(reading: Reading) -> Height:
    """For sides of opposite sign, or one that is 0: there the ratio says nothing."""
    if reading.vacuous or reading.relation == "lesssim" or math.isnan(reading.gap):
        return NOWHERE
    return Height(reading.gap, reading.error * reading.scale, 0.03 * reading.scale)


def ratio(reading: Reading) -> Height:
    if reading.relation != "lesssim" or reading.vacuous:
        return NOWHERE
    if reading.score == math.inf:
        return Height(1e300) if reading.violated else NOWHERE
    return Height(reading.score, reading.error, 0.015 * abs(reading.score))


def aim_at(height: Callable[[Reading], Height], index: int | None = None) -> Aim:
    """At one comparison of a claim's list, or at the highest."""
    place = slice(None) if index is None else slice(index, index + 1)
    return lambda trial: max(map(height, trial.readings[place]), default=NOWHERE)


def places(trials: Collection[Trial]) -> list[int | None]:
    """The comparisons to follow one by one, so that a tight one does not hide the slope of another."""
    lengths = {len(trial.readings) for trial in trials}
    return list(range(max(lengths))) if len(lengths) == 1 and max(lengths) <= 6 else [None]


def peaks(trials: Collection[Trial], aim: Aim, count: int) -> list[Trial]:
    """The highest trial, then high ones that lie far from any higher: one start for each hill."""
    heights = {trial: aim(trial) for trial in trials}
    ranked = sorted(
        (t for t in trials if heights[t] != NOWHERE), key=lambda t: heights[t].error - heights[t].value
    )
    ranked = ranked[:1200]
    axes = {where: None for trial in ranked for where in trial.point.coordinates}
    axes = dict.fromkeys(list(axes)[:24])
    spots = np.array([[_place(trial.point, where) for where in axes] for trial in ranked])
    isolation = [
        np.square(spots[:rank] - spots[rank]).sum(axis=1).min() * (1 - 0.7 * rank / len(ranked))
        if rank
        else np.inf
        for rank in range(len(ranked))
    ]
    return [ranked[rank] for rank in np.argsort(np.negative(isolation), kind="stable")[:count]]


def _place(point: Point, where: Coordinate) -> float:
    name, i = where
    slots = point.slots.get(name, [])
    return slots[i].place(point.choices[name][i]) if i < len(slots) else 0.5


def beats(lab: Lab, aim: Aim, challenger: Trial, holder: Trial, allowance: float) -> bool:
    """Sample the noisier of the two until they can be told apart, or the difference does not matter."""
    while True:
        new, old = aim(challenger), aim(holder)
        noise = math.hypot(new.error, old.error)
        noisier, height = (challenger, new) if new.error > old.error else (holder, old)
        close = abs(new.value - old.value) < 1.5 * noise and height.error > height.precision
        if not (close and lab.grow(noisier, 4 * noisier.draws, allowance)):
            lead = new.value - old.value
            return lab.live(challenger) and (
                old == NOWHERE != new or lead > 0.4 * noise + 1e-11 * abs(old.value) + 1e-300
            )


def _moves(slot: Slot, value: Any, step: float, first: bool) -> Iterator[Any]:
    if slot.kind is bool or (first and not slot.ordered):
        yield from (slot.kind(other) for other in range(slot.low, slot.high + 1))
        return
    if first:
        yield from (slot.end(True), slot.end(False))
    near_zero = abs(value) < 0.2 * (slot.high - slot.low)
    for by_factor in (True, False) if near_zero else (False,):
        yield from (choices.shifted(slot, value, sign * step, by_factor) for sign in (1, -1))
    if slot.kind is float and step < 0.1:  # the jumps of a discrete law tend to sit at round numbers
        atom = choices.rounded(value, max(1, round(-math.log10(step))))
        yield from (atom, atom * (1 + 1e-9), atom * (1 - 1e-9))


class Climb:
    """A pattern search: each choice has a step that doubles on success and halves on failure."""

    def __init__(
        self, lab: Lab, start: Trial, aim: Aim, frozen: Collection[str] = (), afford: float = math.inf
    ) -> None:
        self.top = start
        self._lab, self._aim, self._frozen, self._afford = lab, aim, frozen, afford
        self._steps: dict[Coordinate, float] = {}
        self._allowance = lab.budget.work / 100

    def run(self, evaluations: float, work: float, until: Callable[[Trial], bool] = lambda _: False) -> Trial:
        lab = self._lab
        last, limit = lab.evaluations + evaluations, lab.work + work
        self._allowance = min(self._allowance, work / 6)
        for _ in self._attempts():
            if lab.evaluations >= last or (lab.sampled and lab.work >= limit) or until(self.top):
                break
        return self.top

    def _try(self, plan: Plan) -> bool:
        lab = self._lab
        trial = lab.trial(plan, choices.scattered(lab.random), self.top.point.fixed, self._afford)
        if trial and trial is not self.top and beats(lab, self._aim, trial, self.top, self._allowance):
            self.top = trial
            return True
        return False

    def _free(self) -> list[Coordinate]:
        return [where for where in self.top.point.coordinates if where[0] not in self._frozen]

    def _attempts(self) -> Iterator[None]:
        """Yields before each attempt, so that the caller can stop it."""
        finest = 2e-4 if self._lab.sampled else 1e-10
        for _ in range(200):
            before, free = self.top.point, self._free()
            for where in self._lab.random.sample(free, len(free)):
                if where in self.top.point.coordinates and self._steps.get(where, 1) > finest:
                    yield from self._along(where)
            if len(free) > 1:
                yield from self._across(before)
            if self.top.point is not before:
                self._steps = {where: max(step, 4 * finest) for where, step in self._steps.items()}
            elif all(self._steps.get(where, 0) <= finest for where in free):
                return

    def _along(self, where: Coordinate) -> Iterator[None]:
        point, first, step = self.top.point, where not in self._steps, self._steps.get(where, 0.15)
        slot, value = point.slots[where[0]][where[1]], point.choices[where[0]][where[1]]
        self._steps[where] = step / 2.5
        for other in dict.fromkeys(_moves(slot, value, step, first)):
            if other != value:
                yield
                if self._try(point.moved({where: other})):
                    self._steps[where] = min(1.6 * step, 0.4)
                    if not first:
                        return

    def _across(self, before: Point) -> Iterator[None]:
        """Ridges: go on in the direction of the last cycle, and try directions that move all numbers."""
        while self.top.point is not before and self.top.point.slots.keys() == before.slots.keys():
            point = self.top.point
            numbers = [w for w in self._numbers() if w in before.coordinates]
            ahead = {
                (n, i): point.slots[n][i].clamp(2 * point.choices[n][i] - before.choices[n][i])
                for n, i in numbers
            }
            yield
            if not self._try(point.moved(ahead)):
                break
        random = self._lab.random
        for together in (True, False):
            point, numbers = self.top.point, self._numbers()
            size = max((self._steps.get(where, 0.1) for where in numbers), default=0) * 10 ** random.uniform(
                0, 1
            )
            steps = {where: min(size, 0.3) * (1 if together else random.gauss(0, 1)) for where in numbers}
            for sign in (1, -1):
                moves = {
                    (n, i): choices.shifted(point.slots[n][i], point.choices[n][i], sign * step, together)
                    for (n, i), step in steps.items()
                }
                yield
                if self._try(point.moved(moves)):
                    break

    def _numbers(self) -> list[Coordinate]:
        slots = self.top.point.slots
        return [(n, i) for n, i in self._free() if slots[n][i].ordered]
