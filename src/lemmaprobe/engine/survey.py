"""The instances tried before anything is known: examples, corners, scattered draws and sweeps."""

from collections.abc import Iterator, Mapping
from itertools import count, cycle, islice, repeat, zip_longest
from typing import Any

from lemmaprobe.engine import choices
from lemmaprobe.engine.choices import Fill, Slot
from lemmaprobe.engine.lab import Lab
from lemmaprobe.engine.trials import Trial

_CORNERS = 64
_FEWEST = 24  # instances, unless they cost twice the whole budget


def _corner(number: int) -> Fill:
    bits = ((number >> place) & 1 == 1 for place in count())
    return lambda slot: slot.end(slot.low < slot.high and next(bits))


def fills(lab: Lab, dimension: int) -> Iterator[Fill]:
    """The simplest instance and the two extreme corners; then other corners among scattered draws."""
    random = lab.random
    yield from (choices.simplest, choices.corner(lambda: True), choices.corner(lambda: False))
    if 2**dimension <= _CORNERS:
        numbers = random.sample(range(2**dimension), 2**dimension)
    else:
        numbers = [random.getrandbits(600) for _ in range(_CORNERS)]
    for number in numbers:
        yield from (_corner(number), choices.scattered(random))
    for turn in count():
        yield choices.level(random.random(), random) if turn % 12 == 0 else choices.scattered(random)


def dimension(lab: Lab, fixed: Mapping[str, Any] | None = None) -> int:
    """The number of free choices in the first instance met; as many as possible before there is one."""
    first = next(iter(lab.trials.values()), None)
    return sum(name not in (fixed or {}) for name, _ in first.point.coordinates) if first else _CORNERS


def survey(lab: Lab) -> Iterator[Trial]:
    """New instances, up to the budget's number, or until their share of its work is spent.

    The caller samples each one before it asks for the next.
    """
    claim, seen, start = lab.claim, set(), lab.work
    for fixed in [claim.bases[0], *({**claim.lowest_rungs, **example} for example in claim.examples)]:
        trial = lab.trial({}, fixed=fixed)
        if trial and trial.point.key not in seen:
            seen.add(trial.point.key)
            yield trial
    stale = 0
    for attempt, (fill, fixed) in enumerate(zip(fills(lab, dimension(lab)), cycle(claim.bases))):
        share = 0.3 if lab.hidden_constant else 1.0  # limits have a budget of their own
        work = 0.3 * share * lab.budget.work
        wanted = share * (lab.budget.sampled_instances if lab.sampled else lab.budget.computed_instances)
        spent = lab.work - start
        enough = len(seen) >= _FEWEST or (len(seen) >= 6 and spent > 2 * lab.budget.work)
        if (
            len(seen) >= wanted
            or attempt > 6 * wanted
            or stale > 80
            or (lab.sampled and spent > work and enough)
        ):
            return
        news = lab.evaluations + lab.rejected
        trial = lab.trial({}, fill, fixed)
        stale = stale + 1 if news == lab.evaluations + lab.rejected else 0
        if trial and trial.point.key not in seen:
            seen.add(trial.point.key)
            yield trial


def _small_first(slot: Slot) -> Iterator[int]:
    """The integers of a range by their distance from the simplest."""
    up, down = range(slot.simplest, slot.high + 1), range(slot.simplest - 1, slot.low - 1, -1)
    return (value for pair in zip_longest(up, down) for value in pair if value is not None)


def sweep(lab: Lab, base: Trial, most: int, work: float) -> Iterator[Trial]:
    """Each integer choice through its values, small ones first: beside `base`, and beside random others."""
    point, start = base.point, lab.work
    integers = [(name, i) for name, i in point.coordinates if point.slots[name][i].kind is int][:8]
    runs = [zip(repeat((name, i)), _small_first(point.slots[name][i])) for name, i in integers]
    steps = (step for turn in zip_longest(*runs) for step in turn if step)
    evaluations = lab.evaluations
    for (name, i), value in islice(steps, 4 * most):
        if lab.evaluations - evaluations > most or (lab.sampled and lab.work - start > work):
            return
        plan = point.moved({(name, i): value})
        for fixed_choices in (plan, {name: plan[name][: i + 1]}):
            known = len(lab.trials)
            trial = lab.trial(fixed_choices, choices.scattered(lab.random), point.fixed)
            if trial and len(lab.trials) > known:
                yield trial
