"""What the user's files held when this process first saw them, and which of them opened which."""

import hashlib
import os
import site
import stat
import sys
import sysconfig
from collections import defaultdict
from contextlib import suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from lemmaprobe.loading.folders import PACKAGE, PAPERS, absolute

_LARGEST_HASHED = 64 << 20  # a larger file is known by its size and times
_READS = frozenset({"open", "sqlite3.connect", "os.listdir", "os.scandir"})
_UNSEEN_INPUT = frozenset({"subprocess.Popen", "os.system", "socket.connect"})
_CACHES = ("__pycache__", ".hypothesis", ".nbi", ".nbc")
_LIBRARIES = tuple(
    os.path.join(folder, "")
    for folder in {
        *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "scripts")),
        *site.getsitepackages(),
        site.getusersitepackages(),
        str(PACKAGE),
        "/proc",
        "/sys",
    }
)


class Snapshot(NamedTuple):
    stamp: tuple[int, ...]
    digest: str
    source: bytes | None = None  # of a Python file


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


@cache
def is_users(filename: str) -> bool:
    """False for Python, the installed libraries and the engine, which are known by their versions."""
    return filename.startswith(str(PAPERS)) or not filename.startswith(("<", *_LIBRARIES))


def loaded_user_files() -> set[Path]:
    names = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    return {absolute(name) for name in names if isinstance(name, str) and is_users(name)}


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return ()
    if stat.S_ISDIR(status.st_mode):
        return (status.st_mode,)
    return status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _take_snapshot(path: Path) -> Snapshot:
    stamp = _stamp(path)
    with suppress(OSError):
        if stamp and stat.S_ISDIR(stamp[0]):
            names = sorted(name for name in os.listdir(path) if name != "__pycache__")
            return Snapshot(stamp, digest_of(os.fsencode("/".join(names))))
        if stamp and stat.S_ISREG(stamp[0]) and stamp[1] <= _LARGEST_HASHED:
            data = path.read_bytes()
            return Snapshot(stamp, digest_of(data), data if path.suffix == ".py" else None)
    return Snapshot(stamp, str(stamp))


class Watch:
    """Audit hooks cannot be removed, so a process has one watch, which `start` clears."""

    def __init__(self) -> None:
        self.started = False
        self.paused = False  # while code runs that is not a claim's
        self.opened: defaultdict[Path, set[Path]] = defaultdict(set)  # by the file whose code opened them
        self.mentioned: dict[Path, set[Path]] = {}  # by the file whose text refers to them
        self.search_path: list[str] = []  # `sys.path` when those were looked up
        self.opaque: set[Path] = set()  # files whose inputs cannot all be seen
        self._snapshots: dict[Path, Snapshot] = {}

    def start(self) -> None:
        self.paused = False
        self.opened.clear()
        self.mentioned.clear()
        self._snapshots.clear()
        self.opaque = loaded_user_files()  # what these read on import went unseen
        if not self.started:
            self.started = True
            sys.addaudithook(self._audit)

    def snapshot(self, path: Path) -> Snapshot:
        if path not in self._snapshots:
            self._snapshots[path] = _take_snapshot(path)
        return self._snapshots[path]

    def has_changed(self, path: Path) -> bool:
        return self.snapshot(path).stamp != _stamp(path)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self.paused:
            return
        if event in _UNSEEN_INPUT:
            if reader := _responsible_file(sys._getframe().f_back, through_imports=False):
                self.opaque.add(reader)
        elif event in _READS and isinstance(arguments[0] or ".", str | bytes | os.PathLike):
            if event == "open" and arguments[2] & os.O_WRONLY:
                return
            name = os.path.abspath(os.fsdecode(arguments[0] or "."))
            if name.endswith(".pyc"):
                with suppress(ValueError):
                    name = source_from_cache(name)
            if not is_users(name) or any(part in name for part in _CACHES):
                return
            if reader := _responsible_file(sys._getframe().f_back, through_imports=name.endswith(".py")):
                self.snapshot(Path(name))
                self.opened[reader].add(Path(name))


def _responsible_file(frame: FrameType | None, through_imports: bool) -> Path | None:
    """The innermost user's file on the stack. What a library reads while it is imported is its own affair."""
    while frame:
        filename = frame.f_code.co_filename
        if is_users(filename):
            return absolute(filename)
        if filename == __file__ or (not through_imports and filename.startswith("<frozen importlib")):
            return None
        frame = frame.f_back
    return None


WATCH = Watch()
