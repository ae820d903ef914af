"""The tutorial, carried out from its Markdown."""

import re
import shlex
from pathlib import Path

from typer.testing import CliRunner

from lemmaprobe.cli import app

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.md"
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def run_session(session):
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        program, *words = shlex.split(command, comments=True)
        assert program == "lemmaprobe"
        result = CliRunner().invoke(app, words, catch_exceptions=False)
        assert result.exit_code == int(command.endswith("# exits 1")), result.output
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
        assert re.fullmatch(pattern, " ".join(result.output.split())), f"{command}\n{result.output}"


def apply_diff(path, diff):
    text, lines = path.read_text(), diff.splitlines()
    for old, new in zip(lines[::2], lines[1::2], strict=True):
        assert (old[0], new[0], text.count(old[1:] + "\n")) == ("-", "+", 1)
        text = text.replace(old[1:] + "\n", new[1:] + "\n")
    path.write_text(text)


def test_every_step_does_what_the_page_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = TUTORIAL.read_text(encoding="utf-8")
    blocks = BLOCK.findall(page)
    assert 2 * len(blocks) == page.count("```") > 0
    for language, name, text in blocks:
        if language == "console":
            run_session(text)
        elif language == "diff":
            apply_diff(Path(name), text)
        else:
            Path(name).write_text(text)
