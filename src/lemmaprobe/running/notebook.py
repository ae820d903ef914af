"""Claims, results and measurements as a notebook shows them. It takes its colours from the notebook."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from markupsafe import Markup

from lemmaprobe.errors import ClaimError
from lemmaprobe.formatting import format_number, format_ratio, format_values, one_line
from lemmaprobe.report.docstrings import statement_of
from lemmaprobe.report.typeset import typeset
from lemmaprobe.results import ClaimResult

if TYPE_CHECKING:
    from lemmaprobe.engine.language.claims import Claim
    from lemmaprobe.engine.verdict.estimate import Measurement
    from lemmaprobe.engine.verdict.one_instance import AtInstance

_SIGNS = {"<=": "≤", ">=": "≥", "equal": "=", "psd_leq": "⪯", "lesssim": "≲", "tends_to": "→"}
_EDGES = {"supported": "#2e8b57", "refuted": "#d1403f", "unbounded": "#d1403f"}
_LONGEST = 120  # characters of a repr
# The classes keep MathJax from reading dollars in the user's text.
_CARD = Markup(
    '<div class="tex2jax_ignore mathjax_ignore" style="border-left: 4px solid {}; padding: 0.2em 0.8em">'
    "<p><b>{}</b> {}</p>{}<table>{}</table></div>"
)
_CELL = Markup('<td style="text-align: left; padding-right: 1em">{}</td>')


def _card(name: str, aside: str, statement: str, rows: Iterable[Iterable[str]], edge: str = "gray") -> str:
    cells = (Markup("").join(_CELL.format(one_line(cell)) for cell in row) for row in rows)
    table = Markup("").join(Markup("<tr>{}</tr>").format(row) for row in cells)
    return str(_CARD.format(edge, one_line(name), one_line(aside), typeset(statement_of(statement)), table))


def claim_html(claim: "Claim") -> str:
    from lemmaprobe.running.domain import (
        domain_of,
    )  # it loads the engine, which a stored result does not need

    try:
        claim.check_arguments()
    except ClaimError as error:
        return _card(claim.id, "is miswritten", claim.statement, [[str(error)]])
    domain = domain_of(claim)
    rows = [*domain.ranges.items(), *((f"limit in {name}", rungs) for name, rungs in domain.limits.items())]
    rows += [(name, f"a {size} enough constant") for name, size in claim.constants.items()]
    return _card(claim.id, "", claim.statement, rows)


def _figures(result: ClaimResult) -> list[tuple[str, str]]:
    if result.constants:
        return [("constants needed", format_values(result.constants, 3))]
    if result.constant is not None:
        return [("constant at least", format_number(result.constant))]
    return [("worst ratio", format_ratio(result.ratio))] if result.ratio else []


def result_line(result: ClaimResult) -> str:
    figures = "".join(f", {name} {value}" for name, value in _figures(result))
    witness = f", at {format_values(result.witness, 3)}" if result.witness else ""
    cause = f": {result.message}" if result.verdict in ("error", "inconclusive") else ""
    line = one_line(f"{result.id}: {result.verdict}{figures}{witness}{cause}")
    return f"<{line}>" if len(line) <= _LONGEST else f"<{line[:_LONGEST]}…>"


def result_html(result: ClaimResult) -> str:
    rows = [("why", result.message), *_figures(result)]
    rows += [("witness", format_values(result.witness, 4))] if result.witness else []
    rows += [(f"along {limit.name}", limit.trend) for limit in result.limits]
    verdict = result.verdict + (f" ({result.evidence} evidence)" if result.evidence else "")
    return _card(result.id, verdict, result.statement, rows, _EDGES.get(result.verdict, "gray"))


def measurement_html(measurement: "Measurement") -> str:
    return _card("estimate", "[low, high]", "", ([entry] for entry in measurement.entries()))


def instance_html(found: "AtInstance") -> str:
    rows = (sides.words(_SIGNS.get(sides.relation, sides.relation)) for sides in found.listed)
    edge = _EDGES["refuted"] if found.violated else "gray"
    return _card(found.id, f"at {format_values(found.values, 4)}", "", rows, edge)
