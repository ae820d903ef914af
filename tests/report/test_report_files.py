"""Writing and reading the report's files, and `lemmaprobe report`."""

import json
import subprocess
import sys

import pytest
import typer
from msgspec.structs import replace
from typer.testing import CliRunner

from lemmaprobe import mutants
from lemmaprobe.cli.report import report
from lemmaprobe.errors import UsageError
from lemmaprobe.report import read_results, write_reports
from lemmaprobe.results import Interval


def command(*arguments):
    app = typer.Typer()
    app.command()(report)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def folder(build, tmp_path):
    write_reports(build.paper(), tmp_path / "run")
    return tmp_path / "run"


def test_results_come_back_unchanged_and_ids_name_no_file(build, tmp_path):
    write_reports(build.marked_up(), tmp_path / "a" / "b")
    files = sorted(path.name for path in tmp_path.rglob("*") if path.is_file())
    assert files == ["index.html", "report.md", "results.json"]
    assert read_results(tmp_path / "a" / "b" / "results.json") == build.marked_up()


def test_the_json_is_strict(build, tmp_path):
    claim = build.claim("a", ratio=Interval(0.5, float("nan"), float("inf")), message="no file \udcff")
    write_reports(build.results(claim), tmp_path)
    (stored,) = json.loads((tmp_path / "results.json").read_bytes())["claims"]
    assert stored["ratio"] == {"low": 0.5, "estimate": None, "high": None}
    assert stored["message"] == "no file ?"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b'{"schema": 1, "cl', "truncated"),
        (b"\xff\xfe", "malformed"),
        (b"[]", "Expected `object`"),
        (b'{"schema": 1}', "missing required field"),
        (b'{"schema": 99}', "schema 99"),
    ],
)
def test_an_unreadable_file_is_named_with_the_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "old.json").write_bytes(content)
    with pytest.raises(UsageError, match=f"old.json.*{cause}"):
        read_results(tmp_path / "old.json")


@pytest.mark.parametrize(("format", "name"), [("html", "index.html"), ("markdown", "report.md")])
def test_the_command_builds_the_same_report_again(folder, tmp_path, format, name):
    assert command(folder / "results.json", "--format", format, "--out", tmp_path / "again").exit_code == 0
    assert (tmp_path / "again" / name).read_bytes() == (folder / name).read_bytes()


def test_the_table_goes_beside_the_results_or_to_a_named_file(folder, tmp_path):
    command(folder, "--format", "latex")
    command(folder, "--out", tmp_path / "appendix.tex")
    assert (tmp_path / "appendix.tex").read_text() == (folder / "verdicts.tex").read_text()


def test_a_wrong_destination_is_refused_and_loses_nothing(build, folder):
    with pytest.raises(UsageError, match="does not fit"):
        command(folder, "--format", "latex", "--out", folder / "report.md")
    with pytest.raises(UsageError, match="cannot write"):
        command(folder, "--out", folder / "results.json")
    assert read_results(folder / "results.json") == build.paper()


def test_a_hundred_claims_with_six_plots_each_stay_under_three_megabytes(build, tmp_path):
    points = [build.near(k / 80) for k in range(1, 81)]
    claims = [build.lesssim(f"lemma-{k // 4}/{k}", points=points) for k in range(100)]
    claims = [replace(claim, limits=5 * claim.limits) for claim in claims]
    write_reports(build.results(*claims), tmp_path)
    assert (tmp_path / "index.html").stat().st_size < 3e6


@pytest.mark.parametrize("name", ["index.html", "report.md", "verdicts.tex"])
def test_every_format_says_that_a_run_is_partial(build, tmp_path, name):
    write_reports(build.results(build.claim("a"), left_out={"b": "b.py"}), tmp_path)
    command(tmp_path, "--out", tmp_path / name)
    assert "Partial run: 1 of 1 statement supported" in (tmp_path / name).read_text()
    assert "it checked 1 of 2 claims" in (tmp_path / name).read_text()


def test_mutants_are_read_from_beside_the_results(build, tmp_path):
    write_reports(build.described(), tmp_path)
    mutants.write(build.beside(build.described())[0], tmp_path)
    command(tmp_path, "--out", tmp_path / "elsewhere" / "a.md")
    assert "1 of 2 mutants caught" in (tmp_path / "elsewhere" / "a.md").read_text()


def test_the_text_modules_import_nothing_heavy():
    code = "import sys, lemmaprobe.report.text; print({'jinja2', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
