"""A worker process. It imports each task's file afresh, and so sees all that the task reads."""

import os
import sys
import threading
import time
import traceback
from contextlib import chdir, suppress
from multiprocessing.connection import Connection

from lemmaprobe.errors import UsageError
from lemmaprobe.loading.importer import reading_sources, start_afresh
from lemmaprobe.loading.loader import load_file
from lemmaprobe.running.tasks import Outcome, Task
from lemmaprobe.running.watch import Watch

POLL_SECONDS = 0.1


def serve(connection: Connection) -> None:
    threading.Thread(target=_exit_with_parent, args=[os.getppid()], daemon=True).start()
    watch = Watch()
    with suppress(EOFError, OSError), reading_sources():
        while True:
            task, sources = connection.recv()
            start_afresh(sources)
            with chdir("."):
                connection.send(_perform(task, watch))


def _perform(task: Task, watch: Watch) -> Outcome:
    watch.clear()
    start = time.process_time()
    try:
        claims = {entry.claim.id: entry.claim for entry in load_file(task.path)}
        if task.id not in claims:
            raise UsageError(f"{task.path} no longer defines {task.id!r}")
        value = task.work(claims[task.id])
        sys.stdout.flush()
    except BaseException as error:
        return Outcome(failure=traceback.format_exception_only(error)[-1].strip())
    return Outcome(value, seen=dict(watch.seen), saw_all=watch.saw_all, seconds=time.process_time() - start)


def _exit_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(POLL_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
