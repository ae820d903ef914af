"""The HTML page of one experiment."""

from lemmaprobe.report.page import render
from lemmaprobe.rollout.findings import errors_by_step, headline, limits
from lemmaprobe.rollout.intervals import Evidence, cross
from lemmaprobe.rollout.plots import draw_plots
from lemmaprobe.rollout.results import Results


def render_page(results: Results) -> str:
    evidence = Evidence(results.measurements, results.stretches, results.settings.confidence)
    over_tf = {
        name: {maker: evidence.ratio(cross(name, maker), cross("TF", "TF")) for maker in makers}
        for name, makers in results.measurements[0].cross.items()
    }
    return render(
        "rollout.html",
        "lemmaprobe.rollout",
        results=results,
        headline=headline(results),
        limits=limits(results),
        errors=errors_by_step(results),
        plots=draw_plots(results, evidence),
        cross=over_tf,
    )
