"""`report.md`: the verdicts in GitHub's Markdown."""

import html
import re
from collections.abc import Iterable, Sequence

from lemmaprobe.formatting import format_number, format_share, format_values, printable
from lemmaprobe.report import outline as wording
from lemmaprobe.report.outline import Outline, change_text, ratio_text, standing_of
from lemmaprobe.report.text import describe_blame, describe_failure
from lemmaprobe.results import Finding, Results

# Inline markup, the start of a bare link, and the start of a list or a rule.
_MARKUP = re.compile(r"[\\`*_\[\]|~$#]|:(?=//)|(?<=www)\.|^[-+=](?![\d.])|(?<=\d)[.)](?= )", re.IGNORECASE)


def escape(text: str) -> str:
    """The text on one line, safe in a paragraph, a list item or a table cell."""
    line = html.escape(" ".join(printable(text).split()), quote=False)
    # GitHub links an address even through a backslash; a word joiner stops it.
    return _MARKUP.sub(r"\\\g<0>", line).replace("@", "@\u2060")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of plain-text cells."""
    lines = [map(escape, header), ["---"] * len(header), *(map(escape, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{printable(text)}\n{fence}"


def finding_blocks(finding: Finding) -> list[str]:
    blocks = [f"**{escape(f'{finding.claim}: {finding.kind}.')}** {escape(finding.message)}"]
    if finding.detail:
        blocks.append(_fenced(finding.detail))
    if finding.accept:
        blocks.append(f"To accept it: {escape(finding.accept)}")
    return blocks


def _attention(outline: Outline) -> list[str]:
    results = outline.results
    blocks = []
    if results.unfinished:
        blocks.append(f"The run stopped before these had a verdict: {escape(', '.join(results.unfinished))}.")
    blocks += [_fenced(describe_failure(claim, results.settings)) for claim in outline.unexpected]
    blocks += [f"- {escape(f'{blame.claim}: {describe_blame(blame)}')}" for blame in results.blame]
    return blocks + [block for finding in outline.regressions for block in finding_blocks(finding)]


def _statements(outline: Outline) -> list[str]:
    header = ["Statement", "Verdict", "Evidence", "Source", "Worst ratio", "Wrong edits caught", "Change"]
    rows = [
        [
            s.id,
            str(s.standing),
            s.evidence,
            s.source,
            s.ratios,
            s.caught,
            change_text(s.findings, outline.results),
        ]
        for s in outline.statements
    ]
    return [table(header, rows), wording.RATIO_KEY]


def _claims(outline: Outline) -> list[str]:
    rows = [
        [
            claim.id,
            str(standing_of(claim)) + (" (reused)" if claim.reused else ""),
            claim.evidence or "–",
            ratio_text(claim),
            "–" if claim.resolution is None else format_share(claim.resolution),
            f"{claim.instances.tried:,}",
            f"{sum(claim.instances.set_aside.values()):,}",
        ]
        for statement in outline.statements
        for claim in statement.parts + statement.open_variants
    ]
    header = ["Claim", "Verdict", "Evidence", "Worst ratio", "Resolution", "Instances", "Set aside"]
    return [table(header, rows)] if rows else []


def _wrong_edits(outline: Outline) -> list[str]:
    rows = [
        [
            edit.id,
            str(standing_of(edit)) + (" (reused)" if edit.reused else ""),
            ratio_text(edit),
            format_values(edit.witness or {}) or "–",
        ]
        for statement in outline.statements
        for edit in statement.wrong_edits
    ]
    note = (
        "These were made false on purpose, to show that the check can fail. They are not errors in the paper."
    )
    return [note, table(["Wrong edit", "Verdict", "Worst ratio", "Witness"], rows)] if rows else []


def _constants(outline: Outline) -> list[str]:
    rows = [
        [
            claim.id,
            claim.verdict,
            format_number(claim.constant),
            format_values(claim.worst.instance.values, 4) if claim.worst else "–",
        ]
        for claim in outline.constants
    ]
    return [table(["Claim", "Verdict", "Constant, at least", "Needed at"], rows)] if rows else []


def render_markdown(results: Results) -> str:
    outline = Outline(results)
    facts = outline.run_facts + ([("not run", ", ".join(results.not_run))] if results.not_run else [])
    sections = {
        "Needs attention": _attention(outline),
        "Statements": _statements(outline),
        "Notes on changes": [block for finding in outline.notes for block in finding_blocks(finding)],
        "Claims": _claims(outline),
        "Wrong edits": _wrong_edits(outline),
        "Constants that ≲ hides": _constants(outline),
        "This run": ["\n".join(f"- {name}: {escape(value)}" for name, value in facts)],
    }
    blocks = [
        f"# {outline.headline}",
        f"**{outline.conclusion}** {outline.tally}",
        f"{wording.CAVEAT} A statement marked “derived” {wording.SOURCES['derived']}.",
    ]
    for title, section in sections.items():
        if section:
            blocks += [f"## {title}", *section]
    return "\n\n".join(blocks) + "\n"
