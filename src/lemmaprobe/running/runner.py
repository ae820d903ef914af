"""Running a selection to its end, or to an interruption."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sized
from contextlib import ExitStack, closing, contextmanager
from typing import Protocol, TypeVar

from lemmaprobe.loading.loader import Selection
from lemmaprobe.results import Results
from lemmaprobe.running.pool import LocalPool, Pool
from lemmaprobe.running.progress import Progress
from lemmaprobe.running.run import Run
from lemmaprobe.running.store import Store
from lemmaprobe.running.summary import summarize
from lemmaprobe.running.tasks import Job

End = TypeVar("End")


class Work(Protocol):
    left: dict[tuple[str, int], float | None]  # the tasks without an outcome, and what each cost last time

    def advance(self, pool: Pool, interruptions: Sized = ()) -> None: ...


def run_claims(
    selection: Selection, job: Job, store: Store, reuse: bool, jobs: int | None, dask: str | None = None
) -> Results:
    """Check the selected claims, and compare them with the job's reference. No report is written.

    Ctrl-C raises nothing: the results then list the claims that are `unfinished`.
    """
    run = Run(selection.claims, job, store, reuse)
    return drive(run, selection, jobs, dask, lambda: summarize(selection, job, run.results, run.findings))


def drive(
    run: Work, selection: Selection, jobs: int | None, dask: str | None, conclude: Callable[[], End]
) -> End:
    """Advance until nothing is left, or to an interruption; then conclude, whatever signal comes."""
    with ExitStack() as stack:
        pool = stack.enter_context(closing(_open_pool(selection, jobs, dask)))
        progress = stack.enter_context(closing(Progress(run.left)))
        with interruptions_deferred() as interruptions:
            try:
                while run.left and not interruptions:
                    run.advance(pool, interruptions)
                    progress.update(run.left, pool.running)
            except ConnectionError as error:
                print(f"lemmaprobe: {error}", file=sys.stderr)
            stack.close()
            return conclude()


@contextmanager
def interruptions_deferred() -> Iterator[list[int]]:
    """Turn Ctrl-C and SIGTERM into entries of a list, so that they never cut a step in two."""
    received: list[int] = []
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                previous = signal.signal(number, lambda number, _: received.append(number))
                stack.callback(signal.signal, number, previous)
        yield received


def _open_pool(selection: Selection, jobs: int | None, dask: str | None) -> Pool:
    if dask is None:
        return LocalPool(jobs)
    from lemmaprobe.running.cluster import ClusterPool

    return ClusterPool(dask, selection.claims)
