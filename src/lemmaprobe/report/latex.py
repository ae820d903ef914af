"""The table of statements for a paper's appendix. It needs no package, and also compiles by itself."""

import re
import textwrap
from collections.abc import Iterator

from lemmaprobe.formatting import format_ratio, format_values
from lemmaprobe.report import docstrings
from lemmaprobe.report.latex_text import escape, with_formulas
from lemmaprobe.report.outline import SOURCES, Outline
from lemmaprobe.report.statements import Statement, ratio_mark
from lemmaprobe.report.text import describe_repair
from lemmaprobe.results import ClaimResult

_LINES_PER_TABLE, _LINES_OF_CAPTION = 48, 12  # a tabular cannot break across pages
_LETTERS_PER_LINE = 80  # of the narrowest page, on the safe side
_LONGEST = 900  # characters of one text
# Column titles, and their shares of the line.
_COLUMNS = {
    "Statement": 0.35,
    "Verdict": 0.16,
    "Evidence": 0.13,
    "Source": 0.09,
    "Worst ratio": 0.18,
    "Wrong edits caught": 0.09,
}
_MARKS = {"": "", "≲": r"$^\dagger$", "=": " (=)", "→": r" ($\to$)"}
_ALONE = r"\expandafter\ifx\csname @nodocument\endcsname\relax\else"

Row = tuple[str, int]  # its source, and its height in lines


def _width(share: float) -> str:
    return rf"p{{\dimexpr{share}\linewidth-2\tabcolsep\relax}}"


def _height(text: str, share: float) -> int:
    return len(textwrap.wrap(text, int(share * _LETTERS_PER_LINE)))


def _ratio(claim: ClaimResult) -> str:
    numbers = re.sub(r"e(-?\d+)", r"{\\cdot}10^{\1}", format_ratio(claim.ratio))
    formula = numbers.replace("∞", r"\infty").replace("–", "?").replace(" [", r"\ \allowbreak[")
    return "$" + formula.replace(", ", r",\allowbreak ") + "$" + _MARKS[ratio_mark(claim)]


def _line(cells: list[str]) -> str:
    return " & ".join(r"\raggedright " + cell for cell in cells) + r" \tabularnewline"


def _row(statement: Statement) -> Row:
    notes = ["fails as printed"] * statement.has_misprint + statement.weak_points
    verdict = statement.standing.words + (f" ({'; '.join(notes)})" if notes else "")
    words = [verdict, statement.evidence, statement.source]
    ratios = r"\newline ".join(map(_ratio, statement.worst_parts)) or "--"
    name = with_formulas(statement.heading) or escape(statement.id)
    heights = map(_height, [statement.name, *words, statement.ratios], _COLUMNS.values())
    return _line([name, *map(escape, words), ratios, escape(statement.caught)]), max(heights)


def _across(title: str, text: str, plain: str = "") -> Row:
    """A paragraph across all columns. `plain` has no formulas."""
    text, plain = (
        text[:_LONGEST] + "…" * bool(text[_LONGEST:]),
        plain[:_LONGEST] + "…" * bool(plain[_LONGEST:]),
    )
    cell = rf"\raggedright\textbf{{{with_formulas(title)}.}} {with_formulas(text)} {escape(plain)}"
    source = rf"\hline\multicolumn{{{len(_COLUMNS)}}}{{@{{}}{_width(1)}@{{}}}}{{{cell}}} \tabularnewline"
    return source, _height(f"{title} {text} {plain}", 1)


def _findings(outline: Outline) -> Iterator[Row]:
    for title, claims in outline.failures.items():
        for claim in claims:
            facts = [
                f"{claim.id} is {claim.verdict}"
                + (f" at {format_values(claim.witness, 6)}" if claim.witness else ""),
                describe_repair(claim),
            ]
            explanation = outline.explanations.get(claim.id)
            statement = docstrings.statement_of(claim.statement)
            name = outline.statement_of(claim.id).name
            yield _across(f"{title}: {name}", statement, "; ".join(filter(None, facts)) + ".")
            if explanation:
                yield _across("Explanation", explanation.text)
    for mutant in outline.all_survivors:
        if not mutant.accepted:
            yield _across("Surviving mutant", mutant.edit, f"({mutant.claim}). {mutant.message}")


def _rows(outline: Outline) -> Iterator[Row]:
    yield from _findings(outline)
    for paper in outline.papers:
        if paper.title or len(outline.papers) > 1 or outline.failures or outline.all_survivors:
            authors = paper.about.authors and paper.about.authors.removesuffix(".") + "."
            yield _across(paper.name, f"{authors} {paper.about.seen}")
        yield from map(_row, paper.statements)


def _table(rows: list[str], caption: str) -> list[str]:
    return [
        r"\begin{table*}[p]",
        r"\footnotesize\setlength{\tabcolsep}{3pt}\renewcommand{\arraystretch}{1.1}",
        rf"\caption{{{caption}}}\smallskip",
        rf"\begin{{tabular}}{{@{{}}{''.join(map(_width, _COLUMNS.values()))}@{{}}}}",
        r"\hline",
        _line(list(_COLUMNS)),
        r"\hline",
        *rows,
        r"\hline",
        r"\end{tabular}",
        r"\end{table*}",
    ]


def _pages(outline: Outline) -> list[list[str]]:
    pages: list[list[str]] = [[]]
    used = _LINES_OF_CAPTION
    for source, height in _rows(outline):
        if pages[-1] and used + height > _LINES_PER_TABLE:
            pages.append([])
            used = 0
        pages[-1].append(source)
        used += height
    return pages


def render_latex(outline: Outline) -> str:
    facts = dict(outline.run_facts)
    run = ", ".join(f"{name} {facts[name]}" for name in ("seed", "budget", "alpha"))
    state = f"{outline.headline}. {outline.scope} {outline.conclusion.words}"
    caption = (
        escape(f"Numerical checks by lemmaprobe ({run}). {state} ")
        + "This is evidence, not proof. The ratio is the left side over the right at the worst instance, "
        r"with its interval; (=) marks an equality, ($\to$) a gap that must vanish, and "
        r"$\dagger$ a bound up to a constant, whose ratio must only stay bounded. "
        f"A derived statement {SOURCES['derived']}. Wrong edits were made false on purpose."
    )
    lines = [
        r"% \input this file in a paper, or compile it by itself. It needs no package.",
        r"\def\lemmaprobeend{}",
        _ALONE,
        r"\documentclass{article}\addtolength{\textwidth}{3cm}\addtolength{\oddsidemargin}{-1.5cm}",
        r"\def\lemmaprobeend{\end{document}}\begin{document}",
        r"\fi",
    ]
    for index, rows in enumerate(_pages(outline)):
        lines += _table(rows, "Numerical checks, continued." if index else caption)
    return "\n".join([*lines, r"\lemmaprobeend"]) + "\n"
