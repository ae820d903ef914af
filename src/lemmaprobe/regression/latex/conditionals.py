"""Which commands are conditionals, and which of them the reader can decide."""

import operator
import re

from lemmaprobe.regression.latex.meanings import Meanings
from lemmaprobe.regression.latex.tokens import Mismatch, Stream, Token

TRUTH = {r"\iftrue": True, r"\iffalse": False}
# These test only what follows them, and no setting made elsewhere.
TESTS = {rf"\if{test}" for test in ("", "x", "cat", "num", "dim", "odd", "case", "mmode", "hmode", "vmode")}
_ORDERS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}


def is_conditional(token: Token, stream: Stream, meanings: Meanings) -> bool:
    r"""Whether a `\fi` closes it. Those of packages, such as `\ifthenelse`, take braces instead."""
    if token.text in TESTS or token.text in TRUTH:
        return True
    if macros := meanings.macros.get(token.text):
        return all(macro.text in TRUTH and macro.body[0].kind == "builtin" for macro in macros)
    return (
        token.is_command and token.text.startswith(r"\if") and token.text != r"\iff" and stream.peek() != "{"
    )


def decide(name: str, stream: Stream, meanings: Meanings) -> bool:
    """Take the condition that follows, and say whether it holds. Mismatch if the reader cannot tell."""
    if name in TRUTH:
        return TRUTH[name]
    if name == r"\ifdefined" and meanings.macros.get(stream.single().text):
        return True
    if name == r"\ifx":
        first, second = stream.single(), stream.single()
        macros = [meanings.only(token.text) for token in (first, second)]
        if all(macro or not token.is_command for macro, token in zip(macros, (first, second), strict=True)):
            return (macros[0] or first.text) == (macros[1] or second.text)
    if name == r"\ifnum":
        left, order = _number(stream, meanings), stream.single().text
        if order in _ORDERS:
            return bool(_ORDERS[order](left, _number(stream, meanings)))
    raise Mismatch


def _number(stream: Stream, meanings: Meanings) -> int:
    digits = stream.single().text
    if macro := meanings.only(digits):
        digits = macro.text
    while len(stream) and next(stream.ahead()).text.isdecimal():
        digits += stream.take().text
    if not re.fullmatch("-?[0-9]{1,10}", digits):
        raise Mismatch
    return int(digits)


def skip_branch(stream: Stream, meanings: Meanings) -> bool:
    r"""Take a branch that is switched off. Returns whether `\else` ended it."""
    depth, previous = 1, ""
    while True:
        token = stream.take()
        if token.is_command:
            opens = previous not in (r"\newif", r"\let") and is_conditional(token, stream, meanings)
            depth += opens - (token.text == r"\fi")
            if depth == 0 or (depth == 1 and token.text == r"\else"):
                return depth == 1
        previous = previous if token.kind == "space" else token.text
