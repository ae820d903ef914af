"""`each`: an algorithm written as a plain loop, and what its lines cost."""

import inspect
import math
import reprlib
import sys
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any

import numpy as np

from lemmaprobe.engine.language.quantities import Draw
from lemmaprobe.engine.steering.traced import on_paper
from lemmaprobe.errors import ClaimError

_LIBRARIES = ("numpy", "scipy", "lemmaprobe.engine")  # whose lines differ between versions


def takes_only_rng(function: Any) -> bool:
    code = function.__code__ if inspect.isfunction(function) else None
    return code is not None and code.co_argcount == 1 and not code.co_flags & inspect.CO_VARARGS


def each(one_run: Callable[[np.random.Generator], Any]) -> Draw:
    """A draw from `one_run(rng)`, which returns one value: a number, an array, or a tuple of numbers."""
    try:
        with suppress(ValueError):  # compiled code may show no signature
            inspect.signature(one_run).bind(None)
    except TypeError:
        raise ClaimError(
            f"each takes a function of rng alone, which makes one run; got {reprlib.repr(one_run)}. "
            "A function of (rng, n) is a draw as it is"
        ) from None

    def draw(rng: Any, n: int) -> np.ndarray:
        if hasattr(rng, "lines"):
            first, lines = _counting_lines(one_run, rng)
            rng.lines += n * lines
        else:
            first = one_run(rng)
        if first is None:
            raise ClaimError("the function in each(...) returned nothing: end it with `return value`")
        # A copy of each at once, since a run may reuse its array.
        runs = [np.array(first, subok=True), *(np.array(one_run(rng), subok=True) for _ in range(n - 1))]
        if len(shapes := {run.shape for run in runs}) > 1:
            raise ClaimError(f"every run in each(...) must return one shape, got {sorted(shapes)[:2]}")
        batch = np.stack(runs)
        return on_paper(batch) if getattr(rng, "decides_ties", False) else batch

    draw.__name__ = f"each({getattr(one_run, '__name__', 'one_run')})"
    return draw


def _counting_lines(one_run: Callable[[Any], Any], rng: Any) -> tuple[Any, int]:
    """Its value, and about how many lines it ran. Unlike its time, that is the same on every machine."""
    count, last = 1, None

    def enter(frame: FrameType, *_: Any) -> Any:
        module = frame.f_globals.get("__name__") or ""
        return None if module.startswith(_LIBRARIES) or module in sys.stdlib_module_names else step

    def step(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal count, last
        if event == "line" and frame.f_lineno != last:  # versions of Python differ on how a line repeats
            count, last = count + 1, frame.f_lineno
        return step

    outer = sys.gettrace()
    sys.settrace(enter)
    try:
        return one_run(rng), 2 ** round(math.log2(count))
    finally:
        sys.settrace(outer)
