"""The page in a real browser."""

import shutil
from pathlib import Path

import pytest

from lemmaprobe import mutants
from lemmaprobe.report import read_results, write_reports
from tests.report.firefox import firefox_tab

CLIPPED = Path(__file__).with_name("clipped.js").read_text()
RELEASED = Path(__file__).parents[1] / "running/samples/released/results.json"
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--no-pings"]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("firefox is not installed")
    with firefox_tab(program, tmp_path_factory.mktemp("profile")) as tab:
        yield tab


@pytest.fixture
def visit(browser, build, tmp_path):
    """Opens a report, and checks afterwards that it asked for nothing else and raised no complaint."""
    context = browser.new_context(offline=True)
    page = context.new_page()
    address = (tmp_path / "index.html").as_uri()
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error.message))

    def open_report(results, width=1280, **beside):
        for stored in build.beside(results, **beside) if beside else ():
            mutants.write(stored, tmp_path)
        write_reports(results, tmp_path)
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(address)
        return page

    yield open_report
    context.close()
    assert requests == [address]
    assert complaints == []


def test_the_first_screen_says_what_matters(build, visit):
    page = visit(build.paper())
    assert page.inner_text("h1") == "Partial run: 2 of 3 statements supported"
    assert "d=1" in page.inner_text("#findings")
    assert "evidence, not proof" in page.inner_text("main > header")
    assert page.locator("#conclusion").bounding_box()["y"] < 800
    assert page.locator("#summary td:nth-child(2)").all_inner_texts() == ["✓ supported"] * 2 + ["✗ refuted"]


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ("#statement-norm .variants", ["Wrong edits caught: 1 of 1", "norm/without-root", "d=1"]),
        ("#claim-norm", ["reused", "cube", "Risk", "measured", "statement changed"]),
        ("#statement-tail", ["5% of the bound", "0.0002", "3 set aside: beyond float64", "net (not run)"]),
        ("#claim-tail_2f_general", ["Along d", "exponent 0.02 [-0.01, 0.05]", "tail/general --seed 7"]),
        ("#constants", ["tail/general", "6.3", "d=256"]),
        ("#run", ["abc1234", "numpy 2.1", "standard", "1e-6 per claim"]),
    ],
)
def test_the_evidence_is_shown(build, visit, place, expected):
    shown = visit(build.paper()).inner_text(place)
    assert [text for text in expected if text not in shown] == []


def test_many_failures_are_folded(build, visit):
    page = visit(build.results(*(build.refuted(f"lemma-{k}") for k in range(40))))
    assert "lemma-39" not in page.inner_text("#findings")
    page.click("text=37 more failing claims")
    assert "lemma-39" in page.inner_text("#findings")


def test_a_referee_finds_the_paper_the_findings_and_what_was_checked(build, visit):
    page = visit(build.described(), text="It fails at $d = 1$.")
    expected = {
        "main > header": ["On norms. A. Author", "Only its abstract", "neither its support nor its failure"],
        "#findings": [
            "Lemma 2.9",
            "at least 2.5",
            "d^0.5",
            "fails at 1 to 4",
            "✗",
            "drop the term u",
            "blind",
        ],
        "#summary": ["Proposition 2.10: the Burkholder inequality", "fails as printed", "50% unresolved"],
        ".notation": ["a mean"],
        "[id='statement-prop-2.10']": [
            "is a variance",
            "the dimension: integers 1 to 64",
            "d from 1 to 256",
            "d > 2",
        ],
    }
    for place, texts in expected.items():
        assert [text for text in texts if text not in page.inner_text(place)] == []
    assert "without-root" not in page.inner_text("#findings")
    assert "on purpose" not in page.inner_text("[id='statement-lemma-2.9']")
    assert "def tail" not in page.inner_text("main")
    page.click("text=Source, in")
    assert "def tail" in page.inner_text("main")
    page.click(".code a")
    assert page.locator("text=bound = abs").is_visible()


def open_in(request, name, results, tmp_path):
    if name == "chromium":
        return request.getfixturevalue("visit")(results)
    write_reports(results, tmp_path)
    tab = request.getfixturevalue("firefox")
    tab.goto((tmp_path / "index.html").as_uri())
    return tab


@pytest.mark.parametrize("name", ["chromium", "firefox"])
def test_no_formula_is_clipped_and_the_table_sorts_and_filters(build, request, tmp_path, name):
    page = open_in(request, name, build.described(), tmp_path)
    for width in (1280, 390, 320):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(CLIPPED) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
    assert page.evaluate("document.querySelectorAll('.mathematics code').length") == 0

    def rows_after(script):
        page.evaluate(script)
        rows = "[...document.querySelectorAll('[data-is]')].filter(row => row.checkVisibility())"
        return "".join(page.evaluate(rows + ".map(row => row.textContent.trim()[0])"))

    by_ratio = "document.querySelectorAll('#summary button')[5].click()"
    assert [rows_after(by_ratio) for _ in range(3)] == ["PLh", "hLP", "LPh"]
    typed = "Object.assign(document.querySelector('#controls {}'), {{value: '{}'}})"
    typed += ".dispatchEvent(new Event('input', {{bubbles: true}}))"
    assert rows_after(typed.format("input", "BURK prop-2")) == "P"
    assert rows_after(typed.format("input", "")) == "LPh"
    assert [rows_after(typed.format("select", kind)) for kind in ("weak", "failing")] == ["h", "L"]


def test_the_page_is_whole_without_its_script(browser, build, tmp_path):
    write_reports(build.described(), tmp_path)
    with browser.new_context(offline=True, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((tmp_path / "index.html").as_uri())
        assert page.locator("[data-is]:visible").count() == 3
        assert not page.locator("#controls").is_visible()


def test_the_dark_theme_is_dark_and_print_is_not(build, visit):
    page = visit(build.paper())
    red = "['backgroundColor', 'color'].map(key => +getComputedStyle(document.body)[key].match(/\\d+/)[0])"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(red)[0] < 40 < 200 < page.evaluate(red)[1]
    page.emulate_media(media="print")
    assert page.evaluate(red)[0] == 255


def test_results_of_the_release_give_a_page(visit):
    results = read_results(RELEASED)
    assert visit(results).locator("article.claim").count() == len(results.claims) > 0


def test_formulas_are_laid_out_as_mathematics(build, visit):
    page = visit(build.paper())
    numerator, denominator = (part.bounding_box() for part in page.locator("#claim-norm mfrac > *").all())
    assert numerator["y"] + numerator["height"] <= denominator["y"]
    assert page.locator("code.source").count() == 0


@pytest.mark.parametrize("run", ["paper", "marked_up"])
def test_every_link_leads_to_one_place_on_the_page(build, visit, run):
    page = visit(getattr(build, run)())
    links = page.eval_on_selector_all("body [href]", "all => all.map(a => a.getAttribute('href'))")
    ids = page.eval_on_selector_all("[id]", "all => all.map(element => '#' + element.id)")
    assert len(links) > 10
    assert set(links) <= set(ids)
    assert len(ids) == len(set(ids))


def test_a_node_names_its_verdict_and_leads_to_its_statement(build, visit):
    page = visit(build.paper())
    assert sorted(page.locator(".node text").all_text_contents()) == ["– net", "✓ norm", "✓ tail", "✗ main"]
    page.click(".node.bad")
    assert page.inner_text(":target h3") == "main"


@pytest.mark.parametrize("run", ["paper", "marked_up"])
def test_the_page_never_scrolls_sideways(build, visit, run):
    page = visit(getattr(build, run)(), text=build.markup)
    for width in (360, 720, 1000, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_print_is_short_unless_all_is_asked_for(build, visit):
    page = visit(
        build.results(*(build.refuted(f"a/{k}", "refuted") for k in range(20))), width=673
    )  # A4's text
    visible = "['#key', 'details .chart'].map(place => document.querySelector(place).checkVisibility())"
    page.emulate_media(media="print")
    assert page.evaluate(visible) == [True, False]
    page.evaluate("document.getElementById('print-all').click()")
    assert page.evaluate(visible) == [True, True]
    pixels = "text => text.getScreenCTM().a * parseFloat(getComputedStyle(text).fontSize)"
    assert 0.75 * page.eval_on_selector(".chart text", pixels) >= 7  # points


def test_markup_stays_text(build, visit):
    page = visit(build.marked_up(), text=build.markup)
    assert (page.locator("#planted").count(), page.locator("script").count()) == (0, 1)
    assert page.inner_text(".claim h4").startswith('</title></style></svg><b id="planted">')


def test_an_unfinished_run_is_no_pass(build, visit):
    page = visit(build.results(build.claim("a"), unfinished=["b"]))
    assert page.title().startswith("Unfinished run")
    assert "The run stopped before these had a verdict: b" in page.inner_text("#conclusion.bad")
