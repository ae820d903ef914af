"""The table of statements for a paper's appendix. It needs no package, and also compiles by itself."""

import re

from pylatexenc.latexencode import unicode_to_latex

from lemmaprobe.formatting import format_ratio, one_line
from lemmaprobe.report.outline import SOURCES, Outline, Statement, hides_constant, is_equality
from lemmaprobe.results import ClaimResult, Results

_LINES_PER_TABLE = 34  # a tabular cannot break across pages
_LETTERS_PER_LINE = 20
# Column titles, and their shares of the line.
_COLUMNS = {
    "Statement": 0.23,
    "Verdict": 0.13,
    "Evidence": 0.14,
    "Source": 0.1,
    "Worst ratio": 0.28,
    "Wrong edits caught": 0.12,
}
# Beyond ASCII, the letters and signs that plain LaTeX can set in every font encoding.
_SETTABLE = re.compile(r"[À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýα-ωΓΔΘΛΞΠΣΦΨΩ–∞≤≥]")
_ALONE = r"\expandafter\ifx\csname @nodocument\endcsname\relax\else"


def escape(text: str) -> str:
    return "".join(map(_character, one_line(text)))


def _character(character: str) -> str:
    if character in "-/":
        return character + r"\allowbreak{}"  # also keeps two hyphens from becoming a dash
    if character.isascii():
        plain = character.isalnum() or character in " .,:;()+="
        return character if plain else rf"\texttt{{\symbol{{{ord(character)}}}}}"
    if _SETTABLE.match(character):
        return "{" + unicode_to_latex(character) + "}"
    return f"(U+{ord(character):04X})"


def _ratio(claim: ClaimResult) -> str:
    numbers = re.sub(r"e(-?\d+)", r"{\\cdot}10^{\1}", format_ratio(claim.ratio))
    formula = numbers.replace("∞", r"\infty").replace("–", "?").replace(" [", r"\ \allowbreak[")
    return f"${formula}$" + (r"$^\dagger$" if hides_constant(claim) else " (=)" if is_equality(claim) else "")


def _row(statement: Statement) -> str:
    words = [statement.id, statement.standing.words, statement.evidence, statement.source]
    ratios = r"\newline ".join(map(_ratio, statement.worst_parts)) or "--"
    return _line([*map(escape, words), ratios, escape(statement.caught)])


def _line(cells: list[str]) -> str:
    return " & ".join(r"\raggedright " + cell for cell in cells) + r" \tabularnewline"


def _table(statements: list[Statement], caption: str) -> list[str]:
    columns = "".join(rf"p{{\dimexpr{share}\linewidth-2\tabcolsep\relax}}" for share in _COLUMNS.values())
    return [
        r"\begin{table*}[p]",
        r"\footnotesize\setlength{\tabcolsep}{3pt}\renewcommand{\arraystretch}{1.1}",
        rf"\caption{{{caption}}}\smallskip",
        rf"\begin{{tabular}}{{@{{}}{columns}@{{}}}}",
        r"\hline",
        _line(list(_COLUMNS)),
        r"\hline",
        *map(_row, statements),
        r"\hline",
        r"\end{tabular}",
        r"\end{table*}",
    ]


def _pages(statements: list[Statement]) -> list[list[Statement]]:
    pages: list[list[Statement]] = [[]]
    used = 0
    for statement in statements:
        wrapped = 2 if "," in statement.standing.words + statement.source else 1
        height = max(len(statement.worst_parts), len(statement.id) // _LETTERS_PER_LINE + 1, wrapped)
        if used and used + height > _LINES_PER_TABLE:
            pages.append([])
            used = 0
        pages[-1].append(statement)
        used += height
    return pages


def render_latex(results: Results) -> str:
    outline = Outline(results)
    facts = dict(outline.run_facts)
    run = ", ".join(f"{name} {facts[name]}" for name in ("seed", "budget", "alpha"))
    caption = (
        escape(f"Numerical checks by lemmaprobe ({run}). {outline.headline}. {outline.conclusion.words} ")
        + "This is evidence, not proof. The ratio is the left side over the right at the worst instance, "
        r"with its interval; (=) marks an equality, and "
        r"$\dagger$ marks a bound up to a constant, whose ratio must only stay bounded. "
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
    for index, statements in enumerate(_pages(outline.statements)):
        lines += _table(statements, "Numerical checks, continued." if index else caption)
    return "\n".join([*lines, r"\lemmaprobeend"]) + "\n"
