"""The HTML page of one experiment."""

from lemmaprobe.report.page import render
from lemmaprobe.rollout.decisions import ratio_interval
from lemmaprobe.rollout.plots import draw_plots
from lemmaprobe.rollout.results import Interval, Results


def render_page(results: Results) -> str:
    return render(
        "rollout.html",
        "lemmaprobe.rollout",
        results=results,
        plots=draw_plots(results),
        cross=_cross(results),
    )


def _cross(results: Results) -> dict[str, dict[str, Interval]]:
    """Each forecaster's next-step error on each one's states, over TF's on its own."""
    runs = results.measurements
    tf = [run.cross["TF"]["TF"] for run in runs]
    return {
        name: {
            maker: ratio_interval([run.cross[name][maker] for run in runs], tf, results.settings.confidence)
            for maker in makers
        }
        for name, makers in runs[0].cross.items()
    }
