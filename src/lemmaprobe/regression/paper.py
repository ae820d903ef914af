"""The statements of a LaTeX paper, found by label."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from lemmaprobe.errors import UsageError
from lemmaprobe.regression.latex_source import Macro, Source, Token

USUAL_THEOREMS = {
    *("theorem", "lemma", "proposition", "corollary", "claim", "fact", "conjecture", "assumption"),
    *("thm", "lem", "prop", "cor", "conj", "restatable"),
}
# These can be tied to a claim, but assert nothing, so none is missed.
NOT_ASSERTIONS = {"definition", "defn", "remark", "rem", "rmk", "example", "notation", "note", "proof"}
DISPLAYS = {
    "displaymath",
    "equation",
    "align",
    "alignat",
    "flalign",
    "gather",
    "multline",
    "eqnarray",
    "subequations",
}


@dataclass(frozen=True)
class Statement:
    environment: str
    labels: list[str]  # its own, and those of the equations and items inside it
    text: str  # on one line, then a line for each of the paper's macros that it uses
    where: str
    is_assertion: bool  # a theorem or the like, which ought to have a claim


@dataclass(frozen=True)
class Paper:
    path: str
    statements: list[Statement]

    def text(self, label: str) -> str | None:
        """What stands under this label. A label used twice stands for both texts."""
        texts = dict.fromkeys(found.text for found in self.statements if label in found.labels)
        return "\n".join(texts) if texts else None


@dataclass
class _Environment:
    opening: Token
    start: int
    is_theorem: bool
    labels: list[str] = field(default_factory=list)


def read_paper(path: Path) -> Paper:
    source = Source(path)
    source.theorem_names.update(USUAL_THEOREMS, NOT_ASSERTIONS - {"proof"})
    tokens: list[Token] = []
    stack: list[_Environment] = []
    statements = []
    for token in source:
        if token.kind == "begin_environment":
            is_theorem = bool({token.name, token.name.rstrip("*")} & source.theorem_names)
            stack.append(_Environment(token, len(tokens) + 1, is_theorem))
        elif token.kind == "label" and (owner := _owner(stack)):
            owner.labels.append(token.name)
        elif token.kind == "end_environment":
            closed = _close(stack, token, source.theorem_names)
            if closed and (closed.is_theorem or closed.labels):
                statements.append(_statement(closed, tokens[closed.start :], source.macros))
            if token.name == "document":
                break
        tokens.append(token)
    _require_closed(stack)
    if not tokens:
        raise UsageError(f"{path}: is empty")
    return Paper(str(path), statements)


def _owner(stack: list[_Environment]) -> _Environment | None:
    """An equation inside a theorem stands for the whole theorem, whose hypotheses it needs."""
    theorems = [open for open in reversed(stack) if open.is_theorem]
    displays = [open for open in stack if open.opening.name.rstrip("*") in DISPLAYS]
    innermost = [open for open in stack[-1:] if open.opening.name != "document"]
    return next(iter(theorems + displays + innermost), None)


def _close(stack: list[_Environment], end: Token, theorem_names: set[str]) -> _Environment | None:
    """Other environments than theorems may look unbalanced, since a macro can open or close them."""
    for depth in reversed(range(len(stack))):
        if stack[depth].opening.name == end.name:
            closed, *inner = stack[depth:]
            _require_closed(inner)
            del stack[depth:]
            return closed
    if end.name in theorem_names:
        raise UsageError(rf"{end.where}: \end{{{end.name}}} has no \begin")
    return None


def _require_closed(environments: list[_Environment]) -> None:
    for open in reversed(environments):
        if open.is_theorem or open.opening.name == "document":
            raise UsageError(rf"{open.opening.where}: \begin{{{open.opening.name}}} is never ended")


def _statement(environment: _Environment, body: list[Token], macros: dict[str, Macro]) -> Statement:
    text = " ".join("".join(token.text for token in body).split())
    name = environment.opening.name
    return Statement(
        environment=name,
        labels=environment.labels,
        text="\n".join([text, *_definitions(text, macros)]),
        where=environment.opening.where,
        is_assertion=environment.is_theorem and name.rstrip("*") not in NOT_ASSERTIONS,
    )


def _definitions(text: str, macros: dict[str, Macro]) -> list[str]:
    """The macros that a text uses, directly or not: a constant may be edited there."""
    used: dict[str, str] = {}
    waiting = [text]
    while waiting:
        for name in re.findall(r"\\([A-Za-z]+|.)", waiting.pop()):
            if name in macros and name not in used:
                used[name] = " ".join(f"\\{name}{macros[name].parameters} := {macros[name].body}".split())
                waiting.append(macros[name].body)
    return [used[name] for name in sorted(used)]
