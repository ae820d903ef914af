import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import msgspec
import pytest
import typer
from msgspec.structs import replace
from typer.testing import CliRunner

from lemmaprobe.errors import UsageError
from lemmaprobe.rollout.page import render_page
from lemmaprobe.rollout.results import Results

command = import_module("lemmaprobe.cli.rollout")


@pytest.fixture
def run(tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(command, "Settings", lambda **chosen: replace(tiny, **chosen))
    app = typer.Typer()
    app.command()(command.rollout)
    small = ["--seeds", "3", "--window", "4", "--horizon", "6"]
    return lambda *arguments: CliRunner().invoke(app, [*small, *arguments], catch_exceptions=False)


def test_the_page_is_made_from_the_stored_measurements_and_keeps_names_as_text(run, autoregression):
    name = "<script>$x^$ {{ 7 * 7 }}"
    cells = [name, *autoregression.values[:500], -9999, *autoregression.values[500:1000]]
    Path("a&b.csv").write_text("\n".join(map(str, cells)))
    printed = run("a&b.csv", "--column", name, "--seed", "5").stdout

    stored = Path("reports/rollout/rollout.json").read_text(encoding="utf-8")
    page = Path("reports/rollout/index.html").read_text(encoding="utf-8")
    json.loads(stored, parse_constant=pytest.fail)
    results = msgspec.json.decode(stored, type=Results)
    assert (results.settings.seed, results.series.values, len(results.measurements)) == (5, 1000, 3)
    assert page == render_page(results)
    assert "<h1>&lt;script&gt;$x^$ {{ 7 * 7 }} of a&amp;b.csv</h1>" in page
    assert "<script" not in page
    assert "://" not in page
    assert page.count("<svg") == 4
    for output in (printed, page):
        assert "-9999 taken as missing" in output
        assert f"{results.bins[2].over_tf['SSP'].high:.3f}]" in output
        assert output.index(" of 4 predictions held") < output.index("A linear probe")
        assert f"{results.control[2].true:.3f}" in output
        assert "times that of the autoregression" in output


def test_a_file_of_schema_1_opens_whole_and_a_run_on_mackey_glass_replaces_it(run):
    stored = (Path(__file__).parent / "data/schema-1.json").read_bytes()
    results = msgspec.json.decode(stored, type=Results)
    assert holds(json.loads(msgspec.json.encode(results)), json.loads(stored))
    page = render_page(results)
    assert "on one fixed test period" in page
    assert f"{results.predictions[3].conditions[2].interval.high:.3f}]" in page

    Path("rollout.json").write_bytes(stored)
    Path("index.html").write_text(page, encoding="utf-8")
    run("--out", ".")
    results = msgspec.json.decode(Path("rollout.json").read_bytes(), type=Results)
    assert (results.schema, results.series.name) == (2, "Mackey–Glass")


def holds(whole, part):
    if isinstance(part, dict):
        return all(holds(whole[key], part[key]) for key in part)
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--column", "y"], "need a FILE"),
        (["short.csv"], "--column NAME"),
        (["absent.csv", "--column", "y"], "cannot read absent.csv"),
        (["short.csv", "--column", "y"], "too short"),
        (["short.csv", "--column", "y", "--decimal", ";"], "--decimal takes"),
        (["short.csv", "--column", "y", "--no-time", "--time", "t"], "cannot go with"),
        (["--out", "short.csv"], "cannot write to short.csv"),
        (["--out", "."], "index.html is not lemmaprobe's"),
        (["--out", "other"], "rollout.json is not lemmaprobe's"),
    ],
)
def test_a_wrong_call_changes_no_file(run, arguments, message):
    files = {"short.csv": "y\n1\n2\n", "index.html": "mine", "other/rollout.json": "{}"}
    Path("other").mkdir()
    for name, text in files.items():
        Path(name).write_text(text)
    with pytest.raises(UsageError, match=message):
        run(*arguments)
    assert {str(path): path.read_text() for path in Path().rglob("*.*")} == files


def test_a_missing_extra_says_how_to_install_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    with pytest.raises(UsageError, match=r'pip install "\.\[forecasting\]"'):
        run()


def test_importing_the_command_loads_nothing_heavy():
    code = "import sys, lemmaprobe.cli.rollout; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "sklearn", "matplotlib"} & set(loaded)
