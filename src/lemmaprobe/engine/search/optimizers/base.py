"""The interface of an optimizer. It sees choices and heights, and nothing of draws or budgets."""

from collections.abc import Callable, Collection, Generator
from random import Random
from typing import NamedTuple

from greenlet import getcurrent, greenlet

from lemmaprobe.engine.instances.choices import Plan
from lemmaprobe.engine.instances.instance import Instance


class Answer(NamedTuple):
    height: float  # -inf where the plan gave no instance
    improved: bool
    best: Instance


Search = Generator[Plan, Answer, None]


class Optimizer:
    def __init__(self, random: Random, noisy: bool, frozen: Collection[str] = ()) -> None:
        """It leaves the `frozen` parameters alone."""
        self.random, self.noisy, self.frozen = random, noisy, frozen

    def search(self, start: Instance) -> Search:
        """Ask by yielding a plan, and be told its answer. It may be closed at any time, and started again."""
        raise NotImplementedError


def driven_by(routine: Callable[[Callable[[Plan], Answer]], object]) -> Search:
    """The search of a routine that wants to call its objective itself, as SciPy's do."""

    def run() -> None:
        routine(caller.switch)

    caller, coroutine = getcurrent(), greenlet(run)
    try:
        plan = coroutine.switch()
        while not coroutine.dead:
            plan = coroutine.switch((yield plan))
    finally:
        if not coroutine.dead:
            coroutine.throw()
