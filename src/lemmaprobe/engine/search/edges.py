"""The edge of the hypotheses, where a bound is at its weakest."""

from collections.abc import Callable

from lemmaprobe.engine.instances.choices import Plan
from lemmaprobe.engine.instances.point import Point

_DECADES = 6  # the least share of the way back that is tried, as a power of ten
_HALVINGS = 9  # of that power, which gives the share to 3%


def to_edge(outside: Plan, inside: Point, accepts: Callable[[Plan], bool]) -> Plan | None:
    """The first plan that meets the hypotheses, on the way from a rejected one to a point that does.

    Where an optimizer steps over the edge, this slides its step along it.
    """
    numbers = [
        (name, i, slot, value)
        for (name, i), (slot, value) in inside.coordinates.items()
        if slot.ordered and i < len(outside.get(name, ())) and type(outside[name][i]) is slot.kind
    ]
    found, near, far = None, -_DECADES * 1.0, 0.0
    for _ in range(_HALVINGS * bool(numbers)):
        power, plan = (near + far) / 2, {name: list(choices) for name, choices in outside.items()}
        for name, i, slot, value in numbers:
            plan[name][i] = slot.between(plan[name][i], value, 10**power)
        if accepts(plan):
            found, far = plan, power
        else:
            near = power
    return found
