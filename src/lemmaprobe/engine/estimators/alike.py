"""Whether two calls of a claim's body have built the same thing."""

from functools import partial
from numbers import Number
from types import FunctionType, MethodType
from typing import Any

import numpy as np


def alike(first: Any, second: Any) -> bool:
    """Functions are compared by their code and by what they have captured. In doubt, False."""
    met: dict[tuple[int, int], Any] = {}  # the values keep the addresses taken

    def same(a: Any, b: Any) -> bool:
        if a is b or (id(a), id(b)) in met:
            return True
        if type(a) is not type(b):
            return False
        if isinstance(a, Number | str | np.generic | slice | range | set | frozenset):
            return bool(a == b)
        if isinstance(a, np.ndarray):
            return np.array_equal(a, b)
        met[id(a), id(b)] = a, b
        if isinstance(a, list | tuple):
            return len(a) == len(b) and all(map(same, a, b))
        if isinstance(a, dict):
            return same([*a.items()], [*b.items()])
        if isinstance(a, FunctionType):
            return a.__code__ is b.__code__ and same(_captured(a), _captured(b))
        if isinstance(a, MethodType):
            return a.__func__ is b.__func__ and same(a.__self__, b.__self__)
        if isinstance(a, partial):
            return same((a.func, a.args, a.keywords), (b.func, b.args, b.keywords))
        if not getattr(a, "__dict__", None):
            return hasattr(a, "__dict__") and type(a).__module__.startswith("lemmaprobe")
        # An attribute that only one has is a cached value.
        return all(same(value, vars(b)[name]) for name, value in vars(a).items() if name in vars(b))

    try:
        return same(first, second)
    except ValueError:  # a captured name that was never bound
        return False


def _captured(function: FunctionType) -> list[Any]:
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    return [cells, function.__defaults__, function.__kwdefaults__]
