"""What a run leaves behind: the measurements, the page made from them, and a few lines for the terminal."""

import os
from pathlib import Path

import msgspec

from lemmaprobe.errors import UsageError
from lemmaprobe.files import prepare_folder, write_atomically
from lemmaprobe.rollout.page import render_page
from lemmaprobe.rollout.results import Results

MEASUREMENTS, PAGE = "rollout.json", "index.html"


def prepare_output(folder: Path) -> None:
    """Fail before the training if the results could not be written or would replace another page."""
    if os.path.exists(folder / PAGE) and not (folder / MEASUREMENTS).exists():
        raise UsageError(f"{folder / PAGE} is not from an earlier rollout: pass another --out")
    prepare_folder(folder)


def write_results(results: Results, folder: Path) -> Path:
    """Returns the page's path."""
    stored = msgspec.json.format(msgspec.json.encode(results), indent=1)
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
