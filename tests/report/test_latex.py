import random
import shutil
import subprocess

import pytest

from lemmaprobe.report import latex
from lemmaprobe.report.latex_text import with_formulas
from lemmaprobe.report.outline import Outline
from lemmaprobe.results import Interval

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
PAPER = r"\documentclass[twocolumn]{article}\begin{document}\input{table}\typeout{Went on}After\end{document}"


def render_latex(results):
    return latex.render_latex(results if isinstance(results, Outline) else Outline(results))


def compile_log(folder, results, main="table.tex"):
    (folder / "table.tex").write_text(render_latex(results), encoding="ascii")
    (folder / "paper.tex").write_text(PAPER)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", main]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout
    assert "Output written" in done.stdout
    return done.stdout


def test_a_row(build):
    claim = build.claim("my_1", ratio=Interval(1e-7, 0.5, None))
    row = render_latex(build.results(claim)).replace(r"\raggedright ", "").replace(r"\allowbreak", "")
    assert r"my\texttt{\symbol{95}}1 & supported (infinite interval) & finite-{}sample & derived" in row
    assert r"$0.5\ [1{\cdot}10^{-7}, \infty]$" in row


def test_the_caption_admits_an_unfinished_run(build):
    assert "Unfinished run" in render_latex(build.results(build.claim("a"), unfinished=["b"]))


@needs_latex
@pytest.mark.parametrize("main", ["table.tex", "paper.tex"])
def test_a_long_table_fits_its_pages_alone_and_in_a_paper(build, tmp_path, main):
    claims = [c for k in range(60) for c in (build.claim(f"lemma-{k}"), build.lesssim(f"lemma-{k}/general"))]
    log = compile_log(tmp_path, build.results(*claims), main)
    assert "too large" not in log
    assert "Overfull" not in log
    assert ("Went on" in log) == (main == "paper.tex")


@needs_latex
def test_any_text_compiles(build, tmp_path):
    results = build.marked_up()
    codes = [*range(0x100), *range(0x370, 0x400), *map(ord, "–∞≤≥")]
    results.claims += [build.claim("a", source=" ".join(map(chr, codes)))]
    results = build.outline(results, text=build.markup)
    compile_log(tmp_path, results)
    assert r"\input{other}" not in render_latex(results)


@needs_latex
def test_an_empty_run_compiles(build, tmp_path):
    assert "(1 page" in compile_log(tmp_path, build.results()).replace("\n", "")


def test_the_table_has_the_findings_and_the_names(build):
    table = render_latex(build.outline(build.described()))
    wanted = [
        r"as printed: Lemma 2.9: A bound on $\|g\|$",
        "at least 2.5",
        "Surviving mutant",
        "On norms",
        "Burkholder",
    ]
    places = [table.index(text) for text in wanted]
    assert places == sorted(places)


@needs_latex
def test_a_formula_that_is_passed_on_compiles(tmp_path):
    pieces = [
        *"x2{}^_'%#& ",
        r"\hat",
        r"\frac",
        r"\sqrt",
        r"\log",
        r"\nu",
        r"\|",
        r"\left(",
        r"\right)",
        r"\lesssim",
    ]
    pieces += [r"\input", r"\,", r"\{", r"\sum", r"\mathcal", r"\quad", "{x}", "^^", "[", "]"]
    draw = random.Random(0)
    sources = {"$" + "".join(draw.choices(pieces, k=draw.randint(1, 5))) + "$" for _ in range(6000)}
    formulas = [text for text in map(with_formulas, sorted(sources)) if text.startswith("$")]
    assert len(formulas) > 300
    assert not [text for text in formulas if "input" in text or "^^" in text]
    (tmp_path / "a.tex").write_text(PAPER.replace(r"\input{table}", "\n\n".join(formulas)))
    command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "-no-shell-escape", "a.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).returncode == 0
