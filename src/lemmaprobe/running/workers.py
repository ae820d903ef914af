"""Worker processes that take one task at a time, so that a death has exactly one cause."""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import NamedTuple, Protocol

from lemmaprobe.errors import UsageError
from lemmaprobe.loading.loader import LoadedClaim, load_file
from lemmaprobe.loading.watch import WATCH
from lemmaprobe.running.tasks import Job, Outcome, Task, perform
from lemmaprobe.threads import load_libraries_single_threaded

POLL_SECONDS = 0.1


class Pool(Protocol):
    def submit(self, task: Task) -> None: ...

    def collect(self) -> list[tuple[Task, Outcome]]:
        """What finishes within a moment."""

    def close(self) -> None: ...


class Place(NamedTuple):
    """Where a worker starts, if not where its parent is."""

    folder: Path
    search_path: list[str]


class Worker:
    """Given loaded claims it is forked, where that is safe, and inherits them. Otherwise it loads its own."""

    def __init__(self, job: Job, loaded: Iterable[LoadedClaim] = (), place: Place | None = None) -> None:
        inherited = list(loaded) if sys.platform == "linux" else []
        context = multiprocessing.get_context("fork" if inherited else "spawn")
        self.connection, far_end = context.Pipe()
        self._process = context.Process(  # type: ignore[attr-defined]
            target=_serve, args=(far_end, job, inherited, place), name="lemmaprobe worker"
        )
        self._process.start()
        far_end.close()

    @property
    def is_alive(self) -> bool:
        return bool(self._process.is_alive())

    def send(self, task: Task) -> None:
        with suppress(OSError):  # `receive` reports the death
            self.connection.send(task)

    def receive(self, timeout: float = 0) -> Outcome | None:
        """The outcome of the task that was sent, or None if it is still running."""
        was_alive = self.is_alive
        with suppress(EOFError, OSError):
            if self.connection.poll(timeout):
                return self.connection.recv()
            if was_alive:
                return None
        self._process.join(1)
        self.stop()
        return Outcome(failure=_describe_death(self._process.exitcode))

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.connection.close()


class LocalPool:
    """Starts workers as they are needed, and replaces those that die."""

    def __init__(self, job: Job, loaded: list[LoadedClaim], size: int) -> None:
        self._job, self._loaded, self._size = job, loaded, size
        self._waiting: deque[Task] = deque()
        self._idle: list[Worker] = []
        self._busy: dict[Worker, Task] = {}

    def start_early(self) -> None:
        self._idle.append(Worker(self._job, self._loaded))

    def submit(self, task: Task) -> None:
        if task.result:  # a comparison completes its claim
            self._waiting.appendleft(task)
        else:
            self._waiting.append(task)

    def collect(self) -> list[tuple[Task, Outcome]]:
        self._dispatch()
        wait([worker.connection for worker in self._busy], POLL_SECONDS)
        finished = []
        for worker in list(self._busy):
            if outcome := worker.receive():
                finished.append((self._busy.pop(worker), outcome))
                self._idle.append(worker)
        return finished

    def close(self) -> None:
        for worker in [*self._busy, *self._idle]:
            worker.stop()
        self._waiting.clear()
        self._busy.clear()
        self._idle.clear()

    def _dispatch(self) -> None:
        self._idle = [worker for worker in self._idle if worker.is_alive]
        while self._waiting and len(self._busy) < self._size:
            worker = self._idle.pop() if self._idle else Worker(self._job, self._loaded)
            self._busy[worker] = self._waiting.popleft()
            worker.send(self._busy[worker])


def _serve(connection: Connection, job: Job, inherited: list[LoadedClaim], place: Place | None) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the controller
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    load_libraries_single_threaded()  # SciPy brings a BLAS of its own, on first use
    WATCH.paused = False
    if place:
        os.chdir(place.folder)
        sys.path[:0] = place.search_path
    claims = {entry.claim.id: entry for entry in inherited}
    folder = os.getcwd()
    with suppress(EOFError, OSError):
        while True:
            task = connection.recv()
            os.chdir(folder)  # the last claim may have moved
            try:
                if task.id not in claims:
                    claims[task.id] = _load(task)
                outcome = perform(task, claims[task.id], job)
            except BaseException as error:
                outcome = Outcome(failure=traceback.format_exception_only(error)[-1].strip())
            with suppress(OSError, ValueError):
                sys.stdout.flush()
            connection.send(outcome)


def _load(task: Task) -> LoadedClaim:
    for entry in load_file(Path(task.path)):
        if entry.claim.id == task.id:
            return entry
    raise UsageError(f"{task.path} no longer defines {task.id!r}")


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _describe_death(code: int) -> str:
    if code >= 0:
        return f"its worker process exited with code {code} before there was a result"
    name = next((known.name for known in signal.Signals if known == -code), f"signal {-code}")
    hint = ": by hand, or for lack of memory" if name == "SIGKILL" else ""
    return f"its worker process was killed by {name}{hint}"
