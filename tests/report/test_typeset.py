from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmaprobe.report.typeset import LONGEST_FORMULA, typeset


def parse(statement):
    markup = str(typeset(statement)).replace("<wbr>", "").replace("<br>", "<br/>")
    return ElementTree.fromstring(f"<div>{markup}</div>")


@pytest.mark.parametrize("statement", ["$x^2$", "$$x^2$$", r"\(x^2\)", r"\[x^2\]", "$$\nx^2\n$$"])
def test_every_delimiter_is_typeset(statement):
    assert "".join(parse(statement).find(".//math/msup").itertext()) == "x2"


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\big\| x \big\|_r", "‖x‖r"),
        (r"g \sim \mathcal N", "g∼𝒩"),
        (r"\mathcal L \mathbf 1", "ℒ𝟏"),
        (r"\binom{n}{k} \int_0^1 \left\| D \right\|", "(nk)∫01‖D‖"),
        (r"\begin{pmatrix} 1 & 2 \end{pmatrix}", "(12)"),
        (r"a < b", "a<b"),
        (r"\text{<b>}", "<b>"),
        (r"\begin{aligned} a &= b \\ c &= d \end{aligned}", "a=bc=d"),
        (r"\begin{cases} 1 & x \\ 0 & y \end{cases}", "{1x0y"),
    ],
)
def test_symbols(latex, shown):
    page = parse(f"$${latex}$$")
    assert page.find(".//code") is None
    assert "".join(page.itertext()) == shown


@pytest.mark.parametrize(
    "latex",
    [
        r"\unknown x",
        r"\frac{a}",
        "a{b",
        "x^",
        r"\left( x",
        r"\href{other.html}{x}",
        r"\newcommand{\a}{\a\a}\a",
        "x" * (LONGEST_FORMULA + 1),
    ],
    ids=lambda latex: latex[:12],
)
def test_what_cannot_be_typeset_is_shown_as_source(latex):
    page = parse(f"Then ${latex}$ and $y$.")
    assert page.find(".//code").text == f"${latex}$"
    assert len(page.findall(".//math")) == 1


def test_prose_keeps_dollars_paragraphs_and_list_items():
    page = parse("Pay \\$5 <now>.\n\nSteps:\n- one\n- two, for $3")
    assert ["".join(p.itertext()) for p in page] == ["Pay $5 <now>.", "Steps:- one- two, for $3"]
    assert len(page.findall(".//br")) == 2


def test_a_formula_can_wrap_after_relations_but_not_inside_brackets():
    pieces = ["".join(math.itertext()) for math in parse(r"$P(a \le b) \le c + d$").iter("math")]
    assert pieces == ["P(a≤b)≤", "c+", "d"]


FRAGMENTS = [
    *(
        "$",
        "$$",
        "{",
        "}",
        "^",
        "_",
        "x",
        "<b>",
        "&",
        "&#x3c;",
        "&lt;",
        '"',
        "\x00",
        "&#x1b;",
        r"\text",
        r"\href",
    ),
    *(r"\style", r"\class", r"\color", r"\operatorname", r"\hspace", r"\bar", r"\frac", r"\big", r"\verb"),
]


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=10))
def test_nothing_but_inert_mathml_comes_out(fragments):
    for element in parse("$" + "".join(fragments) + "$").iter():
        assert element.tag in ("div", "p", "span", "code") or element.tag.startswith("m")
        assert not {"href", "style", "src", "id"} & set(element.attrib)
