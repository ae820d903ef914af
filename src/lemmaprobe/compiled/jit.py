"""How kernels are compiled and cached."""

import contextlib
from collections.abc import Callable
from typing import Any

import numba
from numba import types

GENERATOR = types.NumPyRandomGeneratorType("NumPyRandomGeneratorType")
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract"}, "no_cfunc_wrapper": True}


def floats(ndim: int, *, written: bool = False) -> types.Array:
    """The type of a C-contiguous float64 argument."""
    return types.Array(types.float64, ndim, "C", readonly=not written)


def kernel(*arguments: Any) -> Callable[[Callable[..., Any]], Any]:
    """Compile now, for exactly these argument types, and cache on disk.

    One signature per function makes a cold start of several workers safe: Numba numbers a function's
    cache files in order of compilation, so racing workers can file one signature's code under another's.
    Numba notices edits only in a kernel's own file: after editing a callee, delete `__pycache__`.
    """

    def compile_(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(**_OPTIONS)(function)
        with contextlib.suppress(RuntimeError):  # no writable folder: compile in every process
            dispatcher.enable_caching()
        dispatcher.compile(arguments)
        dispatcher.disable_compile()
        return dispatcher

    return compile_


def helper(function: Callable[..., Any]) -> Any:
    """A function that only kernels call. It is inlined, and cached as part of its caller."""
    options: dict[str, Any] = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
    return numba.njit(**options)(function)
