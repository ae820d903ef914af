"""An instance as canonical JSON."""

import ast
import dataclasses
import enum
import functools
import inspect
import json
import linecache
import math
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from numbers import Number
from types import CodeType
from typing import Any

import numpy as np

from lemmaprobe.errors import ClaimError

_LAST_DIGITS = 1e-13  # by which another machine's `exp` may move a mapped strategy's value
_DEEPEST = 40  # levels of nesting; more are taken for a cycle


def canonical(value: Any, depth: int = 0) -> Any:
    """JSON data that depends on the value alone: not on its address, `repr` or `hash`."""
    if depth > _DEEPEST:
        raise ClaimError("an argument is nested too deeply to store: draw a small description of it")
    inner = functools.partial(canonical, depth=depth + 1)
    kind = type(value).__name__
    if isinstance(value, np.ndarray | np.generic):
        return inner(value.tolist())
    if isinstance(value, enum.Enum):
        return value.name
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, Fraction | Decimal | complex | bytes):
        return {"type": kind, "value": str(value)}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        names = [field.name for field in dataclasses.fields(value) if field.compare]
        return {"type": kind} | {name: inner(getattr(value, name)) for name in names}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return {"type": kind} | inner(value._asdict())
    if isinstance(value, list | tuple | range):
        return [inner(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(inner, value), key=as_key)
    if isinstance(value, Mapping):
        return {key if isinstance(key, str) else as_key(inner(key)): inner(x) for key, x in value.items()}
    if isinstance(value, functools.partial):
        return {"type": kind, "of": inner(value.func), "with": inner([value.args, value.keywords])}
    if inspect.isfunction(value) and (value.__closure__ or value.__name__ == "<lambda>"):
        return _anonymous_function(value, depth)
    if inspect.ismethod(value):
        with suppress(ClaimError):
            return {"type": value.__name__, "of": inner(value.__self__)}
    if callable(value) and hasattr(value, "__name__"):
        return value.__name__
    if hasattr(value, "dist") and hasattr(value, "kwds"):  # a frozen SciPy distribution
        return {"type": value.dist.name, "with": inner([value.args, value.kwds])}
    if hasattr(value, "__dict__"):
        return {"type": kind} | inner({name: x for name, x in vars(value).items() if name[0] != "_"})
    raise ClaimError(f"an argument of type {kind} cannot be stored: draw a small description of it")


def numbers_in(data: Any, name: str = "") -> dict[str, Any]:
    """Those of canonical values, under names such as `n`, `pair[0]` and `system.radius`."""
    if isinstance(data, dict):
        parts = [numbers_in(x, f"{name}.{key}" if name else key) for key, x in data.items()]
    elif isinstance(data, list):
        parts = [numbers_in(x, f"{name}[{place}]") for place, x in enumerate(data)]
    else:
        return {name: data} if type(data) in (int, float) else {}
    return {inner: x for part in parts for inner, x in part.items()}


def _anonymous_function(function: Any, depth: int) -> Any:
    """Lambdas and closures share a name, so their text and captured values tell them apart."""
    captured = [cell.cell_contents for cell in function.__closure__ or ()] + [*(function.__defaults__ or ())]
    text = {"text": _lambda_text(function.__code__)} if function.__name__ == "<lambda>" else {}
    return {"type": function.__name__, **text, "with": canonical(captured, depth + 1)}


@functools.lru_cache(maxsize=256)
def _lambda_text(code: CodeType) -> str:
    """From the source, since bytecode differs between versions of Python. Empty if there is no source."""
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except SyntaxError:
        return ""
    ends = {(line, column) for _, line, _, column in code.co_positions()}
    on_its_line = (n for n in ast.walk(tree) if isinstance(n, ast.Lambda) and n.lineno == code.co_firstlineno)
    return next(
        (ast.unparse(n) for n in on_its_line if (n.body.end_lineno, n.body.end_col_offset) in ends), ""
    )


def is_plain(value: Any) -> bool:
    """Whether its canonical form says all there is to it."""
    if isinstance(value, np.ndarray):
        return value.dtype != object
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return all(
            field.compare and is_plain(getattr(value, field.name)) for field in dataclasses.fields(value)
        )
    if isinstance(value, list | tuple | set | frozenset | Mapping):
        return all(map(is_plain, value.items() if isinstance(value, Mapping) else value))
    return value is None or isinstance(value, Number | str | bytes | range | np.generic | enum.Enum)


def same_values(stored: Any, current: Any) -> bool:
    """Whether two canonical values are equal, but for their last digits.

    Version 0.1.0 stored a method by its name alone, and a lambda or closure with a digest of its bytecode.
    """
    if isinstance(stored, str) and isinstance(current, dict):
        return current.keys() == {"type", "of"} and current["type"] == stored
    if isinstance(stored, dict) and isinstance(current, dict):
        if stored.keys() == {"type", "code", "with"}:
            return all(same_values(stored[k], current.get(k)) for k in ("type", "with"))
        return stored.keys() == current.keys() and all(same_values(stored[k], current[k]) for k in stored)
    if isinstance(stored, list) and isinstance(current, list):
        return len(stored) == len(current) and all(map(same_values, stored, current))
    if isinstance(stored, float) and isinstance(current, float):
        return math.isclose(stored, current, rel_tol=_LAST_DIGITS)
    return bool(stored == current)


def as_key(data: Any) -> str:
    return json.dumps(data, sort_keys=True, separators=(",", ":"))
