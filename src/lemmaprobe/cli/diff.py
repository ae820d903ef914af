"""`lemmaprobe diff`: what differs between two runs or baselines."""

from pathlib import Path
from typing import Annotated, Literal

import typer


def diff(
    old: Annotated[
        Path, typer.Argument(metavar="OLD", help="A baseline, or a run's results.json or folder.")
    ],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="Likewise.")],
    format: Annotated[
        Literal["terminal", "markdown"], typer.Option(help="Markdown is for a pull request.")
    ] = "terminal",
) -> None:
    """Compare two runs or baselines. Runs no claim, and exits 0 whether or not they differ."""
    from rich.console import Console

    from lemmaprobe.formatting import one_line, plural
    from lemmaprobe.regression.differences import differences, read_snapshot
    from lemmaprobe.report import RESULTS_NAME
    from lemmaprobe.report.markdown import escape, finding_blocks
    from lemmaprobe.report.terminal import print_findings

    before, after = (read_snapshot(path / RESULTS_NAME if path.is_dir() else path) for path in (old, new))
    findings = differences(before, after)
    regressions = sum(finding.fails for finding in findings)
    notes = len(findings) - regressions
    tally = (
        f"{plural(regressions, 'regression')} and {plural(notes, 'note')}" if findings else "no differences"
    )
    shared = plural(len(before.entries.keys() & after.entries.keys()), "claim")
    conclusion = f"From {old} to {new}, with {shared} in common: {tally}."
    if format == "terminal":
        print_findings(findings, Console())
        typer.echo("\n" * bool(findings) + one_line(conclusion))
        return
    blocks = [escape(conclusion)]
    for title, fails in (("Regressions", True), ("Notes", False)):
        section = [
            block for finding in findings if finding.fails == fails for block in finding_blocks(finding)
        ]
        blocks += [f"### {title}", *section] if section else []
    typer.echo("\n\n".join(blocks))
