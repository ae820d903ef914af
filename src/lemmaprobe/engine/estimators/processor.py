"""The processor's rounding modes."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_MODES = (0x400, 0x800, 0x400000, 0x800000, 0x100, 0x200)  # up and down on x86, Arm and Windows


@contextmanager
def rounding_mode(mode: int) -> Iterator[None]:
    library = _c_library()
    library.fesetround(mode)
    try:
        yield
    finally:
        library.fesetround(0)


@cache
def _c_library() -> ctypes.CDLL:
    return ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)


@cache
def directed_modes() -> list[int]:
    """The modes that really round up or down on this machine."""
    modes, tiny = [], sys.float_info.epsilon / 8
    for mode in _MODES:
        with rounding_mode(mode):
            if 1 + tiny > 1 or -1 - tiny < -1:
                modes.append(mode)
    return modes[:2]
