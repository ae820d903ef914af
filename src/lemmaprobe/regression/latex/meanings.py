"""What each command means at the place that the reader has come to."""

import hashlib
import re
from collections import defaultdict
from contextlib import suppress
from itertools import count
from typing import Literal, NamedTuple

from lemmaprobe.regression.latex.macros import Macro
from lemmaprobe.regression.latex.tokens import Mismatch, Stream, Token, written

# A group ends its definitions. A branch may not be taken, and braces may be an argument that is never used.
ScopeKind = Literal["group", "branch", "braces"]

MOST_CALLS = 200  # from one line of a file, after which a macro is taken to loop


class _Scope(NamedTuple):
    kind: ScopeKind
    branch: int
    earlier: dict[str, tuple[Macro, ...]]


class Meanings:
    """A command has several macros where the reader cannot tell which definition was carried out."""

    def __init__(self) -> None:
        self.macros: dict[str, tuple[Macro, ...]] = {}
        self.declarations: defaultdict[str, dict[str, list[Token]]] = defaultdict(dict)  # by name and text
        self.families: dict[str, re.Pattern[str]] = {}  # names such as `\c\letter`, which a loop fills in
        self.scopes: list[_Scope] = []
        self._branches = count(1)
        self._settings = hashlib.sha256()

    @property
    def settings(self) -> str:
        """A digest of all that may have decided which definitions were carried out."""
        return self._settings.hexdigest()[:12]

    def add_setting(self, text: str) -> None:
        if sum(scope.kind == "group" for scope in self.scopes) <= 1:  # not inside a figure, say
            self._settings.update("".join(text.split()).encode())

    @property
    def branch(self) -> int:
        return self.scopes[-1].branch if self.scopes else 0

    def only(self, name: str) -> Macro | None:
        macros = self.macros.get(name, ())
        return macros[0] if len(macros) == 1 else None

    def define(self, name: str, macros: tuple[Macro, ...], is_global: bool = False) -> None:
        for scope in self.scopes:
            if is_global and scope.kind == "group":
                scope.earlier.pop(name, None)
            else:
                scope.earlier.setdefault(name, self.macros.get(name, ()))
        self.macros[name] = macros
        if len(parts := re.split(r"\\[A-Za-z]+ ?", name[1:])) > 1:
            self.families[name] = re.compile(r"\\" + ".+".join(map(re.escape, parts)))
        self.add_setting(name + "".join(macro.signature + macro.text for macro in macros))

    def copy(self, token: Token) -> tuple[Macro, ...]:
        r"""The meaning that `\let` takes from this token."""
        builtin = token._replace(kind="builtin") if token.is_command else token
        return self.macros.get(token.text) or (Macro.of("", [builtin], []),)

    def open(self, kind: ScopeKind) -> None:
        self.scopes.append(_Scope(kind, self.branch if kind == "group" else next(self._branches), {}))

    def close(self, kind: ScopeKind) -> None:
        for depth in reversed(range(len(self.scopes))):
            if self.scopes[depth].kind == kind:
                for name, earlier in self.scopes.pop(depth).earlier.items():
                    later = () if kind == "group" else self.macros[name]
                    self.macros[name] = tuple(dict.fromkeys(earlier + later))
                return

    def used_by(self, name: str) -> list[str]:
        """This command, and the defined ones that its definitions use, directly or not."""
        names = [name]
        for user in names:
            bodies = [*(m.body for m in self.macros.get(user, ())), *self.declarations.get(user, {}).values()]
            used = dict.fromkeys(token.text for body in bodies for token in body if token.kind == "command")
            names += [n for n in used if n not in names and (self.macros.get(n) or n in self.declarations)]
        return names

    def expanded(self, tokens: list[Token]) -> list[Token]:
        """With the macros expanded, and no other command carried out."""
        stream, result, calls = Stream(tokens), [], 0
        while len(stream):
            token = stream.pop()
            macro = self.only(token.text) if token.kind == "command" else None
            if macro and calls < MOST_CALLS and token.text not in token.parents:
                with suppress(Mismatch):
                    macro.call(token, stream)
                    calls += 1
                    continue
            result.append(token)
        return result

    def names(self, stream: Stream, count: int = 1) -> list[str]:
        """The next arguments as expanded text, after a star and options."""
        with stream.attempt():
            stream.accept("*")
            stream.optional()
            arguments = [stream.argument() for _ in range(count)]
        return [written(self.expanded(argument)) for argument in arguments]
