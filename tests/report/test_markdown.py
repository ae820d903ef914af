from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lemmaprobe.report.markdown import escape, render_markdown
from lemmaprobe.report.outline import Outline

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@settings(derandomize=True, deadline=None, database=None, max_examples=500)
@given(st.text("a1 \n\\`*_[]()<>&;|~$#!-+=.:/", min_size=1).filter(str.strip))
def test_escaped_text_renders_as_itself(text):
    opening, inline, _ = PARSER.parse(escape(text))
    assert opening.type == "paragraph_open"
    assert [(child.type, child.content) for child in inline.children] == [("text", " ".join(text.split()))]


def test_bare_addresses_are_broken_up_but_ids_stay_readable():
    assert escape("https://a.invalid www.a.invalid a@b") == "https\\://a.invalid www\\.a.invalid a@\u2060b"
    assert escape("lemma-4.3/stable") == "lemma-4.3/stable"


def test_the_report_carries_the_verdicts(build):
    report = render_markdown(Outline(build.paper()))
    assert report.startswith("# Partial run: 2 of 3 statements supported")
    for expected in (
        "| – | main | ✗ refuted | – | finite-sample | derived | 3 \\[2.7, 3.3\\] | – | none |",
        "| norm/without-root | ✗ refuted, as expected |",
        "| norm | ✓ supported (reused) |",
        "| tail/general | supported | 6.3 | d=256 |",
        "lemmaprobe run lemma_checks/norms.py main --seed 7",
        "statement changed",
        "not proof",
    ):
        assert expected in report


def test_markup_stays_text(build):
    report = render_markdown(build.outline(build.marked_up(), text=build.markup))
    blocks = PARSER.parse(report)
    inline = {child.type for block in blocks for child in block.children or []}
    assert inline == {"text", "strong_open", "strong_close", "code_inline"}
    assert "html_block" not in {block.type for block in blocks}
    assert sum(block.tag == "h1" for block in blocks) == 2  # the title, opened and closed
    assert "<strong>bold" not in PARSER.render(report)
    assert "\x1b" not in report


def test_the_findings_come_first_and_statements_have_names(build):
    report = render_markdown(build.outline(build.described()))
    wanted = [
        *(
            "### What fails as printed",
            r"#### Lemma 2.9: A bound on $`\Vert g\Vert`$",
            "It fails at $`d = 1`$",
        ),
        *("### Surviving mutants", "### On norms", "A. Author", "Only its abstract"),
        "| Proposition 2.10: the Burkholder inequality | prop-2.10 | ✓ supported | 1 surviving mutant |",
    ]
    places = [report.index(text) for text in wanted]
    assert places == sorted(places)
    assert "slip" not in report[report.index("## Wrong edits") :]
