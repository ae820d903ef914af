"""The one module that touches Hypothesis's unstable internals.

A custom backend sees the range of every choice that a strategy makes, through `map`, `flatmap`,
`one_of` and lists. The search supplies the choices; Hypothesis turns them into values.
"""

import math
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, lru_cache, partial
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

_LONGEST, _LONGEST_ENDLESS = 20_000, 400  # choices of one parameter, after which a list stops growing
_LONGEST_TEXT = 16  # characters beyond the fewest allowed


@lru_cache(maxsize=1024, typed=True)
def _number_slot(kind: type, low: Any, high: Any, reach: float) -> Slot:
    open_low, open_high = (end is None or abs(end) >= sys.float_info.max for end in (low, high))
    if open_low:
        low = -reach if open_high else max(min(high, 0) * 2 - reach, -sys.float_info.max)
    if open_high:
        high = min(max(low, 0) * 2 + reach, sys.float_info.max)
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

    def begin(self, parameter: str, is_endless: Callable[[], bool]) -> None:
        self._parameter, self._is_endless = parameter, is_endless
        self.choices[parameter], self.slots[parameter] = [], []

    def _choose(self, slot: Slot) -> Any:
        made, planned = self.choices[self._parameter], self._plan.get(self._parameter, ())
        if len(made) < len(planned) and type(planned[len(made)]) is slot.kind:
            value = slot.clamp(planned[len(made)])
            self.clamped |= value != planned[len(made)]
        elif (
            slot.kind is bool
            and len(made) >= _LONGEST_ENDLESS
            and (len(made) >= _LONGEST or self._is_endless())
        ):
            value = slot.simplest
        else:
            value = self._fill(slot)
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
        if 0 < abs(value) < smallest_nonzero_magnitude:
            return 0.0 if min_value <= 0 <= max_value else math.copysign(smallest_nonzero_magnitude, value)
        return value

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
    data.max_length = sys.maxsize  # its buffer would overrun at about a thousand floats
    try:
        with BuildContext(data, wrapped_test=hypothesis_context):
            yield data
    except (UnsatisfiedAssumption, StopTest):
        raise Rejected from None


def build(strategies: Mapping[str, st.SearchStrategy[Any]], backend: Backend) -> dict[str, Any]:
    values = {}
    with hypothesis_context(backend) as data:
        for name, strategy in strategies.items():
            backend.begin(name, partial(_is_endless, strategy))
            values[name] = data.draw(strategy)
    return values


@lru_cache(maxsize=64)
def _is_endless(strategy: st.SearchStrategy[Any]) -> bool:
    """Whether it grows for as long as it is let, as a list without max_size does."""
    backend = Backend({}, lambda slot: slot.high)
    backend.begin("", lambda: False)
    with suppress(Exception), hypothesis_context(backend) as data:
        data.draw(strategy)
    return len(backend.choices[""]) >= _LONGEST


@cache
def require_fit() -> None:
    """Raise UsageError unless this release of Hypothesis can be steered."""
    with _naming_a_misfit():
        pairs = st.tuples(st.integers(1, 3), st.floats(0, 2))
        if build({"pair": pairs}, Backend({}, lambda slot: slot.high)) != {"pair": (3, 2.0)}:
            raise ValueError("its strategies no longer show their ranges")
