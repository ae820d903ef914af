"""`lemmaprobe list`: the claims that `run` would check."""

import typer

from lemmaprobe.cli import options
from lemmaprobe.formatting import one_line

_WIDEST_COLUMN = 60


def list_claims(targets: options.Targets = None) -> None:
    """List claims, one to a line, with the expected verdict and the file. Nothing is checked."""
    from lemmaprobe.loading.loader import select

    rows = [(one_line(e.claim.id), e.claim.expect, one_line(e.file)) for e in select(targets).claims]
    width = min(max(len(id) for id, _, _ in rows), _WIDEST_COLUMN)
    typer.echo("\n".join(f"{id:<{width}}  {expected:<12}  {file}" for id, expected, file in rows))
