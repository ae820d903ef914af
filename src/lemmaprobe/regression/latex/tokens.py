"""LaTeX's tokens, and a stream from which arguments are taken."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

VERBATIM_ENVIRONMENTS = ("verbatim", "Verbatim", "lstlisting", "minted", "comment", "filecontents")
END_OF_FILE = "end of file"


def _lexer(letters: str) -> re.Pattern[str]:
    return re.compile(
        rf"""(?P<comment>%.*|\\begin\s*\{{comment\}}(?s:.*?)\\end\{{comment\}})
        |(?P<verbatim>\\begin\s*\{{(?P<name>(?:{"|".join(VERBATIM_ENVIRONMENTS)})\*?)\}}(?s:.*?)\\end\{{(?P=name)\}}
            |\\(?:verb\*?|lstinline(?:\[.*?\])?)(?P<fence>[^\sA-Za-z@{{}}\\*\[]).*?(?P=fence)
            |\\(?:url|href|lstinline(?:\[.*?\])?)\{{(?!\#)[^{{}}\n]*\}})
        |(?P<command>\\(?:[{letters}]+|(?s:.)))
        |(?P<word>[A-Za-z]+)|(?P<space>\s+)|(?P<parameter>\#[1-9\#])|(?P<char>.)""",
        re.VERBOSE,
    )


_LEXERS = {r"\ExplSyntaxOff": _lexer("A-Za-z@"), r"\ExplSyntaxOn": _lexer("A-Za-z@_:")}


class Token(NamedTuple):
    """The reader adds the kinds begin, end, label, definition, doubt and condition, which have a `name`."""

    kind: str  # a group of the lexer, or builtin: a command that no later definition changes
    text: str
    file: str = ""
    line: int = 0
    parents: frozenset[str] = frozenset()  # the macros whose bodies it came from
    name: str = ""
    branch: int = 0  # tells apart the passages that may not be typeset; 0 outside them

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def is_command(self) -> bool:
        return self.kind in ("command", "builtin")


def tokenize(text: str, file: str = "") -> list[Token]:
    """Comments are left out."""
    tokens, position, line, lexer = [], 0, 1, _LEXERS[r"\ExplSyntaxOff"]
    while match := lexer.match(text, position):
        if match.lastgroup != "comment":
            tokens.append(Token(match.lastgroup or "", match[0], file, line))
        position, line, lexer = match.end(), line + match[0].count("\n"), _LEXERS.get(match[0], lexer)
    return tokens


def written(tokens: Iterable[Token]) -> str:
    """The tokens on one line, which reads back as the same tokens."""
    parts, after_name = [], False
    for token in tokens:
        if token.text:
            parts.append(" " + token.text if after_name and token.kind == "word" else token.text)
            after_name = token.is_command and token.text[-1].isalpha()
    return " ".join("".join(parts).split())


class Mismatch(Exception):
    """What follows is not the argument that was asked for."""


class Stream:
    def __init__(self, tokens: Sequence[Token] = ()) -> None:
        self._waiting = list(reversed(tokens))
        self._taken: list[Token] | None = None

    def __len__(self) -> int:
        return len(self._waiting)

    def push(self, tokens: Sequence[Token]) -> None:
        self._waiting.extend(reversed(tokens))

    def pop(self) -> Token:
        return self._waiting.pop()

    def ahead(self) -> Iterator[Token]:
        return reversed(self._waiting)

    def peek(self) -> str:
        """The text of the next token that is not a space."""
        return next((token.text for token in self.ahead() if token.kind != "space"), "")

    @contextmanager
    def attempt(self) -> Iterator[list[Token]]:
        """Collect what is taken, and put it back on a mismatch."""
        self._taken = taken = list[Token]()
        try:
            yield taken
        except Mismatch:
            self.push(taken)
            raise
        finally:
            self._taken = None

    def take(self) -> Token:
        if not self._waiting or self._waiting[-1].kind == END_OF_FILE:
            raise Mismatch
        token = self._waiting.pop()
        if self._taken is not None:
            self._taken.append(token)
        return token

    def single(self) -> Token:
        """The next token that is not a space. Of a word, that is one letter."""
        while self._waiting and self._waiting[-1].kind == "space":
            self.take()
        if self._waiting and self._waiting[-1].kind == "word" and len(self._waiting[-1].text) > 1:
            word = self._waiting.pop()
            self.push([word._replace(text=word.text[0]), word._replace(text=word.text[1:])])
        return self.take()

    def accept(self, text: str) -> bool:
        return self.peek() == text and bool(self.single())

    def argument(self) -> list[Token]:
        """A group without its braces, or a single token."""
        token = self.single()
        if token.text == "}":
            raise Mismatch
        return self.until("}") if token.text == "{" else [token]

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None

    def until(self, *ending: str) -> list[Token]:
        """The tokens before this ending, which counts only outside braces and is taken too."""
        tokens, depth, opened = [], 0, ending[:-1].count("{") - ending[:-1].count("}")
        while True:
            tokens.append(token := self.take())
            if depth == opened and tuple(last.text.strip() for last in tokens[-len(ending) :]) == ending:
                return tokens[: -len(ending)]
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0:
                raise Mismatch
