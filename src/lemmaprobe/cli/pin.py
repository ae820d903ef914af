"""`lemmaprobe pin`: check claims and record them in the baseline."""

from pathlib import Path

import typer

from lemmaprobe.cli import options
from lemmaprobe.cli.options import DEFAULTS
from lemmaprobe.formatting import one_line, plural
from lemmaprobe.loading.folders import DEFAULT_OUT
from lemmaprobe.settings import Settings


def pin(
    targets: options.Targets = None,
    baseline: options.Baseline = None,
    paper: options.Paper = None,
    out: options.Out = DEFAULT_OUT,
    seed: options.Seed = DEFAULTS.seed,
    budget: options.Budget = DEFAULTS.budget,
    alpha: options.Alpha = DEFAULTS.alpha,
    jobs: options.Jobs = None,
) -> None:
    """Record claims in the baseline, keeping its other entries. Refuses an unexpected verdict (exit 1)."""
    settings = Settings(seed=seed, budget=budget, alpha=alpha)

    from msgspec.structs import replace
    from rich.console import Console

    from lemmaprobe.files import prepare_folder
    from lemmaprobe.loading.loader import select
    from lemmaprobe.regression import pinning
    from lemmaprobe.regression.baseline import DEFAULT_PATH
    from lemmaprobe.regression.differences import Snapshot, differences
    from lemmaprobe.regression.paper import read_paper
    from lemmaprobe.regression.reference import Reference
    from lemmaprobe.regression.ties import missing_labels, unclaimed
    from lemmaprobe.report import write_reports
    from lemmaprobe.report.terminal import print_findings, print_summary
    from lemmaprobe.running.runner import interruptions_deferred, run_claims
    from lemmaprobe.running.store import Store
    from lemmaprobe.running.tasks import Job

    path, console = baseline or DEFAULT_PATH, Console()
    pinning.pinned_so_far(path)  # a damaged baseline is refused before any time is spent
    statements = read_paper(paper) if paper else None
    selection = select(targets)
    if statements and (missing := list(missing_labels(statements, selection))):
        print_findings(missing, console)
        _refuse("a label is missing from the paper", path)
    prepare_folder(path.parent)
    prepare_folder(out)
    store = Store(out, settings)
    results = run_claims(selection, Job(settings, Reference(path, None, None)), store, budget == "deep", jobs)
    if statements:
        results = replace(results, findings=list(unclaimed(statements, selection)))
    with interruptions_deferred():
        write_reports(results, out)
    print_summary(results, console)
    if not results.passed:
        _refuse("the run did not finish" if results.unfinished else "a verdict is not the expected one", path)

    entries = pinning.new_entries(selection, results, path, statements)
    with interruptions_deferred():
        old = pinning.pinned_so_far(path)  # read again, since another pin may have finished meanwhile
        new = pinning.merged(old, entries, selection, path)
        summary = pinning.write_baseline(new, path)
    for entry, result in zip(selection.claims, results.claims, strict=True):
        store.remember_pin(Job(settings, Reference(path, new, None)), entry, result)
    for finding in differences(Snapshot.of(old), Snapshot.of(new)):
        if finding.fails:
            typer.echo(one_line(f"Accepted for {finding.claim}: {finding.kind}. {finding.message}"))
    kept = len(new.claims) - len(entries)
    others = f", and kept {plural(kept, 'other')}" if kept else ""
    typer.echo(one_line(f"Pinned {plural(len(entries), 'claim')} in {path}{others}."))
    if summary is None:
        typer.echo("No summary was written: the README.md beside the baseline is another file.")


def _refuse(reason: str, baseline: Path) -> None:
    typer.echo(one_line(f"Nothing was pinned in {baseline}: {reason}."))
    raise typer.Exit(1)
