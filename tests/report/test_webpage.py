"""The page in a real browser."""

import shutil

import pytest

from lemmaprobe.report import write_reports

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--no-pings"]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report, and checks afterwards that it asked for nothing else and raised no complaint."""
    context = browser.new_context(offline=True)
    page = context.new_page()
    address = (tmp_path / "index.html").as_uri()
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))

    def open_report(results, width=1280):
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
    assert page.inner_text("h1") == "2 of 3 statements supported"
    assert "A violation was confirmed." in page.inner_text("#conclusion")
    assert "evidence, not proof" in page.inner_text("main > header")
    assert page.locator("#summary tbody tr").first.bounding_box()["y"] < 800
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


def test_many_failures_leave_the_table_on_the_first_screen(build, visit):
    page = visit(build.results(*(build.refuted(f"lemma-{k}") for k in range(40))))
    assert page.locator("#summary tbody tr").first.bounding_box()["y"] < 800
    page.click("text=35 more unexpected verdicts")
    assert "lemma-39" in page.inner_text("#conclusion")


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


@pytest.mark.parametrize("width", [360, 720, 1280])
@pytest.mark.parametrize("run", ["paper", "marked_up"])
def test_the_page_never_scrolls_sideways(build, visit, run, width):
    assert visit(getattr(build, run)(), width).evaluate("document.documentElement.scrollWidth") == width


def test_print_unfolds_the_wrong_edits(build, visit):
    page = visit(build.results(*(build.refuted(f"a/{k}", "refuted") for k in range(20))))
    visible = "document.querySelector('details .chart').checkVisibility()"
    assert not page.evaluate(visible)
    page.emulate_media(media="print")
    assert page.evaluate(visible)


def test_markup_stays_text(build, visit):
    page = visit(build.marked_up())
    assert page.locator("#planted, script").count() == 0
    assert page.inner_text(".claim h4").startswith('</title></style></svg><b id="planted">')


def test_an_unfinished_run_is_no_pass(build, visit):
    page = visit(build.results(build.claim("a"), unfinished=["b"]))
    assert page.title().startswith("Unfinished run")
    assert "The run stopped before these had a verdict: b" in page.inner_text("#conclusion.bad")
