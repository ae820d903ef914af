"""The engine and libraries that a result came from."""

import math
import os
import platform
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from lemmaprobe.loading.folders import PACKAGE, PAPERS
from lemmaprobe.loading.sources import digest_of, is_users

LIBRARIES = ("lemmaprobe", "hypothesis", "numba", "numpy", "scipy")


@cache
def versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES} | {"python": platform.python_version()}


@cache
def engine_digest() -> str:
    sources = sorted(path for path in PACKAGE.rglob("*.py") if not path.is_relative_to(PAPERS))
    return digest_of(b"\0".join(path.read_bytes() for path in sources))


def environment_digest() -> str:
    """Covers the current folder, the search path and, by its metadata folder's name, each distribution."""
    installed: set[str] = set()
    for folder in sys.path:
        with suppress(OSError):
            installed.update(name for name in os.listdir(folder) if name.endswith(".dist-info"))
    searched = dict.fromkeys(filter(is_users, map(os.path.abspath, [".", *sys.path])))
    folders = [folder for folder in searched if os.path.exists(folder) and folder != str(PACKAGE.parent)]
    return digest_of(
        ascii([engine_digest(), sys.version, platform.machine(), sorted(installed), folders]).encode()
    )


def current_commit() -> str | None:
    command = ["git", "rev-parse", "--verify", "--quiet", "HEAD"]
    with suppress(OSError, subprocess.SubprocessError):
        return subprocess.run(command, capture_output=True, text=True, timeout=5).stdout.strip() or None
    return None


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # a container may see many cores and be allowed few
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores, math.ceil(quota / period))
    return cores
