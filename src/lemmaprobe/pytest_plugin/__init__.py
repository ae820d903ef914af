"""One pytest item per claim.

Every pytest session loads this module. The engine is imported only once a claim or an option has been seen.
"""

import sys
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from lemmaprobe.loading import folders

if TYPE_CHECKING:
    from lemmaprobe.pytest_plugin.collection import Collection

_OPTIONS = {
    "seed": ("N", "one seed gives one result (default: 0)"),
    "budget": ("NAME", "quick, standard or deep (default: standard)"),
    "alpha": ("A", "the chance, per claim, of refuting a true one (default: 1e-6)"),
    "timeout": ("SECONDS", "for one call of a claim's code (default: 60)"),
    "out": ("DIR", f"gets results.json, report.md and index.html (default: {folders.DEFAULT_OUT})"),
    "baseline": ("FILE", "the baseline to compare with (default: reports/baseline.json, if there is one)"),
    "paper": ("TEX", "the paper that the claims' labels refer to"),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("lemmaprobe", "checking claims")
    for name, (metavar, help) in _OPTIONS.items():
        group.addoption(f"--lemmaprobe-{name}", metavar=metavar, help=help)


def pytest_configure(config: pytest.Config) -> None:
    from lemmaprobe.pytest_plugin.controller import Controller

    config.addinivalue_line("markers", "lemmaprobe: a claim")
    if config.args_source == pytest.Config.ArgsSource.INVOCATION_DIR:
        config.args += _claims_above(config)
    if not hasattr(config, "workerinput"):
        given = any(config.getoption(f"lemmaprobe_{name}") is not None for name in _OPTIONS)
        config.pluginmanager.register(Controller(config, check_options=given))


def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # As a package, pytest would import its `__init__.py` a second time, under a name that may be taken.
    return pytest.Dir.from_parent(parent, path=path) if folders.enclosing_folder(path) else None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if parent.session.isinitpath(file_path) or _is_test_file(file_path, parent.config):
        return None  # pytest asks for a module by itself
    if folders.enclosing_folder(file_path) and folders.is_claim_file(file_path):
        return _collection(parent.config).claim_file(file_path, parent, has_tests=False)
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.Module | None:
    has_tests = _is_test_file(module_path, parent.config)
    if folders.enclosing_folder(module_path) or (not has_tests and folders.is_claim_file(module_path)):
        return _collection(parent.config).claim_file(module_path, parent, has_tests)
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(obj: object) -> list[Any] | None:
    """A claim whose function is called `test_...` is still one item."""
    claims = sys.modules.get("lemmaprobe.engine.language.claims")
    return [] if claims and type(obj) is claims.Claim else None


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    is_test_module = type(collector) is pytest.Module
    if is_test_module and report.passed and "lemmaprobe.engine.language.claims" in sys.modules:
        report.result += _collection(collector.config).items(collector)  # type: ignore[arg-type]
    return report


def _claims_above(config: pytest.Config) -> list[str]:
    """The project's claims, if pytest was started in a subfolder that has nothing to collect."""
    start = config.invocation_params.dir
    root = folders.root_above(start)
    if (
        not root
        or root == start
        or folders.enclosing_folder(start)
        or not (root / folders.CLAIMS_FOLDER).is_dir()
    ):
        return []
    has_tests = any(_is_test_file(path, config) for path in start.rglob("*.py"))
    return [] if has_tests else [str(root / folders.CLAIMS_FOLDER)]


def _is_test_file(path: Path, config: pytest.Config) -> bool:
    return path.suffix == ".py" and any(map(path.match, config.getini("python_files")))


def _collection(config: pytest.Config) -> "Collection":
    from lemmaprobe.pytest_plugin.collection import Collection

    if not config.pluginmanager.has_plugin(Collection.NAME):
        config.pluginmanager.register(Collection(config), Collection.NAME)
    return config.pluginmanager.getplugin(Collection.NAME)
