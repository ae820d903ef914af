import os
import signal

import psutil
import pytest


def test_plain_pytest_under_xdist_gives_the_commands_results(project):
    for paper, bound in (("p", 1.2), ("q", 0.5)):
        project.write(f"lemma_checks/{paper}/__init__.py", "")
        project.write(f"lemma_checks/{paper}/helpers.py", f"C = {bound}")
        top = "from helpers import C\ndef test_function(x): ..."
        project.claims(f"lemma_checks/{paper}/lemma.py", project.sampled(paper, "C * d"), top=top)
    code, output = project.call("pytest", "-n", "2", "--lemmaprobe-budget=quick", "--lemmaprobe-seed=3")
    assert code == 1
    assert "1 failed, 1 passed" in output
    for part in ("The squared norm is small.", "d=1", "left side", "right side"):
        assert part in output
    assert "lemmaprobe run lemma_checks/q/lemma.py q --seed 3 --budget quick" in output
    assert output.count("Reports are in") == 1

    project.cli("run", "--budget", "quick", "--seed", "3", "--out", "command")
    assert project.results() == project.results("command")
    project.call("lemmaprobe", "run", "--budget", "quick", "--seed", "3", "--changed")
    assert project.field("reused") == {"p": True, "q": True}


def test_claims_in_given_files_and_test_files_are_one_item_each(project):
    project.claims("mine.py", project.claim("lemma-1.2/a"), project.claim("other"))
    named_test = project.claim("lemma-1.2/b").replace("def check_", "def test_")
    project.claims(
        "test_more.py", named_test, "def test_plain(): ...", project.claim("lemma-1.2/c", first="os._exit(0)")
    )
    code, output = project.call(
        "pytest", "-v", "mine.py", "test_more.py", "-k", "lemma-1.2 or plain", "--lemmaprobe-out=o"
    )
    assert code == 1
    assert "mine.py::lemma-1.2/a PASSED" in output
    assert "1 failed, 3 passed, 1 deselected in" in output
    assert list(project.field("verdict", "o").values()) == ["supported", "supported", "error"]


def test_it_is_silent_and_light_without_claims(project):
    heavy = "{'numpy', 'scipy', 'msgspec', 'typer', 'lemmaprobe.engine'}"
    project.write("test_plain.py", f"import sys\ndef test_plain(): assert not {heavy} & set(sys.modules)")
    project.write("reports/baseline.json", "another tool's file")
    code, output = project.call("pytest", "-q")
    assert code == 0
    assert "lemmaprobe" not in output
    assert not (project.root / "reports/latest").exists()


def test_nothing_stays_hooked_into_the_users_process(project):
    project.write("conftest.py", "import sys\nsys.addaudithook = None")
    project.claims("lemma_checks/a.py", project.claim("a"))
    hooks = "[*sys.meta_path, builtins.__import__]"
    project.write(
        "test_plain.py", f"import builtins, sys\ndef test(): assert 'lemmaprobe' not in str({hooks})"
    )
    code, output = project.call("pytest")
    assert (code, "2 passed" in output) == (0, True), output


@pytest.mark.parametrize(
    ("name", "text", "arguments", "cause"),
    [
        ("lemma_checks/b.py", "def broken(:", [], "lemma_checks/b.py:1: SyntaxError"),
        (
            "lemma_checks/b.py",
            "from lemmaprobe import claim\nb = claim('a')(print)",
            ["-n", "1"],
            "duplicate id",
        ),
        ("reports/baseline.json", "{", [], "reports/baseline.json"),
        ("unused", "", ["--lemmaprobe-alpha=x"], "--lemmaprobe-alpha"),
    ],
)
def test_bad_input_exits_with_2(project, name, text, arguments, cause):
    project.claims("lemma_checks/a.py", project.claim("a"))
    project.write(name, text)
    code, output = project.call("pytest", *arguments)
    assert code == 2
    assert cause in output
    assert "Traceback" not in output
    assert not (project.root / "reports/latest").exists()


def test_findings_fail_the_item_or_the_session(project):
    project.claims("lemma_checks/a.py", project.claim("a"))
    gone = project.claims("lemma_checks/b.py", project.claim("b"))
    assert project.cli("pin").exit_code == 0
    gone.unlink()
    code, output = project.call("pytest", "-n", "1")
    assert (code, "1 passed" in output) == (1, True)
    assert [finding["claim"] for finding in project.results()["findings"]] == ["b"]
    project.edit("lemma_checks/a.py", "<= 2", "<= 3")
    code, output = project.call("pytest", "lemma_checks/a.py")
    assert (code, "1 failed" in output, "looser" in output) == (1, True, True)


@pytest.mark.parametrize(
    ("kill", "number", "arguments"),
    [
        (os.killpg, signal.SIGINT, []),
        (os.kill, signal.SIGTERM, []),
        (os.kill, signal.SIGTERM, ["-n", "2", "--dist", "loadfile"]),
        (os.killpg, signal.SIGTERM, ["-n", "2", "--dist", "loadfile"]),
    ],
)
def test_a_signal_keeps_what_finished_and_leaves_no_process(project, kill, number, arguments):
    project.claims("lemma_checks/a.py", project.claim("first"), project.gated("second"))
    process = project.start("pytest", *arguments)
    project.wait_for((project.root / "started").exists)
    children = psutil.Process(process.pid).children(recursive=True)
    kill(process.pid, number)
    output, _ = process.communicate()
    assert (process.returncode, "Traceback" in output) == (2, False), output
    assert project.field("verdict") == {"first": "supported"}
    assert project.results()["unfinished"] == ["second"]
    project.wait_for_end(children)
