"""The `--lemmaprobe-*` options, checked. Paths are relative to where pytest was started."""

from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any

import pytest

from lemmaprobe.errors import UsageError
from lemmaprobe.loading.folders import DEFAULT_OUT, root_above
from lemmaprobe.regression import Reference
from lemmaprobe.running.tasks import Job
from lemmaprobe.settings import Settings
from lemmaprobe.timeouts import DEFAULT_SECONDS


def read_job(config: pytest.Config) -> Job:
    def option(name: str, convert: Callable[[str], Any]) -> Any:
        text = config.getoption(f"lemmaprobe_{name}")
        try:
            return None if text is None else convert(text)
        except ValueError as error:
            raise UsageError(f"--lemmaprobe-{name}: {text!r} is not a valid {convert.__name__}") from error

    given = {"seed": option("seed", int), "budget": option("budget", str), "alpha": option("alpha", float)}
    settings = Settings(**{name: value for name, value in given.items() if value is not None})
    timeout, targets = option("timeout", float), [argument.partition("::")[0] for argument in config.args]
    with chdir(config.invocation_params.dir):
        reference = Reference.open(option("baseline", Path), option("paper", Path), targets)
    return Job(settings, reference, DEFAULT_SECONDS if timeout is None else timeout)


def output_folder(config: pytest.Config) -> Path:
    start, given = config.invocation_params.dir, config.getoption("lemmaprobe_out")
    return start / given if given else (root_above(start) or start) / DEFAULT_OUT
