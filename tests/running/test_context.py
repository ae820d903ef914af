"""What a run attaches to its results, and what a partial run keeps of the report that it replaces."""

from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import strategies as st
from msgspec.structs import replace

from lemmaprobe import claim
from lemmaprobe.loading.code import code_of
from lemmaprobe.loading.loader import select
from lemmaprobe.regression import Reference
from lemmaprobe.report import write_reports
from lemmaprobe.results import ClaimResult, Counts, Finding, Results
from lemmaprobe.running.domain import domain_of
from lemmaprobe.running.publish import publish
from lemmaprobe.settings import Settings
from lemmaprobe.strategies import log_uniform


@pytest.mark.parametrize(
    ("strategy", "words"),
    [
        (st.integers(1, 64), "integers 1 to 64"),
        (st.floats(1, 8), "1 to 8"),
        (log_uniform(1e-12, 0.5), "1e-12 to 0.5"),
        (log_uniform(1, 32).map(round), "integers 1 to 32"),
        (st.integers(1, 128).map(lambda half: 2 * half), "integers 2 to 256 in steps of 2"),
        (st.sampled_from([2**k for k in range(8)]), "1, 2, 4, 8, 16, 32, 64, 128"),
        (st.sampled_from([2**k for k in range(30)]), "30 values from 1 to 536870912"),
        (st.floats(0, 1) | st.floats(5, 6) | st.just(float("inf")), "0 to 1 or 5 to 6 or inf"),
        (st.integers(1, 99).map(lambda n: Fraction(n, 100)), "0.01 to 0.99"),
        (st.integers(min_value=1), "integers 1 to 10002 (an end is left open, and the search goes this far)"),
        (st.lists(st.floats(-1, 1), min_size=1, max_size=3), "lists of 1 to 3 of [-1 to 1]"),
        (st.tuples(st.booleans(), st.sampled_from("ab")), "(False, True; 'a', 'b')"),
        (st.fixed_dictionaries({"a": st.integers(0, 9)}), "(a: integers 0 to 9)"),
        (st.nothing(), "no value was built"),
    ],
)
def test_a_range_in_words(strategy, words):
    assert domain_of(claim("a", given={"x": strategy})(lambda x: None)).ranges == {"x": words}


def test_the_code_is_followed_into_helpers_and_no_further(project):
    project.write(
        "lemma_checks/_shared.py",
        """
        from hypothesis import assume as require, reject
        LIMIT = 3
        def unused(d): require(d > 9)
        def small(d):
            if d > LIMIT: reject()
        class Model:
            def used(self, d): require(d != 2)
            def other(self, d): require(d != 7)
        """,
    )
    body = "small(d)\n    if d: assume(_shared.Model().used(d))\n    return exact(d) <= 9"
    project.claims(
        "lemma_checks/a.py",
        f'@claim("a", given=GIVEN)\ndef a(d):\n    {body}\n',
        project.claim("b"),
        top="""
        import _shared
        from hypothesis import assume
        from _shared import small, unused
        GIVEN = {"d": st.integers(0, 5).filter(lambda d: d != 4)}
        """,
    )
    code, hypotheses = code_of(select(["a"]).claims[0])
    assert code[0].text.startswith('@claim("a", given=GIVEN)\ndef a(d):')
    assert {(piece.name, Path(piece.file).name) for piece in code[1:]} == {
        ("GIVEN", "a.py"),
        *((name, "_shared.py") for name in ("small", "Model", "LIMIT")),
    }
    assert set(hypotheses) == {
        "_shared.Model().used(d), if d",
        "never d > LIMIT (in small)",
        "filter(lambda d: d != 4) (in GIVEN)",
        "d != 2 (in used)",
    }


def test_a_very_long_formula_is_read_too(project):
    terms = "1" + " + 1" * 1200
    project.claims("a.py", project.claim("a", f"exact({terms}) <= X", "assume(X)"), top=f"X = {terms}")
    code, hypotheses = code_of(select(["a.py"]).claims[0])
    assert ([piece.name for piece in code], hypotheses) == (["", "X"], ["X"])


@pytest.fixture
def paper(project):
    project.write("lemma_checks/p/__init__.py", '"""A paper on norms"""')
    project.write(
        "lemma_checks/p/a.py",
        '"""Lemma 1: sums."""\n' + project.claims("x", project.sampled("a")).read_text(),
    )
    project.claims("lemma_checks/p/b.py", project.claim("b", "exact(3) <= 2"))
    return project


def test_pytest_and_the_command_give_the_same_page(paper):
    paper.cli("run", "a", "--budget=quick", "-j1", "--out=command")
    paper.call("pytest", "lemma_checks/p/a.py", "--lemmaprobe-budget=quick", "--lemmaprobe-out=tested")
    assert Path("command/index.html").read_text() == Path("tested/index.html").read_text()
    results = paper.results("command")
    assert results["docstrings"] == {
        "lemma_checks/p": "A paper on norms",
        "lemma_checks/p/a.py": "Lemma 1: sums.",
    }
    assert results["left_out"] == {"b": "lemma_checks/p/b.py"}
    assert results["claims"][0]["domain"]["ranges"] == {"d": "1, 2, 3"}


def kept(project):
    return {c["id"]: c["verdict"] for run in project.results()["earlier"] for c in run["claims"]}


def test_a_partial_run_keeps_the_failure_that_it_did_not_repeat(project):
    project.claims("lemma_checks/a.py", project.claim("a"), project.claim("b", "exact(3) <= 2"))
    assert project.cli("run", "-j1").exit_code == 1
    for _ in range(2):
        assert project.cli("run", "a", "-j1", "--changed").exit_code == 0
        assert (list(project.field("id")), kept(project)) == (["a"], {"b": "refuted"})
    project.claims("lemma_checks/a.py", project.claim("a"))
    project.cli("run", "a", "-j1")
    assert kept(project) == {}


def test_outside_a_project_a_fuller_report_is_kept_too(project):
    project.claims("a.py", project.claim("a"))
    project.claims("b.py", project.claim("b", "exact(3) <= 2"))
    project.cli("run", "a.py", "b.py", "-j1")
    project.cli("run", "a.py", "a", "-j1", "--changed")
    assert kept(project) == {"b": "refuted"}


def test_another_seed_does_not_undo_a_witness(project):
    project.claims(
        "lemma_checks/a.py", project.claim("a", "exact(int(Path('x').read_text())) <= 2"), project.claim("b")
    )
    project.write("x", "3")
    project.cli("run", "a", "-j1")
    project.write("x", "1")
    for arguments, headline in (("a --seed=1", "0 of 1"), ("b", "1 of 2"), ("a", "2 of 2")):
        project.cli("run", "-j1", *arguments.split())
        assert Path("reports/latest/report.md").read_text().startswith(f"# Partial run: {headline}")


def test_a_run_that_compares_less_keeps_the_changes_until_a_pin(project):
    project.claims("a.py", project.claim("a"))
    selection, out = select(["a.py"]), Path("out")
    claims = [ClaimResult(id="a", verdict="supported", expected="supported", instances=Counts())]
    plain = Results(settings=Settings(), versions={}, claims=claims)
    findings = [Finding("a", "statement changed", True, ""), Finding("gone", "vanished claim", True, "")]
    write_reports(replace(plain, paper="main.tex", findings=findings), out)
    assert publish(plain, selection, out, Reference.open(None, None)).earlier[0].findings == findings
    assert publish(plain, selection, out, None).earlier == []
