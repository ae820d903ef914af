"""A docstring as HTML: its prose escaped, its formulas in MathML, and any other formula as source."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from math import ceil
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol
from markupsafe import Markup, escape

from lemmaprobe.formatting import printable
from lemmaprobe.report.spacing import follow_tex
from lemmaprobe.report.wrapping import PHONE, breakable_pieces, width_of

LONGEST_FORMULA = 4000
WIDEST = 60  # ems; a wider piece of a formula shrinks no further, and scrolls

_TOKEN = re.compile(
    r"(?P<dollar>\\\$)|``?(?P<code>[^`\n]+)``?"
    r"|\$\$(?P<display>.+?)\$\$|\\\[(?P<bracketed>.+?)\\\]"
    r"|\$(?P<inline>(?:\\.|[^$\\])+)\$|\\\((?P<parenthesised>.+?)\\\)",
    re.DOTALL,
)
_LIST_ITEM = re.compile(r"\n(?= *(?:[-*•]|\d+\.|\([a-z]+\)) )")
# A macro can expand without end, and a file or a link is not mathematics.
_REFUSED = re.compile(r"\\(?:[gex]?def|let|(?:re)?new(?:command|environment)|href|url|includegraphics)\b")
_ENTITY = re.compile(r"&#x[0-9A-Fa-f]+;")

_LEAVES = {"mi", "mn", "mo", "mtext", "mspace"}
_ROWS = {"math", "mrow", "mstyle", "msqrt", "mpadded", "mphantom", "mtable", "mtr", "mtd"}
_ARITY = {
    "mfrac": 2,
    "mroot": 2,
    "msub": 2,
    "msup": 2,
    "mover": 2,
    "munder": 2,
    "msubsup": 3,
    "munderover": 3,
}
_ATTRIBUTES = {
    *("accent", "accentunder", "columnalign", "displaystyle", "fence", "form", "largeop", "linethickness"),
    *("lspace", "mathvariant", "maxsize", "minsize", "movablelimits", "rspace", "scriptlevel", "stretchy"),
    "width",
}


class Segment(NamedTuple):
    kind: str  # "prose", "code", "inline" or "display"
    text: str  # without its delimiters


def typeset(statement: str) -> Markup:
    paragraphs = re.split(r"\n\s*\n", printable(statement).strip())
    return Markup("").join(Markup("<p>{}</p>").format(_paragraph(text)) for text in paragraphs if text)


def typeset_line(text: str) -> Markup:
    return _paragraph(printable(text))


def segments(text: str) -> Iterator[Segment]:
    """A formula that cannot be typeset faithfully comes as code, with its delimiters."""
    done = 0
    for token in _TOKEN.finditer(text):
        yield Segment("prose", text[done : token.start()])
        kind, done = token.lastgroup or "", token.end()
        display = kind in ("display", "bracketed")
        if kind == "dollar":
            yield Segment("prose", "$")
        elif kind == "code":
            yield Segment("code", token[kind])
        elif _formula(token[kind], display):
            yield Segment("display" if display else "inline", token[kind])
        else:
            yield Segment("code", token[0])
    yield Segment("prose", text[done:])


def _paragraph(text: str) -> Markup:
    return Markup("").join(map(_segment, segments(text)))


def _segment(segment: Segment) -> Markup:
    if segment.kind == "prose":
        return _prose(segment.text)
    if segment.kind == "code":
        return Markup('<code class="source">{}</code>').format(segment.text)
    return _formula(segment.text, segment.kind == "display") or Markup()


def _prose(text: str) -> Markup:
    return Markup("<br>").join(map(escape, _LIST_ITEM.split(text)))


@lru_cache(maxsize=4096)
def _formula(latex: str, display: bool) -> Markup | None:
    """MathML for a formula, or None if it cannot be typeset faithfully."""
    bare = re.sub(r"\\.", "", latex)
    if len(latex) > LONGEST_FORMULA or _REFUSED.search(latex) or bare.count("{") != bare.count("}"):
        return None
    latex = latex.replace("{aligned}", "{align*}")
    try:
        (row,) = convert_to_element(latex, display="block" if display else "inline")
        _restrict(row)
        follow_tex(row)
    except Exception:  # the converter's errors share no base class
        return None
    maths = []
    for piece in breakable_pieces(row):
        math = Element("math", {"displaystyle": "true"} if display else {})
        math.extend(piece)
        if (width := width_of(math)) > PHONE:  # the page shrinks it to fit
            math.set("data-wide", str(min(ceil(width / 2) * 2, WIDEST)))
        maths.append(tostring(math, encoding="unicode"))
    return Markup('<span class="{}">{}</span>').format(
        "formula display" if display else "formula", Markup("<wbr>".join(maths))
    )


def _restrict(root: Element) -> None:
    """Reduce the tree to inert, well-formed MathML, or raise ValueError.

    The converter's own serializer unescapes its output, so that text could become tags. It is not used.
    """
    for element in root.iter():
        tag, text = element.tag, element.text or ""
        if not (tag in _ROWS or len(element) == (0 if tag in _LEAVES else _ARITY.get(tag))):
            raise ValueError(f"unknown or incomplete element {tag}")
        if tag == "mo" and text.startswith("\\") and (code := convert_symbol(text)):
            text = chr(int(code, 16))  # a delimiter after \big is left unconverted
        if (text.startswith("\\") and len(text) > 1) or (tag == "mi" and text == "&"):
            raise ValueError(f"unknown command {text}")
        if element.get("linebreak"):
            raise ValueError("a line break outside a table")
        element.text = printable(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
        element.attrib = {name: value for name, value in element.items() if name in _ATTRIBUTES}
