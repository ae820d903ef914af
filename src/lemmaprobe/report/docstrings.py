"""Reading a docstring of a folder, a module or a claim. Whatever follows no convention stays prose."""

import re
import textwrap
from functools import lru_cache
from typing import NamedTuple

LONGEST_TITLE = 200

_SECTION = re.compile(
    r"^(Authors?|Seen|Notation|Parameters|Args|Order):[ \t]*(.*(?:\n+[ \t]+\S.*)*)\n?", re.MULTILINE
)
_SAME_AS = {"Author": "Authors", "Args": "Parameters"}
_PARAMETER = re.compile(r"(\w+(?:, *\w+)*)(?: *\([^()]*\))? *: +(.+)")
_FORMS = {"Parameters": _PARAMETER.pattern, "Order": r"[^\s,]+(?:, *[^\s,]+)*,?"}
_FORMULA = r"\$\$.+?\$\$|\$(?:\\.|[^$\\])+\$|\\\(.+?\\\)|\\\[.+?\\\]"
_ABBREVIATION = r"\b(?:[A-Z]|(?i:eqs?|eqn|thm|prop|lem|cor|def|sec|al|cf|vs|e\.g|i\.e|i\.i\.d))\."
_SENTENCE_END = re.compile(rf"{_FORMULA}|{_ABBREVIATION}|(?P<end>[.?!])(?=\s|\Z)", re.DOTALL)


class Docstring(NamedTuple):
    prose: str
    authors: str
    seen: str
    notation: list[str]
    parameters: dict[str, str]
    order: list[str]


@lru_cache(maxsize=1024)
def read(text: str) -> Docstring:
    entries: dict[str, list[str]] = {
        name: [] for name in ("Authors", "Seen", "Notation", "Parameters", "Order")
    }

    def take(section: re.Match[str]) -> str:
        name, found = _SAME_AS.get(section[1], section[1]), _entries(section[2])
        if not found or not all(re.fullmatch(_FORMS.get(name, ".*"), entry) for entry in found):
            return section[0]
        entries[name] += found
        return "\n"

    prose = _SECTION.sub(take, text).strip()
    described = (found.groups() for found in map(_PARAMETER.fullmatch, entries["Parameters"]) if found)
    return Docstring(
        prose,
        " ".join(entries["Authors"]),
        " ".join(entries["Seen"]),
        entries["Notation"],
        {name.strip(): meaning for names, meaning in described for name in names.split(",")},
        " ".join(entries["Order"]).replace(",", " ").split(),
    )


def statement_of(text: str) -> str:
    """A claim's docstring without its parameters, which are shown beside their ranges."""
    found = read(text)
    return "\n\n".join(filter(None, [found.prose, found.authors, found.seen, *found.notation]))


def _entries(body: str) -> list[str]:
    """One for each line. A deeper indent continues a line."""
    first, _, rest = body.partition("\n")
    entries = [first, *re.split(r"\n(?=\S)", textwrap.dedent(rest))]
    return [" ".join(entry.split()) for entry in entries if entry.strip()]


def split_title(prose: str, whole_paragraph: bool = False) -> tuple[str, str]:
    """The first sentence or paragraph without its full stop, and the rest. A long one is no title."""
    paragraph = re.split(r"\n\s*\n", prose, maxsplit=1)[0]
    ends = [found.end() for found in _SENTENCE_END.finditer(paragraph) if found["end"]]
    is_whole = not ends or (whole_paragraph and len(paragraph) <= LONGEST_TITLE)
    end = len(paragraph) if is_whole else ends[0]
    title = " ".join(prose[:end].split())
    if len(title) > LONGEST_TITLE:
        return "", prose
    return title.removesuffix("."), prose[end:].strip()
