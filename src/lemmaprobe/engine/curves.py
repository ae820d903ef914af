"""Measuring the curves that a claim attaches to its result."""

from collections.abc import Iterator

import numpy as np

from lemmaprobe.engine.expressions import Quantity, averages_in
from lemmaprobe.engine.lab import Lab
from lemmaprobe.engine.looks import Sampler
from lemmaprobe.engine.notes import CurveRequest
from lemmaprobe.engine.readings import Triple
from lemmaprobe.engine.standing import tightness
from lemmaprobe.engine.trials import FEWEST_DRAWS, SEARCH_LEVEL, SetAside, Trial, guarded
from lemmaprobe.errors import ClaimError
from lemmaprobe.results import Curve, Interval, Series

_MOST_INSTANCES = 32  # that add a point to one curve


def _measure(trial: Trial, request: CurveRequest, name: str, work: float) -> list[Interval]:
    quantities: list[Quantity] = request.series[name]
    averages = averages_in(leaf for quantity in quantities for leaf in quantity.leaves())
    with guarded(trial.point):
        estimates = {}
        if averages:
            rng = trial.stream("curve", request.name, name)
            sampler = Sampler(averages, rng)
            n = int(min(max(work / sampler.cost, FEWEST_DRAWS), 2**16))
            estimates = sampler.look(n, rng, SEARCH_LEVEL).estimates
        known = {average: estimate.span for average, estimate in estimates.items()}
        ends = [
            np.stack(np.broadcast_arrays(*quantity.span(known)), axis=-1).reshape(-1, 3)
            for quantity in quantities
        ]
        points = [Triple(*point).stored() for block in ends for point in block.tolist()]
        if len(points) != len(request.x):
            raise ClaimError(
                f"curve {request.name!r} has {len(request.x)} values of x and {len(points)} of y"
            )
    return points


def _contributions(lab: Lab) -> Iterator[list[tuple[Trial, CurveRequest]]]:
    """For each curve and line: the tightest instance's list, or the tightest instance at each x."""
    curves: dict[str, dict[tuple[object, ...], tuple[Trial, CurveRequest]]] = {}
    for trial in sorted(lab.trials.values(), key=lambda trial: -max(map(tightness, trial.readings))):
        for request in trial.notes.curves:
            spot = (*request.x.tolist(),) if len(request.x) == 1 else ()
            curves.setdefault(request.name, {}).setdefault((spot, *request.series), (trial, request))
    for _, spots in sorted(curves.items()):
        ordered = [spots[key] for key in sorted(spots)]
        kept = np.unique(np.linspace(0, len(ordered) - 1, _MOST_INSTANCES).round().astype(int))
        yield [ordered[place] for place in kept]


def measure_curves(lab: Lab) -> list[Curve]:
    curves = []
    for contributions in _contributions(lab):
        lines: dict[str, list[tuple[float, Interval]]] = {}
        for trial, request in contributions:
            for name in request.series:
                try:
                    points = _measure(trial, request, name, lab.budget.work / 5 / len(contributions))
                except SetAside:
                    continue
                lines.setdefault(name, []).extend(zip(request.x.tolist(), points, strict=True))
        series = [Series(name, [x for x, _ in line], [y for _, y in line]) for name, line in lines.items()]
        curves.append(Curve(request.name, series, request.x_label, request.y_label, request.log))
    return curves
