"""What a run leaves behind: the measurements, the page made from them, and a few lines for the terminal."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from lemmaprobe.errors import UsageError
from lemmaprobe.files import write_atomically
from lemmaprobe.rollout.page import render_page
from lemmaprobe.rollout.results import Results

MEASUREMENTS, PAGE = "rollout.json", "index.html"


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"cannot write to {folder}: {error.strerror}") from None


def prepare_folder(folder: Path) -> None:
    """Fail before the training if the results could not be written or would replace another page."""
    with _writing_to(folder):
        if (folder / PAGE).exists() and not (folder / MEASUREMENTS).exists():
            raise UsageError(f"{folder / PAGE} is not from an earlier rollout: pass another --out")
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def write_results(results: Results, folder: Path) -> Path:
    """Returns the page's path."""
    stored = msgspec.json.format(msgspec.json.encode(results), indent=1)
    with _writing_to(folder):
        write_atomically(folder / MEASUREMENTS, stored.decode() + "\n")
        write_atomically(folder / PAGE, render_page(msgspec.json.decode(stored, type=Results)))
    return folder / PAGE


def summary(results: Results) -> str:
    lines = []
    for number, prediction in enumerate(results.predictions, 1):
        lines.append(f"{number}. {prediction.statement}: {prediction.outcome}")
        lines += [
            f"     {part.quantity}: {part.interval}, to be {part.requirement}"
            for part in prediction.conditions
        ]
    lines.append("Rollout error over TF's")
    for steps in results.bins:
        lines.append(
            f"     {steps.name:6}" + "   ".join(f"{name} {ratio}" for name, ratio in steps.over_tf.items())
        )
    return "\n".join([*lines, results.baseline()])
