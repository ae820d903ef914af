import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from lemmaprobe import formatting
from lemmaprobe.report import text
from lemmaprobe.results import Case, Instance, Interval
from lemmaprobe.settings import Settings


@pytest.mark.parametrize(
    ("interval", "expected"),
    [
        (Interval(0.91234, 0.95, 0.98765), "0.95 [0.912, 0.988]"),
        (Interval(0.5 - 1e-15, 0.5, 0.5 + 1e-15), "0.5"),
        (Interval(None, 12345.6, None), "12346 [-∞, ∞]"),
        (Interval(-0.0, 2e-7, 3e12), "2e-7 [0, 3e12]"),
        (None, "–"),
    ],
)
def test_intervals(interval, expected):
    assert formatting.format_interval(interval) == expected


def test_a_narrow_violation_does_not_print_as_equality():
    above = Interval(1.000002, 1.000002, 1.000002)
    case = Case(Instance({}, {}), "<=", 0, [], above, Interval(1, 1, 1), above, 0)
    lines = dict(text.describe_sides(case))
    assert (lines["left side"], lines["right side"], lines["ratio"]) == ("1.000002", "1", "1.000002")


def test_values_print_as_they_would_be_typed():
    values = {
        "system": {"type": "Jordan", "d": 2, "noise": {"type": "Gaussian"}},
        "q": {"type": "Fraction", "value": "1/3"},
        "p": "inf",
        "kind": "many",
        "x": [0.1 + 0.2, True, None],
    }
    assert formatting.format_values(values) == (
        "system=Jordan(d=2, noise=Gaussian()), q=1/3, p=inf, kind='many', x=[0.30000000000000004, True, None]"
    )


def test_short_values_keep_a_radius_apart_from_one():
    assert formatting.format_values({"rho": 0.999999, "r": 2.718281828}, 4) == "rho=0.999999, r=2.718"


def test_a_long_list_says_how_much_is_left_out():
    assert formatting.format_values({"x": list(range(100))}).endswith("31, … 68 more]")


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(st.characters(max_codepoint=0x2100)))
def test_no_control_character_survives(raw):
    shown = formatting.one_line(raw)
    assert not any(c < " " or "\x7f" <= c < "\xa0" or c in "\u2028\u202e" for c in shown)
    assert formatting.one_line(shown) == shown


@pytest.mark.parametrize(
    ("id", "run", "words"),
    [
        ("a/b", Settings(), ["my checks.py", "a/b", "--seed", "0"]),
        (
            "a; b",
            Settings(3, "deep", 0.01),
            ["my checks.py", "a; b", "--seed", "3", "--budget", "deep", "--alpha", "0.01"],
        ),
        ("-a", Settings(), ["--seed", "0", "--", "my checks.py", "-a"]),
    ],
)
def test_the_command_survives_a_shell(build, id, run, words):
    command = text.reproduce_command(build.claim(id, file="my checks.py"), run)
    assert shlex.split(command) == ["lemmaprobe", "run", *words]


def test_a_failure_has_the_statement_both_instances_both_sides_and_the_command(build):
    failure = text.describe_failure(build.refuted("main", message="Confirmed."), Settings(seed=7))
    lines = [" ".join(line.split()) for line in failure.splitlines()]
    assert lines[0] == "main: refuted (finite-sample evidence)"
    assert lines[1].startswith(r"statement For $d \ge 1$")
    assert {"why Confirmed.", "witness d=1", "left side 2.5 [2.25, 2.75]", "right side 2"} <= set(lines)
    assert {"worst instance d=3", "left side 6 [5.4, 6.6]"} <= set(lines)
    assert lines[-1] == "reproduce lemmaprobe run lemma_checks/norms.py main --seed 7"


def test_a_condition_has_no_sides(build):
    assert [label for label, _ in text.describe_sides(build.case(2, "holds"))] == ["compared"]


@pytest.mark.parametrize(
    ("resolution", "ending"),
    [(0, "shown to hold"), (0.005, "would have shown"), (0.05, "instance, above 1%")],
)
def test_resolution(build, resolution, ending):
    claim = build.claim("a", resolution=resolution, finest_resolution=0.01)
    assert text.describe_resolution(claim).endswith(ending)


def test_a_missed_wrong_edit_says_what_was_expected(build):
    failure = text.describe_failure(build.claim("a/wrong", expected="refuted"), Settings())
    assert failure.startswith("a/wrong: supported, but expected refuted")


def test_bins_sort_by_size_and_words_keep_their_order():
    labels = ["over 32", "17 to 32", "cube", "3 other values", "32", "2 to 4", "ball", "0.5", "1e-3"]
    wanted = ["1e-3", "0.5", "2 to 4", "17 to 32", "32", "over 32", "cube", "3 other values", "ball"]
    assert [label for label, _ in text.describe_regime(dict.fromkeys(labels, 1))] == wanted


def test_comparisons_are_counted_from_one(build):
    assert "comparison 2 of" in text.describe_sides(replace(build.case(1), comparison=1))[0][1]


def test_a_refuted_claim_counts_a_violation(build):
    assert text.describe_counts(build.refuted("a")) == "40 tried (at least 1 violating)"
