"""What a call of the user's code takes. It counts lines and bytes, so that one seed gives one result."""

import sys
import tracemalloc
from collections.abc import Callable
from types import FrameType
from typing import Any, NamedTuple


class Footprint(NamedTuple):
    lines: float  # of Python that it runs
    floats: float  # that would fill the memory it holds at once


def lines_run(call: Callable[[], object]) -> int:
    """On its second call, when its imports and caches are warm. Python's own library differs by version."""
    count = 0

    def line(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal count
        count += event == "line"
        return line

    def enter(frame: FrameType, event: str, _: Any) -> Any:
        package = str(frame.f_globals.get("__name__", "")).partition(".")[0]
        return None if package in sys.stdlib_module_names else line

    call()
    outer = sys.gettrace()
    sys.settrace(enter)
    try:
        call()
    finally:
        sys.settrace(outer)
    return count


def _floats_held(call: Callable[[], object]) -> float:
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before, _ = tracemalloc.get_traced_memory()
        call()
        return (tracemalloc.get_traced_memory()[1] - before) / 8
    finally:
        if not was_tracing:
            tracemalloc.stop()


def footprint(call: Callable[[], object]) -> Footprint:
    return Footprint(lines_run(call), _floats_held(call))
