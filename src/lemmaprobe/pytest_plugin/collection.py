"""Collecting claims and running them, in a lone pytest process or in each of xdist's workers."""

import os
from collections.abc import Generator, Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from lemmaprobe.errors import UsageError
from lemmaprobe.formatting import one_line
from lemmaprobe.loading import folders
from lemmaprobe.loading.loader import LoadedClaim, Selection, claims_of, distinct, known_beside, load_module
from lemmaprobe.pytest_plugin.controller import BAD_INPUT
from lemmaprobe.pytest_plugin.messages import Checked, Plan, encode
from lemmaprobe.pytest_plugin.options import output_folder, read_job
from lemmaprobe.report import prepare_reports
from lemmaprobe.report.text import describe_failure, describe_finding
from lemmaprobe.running.pool import LocalPool
from lemmaprobe.running.run import Run
from lemmaprobe.running.store import Store


class ClaimItem(pytest.Item):
    def __init__(self, *, entry: LoadedClaim, collection: "Collection", **arguments: Any) -> None:
        super().__init__(**arguments)
        self.entry, self._collection = entry, collection
        self.checked: Checked | None = None
        self.add_marker("lemmaprobe")

    def runtest(self) -> None:
        self.checked = self._collection.check(self.entry)
        result = self.checked.result
        failures = [] if result.as_expected else [describe_failure(result, self._collection.job.settings)]
        failures += [describe_finding(finding) for finding in self.checked.findings if finding.fails]
        if failures:
            pytest.fail("\n\n".join(failures), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        code = getattr(self.entry.claim.function, "__code__", None)
        return self.path, code.co_firstlineno - 1 if code else 0, f"claim {self.name}"


class ClaimFile(pytest.Module):
    """A file that is imported as `lemmaprobe run` imports it."""

    def __init__(self, *, collection: "Collection", has_tests: bool, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._collection, self._has_tests = collection, has_tests

    def _getobj(self) -> ModuleType:
        return load_module(self.path)

    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        items = self._collection.items(self)
        return (
            [*super().collect(), *items] if self._has_tests or self.session.isinitpath(self.path) else items
        )


class Collection:
    NAME = "lemmaprobe-collection"

    def __init__(self, config: pytest.Config) -> None:
        self._is_broken = False
        self._config = config
        self._offered: list[LoadedClaim] = []
        self._files: list[Path] = []
        self._unsent_plan: str | None = None
        self._pool: LocalPool | None = None

    def claim_file(self, path: Path, parent: pytest.Collector, has_tests: bool) -> ClaimFile:
        return ClaimFile.from_parent(parent, path=path, collection=self, has_tests=has_tests)

    def items(self, module: pytest.Module) -> list[ClaimItem]:
        try:
            entries = claims_of(module.obj, module.path)
        except UsageError as error:
            self._is_broken = True
            raise module.CollectError(BAD_INPUT + one_line(str(error))) from error
        taken = {id(entry.claim) for entry in self._offered if entry.path != module.path}
        self._files.append(module.path)
        self._offered += entries
        return [
            ClaimItem.from_parent(module, name=one_line(entry.claim.id), entry=entry, collection=self)
            for entry in entries
            if id(entry.claim) not in taken
        ]

    def check(self, entry: LoadedClaim) -> Checked:
        """Run the claim in a child process, so that it cannot end the session."""
        assert self._pool
        run = Run([entry], self.job, self._store, reuse=self.job.settings.budget == "deep")
        try:
            while not run.is_finished:
                run.advance(self._pool)
        except BaseException:
            self._pool.close()
            raise
        return Checked(run.results[entry.claim.id], run.findings)

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None, None, None]:
        yield
        try:
            if not self._is_broken:
                self._prepare([item.entry for item in items if isinstance(item, ClaimItem)])
        except UsageError as error:
            self._is_broken = True
            failure = pytest.CollectReport("claims", "failed", BAD_INPUT + one_line(str(error)), [])
            self._config.hook.pytest_collectreport(report=failure)
        if self._is_broken:
            items[:] = [item for item in items if not isinstance(item, ClaimItem)]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if self._unsent_plan:
            vars(report).update(lemmaprobe_plan=self._unsent_plan, lemmaprobe_pid=os.getpid())
            self._unsent_plan = None
        if isinstance(item, ClaimItem) and item.checked and call.when == "call":
            vars(report)["lemmaprobe_checked"] = encode(item.checked)
        return report

    def pytest_unconfigure(self) -> None:
        if self._pool:
            self._pool.close()

    def _prepare(self, chosen: list[LoadedClaim]) -> None:
        offered = distinct(self._offered)
        is_whole = len(chosen) == len(offered) and not (
            self._config.option.keyword or self._config.option.markexpr
        )
        # A folder whose last claim was deleted is still held to its baseline.
        if not chosen and not (is_whole and any(map(folders.enclosing_folder, self._files))):
            return
        self.job = read_job(self._config)
        if not chosen and self.job.reference.baseline is None:
            return
        selection = Selection(chosen, known_beside(offered, chosen))
        if is_whole:
            whole = [list(map(folders.display_name, paths)) for paths in (self._files, self._whole_folders())]
            selection = Selection(chosen, selection.known, *whole)
        if self._config.option.collectonly:
            return
        out = output_folder(self._config)
        prepare_reports(out)
        self._store = Store(out, self.job.settings)
        self._pool = LocalPool(size=1)
        self._unsent_plan = encode(Plan.of(selection))

    def _whole_folders(self) -> list[Path]:
        arguments = (self._config.invocation_params.dir / argument for argument in self._config.args)
        given = [folders.absolute(path) for path in arguments if path.is_dir()]
        candidates = {*filter(folders.enclosing_folder, given), *map(folders.enclosing_folder, self._files)}
        return sorted(folder for folder in candidates if folder and any(map(folder.is_relative_to, given)))
