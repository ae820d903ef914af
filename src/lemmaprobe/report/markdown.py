"""`report.md`: the verdicts in GitHub's Markdown."""

import html
import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from lemmaprobe.formatting import format_share, format_values, printable
from lemmaprobe.report import docstrings
from lemmaprobe.report.outline import CAVEAT, LEANINGS, RATIO_KEY, SOURCES, Outline
from lemmaprobe.report.papers import Paper
from lemmaprobe.report.statements import FALSE, ratio_text, standing_of
from lemmaprobe.report.text import describe_blame, describe_constants, describe_failure
from lemmaprobe.report.typeset import segments
from lemmaprobe.results import ClaimResult, Finding

# Inline markup, the start of a bare link, and the start of a list or a rule.
_MARKUP = re.compile(r"[\\`*_\[\]|~$#]|:(?=//)|(?<=www)\.|^[-+=](?![\d.])|(?<=\d)[.)](?= )", re.IGNORECASE)


def escape(text: str) -> str:
    """The text on one line, safe in a paragraph, a list item or a table cell."""
    line = html.escape(" ".join(printable(text).split()), quote=False)
    # GitHub links an address even through a backslash; a word joiner stops it.
    return _MARKUP.sub(r"\\\g<0>", line).replace("@", "@\u2060")


class _Escaped(str):
    """Text that is Markdown already."""


def _with_formulas(text: str) -> _Escaped:
    """Like `escape`, but a formula stays one. Its code span keeps it from being read as markup."""
    pieces = []
    for kind, piece in segments(" ".join(printable(text).split())):
        if kind in ("inline", "display") and "`" not in piece:
            pieces.append("$`" + piece.replace(r"\|", r"\Vert ").replace("|", r"\vert ").strip() + "`$")
        else:
            pieces.append(" " * piece.startswith(" ") + escape(piece) + " " * piece[1:].endswith(" "))
    return _Escaped("".join(pieces))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of plain-text cells."""
    body = ([cell if isinstance(cell, _Escaped) else escape(cell) for cell in row] for row in rows)
    lines = [list(map(escape, header)), ["---"] * len(header), *body]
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


def _failure(claim: ClaimResult, outline: Outline) -> list[str]:
    blocks = [
        f"#### {_with_formulas(outline.statement_of(claim.id).name)}",
        _with_formulas(docstrings.statement_of(claim.statement)),
        _fenced(describe_failure(replace(claim, statement=""), outline.run_of[claim.id].settings)),
    ]
    if explanation := outline.explanations.get(claim.id):
        blocks.append(_with_formulas(explanation.text))
    return list(filter(None, blocks))


def _findings(outline: Outline) -> list[str]:
    blocks = []
    for title, claims in outline.failures.items():
        blocks += [f"### {title}", *(block for claim in claims for block in _failure(claim, outline))]
    rows = [
        [m.claim, m.before, m.after, LEANINGS.get(m.leaning or "", "–"), m.message, m.accepted or "–"]
        for m in outline.all_survivors
    ]
    header = ["Claim", "Before", "After", "Reading", "Evidence", "Accepted because"]
    return blocks + (["### Surviving mutants", table(header, rows)] if rows else [])


def _attention(outline: Outline) -> list[str]:
    blocks = []
    if unfinished := outline.results.unfinished:
        blocks.append(f"The run stopped before these had a verdict: {escape(', '.join(unfinished))}.")
    others = (claim for claim in outline.unexpected if claim.verdict not in FALSE)
    blocks += [_fenced(describe_failure(claim, outline.run_of[claim.id].settings)) for claim in others]
    blocks += [f"- {escape(f'{blame.claim}: {describe_blame(blame)}')}" for blame in outline.blame]
    return blocks + [block for finding in outline.regressions for block in finding_blocks(finding)]


def _paper(paper: Paper, outline: Outline) -> list[str]:
    header = ["Statement", "Id", "Verdict", "Weak points", "Evidence", "Source", "Worst ratio"]
    rows = [
        [
            *(_with_formulas(s.heading or "–"), s.id, s.verdict, "; ".join(s.weak_points) or "–"),
            *(s.evidence, s.source, s.ratios, s.caught, outline.change_of(s)),
        ]
        for s in paper.statements
    ]
    title = [f"### {_with_formulas(paper.name)}"] if paper.title or len(outline.papers) > 1 else []
    about = map(_with_formulas, filter(None, [paper.about.authors, paper.about.seen]))
    return [*title, *about, table([*header, "Wrong edits caught", "Change"], rows)]


def _verdict(claim: ClaimResult, outline: Outline) -> str:
    age = outline.age_of(claim)
    return str(standing_of(claim)) + (f" ({age})" if age else "")


def _claims(outline: Outline) -> list[str]:
    rows = [
        [
            claim.id,
            _verdict(claim, outline),
            claim.evidence or "–",
            ratio_text(claim),
            "–" if claim.resolution is None else format_share(claim.resolution),
            f"{claim.instances.tried:,}",
            f"{sum(claim.instances.set_aside.values()):,}",
        ]
        for statement in outline.statements
        for claim in statement.parts + statement.misprints + statement.open_variants
    ]
    header = ["Claim", "Verdict", "Evidence", "Worst ratio", "Resolution", "Instances", "Set aside"]
    return [table(header, rows)] if rows else []


def _wrong_edits(outline: Outline) -> list[str]:
    rows = [
        [
            edit.id,
            _verdict(edit, outline),
            ratio_text(edit),
            format_values(edit.witness or {}) or "–",
        ]
        for statement in outline.statements
        for edit in statement.wrong_edits
    ]
    note = "These were made false on purpose, to show that the check can fail."
    return [note, table(["Wrong edit", "Verdict", "Worst ratio", "Witness"], rows)] if rows else []


def _constants(outline: Outline) -> list[str]:
    rows = [
        [
            claim.id,
            claim.verdict,
            describe_constants(claim).removeprefix("at least "),
            format_values(claim.worst.instance.values, 4) if claim.worst else "–",
        ]
        for claim in outline.constants
    ]
    return [table(["Claim", "Verdict", "Constant, at least", "Needed at"], rows)] if rows else []


def render_markdown(outline: Outline) -> str:
    facts = outline.run_facts + ([("not run", ", ".join(outline.missing))] if outline.missing else [])
    sections = {
        "Findings": _findings(outline),
        "Needs attention": _attention(outline),
        "Statements": [*(block for paper in outline.papers for block in _paper(paper, outline)), RATIO_KEY],
        "Notes on changes": [block for finding in outline.notes for block in finding_blocks(finding)],
        "Claims": _claims(outline),
        "Wrong edits": _wrong_edits(outline),
        "Constants that ≲ hides": _constants(outline),
        "This run": ["\n".join(f"- {name}: {escape(value)}" for name, value in facts)],
    }
    blocks = [
        f"# {outline.headline}",
        f"**{outline.conclusion}** {outline.tally} {outline.scope}".rstrip(),
        f"{CAVEAT} A statement marked “derived” {SOURCES['derived']}.",
    ]
    for title, section in sections.items():
        if section:
            blocks += [f"## {title}", *section]
    return "\n\n".join(blocks) + "\n"
