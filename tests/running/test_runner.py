import os
import signal

import psutil
import pytest


def test_results_do_not_depend_on_workers_order_or_selection(project):
    project.claims("a.py", project.sampled("true"))
    project.claims("b.py", project.sampled("false", "0.5 * d"))
    runs = {"one": ["a.py", "b.py", "-j", "1"], "two": ["b.py", "a.py", "-j", "2"], "alone": ["b.py"]}
    for out, arguments in runs.items():
        assert project.cli("run", *arguments, "--budget", "quick", "--out", out).exit_code == 1
    one, two, alone = (project.results(out)["claims"] for out in runs)
    assert [claim["verdict"] for claim in one] == ["supported", "refuted"]
    assert one == two[::-1]
    assert alone == one[1:]


def test_a_claim_that_kills_its_worker_is_an_error_and_the_others_go_on(project):
    deaths = {
        "exit": "os._exit(0)",
        "crash": "import faulthandler; faulthandler.disable(); os.kill(os.getpid(), 11)",
        "quit": "raise SystemExit(0)",
        "interrupt": "raise KeyboardInterrupt",
    }
    project.claims(
        "a.py", *(project.claim(id, first=line) for id, line in deaths.items()), project.claim("fine")
    )
    assert project.cli("run", "a.py", "-j", "1").exit_code == 1
    assert project.field("verdict") == dict.fromkeys(deaths, "error") | {"fine": "supported"}
    assert "SIGSEGV" in project.field("message")["crash"]


def test_steps_that_were_not_selected_are_listed(project):
    wrong = project.claim("step/wrong", arguments="expect='refuted'")
    main = project.claim("main", arguments="uses=['step']")
    project.claims("lemma_checks/a.py", project.claim("step"), project.claim("step/more"), wrong, main)
    assert project.cli("run", "main").exit_code == 0
    assert project.results()["not_run"] == ["step", "step/more"]
    assert project.cli("list", "step/wrong").output.split() == ["step/wrong", "refuted", "lemma_checks/a.py"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["--alpha", "2"],
        ["--alpha", "nan"],
        ["--timeout", "0"],
        ["--timeout", "nan"],
        ["--out", "a.py"],
        ["--baseline", "none.json"],
        ["b"],
    ],
)
def test_a_wrong_call_is_one_line_and_runs_nothing(project, arguments):
    project.claims("a.py", project.claim("a"))
    outcome = project.cli("run", "a.py", *arguments)
    assert (outcome.exit_code, len(outcome.output.splitlines())) == (2, 1)
    assert not (project.root / "reports").exists()


def start_until_gate(project, *arguments):
    project.claims(
        "lemma_checks/a.py", project.claim("first"), project.gated("second"), project.claim("third")
    )
    process = project.start("lemmaprobe", "run", "-j", "1", *arguments)
    project.wait_for((project.root / "started").exists)
    return process, psutil.Process(process.pid).children(recursive=True)


@pytest.mark.parametrize(("number", "budget"), [(signal.SIGINT, "deep"), (signal.SIGTERM, "quick")])
def test_an_interrupted_run_keeps_what_finished_and_goes_on(project, number, budget):
    process, workers = start_until_gate(project, "--budget", budget)
    os.killpg(process.pid, number)
    output, _ = process.communicate()
    assert process.returncode == 1
    assert "Traceback" not in output
    project.wait_for_end(workers)
    assert project.field("verdict") == {"first": "supported"}
    assert project.results()["unfinished"] == ["second", "third"]

    (project.root / "go").touch()
    resume = [] if budget == "deep" else ["--changed"]
    assert project.call("lemmaprobe", "run", "--budget", budget, *resume)[0] == 0
    assert project.field("reused") == {"first": True, "second": False, "third": False}


@pytest.mark.parametrize("victim", [0, 1], ids=["worker", "fork"])
def test_a_worker_killed_from_outside_is_no_pass(project, victim):
    process, workers = start_until_gate(project)
    workers[victim].kill()
    process.communicate()
    assert process.returncode == 1
    assert project.field("verdict") == {"first": "supported", "second": "error", "third": "supported"}


def test_workers_end_with_a_killed_controller(project):
    process, workers = start_until_gate(project)
    process.kill()
    assert workers
    project.wait_for_end(workers)


def test_a_local_run_has_one_blas_thread_and_no_dask(project):
    first = (
        "import sys, threadpoolctl; threads = max(p['num_threads'] for p in threadpoolctl.threadpool_info())"
    )
    dask = "len({'dask', 'distributed'} & set(sys.modules))"
    project.claims("a.py", project.claim("a", f"exact(threads + {dask}) <= 1.5", first))
    assert project.call("lemmaprobe", "run", "a.py")[0] == 0
