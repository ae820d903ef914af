"""What runs inside a Dask worker. Claims run in child processes, which a crash or a thread cannot mix up."""

import pickle
import shutil
import tempfile
import threading
from dataclasses import replace
from pathlib import Path
from typing import cast

import distributed

from lemmaprobe.errors import UsageError
from lemmaprobe.running.bundle import Bundle, mirrored
from lemmaprobe.running.environment import LIBRARIES, engine_digest, versions
from lemmaprobe.running.pool import LocalPool
from lemmaprobe.running.tasks import Outcome, Task

_IDLE = threading.Lock()


def build() -> dict[str, str]:
    """What must agree on both sides for one seed to give one result."""
    python = ".".join(versions()["python"].split(".")[:2])
    return {
        "Python": python,
        **{name: versions()[name] for name in LIBRARIES},
        "lemmaprobe source": engine_digest(),
    }


def perform_remotely(run_name: str, pickled: bytes) -> Outcome:
    worker, task = distributed.get_worker(), pickle.loads(pickled)
    worker.log_event(run_name, task.part)
    return cast(RunPlugin, worker.plugins[run_name]).perform(task)


class RunPlugin(distributed.WorkerPlugin):
    """One run's files and child processes, on each worker that is there or joins later."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle, self._build = bundle, build()

    def setup(self, worker: distributed.Worker) -> None:
        self._root = Path(tempfile.mkdtemp(prefix="lemmaprobe-", dir=worker.local_directory)).resolve()
        self._place = self._bundle.unpack(self._root)
        self._idle: list[LocalPool] = []
        self._closed = False

    def teardown(self, worker: distributed.Worker) -> None:
        with _IDLE:
            self._closed = True
            while self._idle:
                self._idle.pop().close()
        shutil.rmtree(self._root, ignore_errors=True)

    def perform(self, task: Task) -> Outcome:
        if build() != self._build:
            raise UsageError(f"a worker joined with other versions: {build()}")
        with _IDLE:
            pool = self._idle.pop() if self._idle else LocalPool(1, self._place)
        pool.submit(replace(task, path=mirrored(task.path, self._root)))
        while not (finished := pool.collect()) and not self._closed:
            pass
        with _IDLE:
            if self._closed:
                pool.close()
                raise distributed.Reschedule
            self._idle.append(pool)
        ((_, outcome),) = finished
        seen = {name.removeprefix(str(self._root)): digest for name, digest in outcome.seen.items()}
        return replace(outcome, seen=seen)
