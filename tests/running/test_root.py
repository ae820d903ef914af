"""A project is found from any of its folders."""

import shlex

import pytest


@pytest.fixture
def weakened(project):
    project.claims("lemma_checks/p/a.py", project.claim("a"))
    project.write("paper/main.tex", "")
    assert project.cli("pin").exit_code == 0
    project.edit("lemma_checks/p/a.py", "<= 2", "<= 4")
    return project


@pytest.mark.parametrize("folder", ["lemma_checks", "lemma_checks/p", "paper"])
def test_a_subfolder_has_the_projects_claims_baseline_and_output(weakened, monkeypatch, folder):
    monkeypatch.chdir(weakened.root / folder)
    assert weakened.cli("list").output.split() == ["a", "supported", "lemma_checks/p/a.py"]
    code, output = weakened.call("pytest", cwd=folder)
    assert (code, "looser bound" in output) == (1, True)
    assert weakened.cli("run").exit_code == 1
    assert weakened.cli("replay", "a").exit_code == 0
    (finding,) = weakened.results()["findings"]
    assert weakened.cli(*shlex.split(finding["accept"])[1:]).exit_code == 0
    assert weakened.cli("new", "b").exit_code == 0
    assert (weakened.root / "lemma_checks/b.py").exists()
    monkeypatch.chdir(weakened.root)
    assert weakened.cli("run", "a").exit_code == 0
    assert list(weakened.root.rglob("reports")) == [weakened.root / "reports"]


def test_claims_named_from_outside_are_held_to_their_baseline(weakened, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert weakened.call("pytest", "project/lemma_checks", cwd=tmp_path)[0] == 1
    assert weakened.cli("run", "project/lemma_checks").exit_code == 1
    (finding,) = weakened.results("../reports/latest")["findings"]
    assert weakened.cli(*shlex.split(finding["accept"])[1:]).exit_code == 0
    monkeypatch.chdir(weakened.root)
    assert weakened.cli("run").exit_code == 0


def test_a_name_that_means_another_file_here_is_not_printed(project, monkeypatch):
    project.write("lemma_checks/_h.py", "")
    project.claims("a.py", project.claim("outer"))
    project.claims("sub/a.py", project.claim("inner"))
    monkeypatch.chdir("sub")
    assert project.cli("list", "../a.py", "a.py").output.split()[2::3] == ["../a.py", "sub/a.py"]


def test_another_repository_below_is_not_part_of_the_project(project, monkeypatch):
    project.claims("lemma_checks/a.py", project.claim("a"))
    project.write("other/.git/HEAD", "")
    monkeypatch.chdir("other")
    assert project.cli("new", "b").exit_code == 0
    assert (project.root / "other/lemma_checks/b.py").exists()
