import json
import os
import signal
import socket
from contextlib import suppress

import psutil
import pytest

from lemmaprobe.running import progress

pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(project, tmp_path):
    """A scheduler's address, the scheduler, and a function that starts a worker in another folder."""
    elsewhere, address_file = tmp_path / "elsewhere", tmp_path / "scheduler.json"
    elsewhere.mkdir()
    arguments = [*LOOPBACK, "--port", "0", "--scheduler-file", str(address_file)]
    scheduler = project.start("distributed.cli.dask_scheduler", *arguments, cwd=elsewhere)

    def address():
        with suppress(OSError, ValueError):
            return json.loads(address_file.read_text())["address"]

    def start_worker(*options):
        arguments = [address(), *LOOPBACK, "--nthreads", "1", "--local-directory", str(elsewhere), *options]
        return project.start("distributed.cli.dask_worker", *arguments, cwd=elsewhere)

    return project.wait_for(address), scheduler, start_worker


def test_results_equal_the_local_ones_although_a_worker_is_killed(project, cluster, tmp_path):
    address, _, start_worker = cluster
    project.write("lemma_checks/_scale.py", "C = float(open('constant.txt').read())")
    project.write("constant.txt", "0.5")
    false = project.sampled("false", "C * d")
    project.write("lib/far.py", "")
    late = project.claim("late", first="import far")
    top = "from .._scale import C\nimport sys; sys.path.append('lib')"
    project.claims("lemma_checks/p/a.py", project.gated("gated"), false, late, top=top)
    project.claims(
        "lemma_checks/b.py",
        project.claim("dies", first="os._exit(3)"),
        project.claim("raises", first="[][1]"),
    )
    doomed = start_worker("--no-nanny")
    targets = ["--budget", "deep", "lemma_checks/p", "lemma_checks/b.py"]
    run = project.start("lemmaprobe", "run", *targets, "--dask", address, "--out", "remote")
    project.wait_for((project.root / "started").exists)

    # The worker that takes over finds nothing at the sender's paths.
    moved = [(project.root / name, tmp_path / name) for name in ("lemma_checks", "constant.txt", "lib")]
    for here, away in moved:
        here.rename(away)
    children = psutil.Process(doomed.pid).children()
    doomed.kill()
    project.wait_for_end(children)
    (project.root / "go").touch()
    start_worker()
    output, _ = run.communicate(timeout=300)
    assert (run.returncode, "Traceback" in output) == (1, False), output
    assert project.field("verdict", "remote") == {
        "gated": "supported",
        "false": "refuted",
        "late": "supported",
        "dies": "error",
        "raises": "error",
    }

    for here, away in moved:
        away.rename(here)
    project.cli("run", *targets)
    assert project.results() == project.results("remote")
    project.call("lemmaprobe", "run", *targets, "--out", "remote")
    assert project.field("reused", "remote") == {
        "gated": True,
        "false": True,
        "late": True,
        "dies": False,
        "raises": False,
    }


def test_other_versions_are_refused_and_a_lost_scheduler_is_no_pass(project, cluster, monkeypatch):
    from lemmaprobe.running import cluster_worker

    address, scheduler, start_worker = cluster
    start_worker("--no-nanny")
    project.claims("lemma_checks/a.py", project.claim("first"), project.gated("second"))
    ours = cluster_worker.versions()
    for name, version in (("lemmaprobe", "0.0.0"), ("python", "3.99")):
        monkeypatch.setattr(cluster_worker, "versions", (ours | {name: version}).copy)
        refusal = project.cli("run", "--dask", address)
        assert (refusal.exit_code, f"this side has {version}" in refusal.output) == (2, True)

    run = project.start("lemmaprobe", "run", "--dask", address)
    project.wait_for((project.root / "started").exists)
    project.wait_for(lambda: list(project.root.glob("reports/latest/.lemmaprobe_cache/*/*.json")))
    os.killpg(scheduler.pid, signal.SIGKILL)
    output, _ = run.communicate(timeout=300)
    assert (run.returncode, "Traceback" in output) == (1, False), output
    assert project.results()["unfinished"] == ["second"]


def test_a_hang_on_a_cluster_is_named_and_ended(project, cluster, monkeypatch):
    address, _, start_worker = cluster
    start_worker()
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
    project.claims("a.py", project.claim("stuck", first="sum(range(10**15))"))
    assert "; running stuck" in project.cli("run", "a.py", "--dask", address, "--timeout", "1").output
    assert "--timeout" in project.field("message")["stuck"]


def test_an_unreachable_scheduler_is_one_line(project):
    project.claims("a.py", project.claim("a"))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        code, output = project.call("lemmaprobe", "run", "a.py", "--dask", address)
    assert (code, len(output.splitlines())) == (2, 1)
    assert f"{address}: no Dask scheduler" in output


@pytest.mark.parametrize("address", ["", "nonsense://127.0.0.1:1", "tcp://127.0.0.1:port", "127.0.0.1:70000"])
def test_a_malformed_address_is_refused(project, address):
    project.claims("a.py", project.claim("a"))
    refusal = project.cli("run", "a.py", "--dask", address)
    assert (refusal.exit_code, "--dask takes an address" in refusal.output) == (2, True)
