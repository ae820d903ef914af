"""`lemmaprobe mutate`: make supported claims stronger, and see which of the edits the checks catch."""

from typing import Annotated

import typer

from lemmaprobe.cli import options
from lemmaprobe.cli.options import DEFAULTS
from lemmaprobe.loading.folders import DEFAULT_OUT, in_project
from lemmaprobe.settings import Settings
from lemmaprobe.timeouts import DEFAULT_SECONDS


def mutate(
    targets: options.Targets = None,
    out: options.Folder = None,
    seed: options.Seed = DEFAULTS.seed,
    budget: options.Budget = DEFAULTS.budget,
    alpha: options.Alpha = DEFAULTS.alpha,
    jobs: options.Jobs = None,
    timeout: options.Timeout = DEFAULT_SECONDS,
    baseline: options.Baseline = None,
    changed: options.Changed = None,
    dask: options.Dask = None,
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=REASON", help="Accept a survivor of the last mutation. Nothing is run."),
    ] = None,
) -> None:
    """Check stronger edits of claims, and write mutants.json. Exits 1 if a pinned one is no longer caught."""
    settings = Settings(seed=seed, budget=budget, alpha=alpha)
    out = out or in_project(DEFAULT_OUT)
    options.check_cluster(dask, jobs)

    from rich.console import Console

    from lemmaprobe import mutants
    from lemmaprobe.files import prepare_folder
    from lemmaprobe.formatting import one_line
    from lemmaprobe.loading.loader import select
    from lemmaprobe.mutation.run import MutationRun
    from lemmaprobe.mutation.terminal import print_mutants
    from lemmaprobe.regression import Reference
    from lemmaprobe.regression.mutant_set import given_reasons, guarded
    from lemmaprobe.running.publish import refresh_pages
    from lemmaprobe.running.runner import drive, interruptions_deferred
    from lemmaprobe.running.store import Store
    from lemmaprobe.running.tasks import Job

    reference = Reference.open(baseline, None, targets or ())
    mutants.require_replaceable(mutants.Mutants, out)
    found = mutants.read(mutants.Mutants, out)
    reasons = found.reasons | given_reasons(accept or [], found)
    if not accept:
        job, selection = Job(settings, reference, timeout), select(targets)
        prepare_folder(out)
        run = MutationRun(selection.claims, job, Store(out, settings), options.reuses(changed, budget))
        found = drive(run, selection, jobs, dask, run.result)
    found = guarded(found, reasons, reference.baseline, reference.path)
    with interruptions_deferred():
        mutants.write(found, out)
        refresh_pages(out)
    print_mutants(found, Console())
    typer.echo(one_line(f"Wrote {mutants.path_of(mutants.Mutants, out)}"))
    if found.unfinished:
        typer.echo("To go on from here, run the same command with --changed.")
    raise typer.Exit(0 if found.passed else 1)
