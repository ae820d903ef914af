"""What a run leaves behind: the measurements, the page made from them, and a few lines for the terminal."""

from pathlib import Path
from statistics import fmean

import msgspec

from lemmaprobe.files import prepare_folder, replace_ours, require_ours
from lemmaprobe.report import signatures
from lemmaprobe.rollout.findings import errors_by_step, headline, limits
from lemmaprobe.rollout.page import render_page
from lemmaprobe.rollout.results import Results

MEASUREMENTS, PAGE = "rollout.json", "index.html"


def prepare_output(folder: Path) -> None:
    """Fail before the training if the results could not be written or would replace another file."""
    require_ours(folder / MEASUREMENTS, signatures.ROLLOUT)
    require_ours(folder / PAGE, signatures.ROLLOUT_PAGE)
    prepare_folder(folder)


def write_results(results: Results, folder: Path) -> Path:
    """Returns the page's path."""
    stored = msgspec.json.format(msgspec.json.encode(results), indent=1)
    replace_ours(folder / MEASUREMENTS, stored.decode() + "\n", signatures.ROLLOUT)
    replace_ours(
        folder / PAGE, render_page(msgspec.json.decode(stored, type=Results)), signatures.ROLLOUT_PAGE
    )
    return folder / PAGE


def summary(results: Results) -> str:
    lines = [headline(results), *(f"  - {limit}" for limit in limits(results))]
    for number, prediction in enumerate(results.predictions, 1):
        lines.append(f"{number}. {prediction.statement}: {prediction.outcome}")
        lines += [
            f"     {part.quantity}: {part.interval}, to be {part.requirement}"
            for part in prediction.conditions
        ]
    lines.append("Rollout error, over the training part's variance")
    lines += [f"     {name:16}{fmean(steps):.4g}" for name, steps in errors_by_step(results).items()]
    lines.append("Rollout error over TF's")
    for steps in results.bins:
        lines.append(
            f"     {steps.name:6}" + "   ".join(f"{name} {ratio}" for name, ratio in steps.over_tf.items())
        )
    lines.append("The control series")
    lines += [f"     {term.quantity}: {term.interval}, truly {term.true:.3f}" for term in results.control]
    return "\n".join(lines)
