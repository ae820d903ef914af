from types import SimpleNamespace

from lemmaprobe.regression import blame
from lemmaprobe.results import Blame, ClaimResult, Counts, Finding, Results
from lemmaprobe.settings import Settings


def result(id, uses=(), verdict="supported", expected="supported"):
    return ClaimResult(id=id, verdict=verdict, expected=expected, uses=list(uses), instances=Counts())


def run(*claims, findings=()):
    return Results(settings=Settings(), versions={}, claims=list(claims), findings=list(findings))


def test_the_deepest_failure_is_found_through_steps_that_pass():
    results = run(
        result("theorem", ["proposition"], "refuted"),
        result("proposition", ["lemma"]),
        result("lemma", ["fact"], "refuted"),
        result("fact", verdict="error"),
        result("apart", verdict="refuted"),
    )
    assert blame(results) == [
        Blame("fact", [], ["lemma", "proposition", "theorem"]),
        Blame("lemma", ["fact"], ["proposition", "theorem"]),
        Blame("theorem", ["fact"], []),
    ]


def test_an_id_covers_only_its_suffixes_that_expect_support():
    results = run(
        result("theorem", ["lemma"]),
        result("lemma/stable", verdict="refuted"),
        result("lemma/wrong", expected="refuted"),
        result("lemma-2", verdict="refuted"),
    )
    assert blame(results) == [Blame("lemma/stable", [], ["theorem"])]


def test_a_regression_is_a_failure_and_a_note_is_not():
    claims = result("theorem", ["lemma"]), result("lemma")
    assert blame(run(*claims, findings=[Finding("lemma", "tighter bound", False, "")])) == []
    assert blame(run(*claims, findings=[Finding("lemma", "looser bound", True, "")])) == [
        Blame("lemma", [], ["theorem"])
    ]


def test_claims_that_were_not_run_are_named():
    known = [SimpleNamespace(id="theorem", expect="supported", uses=["lemma"])]
    assert blame(run(result("lemma", verdict="refuted")), known) == [Blame("lemma", [], ["theorem"])]


def test_a_cycle_ends():
    results = run(result("a", ["b"], "refuted"), result("b", ["a"], "refuted"))
    assert blame(results) == [Blame("a", ["b"], ["b"]), Blame("b", ["a"], ["a"])]
