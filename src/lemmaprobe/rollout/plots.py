"""The page's plots. Lines are means over seeds, and bands their intervals."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, MaxNLocator

from lemmaprobe.report.figures import figure_style, inline_svg
from lemmaprobe.report.palette import MUTED, SERIES
from lemmaprobe.rollout.decisions import mean_interval, ratio_interval
from lemmaprobe.rollout.results import Interval, Results

COLOURS = dict(zip(("TF", "SS", "SSP", "Z", "Z, P"), SERIES, strict=False))
DEPTH = "depth: forecasts fed back"


def draw_plots(results: Results) -> dict[str, Markup]:
    plots = {}
    with figure_style():
        for name, draw, description in (
            ("error", _error, "Rollout error by step"),
            ("rollout", _rollout, "Rollout error over TF's, by step"),
            ("probe", _probe, "Probe accuracy by depth"),
            ("refit", _refit, "Error of the refits over TF's, by depth"),
        ):
            figure = Figure(figsize=(4.6, 3))
            axes = figure.subplots()
            draw(axes, results)
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            figure.legend(loc="outside upper left", ncols=4, columnspacing=1.2)
            plots[name] = inline_svg(figure, description)
    return plots


def _error(axes: Axes, results: Results) -> None:
    steps = range(1, results.settings.horizon + 1)
    for name in ("TF", "SS", "SSP"):
        error = np.mean([run.rollout[name] for run in results.measurements], axis=0)
        axes.plot(steps, error, color=COLOURS[name], label=name)
    axes.plot(steps, results.series.last_value_error, ":", color=MUTED, label="last value")
    axes.set(xlabel="step", ylabel="mean squared error")
    _log_scale(axes)


def _rollout(axes: Axes, results: Results) -> None:
    runs = results.measurements
    curves = {name: [run.rollout[name] for run in runs] for name in ("SS", "SSP")}
    _over_tf(axes, curves, [run.rollout["TF"] for run in runs], results.settings.confidence)
    axes.set(xlabel="step")


def _refit(axes: Axes, results: Results) -> None:
    runs = results.measurements
    curves = {name: [run.refit[name] for run in runs] for name in ("Z", "Z, P")}
    _over_tf(axes, curves, [run.cross["TF"]["TF"] for run in runs], results.settings.confidence)
    axes.set(xlabel=DEPTH)


def _probe(axes: Axes, results: Results) -> None:
    by_depth = np.transpose([run.probe for run in results.measurements])
    _band(
        axes,
        [mean_interval(depth, results.settings.confidence) for depth in by_depth],
        "probe",
        COLOURS["TF"],
    )
    axes.axhline(0.5, color=MUTED, linestyle=":", label="chance")
    axes.axhline(0.5 + results.settings.margin, color=MUTED, linestyle="--", linewidth=0.8, label="required")
    axes.set(xlabel=DEPTH, ylabel="accuracy")


def _over_tf(
    axes: Axes, curves: dict[str, list[list[float]]], tf: list[list[float]], confidence: float
) -> None:
    bottom = np.array(tf)
    for name, curve in curves.items():
        top = np.array(curve)
        ratios = [ratio_interval(top[:, [at]], bottom[:, [at]], confidence) for at in range(top.shape[1])]
        _band(axes, ratios, name, COLOURS[name])
    axes.axhline(1, color=COLOURS["TF"], linestyle="--", linewidth=0.8, label="TF")
    axes.set(ylabel="error over TF's")
    _log_scale(axes)


def _band(axes: Axes, intervals: Sequence[Interval], label: str, colour: str) -> None:
    x = range(1, len(intervals) + 1)
    axes.plot(x, [point.estimate for point in intervals], color=colour, label=label)
    low, high = [point.low for point in intervals], [point.high for point in intervals]
    axes.fill_between(x, low, high, color=colour, alpha=0.18, linewidth=0)


def _log_scale(axes: Axes) -> None:
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter(_PlainLog())
    axes.yaxis.set_minor_formatter(_PlainLog(minor_thresholds=(2, 0.5)))


class _PlainLog(LogFormatter):
    """Labels such as 0.9 where Matplotlib would write 9e−01."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:g}" if super().__call__(x, pos) else ""
