"""Arguments and options that several commands share."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from lemmaprobe.errors import UsageError
from lemmaprobe.settings import BudgetName, Settings

DEFAULTS = Settings()

Targets = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="FILE | DIR | ID",
        help="Claims to take. Default: the project's lemma_checks if it has one, else the packaged papers.",
        show_default=False,
    ),
]
Out = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="Gets results.json, report.md and index.html. Default: the project's reports/latest.",
    ),
]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="For one call of a claim's code.")]
Seed = Annotated[int, typer.Option(metavar="N", help="One seed gives one result.")]
Budget = Annotated[BudgetName, typer.Option(help="How much work a claim may take.")]
Alpha = Annotated[float, typer.Option(metavar="A", help="The chance, per claim, of refuting a true one.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", metavar="N", min=1, help="Workers. Default: the usable cores.")
]
Baseline = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Default: the project's reports/baseline.json.")
]
Paper = Annotated[
    Path | None, typer.Option(metavar="TEX", help="The paper that the claims' labels refer to.")
]
Folder = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The folder of the results. Default: the project's reports/latest."),
]
Changed = Annotated[
    bool | None,
    typer.Option(
        "--changed/--fresh",
        help="Reuse the results whose code, helpers, data, settings and engine are unchanged, or none.",
        show_default="fresh, but a deep run resumes",
    ),
]
Dask = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
]


def reuses(changed: bool | None, budget: BudgetName) -> bool:
    return budget == "deep" if changed is None else changed


def check_cluster(dask: str | None, jobs: int | None) -> None:
    if dask is not None and not find_spec("distributed"):
        raise UsageError('--dask needs the dask extra; in the clone, run: pip install ".[dask]"')
    if dask is not None and jobs:
        raise UsageError("--jobs cannot go with --dask: the cluster's threads are the workers")
