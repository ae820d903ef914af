"""Seeing what a task reads. An audit hook cannot be removed, so only a task's own process has one."""

import os
import sys
import threading
from pathlib import Path
from types import FrameType
from typing import Any

from lemmaprobe.loading.importer import LOOKED_FOR
from lemmaprobe.loading.sources import digest_at, digest_of, is_users

_READS = frozenset({"open", "sqlite3.connect", "ctypes.dlopen", "os.listdir", "os.scandir", LOOKED_FOR})
_UNSEEN_INPUT = frozenset({"subprocess.Popen", "os.system", "os.fork", "os.posix_spawn", "socket.connect"})
_CACHES = ("__pycache__", ".hypothesis", ".nbi", ".nbc")


class Watch:
    def __init__(self) -> None:
        self.seen = {
            f"${name}": digest_of(value.encode(errors="replace")) for name, value in os.environ.items()
        }
        self._had_unseen_input = False
        sys.addaudithook(self._audit)

    @property
    def saw_all(self) -> bool:
        files = [name for name in self.seen if not name.startswith("$")]
        return not self._had_unseen_input and all(digest_at(Path(name)) == self.seen[name] for name in files)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec" and os.path.isfile(name := getattr(arguments[0], "co_filename", "")):
            self._note(name)
        elif event == "import" and arguments[1]:  # a compiled module
            self._note(arguments[1])
        elif event in _UNSEEN_INPUT and _is_for_user(sys._getframe().f_back):
            self._had_unseen_input = True
        elif event in _READS and (caller := sys._getframe().f_back):
            is_listing = event in ("os.listdir", "os.scandir")
            if (event == "open" and arguments[2] & os.O_WRONLY) or not _is_for_user(caller):
                return
            if not (is_listing and "importlib" in caller.f_code.co_filename):
                self._note(arguments[0] or ("." if is_listing else None))

    def _note(self, file: object) -> None:
        if isinstance(file, str | bytes | os.PathLike):
            name = os.path.abspath(os.fsdecode(file))
            if name not in self.seen and is_users(name) and not any(part in name for part in _CACHES):
                self.seen[name] = ""  # taking the digest is a read too
                self.seen[name] = digest_at(Path(name))


def _is_for_user(frame: FrameType | None) -> bool:
    """What the engine does, or a library while it is imported, is its own affair."""
    while frame:
        if is_users(frame.f_code.co_filename):
            return True
        if frame.f_code.co_name == "<module>":
            return False
        frame = frame.f_back
    return threading.current_thread() is not threading.main_thread()
