"""The user's files, packed for a machine that shares no file system with this one."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from lemmaprobe import Claim
from lemmaprobe.errors import UsageError
from lemmaprobe.loading import folders
from lemmaprobe.loading.importer import NEVER_NEARBY, modules_called
from lemmaprobe.loading.loader import LoadedClaim
from lemmaprobe.loading.sources import is_users, source_of
from lemmaprobe.running.inputs import files_named_in, outline_of
from lemmaprobe.running.pool import Place, perform_all
from lemmaprobe.running.tasks import Task

LARGEST_BUNDLE = 256 << 20


@dataclass(frozen=True)
class Bundle:
    """Paths are the sender's absolute ones. The receiver rebuilds that tree under a root of its own."""

    files: dict[str, bytes]
    folder: str
    search_path: list[str]

    @classmethod
    def pack(cls, claims: list[LoadedClaim]) -> Self:
        """All of `lemma_checks`, and whatever else the claims are known to import or read."""
        only_import = {entry.path: Task(entry.claim.id, entry.path, _search_path) for entry in claims}
        outcomes = perform_all(only_import.values()).values()
        seen = {Path(name) for outcome in outcomes for name in outcome.seen if not name.startswith("$")}
        searched = {folder for outcome in outcomes for folder in outcome.value or ()}
        waiting = {*only_import, *seen}
        paths: set[Path] = set()
        while waiting:
            paths.add(path := waiting.pop())
            if path.suffix == ".py" and os.path.isfile(path):
                waiting |= {*_may_import(path, searched), *files_named_in(path)} - paths
        for root in filter(None, set(map(folders.enclosing_folder, only_import))):
            paths.update(folders.files_under(root))
        sizes = {path: path.stat().st_size for path in paths if os.path.isfile(path)}
        if sum(sizes.values()) > LARGEST_BUNDLE:
            largest = folders.display_name(max(sizes, key=sizes.__getitem__))
            raise UsageError(
                f"{largest}: with it, the claims' files exceed the {LARGEST_BUNDLE >> 20} MB sent"
            )
        try:
            files = {str(path): path.read_bytes() for path in sizes}
        except OSError as error:
            raise UsageError(f"{error.filename}: cannot be read: {error.strerror}") from error
        return cls(files, os.getcwd(), _search_path())

    def unpack(self, root: Path) -> Place:
        for name, contents in self.files.items():
            mirrored(name, root).parent.mkdir(parents=True, exist_ok=True)
            mirrored(name, root).write_bytes(contents)
        folder = mirrored(self.folder, root)
        folder.mkdir(parents=True, exist_ok=True)
        search_path = [str(mirrored(entry, root)) for entry in self.search_path]
        return Place(folder, [*search_path, *Place.here().search_path], dict(os.environ), {})


def _search_path(claim: Claim | None = None) -> list[str]:
    """As a task's work, it includes what the claim's file has added."""
    return list(filter(is_users, map(os.path.abspath, sys.path)))


def _may_import(file: Path, search_path: set[str]) -> Iterator[Path]:
    """Also from inside a function, which importing the file does not show."""
    root = folders.enclosing_folder(file)
    anywhere = [file.parent, *([root.parent] if root else []), Path.cwd(), *map(Path, search_path)]
    for dots, name in outline_of(source_of(file)).imports:
        searched = file.parents[dots - 1 : dots] if dots else [] if name in NEVER_NEARBY else anywhere
        for found in modules_called(name, searched):
            files = folders.files_under(found) if found.is_dir() else [found]
            yield from (path for path in files if path.suffix == ".py")


def mirrored(name: Path | str, root: Path) -> Path:
    return root.joinpath(*Path(name).parts[1:])
