"""A statement's text as format 1 of the baseline holds it: as written, then a line for each of its macros."""

import re
from contextlib import suppress
from pathlib import Path

from lemmaprobe.errors import UsageError
from lemmaprobe.regression.latex.reader import Reader
from lemmaprobe.regression.latex.statements import Statement, Statements
from lemmaprobe.regression.latex.tokens import Mismatch, Token

_DEFINERS = re.compile(
    r"\\((new|renew|provide)command|DeclareRobustCommand|DeclareMathOperator|[gex]?def|(re)?newenvironment)"
)


def statements_as_written(main: Path) -> list[Statement]:
    return Statements(_AsWritten(main)).found


class _AsWritten(Reader):
    """No switch is obeyed and no macro expanded. Only the last definition in a `.tex` file counts."""

    _branch = 1  # no passage is sure to be typeset

    def _text(self, token: Token) -> None:
        self._emit(token)

    def _command(self, token: Token) -> None:
        with suppress(Mismatch, UsageError):  # the paper has been read once, so this is in no typeset text
            name = token.text
            if re.search("theorem|mdtheoremenv", name) and name in self.definitions.commands:
                self.definitions.commands[name](token)
            elif not self._files.in_style:
                self._paper_command(token)

    def _paper_command(self, token: Token) -> None:
        name, macro = token.text, self.meanings.only(token.text)
        if _DEFINERS.fullmatch(name):
            self.definitions.commands[name](token._replace(text=re.sub("[ex]def", "def", name)))
        elif name in self._files.commands and name != r"\AtBeginDocument":
            self._files.commands[name](token)
        elif name == r"\label":
            self._label(token)
        elif name in (r"\newif", r"\let"):
            self._stream.single()
            if name == r"\let":
                self._stream.accept("=")
                self._stream.single()
        elif name == r"\iffalse" or (name == r"\if" and self._stream.accept("0")):
            self._skip_branch(token)
        elif name in (r"\begin", r"\end"):
            environment = self.meanings.names(self._stream)[0]
            self._edge(token, name[1:], environment, f"{name}{{{environment}}}")
        elif name in (r"\[", r"\]"):
            self._edge(token, "begin" if name == r"\[" else "end", "displaymath", name)
        elif macro and not macro.body and macro.signature in ("[1]", "#1"):
            self._stream.argument()
        elif macro and (shorthand := re.fullmatch(r"\\(begin|end) ?\{([\w*]+)\}", macro.text)):
            self._edge(token, shorthand[1], shorthand[2], f"{name} ")
        else:
            self._branch += name == r"\else"
            self._emit(token)
            self._emit_definitions(token, name)

    def _emit_definitions(self, token: Token, name: str) -> None:
        """Here `@` is no letter."""
        texts = [name]
        for text in texts:
            for used in re.findall(r"\\(?:[A-Za-z]+|.)", text):
                if macro := self.meanings.only(used):
                    self._mark(token, "definition", f"{used}{macro.signature} := {macro.text}")
                    texts += [] if macro.text in texts else [macro.text]

    def _edge(self, token: Token, kind: str, name: str, text: str) -> None:
        theorems = self.definitions.theorems
        opening = self.meanings.only(rf"\begin{{{name}}}")
        if opening and any(rf"\begin{{{theorem}}}" in opening.text for theorem in theorems):
            theorems.add(name)
        if kind == "begin":  # the definition of a shorthand belongs to the text around the environment
            self._emit_definitions(token, token.text)
        self._emit(token._replace(kind=kind, name=name, text=text, branch=self._branch * (name in theorems)))
        if kind == "end":
            self._emit_definitions(token, token.text)
