"""Where a formula may break across lines. A browser never wraps inside <math>, so it is cut into several."""

from collections.abc import Iterator
from itertools import accumulate, zip_longest
from xml.etree.ElementTree import Element

from lemmaprobe.report.spacing import CLOSING, OPENING, RELATIONS, nucleus

PHONE = 14  # ems that fit on the narrowest line
_UNBROKEN = 5  # a formula of so few items stays on one line
# Widths in ems, on the generous side.
_LETTER, _CAPITAL, _FENCE, _OPERATOR, _SCRIPT = 0.55, 0.85, 0.45, 1.3, 0.72


def width_of(element: Element) -> float:
    widths, text = [width_of(child) for child in element], element.text or ""
    match element.tag:
        case "mspace":
            return {"1em": 1, "2em": 2}.get(element.get("width", ""), 0.3)
        case "mo" if len(text) == 1:
            if element.get("stretchy") == "true" or element.get("fence") == "true":
                return 1
            return _FENCE if element.get("rspace") == "0" or text == "," else _OPERATOR
        case "msub" | "msup" | "msubsup":
            return widths[0] + _SCRIPT * max(widths[1:])
        case "mfrac" | "mover" | "munder" | "munderover":
            return max(widths) + 0.2
        case "mtable":
            cells = [[width_of(cell) + 0.5 for cell in row] for row in element]
            return sum(map(max, zip_longest(*cells, fillvalue=0.0)))
    letters = sum(_CAPITAL if c.isupper() or c in "mw" else _LETTER for c in text)
    return sum(widths) + letters + (element.tag in ("msqrt", "mroot"))


def breakable_pieces(row: Element) -> list[list[Element]]:
    return [short for piece in _terms(row) for short in _shortened(piece)]


def _terms(row: Element) -> list[list[Element]]:
    """Split after each outer relation, plus sign or wide space."""
    if len(row) <= _UNBROKEN:
        return [list(row)]
    pieces: list[list[Element]] = [[]]
    depth = 0
    for child in row:
        pieces[-1].append(child)
        symbol = nucleus(child).text
        depth += (symbol in OPENING) - (symbol in CLOSING)
        if depth > 0 or len(pieces[-1]) == 1 or child.get("form") == "prefix":
            continue
        if child.tag == "mo" and (symbol in RELATIONS or symbol == "+"):
            child.set("form", "infix")
            pieces.append([])
        elif child.tag == "mspace" and child.get("width") in ("1em", "2em"):
            pieces.append([])
    return [piece for piece in pieces if piece]


def _shortened(piece: list[Element]) -> Iterator[list[Element]]:
    """Halve what is too wide for a phone, between factors and outside brackets where that is possible."""
    widths = [width_of(child) for child in piece]
    offsets, depth, places = list(accumulate(widths)), 0, []
    for place in range(1, len(piece)):
        before, after = nucleus(piece[place - 1]), nucleus(piece[place])
        depth += (before.text in OPENING) - (before.text in CLOSING)
        starts_factor = after.tag != "mo" or (after.text in OPENING and before.tag == "mo")
        if starts_factor and before.text not in OPENING and before.get("form") != "prefix":
            is_juxtaposed = before.tag not in ("mo", "mspace") or before.text in ("‖", "|")
            imbalance = abs(offsets[place - 1] / (offsets[-1] or 1) - 0.5)
            places.append((depth + is_juxtaposed + 3 * imbalance, place))
    if sum(widths) <= PHONE or not places:
        yield piece
        return
    place = min(places)[1]
    if piece[place - 1].tag == "mo":
        piece[place - 1].set("form", "infix")
    yield from _shortened(piece[:place])
    yield from _shortened(piece[place:])
