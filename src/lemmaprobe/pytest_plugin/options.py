"""The `--lemmaprobe-*` options, checked. Paths are relative to where pytest was started."""

from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any

import pytest

from lemmaprobe.errors import UsageError
from lemmaprobe.loading.folders import DEFAULT_OUT
from lemmaprobe.regression import Reference
from lemmaprobe.running.tasks import Job
from lemmaprobe.settings import Settings


def read_job(config: pytest.Config) -> Job:
    def option(name: str, convert: Callable[[str], Any]) -> Any:
        text = config.getoption(f"lemmaprobe_{name}")
        try:
            return None if text is None else convert(text)
        except ValueError as error:
            raise UsageError(f"--lemmaprobe-{name}: {text!r} is not a valid {convert.__name__}") from error

    given = {"seed": option("seed", int), "budget": option("budget", str), "alpha": option("alpha", float)}
    settings = Settings(**{name: value for name, value in given.items() if value is not None})
    with chdir(config.invocation_params.dir):
        return Job(settings, Reference.open(option("baseline", Path), option("paper", Path)))


def output_folder(config: pytest.Config) -> Path:
    return config.invocation_params.dir / (config.getoption("lemmaprobe_out") or DEFAULT_OUT)
