"""A claim's ranges in words. They are read off values that its strategies build, so a `map` hides nothing."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from lemmaprobe.engine.instances.keys import as_key, canonical
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.errors import ClaimError
from lemmaprobe.formatting import format_value, format_values, natural_order
from lemmaprobe.regression.reach import Built, reach_of
from lemmaprobe.regression.values import is_number
from lemmaprobe.results import ClaimResult, Domain

_SAMPLES = 16, 160  # values of a strategy: as many as the search built, within these
_LISTED_NUMBERS, _LISTED_WORDS, _LISTED_EXAMPLES = 6, 20, 6
_STRETCHES = 3  # of numbers; more are given as one
_DIGITS = 6


def with_domain(verify: Callable[[Claim], ClaimResult], claim: Claim) -> ClaimResult:
    """Runs in the worker, since strategies are the user's code. Those of a broken claim may never end."""
    result = verify(claim)
    with suppress(ClaimError):  # an example that cannot be stored
        if result.verdict != "error":
            built = result.instances.tried + result.instances.rejected
            return replace(result, domain=domain_of(claim, min(max(built, _SAMPLES[0]), _SAMPLES[1])))
    return result


def domain_of(claim: Claim, samples: int = _SAMPLES[1]) -> Domain:
    ranges = {name: _range(list(reach_of(given).samples(samples))) for name, given in claim.given.items()}
    examples = [format_values(canonical(row), _DIGITS) for row in claim.examples[:_LISTED_EXAMPLES]]
    if more := len(claim.examples[_LISTED_EXAMPLES:]):
        examples.append(f"and {more:,} more")
    limits = {limit.name: ", ".join(map(_rung, limit.rungs)) for limit in claim.parsed_limits}
    return Domain(ranges, examples, limits, list(claim.constant_depends_on))


def _rung(rung: dict[str, Any]) -> str:
    values = ", ".join(format_value(canonical(value), _DIGITS) for value in rung.values())
    return f"({values})" if len(rung) > 1 else values


def _range(samples: list[Built]) -> str:
    if options := _uneven_options(samples):
        listed = ", ".join(format_value(option, _DIGITS) for option in options)
        ends = " to ".join(format_value(end, _DIGITS) for end in (options[0], options[-1]))
        return f"{len(options)} values from {ends}" if options[_LISTED_WORDS:] else listed
    branches = defaultdict(list)  # of a `one_of`, whose ranges may lie apart
    for sample in samples:
        has_branch = len(sample.slots) > 1 and not sample.slots[0].ordered
        branches[sample.choices[0] if sample.choices and has_branch else None].append(sample.value)
    text = _describe([sample.value for sample in samples], list(branches.values())) or "no value was built"
    is_open = any(slot.open_ended for sample in samples for slot in sample.slots)
    return text + (" (an end is left open, and the search goes this far)" if is_open else "")


def _uneven_options(samples: list[Built]) -> list[float]:
    """A list of numbers such as 1, 2, 4, 8, which does not stand for the range between its ends."""
    if not all(is_number(s.value) and len(s.slots) == 1 and s.slots[0].kind is int for s in samples):
        return []
    options = sorted({sample.value for sample in samples})
    is_short = all(sample.slots[0].high - sample.slots[0].low < len(samples) for sample in samples)
    steps = {format_value(b - a, _DIGITS) for a, b in pairwise(options)}
    return options if is_short and len(steps) > 1 else []


def _number(value: Any) -> float | None:
    match value:
        case {"type": "Fraction", "value": str(fraction)}:
            return float(Fraction(fraction))
    return value if is_number(value) else None


def _describe(values: list[Any], branches: Sequence[list[Any]] = ()) -> str:
    lists = [value for value in values if isinstance(value, list)]
    records = defaultdict(list)
    words = set()
    for value in values:
        if isinstance(value, dict) and _number(value) is None:
            records[str(value.get("type", ""))].append(value)
        elif not isinstance(value, list) and _number(value) is None:
            words.add(format_value(value, _DIGITS))
    listed = sorted(sorted(words), key=natural_order)
    kinds = [
        _numbers([[x for x in map(_number, branch) if x is not None] for branch in branches or [values]]),
        ", ".join(listed[:_LISTED_WORDS]) + (", …" if listed[_LISTED_WORDS:] else ""),
        _lists(lists) if lists else "",
        *(_records(name, alike) for name, alike in sorted(records.items())),
    ]
    return " or ".join(filter(None, kinds))


def _numbers(branches: list[list[float]]) -> str:
    numbers = sorted({number for branch in branches for number in branch})
    if len(numbers) <= _LISTED_NUMBERS:
        return ", ".join(format_value(number, _DIGITS) for number in numbers)
    stretches: list[list[float]] = []
    for low, high in sorted((min(branch), max(branch)) for branch in branches if branch):
        if stretches and low <= stretches[-1][1]:
            stretches[-1][1] = max(stretches[-1][1], high)
        else:
            stretches.append([low, high])
    if len(stretches) > _STRETCHES:
        stretches = [[numbers[0], numbers[-1]]]
    text = " or ".join(
        " to ".join(format_value(x, _DIGITS) for x in dict.fromkeys(ends)) for ends in stretches
    )
    if not all(isinstance(number, int) for number in numbers):
        return text
    step = math.gcd(*(int(number - numbers[0]) for number in numbers))
    return f"integers {text}" + (f" in steps of {step}" if step > 1 else "")


def _lists(lists: list[list[Any]]) -> str:
    lengths = sorted({len(items) for items in lists})
    if len(lengths) == 1 and lengths[0] <= _LISTED_NUMBERS:  # a tuple, whose places may differ
        places = [_describe(list(place)) for place in zip(*lists, strict=True)]
        if len(set(places)) != 1:
            return f"({'; '.join(places)})"
    sizes = " to ".join(map(str, dict.fromkeys([lengths[0], lengths[-1]])))
    return f"lists of {sizes} of [{_describe([item for items in lists for item in items])}]"


def _records(name: str, records: list[dict[str, Any]]) -> str:
    if len({as_key(record) for record in records}) == 1:
        return format_value(records[0], _DIGITS)
    fields = dict.fromkeys(field for record in records for field in record if field != "type")
    described = (f"{field}: {_describe([r[field] for r in records if field in r])}" for field in fields)
    return f"{name}({'; '.join(described)})"
