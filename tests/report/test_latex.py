import shutil
import subprocess

import pytest

from lemmaprobe.report.latex import render_latex
from lemmaprobe.results import Interval

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
PAPER = r"\documentclass[twocolumn]{article}\begin{document}\input{table}\typeout{Went on}After\end{document}"


def compile_log(folder, results, main="table.tex"):
    (folder / "table.tex").write_text(render_latex(results), encoding="ascii")
    (folder / "paper.tex").write_text(PAPER)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", main]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout
    assert "Output written" in done.stdout
    return done.stdout


def test_a_row(build):
    claim = build.claim("lemma_1", ratio=Interval(1e-7, 0.5, None))
    row = render_latex(build.results(claim)).replace(r"\raggedright ", "").replace(r"\allowbreak", "")
    assert r"lemma\texttt{\symbol{95}}1 & supported & finite-{}sample & derived" in row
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
    compile_log(tmp_path, results)
    assert r"\input{other}" not in render_latex(results)


@needs_latex
def test_an_empty_run_compiles(build, tmp_path):
    assert "(1 page" in compile_log(tmp_path, build.results()).replace("\n", "")
