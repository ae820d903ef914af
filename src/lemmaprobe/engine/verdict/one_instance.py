"""`claim.at(...)`: both sides of each comparison at one instance. It gives no verdict."""

import dataclasses
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from lemmaprobe.engine.estimators.deep import Reach
from lemmaprobe.engine.estimators.model import Models
from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.estimators.trial import FEWEST_DRAWS, Trial
from lemmaprobe.engine.instances.guard import Broken, Rejected, SetAside, neutral_process
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.language.relations.least_constant import LeastConstant
from lemmaprobe.engine.verdict.estimate import Measurement
from lemmaprobe.errors import ClaimError
from lemmaprobe.formatting import format_values
from lemmaprobe.settings import BUDGETS

_FIRST_WORK, _EXPLORING, _MOST_WORK = 1e5, 5e6, 4e7  # the last is about half a second
_PRECISION, _GROWTH = 0.015, 6  # the radius of a ratio, as a share of it; and of the draws from look to look
_JUST_UNDER = 1 - 1e-5  # at the least K itself a hypothesis may exclude the instance
_LISTED = 8  # comparisons in a repr


class Sides(NamedTuple):
    """As written. The ratio is the smaller side over the larger, at the entry nearest to failing."""

    left: Measurement
    relation: str
    right: Measurement
    ratio: Measurement | None
    violated: bool  # at a level of 1e-3, and with no test for rounding
    entry: tuple[int, ...]

    def words(self, sign: str) -> list[str]:
        """Of that entry alone. A side of another shape, as under psd_leq, is given whole."""
        shape = np.broadcast_shapes(np.shape(self.left.estimate), np.shape(self.right.estimate))
        left, right, place = self.left, self.right, ""
        if shape and len(shape) == len(self.entry):
            left, right = (
                Measurement(*(np.broadcast_to(end, shape)[self.entry] for end in x)) for x in (left, right)
            )
            place = f"at entry {list(self.entry)}"
        ratio = f"ratio {self.ratio}" if self.ratio else ""
        return [f"{left} {sign} {right}", place, ratio, "violated" * self.violated]

    def __repr__(self) -> str:
        return ", ".join(filter(None, self.words(self.relation)))


@dataclass(frozen=True)
class AtInstance:
    """Its `left`, `right`, `ratio` and `violated` are those of the comparison nearest to failing."""

    id: str
    values: dict[str, Any]  # with the unknown constants
    comparisons: list[Sides]
    nearest: int

    left = property(lambda self: self.comparisons[self.nearest].left)
    right = property(lambda self: self.comparisons[self.nearest].right)
    ratio = property(lambda self: self.comparisons[self.nearest].ratio)
    violated = property(lambda self: self.comparisons[self.nearest].violated)

    @property
    def listed(self) -> list[Sides]:
        places = sorted({self.nearest, *range(min(len(self.comparisons), _LISTED))})
        return [self.comparisons[place] for place in places]

    def __repr__(self) -> str:
        more = [f"… {len(self.comparisons)} in all"] * (len(self.comparisons) > len(self.listed))
        return "\n  ".join([f"{self.id} at {format_values(self.values, 4)}", *map(repr, self.listed), *more])

    def _repr_html_(self) -> str:
        return import_module("lemmaprobe.running.notebook").instance_html(self)  # by name: a higher layer


def _like(stored: Any, example: Any) -> Any:
    """A value as results store it, such as a part of a witness, in the type that its strategy gives."""
    if isinstance(stored, list) and isinstance(example, np.ndarray | tuple):
        return np.array(stored) if isinstance(example, np.ndarray) else tuple(stored)
    kind = type(example)
    if isinstance(stored, dict) and dataclasses.is_dataclass(kind) and stored.get("type") == kind.__name__:
        return kind(
            **{name: _like(x, getattr(example, name)) for name, x in stored.items() if name != "type"}
        )
    return stored


def _arguments(claim: Claim, values: Mapping[str, Any]) -> dict[str, Any]:
    claim.check_arguments()
    names = [*claim.given, *claim.bases[0]]
    if unknown := [name for name in values if name not in names and name not in claim.constants]:
        raise ClaimError(f"{claim.id} has no parameter {unknown[0]}; it has {', '.join(names) or 'none'}")
    if missing := [name for name in names if name not in values]:
        raise ClaimError(f"{claim.id}.at needs a value for {', '.join(missing)}")
    simplest: dict[str, Any] = {}
    with suppress(Rejected, SetAside):
        simplest = Instance.of(claim, {}, fixed=claim.bases[0]).arguments
    return {name: _like(value, simplest.get(name)) for name, value in values.items()}


def _is_rough(reading: Reading) -> bool:
    if reading.ratio and reading.ratio.mid:
        return reading.sampled and not reading.ratio.radius <= _PRECISION * abs(reading.ratio.mid)
    return reading.sampled and not reading.high - reading.low <= _PRECISION


def _measured(claim: Claim, arguments: Mapping[str, Any]) -> Trial:
    """The constants among the arguments are no longer unknown."""
    claim = replace(claim, constants={c: size for c, size in claim.constants.items() if c not in arguments})
    trial = Trial(Models(claim, ("at",)), Instance.of(claim, {}, fixed=arguments))
    if trial.sampled:
        trial.look(int(max(_FIRST_WORK / trial.cost, FEWEST_DRAWS)))
        if trial.is_out_of_sight:
            trial.deepen(Reach(BUDGETS["standard"].depth, _EXPLORING, _MOST_WORK))
    while (
        any(map(_is_rough, trial.readings)) and trial.work + _GROWTH * trial.draws * trial.cost < _MOST_WORK
    ):
        trial.look(_GROWTH * trial.draws)
    return trial


def _least_constants(claim: Claim, arguments: Mapping[str, Any]) -> dict[str, float]:
    """They are 1 where any values will do, or none."""
    if not (unknown := claim.constants.keys() - arguments.keys()):
        return {}
    readings = _measured(claim, arguments).readings
    k = max((r.score for r in readings if isinstance(r.relation, LeastConstant)), default=0.0)
    constants = claim.constants_at(_JUST_UNDER * k if 0 < k < math.inf else 1.0)
    return {name: value for name, value in constants.items() if name in unknown}


def sides_at(claim: Claim, values: Mapping[str, Any]) -> AtInstance:
    try:
        with neutral_process(), np.errstate(all="ignore"):
            arguments = _arguments(claim, values)
            trial = _measured(claim, arguments | _least_constants(claim, arguments))
            known = {average: estimate.interval for average, estimate in trial.last.of(trial.model).items()}
            found = []
            for comparison, reading in zip(trial.model.comparisons, trial.readings, strict=True):
                left, right = (Measurement.of(side.interval(known)) for side in comparison.written)
                ratio = reading.ratio and Measurement.of(reading.ratio)
                found.append(
                    Sides(left, comparison.relation.name, right, ratio, reading.violated, reading.entry)
                )
    except Rejected:
        raise ClaimError(f"these values do not meet the hypotheses of {claim.id}") from None
    except (Broken, SetAside) as error:
        raise ClaimError(str(error)) from error
    nearest = trial.highest(lambda reading: math.inf if reading.violated else reading.score)
    return AtInstance(claim.id, trial.instance.values, found, nearest)
