"""How far rounding moves the sides of a claim: it is run again, with its operations rounded at random.

That happens in a child process, so that neither a loop that no longer ends nor a value that the user's code
keeps can outlast it. If the child dies, operators alone are rounded, here.

All the operations of one library call are rounded the same way, so their errors may cancel unseen. Those show
as a zigzag when the arguments move a little.
"""

import gc
import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, NoReturn

import numpy as np

from lemmaprobe.engine.estimators.base import Look
from lemmaprobe.engine.estimators.draws import CountingGenerator
from lemmaprobe.engine.estimators.model import Models
from lemmaprobe.engine.estimators.random_rounding import is_users, random_rounding
from lemmaprobe.engine.estimators.sides import Noise
from lemmaprobe.engine.estimators.trial import first_answer
from lemmaprobe.engine.instances.adapter import hypothesis_context
from lemmaprobe.engine.instances.choices import Plan
from lemmaprobe.engine.instances.guard import Broken, Rejected, SetAside
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.language.intervals import Array

Sides = list[tuple[Array, Array]]  # of each comparison

_PATIENCE, _SLOWDOWN = 1.0, 50  # a run has hung after this many CPU seconds, and this many ordinary runs
_NUDGES = 1e-7 * np.arange(1, 33)  # of each float: enough to round anew, and too little to bend a side
_LONGEST_WAIT = 120  # seconds for a child that uses no CPU, having inherited a held lock


class _Request(NamedTuple):
    choices: Plan
    declared: dict[str, int]  # by address, which a fork keeps: examples may hold what cannot be pickled
    further: dict[str, Any]  # the numbers of a rung that the claim has not declared
    draws: int
    runs: int


class RoundingTest:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._child: tuple[int, Connection] | None = None
        self._may_fork = hasattr(os, "fork")

    @cached_property
    def _fixed(self) -> dict[int, Any]:
        return {id(value): value for row in self._models.claim.fixed_rows for value in row.values()}

    def noise(self, instance: Instance, draws: int, runs: int) -> list[Noise]:
        """For each comparison, the furthest that each entry moved. Every run has the same draws."""
        declared = {name: id(x) for name, x in instance.fixed.items() if id(x) in self._fixed}
        further = {name: x for name, x in instance.fixed.items() if name not in declared}
        request = _Request(instance.choices, declared, further, draws, runs)
        if self._may_fork:
            with suppress(EOFError, OSError):
                _, connection = self._child = self._child or self._fork()
                connection.send(request)
                if connection.poll(_LONGEST_WAIT * runs):
                    return connection.recv()
            self.close()
            self._may_fork = False
        return self._measure(request, calls=False, prepare=lambda seconds: None)

    def zigzag(self, instance: Instance, index: int) -> Noise:
        """Of one computed comparison, along a short line from the instance."""
        claim = self._models.claim
        for way in (1, -1) if instance.floats else ():
            with suppress(Rejected, SetAside, Broken, IndexError, ValueError):  # it may end or change shape
                nearby = (Instance.of(claim, instance.nudged(way * x), fixed=instance.fixed) for x in _NUDGES)
                seen = [self._sides(other, 0)[index] for other in nearby]
                return Noise(*(_zigzag(np.array(side)) for side in zip(*seen, strict=True)))
        return Noise(*np.zeros(2))

    def _sides(self, instance: Instance, draws: int) -> Sides:
        """Point estimates, always from the same draws."""
        with instance.guarded():
            model = self._models.build(instance)
            with hypothesis_context():
                look = first_answer(model, draws, CountingGenerator(np.random.SFC64(0)), 0.5, Look())
            means = {average: estimate.interval.mid for average, estimate in look.of(model).items()}
            return [(np.asarray(c.left.at(means)), np.asarray(c.right.at(means))) for c in model.comparisons]

    def close(self) -> None:
        if self._child:
            (process, connection), self._child = self._child, None
            connection.close()
            os.kill(process, signal.SIGKILL)
            os.waitpid(process, 0)

    def _fork(self) -> tuple[int, Connection]:
        kind = type(cache(id))
        everyones = (x for x in gc.get_referrers(kind) if type(x) is kind)
        caches = [x for x in everyones if is_users(getattr(x, "__module__", ""))]
        near, far = Pipe()
        if not (process := os.fork()):
            near.close()
            self._serve(far, [x.cache_clear for x in caches])
        far.close()
        return process, near

    def _serve(self, connection: Connection, forgetters: list[Callable[[], None]]) -> NoReturn:
        def prepare(seconds: float) -> None:
            signal.setitimer(signal.ITIMER_PROF, _PATIENCE + _SLOWDOWN * seconds if seconds else 0)
            for forget in forgetters:
                forget()

        try:
            gc.freeze()  # or a collection would copy the parent's whole memory
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            signal.signal(signal.SIGPROF, signal.SIG_DFL)
            while True:
                prepare(0)
                connection.send(self._measure(connection.recv(), calls=True, prepare=prepare))
        finally:
            os._exit(0)

    def _measure(self, request: _Request, calls: bool, prepare: Callable[[float], None]) -> list[Noise]:
        def sides() -> Sides:
            fixed = {
                name: self._fixed[address] for name, address in request.declared.items()
            } | request.further
            instance = Instance.of(self._models.claim, request.choices, fixed=fixed)
            return self._sides(instance, request.draws)

        start = time.process_time()
        usual, others = sides(), []
        seconds = time.process_time() - start
        for run in range(request.runs):
            prepare(seconds)
            try:
                with suppress(SetAside, Broken), random_rounding(run, calls):
                    others.append(sides())
            except Rejected:  # only rounding let it meet the hypotheses, so take the sides as equal
                others.append([(right, right) for _, right in usual])
        alike = [other for other in others if len(other) == len(usual)]
        return [
            Noise(*(_furthest(pair[side], [other[index][side] for other in alike]) for side in (0, 1)))
            for index, pair in enumerate(usual)
        ]


def _zigzag(values: Array) -> Array:
    """The second largest bend that is seen both ways. A curve bends one way, and a jump once each way."""
    with np.errstate(invalid="ignore"):
        bends = np.sort(np.nan_to_num(np.diff(values, 2, axis=0), posinf=0, neginf=0), axis=0)
    return np.maximum(np.minimum(-bends[1], bends[-2]), 0)


def _furthest(usual: Array, others: list[Array]) -> Array:
    furthest = np.zeros(usual.shape)
    for other in others:
        with np.errstate(invalid="ignore"), suppress(ValueError):  # a run may give another shape, or NaN
            furthest = np.fmax(furthest, np.abs(other - usual))
    return furthest
