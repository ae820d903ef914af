"""Carrying out the commands that give other commands a meaning."""

import re
from collections.abc import Callable
from contextlib import suppress

from lemmaprobe.regression.latex.macros import DEFINERS, ENVIRONMENT_DEFINERS, Macro
from lemmaprobe.regression.latex.meanings import Meanings
from lemmaprobe.regression.latex.names import ASSERTIONS, NOT_ASSERTIONS
from lemmaprobe.regression.latex.tokens import Mismatch, Stream, Token, tokenize, written

_THEOREM_DEFINERS = (r"\newtheorem", r"\spnewtheorem", r"\declaretheorem", r"\newmdtheoremenv")
_COPIERS = (r"\let", r"\LetLtxMacro", r"\NewCommandCopy", r"\RenewCommandCopy", r"\DeclareCommandCopy")
_SWITCHES = ("toggle", "bool", "boolean")
# How packages name the commands that give their first argument a meaning or a value.
DECLARES = re.compile(
    r"\\((re)?new(?!line|page)|declare(?!option)|provide|define|set(?!minus)|pgfmath(set|trunc)|cs[gex]?(def|let)|@namedef"
    r"|(math)?chardef|[gex]?(app|pre)to|x?(patch|appto|preto)cmd|(g@)?addto|[a-z]+_g?(new|set|const|put))",
    re.IGNORECASE,
)


class Definitions:
    def __init__(self, stream: Stream, meanings: Meanings) -> None:
        self.theorems = ASSERTIONS | NOT_ASSERTIONS
        self._stream, self._meanings = stream, meanings
        self._is_global = False
        self.commands: dict[str, Callable[[Token], None]] = {
            **dict.fromkeys(DEFINERS, self._macro),
            **dict.fromkeys(ENVIRONMENT_DEFINERS, self._environment),
            **dict.fromkeys(_THEOREM_DEFINERS, self._theorem),
            **dict.fromkeys(_COPIERS, self._let),
            **{rf"\{verb}{noun}": self._new_switch for verb in ("new", "provide") for noun in _SWITCHES},
            **{rf"\{noun}{state}": self._set_switch for noun in _SWITCHES for state in ("true", "false")},
            **{rf"\set{noun}": self._set_switch for noun in _SWITCHES},
            r"\newif": self._new_switch,
            r"\excludecomment": self._exclude,
            r"\global": self._global,
        }

    def declaration(self, command: Token) -> list[Token]:
        """Keep a package's way to define as it is written: its line, and any arguments on the next.

        Returns what was taken.
        """
        stream = self._stream
        with stream.attempt() as taken, suppress(Mismatch):
            stream.accept("*")
            stream.optional()
            name = "\\" + written(stream.argument()).lstrip("\\")
            while stream.peek() in ("{", "[") or self._goes_on(taken[-1]):
                if stream.optional() is None:
                    stream.argument()
            self._meanings.declarations[name][written([command, *taken])] = list(taken)
        self._meanings.add_setting(written(taken))
        return taken

    def _goes_on(self, last: Token) -> bool:
        following = next(token for token in self._stream.ahead() if token.kind != "space")
        ends = following.text in ("", "}", r"\else", r"\fi", r"\begin", *self.commands)
        return following.line == last.line and not ends and not DECLARES.match(following.text)

    def _global(self, token: Token) -> None:
        self._is_global = True

    def _define(self, name: str, *macros: Macro) -> None:
        self._meanings.define(name, macros, self._is_global)
        self._is_global = False

    def _macro(self, token: Token) -> None:
        with self._stream.attempt():
            self._stream.accept("*")
            name, macro = written(self._stream.argument()), DEFINERS[token.text](self._stream)
        if token.text in (r"\edef", r"\xdef"):
            macro = Macro.of(macro.signature, self._meanings.expanded(macro.body), macro.parameters)
        if not (token.text.lower().startswith(r"\provide") and self._meanings.macros.get(name)):
            self._is_global |= token.text in (r"\gdef", r"\xdef")
            self._define(name, macro)

    def _environment(self, token: Token) -> None:
        with self._stream.attempt():
            self._stream.accept("*")
            name, opening = written(self._stream.argument()), ENVIRONMENT_DEFINERS[token.text](self._stream)
            closing = Macro.of("", self._stream.argument(), [])
        self._define(rf"\begin{{{name}}}", opening)
        self._define(rf"\end{{{name}}}", closing)

    def _exclude(self, token: Token) -> None:
        (name,) = self._meanings.names(self._stream)
        end = tokenize(rf"\end{{{name}}}")
        ending = [part.text for part in end]
        self._define(rf"\begin{{{name}}}", Macro.of("", end, [lambda stream: stream.until(*ending)]))

    def _theorem(self, token: Token) -> None:
        self.theorems.update(name.strip() for name in self._meanings.names(self._stream)[0].split(","))

    def _let(self, token: Token) -> None:
        with self._stream.attempt():
            name = written(self._stream.argument())
            self._stream.accept("=")
            source = [self._stream.single()] if token.text == r"\let" else self._stream.argument()
        if source:
            self._define(name, *self._meanings.copy(source[0]))

    def _new_switch(self, token: Token) -> None:
        r"""As in TeX, `\iflong` is a copy of `\iftrue` or `\iffalse`."""
        is_plain = token.text == r"\newif"
        name = self._stream.single().text[3:] if is_plain else self._meanings.names(self._stream)[0]
        if not (token.text.startswith(r"\provide") and self._meanings.macros.get(rf"\if{name}")):
            self._define(rf"\if{name}", *self._meanings.copy(Token("command", r"\iffalse")))
        for state in ("true", "false"):
            body = [Token("command", text) for text in (r"\let", rf"\if{name}", rf"\if{state}")]
            self._define(f"\\{name}{state}", Macro.of("", body, []))

    def _set_switch(self, token: Token) -> None:
        name, *state = self._meanings.names(self._stream, 2 if token.text.startswith(r"\set") else 1)
        is_on = "".join([token.text, *state]).lower().endswith("true")
        self._define(
            rf"\if{name}", *self._meanings.copy(Token("command", r"\iftrue" if is_on else r"\iffalse"))
        )
