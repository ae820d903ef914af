"""`lemmaprobe run`: check claims, compare them with the baseline, and write the reports."""

from importlib.util import find_spec
from typing import Annotated

import typer

from lemmaprobe.cli import options
from lemmaprobe.cli.options import DEFAULTS
from lemmaprobe.errors import UsageError
from lemmaprobe.loading.folders import DEFAULT_OUT, in_project
from lemmaprobe.settings import Settings
from lemmaprobe.timeouts import DEFAULT_SECONDS


def run(
    targets: options.Targets = None,
    out: options.Out = None,
    seed: options.Seed = DEFAULTS.seed,
    budget: options.Budget = DEFAULTS.budget,
    alpha: options.Alpha = DEFAULTS.alpha,
    jobs: options.Jobs = None,
    timeout: options.Timeout = DEFAULT_SECONDS,
    baseline: options.Baseline = None,
    paper: options.Paper = None,
    changed: Annotated[
        bool | None,
        typer.Option(
            "--changed/--fresh",
            help="Reuse the results whose code, helpers, data, settings and engine are unchanged, or none.",
            show_default="fresh, but a deep run resumes",
        ),
    ] = None,
    dask: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
    ] = None,
) -> None:
    """Check claims and write the reports. Exits 0 if every verdict is as expected and nothing regressed."""
    settings = Settings(seed=seed, budget=budget, alpha=alpha)
    out = out or in_project(DEFAULT_OUT)
    if dask is not None and not find_spec("distributed"):
        raise UsageError('--dask needs the dask extra; in the clone, run: pip install ".[dask]"')
    if dask is not None and jobs:
        raise UsageError("--jobs cannot go with --dask: the cluster's threads are the workers")

    from rich.console import Console

    from lemmaprobe.formatting import one_line
    from lemmaprobe.loading.loader import select
    from lemmaprobe.regression import Reference
    from lemmaprobe.report import prepare_reports
    from lemmaprobe.report.terminal import print_summary
    from lemmaprobe.running.publish import publish
    from lemmaprobe.running.runner import interruptions_deferred, run_claims
    from lemmaprobe.running.store import Store
    from lemmaprobe.running.tasks import Job

    job = Job(settings, Reference.open(baseline, paper, targets or ()), timeout)
    selection = select(targets)
    prepare_reports(out)
    reuse = budget == "deep" if changed is None else changed
    results = run_claims(selection, job, Store(out, settings), reuse, jobs, dask)
    with interruptions_deferred():
        results = publish(results, selection, out, job.reference)
    print_summary(results, Console())
    typer.echo(f"Reports are in {one_line(str(out))}")
    if results.unfinished:
        typer.echo("To go on from here, run the same command with --changed.")
    raise typer.Exit(0 if results.passed else 1)
