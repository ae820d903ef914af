"""The Jinja environment of every HTML page. A page's template extends `base.html`."""

from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from lemmaprobe.formatting import format_interval, format_number, format_values, plural, printable


def _visible(value: Any) -> Any:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def environment(package: str = "lemmaprobe.report") -> Environment:
    """Templates from `package`'s `templates` folder and from this one's, with every value escaped."""
    pages = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("lemmaprobe.report")]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    pages.filters.update(number=format_number, interval=format_interval, values=format_values, plural=plural)
    return pages


def render(template: str, package: str = "lemmaprobe.report", /, **context: Any) -> str:
    return environment(package).get_template(template).render(context)
