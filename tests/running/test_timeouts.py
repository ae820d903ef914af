import signal
import time

import pytest
from hypothesis import strategies as st

from lemmaprobe import claim, exact, mean, verify
from lemmaprobe.running import progress
from lemmaprobe.timeouts import time_limit, user_call

HANGS = {
    "python": "while n == 9: pass",
    "sleeps": "time.sleep(1e6 * (n == 9))",
    "compiled": "sum(range(10**15 * (n == 9)))",
    "catches": "while n == 9:\n        try: time.sleep(100)\n        except Exception: pass",
}


def hanging(id, line):
    header = f'@claim("{id}", given={{"n": st.integers(1, 9)}})\ndef {id}(n):'
    return f"{header}\n    {line}\n    return exact(n) <= 9\n"


def test_a_hang_is_an_error_at_its_instance_and_the_others_go_on(project):
    project.claims("a.py", *(hanging(*each) for each in HANGS.items()), project.claim("fine"))
    assert project.cli("run", "a.py", "--timeout", "1", "-j", "4").exit_code == 1
    assert project.field("verdict") == dict.fromkeys(HANGS, "error") | {"fine": "supported"}
    for id in HANGS:
        assert project.field("witness")[id] == {"n": 9}
        assert "--timeout" in project.field("message")[id]


def test_pytest_and_replay_have_the_limit_too(project):
    project.claims("lemma_checks/a.py", hanging("a", "pass"))
    assert project.cli("pin", "--timeout", "30").exit_code == 0
    project.edit("lemma_checks/a.py", "pass", HANGS["compiled"])
    replayed = project.cli("replay", "a", "--timeout", "1")
    assert (replayed.exit_code, "more than 1 s" in replayed.output) == (1, True)
    assert project.call("pytest", "--lemmaprobe-timeout=1")[0] == 1
    assert project.field("witness") == {"a": {"n": 9}}


def test_verify_ends_a_draw_that_hangs():
    @claim("hangs", given={"d": st.just(3)})
    def hangs(d):
        return mean(lambda rng, n: time.sleep(1e6)) <= exact(d)

    result = verify(hangs, timeout=0.5)
    assert (result.verdict, result.witness) == ("error", {"d": 3})


def test_the_limit_is_for_one_call_and_a_caught_alarm_still_counts(monkeypatch):
    now = [1.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])

    def spend(seconds):
        now[0] += seconds
        signal.raise_signal(signal.SIGALRM)

    def catches():
        with user_call(), pytest.raises(Exception, match="--timeout"):
            spend(101)

    with time_limit(100):
        spend(1000)
        with user_call({}):
            for _ in range(3):
                with user_call():
                    spend(99)
        with pytest.raises(Exception, match="--timeout"):
            catches()


def test_the_hosts_alarm_is_put_back():
    previous = signal.signal(signal.SIGALRM, print)
    timer = signal.setitimer(signal.ITIMER_REAL, 1e5)
    try:
        with time_limit(float("inf")):
            pass
        assert signal.getsignal(signal.SIGALRM) is print
        assert 0 < signal.getitimer(signal.ITIMER_REAL)[0] <= 1e5
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, previous)


def test_progress_names_what_is_running(project, monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
    project.claims("a.py", project.claim("[bold]slow", first="time.sleep(0.3)"))
    assert "; running [bold]slow" in project.cli("run", "a.py").output
