"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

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
