"""`mutate`, `pin` and `explain`, as a user calls them."""

import math
from pathlib import Path

import pytest

from lemmaprobe import Settings, verify
from lemmaprobe.explanation import explain
from lemmaprobe.loading.loader import select

QUICK = ["--budget", "quick", "--jobs", "1"]
SCALED = """
    @claim("c", given={{"x": st.floats(1, {high})}})
    def body(x):
        return exact(x) <= x + {slack}
"""
FALSE = """
    @claim("my_claim", given={"s": st.floats(0.137, 9.1), "d": st.integers(1, 50), "idle": st.floats(0, 1)})
    def body(s, d, idle):
        assume(d >= 2)
        return mean(lambda rng, n: s * rng.chisquare(d, n), low=0) <= 2.5 * d**0.5
"""


def test_a_pin_guards_the_caught_mutants_and_keeps_the_reasons(project):
    def mutants():
        return {mutant["edit"]: mutant for mutant in project.stored("mutants.json")["mutants"]}

    project.write("a.py", SCALED.format(high=9, slack=2))
    assert project.cli("mutate", *QUICK).exit_code == 0
    assert [mutants()[f"drop the term `{term}`"]["outcome"] for term in "x2"] == ["caught", "survived"]
    key = mutants()["drop the term `2`"]["key"]
    assert project.cli("mutate", "--accept", "nobody=why").exit_code == 2
    assert project.cli("mutate", "--accept", key).exit_code == 2
    assert "it is [b]true" in project.cli("mutate", "--accept", f"{key}=it is [b]true").output
    assert "mutants too" in project.cli("pin", *QUICK).output

    Path("reports/latest/mutants.json").unlink()
    project.write("a.py", SCALED.format(high=2, slack=2))
    narrowed = project.cli("mutate", *QUICK)
    assert narrowed.exit_code == 1
    assert "The mutant to drop the term `x` was caught, and now survives." in narrowed.output
    assert mutants()["drop the term `2`"]["accepted"] == "it is [b]true"

    stored = next(Path("reports/latest/.lemmaprobe_cache").glob("quick-*")).glob("*.json")
    stamps = {path: path.stat().st_mtime_ns for path in stored}
    assert project.cli("mutate", "--changed", *QUICK).output == narrowed.output
    assert all(path.stat().st_mtime_ns == stamp for path, stamp in stamps.items())


@pytest.mark.parametrize(
    ("words", "name"), [(["mutate"], "mutants.json"), (["explain", "c"], "explanations.json")]
)
def test_a_file_of_the_user_is_not_replaced(project, words, name):
    project.write("a.py", SCALED.format(high=9, slack=2))
    Path(name).write_text('{"mutants": []}')
    assert project.cli(*words, "--out", ".").exit_code == 2
    assert Path(name).read_text() == '{"mutants": []}'


def test_explain_gives_a_round_witness_the_true_edges_and_a_paragraph(project):
    project.write("a.py", FALSE)
    shown = project.cli("explain", "my_claim", "--budget", "quick")
    (explanation,) = project.stored("explanations.json")["explanations"]
    assert shown.exit_code == 0
    assert explanation["text"] in shown.output
    assert explanation["latex"] in shown.output
    assert r"\texttt{my\_claim}" in explanation["latex"]
    assert "at the level $10^{-6}$" in explanation["latex"]

    witness = explanation["witness"]
    s, d, idle = witness["instance"]["values"].values()
    assert all(float(f"{value:.1g}") == value for value in (s, idle))
    assert witness["right"]["high"] < witness["left"]["low"] < s * d < witness["left"]["high"]
    along = next(each for each in explanation["ranges"] if each["parameter"] == "s")
    assert along["holds"][0][1] < 2.5 / math.sqrt(d) < along["fails"][0][0] < 1.2 * along["holds"][0][1]

    grid = explanation["map"]
    assert {grid["x"], grid["y"]} == {"s", "d"}
    for y, row in zip(grid["ys"], grid["cells"], strict=True):
        for x, cell in zip(grid["xs"], row, strict=True):
            at = {grid["x"]: x, grid["y"]: y}
            truth = "excluded" if at["d"] < 2 else "fails" if at["s"] * at["d"] ** 0.5 > 2.5 else "holds"
            assert cell["state"] == truth or (cell["state"] == "open" and abs(cell["ratio"] - 1) < 0.1)


@pytest.mark.parametrize(
    ("body", "options", "said"),
    [
        ("exact(x) >= 2 * x", "", "the left side is 1 and the right side is 2."),
        ("lesssim(exact(x), 1)", "limits={'x': [4**k for k in range(7)]}", "which grows like x."),
        ("holds(x < 1.5)", "", "At x = 2, the condition is false."),
        ("exact(x) <= 2", "", "is supported, which is no proof"),
    ],
)
def test_each_kind_of_verdict_has_its_paragraph(project, body, options, said):
    project.write("a.py", f"c = claim('c', given={{'x': st.floats(1, 2)}}, {options})(lambda x: {body})")
    claim, settings = select().claims[0].claim, Settings(budget="quick")
    assert said in explain(claim, verify(claim, settings), settings).text
