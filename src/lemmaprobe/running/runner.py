"""Running a selection to its end, or to an interruption."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from lemmaprobe.loading.loader import Selection
from lemmaprobe.regression import Reference
from lemmaprobe.results import Results
from lemmaprobe.running.environment import usable_cores
from lemmaprobe.running.progress import Progress
from lemmaprobe.running.run import Run
from lemmaprobe.running.store import Store
from lemmaprobe.running.summary import summarize
from lemmaprobe.running.tasks import Job
from lemmaprobe.running.workers import LocalPool, Pool
from lemmaprobe.settings import Settings


def run_claims(
    selection: Selection,
    settings: Settings,
    *,
    jobs: int | None = None,
    reference: Reference | None = None,
    out: Path | None = None,
    reuse: bool = False,
    dask: str | None = None,
) -> Results:
    """Check the selected claims, and compare them with `reference` if it is given. No report is written.

    Finished shards are kept under `out`, and `reuse` takes those that are still valid from there.
    Ctrl-C raises nothing: the results then list the claims that are `unfinished`.
    """
    job = Job(settings, reference)
    run = Run(selection.claims, job, Store(out, job) if out else None, reuse)
    with ExitStack() as stack:
        pool = stack.enter_context(closing(_open_pool(selection, job, jobs, dask)))
        progress = stack.enter_context(closing(Progress(run.left)))
        with interruptions_deferred() as interruptions:
            try:
                while not run.is_finished and not interruptions:
                    run.advance(pool, interruptions)
                    progress.update(run.left)
            except ConnectionError as error:
                print(f"lemmaprobe: {error}", file=sys.stderr)
            stack.close()
            return summarize(selection, settings, reference, run.results, run.findings)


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


def _open_pool(selection: Selection, job: Job, jobs: int | None, dask: str | None) -> Pool:
    if dask is None:
        return LocalPool(job, selection.claims, jobs or usable_cores())
    from lemmaprobe.running.cluster import ClusterPool

    return ClusterPool(dask, job, selection.claims)
