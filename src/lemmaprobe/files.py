"""Writing files, and replacing none but our own. A failure is a one-line `UsageError`."""

import os
import re
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lemmaprobe.errors import UsageError


@contextmanager
def refusing(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"{failure}: {error.strerror}") from error


def prepare_folder(folder: Path) -> None:
    """Refuse a folder that cannot be written before any time is spent."""
    with refusing(f"cannot write to {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def require_ours(path: Path, signature: str) -> None:
    """Refuse whatever is at `path`, unless it is a file whose text starts with a match of `signature`."""
    if os.path.lexists(path):
        with refusing(f"cannot write {path}"):
            text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
        if not re.match(signature, text, re.DOTALL):
            raise UsageError(
                f"{path} is not lemmaprobe's output of that kind, so it is not replaced: pass another --out"
            )


def replace_ours(path: Path, text: str, signature: str) -> None:
    require_ours(path, signature)
    write_atomically(path.resolve() if os.path.islink(path) else path, text)


def write_atomically(path: Path, text: str) -> None:
    """A reader sees the old text or the new one, never a part."""
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    with refusing(f"cannot write {path}"):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
