"""Canonical values as a baseline holds them: short, and equal up to rounding."""

import hashlib
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from lemmaprobe.engine.instances.choices import rounded
from lemmaprobe.engine.instances.keys import as_key, same_values

_DIGITS = 10
_SAME = 1e-9  # relative: what is left of a float after rounding to those digits
_SAME_AS_ZERO = 1e-14  # a descent through a `map` comes no nearer to 0
_LONGEST = 200  # characters of a value; a longer one is stored as a digest
_PLACES = 3  # of a list that are told apart; the later ones count as one part


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def brief(value: Any) -> Any:
    return (
        _rounded(value, _DIGITS)
        if len(as_key(_rounded(value, _DIGITS))) <= _LONGEST
        else {"digest": digest(value)}
    )


def digest(value: Any) -> str:
    """Of fewer digits, so that another machine's rounding all but never changes it."""
    return hashlib.sha256(as_key(_rounded(value, _DIGITS - 3)).encode()).hexdigest()[:12]


def _rounded(value: Any, digits: int) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item, digits) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item, digits) for item in value]
    return rounded(value, digits) + 0.0 if isinstance(value, float) else value


def matches(stored: Any, current: Any) -> bool:
    if is_number(stored) and is_number(current):
        is_exact = type(stored) is type(current) is int
        return stored == current or (
            not is_exact and math.isclose(stored, current, rel_tol=_SAME, abs_tol=_SAME_AS_ZERO)
        )
    if isinstance(stored, dict) and stored.keys() == {"digest"}:
        return bool(stored["digest"] == digest(current))
    if isinstance(stored, list) and isinstance(current, list):
        return len(stored) == len(current) and all(map(matches, stored, current))
    if isinstance(stored, dict) and isinstance(current, dict) and not same_values(stored, current):
        return stored.keys() == current.keys() and all(matches(stored[key], current[key]) for key in stored)
    return same_values(stored, current)


def identifies(stored: Any, current: Any) -> bool:
    """Stricter than `matches`, by which a lambda of format 1 fits any other."""
    return matches(stored, current) and (matches(current, stored) or brief(current) == stored)


def _plain(value: Any) -> Any:
    is_fraction = (
        isinstance(value, dict) and value.keys() == {"type", "value"} and value["type"] == "Fraction"
    )
    return float(Fraction(value["value"])) if is_fraction else value


def distance(stored: Any, current: Any) -> tuple[int, float]:
    """How many parts differ in kind, and how far apart the numbers are."""
    stored, current = _plain(stored), _plain(current)
    if is_number(stored) and is_number(current):
        return 0, math.log1p(abs(stored - current))
    if isinstance(stored, list) and isinstance(current, list):
        pairs, unpaired = list(zip(stored, current, strict=False)), abs(len(stored) - len(current))
    elif isinstance(stored, dict) and isinstance(current, dict):
        pairs = [(stored[key], current[key]) for key in stored if key in current]
        unpaired = len(stored.keys() ^ current.keys())
    else:
        return int(stored != current), 0.0
    distances = [distance(*pair) for pair in pairs]
    return unpaired + sum(kinds for kinds, _ in distances), sum(gap for _, gap in distances)


def parts(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """The numbers and words in a value, each with a path such as `.radius` or `[0]`."""
    value = _plain(value)
    if isinstance(value, dict):
        for key, item in value.items():
            yield from parts(item, f"{path}.{key}")
    elif isinstance(value, list):
        yield f"{path}.length", len(value)
        for place, item in enumerate(value):
            yield from parts(item, f"{path}[{place}]" if place < _PLACES else f"{path}[{_PLACES}:]")
    else:
        yield path, value
