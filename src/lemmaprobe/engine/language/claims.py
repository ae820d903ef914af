"""The `claim` decorator, and the checks on its arguments."""

import inspect
import math
import reprlib
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from numbers import Real
from typing import Any, get_args

from hypothesis.strategies import SearchStrategy

from lemmaprobe.engine.language.limits import Limit, Rungs, declared_limits, joint_limit
from lemmaprobe.errors import ClaimError
from lemmaprobe.results import Verdict, as_labels


@dataclass(frozen=True, eq=False, repr=False)
class Claim:
    id: str
    function: Callable[..., Any]
    given: Mapping[str, SearchStrategy[Any]]
    examples: Sequence[Mapping[str, Any]]
    limits: Rungs
    constant_depends_on: Sequence[str]
    uses: list[str]
    expect: Verdict
    source: str | None
    label: str | list[str] | None
    cost: float
    module: str
    constants: Mapping[str, str] = field(default_factory=dict)  # each "large" or "small"

    __test__ = False  # the plugin collects it, whatever its name

    @property
    def statement(self) -> str:
        return inspect.cleandoc(self.function.__doc__ or "")

    @property
    def fixed_rows(self) -> list[Mapping[str, Any]]:
        """The examples, and then every rung."""
        return [*self.examples, *(rung for limit in self.parsed_limits for rung in limit.rungs)]

    @cached_property
    def reachable_rows(self) -> list[Mapping[str, Any]]:
        """Those, and the rungs to which a limit may be extended."""
        limits = [*self.parsed_limits, *filter(None, [joint_limit(self.parsed_limits)])]
        return [*self.fixed_rows, *(rung for limit in limits for rung in limit.further_rungs())]

    def declares(self, fixed: Mapping[str, Any]) -> bool:
        """Whether each of these values is that of an example or a rung."""
        rows = self.fixed_rows
        return all(any(name in row and row[name] is x for row in rows) for name, x in fixed.items())

    @property
    def labels(self) -> list[str]:
        return as_labels(self.label)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Build the comparisons for one instance, so that a variant can reuse a claim's body.

        An unknown constant that is left out is 1.
        """
        if self.constants:
            passed = inspect.signature(self.function).bind_partial(*args).arguments
            kwargs = {name: 1.0 for name in self.constants if name not in passed} | kwargs
        return self.function(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<claim {self.id!r} of {', '.join([*self.given, *self.lowest_rungs]) or 'no parameter'}>"

    # These two live in higher layers, which are loaded by name when they are first used.
    def at(self, /, **values: Any) -> Any:
        """Measure both sides at one instance. An unknown constant that is left out takes its least value."""
        return import_module("lemmaprobe.engine.verdict.one_instance").sides_at(self, values)

    def _repr_html_(self) -> str:
        return import_module("lemmaprobe.running.notebook").claim_html(self)

    def constants_at(self, k: float) -> dict[str, float]:
        """One number stands for all the unknown constants: a large one is k, and a small one 1 / k."""
        inverse = 1 / k if k else math.inf
        return {name: k if size == "large" else inverse for name, size in self.constants.items()}

    @cached_property
    def parsed_limits(self) -> list[Limit]:
        return declared_limits(self.limits)

    @property
    def lowest_rungs(self) -> dict[str, Any]:
        """Values for the parameters that have a limit and no strategy."""
        rungs = (limit.rungs[0] for limit in self.parsed_limits)
        return {name: value for rung in rungs for name, value in rung.items() if name not in self.given}

    @property
    def bases(self) -> list[dict[str, Any]]:
        """The ways to supply the parameters that have no strategy: from the limits, or an example."""
        rows = [
            {name: x for name, x in example.items() if name not in self.given} for example in self.examples
        ]
        return [self.lowest_rungs | row for row in rows or [{}]]

    def check_arguments(self) -> None:
        """Raise ClaimError unless `given`, `examples` and `limits` fit the function."""
        for name, kind in (("given", Mapping), ("limits", Mapping), ("examples", Sequence)):
            if not isinstance(getattr(self, name), kind):
                wanted = "dict" if kind is Mapping else "list"
                raise ClaimError(f"{name} must be a {wanted}, got {reprlib.repr(getattr(self, name))}")
        for name, strategy in self.given.items():
            if not isinstance(strategy, SearchStrategy):
                raise ClaimError(f"given[{name!r}] must be a Hypothesis strategy, got {strategy!r}")
        if not all(isinstance(example, Mapping) for example in self.examples):
            raise ClaimError(f"examples must be dicts, got {reprlib.repr(self.examples)}")
        rungs = [limit.rungs[0] for limit in self.parsed_limits]
        self._check_constants()
        signature = inspect.signature(self.function)
        for fixed in self.bases:
            try:
                signature.bind(**{**self.given, **fixed, **self.constants})
            except TypeError as error:
                what = (
                    "given, examples, limits and constants"
                    if self.constants
                    else "given, examples and limits"
                )
                raise ClaimError(f"{what} do not fit the parameters: {error}") from None
        for name in self.constant_depends_on:
            if name not in self.given:
                raise ClaimError(f"constant_depends_on names {name!r}, which is not in given")
            if any(name in rung for rung in rungs):
                raise ClaimError(f"{name!r} is in both limits and constant_depends_on: choose one")

    def _check_constants(self) -> None:
        if not isinstance(self.constants, Mapping) or any(
            size not in ("large", "small") for size in self.constants.values()
        ):
            raise ClaimError(
                'constants must be a dict such as {"c": "small", "C": "large"}, '
                f"got {reprlib.repr(self.constants)}"
            )
        for name in self.constants:
            if any(name in row for row in [self.given, *self.fixed_rows]):
                raise ClaimError(f"{name!r} is in constants, so it cannot be in given, examples or limits")


def _names(value: Iterable[str], argument: str) -> list[str]:
    names = [value] if isinstance(value, str) else list(value)
    if not all(isinstance(name, str) for name in names):
        raise ClaimError(f"{argument} must be a list of strings, got {reprlib.repr(value)}")
    return names


def claim(
    id: str,
    given: Mapping[str, SearchStrategy[Any]] | None = None,
    examples: Sequence[Mapping[str, Any]] = (),
    limits: Rungs | None = None,
    uses: Iterable[str] = (),
    expect: Verdict = "supported",
    source: str | None = None,
    label: str | Sequence[str] | None = None,
    constant_depends_on: Iterable[str] = (),
    cost: float = 0,
    constants: Mapping[str, str] | None = None,
) -> Callable[[Callable[..., Any]], Claim]:
    """Make a function a claim: its parameters are an instance, and it returns the inequality.

    `cost` is the work of one call of a slow body (1 ms is about 1e5); the search then tries fewer instances.
    `constants` says "there are universal constants such that": `{"c": "small", "C": "large"}`.
    """
    if not isinstance(id, str) or not id.strip():
        raise ClaimError(f'a claim needs an id, as in @claim("my-lemma"), got {reprlib.repr(id)}')
    if expect not in get_args(Verdict):
        raise ClaimError(f"{id}: expect must be one of {', '.join(get_args(Verdict))}, got {expect!r}")
    if not isinstance(source, str | None):
        raise ClaimError(f"{id}: source must be a string, got {reprlib.repr(source)}")
    labels: list[Any] = list(label) if isinstance(label, list | tuple) else [] if label is None else [label]
    if not all(isinstance(name, str) for name in labels):
        raise ClaimError(f"{id}: label must be a string or a list of strings, got {reprlib.repr(label)}")
    if not isinstance(cost, Real) or not 0 <= float(cost) < math.inf:
        raise ClaimError(f"{id}: cost must be a finite number, 0 or more, got {reprlib.repr(cost)}")
    module = sys._getframe(1).f_globals.get("__name__", "")

    def decorate(function: Callable[..., Any]) -> Claim:
        return Claim(
            id=id,
            function=function.function if isinstance(function, Claim) else function,
            given={} if given is None else given,
            examples=examples,
            limits={} if limits is None else limits,
            constant_depends_on=_names(constant_depends_on, "constant_depends_on"),
            uses=_names(uses, "uses"),
            expect=expect,
            source=source,
            label=labels if len(labels) > 1 else next(iter(labels), None),
            cost=cost,
            module=module,
            constants={} if constants is None else constants,
        )

    return decorate
