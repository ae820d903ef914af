"""Following a claim's parameters from the pin to today, when they were renamed or added to."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, permutations, product
from typing import Any

from lemmaprobe.engine.instances.choices import Plan
from lemmaprobe.engine.instances.keys import as_key, canonical
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.formatting import format_values
from lemmaprobe.regression.reach import Built, reach_of
from lemmaprobe.regression.values import identifies, is_number, matches

_USUAL_CONSTANTS = (1, 0, 2, 0.5)  # whose place a new parameter may have taken
_FIRST_VALUES = 8  # of a new parameter's strategy are tried as well
_MOST_TRANSLATIONS = 24


def parameter_names(claim: Claim) -> list[str]:
    return list(dict.fromkeys([*claim.given, *(name for row in claim.fixed_rows for name in row)]))


@dataclass(frozen=True)
class Translation:
    """One way to read a pinned instance as an instance of today's claim."""

    claim: Claim
    names: dict[str, str]  # today's name for each pinned one
    added: dict[str, Built]  # the value at which each new parameter is held

    def find(self, name: str, value: Any, hint: Sequence[Any] | None = None) -> list[Built]:
        """Each argument that is stored as this value: in format 1, all lambdas look alike.

        A value that had no choices came from an example or a rung.
        """
        name = self.names[name]
        rows = {id(row[name]): row[name] for row in self.claim.reachable_rows if name in row}.values()
        fits = matches if hint is None else identifies
        fixed = [Built(value, argument, None) for argument in rows if fits(value, canonical(argument))]
        strategy = self.claim.given.get(name)
        is_drawn = strategy is not None and (hint is not None or not fixed)
        built = reach_of(strategy).find(value, hint) if is_drawn else None
        return [built] if built else fixed[: 1 if is_number(value) else None]

    def arguments(self, found: Mapping[str, Built]) -> dict[str, Built]:
        """From values under their pinned names."""
        return {self.names[name]: built for name, built in found.items()} | self.added

    def __str__(self) -> str:
        renamed = [f"{old} as {new}" for old, new in self.names.items() if old != new]
        held = [format_values({name: built.value}) for name, built in self.added.items()]
        return " and ".join([*renamed, *held])


def translations(claim: Claim, pinned: Sequence[str]) -> Iterator[Translation]:
    """The likeliest first. There is none if the claim has fewer parameters than it had."""
    current = parameter_names(claim)
    gone, new = (
        [n for n in names if n not in others] for names, others in ((pinned, current), (current, pinned))
    )
    kept = {name: name for name in pinned if name in current}

    def every() -> Iterator[Translation]:
        for renamed in permutations(new, len(gone)):
            added = [name for name in new if name not in renamed and name in {*claim.given, *claim.bases[0]}]
            for values in product(*(_candidates(claim, name) for name in added)):
                names = kept | dict(zip(gone, renamed, strict=True))
                yield Translation(claim, names, dict(zip(added, values, strict=True)))

    return islice(every(), _MOST_TRANSLATIONS)


def _candidates(claim: Claim, name: str) -> list[Built]:
    """Values at which the claim may say what it said without this parameter."""
    if name not in claim.given:
        return [Built(canonical(claim.bases[0][name]), claim.bases[0][name], None)]
    reach, parameter = reach_of(claim.given[name]), inspect.signature(claim.function).parameters.get(name)
    default = [parameter.default] if parameter and is_number(parameter.default) else []
    found = [*map(reach.find, [*default, *_USUAL_CONSTANTS]), *reach.first(_FIRST_VALUES)]
    return list({as_key(built.value): built for built in found if built}.values())


def plan_and_fixed(arguments: Mapping[str, Built]) -> tuple[Plan, dict[str, Any]]:
    """What `Instance.of` takes."""
    plan = {name: built.choices for name, built in arguments.items() if built.choices is not None}
    return plan, {name: built.argument for name, built in arguments.items() if name not in plan}
