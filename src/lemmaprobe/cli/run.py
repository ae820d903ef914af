"""`lemmaprobe run`: check claims, compare them with the baseline, and write the reports."""

import typer

from lemmaprobe.cli import options
from lemmaprobe.cli.options import DEFAULTS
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
    changed: options.Changed = None,
    dask: options.Dask = None,
) -> None:
    """Check claims and write the reports. Exits 0 if every verdict is as expected and nothing regressed."""
    settings = Settings(seed=seed, budget=budget, alpha=alpha)
    out = out or in_project(DEFAULT_OUT)
    options.check_cluster(dask, jobs)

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
    results = run_claims(selection, job, Store(out, settings), options.reuses(changed, budget), jobs, dask)
    with interruptions_deferred():
        results = publish(results, selection, out, job.reference)
    print_summary(results, Console())
    typer.echo(f"Reports are in {one_line(str(out))}")
    if results.unfinished:
        typer.echo("To go on from here, run the same command with --changed.")
    raise typer.Exit(0 if results.passed else 1)
