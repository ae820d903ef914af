"""The instances tried before anything is known: examples, corners, scattered draws and sweeps."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count, cycle, repeat, zip_longest
from random import Random
from typing import Any

from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances import choices
from lemmaprobe.engine.instances.choices import Fill, Plan, Slot
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.language.claims import Claim

Proposal = tuple[Plan, Fill, Mapping[str, Any]]  # with the values that an example or a rung fixes

_CORNERS = 64  # all those of six choices
_CORNER_BITS = 600  # more than a list's choices
_TIED = 12  # one scattered instance in this many has all its numbers level
_DENSE = 0.6  # of the scattered instances: the others' arrays repeat a value
_MOST_SWEPT = 8  # integer choices


def _corner(number: int) -> Fill:
    bits = ((number >> place) & 1 == 1 for place in count())
    return lambda slot: slot.end(slot.low < slot.high and next(bits))


def _scattered(random: Random) -> Fill:
    fill = choices.scattered(random)
    return choices.dense(fill) if random.random() < _DENSE else fill


def fills(random: Random, known: Iterable[Trial], fixed: Collection[str] = ()) -> Iterator[Fill]:
    """The simplest instance and the two extreme corners; then other corners among scattered draws."""
    first = next(iter(known), None)
    dimension = sum(name not in fixed for name, _ in first.instance.coordinates) if first else _CORNERS
    yield from (choices.simplest, choices.corner(lambda: True), choices.corner(lambda: False))
    if 2**dimension <= _CORNERS:
        numbers = random.sample(range(2**dimension), 2**dimension)
    else:
        numbers = [random.getrandbits(_CORNER_BITS) for _ in range(_CORNERS)]
    for number in numbers:
        yield from (_corner(number), _scattered(random))
    for turn in count():
        yield choices.level(random.random(), random) if turn % _TIED == 0 else _scattered(random)


def examples(claim: Claim) -> Iterator[Proposal]:
    for fixed in [claim.bases[0], *({**claim.lowest_rungs, **example} for example in claim.examples)]:
        yield {}, choices.simplest, fixed


def scattered(claim: Claim, random: Random, known: Iterable[Trial]) -> Iterator[Proposal]:
    return zip(repeat({}), fills(random, known), cycle(claim.bases))


def _small_first(slot: Slot) -> Iterator[int]:
    """The integers of a range by their distance from the simplest."""
    up, down = range(slot.simplest, slot.high + 1), range(slot.simplest - 1, slot.low - 1, -1)
    return (value for pair in zip_longest(up, down) for value in pair if value is not None)


def sweep(base: Instance, random: Random) -> Iterator[list[Proposal]]:
    """Each integer choice through its values, small ones first: beside `base`, and beside random others."""
    integers = [(where, slot) for where, (slot, _) in base.coordinates.items() if slot.kind is int]
    runs = [zip(repeat(where), _small_first(slot)) for where, slot in integers[:_MOST_SWEPT]]
    for (name, i), value in (step for turn in zip_longest(*runs) for step in turn if step):
        plan = base.moved({(name, i): value})
        yield [(kept, choices.scattered(random), base.fixed) for kept in (plan, {name: plan[name][: i + 1]})]
