"""Writing files. A failure is a one-line `UsageError`."""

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
