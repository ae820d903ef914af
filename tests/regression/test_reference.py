"""Edits to a pinned claim, as `lemmaprobe run` reports them."""

import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from lemmaprobe.loading.loader import select
from lemmaprobe.regression import Reference
from lemmaprobe.regression.comparing import pinned_findings
from lemmaprobe.report import read_results
from lemmaprobe.settings import Settings

NORM = """
    @claim("norm", given={"d": st.integers(1, 16)})
    def norm(d):
        "The mean length."
        length = mean(lambda rng, n: np.linalg.norm(rng.standard_normal((n, d)), axis=1), low=0)
        return length <= 1.1 * np.sqrt(d)  # Jensen
"""
SUMS = """
    @claim("sums", given={"n": st.integers(1, 12)}, label="lem:sums")
    def sums(n):
        total = exact(sum(1 / k**2 for k in range(1, n + 1)))
        return [total <= 2 - 1 / n, total >= 1]
"""
ROOTS = """
    @claim("roots", given={"n": st.integers(1, 12)}, limits={"n": [16, 64, 256, 1024, 4096]})
    def roots(n):
        return lesssim(exact(np.sum(np.arange(1, n + 1) ** -0.5)), np.sqrt(n))
"""
SPREAD = """
    @claim("spread", given={"a": st.integers(1, 50), "b": st.integers(1, 50)})
    def spread(a, b):
        return exact(0.0) <= (a - b) ** 2
"""
MATRIX = """
    @claim("matrix", given={"d": st.integers(2, 4)})
    def matrix(d):
        def draw(rng, n):
            g = rng.standard_normal((n, d))
            return g[:, :, None] * g[:, None, :]
        return psd_leq(mean(draw), 1.5 * np.eye(d) + np.ones((d, d)))
"""


@pytest.mark.parametrize(
    ("code", "old", "new", "kind", "fails"),
    [
        (NORM, "1.1 *", "1.122 *", "looser bound", True),
        (NORM, "length <=", "length / 2 <=", "looser bound", True),
        (NORM, "1.1 *", "1.08 *", "tighter bound", False),
        (NORM, "integers(1, 16)", "integers(1, 8)", "excluded instance", True),
        (NORM, "integers(1, 16)", "integers(3, 16)", "excluded instance", True),
        (NORM, "length =", "assume(d < 12); length =", "excluded instance", True),
        (NORM, "integers(1, 16)", "integers(1, 16).map(lambda d: d + 1)", "excluded instance", True),
        (NORM, "mean length", "expected length", "reworded", False),
        (NORM, "# Jensen", "# by concavity", None, False),
        (NORM, "integers(1, 16)", "integers(1, 24)", None, False),
        (NORM, "rng.standard_normal((n, d))", "rng.standard_normal((d, n)).T", None, False),
        (NORM, "length <= 1.1 * np.sqrt(d)", "length**2 <= 1.21 * d", "rewritten", False),
        (SUMS, ", total >= 1]", "]", "weaker claim", True),
        (SUMS, "total >= 1", "total >= 0.98", "looser bound", True),
        (SUMS, "range(1, n + 1)", "range(n, 0, -1)", None, False),
        (SPREAD, "<= (a", "<= 1.02 * (a", "looser bound", True),
        (ROOTS, "np.sqrt(n)", "0.98 * np.sqrt(n)", "moved constant", True),
        (ROOTS, "16, 64, 256", "16, 256", "excluded instance", True),
        (MATRIX, "1.5 * np.eye(d)", "3 * np.eye(d)", "looser bound", True),
        (MATRIX, "rng.standard_normal((n, d))", "rng.standard_normal((d, n)).T", None, False),
    ],
    ids=lambda value: "" if "\n" in str(value) else None,
)
def test_an_edit(project, code, old, new, kind, fails):
    project.write("a.py", code)
    project("pin")
    project.edit("a.py", old, new)
    findings = project.findings("run --seed 3", exits=int(fails))
    assert list(findings) == ([kind] if kind else [])
    if fails:
        project(findings[kind].accept)
        assert project.findings() == {}


def test_a_renamed_parameter_is_followed_and_a_lost_one_fails(project):
    project.write("a.py", SPREAD)
    project("pin")
    project.write("a.py", SPREAD.replace('"b"', '"c"').replace(" b)", " c)"))
    assert project.findings()["other parameters"].message == "It was compared with b as c."
    project.edit("a.py", "<= (a", "<= 2 * (a")
    assert project.findings(exits=1)["looser bound"].fails
    project.write("a.py", SPREAD.replace(', "b": st.integers(1, 50)', "").replace("(a, b)", "(a, b=1)"))
    project(project.findings(exits=1)["not compared"].accept)
    assert project.findings() == {}


def test_nothing_regressed_is_said_only_of_what_was_compared(project):
    project.write("a.py", SUMS)
    project("pin")
    assert "nothing regressed" in project("run")
    project.write("b.py", SPREAD)
    output = project("run")
    assert "1 pinned claim did not regress; 1 claim not compared" in output
    assert "regress" not in project("run spread")


def test_an_instance_past_the_declared_rungs_is_compared(project):
    source = (
        "from lemmaprobe import claim, exact, lesssim\n"
        "@claim('late', limits={'d': [2, 4, 8, 16]})\n"
        "def late(d):\n"
        "    return lesssim(exact(d / (d + 100)), 1)\n"
    )
    project.write("a.py", source)
    project("pin")
    assert "nothing regressed" in project("run")


def test_other_draws_raise_no_alarm(project):
    project.write("a.py", NORM + MATRIX + SUMS + ROOTS)
    project("pin")
    reference = Reference.open(None, None)
    for loaded in select([]).claims:
        for seed in range(1, 4):
            entry = replace(reference.pinned(loaded.claim.id), settings=Settings(seed=seed))
            assert entry.probes
            assert list(pinned_findings(loaded.claim, entry, 1e-6)) == []


def test_a_broken_bound_changes_the_verdict_and_cannot_be_pinned(project):
    project.write("a.py", SUMS)
    project("pin")
    before = project.baseline.read_bytes()
    project.edit("a.py", "2 - 1 / n", "2 - 1.5 / n")
    findings = project.findings(exits=1)
    assert findings["changed verdict"].fails
    assert findings["pinned instance violated"].fails
    assert "Nothing was pinned" in project("pin", exits=1)
    assert project.baseline.read_bytes() == before

    project.edit("a.py", 'label="lem:sums"', 'expect="refuted"')
    project(project.findings(exits=1)["changed verdict"].accept)
    assert project.findings() == {}


@pytest.mark.parametrize(
    ("settings", "fails"),
    [(Settings(budget="quick"), True), (Settings(seed=1, budget="quick"), False), (Settings(), False)],
)
def test_inconclusive_is_a_change_only_at_the_pinned_settings(project, settings, fails):
    project.write("a.py", SUMS)
    project("pin")
    result = replace(read_results("reports/latest/results.json").claims[0], verdict="inconclusive")
    (finding,) = Reference.open(None, None).check_claim(select([]).claims[0].claim, result, settings)
    assert (finding.kind, finding.fails) == ("changed verdict", fails)


def test_a_new_claim_is_noted(project):
    project.write("a.py", SUMS)
    project("pin")
    project.write("b.py", ROOTS)
    assert list(project.findings()) == ["new claim"]


@pytest.mark.parametrize("way", ["claim", "every claim", "file", "folder"])
def test_a_vanished_claim_fails_until_the_printed_command_is_run(project, way):
    project.write("a.py", SUMS)
    project.write("more/b.py", ROOTS + (SUMS.replace('"sums"', '"c"').replace("def sums", "def c")))
    project("pin")
    if way == "file":
        Path("lemma_checks/more/b.py").unlink()
    elif way == "folder":
        shutil.rmtree("lemma_checks/more")
    else:
        project.write("more/b.py", ROOTS if way == "claim" else "")
    assert project.findings("run lemma_checks/a.py") == {}
    project("pin sums")
    project(project.findings(exits=1)["vanished claim"].accept)
    assert project.findings() == {}


def test_a_claim_may_move_to_another_file(project):
    project.write("a.py", SUMS + ROOTS)
    project("pin")
    project.write("a.py", SUMS)
    project.write("b.py", ROOTS)
    assert project.findings("run lemma_checks/a.py") == project.findings() == {}
    project("pin lemma_checks/a.py")
    assert Reference.open(None, None).pinned("roots").file == "lemma_checks/b.py"


@pytest.mark.parametrize("baseline", ["reports/baseline.json", "pins.json", "../elsewhere/pins.json"])
def test_a_baseline_fits_a_copy_of_the_project(project, tmp_path, monkeypatch, baseline):
    project.write("a.py", SUMS + ROOTS)
    project(f"pin --baseline {baseline}")
    assert str(tmp_path) not in Path(baseline).read_text()
    monkeypatch.chdir(shutil.copytree(Path.cwd(), tmp_path / "copy"))
    project.write("a.py", SUMS)
    assert list(project.findings(f"run --baseline {baseline}", exits=1)) == ["vanished claim"]


def test_a_baseline_fits_from_another_folder(project, monkeypatch):
    project.write("a.py", SUMS + ROOTS)
    project("pin")
    project.write("a.py", SUMS)
    monkeypatch.chdir("lemma_checks")
    assert list(project.findings("run a.py --out reports/latest", exits=1)) == ["vanished claim"]


PAPER = r"""
\begin{lemma}\label{lem:sums} The sum is at most $2 - 1/n$. \end{lemma}
\begin{theorem}\label{thm:main} It converges. \end{theorem}
"""


def test_a_statement_that_changed_in_the_paper(project):
    project.write("a.py", SUMS)
    paper, run = Path("main.tex"), "run --paper main.tex"
    paper.write_text(PAPER)
    findings = project.findings(run)
    assert findings["statements without a claim"].detail == "theorem thm:main, main.tex:3"
    project(findings["statement not pinned"].accept)
    project("pin")  # keeps the text

    paper.write_text(PAPER.replace("sum is", "sum % of squares\n  is").replace("converges", "does"))
    assert list(project.findings(run)) == ["statements without a claim"]

    paper.write_text(PAPER.replace("2 - 1/n", "3 - 1/n"))
    changed = project.findings(run, exits=1)["changed statement"]
    assert changed.detail == "- The sum is at most $2 - 1/n$.\n+ The sum is at most $3 - 1/n$."
    project(changed.accept.partition("then ")[2])
    project(run)


def test_a_claim_may_have_several_labels(project):
    project.write("a.py", SUMS.replace('"lem:sums"', '["lem:sums", "thm:main"]'))
    paper, run = Path("main.tex"), "run --paper main.tex"
    paper.write_text(PAPER)
    project("pin --paper main.tex")
    assert read_results("reports/latest/results.json").claims[0].label == ["lem:sums", "thm:main"]

    project.edit("a.py", "thm:main", "thm:limit")
    paper.write_text(PAPER.replace("thm:main", "thm:limit"))
    assert project.findings(run) == {}
    paper.write_text(PAPER.replace("thm:main", "thm:limit").replace("converges", "diverges"))
    assert "thm:limit" in project.findings(run, exits=1)["changed statement"].message
    project.edit("a.py", ', "thm:limit"', "")
    project(project.findings(run, exits=1)["untied statement"].accept.partition("then ")[2])
    project(run)


def test_unclaimed_statements_are_counted_in_the_terminal_and_listed_in_the_report(project):
    project.write("a.py", SUMS)
    Path("main.tex").write_text(PAPER)
    output = project("run --paper main.tex")
    assert "names 1 statement" in output
    assert "thm:main" not in output
    assert "thm:main" in Path("reports/latest/index.html").read_text(encoding="utf-8")


def test_a_label_that_the_paper_lacks(project):
    project.write("a.py", SUMS)
    Path("main.tex").write_text(PAPER.replace("lem:sums", "lem:sum"))
    assert "nearest is lem:sum." in project.findings("run --paper main.tex", exits=1)["missing label"].message
    project("pin --paper main.tex", exits=1)
    assert not project.baseline.exists()
