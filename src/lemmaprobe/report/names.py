"""What a statement is called, and where it stands in its paper."""

import re
from typing import NamedTuple

from lemmaprobe.formatting import natural_order
from lemmaprobe.report.docstrings import split_title

_KINDS = {
    **{"thm": "Theorem", "prop": "Proposition", "lem": "Lemma", "cor": "Corollary", "def": "Definition"},
    **{"eq": "Equation", "eqn": "Equation", "eqs": "Equations", "equations": "Equations"},
    **{
        word.lower(): word
        for word in ("Theorem", "Proposition", "Lemma", "Corollary", "Definition", "Equation")
    },
    **{word.lower(): word for word in ("Assumption", "Claim", "Example", "Fact", "Footnote", "Remark")},
}
_NUMBERED = rf"({'|'.join(_KINDS)})[-_:. ~]*\(?((?:[a-z]\.?)?\d+(?:\.\d+)*[a-z]?)\b\)?"
_IN_ID = re.compile(rf"(?:.*[-_])?{_NUMBERED}", re.IGNORECASE)
_IN_TITLE = re.compile(_NUMBERED, re.IGNORECASE)
_NAMES_ITSELF = re.compile(
    rf"((?i:{_NUMBERED})(?: \([^()$]*\))?"
    rf"|(?!For |By |Wrong)[A-Z][^:$.,]{{0,60}} (?i:inequality|lemma|theorem))[:.]\s"
)


class Name(NamedTuple):
    heading: str  # such as "Proposition 4.1: the Burkholder inequality"; empty if there is only the id
    setting: str  # what is left of the module's docstring


def name_of(id: str, module: str, is_alone: bool, statement: str) -> Name:
    """From the module's docstring if that is about this statement; else from the claim's, or the id."""
    title, rest = split_title(module)
    from_id, in_title = _IN_ID.fullmatch(id), _IN_TITLE.match(title)
    number = _spelled(from_id) if from_id else ""
    if in_title and (is_alone or _spelled(in_title) == number):
        return Name(title, rest)
    if own := _NAMES_ITSELF.match(statement):
        title, rest = " ".join(own[1].split()), module
    elif not is_alone:
        title, rest = "", module
    return Name(title if _IN_TITLE.match(title) else ": ".join(filter(None, [number, title])), rest)


def _spelled(found: re.Match[str]) -> str:
    return f"{_KINDS[found[1].lower()]} {found[2][0].upper()}{found[2][1:]}"


def place_of(id: str, heading: str, order: list[str]) -> tuple[int, bool, list[tuple[str, int]]]:
    """A key for sorting: the paper's own `order`, then numbers, then the unnumbered ones."""
    found = _IN_TITLE.match(heading)
    return order.index(id) if id in order else len(order), not found, natural_order(found[2] if found else "")
