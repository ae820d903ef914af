"""How kernels are compiled and cached."""

import contextlib
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba import types

GENERATOR = types.NumPyRandomGeneratorType("NumPyRandomGeneratorType")
# Without reference counting (_nrt), passing an array costs nothing, and kernels cannot allocate.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"contract"},
    "no_cfunc_wrapper": True,
    "_nrt": False,
}

# Numba notices edits only in a kernel's own file, and would keep a stale copy of its callees.
_SOURCES = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def floats(ndim: int, *, written: bool = False) -> types.Array:
    """The type of a C-contiguous float64 argument."""
    return types.Array(types.float64, ndim, "C", readonly=not written)


WORK = floats(3, written=True)


def kernel(*arguments: Any) -> Callable[[Callable[..., Any]], Any]:
    """Compile now, for exactly these argument types, and cache on disk. Callers bring the workspaces.

    One signature per function makes a cold start of several workers safe: Numba numbers a function's
    cache files in order of compilation, so racing workers can file one signature's code under another's.
    """

    def compile_(function: Callable[..., Any]) -> Any:
        function.__qualname__ += f"_{_SOURCES:08x}"  # names the cache files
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
