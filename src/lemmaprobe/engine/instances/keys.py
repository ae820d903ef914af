"""An instance as canonical JSON."""

import dataclasses
import enum
import functools
import hashlib
import inspect
import json
import math
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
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
    if callable(value) and hasattr(value, "__name__"):
        return value.__name__
    if hasattr(value, "dist") and hasattr(value, "kwds"):  # a frozen SciPy distribution
        return {"type": value.dist.name, "with": inner([value.args, value.kwds])}
    if hasattr(value, "__dict__"):
        return {"type": kind} | inner({name: x for name, x in vars(value).items() if name[0] != "_"})
    raise ClaimError(f"an argument of type {kind} cannot be stored: draw a small description of it")


def _anonymous_function(function: Any, depth: int) -> Any:
    """Lambdas and closures share a name, so their code and captured values tell them apart."""
    code = function.__code__
    constants = [constant for constant in code.co_consts if isinstance(constant, int | float | str)]
    digest = hashlib.sha256(code.co_code + as_key(canonical([code.co_names, constants])).encode())
    captured = [cell.cell_contents for cell in function.__closure__ or ()] + [*(function.__defaults__ or ())]
    return {"type": function.__name__, "code": digest.hexdigest()[:8], "with": canonical(captured, depth + 1)}


def same_values(stored: Any, current: Any) -> bool:
    """Whether two canonical values are equal, but for their last digits."""
    if isinstance(stored, dict) and isinstance(current, dict):
        return stored.keys() == current.keys() and all(same_values(stored[k], current[k]) for k in stored)
    if isinstance(stored, list) and isinstance(current, list):
        return len(stored) == len(current) and all(map(same_values, stored, current))
    if isinstance(stored, float) and isinstance(current, float):
        return math.isclose(stored, current, rel_tol=_LAST_DIGITS)
    return bool(stored == current)


def as_key(data: Any) -> str:
    return json.dumps(data, sort_keys=True, separators=(",", ":"))
