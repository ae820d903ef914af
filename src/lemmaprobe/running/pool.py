"""Workers that take one task at a time, so that a death has exactly one cause."""

import os
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Iterable
from contextlib import closing, suppress
from multiprocessing.connection import Pipe, wait
from pathlib import Path
from typing import NamedTuple, Protocol, Self

from lemmaprobe.loading.sources import sources_read
from lemmaprobe.running import worker
from lemmaprobe.running.environment import usable_cores
from lemmaprobe.running.tasks import COMPARISON, Outcome, Task
from lemmaprobe.running.worker import POLL_SECONDS, describe_death
from lemmaprobe.threads import SINGLE_THREADED

# The order of a set must not vary between workers, and Numba's OpenMP threads do not survive a fork.
_VARIABLES = SINGLE_THREADED | {"PYTHONHASHSEED": "0", "NUMBA_THREADING_LAYER": "forksafe"}


class Pool(Protocol):
    @property
    def running(self) -> list[str]:
        """The ids of the claims that are being worked on."""

    def submit(self, task: Task) -> None: ...

    def collect(self) -> list[tuple[Task, Outcome]]:
        """What finishes within a moment."""

    def close(self) -> None: ...


class Place(NamedTuple):
    """What a worker starts from."""

    folder: Path
    search_path: list[str]
    variables: dict[str, str]
    sources: dict[Path, bytes]

    @classmethod
    def here(cls) -> Self:
        return cls(Path.cwd(), list(map(os.path.abspath, sys.path)), dict(os.environ), sources_read())


class _Worker:
    """A new interpreter, which inherits nothing but its place and gets no signal from the terminal."""

    def __init__(self, place: Place) -> None:
        self.connection, far_end = Pipe()
        with far_end:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", worker.__name__, str(far_end.fileno())],
                stdin=subprocess.DEVNULL,
                cwd=place.folder,
                env=place.variables | _VARIABLES | {"PYTHONPATH": os.pathsep.join(place.search_path)},
                pass_fds=[far_end.fileno()],
                start_new_session=True,
            )
        self._unsent: list[object] = [place.sources]

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, task: Task) -> None:
        with suppress(OSError):  # `receive` reports the death
            for message in (*self._unsent, task):
                self.connection.send(message)
        self._unsent = []

    def receive(self) -> Outcome | None:
        """The outcome of the task that was sent, or None if it is still running."""
        was_alive = self.is_alive
        with suppress(EOFError, OSError):
            if self.connection.poll():
                return self.connection.recv()
            if was_alive:
                return None
        self.stop()
        return Outcome(failure=describe_death(self._process.returncode))

    def stop(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self.connection.close()


class LocalPool:
    """Starts workers as they are needed, and replaces those that die."""

    def __init__(self, size: int | None, place: Place | None = None) -> None:
        self._place, self._size = place or Place.here(), size or usable_cores()
        self._waiting: deque[Task] = deque()
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, Task] = {}

    @property
    def running(self) -> list[str]:
        return [task.id for task in self._busy.values()]

    def submit(self, task: Task) -> None:
        if task.shard == COMPARISON:  # it completes its claim
            self._waiting.appendleft(task)
        else:
            self._waiting.append(task)

    def collect(self) -> list[tuple[Task, Outcome]]:
        self._dispatch()
        wait([worker.connection for worker in self._busy], POLL_SECONDS)
        finished = []
        for busy in list(self._busy):
            if outcome := busy.receive():
                finished.append((self._busy.pop(busy), outcome))
                self._idle.append(busy)
        return finished

    def close(self) -> None:
        for each in [*self._busy, *self._idle]:
            each.stop()
        self._waiting, self._busy, self._idle = deque(), {}, []

    def _dispatch(self) -> None:
        self._idle = [idle for idle in self._idle if idle.is_alive]
        wanted = min(len(self._waiting), self._size - len(self._busy))
        self._idle += [
            _Worker(self._place) for _ in range(wanted - len(self._idle))
        ]  # they start side by side
        for _ in range(wanted):
            self._busy[taker := self._idle.pop()] = self._waiting.popleft()
            taker.send(self._busy[taker])


def perform_all(tasks: Iterable[Task], size: int | None = None) -> dict[str, Outcome]:
    """The outcomes, by claim."""
    by_claim, outcomes = {task.id: task for task in tasks}, dict[str, Outcome]()
    with closing(LocalPool(size)) as pool:
        for task in by_claim.values():
            pool.submit(task)
        while len(outcomes) < len(by_claim):
            outcomes |= {task.id: outcome for task, outcome in pool.collect()}
    return outcomes
