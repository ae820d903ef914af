"""Break a copy of the engine in ways that would give wrong verdicts. A test must fail for each."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.tables import header, row

ROOT = Path(__file__).parents[1]
# What is broken: the file, the text and its replacement; and the tests that should notice.
BREAKS = {
    "confirm on the search's stream": (
        "statistics/ledger.py",
        'Purpose(f"confirm {self._issued}", k',
        'Purpose("search", k',
        "guarantee",
    ),
    "give every confirmation the whole alpha": (
        "statistics/ledger.py",
        "kth_level(self._alpha, self._issued)",
        "self._alpha",
        "guarantee",
    ),
    "give every look the same stream": (
        "estimators/trial.py",
        "self.purpose.name, self._looks)",
        "self.purpose.name)",
        "guarantee",
    ),
    "do not share alpha among entries": (
        "estimators/plain.py",
        "alpha / (2 * model.sampler.entries)",
        "alpha",
        "guarantee",
    ),
    "do not share alpha among shards": (
        "verdict/verify.py",
        "settings.alpha / BUDGETS[settings.budget].shards",
        "settings.alpha",
        "guarantee",
    ),
    "halve the betting margin": (
        "statistics/confidence.py",
        "mean / (1 + 1 / roots.min(axis=0))",
        "mean / (2 + 2 / roots.min(axis=0))",
        "intervals",
    ),
    "subtract intervals end by end": (
        "language/intervals.py",
        "Interval(-a.high, -a.mid, -a.low)",
        "Interval(-a.low, -a.mid, -a.high)",
        "interval_arithmetic",
    ),
    "check an equality from one side": (
        "language/relations/equality.py",
        "np.maximum(difference.low, -difference.high)",
        "difference.low",
        "search",
    ),
    "take every violation for rounding": (
        "search/scrutiny.py",
        "_SAMPLED_MARGIN = 300, 3",
        "_SAMPLED_MARGIN = 1e300, 3",
        "rounding",
    ),
    "take a region for strays": (
        "verdict/blind_spots.py",
        "return found > 1 or (",
        "return found > 9 and (",
        "coverage",
    ),
    "trust every tail": (
        "statistics/tails.py",
        "trusted = capped | (",
        "trusted = True | capped | (",
        "verdicts",
    ),
    "keep a split row's whole weight": (
        "estimators/splitting.py",
        "self.rows.weights / copies.astype(int)",
        "self.rows.weights / copies**0.9",
        "rare_events",
    ),
}


def first_failure(file: str, old: str, new: str, tests: str) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "src", folder, dirs_exist_ok=True)
        path = Path(folder, "lemmaprobe/engine", file)
        if old not in (text := path.read_text()):
            raise ValueError(f"{file} no longer holds {old!r}")
        path.write_text(text.replace(old, new))
        command = [sys.executable, "-m", "pytest", "-xq", f"tests/engine/test_{tests}.py"]
        outcome = subprocess.run(
            command, cwd=ROOT, env=os.environ | {"PYTHONPATH": folder}, capture_output=True, text=True
        )
    failed = (
        line.split("::")[1].split(" - ")[0]
        for line in outcome.stdout.splitlines()
        if line.startswith("FAILED")
    )
    return next(failed, None)


if __name__ == "__main__":
    header("The first test that fails", "break", "test")
    failures = {name: first_failure(*change) for name, change in BREAKS.items()}
    for name, test in failures.items():
        row(name, test or "NONE")
    sys.exit(not all(failures.values()))
