"""An instance: the arguments of one call of a claim, and the choices that built them."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from lemmaprobe import results
from lemmaprobe.engine.instances.adapter import Backend, build
from lemmaprobe.engine.instances.choices import Fill, Plan, simplest
from lemmaprobe.engine.instances.guard import SetAside, guarded
from lemmaprobe.engine.instances.keys import as_key, canonical, is_plain
from lemmaprobe.engine.instances.point import Point
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.language.intervals import HUGE

DELICATE = 1e-6  # this near to 0 or 1, a square has lost most of its digits beside 1


def _largest_number(data: Any) -> float:
    if isinstance(data, dict | list):
        return max(map(_largest_number, data.values() if isinstance(data, dict) else data), default=0.0)
    return float(min(abs(data), HUGE)) if isinstance(data, int | float) else 0.0


@dataclass
class Instance(Point):
    arguments: dict[str, Any]
    values: dict[str, Any]  # canonical
    clamped: bool  # a planned choice lay outside its range
    key: str  # the same for two instances only if they are the same
    unbuilt: str = ""  # why a strategy gave no value; the values are then the choices

    @classmethod
    def of(
        cls, claim: Claim, plan: Plan, fill: Fill = simplest, fixed: Mapping[str, Any] | None = None
    ) -> Self:
        """Follow `plan` as far as it fits, and let `fill` make the other choices."""
        fixed, backend = fixed or {}, Backend(plan, fill)
        try:
            with guarded():
                drawn = build({name: s for name, s in claim.given.items() if name not in fixed}, backend)
                arguments = {
                    name: (fixed if name in fixed else drawn)[name] for name in [*claim.given, *fixed]
                }
                values, unbuilt = canonical(arguments), ""
        except SetAside as reason:
            arguments, values, unbuilt = {}, canonical({**backend.choices, **fixed}), str(reason)
        # An object may hold more than its canonical form shows, so its origin is part of the key.
        origins = [backend.choices.get(name, id(x)) for name, x in arguments.items() if not is_plain(x)]
        # The same values are another instance on a rung, where the search may not move them.
        key = as_key([values, origins, sorted(fixed)])
        return cls(backend.choices, backend.slots, fixed, arguments, values, backend.clamped, key, unbuilt)

    def is_at(self, rung: Mapping[str, Any]) -> bool:
        """Whether exactly these values were fixed for it."""
        return self.fixed.keys() == rung.keys() and all(self.fixed[name] is x for name, x in rung.items())

    def beside_zero_or_one(self, within: float) -> list[str]:
        """The parameters with a float that is nearly, but not exactly, 0 or 1."""
        floats = ((name, x) for name, values in self.choices.items() for x in values if isinstance(x, float))
        return [name for name, x in floats if 0 < min(abs(x), abs(abs(x) - 1)) < within]

    @cached_property
    def delicate(self) -> bool:
        """Whether naive formulas may break down here."""
        return bool(self.beside_zero_or_one(DELICATE))

    @property
    def magnitude(self) -> float:
        """The size of the largest number among the arguments."""
        return _largest_number(self.values)

    def guarded(self) -> AbstractContextManager[list[str]]:
        return guarded(self.values, self.delicate)

    def stored(self) -> results.Instance:
        return results.Instance(self.values, self.choices)
