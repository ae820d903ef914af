"""`lemmaprobe replay`: a claim's stored witness, measured again with today's code."""

from pathlib import Path
from typing import Annotated

import typer

from lemmaprobe.loading.folders import DEFAULT_OUT


def replay(
    id: Annotated[str, typer.Argument(metavar="ID", help="The claim's id.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder of the latest results.")] = DEFAULT_OUT,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Take the witness from here, and not from the results."),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Default: the stored seed.")] = None,
) -> None:
    """Show both sides at a claim's stored witness or tightest instance. Exits 1 if it is violated."""
    from lemmaprobe.regression.witness import describe_replay, find_witness, replay_witness

    witness = find_witness(id, out, baseline)
    outcome = replay_witness(witness, seed)
    typer.echo(describe_replay(witness, outcome))
    raise typer.Exit(0 if outcome.status in ("measured", "excluded") and not outcome.violated else 1)
