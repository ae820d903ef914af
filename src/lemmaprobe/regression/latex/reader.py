"""What LaTeX would typeset: inputs followed, the paper's macros expanded, and its switches obeyed.

What the reader cannot carry out stays in the text, followed by the definitions that it rests on.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from lemmaprobe.errors import UsageError
from lemmaprobe.regression.latex.conditionals import TESTS, TRUTH, decide, is_conditional, skip_branch
from lemmaprobe.regression.latex.definitions import DECLARES, Definitions
from lemmaprobe.regression.latex.files import NOT_TEXT, Files
from lemmaprobe.regression.latex.meanings import MOST_CALLS, Meanings
from lemmaprobe.regression.latex.names import DISPLAYS, LISTS, STRUCTURE
from lemmaprobe.regression.latex.tokens import (
    END_OF_FILE,
    VERBATIM_ENVIRONMENTS,
    Mismatch,
    Stream,
    Token,
    tokenize,
    written,
)


class Reader:
    def __init__(self, main: Path, obeys_switches: bool = True) -> None:
        self.meanings, self._stream = Meanings(), Stream()
        self.definitions = Definitions(self._stream, self.meanings)
        self.has_switches = False
        self._files = Files(main, self._stream, self.meanings)
        self._obeys_switches = obeys_switches
        self._output: list[Token] = []
        self._conditionals: list[tuple[Token, bool]] = []  # the open ones, and whether each was decided
        self._in_preamble = True
        self._calls: Counter[tuple[str, str]] = Counter()  # by line and macro
        self._commands: dict[str, Callable[[Token], None]] = {
            **self.definitions.commands,
            **self._files.commands,
            **dict.fromkeys((r"\iftoggle", r"\ifbool", r"\ifthenelse"), self._choose),
            **dict.fromkeys((r"\begin", r"\end", r"\[", r"\]"), self._environment),
            **dict.fromkeys((r"\else", r"\fi"), self._end_branch),
            r"\label": self._label,
            r"\csname": self._csname,
            r"\expandafter": self._expandafter,
            r"\begingroup": lambda _: self.meanings.open("group"),
            r"\endgroup": lambda _: self.meanings.close("group"),
        }

    def __iter__(self) -> Iterator[Token]:
        while len(self._stream):
            token = self._stream.pop()
            if token.is_command:
                self._command(token)
            elif token.kind == END_OF_FILE:
                self._leave_file()
            else:
                self._text(token)
            yield from self._output
            self._output.clear()

    def _leave_file(self) -> None:
        """A style file leaves no conditional open."""
        self._files.leave()
        while self._conditionals and self._conditionals[-1][0].file.endswith((".sty", ".cls")):
            self._conditionals.pop()

    def _text(self, token: Token) -> None:
        if token.text == "{":
            self.meanings.open("braces")
        elif token.text == "}":
            self.meanings.close("braces")
        elif token.text in NOT_TEXT and not self._files.in_style:
            raise UsageError(f"{token.where}: is not UTF-8 text; save the file as UTF-8")
        self._emit(token)

    def _command(self, token: Token) -> None:
        name = token.text
        is_macro = (
            token.kind == "command" and self.meanings.macros.get(name) and not STRUCTURE.fullmatch(name)
        )
        if name in self._commands and not (is_macro and name in (r"\[", r"\]")):  # some make these brackets
            try:
                self._commands[name](token)
            except Mismatch:
                self._emit(token)
        elif is_macro and self._expand(token):
            self._emit_declarations(token, name)
        elif is_conditional(token, self._stream, self.meanings):
            self._conditional(token)
        elif is_macro:
            self._emit(token)
            self._emit_definitions(token, name)
        else:
            self._foreign(token)

    def _emit(self, token: Token) -> None:
        if self._in_preamble:
            self.meanings.add_setting(token.text)
        if not self._files.in_style:
            self._output.append(token)

    def _mark(self, token: Token, kind: str, name: str, text: str = "") -> None:
        self._emit(token._replace(kind=kind, name=name, text=text, branch=self.meanings.branch))

    # Macros

    def _expand(self, token: Token) -> bool:
        macro = self.meanings.only(token.text)
        self._calls[use := (token.where, token.text)] += 1
        # In a branch that may not be taken, nothing would stop a macro that calls itself.
        loops = self._calls[use] > MOST_CALLS or (token.text in token.parents and self.meanings.branch)
        if macro and not loops:
            with suppress(Mismatch):
                macro.call(token, self._stream)
                return True
        return False

    def _emit_definitions(self, token: Token, name: str) -> None:
        for used in self.meanings.used_by(name):
            macros = self.meanings.macros.get(used, ())
            for macro in macros:
                self._mark(token, "definition", f"{used}{macro.signature} := {macro.text}")
            for declaration in self.meanings.declarations.get(used, {}):
                self._mark(token, "definition", declaration)
            if len(macros) > 1:
                self._mark(token, "doubt", f"{used} is defined in {len(macros)} ways")

    def _emit_declarations(self, token: Token, name: str) -> None:
        if name in self.meanings.declarations:
            self._emit_definitions(token, name)

    def _foreign(self, token: Token) -> None:
        r"""A command of LaTeX or a package. It may declare something, or use it as `\value{name}` does."""
        self._emit(token)
        if DECLARES.match(token.text):
            taken = self.definitions.declaration(token)
            defines_command = any(following.is_command for following in taken[:2])
            if not (self._in_preamble and defines_command):
                self._stream.push(taken)
        else:
            ahead = self._stream.ahead()
            argument = next(ahead).text if next(ahead).text == "{" else ""
            for name in dict.fromkeys([token.text, token.text.replace(r"\the", "\\"), f"\\{argument}"]):
                self._emit_declarations(token, name)
            for name, pattern in self.meanings.families.items():
                if pattern.fullmatch(token.text):
                    self._emit_definitions(token, name)

    def _csname(self, token: Token) -> None:
        with self._stream.attempt():
            name = written(self.meanings.expanded(self._stream.until(r"\endcsname")))
        self._stream.push([token._replace(kind="command", text=f"\\{name}")])

    def _expandafter(self, token: Token) -> None:
        held = [self._stream.single()]
        while self._stream.accept(r"\expandafter"):
            held.append(self._stream.single())
        following = self._stream.peek()
        if following in (r"\csname", r"\else", r"\fi"):
            self._command(self._stream.single())
        elif self.meanings.only(following) and not self._expand(macro := self._stream.single()):
            held.append(macro)
        self._stream.push(held)

    # Conditionals

    def _choose(self, token: Token) -> None:
        """A switch with its two branches in braces."""
        with self._stream.attempt() as taken:
            condition, yes, no = (self._stream.argument() for _ in range(3))
        switch = self.meanings.only(r"\if" + re.sub(r"\\boolean ?\{(.*)\}", r"\1", written(condition)))
        if switch and switch.text in TRUTH and self._obeys_switches:
            self.has_switches = True
            self._stream.push(yes if TRUTH[switch.text] else no)
        else:
            self._stream.push(taken)
            self._emit(token)
            if token.text != r"\ifthenelse" or r"\boolean" in written(condition):
                self._mark(token, "doubt", _undecided(token))

    def _decide(self, token: Token) -> bool | None:
        if token.kind == "command" and token.text in TRUTH:
            return TRUTH[token.text]
        if token.text == r"\if" and self._stream.accept("0"):  # the usual way to comment out a passage
            return self._stream.accept("0")
        if self._obeys_switches:
            with suppress(Mismatch), self._stream.attempt():
                holds = decide(token.text, self._stream, self.meanings)
                self.has_switches = True
                return holds
        return None

    def _conditional(self, token: Token) -> None:
        holds = self._decide(token)
        if holds is None:
            self._emit(token._replace(text=r"\if") if token.text in TRUTH else token)
            if token.text not in TESTS:
                self._mark(token, "doubt", _undecided(token))
            self._conditionals.append((token, False))
            self.meanings.open("branch")
        elif holds or self._skip_branch(token):
            self._conditionals.append((token, True))

    def _skip_branch(self, token: Token) -> bool:
        try:
            return skip_branch(self._stream, self.meanings)
        except Mismatch:
            if self._files.in_style:
                return False
            raise UsageError(rf"{token.where}: {token.text} has no \fi") from None

    def _end_branch(self, token: Token) -> None:
        if not self._conditionals:
            raise Mismatch
        conditional, is_decided = self._conditionals.pop()
        if not is_decided:
            self._emit(token)
            self.meanings.close("branch")
        if token.text == r"\else" and is_decided:
            self._skip_branch(token)
        elif token.text == r"\else":
            self._conditionals.append((conditional, False))
            self.meanings.open("branch")

    # Environments and labels

    def _environment(self, token: Token) -> None:
        is_bracket = token.text in (r"\[", r"\]")
        name = "displaymath" if is_bracket else self.meanings.names(self._stream)[0]
        own = token._replace(kind="command", text=token.text if is_bracket else f"{token.text}{{{name}}}")
        is_standard = name.rstrip("*") in self.definitions.theorems | DISPLAYS | LISTS
        if token.text in (r"\begin", r"\["):
            self._begin(own, name)
            if not is_standard and not self._expand(own):
                self._emit_definitions(token, own.text)
                self._emit_declarations(token, f"\\{name}")
        elif token.kind == "builtin" or is_standard or not self.meanings.only(own.text):
            self._mark(token, "end", name, own.text)
            self.meanings.close("group")
        else:
            self._stream.push([token._replace(kind="builtin"), *tokenize(f"{{{name}}}")])
            self._expand(own)

    def _begin(self, token: Token, name: str) -> None:
        is_sure = not self.meanings.branch and not self._files.in_style
        if name.rstrip("*") in VERBATIM_ENVIRONMENTS and is_sure and not token.parents:
            raise UsageError(rf"{token.where}: the closing \end{{{name}}} is missing")
        self._in_preamble &= not is_sure
        self.meanings.open("group")
        self._mark(token, "begin", name, token.text)
        for conditional, is_decided in self._conditionals:
            if not is_decided:
                self._mark(token, "condition", _undecided(conditional))
        if name == "document":
            self._files.begin_document()

    def _label(self, token: Token) -> None:
        try:
            self._mark(token, "label", self.meanings.names(self._stream)[0])
        except Mismatch:
            if self._stream.peek() == "{" and not self._files.in_style:
                raise UsageError(f"{token.where}: a brace is never closed") from None
            raise


def _undecided(conditional: Token) -> str:
    return f"{conditional.text} at {conditional.where} may be true or false"
