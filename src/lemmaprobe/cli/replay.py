"""`lemmaprobe replay`: a claim's stored witness, measured again with today's code."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from lemmaprobe.cli import options
from lemmaprobe.loading.folders import DEFAULT_OUT, in_project
from lemmaprobe.timeouts import DEFAULT_SECONDS, checked_limit


def replay(
    id: Annotated[str, typer.Argument(metavar="ID", help="The claim's id.")],
    out: options.Folder = None,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Take the witness from here, and not from the results."),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Default: the stored seed.")] = None,
    timeout: options.Timeout = DEFAULT_SECONDS,
) -> None:
    """Show both sides at a claim's stored witness or tightest instance. Exits 1 if it is violated."""
    from lemmaprobe.regression.witness import describe_replay, find_claim, find_witness, replay_witness
    from lemmaprobe.results import Replay
    from lemmaprobe.running.pool import perform_all
    from lemmaprobe.running.tasks import Task

    witness = find_witness(id, out or in_project(DEFAULT_OUT), baseline)
    task = Task(id, find_claim(witness).path, partial(replay_witness, witness, seed), checked_limit(timeout))
    done = perform_all([task])[id]
    outcome = done.value or Replay("error", done.failure)
    typer.echo(describe_replay(witness, outcome))
    raise typer.Exit(0 if outcome.status in ("measured", "excluded") and not outcome.violated else 1)
