"""Which values a strategy builds, and from which choices.

A baseline holds what these functions gave when it was pinned. So they use none of the search's ways to pick
a choice, which may change, and no function of `Random` but `random`, which Python keeps the same.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, islice
from random import Random
from typing import Any, NamedTuple

from hypothesis.strategies import SearchStrategy

from lemmaprobe.engine.instances.adapter import Backend, build
from lemmaprobe.engine.instances.choices import Fill, Slot, rounded, simplest
from lemmaprobe.engine.instances.guard import Broken, Rejected, SetAside, guarded
from lemmaprobe.engine.instances.keys import as_key, canonical
from lemmaprobe.regression.values import distance, identifies, is_number, matches

TRIES = 512  # that meet every entry of a list of 256
MOST_LISTED = 100  # values of a strategy; more are taken for a grid over a range
_AT_AN_END = 0.3  # the share of later choices, so that two ends often meet
_WIDE = 200  # the ratio of a range's sizes from which every other value is spread by size
_SMALL = 1e-6  # of a range that holds 0: the size from which such values start
_DIGITS = 5  # of a spread float: short to read, and alike on every machine
_COARSEST_STEP = 0.05  # of the range: a value inside a wider step of a grid is lost
_FINEST_STEP = 1e-15  # of a descent, beside 0
_SWEEPS, _STEPS = 3, 200  # of a descent: enough to halve the widest range down to rounding


class Built(NamedTuple):
    value: Any  # canonical
    argument: Any
    choices: list[Any] | None  # None if the argument is passed as it is
    slots: Sequence[Slot] = ()


def share(turn: int) -> float:
    """0, 1, 1/2, 1/4, 3/4, 1/8, ..."""
    digits = f"{turn - 1:b}"
    return turn if turn < 2 else int(digits[::-1], 2) / 2 ** len(digits)


def spread(slot: Slot, place: float, by_size: bool) -> Any:
    if place in (0, 1):
        return slot.end(bool(place))
    far = max(abs(slot.low), abs(slot.high))
    near = max(abs(slot.simplest), 1 if slot.kind is int else _SMALL * min(far, 1))
    if by_size and far > _WIDE * near:
        low, high = (math.asinh(end / near) for end in (slot.low, slot.high))
        return slot.clamp(rounded(near * math.sinh(low + place * (high - low)), _DIGITS))
    value = slot.at(place)
    is_narrow = slot.high - slot.low < far / _WIDE
    return value if slot.kind is int or is_narrow else slot.clamp(rounded(value, _DIGITS))


def _fill(turn: int) -> Fill:
    """The first choice sweeps its range, and the later ones are random. Turns 0 and 1 are the corners."""
    random, made = Random(turn).random, count()

    def fill(slot: Slot) -> Any:
        if slot.kind is bool:
            return random() < slot.chance
        if next(made) == 0 or turn < 2:
            return spread(slot, share(turn), by_size=slot.kind is float and random() < 0.5)
        return spread(slot, round(random()) if random() < _AT_AN_END else random(), by_size=random() < 0.5)

    return fill


class Reach:
    def __init__(self, strategy: SearchStrategy[Any]) -> None:
        self._strategy = strategy
        self._tried: list[Built | None] = []
        self._options: set[int] = set()
        self._is_exhausted = False
        self._found: dict[str, Built | None] = {}

    def build(self, choices: Sequence[Any], fill: Fill = simplest) -> Built | None:
        backend = Backend({"": choices}, fill)
        try:
            with guarded():
                argument = build({"": self._strategy}, backend)[""]
                return Built(canonical(argument), argument, backend.choices[""], backend.slots[""])
        except (Rejected, SetAside, Broken):
            return None

    def samples(self, tries: int = TRIES) -> Iterator[Built]:
        """Always the same ones, in the same order."""
        for turn in range(tries):
            if turn == len(self._tried):
                if self._is_exhausted:
                    return
                self._try(turn)
            if built := self._tried[turn]:
                yield built

    def _try(self, turn: int) -> None:
        self._tried.append(built := self.build([], _fill(turn)))
        if built and built.choices is not None and len(built.slots) <= 1:
            self._options.update(built.choices)
            options = sum(s.high - s.low + 1 if s.kind is not float else math.inf for s in built.slots)
            self._is_exhausted = len(self._options) == options

    def find(self, value: Any, hint: Sequence[Any] | None = None) -> Built | None:
        """How to build a stored value. `hint` has the choices that once did."""
        built = None if hint is None else self.build(hint)
        if built and built.choices == hint and matches(value, built.value):
            return built
        key = as_key(value)
        if key not in self._found:
            built = self._search(value)
            self._found[key] = built if built and identifies(value, built.value) else None
        return self._found[key]

    def _search(self, value: Any) -> Built | None:
        first = next(self.samples(), None)
        if first is None:
            return None
        if is_number(value) and first.slots:
            built = self.build([first.slots[0].clamp(value)])
            if built and matches(value, built.value):
                return built
        if built := next((sample for sample in self.samples() if matches(value, sample.value)), None):
            return built
        nearest = min(self.samples(), key=lambda sample: distance(value, sample.value))
        for _ in range(0 if self._is_exhausted else _SWEEPS):
            start = nearest
            for place in range(len(nearest.slots)):
                nearest = self._descend(value, nearest, place)
            if nearest is start:
                break
        if matches(value, nearest.value):
            return nearest
        return Built(value, value, None) if self._is_inside_grid(value, nearest) else None

    def _moved(self, built: Built, place: int, step: float) -> Built | None:
        choices = list(built.choices or [])
        choices[place] = built.slots[place].clamp(choices[place] + step)
        return self.build(choices) if choices != built.choices else None

    def _descend(self, value: Any, built: Built, place: int) -> Built:
        """Move one choice while that brings the value nearer: through a few options, or by halving steps."""
        if place >= len(built.slots):
            return built
        slot = built.slots[place]
        width = slot.high / 2 - slot.low / 2
        has_options = slot.kind is not float and 2 * width < MOST_LISTED
        step = 1 if has_options else width
        for _ in range(_STEPS):
            steps = range(-int(2 * width), int(2 * width) + 1) if has_options else (step, -step)
            moves = [built, *filter(None, (self._moved(built, place, other) for other in steps))]
            best = min(moves, key=lambda moved: distance(value, moved.value))
            is_stuck = step < (_FINEST_STEP * min(width, 1) if slot.kind is float else 0.5) or len(moves) == 1
            if has_options or is_stuck or matches(value, best.value) or place >= len(best.slots):
                return best
            built, step = best, step if best is not built else step / 2
        return built

    def _is_inside_grid(self, value: Any, nearest: Built) -> bool:
        """A grid such as `log_uniform` stands for its whole range, and moves when that is widened."""
        numbers = [sample.value for sample in self.samples() if is_number(sample.value)]
        if not (isinstance(value, float) and is_number(nearest.value) and numbers):
            return False
        fine = [
            p
            for p, slot in enumerate(nearest.slots)
            if slot.kind is int and slot.high - slot.low >= MOST_LISTED
        ]
        beside = (self._moved(nearest, place, step) for place in fine for step in (-1, 1))
        return any(
            min(nearest.value, other.value) < value < max(nearest.value, other.value)
            and abs(other.value - nearest.value) <= _COARSEST_STEP * (max(numbers) - min(numbers))
            and isinstance(other.value, float)
            for other in beside
            if other and len(other.slots) == len(nearest.slots) and is_number(other.value)
        )

    def first(self, number: int) -> list[Built]:
        return list(islice(self.samples(), number))


reach_of = lru_cache(maxsize=256)(Reach)  # claims share many of their strategies
