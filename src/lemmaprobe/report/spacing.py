"""TeX's spacing and alphabets, which browsers do not give to converted MathML."""

import unicodedata
from contextlib import suppress
from itertools import pairwise
from xml.etree.ElementTree import Element

RELATIONS = set("=<>≤≥≠≈∼≃≡≲≳≼≽⪯⪰≺≻≪≫→⇒⇔⟹⟺∈⊂⊆")
OPENING, CLOSING = set("([{⟨⌈⌊"), set(")]}⟩⌉⌋")
_ORDINARY = set("|‖/⊤⊥.∞′″∂∇∅∀∃")
_WRAPPERS = ("msub", "msup", "msubsup", "munder", "mover", "munderover", "mpadded")
_ACCENTS = {"^": "ˆ", "~": "˜", "¯": "ˉ", "˙": "˙"}
_PROPER_SIGNS = {"~": "∼", "*": "∗", "⧵": "∖"}


def follow_tex(root: Element) -> None:
    for mend in (_mend_group, _mend_symbol, _space_row):
        for element in list(root.iter()):
            mend(element)


def _mend_group(element: Element) -> None:
    if element.tag == "mrow" and len(element) > 1 and all(map(_is_upright_letter, element)):
        name = "".join(letter.text or "" for letter in element)
        element.clear()
        element.tag, element.text = "mi", name
    elif element.tag == "mover" and element[1].text in _ACCENTS:
        element.set("accent", "true")
        element[1].text, element[1].attrib = _ACCENTS[element[1].text], {"stretchy": "false"}
    elif element.tag == "mover" and element[1].text == "―":
        element.remove(element[1])
        element.tag, element.attrib = "mrow", {"class": "overline"}
    elif element.tag in ("msub", "msup", "msubsup"):
        base = element[0]
        for sign in (sign for script in element[1:] for sign in script.iter("mo")):
            sign.attrib.update(lspace="0", rspace="0")
        if "minsize" in base.attrib:  # a sized delimiter stretches rightly only beside an operand
            element[0] = Element("mpadded")
            element[0].extend([base, Element("mi")])
        elif base.tag == "mi" or base.text == "‖":  # a subscript ignores a single character's depth
            element[0] = Element("mpadded", depth="0")
            element[0].append(base)


def _mend_symbol(element: Element) -> None:
    text, variant = element.text or "", element.get("mathvariant", "normal")
    if element.tag == "mi" and _is_operator(text):
        element.tag = "mo"
    if element.tag == "mo":
        element.text = _PROPER_SIGNS.get(text, text)
        if _is_name(element) and "movablelimits" not in element.attrib:
            element.tag, element.attrib = "mi", {}
        elif text in _ORDINARY | OPENING | CLOSING:
            stretchy = "minsize" in element.attrib or element.get("fence") == "true"
            element.attrib.update(lspace="0", rspace="0", stretchy=str(stretchy).lower())
    elif element.tag in ("mi", "mn") and len(text) == 1:
        if variant != "normal":
            element.text = _in_alphabet(text, variant)
        elif "Α" <= text <= "Ω":
            element.set("mathvariant", "normal")


def _is_operator(text: str) -> bool:
    if len(text) != 1 or text in _ORDINARY:
        return False
    return text in ":;" or unicodedata.category(text) in ("Sm", "Ps", "Pe")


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


def nucleus(element: Element) -> Element:
    while len(element) and (element.tag in _WRAPPERS or (element.tag == "mrow" and len(element) == 1)):
        element = element[0]
    return element


def _is_name(element: Element) -> bool:
    """Whether it is a word such as log or tr."""
    text = element.text or ""
    return element.tag in ("mi", "mo") and len(text) > 1 and text.isalpha()


def _space_row(row: Element) -> None:
    if row.tag not in ("mrow", "mstyle", "msqrt", "mtd"):
        return
    spaced = list(row[:1])
    for previous, child in pairwise(row):
        before, after = nucleus(previous), nucleus(child)
        if after.text in ("−", "+", "±") and before.text in {*RELATIONS, *OPENING, ","}:
            after.set("form", "prefix")
        name_then_operand = _is_name(before) and (after.tag != "mo" or after.text in ("|", "‖"))
        operand_then_name = _is_name(after) and (before.tag != "mo" or before.text in CLOSING)
        if (name_then_operand or operand_then_name) and "mspace" not in (before.tag, after.tag):
            spaced.append(Element("mspace", width="0.167em"))
        spaced.append(child)
    row[:] = spaced
