"""Matplotlib figures in the pages' style, as inline SVG.

with figure_style():
    figure = Figure(figsize=(6, 3))
    figure.subplots().plot(x, y, label=name)
    svg = inline_svg(figure, "Error against the horizon")
"""

import hashlib
import io
import re
from contextlib import AbstractContextManager
from typing import Any
from xml.etree import ElementTree

import matplotlib
import matplotlib.style
from cycler import cycler
from markupsafe import Markup
from matplotlib.figure import Figure

from lemmaprobe.report.palette import GRID, INK, MUTED, SERIES

_STYLE: dict[str, Any] = {
    "axes.edgecolor": MUTED,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(color=SERIES),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "grid.color": GRID,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "svg.fonttype": "none",
    "svg.hashsalt": "lemmaprobe",
    "text.color": INK,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}
_LONG_DECIMALS = re.compile(r"(\.\d\d)\d+")


def figure_style() -> AbstractContextManager[None]:
    """Build and convert a figure inside this context. The user's own matplotlibrc has no effect."""
    return matplotlib.style.context(["default", _STYLE])


def inline_svg(figure: Figure, description: str) -> Markup:
    """The figure as an <svg> element that shrinks with the page and can share it with others."""
    document = io.StringIO()
    figure.savefig(document, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    source = document.getvalue()
    prefix = "f" + hashlib.sha256((description + source).encode(errors="replace")).hexdigest()[:6]
    referenced = set(re.findall(r'(?:href="|url\()#([\w-]+)', source))
    root = ElementTree.fromstring(source)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.tail = None
        if element.tag not in ("text", "tspan"):
            element.text = None  # also empties Matplotlib's <style>, which would apply to the whole page
        element.attrib = _compact(element.attrib, prefix, referenced)
    width = float(root.attrib.pop("width").removesuffix("pt"))
    del root.attrib["height"]
    root.attrib.update(
        {"class": "figure", "role": "img", "aria-label": description, "style": f"max-width:{width:.0f}pt"}
    )
    return Markup(ElementTree.tostring(root, encoding="unicode"))


def _compact(attributes: dict[str, str], prefix: str, referenced: set[str]) -> dict[str, str]:
    compact = {}
    for qualified, value in attributes.items():
        name = qualified.rpartition("}")[2]
        if name == "id":
            if value in referenced:
                compact[name] = prefix + value
        elif name in ("href", "clip-path"):
            compact[name] = value.replace("#", "#" + prefix)
        elif name in ("d", "x", "y"):
            compact[name] = " ".join(_LONG_DECIMALS.sub(r"\1", value).split())
        else:
            compact[name] = value
    return compact
