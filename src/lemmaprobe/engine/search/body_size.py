"""How long a claim's body is to run. Lines are counted, not seconds, so that one seed gives one result."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any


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
