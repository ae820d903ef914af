"""The closing summary on a terminal. Everything is printed as `Text`, so Rich reads no markup in it."""

import textwrap

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lemmaprobe.report.outline import UNFINISHED, Outline, Standing, ratio_text, standing_of
from lemmaprobe.report.text import describe_blame, describe_failure, one_line, printable
from lemmaprobe.results import Finding, Results

_STYLES = {"good": "green", "bad": "bold red", "open": "yellow", "neutral": "dim"}


def print_summary(results: Results, console: Console) -> None:
    """Print the table of claims, the failures, the findings, the blame and the conclusion."""
    outline = Outline(results)

    def say(heading: str, tone: str, body: str = "") -> None:
        text = Text.assemble("\n", (one_line(heading), _STYLES[tone]), body and "\n" + printable(body))
        console.print(text, soft_wrap=True)  # unwrapped, so that a command can be pasted

    if outline.statements:
        console.print(_table(outline))
    for claim in outline.unexpected:
        heading, _, body = describe_failure(claim, results.settings).partition("\n")
        say(heading, "bad", body)
    for finding in outline.notes + outline.regressions:
        heading = f"{finding.claim}: {finding.kind}" + ("" if finding.fails else " (a note)")
        say(heading, "bad" if finding.fails else "open", _explain(finding))
    if results.blame:
        lines = [one_line(f"  {blame.claim}: {describe_blame(blame)}") for blame in results.blame]
        say("Where the proof breaks", "bad", "\n".join(lines))
    say(str(outline.conclusion), outline.conclusion.tone, f"{outline.headline}; {outline.tally}")


def _explain(finding: Finding) -> str:
    parts = [finding.message, finding.detail, finding.accept and f"To accept it: {finding.accept}"]
    return textwrap.indent("\n".join(filter(None, parts)), "  ")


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
