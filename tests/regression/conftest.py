import shlex
import textwrap
from pathlib import Path

import pytest
from typer.testing import CliRunner

from lemmaprobe.cli import app
from lemmaprobe.regression.paper import read_paper
from lemmaprobe.report import read_results

IMPORTS = """\
import numpy as np
from hypothesis import assume, strategies as st
from lemmaprobe import claim, equal, exact, holds, lesssim, mean, probability, psd_leq
"""


class Project:
    """A user's folder, which is the current one, and the command line."""

    baseline = Path("reports/baseline.json")

    def write(self, name, code):
        path = Path("lemma_checks", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(IMPORTS + textwrap.dedent(code))

    def edit(self, name, old, new):
        path = Path("lemma_checks", name)
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def __call__(self, command, exits=0):
        words = shlex.split(command.removeprefix("lemmaprobe "))
        if words[0] in ("run", "pin") and "--budget" not in words:
            words[1:1] = ["--budget", "quick"]
        result = CliRunner().invoke(app, words, catch_exceptions=False)
        assert result.exit_code == exits, result.output
        return result.output

    def findings(self, command="run", exits=0):
        self(command, exits)
        return {finding.kind: finding for finding in read_results("reports/latest/results.json").findings}


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    return Project()


@pytest.fixture
def read(tmp_path):
    def write_and_read(main, files=None):
        for name, text in {"main.tex": main, **(files or {})}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_paper(tmp_path / "main.tex")

    return write_and_read
