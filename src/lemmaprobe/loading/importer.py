"""Importing users' files by path, from source, under names that no two folders share.

Each such module gets its own `__import__`, which looks beside the file first. So `import helpers` means the
nearby helpers, also inside a function and whatever else has been loaded, and `sys.path` is left alone.
"""

import builtins
import os
import re
import sys
from collections import UserDict
from collections.abc import Iterable, Sequence
from functools import cache, partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from lemmaprobe.loading.folders import absolute, enclosing_folder
from lemmaprobe.loading.watch import WATCH, digest_of, is_users

_PREFIX = "lemmaprobe_claims_"
_ASSIGNED = "__lemmaprobe_assigned__"
_NEVER_NEARBY = sys.stdlib_module_names | {"lemmaprobe", "hypothesis", "numpy", "scipy"}


def start_afresh() -> None:
    """Forget the users' modules that were imported here, so that they are read again."""
    for name, module in list(sys.modules.items()):
        loader = getattr(module, "__dict__", {}).get("__loader__")
        if name.startswith(_PREFIX) or isinstance(loader, _SourceLoader):
            del sys.modules[name]
    find_nearby.cache_clear()
    PathFinder.invalidate_caches()
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder)
    WATCH.start()


def import_path(path: Path) -> ModuleType:
    """The module of a file, or the package of a folder."""
    if not WATCH.started:
        start_afresh()
    if path.name == "__init__.py":
        path = path.parent
    is_folder = path.is_dir()
    if is_folder and not _is_subpackage(path):
        return _import_once(_PREFIX + digest_of(os.fsencode(path)), path, None)
    parent = import_path(path.parent)
    hidden_by_package = not is_folder and (path.with_suffix("") / "__init__.py").is_file()
    stem = path.name if is_folder or hidden_by_package else path.stem
    return _import_once(f"{parent.__name__}.{stem.replace('.', '%2E')}", path, parent)


def module_values(module: ModuleType) -> list[Any]:
    """Every value that was given a name at module level, even if the name was then used again."""
    return [*vars(module).get(_ASSIGNED, ()), *(v for name, v in vars(module).items() if name != _ASSIGNED)]


def without_prefix(text: str) -> str:
    """A message with the made-up package names taken out."""
    return re.sub(_PREFIX + "[0-9a-f]+", "", text)


@cache
def find_nearby(name: str, importer: Path) -> Path | None:
    """The file or folder that `import name` means in `importer`, or None to leave it to Python."""
    if name in _NEVER_NEARBY:
        return None
    root = enclosing_folder(importer)
    if root and name == root.name:
        return root
    near = [folder for folder in importer.parents if folder.is_relative_to(root or importer.parent)]
    for path in _candidates(name, near):
        if path != importer and (path.is_file() or (path / "__init__.py").is_file()):
            return path
    if name in sys.modules or find_spec(name):
        return None
    project = [root.parent, Path.cwd()] if root else [Path.cwd()]
    return next((path for path in _candidates(name, near + project) if path.exists()), None)


def _candidates(name: str, folders: Iterable[Path]) -> Iterable[Path]:
    for folder in folders:
        if (folder / name / "__init__.py").is_file():
            yield folder / name
        yield folder / f"{name}.py"
        if (folder / name).is_dir():
            yield folder / name


def _is_subpackage(folder: Path) -> bool:
    if root := enclosing_folder(folder):
        return folder != root
    return folder != folder.parent and (folder / "__init__.py").is_file()


def _import_once(name: str, path: Path, parent: ModuleType | None) -> ModuleType:
    if name in sys.modules:
        return sys.modules[name]
    source = path / "__init__.py" if path.is_dir() else path
    if source.is_file() or source == path:
        spec = spec_from_file_location(name, source, loader=_NearbyLoader(name, str(source)))
    else:
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(path)]
    assert spec
    module = module_from_spec(spec)
    sys.modules[name] = module
    try:
        if isinstance(spec.loader, _NearbyLoader):
            spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    if parent:
        setattr(parent, name.rpartition(".")[2], module)
    return module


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
        if not top or (nearby := find_nearby(top, importer)) is None:
            return builtins.__import__(name, globals, locals, fromlist, 0)
        start = import_path(nearby)
    module = builtins.__import__(f"{start.__name__}.{rest}".rstrip("."), fromlist=fromlist)
    return module if fromlist else start


class _SourceLoader(SourceFileLoader):
    """Never uses bytecode, whose check misses an edit of the same size within one second."""

    def get_code(self, fullname: str) -> CodeType:
        WATCH.snapshot(absolute(self.path))
        return self.source_to_code(self.get_data(self.path), self.path)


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
        if WATCH.paused and not name.startswith(_PREFIX):
            return None
        spec = PathFinder.find_spec(name, path, target)
        if spec and spec.origin and type(spec.loader) is SourceFileLoader and is_users(spec.origin):
            spec.loader = (_NearbyLoader if name.startswith(_PREFIX) else _SourceLoader)(name, spec.origin)
        return spec
