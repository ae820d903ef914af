import shutil
from pathlib import Path

import pytest

from lemmaprobe.errors import UsageError
from lemmaprobe.regression import Reference
from lemmaprobe.regression.baseline import baseline_text, read_baseline
from lemmaprobe.regression.paper import read_paper

SAMPLES = Path(__file__).parent / "samples"
FORMAT_1 = SAMPLES / "format-1.json"  # pinned from claims.txt; never to be written again
TEXT = FORMAT_1.read_text(encoding="utf-8")


def test_format_1_still_opens():
    claims = read_baseline(FORMAT_1).claims
    assert {id: entry.verdict for id, entry in claims.items()} == {
        "cube": "refuted",
        "roots": "supported",
        "tail": "supported",
    }
    witness = claims["cube"].probes[0]
    assert witness.instance.values == {"n": 5}
    assert (witness.comparisons[0].blocks[0].left, witness.comparisons[0].blocks[0].right) == (125, 100)
    assert claims["tail"].paper_text == r"$P(S \ge u \sqrt n) \le e^{-u^2/2}$."


def test_format_1_still_replays(project):
    Path("lemma_checks").mkdir()
    shutil.copy(SAMPLES / "claims.txt", "lemma_checks/claims.py")
    shutil.copy(FORMAT_1, "pins.json")
    assert project.findings("run --baseline pins.json") == {}
    project.edit("claims.py", "<= np.exp", "<= 1.02 * np.exp")
    assert list(project.findings("run tail --baseline pins.json", exits=1)) == ["looser bound"]


def unpack(baseline):
    """Both baselines were pinned on Python 3.11, the first by lemmaprobe 0.1.0. Never write them again."""
    shutil.copytree(SAMPLES / "project", ".", dirs_exist_ok=True)
    for name, place in (("claims.txt", "lemma_checks/claims.py"), (baseline, "reports/baseline.json")):
        Path(place).parent.mkdir()
        Path(name).rename(place)


@pytest.fixture
def old_project(project):
    unpack("format-1.json")
    return project


def failures(project, command):
    return {kind for kind, finding in project.findings(command, exits=1).items() if finding.fails}


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        (r"\sqrt r)", r"2 \sqrt r)", ["lem:norm"]),
        ("Größe", "Size", ["lem:norm"]),
        (r"\def\two{2}", r"\def\two{3}", ["eq:concave"]),
        (r"\def\two{2}", r"\def\two{2} \def\le{<}", ["lem:norm", "eq:concave"]),
        (r"\sqrt r)", r"\,\sqrt{r})", []),
        (r"\end{document}", r"\ifarxiv\else\input{gone}\fi \end{document}", []),
    ],
)
def test_format_1_guards_the_text_that_it_holds(old_project, old, new, changes):
    main = Path("main.tex")
    main.write_bytes(main.read_bytes().replace(old.encode(), new.encode()))
    paper, entries = read_paper(main), read_baseline(old_project.baseline).claims.values()
    assert {
        e.label for e in entries if e.label and paper.change_since_format_1(e.label, e.paper_text)
    } == set(changes)


@pytest.mark.parametrize("baseline", ["format-1.json", "format-2.json"])
def test_lambdas_and_surveys_that_were_pinned_elsewhere_are_found_again(project, baseline):
    unpack(baseline)
    assert project.findings() == {}
    project.edit("claims.py", ", lambda t: t**0.5]", "]")
    assert failures(project, "run concave") == {"excluded instance"}


def test_format_1_is_upgraded_claim_by_claim(old_project):
    run = "run --paper main.tex"
    before = read_baseline(old_project.baseline).claims
    assert set(old_project.findings(run)) == {"statement not pinned", "statements without a claim"}
    old_project.edit("claims.py", "st.floats(1, 8)", "st.just(2.0)")
    assert failures(old_project, "run norm") == {"excluded instance"}
    old_project.edit("claims.py", "st.just(2.0)", "st.floats(1, 8)")

    old_project("pin norm")
    after = read_baseline(old_project.baseline)
    assert (after.format, after.claims["concave"]) == (2, before["concave"])
    assert after.claims["norm"].paper_text == before["norm"].paper_text
    assert after.claims["norm"].domain.given["r"].ends == (1, 8)

    old_project(old_project.findings(run)["statement not pinned"].accept)
    assert set(old_project.findings(run)) == {"statements without a claim"}
    Path("mine.sty").write_text(r"\newcommand{\K}{2}")
    assert failures(old_project, run) == {"changed statement"}


def test_what_is_written_reads_back_even_after_a_windows_editor(tmp_path):
    baseline, path = read_baseline(FORMAT_1), tmp_path / "pins.json"
    path.write_text(baseline_text(baseline), encoding="utf-8-sig", newline="\r\n")
    assert read_baseline(path) == baseline


DAMAGED = {
    "truncated": (TEXT[:-40], "is truncated"),
    "empty": ("", "is truncated"),
    "conflict": (TEXT.replace('"claims": {\n', '"claims": {\n<<<<<<< HEAD\n'), ":4: .* merge conflict"),
    "newer": ('{"format": 3, "pins": []}', "format 3, newer .* upgrade"),
    "results": ('{"schema": 1, "claims": []}', "is not a baseline"),
    "list": ("[]", "no JSON object"),
    "nested": ("[" * 100_000, "not JSON"),
    "verdict": (TEXT.replace('"refuted"', '"proved"'), "damaged .*proved"),
    "misspelt": (TEXT.replace('"paper_text"', '"papertext"'), "damaged .*papertext"),
    "alpha": (TEXT.replace("1e-6", "2"), "damaged .*alpha"),
    "block": (TEXT.replace("[0,1,125", "[1,1,125"), "damaged .*block"),
    "merged twice": (TEXT.replace('"roots": {', '"cube": {'), "'cube' twice"),
    "UTF-16": (TEXT.encode("utf-16"), "not UTF-8"),
}


@pytest.mark.parametrize(("text", "cause"), DAMAGED.values(), ids=DAMAGED)
def test_a_bad_baseline_names_the_file_and_the_cause(tmp_path, text, cause):
    path = tmp_path / "pins.json"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    with pytest.raises(UsageError, match=f"pins.json.*{cause}") as raised:
        read_baseline(path)
    assert "\n" not in str(raised.value)


def test_only_the_default_baseline_may_be_missing(project):
    assert Reference.open(None, None).baseline_path is None
    with pytest.raises(UsageError, match=r"baseline.json: cannot be read: No such file"):
        Reference.open(project.baseline, None)
