"""What a claim's body says about its instance, beside the inequality."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lemmaprobe.engine.language.intervals import Array
from lemmaprobe.engine.language.quantities import Quantity, as_floats, as_quantity


@dataclass(frozen=True)
class CurveRequest:
    name: str
    x: Array
    series: dict[str, list[Quantity]]
    x_label: str
    y_label: str
    log: bool

    @property
    def outline(self) -> tuple[str, tuple[float, ...], tuple[str, ...]]:
        """Its name, its x if it adds one point, and its lines."""
        return self.name, (*self.x.ravel().tolist(),) if self.x.size == 1 else (), (*self.series,)


@dataclass
class Notes:
    regimes: dict[tuple[str, str], None] = field(default_factory=dict)  # an ordered set
    curves: list[CurveRequest] = field(default_factory=list)


_current: ContextVar[Notes] = ContextVar("notes")


@contextmanager
def taking_notes() -> Iterator[Notes]:
    notes = Notes()
    token = _current.set(notes)
    try:
        yield notes
    finally:
        _current.reset(token)


def regime(name: str, value: object) -> None:
    """Label this instance for the table of regimes covered."""
    _current.get(Notes()).regimes[str(name), str(value)] = None


def curve(name: str, x: Any, y: Any, *, x_label: str = "", y_label: str = "", log: bool = False) -> None:
    """Attach a plot to the result.

    With a list `x`, `y` is as many numbers or quantities, or one array-valued quantity. With a
    number `x`, each instance adds a point. A dict of such `y` draws one named line for each.
    """
    abscissa = as_floats(x, "a curve's x")
    lines = y if isinstance(y, Mapping) else {name: y}
    series = {
        str(label): [as_quantity(point) for point in (line if isinstance(line, list | tuple) else [line])]
        for label, line in lines.items()
    }
    request = CurveRequest(str(name), np.atleast_1d(abscissa), series, str(x_label), str(y_label), bool(log))
    _current.get(Notes()).curves.append(request)
