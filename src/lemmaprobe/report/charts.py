"""A claim's small charts, as coordinates for `chart.html`.

A report holds several hundred, which Matplotlib would take tens of seconds to draw.
"""

import math
from typing import NamedTuple

from lemmaprobe.formatting import plural
from lemmaprobe.report.axes import Axis
from lemmaprobe.report.limits import axis_of, describe_reach, describe_trend, is_about_a_gap
from lemmaprobe.report.palette import SERIES
from lemmaprobe.report.statements import ratio_mark
from lemmaprobe.results import ClaimResult, Curve, Interval, Limit, Series

LEFT, RIGHT, TOP, BOTTOM = 46, 292, 8, 148  # the plotting area, within a view of 300 by 182
_DASHES = ["none", "6 3", "2 3", "8 3 2 3"]  # so that series differ without colour
_GUIDE_RUNGS = 4
_AT_ONE = {
    "": "The claim fails above 1.",
    "≲": "Under ≲ it may pass the line at 1.",
    "=": "Equality is the line at 1.",
}


class Trace(NamedTuple):
    name: str
    colour: int  # its place in the palette
    dashes: str
    points: str  # "x,y x,y …"
    bars: str  # a path: the finite intervals
    endless_bars: str
    dots: str  # a path of zero-length strokes


class Chart(NamedTuple):
    title: str
    note: str
    x_label: str
    y_label: str
    x: Axis
    y: Axis
    traces: list[Trace]
    ranked: bool = False  # x is only an order: no ticks and no joining line
    bound: float | None = None  # the height of the line at 1
    guide: str = ""  # the ends of a line with the fitted slope
    parameter: str = ""  # the one behind the x axis


def charts_of(claim: ClaimResult) -> list[Chart]:
    limits = (_limit(limit, is_about_a_gap(claim)) for limit in claim.limits)
    charts = [_ratios(claim), *limits, *map(_curve, claim.curves)]
    return [chart for chart in charts if chart]


def _ratios(claim: ClaimResult) -> Chart | None:
    estimates = _estimates(claim.points)
    if not estimates or is_about_a_gap(claim):
        return None
    log = min(estimates) > 0 and max(estimates) > 30
    series = Series("", list(range(len(claim.points))), claim.points)
    chart = _chart(
        Curve("Ratio over instances", [series], "instances, in order of ratio", "left / right"),
        False,
        log,
        [1] if log else [0, 1],
    )
    if chart is None:
        return None
    note = _AT_ONE[ratio_mark(claim)]
    return chart._replace(note=f"{note} {chart.note}", ranked=True, bound=chart.y.pixel(1))


def _limit(limit: Limit, of_gap: bool) -> Chart | None:
    xs, ratios = [rung.x for rung in limit.rungs], [rung.ratio for rung in limit.rungs]
    log_x, log_y = all(x > 0 for x in xs), all(y > 0 for y in _estimates(ratios))
    label, parameter = axis_of(limit)
    height = "largest gap" if of_gap else "largest ratio"
    curve = Curve(f"Along {describe_reach(limit)}", [Series("", xs, ratios)], label, height)
    chart = _chart(curve, log_x, log_y, [] if log_y else [0])
    if chart is None:
        return None
    guide = _guide(limit, chart) if log_x and log_y else ""
    note = f"Trend: {describe_trend(limit, of_gap)}. {chart.note}"
    return chart._replace(note=note, guide=guide, parameter=parameter)


def _guide(limit: Limit, chart: Chart) -> str:
    """The fitted slope, drawn back from the last rung. It may leave the plotting area, which clips it."""
    first, last = limit.rungs[-_GUIDE_RUNGS:][0], limit.rungs[-1]
    if limit.exponent is None or limit.exponent.estimate is None or last.ratio.estimate is None:
        return ""
    fall = limit.exponent.estimate * (math.log10(last.x) - math.log10(first.x))
    end = chart.y.pixel(last.ratio.estimate)
    start = end + fall * (BOTTOM - TOP) / (chart.y.high - chart.y.low)
    return f"{chart.x.pixel(first.x)},{start:.1f} {chart.x.pixel(last.x)},{end}"


def _curve(curve: Curve) -> Chart | None:
    return _chart(curve, curve.log, curve.log, [])


def _estimates(intervals: list[Interval]) -> list[float]:
    return [interval.estimate for interval in intervals if interval.estimate is not None]


def _chart(curve: Curve, log_x: bool, log_y: bool, include: list[float]) -> Chart | None:
    """The curve's series on axes that hold every estimate and `include`; None if nothing can be drawn."""
    drawn = [
        [
            (x, y.estimate, y)
            for x, y in zip(series.x, series.y, strict=False)
            if y.estimate is not None and (x > 0 or not log_x) and (y.estimate > 0 or not log_y)
        ]
        for series in curve.series
    ]
    points = [point for series in drawn for point in series]
    if not points:
        return None
    x_axis = Axis.covering([x for x, _, _ in points], log_x, LEFT, RIGHT)
    heights = [estimate for _, estimate, _ in points] + include
    y_axis = Axis.covering(
        heights + _near_ends([y for _, _, y in points], heights, log_y), log_y, BOTTOM, TOP
    )
    traces = [
        _trace(index, series.name, series_points, x_axis, y_axis)
        for index, (series, series_points) in enumerate(zip(curve.series, drawn, strict=True))
    ]
    missing = sum(len(series.y) for series in curve.series) - len(points)
    note = f"{plural(missing, 'point')} cannot be drawn on these axes." if missing else ""
    return Chart(
        curve.name, note, curve.x_label, curve.y_label, x_axis, y_axis, traces, parameter=curve.x_label
    )


def _near_ends(intervals: list[Interval], heights: list[float], log: bool) -> list[float]:
    """The ends that are worth room on the axis. A far one would flatten the estimates."""
    low, high = min(heights), max(heights)
    reach = (high - low) / 2
    floor, ceiling = (low / 3, high * 3) if log else (low - reach, high + reach)
    return [end for y in intervals for end in (y.low, y.high) if end is not None and floor < end < ceiling]


def _trace(index: int, name: str, points: list[tuple[float, float, Interval]], x: Axis, y: Axis) -> Trace:
    centres = []
    bars: list[str] = []
    endless_bars: list[str] = []
    for position, estimate, interval in points:
        across = x.pixel(position)
        centres.append(f"{across},{y.pixel(estimate)}")
        foot = BOTTOM if interval.low is None else y.pixel(interval.low)
        head = TOP if interval.high is None else y.pixel(interval.high)
        if foot != head:
            (endless_bars if None in (interval.low, interval.high) else bars).append(
                f"M{across},{foot}V{head}"
            )
    dots = "".join(f"M{centre}h0" for centre in centres)
    colour, dashes = index % len(SERIES), _DASHES[index % len(_DASHES)]
    return Trace(name, colour, dashes, " ".join(centres), "".join(bars), "".join(endless_bars), dots)
