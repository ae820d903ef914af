import pytest

from lemmaprobe.running import store
from lemmaprobe.running.pool import LocalPool


def rerun(project, *arguments):
    """The ids that `--changed` runs again."""
    project.cli("run", "--changed", "-j", "1", *arguments)
    return {id for id, reused in project.field("reused").items() if not reused}


FAR = "import sys; sys.path.append('lib')\n"
POOL = "from concurrent.futures import ThreadPoolExecutor as pool"
WAYS = {
    "helper": ("from ._h import X", "X", "lemma_checks/_h.py"),
    "helper of a helper": ("from ._via import X", "X", "lemma_checks/_h.py"),
    "inside a function": ("def x():\n    import _h\n    return _h.X", "x()", "lemma_checks/_h.py"),
    "outside the folder": (FAR + "from far import X", "X", "lib/far.py"),
    "by name": (FAR + "import importlib", "importlib.import_module('f' + 'ar').X", "lib/far.py"),
    "data at import": ("X = int(Path('data', 'x').read_text()[-1])", "X", "data/x"),
    "cached data": ("from ._cached import x", "x()", "data/x"),
    "data by pattern": ("", "sum(int(p.read_text()[-1]) for p in Path('data').glob('*'))", "data/x"),
    "data in a thread": (POOL, "int(pool().submit(Path('data', 'x').read_text).result()[-1])", "data/x"),
    "run by path": ("import runpy", "runpy.run_path('lib/f' + 'ar.p' + 'y')['X']", "lib/far.py"),
    "own constant": ("X = 1", "X", "lemma_checks/a.py"),
}


@pytest.mark.parametrize(("top", "value", "edited"), WAYS.values(), ids=WAYS)
def test_an_edit_reruns_the_claims_that_depend_on_it_and_no_others(project, top, value, edited):
    for name in ("lemma_checks/_h.py", "lib/far.py", "data/x"):
        project.write(name, "X = 1")
    project.write("lemma_checks/_via.py", "from _h import X")
    project.write(
        "lemma_checks/_cached.py",
        "import functools\nx = functools.cache(lambda: int(open('data/x').read()[-1]))",
    )
    project.claims("lemma_checks/a.py", *(project.claim(id, f"exact({value}) <= 2") for id in "ab"), top=top)
    project.claims("lemma_checks/c.py", project.claim("c"))
    assert rerun(project) == {"a", "b", "c"}
    assert rerun(project) == set()
    project.edit(edited, "X = 1", "X = 3")
    assert rerun(project) == {"a", "b"}
    assert project.field("verdict") == {"a": "refuted", "b": "refuted", "c": "supported"}


def test_editing_one_claim_reruns_only_it_and_those_that_call_it(project):
    claims = [project.claim("a", "exact(1) <= 5"), project.claim("b", "exact(1) <= 6")]
    project.claims("lemma_checks/a.py", *claims, project.claim("c", "check_b()"))
    rerun(project)
    project.edit("lemma_checks/a.py", "<= 5", "<= 0")
    assert rerun(project) == {"a"}
    project.edit("lemma_checks/a.py", "<= 6", "<= 0")
    assert rerun(project) >= {"b", "c"}
    assert set(project.field("verdict").values()) == {"refuted"}


def test_a_new_helper_that_hides_another_is_seen(project):
    project.write("lemma_checks/helpers.py", "X = 1")
    project.claims("lemma_checks/p/a.py", project.claim("a", "exact(X) <= 2"), top="from helpers import X")
    rerun(project)
    project.write("lemma_checks/p/helpers.py", "X = 3")
    assert rerun(project) == {"a"}


def test_a_file_that_was_missing_is_seen_and_an_unrelated_one_is_not(project):
    top = "try:\n    from ._optional import X\nexcept ImportError:\n    X = 1"
    project.claims("lemma_checks/a.py", project.claim("a", "exact(X) <= 2"), top=top)
    project.claims("lemma_checks/b.py", project.claim("b", "exact(os.path.exists('flag.txt') + 2) <= 2.5"))
    project.claims("lemma_checks/c.py", project.claim("c"), top="import numba")
    rerun(project)
    project.write("lemma_checks/_optional.py", "X = 3")
    project.write("flag.txt", "")
    project.claims("lemma_checks/d.py", project.claim("d"))
    assert rerun(project) == {"a", "b", "d"}


def test_settings_variables_and_the_engine_count(project, monkeypatch):
    project.claims("lemma_checks/a.py", project.claim("a", "exact(int(os.getenv('LEFT', 1))) <= 2"))
    rerun(project)
    for option in (["--seed", "1"], ["--alpha", "1e-3"], ["--budget", "quick"]):
        assert rerun(project, *option) == {"a"}
    assert rerun(project) == set()
    monkeypatch.setenv("LEFT", "3")
    assert rerun(project) == {"a"}
    monkeypatch.setattr(store, "environment_digest", lambda: "another engine")
    assert rerun(project) == {"a"}


def test_errors_and_unseen_inputs_are_never_reused(project):
    project.claims("lemma_checks/a.py", project.claim("raises", first="raise MemoryError"))
    project.claims("lemma_checks/b.py", project.claim("shell"), top="os.system('true')")
    rerun(project)
    assert rerun(project) == {"raises", "shell"}


def test_an_edit_during_the_run_is_not_taken_for_what_ran(project):
    project.write("lemma_checks/_h.py", "X = 1")
    edit = "Path('lemma_checks', '_h.py').write_text('X = 3')"
    project.claims("lemma_checks/a.py", project.claim("a", "exact(X) <= 2", edit), top="from ._h import X")
    rerun(project)
    assert project.field("verdict") == {"a": "supported"}
    rerun(project)
    assert project.field("verdict") == {"a": "refuted"}


def test_a_damaged_store_only_costs_time(project):
    project.claims("lemma_checks/a.py", project.claim("a"))
    rerun(project)
    assert (project.root / "reports/latest/.lemmaprobe_cache/.gitignore").read_text() == "*\n"
    (entry,) = project.root.glob("reports/latest/.lemmaprobe_cache/*/*.json")
    entry.write_bytes(entry.read_bytes()[:40])
    assert rerun(project) == {"a"}


def test_findings_are_reused_with_the_result_until_the_pin_changes(project):
    project.claims("lemma_checks/a.py", project.claim("a"))
    assert project.cli("pin").exit_code == 0
    project.edit("lemma_checks/a.py", "<= 2", "<= 3")
    assert [project.cli("run", "--changed").exit_code for _ in range(2)] == [1, 1]
    assert project.cli("pin").exit_code == 0
    assert project.cli("run", "--changed").exit_code == 0
    assert project.field("reused") == {"a": True}


def test_a_finished_deep_run_is_reused_unless_it_is_to_be_fresh(project):
    project.claims("lemma_checks/a.py", project.claim("a"))
    for option, reused in (([], False), ([], True), (["--fresh"], False)):
        assert project.cli("run", "--budget", "deep", *option).exit_code == 0
        assert project.field("reused") == {"a": reused}


def test_what_was_just_pinned_is_not_replayed_until_it_is_edited(project, monkeypatch):
    project.claims("lemma_checks/a.py", project.claim("a", "exact(1) <= 5"), project.claim("b"))
    assert project.cli("pin").exit_code == 0
    project.edit("lemma_checks/a.py", "<= 5", "<= 6")
    compared, submit = [], LocalPool.submit
    monkeypatch.setattr(
        LocalPool, "submit", lambda pool, task: compared.append(task.id) or submit(pool, task)
    )
    assert rerun(project) == {"a"}
    assert compared == ["a", "a"]


def test_the_costliest_claim_starts_first_once_it_is_known(project):
    log = "os.write(os.open('order', os.O_WRONLY | os.O_APPEND | os.O_CREAT), b'{}')"
    cheap = project.claim("cheap", first=log.format("c"))
    project.claims("a.py", cheap, project.claim("dear", first=log.format("d") + "; sum(range(10**7))"))
    project.claims("warm_up.py", project.claim("warm-up"))
    project.cli("run", "warm_up.py", "a.py", "-j", "1")
    assert (project.root / "order").read_text().startswith("c")
    (project.root / "order").unlink()
    project.cli("run", "a.py", "-j", "1", "--seed", "1")
    assert (project.root / "order").read_text().startswith("d")
