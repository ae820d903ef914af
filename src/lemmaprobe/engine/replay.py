"""Running a stored instance again, apart from the search."""

from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from lemmaprobe.engine.adapter import Rejected
from lemmaprobe.engine.canonical import as_key, canonical
from lemmaprobe.engine.claims import Claim
from lemmaprobe.engine.expressions import Comparison, Quantity
from lemmaprobe.engine.lab import Lab
from lemmaprobe.engine.looks import Look
from lemmaprobe.engine.readings import Triple
from lemmaprobe.engine.standing import tightness
from lemmaprobe.engine.trials import FEWEST_DRAWS, Broken, Point, SetAside, Trial, guarded
from lemmaprobe.results import Instance, Interval, Replay, Sides
from lemmaprobe.settings import Settings

_WORK = 3e6


def _fixed_arguments(claim: Claim, instance: Instance) -> dict[str, Any] | None:
    """The stored values that had no choices, found again among the examples and rungs."""
    sources = [*claim.examples, *(rung for path in claim.paths for rung in path.rungs)]
    fixed = {}
    for name in (name for name in instance.values if name not in instance.choices):
        stored = as_key(instance.values[name])
        matches = [
            source[name] for source in sources if name in source and as_key(canonical(source[name])) == stored
        ]
        if not matches:
            return None
        fixed[name] = matches[0]
    return fixed


def _close(a: Any, b: Any) -> bool:
    """Equal, but for the last digits that another machine's `exp` may give a mapped strategy."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_close(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_close, a, b))
    return bool(a == b or (isinstance(a, float) and isinstance(b, float) and abs(a - b) <= 1e-13 * abs(a)))


def _sides(comparison: Comparison, look: Look) -> Sides:
    known = {average: estimate.span for average, estimate in look.estimates.items()}

    def intervals(side: Quantity) -> list[Interval]:
        ends = np.stack(np.broadcast_arrays(*side.span(known)), axis=-1).reshape(-1, 3)
        return [Triple(*entry).stored() for entry in ends.tolist()]

    left, right = comparison.left, comparison.right
    computed = (not any(leaf in known for leaf in side.leaves()) for side in (left, right))
    return Sides(comparison.relation, intervals(left), intervals(right), *computed)


def _measure(claim: Claim, point: Point, seed: int, alpha: float, draws: int | None, stream: str) -> Replay:
    trial = Trial(claim, point, (seed, stream)).afresh(stream, alpha)
    trial.look(draws or int(max(_WORK / trial.cost, FEWEST_DRAWS)))
    index = trial.violation
    violated = index is not None and Lab(claim, Settings(seed)).rounding_error(trial, index) is None
    if index is None:
        index = max(range(len(trial.readings)), key=lambda i: tightness(trial.readings[i]))
    with guarded(point):
        sides = [_sides(comparison, trial.last) for comparison in trial.comparisons]
    return Replay("measured", sides=sides, case=trial.case(index), violated=violated)


def replay(
    claim: Claim,
    instance: Instance,
    *,
    seed: int,
    alpha: float,
    draws: int | None = None,
    stream: str = "replay",
) -> Replay:
    """Measure each side of each comparison. All the intervals hold together at level `alpha`."""
    try:
        with guarded(None):
            claim.check_arguments()
            fixed = _fixed_arguments(claim, instance)
        if instance.values.keys() != claim.given.keys() | claim.bases[0].keys():
            return Replay("builds other values", "the claim has other parameters")
        if fixed is None:
            return Replay("excluded", "its example or rung is gone")
        point = Point.of(claim, instance.choices, fixed=fixed)
        if not _close(point.values, instance.values):
            if point.clamped:
                return Replay("excluded", "it lies outside a narrowed range")
            return Replay("builds other values", "its choices now build other values")
        with threadpool_limits(1):
            return _measure(claim, point, seed, alpha, draws, stream)
    except Rejected:
        return Replay("excluded", "it fails an assumption or a filter")
    except SetAside as reason:
        return Replay("set aside", str(reason))
    except Broken as broken:
        return Replay("error", str(broken))
