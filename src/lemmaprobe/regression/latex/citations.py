"""A statement together with all that it cites, with numbers in place of the labels."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lemmaprobe.regression.latex.names import DISPLAYS, REFERENCE
from lemmaprobe.regression.latex.statements import Statement

_LABELS = r"\{(?P<labels>[^{}]*)\}"
_CITATION = re.compile(rf"{REFERENCE.pattern}\*? ?{_LABELS}")
_AS_PLAIN_REFERENCES = {
    re.compile(r"\\hyperref ?\[([^\]]*)\]"): r"\\ref{\1}",
    re.compile(r"\\[cCvV](?:page)?refrange\*? ?\{([^{}]*)\} ?\{([^{}]*)\}"): r"\\ref{\1}--\\ref{\2}",
}
_RANGE = re.compile(r"[ ~)}$]*(-+|–|to|through)[ ~({$]*")  # between two citations
_TITLE = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\] ?")
_RESTATABLE = re.compile(r"\{[^{}]*\} ?\{[^{}]*\} ?")  # its environment and its command


class Citations:
    """`lines` has the text of each statement, and then the definitions that they rest on."""

    def __init__(self, own: list[Statement], paper: list[Statement], labels: set[str]) -> None:
        self.statements = list(own)
        self.unknown: list[str] = []  # cited, but nowhere in the paper
        self._paper, self._labels = paper, labels
        texts: list[str] = []
        definitions: list[str] = []
        for place, statement in enumerate(self.statements):  # grows as citations are met
            text = self._numbered(title_and_body(statement)[1], statement)
            texts.append(text if place < len(own) else rf"\ref{{{place}}} := {text}")
            definitions += [self._numbered(line, statement) for line in statement.definitions]
        self.lines = list(dict.fromkeys(texts + definitions))

    def _numbered(self, text: str, statement: Statement) -> str:
        for pattern, plain in _AS_PLAIN_REFERENCES.items():
            text = pattern.sub(plain, text)
        numbered = _CITATION.sub(lambda citation: self._numbers(citation["labels"], statement), text)
        for first, last in pairwise(_CITATION.finditer(text)):
            if _RANGE.fullmatch(text, first.end(), last.start()):
                for between in self._between(first["labels"], last["labels"]):
                    self._place(between)
        return numbered

    def _numbers(self, labels: str, statement: Statement) -> str:
        if "#" in labels:  # in a macro that was not expanded, so any argument in the text may be the label
            for argument in re.findall(r"\{([^{}]*)\}", statement.text):
                for cited in self._labelled(re.sub(r"#+\d", argument.replace("\\", ""), labels)):
                    self._place(cited)
            return rf"\ref{{{labels}}}"
        names = [labels] if labels in self._labels else [name.strip() for name in labels.split(",")]
        return " and ".join(rf"\ref{{{self._number(name)}}}" for name in names)

    def _number(self, label: str) -> str:
        if label not in self._labels:
            self.unknown.append(label)
        numbers = [f"{self._place(cited)}.{cited.labels[label]}" for cited in self._labelled(label)]
        return ",".join(number.removesuffix(".0") for number in numbers) or "?"

    def _labelled(self, label: str) -> list[Statement]:
        return [
            statement for statement in self._paper if label in statement.labels and not statement.is_aside
        ]

    def _place(self, statement: Statement) -> int:
        if statement not in self.statements:
            self.statements.append(statement)
        return self.statements.index(statement)

    def _between(self, first: str, last: str) -> Iterator[Statement]:
        """Those that share a counter with the ends of a range, as far as their environments tell."""
        ends = [*self._labelled(first)[:1], *self._labelled(last)[:1]]
        if len(ends) == 2:
            start, stop = map(self._paper.index, ends)
            kinds = {_counter(end) for end in ends}
            yield from (statement for statement in self._paper[start:stop] if _counter(statement) in kinds)


def _counter(statement: Statement) -> str:
    return "equation" if statement.environment in DISPLAYS else statement.environment


def title_and_body(statement: Statement) -> tuple[str, str]:
    """A title that holds a formula or a citation is part of the body."""
    title, body = "", statement.text
    if match := statement.is_theorem and _TITLE.match(body):
        title, body = match[1], body[match.end() :]
    if match := statement.environment.startswith("restatable") and _RESTATABLE.match(body):
        body = body[match.end() :]
    if re.search(r"\$|\\\(|\\ensuremath", title) or _CITATION.search(title):
        return "", f"[{title}] {body}"
    return title, body
