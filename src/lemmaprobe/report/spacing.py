"""TeX's spacing, alphabets and line breaks, which browsers do not give to converted MathML."""

import unicodedata
from contextlib import suppress
from itertools import pairwise
from xml.etree.ElementTree import Element

_RELATIONS = set("=<>≤≥≠≈∼≃≡≲≳≼≽⪯⪰≺≻≪≫→⇒⇔⟹⟺∈⊂⊆")
_OPENING, _CLOSING = set("([{⟨⌈⌊"), set(")]}⟩⌉⌋")
_ORDINARY = set("|‖/⊤.∞′")
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
_ACCENTS = {"^": "ˆ", "~": "˜", "¯": "¯"}


def follow_tex(root: Element) -> None:
    for element in root.iter():
        _mend_symbol(element)
    for element in list(root.iter()):
        if element.tag in ("mrow", "mstyle", "msqrt", "mtd"):
            _space_row(element)


def _mend_symbol(element: Element) -> None:
    text, variant = element.text or "", element.get("mathvariant", "normal")
    if element.tag == "mrow" and len(element) > 1 and all(map(_is_upright_letter, element)):
        name = "".join(letter.text or "" for letter in element)
        element.clear()
        element.tag, element.text = "mi", name
    elif element.tag == "mover" and element[1].text in _ACCENTS:
        element.set("accent", "true")
        element[1].text = _ACCENTS[element[1].text]
    elif element.tag == "mo" and len(text) > 1 and text.isalpha() and "movablelimits" not in element.attrib:
        element.tag, element.attrib = "mi", {}
    elif element.tag == "mo" and (text in _ORDINARY or text in _OPENING or text in _CLOSING):
        element.attrib.update(lspace="0", rspace="0")
        if element.get("fence") != "true" and "minsize" not in element.attrib:
            element.set("stretchy", "false")
    elif element.tag == "mi" and len(text) == 1 and variant != "normal":
        element.text = _in_alphabet(text, variant)
    elif element.tag == "mi" and len(text) == 1 and "Α" <= text <= "Ω":
        element.set("mathvariant", "normal")


def _is_upright_letter(element: Element) -> bool:
    return element.tag == "mi" and element.get("mathvariant") == "normal"


def _in_alphabet(letter: str, variant: str) -> str:
    """The letter in a mathematical alphabet, since Chromium ignores `mathvariant`."""
    name = unicodedata.name(letter, "").removeprefix("LATIN ").removeprefix("GREEK ").replace("LETTER ", "")
    style = variant.upper().replace("BOLD-", "BOLD ")
    for prefix in ("MATHEMATICAL ", ""):  # a few letters, such as ℒ, have older names
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix}{style} {name}")
    return letter


def _nucleus(element: Element) -> Element:
    while element.tag in _SCRIPTED or (element.tag == "mrow" and len(element) == 1):
        element = element[0]
    return element


def _is_name(element: Element) -> bool:
    """Whether it is a word such as log or tr."""
    text = element.text or ""
    return element.tag in ("mi", "mo") and len(text) > 1 and text.isalpha()


def _space_row(row: Element) -> None:
    spaced = list(row[:1])
    for previous, child in pairwise(row):
        before, after = _nucleus(previous), _nucleus(child)
        if after.text in ("−", "+", "±") and before.text in {*_RELATIONS, *_OPENING, ","}:
            after.set("form", "prefix")
        name_then_operand = _is_name(before) and (after.tag != "mo" or after.text in ("|", "‖"))
        operand_then_name = _is_name(after) and (before.tag != "mo" or before.text in _CLOSING)
        if name_then_operand or operand_then_name:
            spaced.append(Element("mspace", width="0.167em"))
        spaced.append(child)
    row[:] = spaced


def breakable_pieces(row: Element) -> list[list[Element]]:
    """Split after each outer relation, plus sign or wide space: a browser never wraps inside <math>."""
    pieces: list[list[Element]] = [[]]
    depth = 0
    for child in row:
        pieces[-1].append(child)
        symbol = _nucleus(child).text
        depth += (symbol in _OPENING) - (symbol in _CLOSING)
        if depth > 0 or len(pieces[-1]) == 1 or child.get("form") == "prefix":
            continue
        if child.tag == "mo" and (symbol in _RELATIONS or symbol == "+"):
            child.set("form", "infix")
            pieces.append([])
        elif child.tag == "mspace" and child.get("width") in ("1em", "2em"):
            pieces.append([])
    return [piece for piece in pieces if piece]
