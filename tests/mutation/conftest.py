import json
from pathlib import Path
from textwrap import dedent

import pytest
from typer.testing import CliRunner

from lemmaprobe import Settings
from lemmaprobe.cli import app
from lemmaprobe.loading.loader import select
from lemmaprobe.mutation.campaign import mutate

TOP = """\
import math
import numpy as np
from hypothesis import assume, reject, strategies as st
from lemmaprobe import *
"""


class Project:
    def write(self, name, text, top=TOP):
        Path("lemma_checks", name).write_text(top + dedent(text), encoding="utf-8")

    def mutate(self, text):
        """In this process, as a worker would."""
        self.write("a.py", text)
        (loaded,) = select(["lemma_checks/a.py"]).claims
        return mutate(loaded, Settings(budget="quick"), 60)

    def outcomes(self, text):
        return {mutant.after: mutant.outcome for mutant in self.mutate(text).mutants}

    def cli(self, *words):
        return CliRunner().invoke(app, list(words), catch_exceptions=False)

    def stored(self, name):
        return json.loads(Path("reports/latest", name).read_text(encoding="utf-8"))


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "lemma_checks").mkdir()
    monkeypatch.chdir(tmp_path)
    return Project()
