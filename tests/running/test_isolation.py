"""Nothing that one claim does can reach another."""

import mpmath
import pytest

SETS = "import mpmath; mpmath.mp.dps = 50; os.environ['DIGITS'] = '50'"
READS = "exact(__import__('mpmath').mp.dps + int(os.getenv('DIGITS', 0))) <= 20"


@pytest.mark.parametrize("where", ["body", "file"])
def test_global_state_reaches_no_verdict_pin_or_comparison(project, monkeypatch, where):
    monkeypatch.setattr(mpmath.mp, "dps", 15)  # restores it for the other tests
    setter = project.claim("a", first=SETS if where == "body" else "pass")
    project.claims("lemma_checks/a.py", setter, top=SETS if where == "file" else "")
    project.claims("lemma_checks/b.py", project.claim("b", READS))
    assert project.cli("pin", "-j", "1").exit_code == 0
    for arguments in (["-j", "1"], ["b"], ["lemma_checks/b.py"]):
        assert project.cli("run", *arguments).exit_code == 0
        assert project.results()["findings"] == []
    assert project.cli("replay", "b").exit_code == 0
    assert project.call("pytest")[0] == 0


def test_a_file_moves_neither_the_folder_nor_the_search_path_of_others(project):
    project.write("lib/far.py", "")
    project.write("lemma_checks/_setup.py", "import sys; sys.path.append('lib')")
    for name in "ab":
        project.claims(f"lemma_checks/{name}.py", project.claim(name), top="from . import _setup\nimport far")
    project.claims("lemma_checks/c.py", project.claim("c"), top="os.chdir('lib')")
    unmoved = "import sys; assert os.path.isdir('lib') and not any(p.endswith('lib') for p in sys.path)"
    project.claims("lemma_checks/d.py", project.claim("d", first=unmoved))
    assert project.cli("run", "-j", "1").exit_code == 0
    assert set(project.field("verdict")) == set("abcd")


def test_a_file_may_start_numbas_threads_on_import(project):
    top = """
        import numba
        @numba.njit(parallel=True)
        def total(n):
            out = 0
            for i in numba.prange(n):
                out += i
            return out
        total(5)
    """
    forks = "child = os.fork() or os._exit(total(1)); assert os.waitpid(child, 0)[1] == 0"
    project.claims("a.py", project.claim("a", "exact(total(4)) <= 7", forks), top=top)
    code, output = project.call("lemmaprobe", "run", "a.py")
    assert code == 0, output


def test_pytests_warning_filters_do_not_stop_an_import(project):
    project.claims("lemma_checks/a.py", project.claim("a"), top="import warnings; warnings.warn('old')")
    assert project.call("pytest", "-W", "error")[0] == 0


def test_an_edit_during_a_run_is_no_part_of_it(project):
    edit = "Path('lemma_checks', 'b.py').write_text('def broken(:')"
    project.claims("lemma_checks/a.py", project.claim("a", first=edit))
    project.claims("lemma_checks/b.py", project.claim("b"))
    assert project.cli("run", "-j", "1").exit_code == 0
