"""Sending tasks to a Dask cluster. Only `--dask` imports this module."""

import logging
import pickle
import time
import uuid
import warnings
from contextlib import suppress
from queue import Empty, SimpleQueue

from distributed import Client, Future, KilledWorker
from distributed.comm import get_address_host_port
from distributed.versions import VersionMismatchWarning

from lemmaprobe.errors import UsageError
from lemmaprobe.loading.loader import LoadedClaim
from lemmaprobe.running.bundle import Bundle
from lemmaprobe.running.cluster_worker import RunPlugin, build, perform_remotely
from lemmaprobe.running.tasks import COMPARISON, Outcome, Task
from lemmaprobe.running.worker import POLL_SECONDS

_SECONDS_TO_CONNECT = 3
_SECONDS_WITHOUT_WORKERS = 60
_SECONDS_BETWEEN_ROLL_CALLS = 2


class ClusterPool:
    """Dask runs a task again when its worker is lost, and a task's result depends on nothing but the task."""

    def __init__(self, address: str, claims: list[LoadedClaim]) -> None:
        self._address = address
        self._name = f"lemmaprobe-{uuid.uuid4().hex}"
        self._tasks: dict[Future, Task] = {}
        self._finished: SimpleQueue[Future] = SimpleQueue()
        self._submitted = 0
        self._started: set[tuple[str, int]] = set()
        plugin = RunPlugin(Bundle.pack(claims))
        for logger in ("distributed", "distributed.client"):  # their failures are reported here
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        self._client = _connect(address)
        try:
            self._check_workers()
            self._client.subscribe_topic(self._name, lambda event: self._started.add(tuple(event[1])))
            self._client.register_plugin(plugin, name=self._name)
        except BaseException as error:
            self.close()
            if isinstance(error, UsageError) or not isinstance(error, Exception):
                raise
            raise UsageError(f"{address}: the cluster cannot run lemmaprobe: {error!r}") from error
        self._last_roll_call = self._last_worker_seen = time.monotonic()

    @property
    def running(self) -> list[str]:
        return [task.id for task in self._tasks.values() if task.part in self._started]

    def submit(self, task: Task) -> None:
        self._require_scheduler()
        self._submitted += 1
        future = self._client.submit(
            perform_remotely,
            self._name,
            pickle.dumps(task),
            key=f"{self._name}-{self._submitted}",
            priority=1 if task.shard == COMPARISON else -self._submitted,
        )
        self._tasks[future] = task
        future.add_done_callback(self._finished.put)

    def collect(self) -> list[tuple[Task, Outcome]]:
        try:
            future = self._finished.get(timeout=POLL_SECONDS)
        except Empty:
            self._call_roll()
            return []
        if future.status in ("pending", "lost"):  # its worker went, and it is being run again
            future.add_done_callback(self._finished.put)
            return []
        try:
            outcome = future.result(timeout=_SECONDS_BETWEEN_ROLL_CALLS)
        except TimeoutError:
            future.add_done_callback(self._finished.put)
            return []
        except KilledWorker:
            outcome = Outcome(failure="every Dask worker that took it died")
        except Exception as error:  # a claim's own failure is an outcome, so this one is the cluster's
            cause = " ".join(str(error).split())
            raise ConnectionError(f"{self._address}: the cluster stopped working: {cause}") from error
        return [(self._tasks.pop(future), outcome)]

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(Exception):  # whatever state the cluster is in, the report is still to be written
                self._client.cancel(list(self._tasks))
                self._client.unregister_worker_plugin(self._name)
        with suppress(OSError):
            self._client.close(timeout=_SECONDS_TO_CONNECT)

    def _check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_SECONDS_WITHOUT_WORKERS)
        except TimeoutError as error:
            raise UsageError(f"{self._address}: no worker came in {_SECONDS_WITHOUT_WORKERS} s") from error
        for worker, theirs in self._client.run(build).items():
            for part, ours in build().items():
                if theirs.get(part) != ours:
                    raise UsageError(
                        f"worker {worker} has {part} {theirs.get(part)}, and this side has {ours}"
                    )

    def _require_scheduler(self) -> None:
        if self._client.status != "running":
            raise ConnectionError(f"{self._address}: the scheduler was lost")

    def _call_roll(self) -> None:
        now = time.monotonic()
        if now - self._last_roll_call < _SECONDS_BETWEEN_ROLL_CALLS:
            return
        self._last_roll_call = now
        self._require_scheduler()
        with suppress(OSError):
            if self._client.nthreads():
                self._last_worker_seen = now
        if now - self._last_worker_seen > _SECONDS_WITHOUT_WORKERS:
            raise ConnectionError(f"{self._address}: there was no worker for {_SECONDS_WITHOUT_WORKERS} s")


def _connect(address: str) -> Client:
    try:
        host, port = get_address_host_port(address)
        if not host or not 0 < port < 1 << 16:
            raise ValueError(address)
    except (ValueError, NotImplementedError) as error:
        raise UsageError(f"--dask takes an address such as tcp://HOST:8786, not {address!r}") from error
    try:
        # The versions that matter are checked later, and refused in one line.
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise UsageError(f"{address}: no Dask scheduler answers there: {error}") from error
