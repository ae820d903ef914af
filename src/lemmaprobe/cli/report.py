"""`lemmaprobe report`: build a report again from stored results."""

from pathlib import Path
from typing import Annotated

import typer

from lemmaprobe.errors import UsageError
from lemmaprobe.formatting import one_line
from lemmaprobe.report import FILE_NAMES, RESULTS_NAME, Format, read_results, write_report

_FORMAT_BY_SUFFIX = {Path(name).suffix: format for format, name in FILE_NAMES.items()}


def report(
    results: Annotated[Path, typer.Argument(metavar="RESULTS", help="A results.json, or its folder.")],
    out: Annotated[
        Path | None,
        typer.Option(help="A folder, or a .html, .md or .tex file.", show_default="the folder of RESULTS"),
    ] = None,
    format: Annotated[
        Format | None,
        typer.Option(help="latex is a table for a paper.", show_default="by the ending of --out, or html"),
    ] = None,
) -> None:
    """Build a report from stored results, without running any claim."""
    source = results / RESULTS_NAME if results.is_dir() else results
    out = out or source.parent
    implied = None if out.is_dir() else _FORMAT_BY_SUFFIX.get(out.suffix.lower())
    if format and implied and format != implied:
        raise UsageError(f"--format {format} does not fit the file name {out}")
    format = format or implied or "html"
    target = out if implied else out / FILE_NAMES[format]
    write_report(read_results(source), format, target, source.parent)
    typer.echo(f"Wrote {one_line(str(target))}")
