"""`pin`, `diff`, `replay` and `new`."""

import json
import shutil
from pathlib import Path

import pytest

from lemmaprobe.running.run import Run

SQUARE = """
    @claim("square", given={"n": st.integers(1, 9)})
    def square(n):
        return exact(2 * n) <= n**2 + 1
"""
CUBE = """
    @claim("cube", given={"n": st.integers(1, 9)}, expect="refuted")
    def cube(n):
        return exact(n**3) <= 20 * n
"""
RESULTS = "reports/latest/results.json"


def test_pinning_again_changes_no_byte_and_a_selection_keeps_the_rest(project):
    project.write("a.py", SQUARE + CUBE)
    project("pin")
    before = project.baseline.read_text()
    project("pin")
    assert project.baseline.read_text() == before
    project.edit("a.py", "n**2 + 1", "n**2 + 2")
    assert "Accepted for square: looser bound" in project("pin square")
    old, new = json.loads(before)["claims"], json.loads(project.baseline.read_text())["claims"]
    assert list(new) == ["cube", "square"]
    assert old["cube"] == new["cube"]
    assert old["square"] != new["square"]


def test_the_summary_replaces_only_itself(project):
    project.write("a.py", SQUARE + CUBE)
    project("pin square")
    project("pin cube")
    summary = Path("reports/README.md").read_text()
    assert "| cube | refuted |" in summary
    Path("README.md").write_text("My paper")
    assert "No summary" in project("pin square --baseline pins.json")
    assert "No summary" in project("pin square --baseline reports/other.json")
    assert Path("README.md").read_text() == "My paper"
    assert Path("reports/README.md").read_text() == summary


def test_an_interrupted_run_is_not_pinned(project, monkeypatch):
    import signal

    project.write("a.py", SQUARE)
    monkeypatch.setattr(Run, "advance", lambda *_: signal.raise_signal(signal.SIGINT) or [])
    assert "did not finish" in project("pin", exits=1)
    assert not project.baseline.exists()


@pytest.mark.parametrize("command", ["run", "pin", "replay square", "diff reports/baseline.json other.json"])
def test_a_damaged_baseline_stops_a_command_and_is_kept(project, command):
    project.write("a.py", SQUARE)
    project.baseline.parent.mkdir()
    project.baseline.write_text('{"format": 1, "cla')
    (line,) = project(command, exits=2).splitlines()
    assert "reports/baseline.json: is truncated" in line
    assert project.baseline.read_text() == '{"format": 1, "cla'


def test_diff_takes_results_and_baselines_in_any_mix(project):
    project.write("a.py", SQUARE + CUBE)
    project("pin")
    shutil.copytree("reports", "old")
    assert "no differences" in project(f"diff old/baseline.json {RESULTS}")
    project.edit("a.py", "n**2 + 1", "1.02 * (n**2 + 1)")
    project("pin")
    for old in ("old/baseline.json", "old/latest"):
        for new in ("reports/baseline.json", RESULTS):
            output = project(f"diff {old} {new}")
            assert "square: looser bound" in output
            assert "(+2%)" in output
            assert "1 regression and 0 notes" in output
            assert "square: tighter bound (a note)" in project(f"diff {new} {old}")


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [("(1, 9)", "(1, 8)", "n no longer takes 9"), ("return", "assume(n != 4); return", "exclude 1 of")],
)
def test_diff_shows_a_smaller_domain(project, old, new, told):
    project.write("a.py", SQUARE)
    project("pin")
    shutil.copy(project.baseline, "old.json")
    project.edit("a.py", old, new)
    project("pin")
    assert told in project("diff old.json reports/baseline.json")


def test_diff_tells_a_vanished_claim_from_one_that_was_not_run(project):
    project.write("a.py", SQUARE + CUBE.replace('"cube"', '"*cube*<b>"'))
    project("pin")
    shutil.copy(project.baseline, "old.json")
    project("run square")
    assert "0 regressions and 1 note" in project(f"diff old.json {RESULTS}")
    project.write("a.py", SQUARE)
    project("run", exits=1)
    assert "vanished claim" in project(f"diff old.json {RESULTS}")
    project("pin")
    markdown = project("diff old.json reports/baseline.json --format markdown")
    assert "### Regressions\n\n**\\*cube\\*&lt;b&gt;: vanished claim.**" in markdown


def test_replay_shows_the_witness_from_the_results_or_else_the_baseline(project):
    project.write("a.py", CUBE)
    assert "neither" in project("replay cube", exits=2)
    project("pin")
    for origin in (RESULTS, "reports/baseline.json"):
        words = " ".join(project("replay cube", exits=1).split())
        assert f"stored in {origin}" in words
        assert "witness n=5" in words
        assert "left side 125 right side 100" in words
        Path(RESULTS).unlink(missing_ok=True)
    assert "did you mean 'cube'" in project("replay cub", exits=2)

    project.edit("a.py", "20 * n", "81 * n")
    Path("lemma_checks/a.py").rename("lemma_checks/b.py")
    assert "no violation" in project("replay cube")


def test_replay_confirms_a_narrow_sampled_violation_on_other_seeds(project):
    code = """
        @claim("coin", expect="refuted")
        def coin():
            return probability(lambda rng, n: rng.random(n) < 0.5) <= 0.497
    """
    project.write("a.py", code)
    project("pin --budget standard")
    for seed in range(4):
        assert "coin: violated" in project(
            f"replay coin --baseline {project.baseline} --seed {seed}", exits=1
        )


@pytest.mark.parametrize("name", ["lemma-2.1", "3", "claim", "conftest", "numpy", "Größe"])
def test_a_new_claim_runs(project, name):
    project(f"new {name}")
    assert "supported" in project(f"run {name}")


def test_new_overwrites_nothing(project):
    project.write("lemma_1.py", SQUARE)
    assert "lemma_checks/lemma_1.py" in project("new lemma-1", exits=2)
    assert "square" in Path("lemma_checks/lemma_1.py").read_text()


@pytest.mark.parametrize("name", ["../out", "a/b", "'a\\b'", "..", "''", "'a\"b'", "_a", "a.py", "a" * 300])
def test_new_refuses_what_is_not_an_id(project, tmp_path, name):
    assert "cannot name a claim" in project(f"new {name}", exits=2)
    assert not list(tmp_path.rglob("*.py"))


def test_a_looser_threshold_shows_though_no_plain_draw_meets_the_event(project):
    project.write(
        "edge.py",
        """
        @claim("edge", given={"t": st.floats(6, 7)})
        def edge(t):
            return probability(lambda rng, n: rng.standard_normal((n, 4)).sum(1) > 2 * t) <= 0.01
        """,
    )
    project("pin")
    project("run")
    project.edit("edge.py", "2 * t", "2.4 * t")
    assert project.findings(exits=1)["looser bound"].fails
