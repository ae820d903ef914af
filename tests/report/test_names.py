"""Docstrings as users write them, with and without the convention."""

import pytest

from lemmaprobe.report import docstrings
from lemmaprobe.report.names import name_of
from lemmaprobe.report.outline import Outline
from lemmaprobe.report.papers import meanings_of

CONVENTIONAL = """A title

Authors: A. Author,
    and B. Author
Seen: All of it.

Some prose.

Notation:
    $x$: a point
        of the plane
    $y$: another
Args:
    m, n (int): sizes
Order: b, a
"""


def test_sections():
    assert docstrings.read(CONVENTIONAL)[1:] == (
        "A. Author, and B. Author",
        "All of it.",
        ["$x$: a point of the plane", "$y$: another"],
        {"m": "sizes", "n": "sizes"},
        ["b", "a"],
    )
    assert docstrings.read(CONVENTIONAL).prose.split() == ["A", "title", "Some", "prose."]


@pytest.mark.parametrize(
    "text", ["Parameters: we take $d \\ge 2$.", "Notation:\n$x$ is a point.", "Order: of $n^2$."]
)
def test_what_only_looks_like_a_section_is_not_lost(text):
    assert docstrings.read(text).prose == text


@pytest.mark.parametrize(
    ("id", "module", "is_alone", "statement", "expected"),
    [
        ("p", "Proposition 4.1: tails. Let $x$ be.", True, "", ("Proposition 4.1: tails", "Let $x$ be.")),
        (
            "eq-2.4",
            "Eq. 2.4: by A. Author, $a. b$.\n\nMore",
            True,
            "",
            ("Eq. 2.4: by A. Author, $a. b$", "More"),
        ),
        ("thm-b.3", "", True, "", ("Theorem B.3", "")),
        ("lemma_2", "Checks of\nthe norm", True, "", ("Lemma 2: Checks of the norm", "")),
        ("norm", "word " * 50, True, "", ("", "word " * 50)),
        ("norm", "Section 2.", False, "For Gaussian noise: $x$", ("", "Section 2.")),
        ("a", "Section 2.", False, "Lemma 2 (Hoeffding): $x$", ("Lemma 2 (Hoeffding)", "Section 2.")),
        ("a", "", False, "Markov's inequality: $x$", ("Markov's inequality", "")),
        ("lemma-1", "Lemma 1: sums.", False, "", ("Lemma 1: sums", "")),
        ("lemma-2", "Lemma 1: sums.", False, "", ("Lemma 2", "Lemma 1: sums.")),
    ],
)
def test_names(id, module, is_alone, statement, expected):
    assert name_of(id, module, is_alone, statement) == expected


def test_statements_go_by_paper_and_number_unless_an_order_is_given(build):
    ids = ["z", "thm-b.1", "lemma-2.10", "y", "eq-2.9"]
    claims = [build.claim(id, file="lemma_checks/p/a.py") for id in ids]
    results = build.results(build.claim("other", file="lemma_checks/q/a.py"), *claims)
    order = [[s.id for s in paper.statements] for paper in Outline(results).papers]
    assert order == [["eq-2.9", "lemma-2.10", "thm-b.1", "z", "y"], ["other"]]
    results.docstrings = {"lemma_checks/p": "Order: y, z"}
    assert [s.id for s in Outline(results).statements[:3]] == ["y", "z", "eq-2.9"]


def test_the_nearest_meaning_wins():
    texts = {"p": "Parameters:\n  a: far\n  b: far\n  c: far", "p/m.py": "Parameters:\n  a: near\n  b: near"}
    assert meanings_of("p/m.py", "Parameters:\n  a: own", texts) == {"a": "own", "b": "near", "c": "far"}
