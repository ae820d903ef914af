r"""What LaTeX would typeset, as pylatexenc's tokens: inputs followed, comments and verbatim text left out.

Tokens are used and not pylatexenc's tree, which cannot hold valid sources such as
`\newcommand{\be}{\begin{equation}}` or an environment that ends in another file.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

from lemmaprobe.errors import UsageError
from lemmaprobe.regression.baseline import CONFLICT_MARKER

MAX_DEPTH = 40
UNREAD_ENVIRONMENTS = {"verbatim", "Verbatim", "lstlisting", "minted", "comment", "filecontents"}
MACRO_DEFINERS = {
    "newcommand",
    "renewcommand",
    "providecommand",
    "DeclareRobustCommand",
    "DeclareMathOperator",
}
THEOREM_DEFINERS = {"newtheorem", "spnewtheorem", "declaretheorem", "newmdtheoremenv"}
CONDITIONALS = {
    *("if", "ifx", "ifcat", "ifnum", "ifdim", "ifodd", "ifcase", "iftrue", "iffalse"),
    *("ifmmode", "ifhmode", "ifvmode", "ifdefined", "ifcsname", "ifpdf"),
}
# These come with TeX, so a paper inputs them without having them.
DISTRIBUTED_FILES = {"glyphtounicode", "pdfcolor", "epsf", "xy", "xypic", "amssym"}
_BRACKETS = {r"\[": "begin_environment", r"\]": "end_environment"}


class Token(NamedTuple):
    kind: str  # pylatexenc's name for it, or "label"
    name: str
    text: str  # as written, with the space around it
    place: tuple["Cursor", int]

    @property
    def where(self) -> str:
        cursor, position = self.place
        return cursor.where(position)


class Macro(NamedTuple):
    parameters: str  # such as "[2]" or "#1#2"
    body: str


class Cursor:
    """A position in one file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.text = path.read_text(encoding="utf-8-sig")
        except OSError as error:
            raise UsageError(f"{path}: cannot be read: {error.strerror}") from error
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise UsageError(f"{path}:{line}: is not UTF-8 text; save the file as UTF-8") from error
        if "\0" in self.text:
            raise UsageError(f"{path}:1: is not UTF-8 text; save the file as UTF-8")
        if marker := CONFLICT_MARKER.search(self.text):
            raise UsageError(f"{self.where(marker.start())}: holds an unresolved merge conflict")
        self.position = 0
        self._walker = LatexWalker(self.text, latex_context=LatexContextDb())
        self._state = self._walker.make_parsing_state()

    def where(self, position: int) -> str:
        line = self.text.count("\n", 0, position) + 1
        return f"{self.path}:{line}"

    def __iter__(self) -> Iterator[Token]:
        while True:
            try:
                token = self._walker.get_token(self.position, parsing_state=self._state)
            except LatexWalkerEndOfStream:
                return
            start, self.position = self.position, token.pos + token.len
            if token.tok == "comment":
                yield Token("space", "", " ", (self, token.pos))
            else:
                yield Token(token.tok, token.arg, self.text[start : self.position], (self, token.pos))

    def take(self, pattern: str) -> str:
        """Pass what matches here, after any space and comments, and return it."""
        match = re.compile(rf"(?:\s|%.*+)*+({pattern})").match(self.text, self.position)
        if match is None:
            return ""
        self.position = match.end()
        return match[1]

    def group(self) -> str:
        """The next argument, without its braces."""
        start = self.position
        if not self.take(r"\{"):
            return self.take(r"\\[A-Za-z@]+|\\?\S")
        depth = 1
        parts: list[str] = []
        for token in self:
            depth += (token.kind == "brace_open") - (token.kind == "brace_close")
            if depth == 0:
                return "".join(parts).strip()
            parts.append(token.text)
        raise UsageError(f"{self.where(start)}: a brace is never closed")

    def options(self) -> str:
        return self.take(r"\*?(?:\s*\[[^\]]*\])*")

    def through(self, end: str) -> str:
        """Pass the raw text up to and including `end`."""
        start, found = self.position, self.text.find(end, self.position)
        if found < 0:
            raise UsageError(f"{self.where(start)}: the closing {end} is missing")
        self.position = found + len(end)
        return self.text[start : self.position]


class Source:
    """A paper's tokens. Definitions are collected as they go by."""

    def __init__(self, main: Path) -> None:
        self.main = main
        self.macros: dict[str, Macro] = {}
        self.theorem_names: set[str] = set()
        self._conditionals = set(CONDITIONALS)
        self._optional_files = set(DISTRIBUTED_FILES)
        self._open_files: list[Path] = []

    def __iter__(self) -> Iterator[Token]:
        return self._read(self.main)

    def _read(self, path: Path) -> Iterator[Token]:
        cursor = Cursor(path)
        self._open_files.append(path.resolve())
        for token in cursor:
            if token.kind == "begin_environment" and token.name.rstrip("*") in UNREAD_ENVIRONMENTS:
                raw = cursor.through(rf"\end{{{token.name}}}")
                if token.name != "comment":
                    yield token._replace(kind="char", text=token.text + raw)
            elif token.kind == "mathmode_display" and token.name in _BRACKETS:
                yield token._replace(kind=_BRACKETS[token.name], name="displaymath")
            elif token.kind != "macro":
                yield token
            elif token.name == "endinput":
                break
            elif not self._define(token.name, cursor):
                yield from self._expand(token, cursor)
        self._open_files.pop()

    def _define(self, name: str, cursor: Cursor) -> bool:
        """Read the definition that this macro starts, if it starts one."""
        if name in MACRO_DEFINERS:
            cursor.options()
            defined, macro = cursor.group()[1:], Macro(cursor.options(), cursor.group())
            if name != "providecommand" or defined not in self.macros:
                self.macros[defined] = macro
        elif name in ("def", "gdef", "edef", "xdef"):
            defined = cursor.group()[1:]
            self.macros[defined] = Macro(cursor.take(r"[^{]*").strip(), cursor.group())
        elif name in ("newenvironment", "renewenvironment"):
            cursor.options()
            defined, _, opening, _ = cursor.group(), cursor.options(), cursor.group(), cursor.group()
            if any(rf"\begin{{{theorem}}}" in opening for theorem in self.theorem_names):
                self.theorem_names.add(defined)
        elif name in THEOREM_DEFINERS:
            cursor.options()
            self.theorem_names.update(part.strip() for part in cursor.group().split(","))
        elif name == "newif":
            self._conditionals.add(cursor.group()[1:])
        elif name == "let":
            cursor.take(r"\\[A-Za-z@]+\s*=?\s*\\[A-Za-z@]+")
        else:
            return False
        return True

    def _expand(self, token: Token, cursor: Cursor) -> Iterator[Token]:
        name, macro = token.name, self.macros.get(token.name)
        if name == "label":
            cursor.options()
            yield token._replace(kind="label", name=cursor.group(), text=" ")
        elif name in ("input", "include", "subfile"):
            yield from self._input(cursor.take(r'"[^"]*"|[^\s{}\\%]+') or cursor.group(), token)
        elif name in ("import", "subimport"):
            cursor.options()
            yield from self._input(str(Path(cursor.group(), cursor.group())), token)
        elif name in ("IfFileExists", "InputIfFileExists"):
            file = cursor.group()
            self._optional_files.add(file.removesuffix(".tex"))
            if name == "InputIfFileExists":
                yield from self._input(file, token)
        elif name == "usepackage":
            cursor.options()
            for package in cursor.group().split(","):
                if os.path.isfile(style := self.main.parent / f"{package.strip()}.sty"):
                    self.theorem_names.update(_declared_theorems(style))
        elif name == "iffalse" or (name == "if" and cursor.take(r"0(?!0)")):
            self._skip_branch(token, cursor)
        elif name in ("verb", "lstinline", "url", "href"):
            opening = cursor.take(r"\*?(?:\[[^\]]*\])?\S")
            raw = cursor.through(opening[-1].replace("{", "}")) if opening else ""
            yield token._replace(kind="char", text=token.text + opening + raw)
        elif macro and not macro.body and macro.parameters in ("[1]", "#1"):
            cursor.group()  # the usual way to comment out a passage
        elif macro and (shorthand := re.fullmatch(r"\\(begin|end)\s*\{([\w*]+)\}", macro.body)):
            yield token._replace(kind=f"{shorthand[1]}_environment", name=shorthand[2])
        else:
            yield token

    def _skip_branch(self, opening: Token, cursor: Cursor) -> None:
        depth = 1
        for token in cursor:
            if token.kind == "macro":
                depth += (token.name in self._conditionals) - (token.name == "fi")
                if depth == 0 or (depth == 1 and token.name == "else"):
                    return
        raise UsageError(rf"{opening.where}: \{opening.name} has no \fi")

    def _input(self, name: str, token: Token) -> Iterator[Token]:
        name = re.sub(
            r"\\([A-Za-z]+)(?:\{\}|\s*)",
            lambda use: self.macros[use[1]].body if use[1] in self.macros else use[0],
            name.strip('"'),
        )
        folders = (self.main.parent, token.place[0].path.parent)
        candidates = (folder / f"{name}{ending}" for folder in folders for ending in (".tex", ""))
        path = next((candidate for candidate in candidates if os.path.isfile(candidate)), None)
        if path is None:
            if name.removesuffix(".tex") in self._optional_files:
                return
            raise UsageError(rf"{token.where}: the file of \{token.name}{{{name}}} does not exist")
        if path.resolve() in self._open_files:
            raise UsageError(f"{token.where}: {path} includes itself")
        if len(self._open_files) >= MAX_DEPTH:
            raise UsageError(f"{token.where}: inputs are nested more than {MAX_DEPTH} deep")
        # A subfile is a document of its own, and its end is not the paper's.
        yield from (
            inner for inner in self._read(path) if token.name != "subfile" or inner.name != "document"
        )


def _declared_theorems(style: Path) -> list[str]:
    """A journal's style file is TeX programming in any encoding, so only these names are taken from it."""
    definers = "|".join(THEOREM_DEFINERS)
    text = style.read_text(encoding="utf-8", errors="replace")
    return re.findall(rf"\\(?:{definers})\*?(?:\[[^\]]*\])?\{{([\w*]+)\}}", text)
