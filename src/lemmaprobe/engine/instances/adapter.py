"""The one module that touches Hypothesis's unstable internals.

A custom backend sees the range of every choice that a strategy makes, through `map`, `flatmap`,
`one_of` and lists. The search supplies the choices; Hypothesis turns them into values.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import hypothesis
from hypothesis import strategies as st

from lemmaprobe.engine.instances.choices import FLOAT_REACH, INTEGER_REACH, Fill, Plan, Slot, simplest
from lemmaprobe.engine.instances.guard import Rejected
from lemmaprobe.errors import UsageError


@contextmanager
def _naming_a_misfit() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        advice = 'pip install "hypothesis>=6.150,<6.180"'  # the releases that were tested
        raise UsageError(f"Hypothesis {hypothesis.__version__} does not fit ({error}): {advice}") from None


with _naming_a_misfit():
    from hypothesis.control import BuildContext
    from hypothesis.errors import StopTest, UnsatisfiedAssumption
    from hypothesis.internal.conjecture.data import ConjectureData
    from hypothesis.internal.conjecture.providers import PrimitiveProvider

_LONGEST = 400  # choices of one parameter, after which a list stops growing
_LONGEST_TEXT = 16  # characters beyond the fewest allowed
_LARGEST_END = 1e308


def _number_slot(kind: type, low: Any, high: Any, reach: float) -> Slot:
    open_low, open_high = (end is None or abs(end) > _LARGEST_END for end in (low, high))
    if open_low:
        low = -reach if open_high else min(high, 0) * 2 - reach
    if open_high:
        high = max(low, 0) * 2 + reach
    return Slot(kind, kind(low), kind(high), open_ended=open_low or open_high)


class Backend(PrimitiveProvider):
    """Follows a plan while it fits, fills in the rest, and records what was chosen."""

    def __init__(self, plan: Plan, fill: Fill) -> None:
        super().__init__(None)
        self._plan, self._fill = plan, fill
        self._parameter = ""
        self.choices: dict[str, list[Any]] = {}
        self.slots: dict[str, list[Slot]] = {}
        self.clamped = False  # a planned choice lay outside its range

    def begin(self, parameter: str) -> None:
        self._parameter = parameter
        self.choices[parameter], self.slots[parameter] = [], []

    def _choose(self, slot: Slot) -> Any:
        made, planned = self.choices[self._parameter], self._plan.get(self._parameter, ())
        if len(made) < len(planned) and type(planned[len(made)]) is slot.kind:
            value = slot.clamp(planned[len(made)])
            self.clamped |= value != planned[len(made)]
        else:
            value = self._fill(slot) if len(made) < _LONGEST or slot.kind is not bool else slot.simplest
        made.append(value)
        self.slots[self._parameter].append(slot)
        return value

    def draw_boolean(self, p: float = 0.5) -> bool:
        return bool(self._choose(Slot(bool, p >= 1, p > 0, chance=p)))

    def draw_integer(self, min_value: int | None = None, max_value: int | None = None, **_: Any) -> int:
        return int(self._choose(_number_slot(int, min_value, max_value, INTEGER_REACH)))

    def draw_float(
        self,
        *,
        min_value: float = -math.inf,
        max_value: float = math.inf,
        allow_nan: bool = True,
        smallest_nonzero_magnitude: float,
    ) -> float:
        value = float(self._choose(_number_slot(float, min_value, max_value, FLOAT_REACH)))
        return 0.0 if abs(value) < smallest_nonzero_magnitude else value

    def _codes(self, alphabet: int, min_size: int, max_size: int) -> list[int]:
        size = self.draw_integer(min_size, min(max_size, min_size + _LONGEST_TEXT))
        return [self.draw_integer(0, alphabet - 1) for _ in range(size if alphabet else 0)]

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = _LONGEST_TEXT) -> str:
        return "".join(chr(intervals[code]) for code in self._codes(len(intervals), min_size, max_size))

    def draw_bytes(self, min_size: int = 0, max_size: int = _LONGEST_TEXT) -> bytes:
        return bytes(self._codes(256, min_size, max_size))


@contextmanager
def hypothesis_context(backend: Backend | None = None) -> Iterator[ConjectureData]:
    """The context that `assume` and strategies need. A failed assumption raises Rejected."""
    data = ConjectureData(random=None, provider=backend or Backend({}, simplest))
    try:
        with BuildContext(data, wrapped_test=hypothesis_context):
            yield data
    except (UnsatisfiedAssumption, StopTest):
        raise Rejected from None


def build(strategies: Mapping[str, st.SearchStrategy[Any]], backend: Backend) -> dict[str, Any]:
    values = {}
    with hypothesis_context(backend) as data:
        for name, strategy in strategies.items():
            backend.begin(name)
            values[name] = data.draw(strategy)
    return values


@cache
def require_fit() -> None:
    """Raise UsageError unless this release of Hypothesis can be steered."""
    with _naming_a_misfit():
        pairs = st.tuples(st.integers(1, 3), st.floats(0, 2))
        if build({"pair": pairs}, Backend({}, lambda slot: slot.high)) != {"pair": (3, 2.0)}:
            raise ValueError("its strategies no longer show their ranges")
