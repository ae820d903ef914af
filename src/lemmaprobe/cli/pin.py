"""`lemmaprobe pin`: check claims and record them in the baseline."""

from functools import partial
from pathlib import Path

import typer

from lemmaprobe.cli import options
from lemmaprobe.cli.options import DEFAULTS
from lemmaprobe.formatting import one_line, plural
from lemmaprobe.loading.folders import DEFAULT_OUT, in_project
from lemmaprobe.settings import Settings
from lemmaprobe.timeouts import DEFAULT_SECONDS


def pin(
    targets: options.Targets = None,
    baseline: options.Baseline = None,
    paper: options.Paper = None,
    out: options.Out = None,
    seed: options.Seed = DEFAULTS.seed,
    budget: options.Budget = DEFAULTS.budget,
    alpha: options.Alpha = DEFAULTS.alpha,
    jobs: options.Jobs = None,
    timeout: options.Timeout = DEFAULT_SECONDS,
) -> None:
    """Record claims in the baseline, keeping its other entries. Refuses an unexpected verdict (exit 1)."""
    settings = Settings(seed=seed, budget=budget, alpha=alpha)
    out = out or in_project(DEFAULT_OUT)

    from msgspec.structs import replace
    from rich.console import Console

    from lemmaprobe import mutants
    from lemmaprobe.files import prepare_folder
    from lemmaprobe.loading.loader import select
    from lemmaprobe.regression import pinning
    from lemmaprobe.regression.differences import Snapshot, differences
    from lemmaprobe.regression.paper import read_paper
    from lemmaprobe.regression.places import default_baseline
    from lemmaprobe.regression.reference import Reference
    from lemmaprobe.regression.ties import missing_labels, unclaimed
    from lemmaprobe.report import prepare_reports
    from lemmaprobe.report.terminal import print_findings, print_summary
    from lemmaprobe.running.pool import perform_all
    from lemmaprobe.running.publish import publish
    from lemmaprobe.running.runner import interruptions_deferred, run_claims
    from lemmaprobe.running.store import Store
    from lemmaprobe.running.tasks import Job, Task

    path, console = baseline or default_baseline(), Console()
    job = Job(settings, Reference(path, None, None), timeout)
    pinning.pinned_so_far(path)  # a damaged baseline is refused before any time is spent
    statements = read_paper(paper) if paper else None
    selection = select(targets)
    if statements and (missing := list(missing_labels(statements, selection))):
        print_findings(missing, console)
        _refuse("a label is missing from the paper", path)
    prepare_reports(out)
    prepare_folder(path.parent)
    store = Store(out, settings)
    results = run_claims(selection, job, store, budget == "deep", jobs)
    if statements:
        results = replace(results, findings=list(unclaimed(statements, selection)))
    with interruptions_deferred():
        results = publish(results, selection, out, None)
    print_summary(results, console)
    if not results.passed:
        _refuse("the run did not finish" if results.unfinished else "a verdict is not the expected one", path)

    mutated = mutants.read(mutants.Mutants, out)
    entries = pinning.new_entries(selection, results, path, statements, mutated)
    checked = list(zip(selection.claims, results.claims, strict=True))
    tasks = (
        Task(result.id, loaded.path, partial(pinning.with_measurements, entries[result.id], result), timeout)
        for loaded, result in checked
    )
    for id, outcome in perform_all(tasks, jobs).items():
        if outcome.failure:
            _refuse(f"{id} could not be measured: {outcome.failure}", path)
        entries[id] = outcome.value
    with interruptions_deferred():
        old = pinning.pinned_so_far(path)  # read again, since another pin may have finished meanwhile
        new = pinning.merged(old, entries, selection, path)
        summary = pinning.write_baseline(new, path)
    for loaded, result in checked:
        store.remember_pin(Job(settings, Reference(path, new, None), timeout), loaded, result)
    for finding in differences(Snapshot.of(old), Snapshot.of(new)):
        if finding.fails:
            typer.echo(one_line(f"Accepted for {finding.claim}: {finding.kind}. {finding.message}"))
    kept = len(new.claims) - len(entries)
    others = f", and kept {plural(kept, 'other')}" if kept else ""
    typer.echo(one_line(f"Pinned {plural(len(entries), 'claim')} in {path}{others}."))
    if count := sum(len(entry.mutants) for entry in entries.values()):
        typer.echo(f"Pinned {plural(count, 'mutant')} too.")
    if stale := {m.claim for m in mutated.mutants if m.claim in entries and not entries[m.claim].mutants}:
        ids = one_line(", ".join(sorted(stale)))
        typer.echo(f"The mutants of {ids} come from other code or settings: mutate, and pin again.")
    if summary is None:
        typer.echo("No summary was written: the README.md beside the baseline is another file.")


def _refuse(reason: str, baseline: Path) -> None:
    typer.echo(one_line(f"Nothing was pinned in {baseline}: {reason}."))
    raise typer.Exit(1)
