import pytest

from lemmaprobe.report.outline import Outline
from lemmaprobe.results import Counts, Interval


def test_claims_group_under_a_statement_without_a_bare_id(build):
    outline = Outline(build.paper())
    assert [(s.id, s.standing.words, s.caught) for s in outline.statements] == [
        ("norm", "supported", "1 of 1"),
        ("tail", "supported", "–"),
        ("main", "refuted", "–"),
    ]
    assert outline.headline == "Partial run: 2 of 3 statements supported"
    assert outline.conclusion.words == "Needs attention: 1 unexpected verdict, 1 unaccepted change."


@pytest.mark.parametrize("verdict", ["refuted", "unbounded", "inconclusive", "error"])
def test_one_failing_part_decides_the_statement(build, verdict):
    outline = Outline(build.results(build.claim("a"), build.claim("a/step", verdict)))
    assert outline.statements[0].standing.words == verdict
    assert outline.headline == "0 of 1 statement supported"


def test_a_statement_has_its_weakest_evidence_and_a_ratio_of_each_kind(build):
    parts = [build.claim("a", at=0.2, evidence="exact"), build.claim("a/b", at=0.8), build.lesssim("a/c")]
    (statement,) = Outline(build.results(*parts, build.refuted("a/wrong", "refuted"))).statements
    assert statement.evidence == "finite-sample"
    assert statement.ratios == "0.8 [0.72, 0.88]; 7 [6.3, 7.7] (≲)"


def test_an_equality_is_marked_and_hides_no_inequality(build):
    identity = build.claim("a/identity", at=1, worst=build.case(1, "equal"))
    assert Outline(build.results(identity)).statements[0].ratios == "1 [0.9, 1.1] (=)"
    assert Outline(build.results(identity, build.claim("a"))).statements[0].ratios == "0.5 [0.45, 0.55]"


def test_a_refutation_is_listed_before_an_open_claim(build):
    claims = build.claim("a", "inconclusive"), build.claim("b/wrong", expected="refuted"), build.refuted("c")
    assert [claim.id for claim in Outline(build.results(*claims)).unexpected] == ["c", "b/wrong", "a"]


def test_an_unfinished_run_is_no_pass(build):
    outline = Outline(build.results(build.claim("a"), unfinished=["a/step", "b"]))
    assert [s.standing.words for s in outline.statements] == ["unfinished", "unfinished"]
    assert outline.headline == "Unfinished run: 0 of 2 statements supported so far"
    assert outline.conclusion.tone == "bad"


def test_wrong_edits_alone_support_nothing(build):
    outline = Outline(build.results(build.refuted("a/wrong", "refuted")))
    assert outline.headline == "Only variants were checked"
    assert outline.statements[0].standing.tone == "neutral"


def test_only_a_false_verdict_counts_as_caught(build):
    missed = build.claim("a/missed", expected="refuted")
    undecided = build.claim("a/open", "inconclusive", "inconclusive")
    outline = Outline(build.results(build.claim("a"), missed, undecided, build.refuted("a/wrong", "refuted")))
    assert outline.statements[0].caught == "1 of 2"
    assert outline.unexpected == [missed]


def test_a_finding_about_a_label_reaches_its_statement(build):
    assert [len(s.findings) for s in Outline(build.paper()).statements] == [1, 0, 0]


def test_the_run_alpha_is_the_union_bound(build):
    assert dict(Outline(build.paper()).run_facts)["alpha"] == "1e-6 per claim, at most 5e-6 for the run"


@pytest.mark.parametrize("expected", ["supported", "refuted"])
def test_a_printed_failure_is_a_finding_and_no_wrong_edit(build, expected):
    slip = build.refuted("a/slip", expected, source="printed")
    outline = Outline(build.results(build.claim("a"), slip, build.refuted("a/edit", "refuted")))
    assert outline.failures == {"What fails as printed": [slip]}
    assert outline.headline.endswith("; 1 printed formula fails")
    assert outline.statements[0].caught == "1 of 1"


@pytest.mark.parametrize(
    ("fields", "points"),
    [
        ({}, []),
        ({"instances": Counts(tried=100, unresolved=56)}, ["56% unresolved"]),
        ({"instances": Counts(tried=100, unresolved=2)}, []),
        ({"instances": Counts(tried=75, set_aside={"overflow": 25})}, ["25% set aside"]),
        ({"ratio": Interval(None, 1, None)}, ["infinite interval"]),
        ({"constant": 7e6}, ["large constant, 7e6"]),
        ({"constants": {"c": 1e-3, "C": 2}}, ["large constant, 1000"]),
        ({"constant": 0}, ["constant of 0"]),
        ({"statement": ""}, ["no docstring"]),
        ({"thin_search": True}, ["thin search"]),
    ],
)
def test_weak_points(build, fields, points):
    assert Outline(build.results(build.claim("a", **fields))).statements[0].weak_points == points


def test_a_refuted_step_weakens_all_that_rests_on_it_but_a_wrong_edit_does_not(build):
    steps = [build.refuted("c"), build.claim("d"), build.refuted("d/edit", "refuted")]
    outline = Outline(
        build.results(build.claim("a", uses=["b"]), build.claim("b", uses=["a", "c", "d"]), *steps)
    )
    assert [s.weak_points for s in outline.statements] == [["rests on c, which is refuted"]] * 2 + [[], []]


def test_a_partial_run_is_no_greener_than_what_it_kept(build):
    earlier = [build.results(build.refuted("b"))]
    outline = Outline(build.results(build.claim("a"), left_out={"b": "", "a/step": ""}, earlier=earlier))
    assert outline.headline == "Partial run: 1 of 2 statements supported"
    assert outline.conclusion.tone == "bad"
    assert outline.statement_of("a").weak_points == ["partly run"]
    assert [outline.age_of(claim) for claim in outline.claims] == ["from an earlier run", ""]
