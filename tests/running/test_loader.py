import pytest

from lemmaprobe.errors import UsageError
from lemmaprobe.loading.loader import select


def ids(*targets):
    return [entry.claim.id for entry in select(list(targets)).claims]


def returned(*targets):
    return {entry.claim.id: entry.claim.function() for entry in select(list(targets)).claims}


@pytest.fixture
def suite(project):
    project.claims(
        "lemma_checks/p/a.py", *map(project.claim, ["lemma-4.3", "lemma-4.3/stable", "lemma-4.31"])
    )
    project.claims("lemma_checks/q/thm-1.2.py", project.claim("thm", arguments="uses=['lemma-4.3']"))


@pytest.mark.usefixtures("suite")
@pytest.mark.parametrize(
    ("targets", "expected"),
    [
        ([], ["lemma-4.3", "lemma-4.3/stable", "lemma-4.31", "thm"]),
        (["lemma-4.3"], ["lemma-4.3", "lemma-4.3/stable"]),
        (["lemma_checks/q"], ["thm"]),
        (["lemma_checks/q/thm-1.2.py", "lemma_checks/q/../q"], ["thm"]),
        (["lemma_checks/p", "lemma-4.31"], ["lemma-4.31"]),
    ],
)
def test_targets(targets, expected):
    assert ids(*targets) == expected


@pytest.mark.usefixtures("suite")
def test_only_files_taken_without_ids_are_whole():
    whole, narrowed = select(["lemma_checks/q"]), select(["lemma_checks/q", "thm"])
    assert (whole.whole_files, whole.whole_folders) == (["lemma_checks/q/thm-1.2.py"], ["lemma_checks/q"])
    assert (narrowed.whole_files, narrowed.whole_folders) == ([], [])
    assert len(narrowed.known) == 4


@pytest.mark.usefixtures("suite")
@pytest.mark.parametrize(
    ("targets", "cause"),
    [
        (["lemma-4.4"], "did you mean 'lemma-4.3'"),
        (["thm", "other"], "'other'"),
        (["lemma_checks/p", "thm"], "'thm'"),
        (["missing.py"], "missing.py: no such file"),
        ([""], "''"),
    ],
)
def test_a_target_that_matches_nothing_is_refused(targets, cause):
    with pytest.raises(UsageError, match=cause):
        select(targets)


def test_an_empty_claims_folder_does_not_fall_back_on_the_papers(project):
    project.write("lemma_checks/_helper.py", "")
    with pytest.raises(UsageError, match="lemma_checks: holds no claims"):
        select([])


@pytest.mark.parametrize(
    ("top", "message"),
    [
        ("def broken(:", r"^lemma_checks/a.py:5: SyntaxError"),
        ("import no_such_library", r"^lemma_checks/a.py:5: ModuleNotFoundError.*no_such_library"),
        (
            "from . import _bad",
            r"^lemma_checks/_bad.py:1: ValueError: two lines \(imported by lemma_checks/a.py",
        ),
        ("raise SystemExit(0)", r"^lemma_checks/a.py:5: SystemExit"),
    ],
)
def test_a_broken_file_is_named_in_one_line(project, top, message):
    project.write("lemma_checks/_bad.py", r"raise ValueError('two\nlines')")
    project.claims("lemma_checks/a.py", project.claim("a"), top=top)
    with pytest.raises(UsageError, match=message):
        select([])


def test_duplicate_ids(project):
    project.claims("twice.py", project.claim("a"), project.claim("a"))
    project.claims("lemma_checks/a.py", project.claim("a"))
    project.claims("lemma_checks/b.py", project.claim("a"))
    with pytest.raises(UsageError, match="'a' is defined twice"):
        select(["twice.py"])
    with pytest.raises(UsageError, match=r"b.py: duplicate id.*lemma_checks/a.py"):
        select(["lemma_checks/a.py"])


def test_uses_is_resolved_beside_a_file_without_running_scripts(project):
    project.write("script.py", "open('ran', 'w')  # run lemmaprobe to check this claim")
    project.write("simulate.py", "import lemmaprobe\nopen('ran', 'w')")
    project.claims("step.py", project.claim("step/one"))
    project.claims("draft.py", project.claim("main"))
    project.claims("main.py", project.claim("main", arguments="uses=['step']"))
    assert ids("main.py") == ["main"]
    assert not (project.root / "ran").exists()
    project.edit("main.py", "'step'", "'gone'")
    with pytest.raises(UsageError, match=r"main.py: 'main' uses an unknown id, 'gone'"):
        select(["main.py"])


def test_no_claim_is_lost_or_counted_twice(project):
    project.claims("lemma_checks/_make.py", top="def make(id): return claim(id)(lambda: exact(1) <= 2)")
    project.claims("lemma_checks/z.py", project.claim("z"))
    project.claims("lemma_checks/conftest.py", top="raise RuntimeError")
    project.claims(
        "lemma_checks/a.py",
        top="""
        from ._make import make
        from .z import check_z
        made = [make(f"made/{k}") for k in range(2)]
        for k in range(2):
            @claim(f"loop/{k}")
            def same_name(): ...
        """,
    )
    files = {entry.claim.id: entry.path.name for entry in select([]).claims}
    assert files == dict.fromkeys(["made/0", "made/1", "loop/0", "loop/1"], "a.py") | {"z": "z.py"}


@pytest.mark.parametrize("root", ["lemma_checks", "checks"])
@pytest.mark.parametrize("has_init", [False, True])
def test_helpers_of_the_same_name_do_not_mix(project, root, has_init):
    project.write(f"{root}/_common.py", "Y = 'y'")
    for paper in "pq":
        if has_init:
            project.write(f"{root}/{paper}/__init__.py", "")
        for helper in ("helpers", "_laws", "late"):
            project.write(f"{root}/{paper}/{helper}.py", f"X = '{paper}'")
        project.claims(
            f"{root}/{paper}/lemma.py",
            project.claim(paper, "helpers.X + X + late.X + Y", first="import late"),
            top="import helpers\nfrom ._laws import X\nfrom .._common import Y",
        )
    assert returned(root) == {"p": "pppy", "q": "qqqy"}


def test_imports_from_the_project_and_by_the_folders_name(project):
    project.write("model/core.py", "X = 1")
    project.write("lemma_checks/p/_laws.py", "X = 2")
    top = "import model.core\nfrom lemma_checks.p._laws import X"
    project.claims("lemma_checks/p/a.py", project.claim("a", "model.core.X + X"), top=top)
    assert returned() == {"a": 3}


def test_an_edit_of_the_same_size_and_time_is_seen(project):
    project.write("lib/far.py", "X = 100")
    project.write("lemma_checks/_near.py", "X = 10")
    top = "import sys; sys.path.append('lib')\nimport far\nfrom . import _near"
    project.claims("lemma_checks/a.py", project.claim("a", "far.X + _near.X + 1"), top=top)
    assert returned() == {"a": 111}
    project.edit("lib/far.py", "100", "200")
    project.edit("lemma_checks/_near.py", "10", "20")
    project.edit("lemma_checks/a.py", "+ 1", "+ 2")
    assert returned() == {"a": 222}


def test_a_file_and_a_folder_of_one_name_are_both_read(project):
    project.claims("lemma_checks/lemma.py", project.claim("file"))
    project.claims("lemma_checks/lemma/step.py", project.claim("folder"))
    assert ids() == ["folder", "file"]
