"""The `lemmaprobe` command. Each subcommand imports what it needs when it is called."""

import functools
import os
from collections.abc import Callable
from typing import Annotated, Any

import typer

from lemmaprobe.cli import diff, explain, listing, mutate, new, pin, replay, report, rollout, run
from lemmaprobe.errors import UsageError
from lemmaprobe.formatting import one_line
from lemmaprobe.threads import SINGLE_THREADED

app = typer.Typer(
    help="Check the probabilistic lemmas of theory papers on random instances.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"lemmaprobe {version('lemmaprobe')}")
        raise typer.Exit


@app.callback()
def _common_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def _register(name: str, command: Callable[..., None]) -> None:
    @app.command(name)
    @functools.wraps(command)
    def reporting_usage_errors(**arguments: Any) -> None:
        try:
            command(**arguments)
        except UsageError as error:
            typer.echo(f"lemmaprobe: {one_line(str(error))}", err=True)
            raise typer.Exit(2) from error


_register("run", run.run)
_register("list", listing.list_claims)
_register("pin", pin.pin)
_register("diff", diff.diff)
_register("replay", replay.replay)
_register("mutate", mutate.mutate)
_register("explain", explain.explain)
_register("new", new.new)
_register("report", report.report)
_register("rollout", rollout.rollout)


def main() -> None:
    os.environ.update(SINGLE_THREADED)
    app(prog_name="lemmaprobe")
