"""The instances tried before anything is known: examples, corners, scattered draws and sweeps."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import count, cycle, repeat, zip_longest
from random import Random
from typing import Any

import numpy as np

from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances import choices
from lemmaprobe.engine.instances.chart import Chart
from lemmaprobe.engine.instances.choices import Fill, Plan, Slot
from lemmaprobe.engine.instances.guard import Rejected, SetAside, guarded
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.instances.shortcut import Shortcut
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.search import designs
from lemmaprobe.engine.search.heights import dimension

Proposal = tuple[Plan, Fill, Mapping[str, Any]]  # with the values that an example or a rung fixes

_CORNERS = 64  # all those of six choices
_CORNER_BITS = 600  # more than a list's choices
_TIED = 12  # one scattered instance in this many has all its numbers level
_DENSE = 0.6  # of the scattered instances: the others' arrays repeat a value
_DESIGNED, MANY_FLOATS = 3, 5  # one instance in three is of a special design, from five floats on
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
    free = sum(name not in fixed for name, _ in first.instance.coordinates) if first else _CORNERS
    yield from (choices.simplest, choices.corner(lambda: True), choices.corner(lambda: False))
    if 2**free <= _CORNERS:
        numbers = random.sample(range(2**free), 2**free)
    else:
        numbers = [random.getrandbits(_CORNER_BITS) for _ in range(_CORNERS)]
    for number in numbers:
        yield from (_corner(number), _scattered(random))
    for turn in count():
        yield choices.level(random.random(), random) if turn % _TIED == 0 else _scattered(random)


def examples(claim: Claim) -> Iterator[Proposal]:
    for fixed in [claim.bases[0], *({**claim.lowest_rungs, **example} for example in claim.examples)]:
        yield {}, choices.simplest, fixed


def _designed(claim: Claim, random: Random, fixed: Mapping[str, Any]) -> Plan:
    with suppress(Rejected, SetAside), guarded():
        chart = Chart(Shortcut(claim, {}, choices.dense(choices.scattered(random)), fixed), random)
        return chart.plans(designs.batch(chart, 1, np.random.default_rng(random.getrandbits(64))))[0]
    return {}


def scattered(claim: Claim, random: Random, known: Iterable[Trial]) -> Iterator[Proposal]:
    """Where there are many floats, some instances are sparse, round or of low rank."""
    has_many = False
    for turn, (fill, fixed) in enumerate(zip(fills(random, known), cycle(claim.bases)), start=1):
        has_many = dimension(known, [float]) >= MANY_FLOATS if turn == _TIED else has_many
        yield _designed(claim, random, fixed) if has_many and turn % _DESIGNED == 0 else {}, fill, fixed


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
