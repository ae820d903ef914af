"""The page's plots. Lines are means over seeds, and bands their intervals."""

from collections.abc import Sequence

from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, MaxNLocator

from lemmaprobe.report.figures import figure_style, inline_svg
from lemmaprobe.report.palette import MUTED, SERIES
from lemmaprobe.rollout.findings import errors_by_step
from lemmaprobe.rollout.intervals import Evidence, cross, probe, refit, rollout
from lemmaprobe.rollout.results import Interval, Results

COLOURS = dict(zip(("TF", "SS", "SSP", "Z", "Z, P"), SERIES, strict=False))
DASHES = {"last value": ":", "autoregression": "--"}
DEPTH = "depth: forecasts fed back"


def draw_plots(results: Results, evidence: Evidence) -> dict[str, Markup]:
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
            draw(axes, results, evidence)
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            figure.legend(loc="outside upper left", ncols=5, columnspacing=0.9, handlelength=1.4)
            plots[name] = inline_svg(figure, description)
    return plots


def _error(axes: Axes, results: Results, _: Evidence) -> None:
    for name, error in errors_by_step(results).items():
        colour, dashes = COLOURS.get(name, MUTED), DASHES.get(name, "-")
        axes.plot(range(1, len(error) + 1), error, dashes, color=colour, label=name)
    axes.set(xlabel="step", ylabel="mean squared error")
    _log_scale(axes)


def _rollout(axes: Axes, results: Results, evidence: Evidence) -> None:
    for name in ("SS", "SSP"):
        steps = _each(results.settings.horizon)
        _band(
            axes, [evidence.ratio(rollout(name, at), rollout("TF", at)) for at in steps], name, COLOURS[name]
        )
    _over_tf(axes, "step")


def _refit(axes: Axes, results: Results, evidence: Evidence) -> None:
    for name in ("Z", "Z, P"):
        depths = _each(results.settings.horizon - 1)
        _band(
            axes,
            [evidence.ratio(refit(name, at), cross("TF", "TF", at)) for at in depths],
            name,
            COLOURS[name],
        )
    _over_tf(axes, DEPTH)


def _probe(axes: Axes, results: Results, evidence: Evidence) -> None:
    _band(
        axes, [evidence.mean(probe(at)) for at in _each(results.settings.horizon - 1)], "probe", COLOURS["TF"]
    )
    axes.axhline(0.5, color=MUTED, linestyle=":", label="chance")
    axes.axhline(0.5 + results.settings.margin, color=MUTED, linestyle="--", linewidth=0.8, label="required")
    axes.set(xlabel=DEPTH, ylabel="accuracy")


def _each(count: int) -> list[slice]:
    return [slice(at, at + 1) for at in range(count)]


def _over_tf(axes: Axes, xlabel: str) -> None:
    axes.axhline(1, color=COLOURS["TF"], linestyle="--", linewidth=0.8, label="TF")
    axes.set(xlabel=xlabel, ylabel="error over TF's")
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
