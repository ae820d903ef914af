"""The user's files: which they are, and what they hold."""

import hashlib
import os
import site
import stat
import sysconfig
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from lemmaprobe.loading.folders import PACKAGE, PAPERS

_LARGEST_HASHED = 64 << 20  # a larger file is known by its size and times
_PYTHON = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "scripts")]
_NOT_USERS = (*_PYTHON, *site.getsitepackages(), site.getusersitepackages(), PACKAGE, "/proc", "/sys")
_first_read: dict[Path, bytes] = {}


@cache
def is_users(name: str) -> bool:
    """False for Python, the installed libraries and the engine, which are known by their versions."""
    return name.startswith(str(PAPERS)) or not f"{name}/".startswith(("<", *(f"{f}/" for f in _NOT_USERS)))


def source_of(path: Path) -> bytes:
    """A Python file as it was first read, so that an edit during a run is no part of that run."""
    if path not in _first_read:
        _first_read[path] = path.read_bytes()
    return _first_read[path]


def sources_read() -> dict[Path, bytes]:
    return dict(_first_read)


def reset_sources(known: Mapping[Path, bytes]) -> None:
    _first_read.clear()
    _first_read.update(known)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def digest_at(path: Path) -> str:
    """Of a file's contents or a folder's listing. Empty if there is neither."""
    try:
        if path.suffix == ".py":
            return digest_of(source_of(path))
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            return digest_of(ascii(sorted({*os.listdir(path)} - {"__pycache__"})).encode())
        stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        is_hashed = stat.S_ISREG(status.st_mode) and status.st_size <= _LARGEST_HASHED
        return _digest_of_data(path, stamp) if is_hashed else str(stamp)
    except (OSError, ValueError):
        return ""


@cache
def _digest_of_data(path: Path, stamp: tuple[int, ...]) -> str:
    return digest_of(path.read_bytes())
