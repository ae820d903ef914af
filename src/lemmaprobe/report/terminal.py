"""The closing summary on a terminal. Everything is printed as `Text`, so Rich reads no markup in it."""

from msgspec.structs import replace
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lemmaprobe.formatting import one_line
from lemmaprobe.report.outline import Outline
from lemmaprobe.report.statements import UNFINISHED, Standing, ratio_text, standing_of
from lemmaprobe.report.text import describe_blame, describe_failure, describe_finding
from lemmaprobe.results import Finding, Results

_STYLES = {"good": "green", "bad": "bold red", "open": "yellow", "neutral": "dim"}


def print_summary(results: Results, console: Console) -> None:
    """Print the table of claims, the failures, the findings, the blame and the conclusion."""
    outline = Outline(replace(results, earlier=[]))
    if outline.statements:
        console.print(_table(outline))
    for claim in outline.unexpected:
        _print_block(describe_failure(claim, results.settings), "bad", console)
    print_findings(outline.notes + outline.regressions, console)
    if results.blame:
        lines = [one_line(f"  {blame.claim}: {describe_blame(blame)}") for blame in results.blame]
        _print_block("\n".join(["Where to look first", *lines]), "bad", console)
    if note := partial_note(results):
        _print_block(note, "open", console)
    _print_block(
        f"{outline.conclusion}\n{outline.headline}; {outline.tally}", outline.conclusion.tone, console
    )


def partial_note(results: Results) -> str:
    """What a partial run leaves out, and whether the report still shows failures of earlier runs."""
    still = "" if all(run.passed for run in results.earlier) else " The report still shows earlier failures."
    return Outline(results).scope + still


def print_findings(findings: list[Finding], console: Console) -> None:
    for finding in findings:
        _print_block(describe_finding(finding), "bad" if finding.fails else "open", console)


def _print_block(block: str, tone: str, console: Console) -> None:
    """The first line is coloured. Nothing is wrapped, so that a command can be pasted."""
    heading, newline, body = block.partition("\n")
    console.print(Text.assemble("\n", (heading, _STYLES[tone]), newline, body), soft_wrap=True)


def _styled(standing: Standing, reused: bool = False) -> Text:
    return Text.assemble((str(standing), _STYLES[standing.tone]), (" (reused)" if reused else "", "dim"))


def _table(outline: Outline) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for title in ("claim", "verdict", "evidence", "worst ratio"):
        table.add_column(title, overflow="fold")
    for statement in outline.statements:
        for claim in statement.claims:
            table.add_row(
                Text(one_line(claim.id)),
                _styled(standing_of(claim), claim.reused),
                Text(claim.evidence or "–"),
                Text(ratio_text(claim)),
            )
        for claim_id in statement.unfinished:
            table.add_row(Text(one_line(claim_id)), _styled(UNFINISHED))
    return table
