"""No command replaces a file that lemmaprobe did not write."""

import shutil
from pathlib import Path

import pytest

RELEASED = Path(__file__).parent / "samples" / "released"  # the output of 0.1.0


@pytest.fixture
def loud(project):
    project.claims("lemma_checks/a.py", project.claim("a", first="open('ran', 'w').close()"))
    return project


@pytest.mark.parametrize("command", ["run", "pin", "pytest"])
@pytest.mark.parametrize("name", ["index.html", "report.md", "results.json"])
def test_a_run_refuses_before_it_starts(loud, command, name):
    theirs = loud.write(f"site/{name}", '{"schema": 1, "about": "lemmaprobe"}')
    if command == "pytest":
        code, output = loud.call("pytest", "--lemmaprobe-out=site")
    else:
        done = loud.cli(command, "--out", "site")
        code, output = done.exit_code, done.output
        assert len(output.splitlines()) == 1
    assert (code, f"site/{name} is not" in output) == (2, True)
    assert list(theirs.parent.iterdir()) == [theirs]
    assert theirs.read_text().startswith('{"schema": 1, "about"')
    assert not (loud.root / "ran").exists()


@pytest.mark.parametrize("name", ["verdicts.tex", "report.md", "index.html"])
@pytest.mark.parametrize("shape", ["mine", "", "mine\n{}", "{}mine\n"])
def test_a_report_does_not_replace_a_file_with_words_of_the_users(project, name, shape):
    text = shape.format((RELEASED / name).read_text())
    Path(name).write_text(text)
    assert project.cli("report", str(RELEASED), "--out", name).exit_code == 2
    assert Path(name).read_text() == text


def test_our_output_is_replaced_whichever_release_wrote_it(loud):
    shutil.copytree(RELEASED, "site")
    for seed in "12":
        assert loud.cli("run", "--out", "site", "--seed", seed).exit_code == 0
        assert loud.cli("report", "site", "--format", "latex").exit_code == 0
        assert f"seed {seed}" in Path("site/verdicts.tex").read_text()


def test_a_link_is_kept(project):
    shutil.copy(RELEASED / "verdicts.tex", "ours.tex")
    project.write("theirs.tex", "mine")
    for target, code in (("ours.tex", 0), ("theirs.tex", 2), ("gone.tex", 2)):
        (link := Path(f"to-{target}")).symlink_to(target)
        assert project.cli("report", str(RELEASED), "--out", link.name).exit_code == code
        assert link.is_symlink()


def test_a_file_that_appears_during_the_run_is_kept(project):
    project.claims("a.py", project.claim("a", first="Path('site', 'index.html').write_text('mine')"))
    assert project.cli("run", "a.py", "--out", "site").exit_code == 2
    assert Path("site/index.html").read_text() == "mine"
