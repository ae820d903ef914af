"""Instances that met the hypotheses and were not seen: strays, or a region of the ranges?"""

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from lemmaprobe.engine.estimators.draws import TOO_COSTLY
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.choices import NEXT_TO_ZERO, Slot
from lemmaprobe.engine.instances.guard import BREAKDOWN, Rejected
from lemmaprobe.engine.instances.instance import DELICATE, Instance
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.language.limits import joint_limit
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.evaluator import Evaluator
from lemmaprobe.engine.search.scrutiny import SIDES_LOST, VIOLATION_LOST, Scrutiny
from lemmaprobe.engine.search.standing import is_unseen
from lemmaprobe.engine.verdict.deep_part import DeepPart
from lemmaprobe.engine.verdict.summaries import evenly
from lemmaprobe.formatting import format_number, format_values, one_line

OUT_OF_REACH = "its draws never varied, or never met the event"
_ROUNDING = VIOLATION_LOST, SIDES_LOST, BREAKDOWN
_NEAR = 0.01  # of each range: a stray has seen instances this near on every side
_MOST_TRIED = 24  # blind instances whose neighbours are tried
_NEIGHBOURS = 3  # if one of them is blind, as many more; a second blind one makes a region
_MOST_NAMED = 2  # parameters in a message
_TELLING = 0.75  # a parameter is named if at most this share of the seen instances lie where the blind do


def _beside(slot: Slot, value: Any, reason: str, random: Random) -> Any:
    """Naive formulas fail beside 0 at every magnitude, so rounding is measured on the plain scale."""
    if not slot.ordered or (slot.kind is int and reason == VIOLATION_LOST):
        return value  # a violation that hangs on a tie is not excused by the next integer
    rounding = reason in _ROUNDING or 0 < abs(slot.simplest) < NEXT_TO_ZERO
    scale = slot._replace(low=float(slot.low), high=float(slot.high), kind=float)
    step = _NEAR * random.uniform(0.5, 1) * random.choice((1, -1))
    moves = [scale.beside(value, way, by_factors=slot.wide and not rounding) - value for way in (step, -step)]
    move = max(moves, key=abs) if abs(moves[0]) < abs(moves[1]) / 2 else moves[0]
    if slot.kind is int and reason == SIDES_LOST and abs(move) < 1:
        move = 1 if move > 0 else -1
    return slot.clamp(value + (int(move) if slot.kind is int else move))


class Region(NamedTuple):
    reason: str
    instances: list[Instance]


class BlindSpots:
    def __init__(
        self,
        claim: Claim,
        evaluator: Evaluator,
        scrutiny: Scrutiny,
        cache: Cache,
        deep_part: DeepPart,
        random: Random,
    ) -> None:
        self._claim, self._evaluator, self._scrutiny, self._cache = claim, evaluator, scrutiny, cache
        self._deep_part, self._random = deep_part, random

    def region(self, surveyed: list[Trial], resolution: float) -> Region | None:
        def unreached() -> list[Instance]:
            return [t.instance for t in surveyed if t in self._cache and is_unseen(t, resolution)]

        aside = [(instance, why) for instance, why in self._cache.set_aside if self._was_asked_for(instance)]
        for instance, reason in evenly(aside, _MOST_TRIED):
            if not self._cache or self._is_in_region(instance, reason):
                return Region(reason, [other for other, why in self._cache.set_aside if why == reason])
        for instance in evenly(unreached(), _MOST_TRIED):
            trial = self._cache.get(instance)
            if trial and self._deep_part.stays_unseen(trial) and self._is_in_region(instance, OUT_OF_REACH):
                return Region(OUT_OF_REACH, unreached())
        return None

    def _is_in_region(self, instance: Instance, reason: str) -> bool:
        found = sum(self._neighbour_is_blind(instance, reason) for _ in range(_NEIGHBOURS))
        return found > 1 or (
            found == 1 and any(self._neighbour_is_blind(instance, reason) for _ in range(_NEIGHBOURS))
        )

    def _was_asked_for(self, instance: Instance) -> bool:
        """The joint limit is ours, and goes only as far as it can."""
        joint = joint_limit(self._claim.parsed_limits)
        rungs = joint.rungs if joint else []
        return not any(instance.is_at(self._claim.bases[0] | rung) for rung in rungs)

    def _neighbour_is_blind(self, instance: Instance, reason: str) -> bool:
        if reason == TOO_COSTLY:
            return True
        if reason in _ROUNDING and any(instance.is_at(example) for example in self._claim.examples):
            return not all(isinstance(x, float) and abs(x) < DELICATE for x in instance.fixed.values())
        moves = {
            where: _beside(*choice, reason, self._random) for where, choice in instance.coordinates.items()
        }
        try:
            neighbour = Instance.of(self._claim, instance.moved(moves), fixed=instance.fixed)
        except Rejected:
            return False
        trial = self._evaluator.trial(neighbour.choices, fixed=neighbour.fixed)
        if trial and reason == OUT_OF_REACH:
            return self._deep_part.stays_unseen(trial)
        if trial and reason in (VIOLATION_LOST, SIDES_LOST):
            with self._cache.sorting_out(neighbour):
                self._scrutiny.check_sides(trial)
                if trial.violation is not None:
                    self._scrutiny.is_real(trial, trial.violation)
        return self._cache.reason(neighbour) is not None


def _scalars(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _scalars(item, name if key == "type" else f"{name}.{key}".lstrip("."))
    elif isinstance(value, list):
        yield f"len({name})", len(value)
    else:
        yield name, value


def _extent(values: list[Any], whole: bool) -> str:
    if whole:
        return " or ".join(format_values({"": x}, 3)[1:] for x in dict.fromkeys(values))
    low, high = format_number(min(values)), format_number(max(values))
    return low if low == high else f"from {low} to {high}"


def describe(blind: list[Instance], seen: list[Instance]) -> str:
    """The part that was not seen and the part that holds, by the parameters that best tell them apart."""
    unseen, held = ([dict(_scalars(instance.values, "")) for instance in group] for group in (blind, seen))
    found = []
    for name in (name for name in unseen[0] if all(name in row for row in unseen)):
        inside, others = [row[name] for row in unseen], [row[name] for row in held if name in row]
        listed = not all(type(x) in (int, float) for x in inside + others)
        if listed:
            parts = [[x for x in others if x not in inside]]
        else:
            parts = [[x for x in others if x < min(inside)], [x for x in others if x > max(inside)]]
        overlap = 1 - sum(map(len, parts)) / max(len(held), 1)
        outside = " and ".join(_extent(part, listed) for part in parts if part)
        found.append((overlap, one_line(name), _extent(inside, listed), outside))
    telling = [row for row in sorted(found)[:_MOST_NAMED] if row[0] <= _TELLING]
    if not telling:
        where = f", such as {format_values(blind[0].values, digits=4)}" if blind[0].values else ""
        return f"Instances all over the ranges were not seen{where}"
    telling = telling if telling[0][0] else telling[:1]
    holds = ", and for ".join(f"{name} {outside}" for _, name, _, outside in telling)
    unseen_part = " with ".join(f"{name} {inside}" for _, name, inside, _ in telling)
    return f"It holds for {holds}. It was not seen for {unseen_part}"
