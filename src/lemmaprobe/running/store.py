"""Finished tasks on disk, for `--changed` and for resuming a deep run. Deleting the folder is safe."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import msgspec

from lemmaprobe.files import write_atomically
from lemmaprobe.loading.loader import LoadedClaim, Selection
from lemmaprobe.loading.watch import digest_of
from lemmaprobe.regression import Reference
from lemmaprobe.results import Results
from lemmaprobe.running import inputs
from lemmaprobe.running.environment import environment_digest
from lemmaprobe.running.tasks import Job, Outcome, Task

FOLDER_NAME = ".lemmaprobe_cache"
_SETTINGS_KEPT = 8  # for each budget


class _Entry(msgspec.Struct):
    key: str
    outcome: Outcome


class _Timing(msgspec.Struct):
    seconds: float


class _TimedEntry(msgspec.Struct):
    outcome: _Timing


class Store:
    """A folder for each choice of settings, with the latest outcome of each task."""

    def __init__(self, out: Path, job: Job) -> None:
        self._job = job
        self._root = out.absolute() / FOLDER_NAME
        self._folder = self._root / f"{job.settings.budget}-{digest_of(repr(job.settings).encode())}"
        self._context = [environment_digest(), os.getcwd()]
        self._newest_first: list[Path] = []
        with suppress(OSError):
            write_atomically(self._root / ".gitignore", "*\n")
            self._folder.mkdir(exist_ok=True)
            self._folder.touch()
            self._newest_first = sorted(self._root.glob("*-*"), key=os.path.getmtime, reverse=True)
            alike = [folder for folder in self._newest_first if folder.match(f"{job.settings.budget}-*")]
            for folder in alike[_SETTINGS_KEPT:]:
                shutil.rmtree(folder)

    def get(self, task: Task, entry: LoadedClaim) -> Outcome | None:
        with suppress(OSError, ValueError, msgspec.DecodeError):
            stored = msgspec.json.decode(
                (self._folder / _file_name(task.path, task.part)).read_bytes(), type=_Entry
            )
            recorded = stored.outcome.inputs
            if stored.key == self._key(task) and recorded and inputs.are_current(recorded, entry):
                return stored.outcome
        return None

    def put(self, task: Task, outcome: Outcome) -> None:
        with suppress(OSError, UnicodeError):  # what cannot be kept is run again
            text = msgspec.json.encode(_Entry(self._key(task), outcome)).decode()
            write_atomically(self._folder / _file_name(task.path, task.part), text)

    def cost(self, entry: LoadedClaim, part: tuple[str, int]) -> float | None:
        """The CPU seconds that the task took last, with these settings if it has had them."""
        for folder in self._newest_first:
            with suppress(OSError, ValueError, msgspec.DecodeError):
                stored = (folder / _file_name(str(entry.path), part)).read_bytes()
                return msgspec.json.decode(stored, type=_TimedEntry).outcome.seconds
        return None

    def _key(self, task: Task) -> str:
        compared = None
        if task.result and (reference := self._job.reference):
            result = msgspec.structs.replace(task.result, reused=False)
            compared = [reference.baseline_path, reference.pinned(task.id), result]
        return digest_of(msgspec.json.encode([self._context, compared]))


def remember_pin(selection: Selection, results: Results, reference: Reference, out: Path) -> None:
    """A claim that has just been pinned has no findings, so `--changed` need not replay it to learn that."""
    store = Store(out, Job(results.settings, reference))
    entries = {entry.claim.id: entry for entry in selection.claims}
    for result in results.claims:
        task = Task(result.id, str(entries[result.id].path))
        if reference.pinned(result.id) and (outcome := store.get(task, entries[result.id])):
            store.put(task._replace(result=result), Outcome(inputs=outcome.inputs))


def _file_name(path: str, part: tuple[str, int]) -> str:
    return f"{digest_of(ascii([path, part]).encode())}.json"
