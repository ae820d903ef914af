"""`lemmaprobe rollout`: the forecasting experiments."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from lemmaprobe.errors import UsageError
from lemmaprobe.loading.folders import in_project
from lemmaprobe.rollout.settings import Settings

DEFAULT = Settings()
READING = "Reading FILE"


def rollout(
    file: Annotated[
        Path | None, typer.Argument(help="A CSV file, plain or .gz. Without one, Mackey–Glass is generated.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column of FILE to forecast.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Gets rollout.json and index.html. Default: the project's reports/rollout."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Determines every repetition.")] = DEFAULT.seed,
    seeds: Annotated[int, typer.Option(min=3, max=100, help="Paired repetitions.")] = DEFAULT.seeds,
    window: Annotated[int, typer.Option(min=1, max=192, help="Values in a state.")] = DEFAULT.window,
    horizon: Annotated[int, typer.Option(min=4, max=96, help="Steps in a rollout.")] = DEFAULT.horizon,
    time: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="The time column; repeat to join several.", rich_help_panel=READING
        ),
    ] = None,
    time_format: Annotated[
        str | None, typer.Option(metavar="FORMAT", help="Such as '%d/%m/%Y %H:%M'.", rich_help_panel=READING)
    ] = None,
    no_time: Annotated[
        bool,
        typer.Option("--no-time", help="Take rows as evenly spaced, oldest first.", rich_help_panel=READING),
    ] = False,
    decimal: Annotated[
        str | None,
        typer.Option(metavar="MARK", help="The decimal mark: '.' or ','.", rich_help_panel=READING),
    ] = None,
    missing: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TEXT", help="A cell that means 'missing'; repeatable.", rich_help_panel=READING
        ),
    ] = None,
    keep: Annotated[
        list[float] | None,
        typer.Option(
            metavar="X", help="A real value that looks like a code; repeatable.", rich_help_panel=READING
        ),
    ] = None,
) -> None:
    """Measure exposure bias in recursive forecasting on one series, and write a page with plots."""
    if not (find_spec("sklearn") and find_spec("pandas")):
        raise UsageError(
            'rollout needs the forecasting extra; in the clone, run: pip install ".[forecasting]"'
        )
    if file is None and (column is not None or time or time_format or no_time or decimal or missing or keep):
        raise UsageError("--column and the other options for reading need a FILE")
    if no_time and (time or time_format):
        raise UsageError("--no-time cannot go with --time or --time-format")
    if decimal not in (None, ".", ","):
        raise UsageError(f"--decimal takes '.' or ',', not {decimal!r}")

    from lemmaprobe.formatting import one_line
    from lemmaprobe.rollout.experiment import run_experiment
    from lemmaprobe.rollout.mackey_glass import mackey_glass
    from lemmaprobe.rollout.output import prepare_output, summary, write_results
    from lemmaprobe.rollout.reader import read_series

    if file is None:
        series = mackey_glass()
    elif not column:
        raise UsageError(f"say which column of {file} to forecast, with --column NAME")
    else:
        series = read_series(
            file,
            column,
            time=() if no_time else time,
            time_format=time_format,
            decimal=decimal,
            missing=missing or (),
            keep=keep or (),
        )

    out = out or in_project("reports/rollout")

    def on_seed(number: int) -> None:
        if number == 1:  # the series has passed its checks, and no time has been spent on training
            prepare_output(out)
            typer.echo("\n".join(map(one_line, [series.name, *series.notes])))
        typer.echo(f"Training seed {number} of {seeds}", err=True)

    results = run_experiment(
        series, Settings(window=window, horizon=horizon, seed=seed, seeds=seeds), on_seed
    )
    typer.echo(summary(results))
    typer.echo(f"Wrote {write_results(results, out)}")
