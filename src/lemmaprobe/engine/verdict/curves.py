"""Measuring the curves that a claim attaches to its result."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from lemmaprobe.engine.estimators.base import Look, Model
from lemmaprobe.engine.estimators.inner_first import unpaired_look
from lemmaprobe.engine.estimators.model import Models
from lemmaprobe.engine.estimators.trial import FEWEST_DRAWS, Trial
from lemmaprobe.engine.instances.guard import SetAside
from lemmaprobe.engine.language.annotations import CurveRequest
from lemmaprobe.engine.language.quantities import averages_in
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.standing import tightness
from lemmaprobe.engine.statistics.ledger import SEARCH_LEVEL
from lemmaprobe.engine.verdict.summaries import evenly
from lemmaprobe.errors import ClaimError
from lemmaprobe.results import Curve, Interval, Series

_MOST_INSTANCES = 32  # that add a point to one curve
_MOST_DRAWS = 2**16  # a narrower interval would not show in a plot


def _measure(models: Models, trial: Trial, request: CurveRequest, name: str, work: float) -> list[Interval]:
    quantities, known = request.series[name], {}
    with trial.instance.guarded():
        if request.x.ndim > 1 or not np.isfinite(request.x).all():
            raise ClaimError(f"the x of curve {request.name!r} must be a finite number or a list of them")
        if averages := averages_in(leaf for quantity in quantities for leaf in quantity.leaves()):
            sampler, rng = (
                models.sampler(trial.instance, averages),
                models.stream(trial.instance, request.name, name),
            )
            n = int(min(max(work / sampler.cost, FEWEST_DRAWS), _MOST_DRAWS))
            estimates = unpaired_look(Model.of(sampler), n, rng, SEARCH_LEVEL, Look()).estimates
            known = {
                average: estimate.interval for average, estimate in zip(averages, estimates, strict=True)
            }
        points = [point for quantity in quantities for point in quantity.interval(known).stored_entries()]
        if len(points) != len(request.x):
            raise ClaimError(
                f"curve {request.name!r} has {len(request.x)} values of x and {len(points)} of y"
            )
    return points


def _contributions(cache: Cache) -> Iterator[list[tuple[Trial, int]]]:
    """For each curve and line: the tightest instance's list, or the tightest instance at each x."""
    curves: dict[str, dict[tuple[object, ...], tuple[Trial, int]]] = {}
    for trial in sorted(cache, key=lambda trial: -max(map(tightness, trial.readings))):
        for place, (name, spot, lines) in enumerate(trial.curves):
            curves.setdefault(name, {}).setdefault((spot, lines), (trial, place))
    for _, spots in sorted(curves.items()):
        yield evenly([spots[key] for key in sorted(spots)], _MOST_INSTANCES)


def measure_curves(models: Models, cache: Cache, work: float) -> list[Curve]:
    curves = []
    for contributions in _contributions(cache):
        lines: dict[str, list[tuple[float, Interval]]] = {}
        for trial, place in contributions:
            request = trial.model.notes.curves[place]
            for name in request.series:
                with suppress(SetAside):
                    points = _measure(models, trial, request, name, work / len(contributions))
                    lines.setdefault(name, []).extend(zip(request.x.tolist(), points, strict=True))
        series = [Series(name, [x for x, _ in line], [y for _, y in line]) for name, line in lines.items()]
        curves.append(Curve(request.name, series, request.x_label, request.y_label, request.log))
    return curves
