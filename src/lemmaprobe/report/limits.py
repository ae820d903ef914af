"""A limit in words: what its axis measures, how far it was climbed, and what the rungs show."""

import math
import re
from collections.abc import Callable

from lemmaprobe.formatting import format_interval, format_number, format_share, format_value
from lemmaprobe.results import ClaimResult, Limit

# A limit toward 0 or 1 is measured by a size that grows.
_SIZES: dict[str, Callable[[float], float]] = {
    "{}": lambda value: value,
    "1/{}": lambda value: 1 / value if value else math.inf,
    "1/(1 − {})": lambda value: 1 / (1 - value) if value != 1 else math.inf,
}
_OF_A_GAP = {"bounded": "the gap vanishes", "unbounded": "the gap does not vanish"}
_VISIBLE = 1.01  # a smaller factor is no rise


def is_about_a_gap(claim: ClaimResult) -> bool:
    return claim.worst is not None and claim.worst.relation == "tends_to"


def parameters_of(limit: Limit) -> list[str]:
    """The parameters that its name mentions."""
    words = dict.fromkeys(re.findall(r"\w+", limit.name))
    return [word for word in words if limit.rungs and all(word in r.instance.values for r in limit.rungs)]


def axis_of(limit: Limit) -> tuple[str, str]:
    """The label of its axis, and the parameter behind that."""
    names = parameters_of(limit)
    for name in names:
        values = [rung.instance.values[name] for rung in limit.rungs]
        if all(isinstance(value, int | float) for value in values):
            shift = 1 - values[0]  # of a limit that starts at 0 or below
            sizes = _SIZES | {f"{{}} + {format_number(shift)}": lambda value, shift=shift: value + shift}
            for label, size in sizes.items():
                if all(
                    math.isclose(size(v), r.x, rel_tol=1e-6) for v, r in zip(values, limit.rungs, strict=True)
                ):
                    return label.format(name), name
    return (f"size along {limit.name}", names[0]) if names else (limit.name, limit.name)


def describe_reach(limit: Limit) -> str:
    """Such as `d from 4 to 32, m = 1`."""
    if not limit.rungs:
        return f"{limit.name}: no rung was reached"
    first, last = limit.rungs[0], limit.rungs[-1]
    names = parameters_of(limit)
    if not names:
        return f"{limit.name} from {format_number(first.x)} to {format_number(last.x)}"
    spans = []
    for name in names:
        start, end = (format_value(rung.instance.values[name], 4) for rung in (first, last))
        spans.append(f"{name} = {start}" if start == end else f"{name} from {start} to {end}")
    listed = ", ".join(names)
    return ", ".join(spans) + (
        limit.name.removeprefix(listed) if limit.name.startswith(listed) else f" ({limit.name})"
    )


def describe_trend(limit: Limit, of_gap: bool = False) -> str:
    trend = _OF_A_GAP.get(limit.trend, limit.trend) if of_gap else limit.trend
    exponent = f", exponent {format_interval(limit.exponent, 2)}" if limit.exponent else ""
    note = limit.note
    if limit.trend == "bounded" and (rise := _last_rise(limit)):
        slow = f"it still rises, by {format_share(rise)} at the last step, but the rise is slowing or slight"
        note = note.replace("it levels off or falls", slow)
    return trend + exponent + (f" ({note})" if note else "")


def _last_rise(limit: Limit) -> float:
    before, last = [0, 0, *(rung.ratio.estimate or 0 for rung in limit.rungs)][-2:]
    return last / before - 1 if 0 < _VISIBLE * before < last else 0
