"""`lemmaprobe explain`: a round witness, where a claim fails, and a paragraph to paste."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lemmaprobe.cli import options
from lemmaprobe.errors import UsageError
from lemmaprobe.formatting import one_line
from lemmaprobe.loading.folders import DEFAULT_OUT, in_project
from lemmaprobe.settings import BudgetName, Settings
from lemmaprobe.timeouts import DEFAULT_SECONDS

if TYPE_CHECKING:
    from lemmaprobe.loading.loader import LoadedClaim


def explain(
    targets: Annotated[
        list[str],
        typer.Argument(metavar="[FILE] ID", help="The claim's id, after its file if no run has seen it."),
    ],
    out: options.Folder = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Default: that of the stored run.")] = None,
    budget: Annotated[BudgetName | None, typer.Option(help="Likewise.")] = None,
    alpha: Annotated[float | None, typer.Option(metavar="A", help="Likewise.")] = None,
    timeout: options.Timeout = DEFAULT_SECONDS,
) -> None:
    """Show a round witness, where a claim fails and holds, and a paragraph to paste. Exits 1 on an error."""
    from msgspec.structs import replace
    from rich.console import Console

    from lemmaprobe import explanation, mutants
    from lemmaprobe.explanation.terminal import print_explanation
    from lemmaprobe.files import prepare_folder
    from lemmaprobe.loading.loader import Selection
    from lemmaprobe.regression import Reference
    from lemmaprobe.report.text import describe_failure
    from lemmaprobe.running.pool import perform_all
    from lemmaprobe.running.publish import refresh_pages
    from lemmaprobe.running.runner import run_claims
    from lemmaprobe.running.store import Store
    from lemmaprobe.running.tasks import Job, Task

    out = out or in_project(DEFAULT_OUT)
    loaded, stored = _found(targets, out)
    settings = Settings(
        stored.seed if seed is None else seed,
        budget or stored.budget,
        stored.alpha if alpha is None else alpha,
    )
    mutants.require_replaceable(mutants.Explanations, out)
    prepare_folder(out)
    job = Job(settings, Reference(out, None, None), timeout)
    results = run_claims(Selection([loaded], [loaded]), job, Store(out, settings), reuse=True, jobs=None)
    if not results.claims or (result := results.claims[0]).verdict == "error":
        typer.echo("".join(describe_failure(claim, settings) for claim in results.claims))
        raise typer.Exit(1)
    work = partial(explanation.explain, result=result, settings=settings)
    done = perform_all([Task(result.id, loaded.path, work, timeout)])[result.id]
    if done.failure:
        typer.echo(one_line(f"{result.id} could not be explained: {done.failure}"))
        raise typer.Exit(1)
    earlier = mutants.read(mutants.Explanations, out)
    others = [each for each in earlier.explanations if each.claim != result.id]
    mutants.write(replace(earlier, explanations=[*others, done.value]), out)
    refresh_pages(out)
    print_explanation(done.value, result, Console())


def _found(targets: list[str], out: Path) -> tuple["LoadedClaim", Settings]:
    """With the settings of its last run, if there was one."""
    from lemmaprobe.loading.loader import select
    from lemmaprobe.regression.witness import find_claim, find_witness

    try:
        witness = find_witness(targets[-1], out, None)
    except UsageError:
        witness = None
    if witness and len(targets) == 1:
        return find_claim(witness), witness.settings
    claims = select(targets).claims
    claims = [entry for entry in claims if entry.claim.id in targets] or claims
    if len(claims) > 1:
        raise UsageError(f"explain takes one claim, such as {claims[0].claim.id!r}; these are {len(claims)}")
    return claims[0], witness.settings if witness else Settings()
