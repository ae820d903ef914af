"""Cutting what the reader yields into statements."""

from dataclasses import dataclass, field

from lemmaprobe.errors import UsageError
from lemmaprobe.regression.latex.names import DISPLAYS, FIGURES, NOT_ASSERTIONS, SECTION
from lemmaprobe.regression.latex.reader import Reader
from lemmaprobe.regression.latex.tokens import Token, written


@dataclass(frozen=True)
class Statement:
    environment: str
    labels: dict[str, int]  # its own has 0, and that of an item or an equation inside it has its number
    text: str  # on one line
    definitions: list[str]  # of the commands in the text that the reader did not expand
    doubts: list[str]  # why the reader cannot be sure that this is what LaTeX typesets
    settings: str
    where: str
    is_theorem: bool
    is_aside: bool  # a figure or a whole section, on which a statement that cites it does not depend

    @property
    def is_assertion(self) -> bool:
        """Whether it ought to have a claim."""
        return self.is_theorem and self.environment.rstrip("*") not in NOT_ASSERTIONS


@dataclass
class _Environment:
    opening: Token
    start: int
    is_theorem: bool
    labels: dict[str, int] = field(default_factory=dict)
    has_sections: bool = False
    begins_in_each_branch: bool = False

    @property
    def name(self) -> str:
        return self.opening.name.rstrip("*")


class Statements:
    def __init__(self, reader: Reader) -> None:
        self.found: list[Statement] = []
        self.labels: set[str] = set()  # of sections too
        self.is_empty = True
        self._reader = reader
        self._tokens: list[Token] = []
        self._stack: list[_Environment] = []
        self._last_theorem: _Environment | None = None
        for token in reader:
            self.is_empty = False
            if token.kind == "begin":
                self._begin(token)
                continue
            if token.kind == "label":
                self._label(token.name)
            elif token.kind == "end":
                self._end(token)
                if token.name == "document" and not token.branch and not self._in("document"):
                    break
            elif token.is_command and SECTION.fullmatch(token.text):
                for environment in self._stack:
                    environment.has_sections = True
            self._tokens.append(token)
        _require_closed(self._stack)

    def _in(self, name: str) -> bool:
        return any(environment.name == name for environment in self._stack)

    def _is_theorem(self, token: Token) -> bool:
        return bool({token.name, token.name.rstrip("*")} & self._reader.definitions.theorems)

    def _begin(self, token: Token) -> None:
        r"""In `\if… \begin{lemma}[…] \else \begin{lemma} \fi`, only one environment begins."""
        top = self._stack[-1].opening if self._stack else None
        in_other_branch = top and top.branch and token.branch and top.branch != token.branch
        is_twin = top and (top.name == token.name or (self._is_theorem(top) and self._is_theorem(token)))
        if in_other_branch and is_twin:
            self._stack[-1].begins_in_each_branch = True
        else:
            self._tokens.append(token)
            self._stack.append(_Environment(token, len(self._tokens), self._is_theorem(token)))

    def _label(self, name: str) -> None:
        """An equation inside a theorem stands for the whole theorem, whose hypotheses it needs."""
        self.labels.add(name)
        theorems = [open for open in reversed(self._stack) if open.is_theorem]
        displays = [open for open in self._stack if open.name in DISPLAYS]
        owner = next(iter(theorems + displays + self._stack[-1:]), None)
        if owner and owner.name != "document":
            is_own = owner is self._stack[-1] and owner.is_theorem
            owner.labels[name] = 0 if is_own else _number(self._tokens[owner.start - 1 :])

    def _end(self, token: Token) -> None:
        """Other environments than theorems may look unbalanced, since a package's macro can close them."""
        names = [environment.opening.name for environment in self._stack]
        if token.name in names:
            depth = len(names) - 1 - names[::-1].index(token.name)
            closed, *inner = self._stack[depth:]
            _require_closed(inner)
            del self._stack[depth:]
            self._record(closed)
        elif self._is_theorem(token) and not token.branch:
            raise UsageError(rf"{token.where}: \end{{{token.name}}} has no \begin")
        elif self._is_theorem(token) and self._last_theorem:  # its end in another branch
            self._record(self._last_theorem)

    def _record(self, environment: _Environment) -> None:
        if environment.is_theorem:
            self._last_theorem = environment
        elif not environment.labels:
            return
        body = self._tokens[environment.start :]
        doubts = ("doubt",) if environment.begins_in_each_branch else ("doubt", "condition")
        if environment.begins_in_each_branch:
            body = _without_first(r"\else", _without_first(r"\fi", body))
        self.found.append(
            Statement(
                environment=environment.opening.name,
                labels=environment.labels,
                text=written(body),
                definitions=sorted({token.name for token in body if token.kind == "definition"}),
                doubts=list(dict.fromkeys(token.name for token in body if token.kind in doubts)),
                settings=self._reader.meanings.settings,
                where=environment.opening.where,
                is_theorem=environment.is_theorem,
                is_aside=environment.name in FIGURES
                or (environment.has_sections and not environment.is_theorem),
            )
        )


def _without_first(command: str, tokens: list[Token]) -> list[Token]:
    place = next((place for place, token in enumerate(tokens) if token.text == command), len(tokens))
    return tokens[:place] + tokens[place + 1 :]


def _number(tokens: list[Token]) -> int:
    """How many items and numbered rows these tokens begin."""
    number, inside = 0, list[str]()
    for token in tokens:
        name = token.name.rstrip("*")
        if token.kind == "begin":
            inside.append(name)
            number += name in DISPLAYS and not token.name.endswith(("*", "displaymath", "subequations"))
        elif token.kind == "end":
            del inside[-1:]
        elif token.text == r"\\" and inside and inside[-1] in DISPLAYS - {"multline"}:
            number += 1
        else:
            number += (token.text in (r"\item", r"\tag")) - (token.text in (r"\nonumber", r"\notag"))
    return number


def _require_closed(environments: list[_Environment]) -> None:
    for open in reversed(environments):
        if (open.is_theorem or open.name == "document") and not open.opening.branch:
            raise UsageError(rf"{open.opening.where}: \begin{{{open.opening.name}}} is never ended")
