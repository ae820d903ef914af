import json
import os
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest
from typer.testing import CliRunner

from lemmaprobe.cli import app

HEADER = """\
import os, time
from pathlib import Path
from hypothesis import strategies as st
from lemmaprobe import claim, exact, mean
"""


class Project:
    """A user's folder, which is the current one."""

    def __init__(self, root):
        self.root = root
        self.processes = []

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    def claims(self, name, *claims, top=""):
        return self.write(name, "\n\n".join([HEADER + textwrap.dedent(top), *claims]))

    @staticmethod
    def claim(id, returns="exact(1) <= 2", first="pass", arguments=""):
        name = "".join(c if c.isalnum() else "_" for c in id)
        return f'@claim("{id}", {arguments})\ndef check_{name}():\n    {first}\n    return {returns}\n'

    @staticmethod
    def sampled(id, bound="1.2 * d"):
        return (
            f'@claim("{id}", given={{"d": st.integers(1, 3)}})\ndef norm(d):\n'
            f'    """The squared norm is small."""\n'
            f"    return mean(lambda rng, n: (rng.standard_normal((n, d)) ** 2).sum(axis=1)) <= {bound}\n"
        )

    def gated(self, id):
        """A claim that says that it has started, and then waits for the file `go`."""
        started, go = str(self.root / "started"), str(self.root / "go")
        wait = f"os.close(os.open({started!r}, os.O_WRONLY | os.O_CREAT))\n"
        wait += f"    while not os.path.exists({go!r}): time.sleep(0.02)"
        return self.claim(id, first=wait)

    def edit(self, name, old, new):
        """Leaves the file's time as it was, like an edit within one tick of the clock."""
        path = self.root / name
        before, text = path.stat(), path.read_text()
        assert old in text
        path.write_text(text.replace(old, new))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def cli(self, *arguments):
        return CliRunner().invoke(app, list(arguments), catch_exceptions=False)

    def start(self, module, *arguments, cwd=None):
        environment = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST_", "PYTHONDONT"))}
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            cwd=cwd or self.root,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        )
        self.processes.append(process)
        return process

    def call(self, module, *arguments, cwd="."):
        process = self.start(module, *arguments, cwd=self.root / cwd)
        output, _ = process.communicate(timeout=300)
        return process.returncode, output

    def results(self, out="reports/latest"):
        return json.loads((self.root / out / "results.json").read_text())

    def field(self, name, out="reports/latest"):
        return {claim["id"]: claim[name] for claim in self.results(out)["claims"]}

    @staticmethod
    def wait_for(condition):
        deadline = time.monotonic() + 90
        while not (value := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return value

    def wait_for_end(self, processes):
        def has_ended(process):
            try:
                return process.status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        self.wait_for(lambda: all(map(has_ended, processes)))


@pytest.fixture
def project(tmp_path, monkeypatch):
    root = Path(tmp_path, "project").resolve()
    root.mkdir()
    monkeypatch.chdir(root)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    project = Project(root)
    yield project
    for process in project.processes:
        if process.poll() is None:
            os.killpg(process.pid, 9)
            process.wait()
        process.stdout.close()
