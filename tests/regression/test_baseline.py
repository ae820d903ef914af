import shutil
from pathlib import Path

import pytest

from lemmaprobe.errors import UsageError
from lemmaprobe.regression import Reference
from lemmaprobe.regression.baseline import baseline_text, read_baseline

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
    assert (witness.comparisons[0].spans[0].left, witness.comparisons[0].spans[0].right) == (125, 100)
    assert claims["tail"].paper_text == r"$P(S \ge u \sqrt n) \le e^{-u^2/2}$."


def test_format_1_still_replays(project):
    Path("lemma_checks").mkdir()
    shutil.copy(SAMPLES / "claims.txt", "lemma_checks/claims.py")
    shutil.copy(FORMAT_1, "pins.json")
    assert project.findings("run --baseline pins.json") == {}
    project.edit("claims.py", "<= np.exp", "<= 1.02 * np.exp")
    assert list(project.findings("run tail --baseline pins.json", exits=1)) == ["looser bound"]


def test_what_is_written_reads_back_even_after_a_windows_editor(tmp_path):
    baseline, path = read_baseline(FORMAT_1), tmp_path / "pins.json"
    path.write_text(baseline_text(baseline), encoding="utf-8-sig", newline="\r\n")
    assert read_baseline(path) == baseline


DAMAGED = {
    "truncated": (TEXT[:-40], "is truncated"),
    "empty": ("", "is truncated"),
    "conflict": (TEXT.replace('"claims": {\n', '"claims": {\n<<<<<<< HEAD\n'), ":4: .* merge conflict"),
    "newer": ('{"format": 2, "pins": []}', "format 2, newer .* upgrade"),
    "results": ('{"schema": 1, "claims": []}', "is not a baseline"),
    "list": ("[]", "no JSON object"),
    "nested": ("[" * 100_000, "not JSON"),
    "verdict": (TEXT.replace('"refuted"', '"proved"'), "damaged .*proved"),
    "misspelt": (TEXT.replace('"paper_text"', '"papertext"'), "damaged .*papertext"),
    "alpha": (TEXT.replace("1e-6", "2"), "damaged .*alpha"),
    "span": (TEXT.replace("[0,1,125", "[1,1,125"), "damaged .*span"),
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
