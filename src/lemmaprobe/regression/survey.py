"""A few hundred instances at which only the body is called: which meet the hypotheses, and their slack.

The instances follow from the pinned domain alone, so that widening a range does not move them.
"""

from collections.abc import Iterator, Mapping
from random import Random
from typing import Any

from lemmaprobe.engine.instances.guard import Broken, Rejected, SetAside
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.language.quantities import Comparison
from lemmaprobe.engine.verdict.replay import comparisons_at
from lemmaprobe.formatting import format_values
from lemmaprobe.regression.baseline import Domain, Survey
from lemmaprobe.regression.changes import EXCLUDED, Change
from lemmaprobe.regression.parameters import Translation, plan_and_fixed
from lemmaprobe.regression.ranges import Cover
from lemmaprobe.regression.reach import Built, share
from lemmaprobe.regression.slack import Slack

Found = dict[str, Built] | None  # an instance under today's names; None if a value of it is lost

_MOST, _FEWEST = 256, 16  # instances
_WORK = 1e7  # of a survey: a tenth of a second
_CORNERS = 16  # one instance in this many has every parameter at an end


def survey_size(claim: Claim) -> int:
    return int(min(max(_WORK / max(claim.cost, 1), _FEWEST), _MOST))


def instances(
    domain: Domain, size: int, covers: Mapping[str, Cover], translation: Translation
) -> list[Found]:
    """Those that mix the pinned values, then the examples and the rungs. Each comes once."""
    pools = {name: found.pool for name, found in covers.items()}
    rows = [
        {
            name: next(iter(translation.find(name, x)), None)
            for name, x in row.items()
            if name in translation.names
        }
        for row in [*domain.examples, *domain.rungs]
    ]
    lowest = {name: built for row in reversed(rows) for name, built in row.items()}
    lowest |= {name: pool[0] for name, pool in pools.items()}
    bases = rows[: len(domain.examples)] or [{}]
    columns = {name: _places(name, size, len(pool)) for name, pool in pools.items()}
    turns = (turn % len(bases) for turn in range(size + size // _CORNERS))
    mixes = dict.fromkeys(zip(turns, *columns.values(), strict=True))
    mixed = [
        bases[base] | {name: pool[place] for (name, pool), place in zip(pools.items(), places, strict=True)}
        for base, *places in mixes
    ]
    wholes: list[Any] = [lowest | row for row in mixed + rows]
    return [translation.arguments(row) if all(row.values()) else None for row in wholes]


def _places(name: str, size: int, length: int) -> list[int]:
    random = Random(name).random
    shares = [share(turn) for turn in [0, 1, *sorted(range(2, size), key=lambda _: random())]]
    shares += [round(random()) for _ in range(size // _CORNERS)]
    return [min(int(place * length), length - 1) for place in shares]


def _comparisons(claim: Claim, arguments: Mapping[str, Built]) -> list[Comparison]:
    """Building often costs more than the body, so only an argument that it could alter is built anew."""
    is_frozen = {
        name: type(b.argument).__hash__ not in (None, object.__hash__) for name, b in arguments.items()
    }
    reused = {name: b._replace(choices=None) if is_frozen[name] else b for name, b in arguments.items()}
    return comparisons_at(claim, *plan_and_fixed(reused))


def survey(claim: Claim, size: int, found: list[Found]) -> Survey:
    slack, rejected = Slack(), 0
    for turn, arguments in enumerate(found):
        try:
            if arguments is None:
                raise Rejected
            slack.add(turn, _comparisons(claim, arguments))
        except (Rejected, SetAside, Broken):
            rejected |= 1 << turn
    return Survey(size, sorted(slack.kinds), slack.stored, f"{rejected:x}" if rejected else "")


def survey_changes(
    claim: Claim, pinned: Survey, found: list[Found], compares_sides: bool
) -> Iterator[Change]:
    slack, excluded, rejected = Slack(), [], int(pinned.rejected or "0", 16)
    admitted = [(turn, arguments) for turn, arguments in enumerate(found) if not rejected >> turn & 1]
    for turn, arguments in admitted:
        if arguments is None:
            compares_sides = False
            continue
        try:
            slack.add(turn, _comparisons(claim, arguments))
        except Rejected:
            excluded.append((turn, "the hypotheses now exclude"))
        except SetAside:  # as it may be on one machine and not on another
            compares_sides = False
        except Broken:
            excluded.append((turn, "the claim can no longer be evaluated at"))
    if excluded:
        turn, what = excluded[0]
        values = format_values({name: built.value for name, built in (found[turn] or {}).items()})
        count = f"{len(excluded)} of {len(admitted)} surveyed instances"
        yield Change(EXCLUDED, True, f"{what} {count}, such as {values}")
    elif compares_sides:
        yield from slack.changes(pinned)


def survey_differences(old: Survey, new: Survey) -> Iterator[Change]:
    if old.size == new.size and (excluded := int(new.rejected or "0", 16) & ~int(old.rejected or "0", 16)):
        yield Change(
            EXCLUDED, True, f"the hypotheses now exclude {excluded.bit_count()} of the surveyed instances"
        )
