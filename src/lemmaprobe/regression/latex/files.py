"""Following a paper's inputs and style files."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from lemmaprobe.errors import UsageError
from lemmaprobe.files import refusing
from lemmaprobe.regression.baseline import CONFLICT_MARKER
from lemmaprobe.regression.latex.meanings import Meanings
from lemmaprobe.regression.latex.tokens import END_OF_FILE, Stream, Token, tokenize, written

# These come with TeX, so a paper inputs them without having them.
_DISTRIBUTED = {"glyphtounicode", "pdfcolor", "epsf", "xy", "xypic", "amssym"}
NOT_TEXT = ("\ufffd", "\0")  # the first stands for a byte that is not UTF-8, which a comment may hold


class _File(NamedTuple):
    path: Path
    is_style: bool  # only its definitions count, and what is amiss in it is not the paper's fault
    scopes: int  # that were open before it


class Files:
    def __init__(self, main: Path, stream: Stream, meanings: Meanings) -> None:
        self._main, self._stream, self._meanings = main, stream, meanings
        self._open: list[_File] = []
        self._optional = set(_DISTRIBUTED)
        self._styles: set[Path] = set()
        self._postponed: list[Token] = []
        self.commands: dict[str, Callable[[Token], None]] = {
            **dict.fromkeys((r"\input", r"\include", r"\subfile", r"\import", r"\subimport"), self._input),
            **dict.fromkeys((r"\IfFileExists", r"\InputIfFileExists"), self._optional_file),
            **dict.fromkeys(
                (r"\usepackage", r"\RequirePackage", r"\documentclass", r"\LoadClass"), self._style
            ),
            r"\endinput": self._endinput,
            r"\AtBeginDocument": lambda _: self._postponed.extend(stream.argument()),
        }
        self._enter(main, _read(main), is_style=False)

    @property
    def in_style(self) -> bool:
        return self._open[-1].is_style

    def begin_document(self) -> None:
        self._enter(self._main, self._postponed, is_style=True)
        self._postponed = []

    def leave(self) -> None:
        if (file := self._open.pop()).is_style:
            del self._meanings.scopes[file.scopes :]

    def _enter(self, path: Path, tokens: list[Token], is_style: bool) -> None:
        self._open.append(_File(path, is_style, len(self._meanings.scopes)))
        self._stream.push([*tokens, Token(END_OF_FILE, "")])

    def _find(self, name: str, endings: Iterable[str]) -> Path | None:
        folders = (self._main.parent, self._open[-1].path.parent)
        candidates = (folder / f"{name}{ending}" for folder in folders for ending in endings)
        return next((candidate for candidate in candidates if os.path.isfile(candidate)), None)

    def _input(self, token: Token) -> None:
        stream = self._stream
        if token.text.endswith("import") or stream.peek() == "{":
            name = str(Path(*self._meanings.names(stream, 1 + token.text.endswith("import"))))
        elif stream.accept('"'):
            name = written(stream.until('"'))
        else:
            parts = [stream.single()]
            while (following := next(stream.ahead())).kind in ("word", "char") and following.text != "}":
                parts.append(stream.take())
            name = written(self._meanings.expanded(parts))
        self._follow(token, name.replace("{}", "").replace('"', ""))

    def _optional_file(self, token: Token) -> None:
        (name,) = self._meanings.names(self._stream)
        self._optional.add(name.removesuffix(".tex"))
        if token.text == r"\InputIfFileExists":
            self._follow(token, name)

    def _follow(self, token: Token, name: str) -> None:
        path, command = self._find(name, (".tex", "")), f"{token.text}{{{name}}}"
        if path and all(path.resolve() != file.path.resolve() for file in self._open):
            self._enter(path, _read(path), self.in_style)
        elif self.in_style or name.removesuffix(".tex") in self._optional:
            return
        elif self._meanings.branch:
            self._stream.push([token._replace(kind="doubt", text=command, name=f"{command} cannot be read")])
        elif path:
            raise UsageError(f"{token.where}: {path} includes itself")
        else:
            raise UsageError(f"{token.where}: the file of {command} does not exist")

    def _style(self, token: Token) -> None:
        with self._stream.attempt():
            options, names = self._stream.optional(), self._stream.argument()
        self._meanings.add_setting(written([*(options or []), *names]))
        first, _, others = written(self._meanings.expanded(names)).partition(",")
        if others:
            self._stream.push([token, *tokenize(f"{{{others}}}")])
        path = self._find(first.strip(), [".cls" if token.text.lower().endswith("class") else ".sty"])
        if path and path not in self._styles:
            self._styles.add(path)
            self._enter(path, _read(path), is_style=True)

    def _endinput(self, token: Token) -> None:
        """As in TeX, the rest of the line is still read."""
        if not self._meanings.branch:
            rest = []
            while next(self._stream.ahead()).kind != END_OF_FILE:
                rest.append(self._stream.pop())
            self._stream.push([following for following in rest if following.line == token.line])


def _read(path: Path) -> list[Token]:
    with refusing(f"{path}: cannot be read"):
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    if marker := CONFLICT_MARKER.search(text):
        line = text.count("\n", 0, marker.start()) + 1
        raise UsageError(f"{path}:{line}: holds an unresolved merge conflict")
    return tokenize(text, str(path))
