"""A climb: an optimizer asks for instances, and is told how high they are, in spite of their noise."""

import math
from collections.abc import Callable
from contextlib import closing, suppress

from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.choices import Fill, Plan
from lemmaprobe.engine.language.intervals import TINY
from lemmaprobe.engine.search.budget import Allowance
from lemmaprobe.engine.search.evaluator import Evaluator
from lemmaprobe.engine.search.heights import NOWHERE, Aim
from lemmaprobe.engine.search.optimizers.base import Answer, Optimizer

HALVING = 4  # times the draws halve the standard error
_APART = 1.5  # standard errors at which two heights are told apart; a wrong step costs little
_AHEAD = 0.4  # standard errors by which a challenger must lead, or a climb would drift on noise
_SAME = 1e-11  # of a height: a smaller lead is rounding
RACES = 6  # one instance gets at most one part in this many of a climb's work


def beats(evaluator: Evaluator, aim: Aim, challenger: Trial, holder: Trial, allowance: float) -> bool:
    """Sample the noisier of the two until they can be told apart, or the difference does not matter."""
    while True:
        new, old = aim(challenger), aim(holder)
        noise, lead = math.hypot(new.error, old.error), new.value - old.value
        noisier, height = (challenger, new) if new.error > old.error else (holder, old)
        close = abs(lead) < _APART * noise and height.error > height.precision
        if not (close and evaluator.grow(noisier, HALVING * noisier.draws, allowance)):
            ahead = old == NOWHERE != new or lead > _AHEAD * noise + _SAME * abs(old.value) + TINY
            return ahead and evaluator.stands(challenger)


class Climb:
    def __init__(
        self, evaluator: Evaluator, start: Trial, aim: Aim, fill: Fill, race: float, afford: float = math.inf
    ) -> None:
        """`race` is the most work for one instance, and one that costs more than `afford` is passed over."""
        self.top, self.aim = start, aim
        self._evaluator, self._fill, self._race, self._afford = evaluator, fill, race, afford

    def run(
        self,
        optimizer: Optimizer,
        allowance: Allowance,
        until: Callable[[Trial], bool] = lambda _: False,
        prepare: Callable[[Trial], None] = lambda _: None,
    ) -> Trial:
        """Each new instance is prepared before it is compared."""
        race = min(self._race, allowance.work / RACES)
        self._inside = self._evaluator.interior(self.top.instance, optimizer.random)
        with closing(optimizer.search(self.top.instance)) as search, suppress(StopIteration):
            plan = next(search)
            while not allowance.is_spent and not until(self.top):
                plan = search.send(self._answer(plan, race, prepare))
        return self.top

    def _answer(self, plan: Plan, race: float, prepare: Callable[[Trial], None]) -> Answer:
        holder = self.top
        trial = self._evaluator.trial(plan, self._fill, holder.instance.fixed, self._afford)
        trial = trial or self._evaluator.at_edge(plan, self._inside, self._afford)
        if trial and trial is not holder:
            prepare(trial)
        if trial and trial is not holder and beats(self._evaluator, self.aim, trial, holder, race):
            self.top = trial
        return Answer(
            (self.aim(trial) if trial else NOWHERE).value, self.top is not holder, self.top.instance
        )
