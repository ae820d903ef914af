"""What runs inside a Dask worker. Claims run in child processes, which a crash or a thread cannot mix up."""

import multiprocessing
import shutil
import tempfile
import threading
from pathlib import Path
from typing import Any, cast

import distributed
import msgspec

from lemmaprobe.errors import UsageError
from lemmaprobe.running.bundle import Bundle, mirrored
from lemmaprobe.running.environment import LIBRARIES, engine_digest, versions
from lemmaprobe.running.tasks import Job, Outcome, Task
from lemmaprobe.running.workers import POLL_SECONDS, Worker

_STARTING = threading.Lock()


def build() -> dict[str, str]:
    """What must agree on both sides for one seed to give one result."""
    return {name: versions()[name] for name in LIBRARIES} | {"lemmaprobe source": engine_digest()}


def perform_remotely(run_name: str, task: dict[str, Any]) -> Outcome:
    plugin = cast(RunPlugin, distributed.get_worker().plugins[run_name])
    return plugin.perform(Task(**task))


class RunPlugin(distributed.WorkerPlugin):
    """One run's files and child processes, on each worker that is there or joins later."""

    def __init__(self, job: Job, bundle: Bundle) -> None:
        self._job, self._bundle, self._build = job, bundle, build()

    def setup(self, worker: distributed.Worker) -> None:
        self._root = Path(tempfile.mkdtemp(prefix="lemmaprobe-", dir=worker.local_directory)).resolve()
        self._place = self._bundle.unpack(self._root)
        self._idle: list[Worker] = []
        self._closed = False

    def teardown(self, worker: distributed.Worker) -> None:
        with _STARTING:
            self._closed = True
            while self._idle:
                self._idle.pop().stop()
        shutil.rmtree(self._root, ignore_errors=True)

    def perform(self, task: Task) -> Outcome:
        if build() != self._build:
            raise UsageError(f"a worker joined with other versions: {build()}")
        child = self._take_child()
        child.send(task._replace(path=str(mirrored(task.path, self._root))))
        outcome = None
        while outcome is None and not self._closed:
            outcome = child.receive(POLL_SECONDS)
        with _STARTING:
            if outcome is None or self._closed:
                child.stop()
                raise distributed.Reschedule
            self._idle.append(child)
        if outcome.inputs is None:
            return outcome
        inputs = {name.removeprefix(str(self._root)): digest for name, digest in outcome.inputs.items()}
        return msgspec.structs.replace(outcome, inputs=inputs)

    def _take_child(self) -> Worker:
        with _STARTING:
            while self._idle:
                if (child := self._idle.pop()).is_alive:
                    return child
            # A daemon may not have children, lest they outlive it. Ours exit with their parent.
            process = multiprocessing.current_process()
            was_daemon, process.daemon = process.daemon, False
            try:
                return Worker(self._job, place=self._place)
            finally:
                process.daemon = was_daemon
