"""A macro, and the commands that define one."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from lemmaprobe.regression.latex.tokens import Mismatch, Stream, Token, tokenize, written

Parameter = Callable[[Stream], list[Token]]  # takes one argument

# A macro with one of these looks at what follows it, so its parameters do not say what it takes.
_LOOKING_AHEAD = {r"\@ifstar", r"\@ifnextchar", r"\kernel@ifnextchar", r"\futurelet", r"\afterassignment"}


@dataclass(frozen=True)
class Macro:
    signature: str  # as written, such as "[2]" or "#1#2"
    text: str
    body: list[Token] = field(compare=False)
    parameters: list[Parameter] | None = field(compare=False)  # None if the reader cannot take them

    @classmethod
    def of(cls, signature: str, body: list[Token], parameters: list[Parameter] | None) -> "Macro":
        looks_ahead = any(token.text in _LOOKING_AHEAD for token in body)
        return cls(signature, written(body), body, None if looks_ahead else parameters)

    def call(self, name: Token, stream: Stream) -> None:
        """Replace the arguments that follow by the body. On a mismatch nothing is taken."""
        if self.parameters is None:
            raise Mismatch
        with stream.attempt():
            arguments = {f"#{place}": take(stream) for place, take in enumerate(self.parameters, 1)}
        parents, tokens = name.parents | {name.text}, []
        for token in self.body:
            if token.text in arguments:
                tokens += arguments[token.text]
            else:
                tokens.append(Token(token.kind, token.text, name.file, name.line, parents))
        stream.push(_unnested(tokens))


def _unnested(tokens: list[Token]) -> list[Token]:
    """`##1` is the parameter of a definition inside the body."""
    result: list[Token] = []
    for token in tokens:
        if result and result[-1].text == "##" and token.text.isdigit():
            result[-1] = token._replace(kind="parameter", text=f"#{token.text}")
        else:
            result.append(token)
    return result


def _optional(default: list[Token], stream: Stream) -> list[Token]:
    given = stream.optional()
    return default if given is None else given


def _star(stream: Stream) -> list[Token]:
    return tokenize(r"\BooleanTrue" if stream.accept("*") else r"\BooleanFalse")


def _delimited(ending: list[str], stream: Stream) -> list[Token]:
    return stream.until(*ending)


def read_command(stream: Stream) -> Macro:
    r"""What follows the name in `\newcommand`: `[2][default]{body}`."""
    count, default = stream.optional(), stream.optional()
    if count is not None and not re.fullmatch("[0-9]", written(count)):
        raise Mismatch
    parameters: list[Parameter] = [Stream.argument] * int(written(count or []) or 0)
    if default is not None:
        parameters[:1] = [partial(_optional, default)]
    signature = "".join(f"[{written(part)}]" for part in (count, default) if part is not None)
    return Macro.of(signature, stream.argument(), parameters)


def read_def(stream: Stream) -> Macro:
    r"""What follows the name in `\def`: `#1,#2{body}`."""
    pattern = stream.until("{")
    endings: list[list[str]] = [[]]  # what stands before the first parameter, then after each
    for token in pattern:
        if token.kind == "parameter":
            endings.append([])
        else:
            endings[-1].append(token.text.strip())
    parameters: list[Parameter] = [
        partial(_delimited, ending) if ending else Stream.argument for ending in endings[1:]
    ]
    return Macro.of(written(pattern), stream.until("}"), None if any(endings[0]) else parameters)


def read_document_command(stream: Stream) -> Macro:
    r"""What follows the name in `\NewDocumentCommand`: `{s O{default} m}{body}`."""
    signature, body = stream.argument(), stream.argument()
    letters, parameters = Stream(signature), list[Parameter]()
    while letters.peek():
        match letters.single().text:
            case "m":
                parameters.append(Stream.argument)
            case "o":
                parameters.append(partial(_optional, tokenize("-NoValue-")))
            case "O":
                parameters.append(partial(_optional, letters.argument()))
            case "s":
                parameters.append(_star)
            case other if other not in "+!":
                return Macro.of(f"{{{written(signature)}}}", body, None)
    return Macro.of(f"{{{written(signature)}}}", body, parameters)


def read_operator(stream: Stream) -> Macro:
    return Macro.of("", [*tokenize(r"\operatorname{"), *stream.argument(), *tokenize("}")], [])


DEFINERS: dict[str, Callable[[Stream], Macro]] = {
    **{
        rf"\{verb}{noun}": read_command
        for verb in ("new", "renew", "provide")
        for noun in ("command", "robustcmd")
    },
    **{rf"\{prefix}def": read_def for prefix in ("", "g", "e", "x")},
    **{
        rf"\{verb}{kind}DocumentCommand": read_document_command
        for verb in ("New", "Renew", "Provide", "Declare")
        for kind in ("", "Expandable")
    },
    r"\DeclareRobustCommand": read_command,
    r"\DeclareMathOperator": read_operator,
}
ENVIRONMENT_DEFINERS: dict[str, Callable[[Stream], Macro]] = {
    **{rf"\{verb}environment": read_command for verb in ("new", "renew")},
    **{rf"\{verb}DocumentEnvironment": read_document_command for verb in ("New", "Renew", "Declare")},
}
