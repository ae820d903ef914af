"""The user's files, packed for a machine that shares no file system with this one."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from lemmaprobe.errors import UsageError
from lemmaprobe.loading import folders
from lemmaprobe.loading.loader import LoadedClaim
from lemmaprobe.loading.watch import is_users
from lemmaprobe.running.inputs import reachable
from lemmaprobe.running.workers import Place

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
        sources = {entry.path for entry in claims}
        paths = {path for source in sources for path in reachable(source)}
        for root in filter(None, set(map(folders.enclosing_folder, sources))):
            paths.update(folders.files_under(root))
        sizes = {path: path.stat().st_size for path in paths if path.is_file()}
        if sum(sizes.values()) > LARGEST_BUNDLE:
            largest = folders.display_name(max(sizes, key=sizes.__getitem__))
            raise UsageError(
                f"{largest}: with it, the claims' files exceed the {LARGEST_BUNDLE >> 20} MB sent"
            )
        try:
            files = {str(path): path.read_bytes() for path in sizes}
        except OSError as error:
            raise UsageError(f"{error.filename}: cannot be read: {error.strerror}") from error
        search_path = [os.path.abspath(entry) for entry in sys.path]
        return cls(files, os.getcwd(), [entry for entry in search_path if is_users(os.path.join(entry, ""))])

    def unpack(self, root: Path) -> Place:
        for name, contents in self.files.items():
            mirrored(name, root).parent.mkdir(parents=True, exist_ok=True)
            mirrored(name, root).write_bytes(contents)
        folder = mirrored(self.folder, root)
        folder.mkdir(parents=True, exist_ok=True)
        return Place(folder, [str(mirrored(entry, root)) for entry in self.search_path])


def mirrored(name: str, root: Path) -> Path:
    return root.joinpath(*Path(name).parts[1:])
