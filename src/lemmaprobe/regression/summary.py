"""The README.md beside a baseline."""

import os
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from lemmaprobe.formatting import format_number, format_ratio, plural
from lemmaprobe.regression.baseline import Baseline
from lemmaprobe.report.markdown import table


def is_replaceable(summary: Path, baseline_name: str) -> bool:
    """Only a summary of this very baseline is ours to replace."""
    if not os.path.lexists(summary):
        return True
    try:
        return summary.read_bytes().startswith(_heading(baseline_name).encode())
    except OSError:
        return False


def summary_text(baseline: Baseline, baseline_name: str) -> str:
    entries = sorted(baseline.claims.items())
    verdicts = Counter(entry.verdict for _, entry in entries)
    tally = ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items(), reverse=True))
    rows = [
        [
            id,
            entry.verdict,
            entry.evidence or "–",
            format_ratio(entry.ratio),
            format_number(entry.constant),
            f"{entry.settings.budget}, seed {entry.settings.seed}",
        ]
        for id, entry in entries
    ]
    blocks = [
        _heading(baseline_name),
        "# Pinned claims",
        f"{plural(len(entries), 'claim')}: {tally}. Each has the verdict that it expects, so a refuted or "
        "unbounded one is a statement known to be false. `supported` is evidence, never a proof.",
        "The ratio is the left side over the right side at the worst instance found. "
        "A bound with a hidden constant needs at least the constant shown.",
        table(["Claim", "Verdict", "Evidence", "Worst ratio", "Constant", "Pinned at"], rows),
    ]
    return "\n\n".join(blocks) + "\n"


def _heading(baseline_name: str) -> str:
    return (
        f"<!-- Written by `lemmaprobe pin` from {quote(baseline_name)}. The next pin replaces this file. -->"
    )
