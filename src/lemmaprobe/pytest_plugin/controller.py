"""Gathering the claims' results and writing the report, once, in the process that the user started."""

import os
import signal
import threading
from contextlib import chdir, suppress
from functools import partial

import pytest

from lemmaprobe.errors import UsageError

BAD_INPUT = "lemmaprobe: "  # starts the text of a collection error that ends the session with 2


class Controller:
    def __init__(self, config: pytest.Config, check_options: bool) -> None:
        self._config = config
        self._plan: str | None = None
        self._checked: list[str] = []
        self._xdist_workers: list[int] = []  # the process ids of those on this machine
        self._had_bad_input = False
        self._summary: list[str] = []
        if check_options:
            from lemmaprobe.formatting import one_line
            from lemmaprobe.pytest_plugin.options import read_job

            try:
                read_job(config)
            except UsageError as error:
                pytest.exit(BAD_INPUT + one_line(str(error)), returncode=2)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self._had_bad_input |= report.failed and str(report.longrepr).startswith(BAD_INPUT)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        pid, node = vars(report).pop("lemmaprobe_pid", None), getattr(report, "node", None)
        if pid and node and node.gateway.spec.popen and not node.gateway.spec.via:
            self._xdist_workers.append(pid)
        if (plan := vars(report).pop("lemmaprobe_plan", None)) and not self._plan:
            self._plan = plan
            self._take_sigterm_for_ctrl_c()
        if checked := vars(report).pop("lemmaprobe_checked", None):
            self._checked.append(checked)

    @pytest.hookimpl(tryfirst=True)  # before xdist waits for its workers
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._plan and not self._config.option.setuponly:
            from lemmaprobe.running.runner import interruptions_deferred

            try:
                with chdir(self._config.invocation_params.dir), interruptions_deferred():
                    regressed = self._write_reports(self._plan)
                if regressed and session.exitstatus == pytest.ExitCode.OK:
                    session.exitstatus = pytest.ExitCode.TESTS_FAILED
            except UsageError as error:
                self._had_bad_input = True
                self._summary.append(str(error))
        if self._had_bad_input:
            session.exitstatus = 2

    @pytest.hookimpl(trylast=True)
    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if self._summary:
            terminalreporter.section("lemmaprobe")
            terminalreporter.line("\n".join(self._summary))

    def _take_sigterm_for_ctrl_c(self) -> None:
        """pytest would die without a report. A handler of the user's own stays."""
        is_main = threading.current_thread() is threading.main_thread()
        if is_main and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            signal.signal(signal.SIGTERM, self._interrupt)
            self._config.add_cleanup(partial(signal.signal, signal.SIGTERM, signal.SIG_DFL))  # type: ignore[arg-type]

    def _interrupt(self, *_: object) -> None:
        for pid in self._xdist_workers:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGINT)
        raise KeyboardInterrupt

    def _write_reports(self, plan: str) -> bool:
        """Returns whether the run as a whole has regressed, which no item shows."""
        from lemmaprobe.formatting import one_line
        from lemmaprobe.pytest_plugin.messages import Checked, Plan, decode
        from lemmaprobe.pytest_plugin.options import output_folder, read_job
        from lemmaprobe.report.terminal import partial_note
        from lemmaprobe.report.text import describe_blame, describe_finding
        from lemmaprobe.running.publish import publish
        from lemmaprobe.running.summary import summarize

        job, out = read_job(self._config), output_folder(self._config)
        selection = decode(plan, Plan).selection()
        checked = {each.result.id: each for each in (decode(text, Checked) for text in self._checked)}
        ids = [entry.claim.id for entry in selection.claims if entry.claim.id in checked]
        findings = [finding for id in ids for finding in checked[id].findings]
        finished = {id: checked[id].result for id in ids}
        results = publish(summarize(selection, job, finished, findings), selection, out, job.reference)

        unshown = [finding for finding in results.findings if not (finding.fails and finding in findings)]
        self._summary += map(describe_finding, unshown)
        self._summary += [one_line(f"{blame.claim}: {describe_blame(blame)}") for blame in results.blame]
        if results.unfinished:
            self._summary.append(f"{len(results.unfinished)} of the claims did not get a verdict.")
        self._summary += filter(None, [partial_note(results)])
        self._summary.append(f"Reports are in {one_line(os.path.relpath(out))}")
        regressed = any(finding.fails for finding in unshown)
        if regressed:
            self._summary.append("FAILED: the claims no longer match the baseline or the paper.")
        return regressed
