"""Finished tasks on disk, for `--changed` and for resuming a deep run. Deleting the folder is safe."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from lemmaprobe.errors import UsageError
from lemmaprobe.files import write_atomically
from lemmaprobe.loading.loader import LoadedClaim
from lemmaprobe.loading.sources import digest_of
from lemmaprobe.mutants import Mutants
from lemmaprobe.results import ClaimResult, Finding
from lemmaprobe.running.environment import environment_digest
from lemmaprobe.running.inputs import Inputs, current, record
from lemmaprobe.running.tasks import MUTATION, Job, Outcome, Task
from lemmaprobe.settings import Settings

FOLDER_NAME = ".lemmaprobe_cache"
_SETTINGS_KEPT = 8  # for each budget


class _Entry(msgspec.Struct):
    key: str
    value: ClaimResult | list[Finding] | None
    inputs: Inputs | None  # None if the value must not be reused
    seconds: float
    mutants: Mutants | None = None  # in place of the value


class Store:
    """A folder for each choice of settings, with the latest outcome of each task."""

    def __init__(self, out: Path, settings: Settings) -> None:
        root = out.absolute() / FOLDER_NAME
        self._folder = root / f"{settings.budget}-{digest_of(repr(settings).encode())}"
        self._context = environment_digest().encode()
        self._newest_first: list[Path] = []
        with suppress(OSError, UsageError):
            write_atomically(root / ".gitignore", "*\n")
            self._folder.mkdir(exist_ok=True)
            self._folder.touch()
            self._newest_first = sorted(root.glob("*-*"), key=os.path.getmtime, reverse=True)
            alike = [folder for folder in self._newest_first if folder.match(f"{settings.budget}-*")]
            for folder in alike[_SETTINGS_KEPT:]:
                shutil.rmtree(folder)

    def get(self, task: Task, entry: LoadedClaim) -> Outcome | None:
        stored = self._valid(task, entry)
        return Outcome(stored.mutants or stored.value) if stored else None

    def put(self, task: Task, entry: LoadedClaim, outcome: Outcome) -> None:
        # An error may have a passing cause, such as a full memory.
        judged = getattr(outcome.value, "claims", [outcome.value])
        is_reusable = outcome.saw_all and all(getattr(each, "verdict", "") != "error" for each in judged)
        recorded = record(outcome.seen, entry) if is_reusable else None
        self._write(task, outcome.value, recorded, outcome.seconds)

    def remember_pin(self, job: Job, entry: LoadedClaim, result: ClaimResult) -> None:
        """A claim that was just pinned has no findings, so `--changed` need not replay it to learn that."""
        if stored := self._valid(job.shard(entry, 0), entry):
            self._write(job.comparison(entry, result), [], stored.inputs, 0.0)

    def cost(self, entry: LoadedClaim, part: tuple[str, int]) -> float | None:
        """The CPU seconds that the task took last, with these settings if it has had them."""
        entries = (_read(folder / _file_name(entry.path, part)) for folder in self._newest_first)
        return next((stored.seconds for stored in entries if stored), None)

    def _valid(self, task: Task, entry: LoadedClaim) -> _Entry | None:
        stored = _read(self._folder / _file_name(task.path, task.part))
        if stored and stored.inputs and stored.key == digest_of(self._context + task.basis):
            return stored if stored.inputs == current(stored.inputs, entry) else None
        return None

    def _write(self, task: Task, value: Any, recorded: Inputs | None, seconds: float) -> None:
        value, mutants = (None, value) if task.shard == MUTATION else (value, None)
        with suppress(UsageError, UnicodeError):  # what cannot be kept is run again
            text = msgspec.json.encode(
                _Entry(digest_of(self._context + task.basis), value, recorded, seconds, mutants)
            )
            write_atomically(self._folder / _file_name(task.path, task.part), text.decode())


def _read(path: Path) -> _Entry | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Entry)
    except (OSError, ValueError, msgspec.DecodeError):
        return None


def _file_name(path: Path, part: tuple[str, int]) -> str:
    return f"{digest_of(ascii([str(path), part]).encode())}.json"
