"""The statements of a LaTeX paper by label, and whether one has changed."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lemmaprobe.errors import UsageError
from lemmaprobe.regression.baseline import PaperText
from lemmaprobe.regression.latex.citations import Citations, title_and_body
from lemmaprobe.regression.latex.format1 import statements_as_written
from lemmaprobe.regression.latex.layout import substance
from lemmaprobe.regression.latex.reader import Reader
from lemmaprobe.regression.latex.statements import Statement, Statements
from lemmaprobe.regression.wording import difference


class Tie(NamedTuple):
    """What a label leads to."""

    text: PaperText
    where: str
    doubts: list[str]
    unknown: list[str]  # labels that it cites and the paper lacks


class TextChange(NamedTuple):
    kind: str
    what: str  # with {} for the label
    detail: str = ""


@dataclass(frozen=True)
class Paper:
    path: str
    statements: list[Statement]
    every_branch: list[Statement]  # read with no switch obeyed
    labels: set[str]  # of sections too

    def has(self, label: str) -> bool:
        return bool(_labelled(self._reading(label), label))

    def _reading(self, label: str) -> list[Statement]:
        """A claim may be tied to a statement that only another version of the paper prints."""
        return self.statements if _labelled(self.statements, label) else self.every_branch

    def tie(self, label: str) -> Tie:
        """A label that stands twice leads to both texts."""
        own = _labelled(statements := self._reading(label), label)
        cited = Citations(own, statements, self.labels)
        every_branch = Citations(_labelled(self.every_branch, label), self.every_branch, self.labels).lines
        doubts = list(dict.fromkeys(doubt for statement in cited.statements for doubt in statement.doubts))
        if len({statement.text for statement in own}) > 1:
            doubts.append(f"the label stands in {len(own)} places")
        text = PaperText(
            lines=cited.lines,
            title=title_and_body(own[0])[0],
            every_branch=[] if _same_lines(every_branch, cited.lines) else every_branch,
            settings=own[-1].settings if doubts else "",
        )
        return Tie(text, own[0].where, doubts, list(dict.fromkeys(cited.unknown)))

    @cached_property
    def _as_written(self) -> list[Statement]:
        return statements_as_written(Path(self.path))

    def change_since_format_1(self, label: str, pinned: str) -> TextChange | None:
        own = _labelled(self._as_written, label)
        texts = dict.fromkeys("\n".join([statement.text, *statement.definitions]) for statement in own)
        old, new = (sorted(map(substance, text.split("\n"))) for text in (pinned, "\n".join(texts)))
        typeset, *others = _labelled(self._reading(label), label)
        is_plain = not others and not typeset.definitions
        if old == new or (
            is_plain and any(_same(pinned, t) for t in (typeset.text, title_and_body(typeset)[1]))
        ):
            return None
        return _changed("The text of {} changed", [pinned], list(texts))


def read_paper(path: Path) -> Paper:
    reader = Reader(path)
    typeset = every_branch = Statements(reader)
    if typeset.is_empty:
        raise UsageError(f"{path}: is empty")
    if reader.has_switches:
        with suppress(UsageError):  # what is switched off need not be valid
            every_branch = Statements(Reader(path, obeys_switches=False))
    return Paper(str(path), typeset.found, every_branch.found, typeset.labels | every_branch.labels)


def text_change(old: PaperText, new: PaperText) -> TextChange | None:
    """A title, or a passage that is switched off, may come or go. It may not change."""
    if not _same_lines(old.lines, new.lines):
        is_own = not _same_lines(old.lines[:1], new.lines[:1])
        what = "The text of {} changed" if is_own else "Something that {} cites or uses changed"
        return _changed(what, old.lines, new.lines)
    if old.title and new.title and not _same(old.title, new.title):
        return _changed("The title of {} changed", [old.title], [new.title])
    if old.every_branch and new.every_branch and not _same_lines(old.every_branch, new.every_branch):
        return _changed("A part of {} that is switched off changed", old.every_branch, new.every_branch)
    if new.settings and new.settings != old.settings:
        return TextChange(
            "uncertain statement", "An edit to the preamble or a definition may have changed {}"
        )
    return None


def paired(old: Mapping[str, PaperText], new: Mapping[str, PaperText]) -> dict[str, PaperText]:
    """The old texts under today's labels: one whose label is gone goes to a new label, if any is left."""
    pairs, fresh = {}, [label for label in new if label not in old]
    gone = {label: text for label, text in old.items() if label not in new}
    for needs_same_text in (True, False):
        for label, text in list(gone.items()):
            if fits := [other for other in fresh if not (needs_same_text and text_change(text, new[other]))]:
                pairs[fits[0]] = gone.pop(label)
                fresh.remove(fits[0])
    return {label: text for label, text in old.items() if label in new} | pairs | gone


def _labelled(statements: list[Statement], label: str) -> list[Statement]:
    return [statement for statement in statements if label in statement.labels]


def _same(old: str, new: str) -> bool:
    return old == new or substance(old) == substance(new)


def _same_lines(old: list[str], new: list[str]) -> bool:
    return len(old) == len(new) and all(map(_same, old, new))


def _changed(what: str, old: list[str], new: list[str]) -> TextChange:
    before, after = (
        " ".join(line for line in lines if not any(_same(line, other) for other in others))
        for lines, others in ((old, new), (new, old))
    )
    return TextChange("changed statement", what, difference(before, after, _same))
