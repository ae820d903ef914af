"""Importing users' files by path, from source, under names that no two folders share.

Such a module has an `__import__` of its own, which looks beside the file first. So `import helpers` means the
nearby helpers, also inside a function. Other modules and `sys.path` are left alone.
"""

import builtins
import os
import re
import sys
import warnings
from collections import UserDict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager
from functools import cache, partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from lemmaprobe.loading.folders import absolute, enclosing_folder
from lemmaprobe.loading.sources import digest_of, is_users, reset_sources, source_of

LOOKED_FOR = "lemmaprobe.looked_for"  # an audit event: a file at this path would have been imported
_PREFIX = "lemmaprobe_claims_"
_ASSIGNED = "__lemmaprobe_assigned__"
NEVER_NEARBY = sys.stdlib_module_names | {"lemmaprobe", "hypothesis", "numpy", "scipy"}
_paths: dict[str, Path] = {}  # by module name
_folders_added: list[str] = []  # to `sys.path`, by the files imported so far
_variables_set: dict[str, str] = {}


def start_afresh() -> None:
    """Forget the users' modules that were imported here, so that they are read again."""
    for name, module in list(sys.modules.items()):
        loader = getattr(module, "__dict__", {}).get("__loader__")
        if name.startswith(_PREFIX) or isinstance(loader, _SourceLoader):
            del sys.modules[name]
    _find_nearby.cache_clear()
    PathFinder.invalidate_caches()
    reset_sources({})
    _folders_added.clear()
    _variables_set.clear()


@contextmanager
def reading_sources() -> Iterator[None]:
    with ExitStack() as stack:
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder)
            stack.callback(sys.meta_path.remove, _Finder)
        yield


@contextmanager
def contained() -> Iterator[None]:
    """What files do to the folder, the variables and `sys.path` holds only while files are imported.

    Workers start from these, and one file must not decide where another's claims start.
    """
    search_path, variables = list(sys.path), dict(os.environ)
    sys.path[:0] = _folders_added
    os.environ.update(_variables_set)
    try:
        with chdir("."), warnings.catch_warnings():
            warnings.filters = [rule for rule in warnings.filters if rule[0] != "error"]  # as in a worker
            yield
    finally:
        _folders_added[:] = [folder for folder in sys.path if folder not in search_path]
        _variables_set.update(os.environ.items() - variables.items())
        sys.path[:] = search_path
        for name in os.environ.keys() - variables.keys():
            del os.environ[name]
        os.environ.update(variables)


@reading_sources()
def import_path(path: Path) -> ModuleType:
    """The module of a file, or the package of a folder."""
    return import_module(_module_name(path))


def module_values(module: ModuleType) -> list[Any]:
    """Every value that was given a name at module level, even if the name was then used again."""
    return [*vars(module).get(_ASSIGNED, ()), *(v for name, v in vars(module).items() if name != _ASSIGNED)]


def without_prefix(text: str) -> str:
    """A message with the made-up package names taken out."""
    return re.sub(_PREFIX + "[0-9a-f]+", "", text)


def modules_called(name: str, folders: Iterable[Path]) -> Iterator[Path]:
    """The packages, files and plain folders of that name, in Python's order."""
    for folder in folders:
        for path in (folder / name / "__init__.py", folder / f"{name}.py"):
            sys.audit(LOOKED_FOR, path)
            if path.is_file():
                yield path
        if (folder / name).is_dir():
            yield folder / name


@cache
def _find_nearby(name: str, importer: Path) -> Path | None:
    """The file or folder that `import name` means in `importer`, or None to leave it to Python."""
    if name in NEVER_NEARBY:
        return None
    root = enclosing_folder(importer)
    if root and name == root.name:
        return root
    near = [folder for folder in importer.parents if folder.is_relative_to(root or importer.parent)]
    for path in modules_called(name, near):
        if path != importer and path.is_file():
            return path
    if name in sys.modules or find_spec(name):
        return None
    return next(modules_called(name, [*near, *([root.parent] if root else []), Path.cwd()]), None)


def _module_name(path: Path) -> str:
    source = path / "__init__.py" if (path / "__init__.py").is_file() else path
    path = source.parent if source.name == "__init__.py" else source
    root = enclosing_folder(path)
    if path.is_dir() and (path == root if root else path in (source, path.parent)):
        name = _PREFIX + digest_of(os.fsencode(path))
    else:
        stem = path.name if path.is_dir() else path.stem
        is_hidden = next(modules_called(stem, [path.parent]), source) != source
        name = f"{_module_name(path.parent)}.{stem.replace('.', '%2E')}{'%' * is_hidden}"
    _paths[name] = source
    return name


def _import_from(
    importer: Path,
    /,
    name: str,
    globals: Any = None,
    locals: Any = None,
    fromlist: Sequence[str] = (),
    level: int = 0,
) -> ModuleType:
    if level > len(importer.parents):
        raise ImportError("attempted relative import beyond the top of the file system")
    if level:
        start, rest = import_path(importer.parents[level - 1]), name
    else:
        top, _, rest = name.partition(".")
        if not top or (nearby := _find_nearby(top, importer)) is None:
            return builtins.__import__(name, globals, locals, fromlist, 0)
        start = import_path(nearby)
    with reading_sources():
        module = builtins.__import__(f"{start.__name__}.{rest}".rstrip("."), fromlist=fromlist)
    return module if fromlist else start


class _SourceLoader(SourceFileLoader):
    """Never uses bytecode, whose check misses an edit of the same size within one second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(source_of(absolute(self.path)), self.path)


class _NearbyLoader(_SourceLoader):
    def exec_module(self, module: ModuleType) -> None:
        namespace = vars(module)
        namespace["__builtins__"] = {**vars(builtins), "__import__": partial(_import_from, Path(self.path))}
        exec(self.get_code(module.__name__), namespace, _Assignments(namespace))


class _Assignments(UserDict[str, Any]):
    """A module's namespace that remembers our objects, so that no claim is lost to a name used twice."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.data = namespace
        namespace[_ASSIGNED] = []

    def __setitem__(self, name: str, value: Any) -> None:
        if type(value).__module__.startswith("lemmaprobe."):
            self.data[_ASSIGNED].append(value)
        self.data[name] = value


class _Finder:
    """Python's own search, with users' files read from source."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: Any = None) -> ModuleSpec | None:
        if source := _paths.get(name):
            if not source.is_dir():
                return spec_from_file_location(name, source, loader=_NearbyLoader(name, str(source)))
            sys.audit(LOOKED_FOR, source / "__init__.py")
            package = ModuleSpec(name, None)
            package.submodule_search_locations = [str(source)]
            return package
        folders = [absolute(folder) for folder in path or sys.path if is_users(os.path.abspath(folder))]
        next(modules_called(name.rpartition(".")[2], folders), None)  # for its audit events
        spec = PathFinder.find_spec(name, path, target)
        if spec and spec.origin and type(spec.loader) is SourceFileLoader and is_users(spec.origin):
            spec.loader = (_NearbyLoader if name.startswith(_PREFIX) else _SourceLoader)(name, spec.origin)
        return spec
