"""One instance of a claim: built from choices, evaluated, and looked at as often as needed."""

import math
import reprlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lemmaprobe.engine.adapter import Backend, Plan, Rejected, build, hypothesis_context
from lemmaprobe.engine.canonical import as_key, canonical, stream
from lemmaprobe.engine.choices import Fill, Slot, simplest
from lemmaprobe.engine.claims import Claim
from lemmaprobe.engine.expressions import Comparison, Constant, Quantity, averages_in
from lemmaprobe.engine.looks import Look, Sampler
from lemmaprobe.engine.notes import taking_notes
from lemmaprobe.engine.readings import Reading, read
from lemmaprobe.errors import ClaimError, ConditioningError
from lemmaprobe.results import Case, Evidence, Instance

SEARCH_LEVEL = 1e-3  # the chance that an interval of the search misses, over all its looks
FEWEST_DRAWS = 64
_TINY = 1e-6


class SetAside(Exception):
    """The instance is beyond float64."""


class TooCostly(Exception):
    """A draw of this instance costs more than the search can spend here."""


class Broken(Exception):
    """The claim raised, or gave something that cannot be trusted."""

    def __init__(self, cause: BaseException, values: dict[str, Any] | None) -> None:
        plain = isinstance(cause, ClaimError) or type(cause) is FloatingPointError
        super().__init__(str(cause) if plain else f"{type(cause).__name__}: {cause}")
        self.values = values


def _largest_number(data: Any) -> float:
    if isinstance(data, dict | list):
        return max(map(_largest_number, data.values() if isinstance(data, dict) else data), default=0.0)
    return float(min(abs(data), 1e300)) if isinstance(data, int | float) else 0.0


@dataclass(frozen=True)
class Point:
    """An instance, and how it was made."""

    arguments: dict[str, Any]
    values: dict[str, Any]  # canonical
    choices: dict[str, list[Any]]
    slots: dict[str, list[Slot]]
    fixed: Mapping[str, Any]  # from `examples` or `limits`
    clamped: bool

    @classmethod
    def of(
        cls, claim: Claim, plan: Plan, fill: Fill = simplest, fixed: Mapping[str, Any] | None = None
    ) -> "Point":
        fixed, backend = fixed or {}, Backend(plan, fill)
        with guarded(None):
            drawn = build({name: s for name, s in claim.given.items() if name not in fixed}, backend)
            arguments = {
                name: fixed[name] if name in fixed else drawn[name] for name in [*claim.given, *fixed]
            }
            return cls(
                arguments, canonical(arguments), backend.choices, backend.slots, fixed, backend.clamped
            )

    @cached_property
    def key(self) -> str:
        """The same values are another trial on a rung, where the search may not move them."""
        return as_key([self.values, sorted(self.fixed)])

    @cached_property
    def coordinates(self) -> list[tuple[str, int]]:
        """The choices that can move."""
        return [
            (name, i) for name, slots in self.slots.items() for i, s in enumerate(slots) if s.low < s.high
        ]

    def moved(self, changes: Mapping[tuple[str, int], Any]) -> Plan:
        return {
            name: [changes.get((name, i), value) for i, value in enumerate(values)]
            for name, values in self.choices.items()
        }

    def beside_zero_or_one(self, within: float) -> list[str]:
        """The parameters with a float that is nearly, but not exactly, 0 or 1."""
        floats = ((name, x) for name, values in self.choices.items() for x in values if isinstance(x, float))
        return [name for name, x in floats if 0 < min(abs(x), abs(abs(x) - 1)) < within]

    @property
    def delicate(self) -> bool:
        """Whether naive formulas may break down here."""
        return bool(self.beside_zero_or_one(_TINY))

    @property
    def magnitude(self) -> float:
        """The size of the largest number among the arguments."""
        return _largest_number(self.values)

    def stored(self) -> Instance:
        return Instance(self.values, self.choices)


@contextmanager
def guarded(point: Point | None) -> Iterator[list[str]]:
    """Run the user's code. What goes wrong comes out as Rejected, SetAside or Broken."""
    overflows: list[str] = []
    try:
        with np.errstate(all="ignore", over="call", call=lambda kind, _: overflows.append(kind)):
            yield overflows
    except (Rejected, SetAside, TooCostly, Broken, KeyboardInterrupt):
        raise
    except ConditioningError as error:
        raise SetAside("too ill-conditioned for float64") from error
    except BaseException as error:
        if isinstance(error, OverflowError) or (overflows and isinstance(error, FloatingPointError)):
            raise SetAside("overflows float64") from error
        arithmetic = isinstance(error, ArithmeticError | np.linalg.LinAlgError) or "math domain" in str(error)
        if point and point.delicate and arithmetic:
            raise SetAside("a formula breaks down in float64 beside 0 or 1") from error
        raise Broken(error, point.values if point else None) from error


def _comparisons(returned: Any) -> list[Comparison]:
    if isinstance(returned, Comparison):
        return [returned]
    if isinstance(returned, list | tuple | Iterator):
        found = [comparison for item in returned for comparison in _comparisons(item)]
        if found:
            return found
        raise ClaimError("the claim returned an empty list; use `assume` for an instance that says nothing")
    if returned is None:
        raise ClaimError("the claim returned nothing: end it with `return left <= right`")
    if isinstance(returned, bool) or getattr(returned, "dtype", None) == np.bool_:
        raise ClaimError(
            "the claim returned a bare bool: wrap a side in exact(...), or the condition in holds(...)"
        )
    shown = "a quantity" if isinstance(returned, Quantity) else reprlib.repr(returned)
    raise ClaimError(f"the claim returned {shown}, not a comparison such as `left <= right`")


class Trial:
    """Each look uses new draws, and the looks share `alpha`, so stopping at any of them is valid."""

    def __init__(
        self, claim: Claim, point: Point, labels: tuple[object, ...], max_cost: float = math.inf
    ) -> None:
        self.point, self._labels, self._purpose = point, (*labels, claim.id, point.values), "search"
        self.alpha, self.looks, self.work, self.draws = SEARCH_LEVEL, 0, 0.0, 0
        self.last = Look()
        self.readings: list[Reading] = []
        with guarded(point) as overflows:
            with hypothesis_context(), taking_notes() as self.notes:
                self.comparisons = _comparisons(claim(**point.arguments))
            leaves = [leaf for comparison in self.comparisons for leaf in comparison.leaves]
            if overflows and not all(np.isfinite(c.value).all() for c in leaves if isinstance(c, Constant)):
                raise OverflowError
            averages = averages_in(leaves)
            if sum(source.cost for source in dict.fromkeys(a.source for a in averages)) > max_cost:
                raise TooCostly
            self.sampler = Sampler(averages, self.stream("probe")) if averages else None
            if self.sampler and self.sampler.cost > max_cost:
                raise TooCostly
            if not averages:
                self._read()

    def stream(self, *labels: object) -> np.random.Generator:
        return stream(*self._labels, *labels)

    def _read(self) -> None:
        self.readings = [read(comparison, self.last) for comparison in self.comparisons]

    @property
    def cost(self) -> float:
        return self.sampler.cost if self.sampler else math.inf

    def look(self, n: int, rng: np.random.Generator | None = None) -> None:
        if self.sampler:
            self.looks += 1
            alpha = self.alpha / (self.looks * (self.looks + 1))
            rng = rng or self.stream(self._purpose, self.looks)
            with guarded(self.point), hypothesis_context():
                self.last = self.sampler.look(n, rng, alpha, self.comparisons, self.last.estimates)
                self._read()
            self.work, self.draws = self.work + n * self.cost, n

    def evidence(self, index: int, shows: Callable[[Reading], bool]) -> Evidence:
        """The grade of what one comparison's reading shows."""
        if not self.readings[index].sampled:
            return "exact"
        with guarded(self.point):
            rigorous = read(self.comparisons[index], self.last, rigorous=True)
        return "finite-sample" if shows(rigorous) else "asymptotic"

    @property
    def violation(self) -> int | None:
        """The comparison that is most clearly violated."""
        index = max(range(len(self.readings)), key=lambda i: self.readings[i].low)
        return index if self.readings[index].violated else None

    def afresh(self, purpose: str, alpha: float = SEARCH_LEVEL) -> "Trial":
        """The same instance on a stream that nothing has seen. Earlier draws only steer the pairing."""
        other = copy(self)
        other._purpose, other.alpha, other.looks, other.work = purpose, alpha, 0, 0.0
        return other

    def case(self, index: int) -> Case:
        reading = self.readings[index]
        ratio = reading.ratio.stored() if reading.ratio else None
        sides = reading.left.stored(), reading.right.stored()
        return Case(
            self.point.stored(), reading.relation, index, list(reading.entry), *sides, ratio, self.draws
        )
