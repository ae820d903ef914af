"""Numbers, intervals and instances as plain text."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import ROUND_DOWN, Context
from typing import Any

from lemmaprobe.results import Interval

_LONGEST_LIST = 32


def printable(text: str) -> str:
    """The text with its control characters, other than line feeds, written as escapes."""
    if text.isprintable():
        return text
    return "".join(
        c if c.isprintable() or c == "\n" or unicodedata.category(c) == "Zs" else ascii(c)[1:-1] for c in text
    )


def one_line(text: str) -> str:
    return printable(text).replace("\n", r"\n")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def natural_order(text: str) -> list[tuple[str, int]]:
    """A key by which "2.9" sorts before "2.10", and both before "B.1"."""
    pieces = re.findall(r"([0-9]{1,18})|([^\W0-9_]+)", text.lower())
    return [(word, int(digits or 0)) for digits, word in pieces]


def format_number(value: float | None, digits: int = 3) -> str:
    if value is None:
        return "–"
    if 10**digits <= abs(value) < 1e6:
        return f"{value:.0f}"
    mantissa, _, exponent = f"{value or 0:.{digits}g}".partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def digits_to_tell_apart(a: float | None, b: float | None, least: int) -> int:
    if a is None or b is None:
        return least
    return next((n for n in range(least, 18) if format_number(a, n) != format_number(b, n)), least)


def format_factor(least: float) -> str:
    """A lower bound on a factor: rounded down, with digits enough to differ from 1."""
    digits = digits_to_tell_apart(least, 1, least=2) + 1
    return format_number(float(Context(digits, ROUND_DOWN).create_decimal(f"{least:.12g}")), digits)


def format_interval(interval: Interval | None, digits: int = 3) -> str:
    """`estimate [low, high]`, or the estimate alone where the ends print the same."""
    if interval is None:
        return "–"
    estimate = format_number(interval.estimate, digits)
    low = "-∞" if interval.low is None else format_number(interval.low, digits)
    high = "∞" if interval.high is None else format_number(interval.high, digits)
    return estimate if low == estimate == high else f"{estimate} [{low}, {high}]"


def format_ratio(ratio: Interval | None) -> str:
    """Like `format_interval`, but a ratio that is surely above 1 never prints as 1."""
    if ratio is not None and ratio.low is not None and ratio.low > 1:
        return format_interval(ratio, digits_to_tell_apart(ratio.low, 1, least=3))
    return format_interval(ratio)


def format_share(share: float) -> str:
    return format_number(100 * share, 2) + "%"


def format_values(values: Mapping[str, Any], digits: int | None = None) -> str:
    """Canonical JSON as `d=2, noise=Cut(b=1.5)`. Floats are in full unless `digits` is given."""
    return ", ".join(f"{one_line(name)}={format_value(value, digits)}" for name, value in values.items())


def format_value(value: Any, digits: int | None) -> str:
    match value:
        case {"type": "Fraction", "value": str(fraction)} if len(value) == 2:
            return one_line(fraction)
        case {"type": str(name)}:
            fields = {field: item for field, item in value.items() if field != "type"}
            return f"{one_line(name)}({format_values(fields, digits)})"
        case dict():
            return "{" + format_values(value, digits) + "}"
        case list() | tuple():
            items = [format_value(item, digits) for item in value[:_LONGEST_LIST]]
            if len(value) > _LONGEST_LIST:
                items.append(f"… {len(value) - _LONGEST_LIST} more")
            return "[" + ", ".join(items) + "]"
        case "inf" | "-inf" | "nan":
            return value
        case float() if digits is not None:
            return format_number(value, digits_to_tell_apart(abs(value), 1, least=digits))
        case _:
            return repr(value)
