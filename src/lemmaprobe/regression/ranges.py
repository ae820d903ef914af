"""What a parameter ranges over: describing it for the baseline, and finding it in today's strategy."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from lemmaprobe.engine.instances.choices import Slot
from lemmaprobe.engine.instances.keys import as_key
from lemmaprobe.formatting import format_values
from lemmaprobe.regression.baseline import Range
from lemmaprobe.regression.reach import MOST_LISTED, TRIES, Built, Reach, share, spread
from lemmaprobe.regression.values import brief, digest, is_number, matches, parts

_IN_A_RANGE = 256  # values that are looked for between two ends
_ON_A_GRID = 32  # values that stand for the many of a mapped or filtered number
_COMPOUND = 64  # values that stand for a strategy of lists or objects
_LISTED_IN_A_PART = 12
_LONGEST_LIST = 1500  # characters; a longer list of objects is described by its parts
_HARDER = 4  # times as many tries go to finding a part again as went to pinning it
_SHOWN = 3  # lost values in a message


class Cover(NamedTuple):
    """Today's way to build each of the values that stand for a pinned range; None where there is none."""

    pool: list[Built | None]
    lost: str = ""
    is_same: bool = True  # False if these are other values than at the pin, from inside the pinned range


def describe(reach: Reach) -> Range:
    samples = list(reach.samples())
    values = _distinct(sample.value for sample in samples)
    numbers = list(filter(is_number, values))
    whole = Range(ends=(numbers[0], numbers[-1]) if numbers else None)
    is_plain = len(numbers) > 1 and all(sample.choices == [sample.value] for sample in samples)
    if (is_plain or _are_consecutive(values)) and not cover("", whole, reach).lost:
        return whole
    is_compound = any(isinstance(value, list | dict) for value in values)
    if len(values) <= MOST_LISTED and not (is_compound and len(as_key(values)) > _LONGEST_LIST):
        return Range(values=values)
    if is_compound:
        return Range(parts=_parts(samples), digest=digest([built.value for built in reach.first(_COMPOUND)]))
    spread_out = [built.value for built in reach.first(_ON_A_GRID)]
    return replace(whole, values=_distinct([*(whole.ends or ()), *spread_out]))


def _distinct(values: Iterable[Any]) -> list[Any]:
    distinct = {as_key(value): value for value in map(brief, values)}
    return sorted(distinct.values(), key=lambda value: (0, value) if is_number(value) else (1, as_key(value)))


def _are_consecutive(values: list[Any]) -> bool:
    return (
        len(values) > 2 and all(type(v) is int for v in values) and values[-1] - values[0] == len(values) - 1
    )


def _parts(samples: Iterable[Built], lists_all: bool = False) -> dict[str, Range]:
    found = defaultdict(list)
    for sample in samples:
        for path, value in parts(sample.value):
            found[path].append(value)
    ranges = {}
    for path, values in found.items():
        numbers = _distinct(filter(is_number, values))
        words = _distinct(value for value in values if not is_number(value))
        words = words if lists_all or len(words) <= MOST_LISTED else []
        if lists_all or len(numbers) <= _LISTED_IN_A_PART:
            ranges[path] = Range(values=numbers + words)
        else:
            ranges[path] = Range(ends=(numbers[0], numbers[-1]), values=words)
    return ranges


def cover(name: str, pinned: Range, reach: Reach) -> Cover:
    if pinned.parts:
        return _compound_cover(name, pinned, reach)
    values = pinned.values
    if pinned.ends and not values:
        slot = Slot(type(pinned.ends[0]), *pinned.ends)
        values = sorted({spread(slot, share(turn), by_size=turn % 3 == 0) for turn in range(_IN_A_RANGE)})
    pool: list[Built | None] = [None] * max(len(values), 1)
    lost = []
    for place in sorted(range(len(values)), key=lambda place: 0 < place < len(values) - 1):
        pool[place] = reach.find(values[place])
        lost += [] if pool[place] else [values[place]]
        if len(lost) > _SHOWN:  # a search in vain is slow, and the run fails already
            break
    return Cover(pool, _lost(name, lost))


def _compound_cover(name: str, pinned: Range, reach: Reach) -> Cover:
    """The pinned values are too long to store, so other values are accepted only from a wider strategy."""
    first = reach.first(_COMPOUND)
    if digest([sample.value for sample in first]) == pinned.digest:
        return Cover([*first])
    samples = list(reach.samples(_HARDER * TRIES))
    lost = next(narrowings(name, pinned, Range(parts=_parts(samples, lists_all=True)), as_ends=True), "")
    inside = [
        sample for sample in samples if all(_holds(pinned.parts.get(p), v) for p, v in parts(sample.value))
    ]
    is_wider = any(narrowings(name, Range(parts=_parts(reach.samples())), pinned))
    if not lost and not is_wider:
        lost = f"{name} has other values than were pinned, though none of its parts has a wider range"
    return Cover([*inside[:_COMPOUND]] or [None], lost, is_same=False)


def narrowings(name: str, old: Range, new: Range, as_ends: bool = False) -> Iterator[str]:
    """What one description has and another lacks. `as_ends` lets the new values stand for their range."""
    numbers = list(filter(is_number, new.values))
    ends = Range(ends=(min(numbers), max(numbers))) if as_ends and numbers else new
    lost = [end for end in old.ends or () if not _holds(ends, end)]
    if lost := lost + [value for value in old.values if not _holds(new, value)]:
        yield _lost(name, lost)
    for path, part in old.parts.items():
        yield from narrowings(name + path, part, new.parts.get(path, Range()), as_ends)


def _holds(known: Range | None, value: Any) -> bool:
    if known is None:
        return False
    if known.ends and is_number(value) and known.ends[0] <= value <= known.ends[1]:
        return True
    return any(matches(listed, value) for listed in [*known.values, *(known.ends or ())])


def _lost(name: str, values: list[Any]) -> str:
    if not values:
        return ""
    listed = ", ".join(format_values({"": value})[1:] for value in values[:_SHOWN])
    return f"{name} no longer takes {listed}{' and more' * (len(values) > _SHOWN)}"
