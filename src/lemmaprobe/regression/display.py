"""Findings and labelled rows outside a run's report."""

from rich.console import Console
from rich.text import Text

from lemmaprobe.report.markdown import _finding as finding_blocks
from lemmaprobe.report.terminal import _explain
from lemmaprobe.report.text import one_line, printable
from lemmaprobe.results import Finding

__all__ = ["finding_blocks", "format_rows", "print_findings"]


def print_findings(findings: list[Finding], console: Console) -> None:
    for finding in findings:
        heading = one_line(f"{finding.claim}: {finding.kind}") + ("" if finding.fails else " (a note)")
        styled = (heading, "bold red" if finding.fails else "yellow")
        console.print(Text.assemble("\n", styled, "\n", printable(_explain(finding))), soft_wrap=True)


def format_rows(heading: str, rows: list[tuple[str, str]]) -> str:
    width = max(len(label) for label, _ in rows) + 2
    return "\n".join([heading, *(f"  {label:<{width}}{one_line(text)}" for label, text in rows if text)])
