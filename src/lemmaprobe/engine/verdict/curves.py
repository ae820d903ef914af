"""Measuring the curves that a claim attaches to its result."""

from collections.abc import Iterator

from lemmaprobe.engine.estimators.draws import Sampler
from lemmaprobe.engine.estimators.plain import estimate_averages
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


def _measure(trial: Trial, request: CurveRequest, name: str, work: float) -> list[Interval]:
    quantities, known = request.series[name], {}
    with trial.instance.guarded():
        if averages := averages_in(leaf for quantity in quantities for leaf in quantity.leaves()):
            rng = trial.stream("curve", request.name, name)
            sampler = Sampler(averages, lambda: rng)
            n = int(min(max(work / sampler.cost, FEWEST_DRAWS), _MOST_DRAWS))
            estimates = estimate_averages(sampler, n, rng, SEARCH_LEVEL / (2 * sampler.entries))
            known = {average: estimate.interval for average, estimate in estimates.items()}
        points = [point for quantity in quantities for point in quantity.interval(known).stored_entries()]
        if len(points) != len(request.x):
            raise ClaimError(
                f"curve {request.name!r} has {len(request.x)} values of x and {len(points)} of y"
            )
    return points


def _contributions(cache: Cache) -> Iterator[list[tuple[Trial, CurveRequest]]]:
    """For each curve and line: the tightest instance's list, or the tightest instance at each x."""
    curves: dict[str, dict[tuple[object, ...], tuple[Trial, CurveRequest]]] = {}
    for trial in sorted(cache, key=lambda trial: -max(map(tightness, trial.readings))):
        for request in trial.notes.curves:
            spot = (*request.x.tolist(),) if len(request.x) == 1 else ()
            curves.setdefault(request.name, {}).setdefault((spot, *request.series), (trial, request))
    for _, spots in sorted(curves.items()):
        yield evenly([spots[key] for key in sorted(spots)], _MOST_INSTANCES)


def measure_curves(cache: Cache, work: float) -> list[Curve]:
    curves = []
    for contributions in _contributions(cache):
        lines: dict[str, list[tuple[float, Interval]]] = {}
        for trial, request in contributions:
            for name in request.series:
                try:
                    points = _measure(trial, request, name, work / len(contributions))
                except SetAside:
                    continue
                lines.setdefault(name, []).extend(zip(request.x.tolist(), points, strict=True))
        series = [Series(name, [x for x, _ in line], [y for _, y in line]) for name, line in lines.items()]
        curves.append(Curve(request.name, series, request.x_label, request.y_label, request.log))
    return curves
