"""What a passage says, apart from how it is laid out."""

import re
import unicodedata
from itertools import islice

from lemmaprobe.regression.latex.names import DISPLAYS, LISTS
from lemmaprobe.regression.latex.tokens import Mismatch, Stream, Token, tokenize, written

_BLANK = re.compile(
    r"[~$]|\\([,;:!>/@\-\s()\[\]]|q?quad|en(space|skip)|(neg)?(thin|med|thick)space|[hv]fill?|(small|med|big)skip"
    r"|(no)?indent|par|newline|(no)?(line|page)?break|allow(display)?breaks?|(new|clear)page|leavevmode|centering"
    r"|sloppy|(display|text|script)style|(no)?limits|nonumber|notag|qedhere|xspace|protect|relax|unskip"
    r"|ignorespaces|(math)?strut|normalsize|small|footnotesize|scriptsize|large|normalfont|upshape|rm)"
)
_EXTRA_SPACE = re.compile(r"\[-?[\d.]+ ?[a-z]{2}\]")
_SIZES = re.compile(r"\\(m?left|m?right|middle|[bB]igg?[lrm]?)")
_BLANK_WITH_ARGUMENT = re.compile(r"\\([hvm]space|[hv]?phantom|index|tag|color|textcolor)")
_WRAPPERS = re.compile(
    r"\\(ensuremath|text(rm|normal|up|color)?|[mh]box|mathrm|operatorname|(short)?intertext|smash|math[lrc]lap"
    r"|lefteqn|boxed|math(op|bin|rel|ord|open|close))"
)
_EMPHASIS = re.compile(r"\\(emph|text(it|bf|sl|sc|sf|tt)|underline|em|it|bf|itshape|bfseries)")
_ALIGNMENTS = {*DISPLAYS, "aligned", "alignedat", "split", "gathered", "multlined", "math", "center"}
_SPELLINGS = {
    spelling: spellings.split()[0]
    for spellings in (
        *(r"\le \leq \leqslant ≤", r"\ge \geq \geqslant ≥", r"\ne \neq ≠", r"\to \rightarrow", r": \colon"),
        *(r"| \vert \lvert \rvert \mid", r"\| \Vert \lVert \rVert", r"\{ \lbrace", r"\} \rbrace"),
        *(r"[ \lbrack", r"] \rbrack", r"\frac \dfrac \tfrac", r"\binom \dbinom \tbinom", r"* \ast"),
        *(r"\dots \ldots \cdots \dotsc \dotsb", r"\wedge \land", r"\vee \lor", r"\hat \widehat"),
        *(r"\tilde \widetilde", r"\bm \boldsymbol"),
    )
    for spelling in spellings.split()
}
# `\cref` and `\eqref` write these words and brackets themselves.
_CITATION = re.compile(
    r"(\b(assumption|theorem|lemma|proposition|corollar|definition|equation|eqn?|condition|section|appendi|remark"
    r"|algorithm|example|fact|claim|item|figure|table|inequalit)(s|y|ies|x|ces)?\.?(\s|~|\\ )*)?"
    r"(\()?\\ref\{(?P<number>[^{}]*)\}(?(5)\))",
    re.IGNORECASE,
)


def substance(text: str) -> list[str]:
    """Two passages have the same substance if they differ only in layout."""
    text = _CITATION.sub(r"\\ref{\g<number>}", unicodedata.normalize("NFC", text))
    text = re.sub(r"(?<=\\ref)(\{[^{}]*\}),? ?(and|,)?[ ~]*(?=\\ref\{)", r"\1", text)
    return _read(tokenize(text), [])


def _read(tokens: list[Token], environments: list[str]) -> list[str]:
    stream, kept = Stream(tokens), list[str]()
    while len(stream):
        token = stream.pop()
        try:
            with stream.attempt():
                kept += _substance(token, stream, environments, is_script=kept[-1:] in (["^"], ["_"]))
        except Mismatch:
            kept.append(token.text)
    return kept


def _substance(token: Token, stream: Stream, environments: list[str], is_script: bool) -> list[str]:
    text = token.text
    if token.kind == "word":
        return list(text)
    if token.kind == "space" or _BLANK.fullmatch(text):
        return []
    if text in (r"\begin", r"\end"):
        return _environment(text, stream, environments)
    if text in (r"\\", "&"):
        if _EXTRA_SPACE.match(written(islice(stream.ahead(), 12))):
            stream.optional()
        # Rows and columns matter in a matrix, and not in a formula that is only broken over lines.
        return [text] if environments and environments[-1] not in _ALIGNMENTS | LISTS else []
    if _SIZES.fullmatch(text):
        stream.accept(".")
        return []
    if _BLANK_WITH_ARGUMENT.fullmatch(text):
        stream.accept("*")
        stream.optional()
        stream.argument()
        if text != r"\textcolor":
            return []
    if text == "{":
        is_emphasis = _EMPHASIS.fullmatch(stream.peek())
        inside = _read(stream.until("}"), environments)
        return inside[1:] if is_emphasis and len(inside) > 2 and not is_script else _braced(inside)
    if _WRAPPERS.fullmatch(text) or (_EMPHASIS.fullmatch(text) and stream.peek() == "{"):
        stream.accept("*")
        inside = _read(stream.argument(), environments)
        if _EMPHASIS.fullmatch(text) and len(inside) == 1:
            return [text, *inside]  # a bold letter is another symbol
        return _braced(inside) if is_script else inside
    return [_SPELLINGS.get(text, text)]


def _braced(inside: list[str]) -> list[str]:
    is_one = len(inside) <= 1 or (inside[0] == "{" and inside[-1] == "}" and "}" not in inside[:-1])
    return inside if is_one else ["{", *inside, "}"]


def _environment(command: str, stream: Stream, environments: list[str]) -> list[str]:
    name = written(stream.argument()).rstrip("*")
    if command == r"\end":
        del environments[-1:]
    else:
        environments.append(name)
        if name in LISTS:
            stream.optional()
    return [] if name in _ALIGNMENTS else [command, "list" if name in LISTS else name]
