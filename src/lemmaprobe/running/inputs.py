"""Everything of the user's that a claim's result can depend on: code, data files and variables."""

import ast
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from lemmaprobe.loading.folders import absolute
from lemmaprobe.loading.importer import find_nearby
from lemmaprobe.loading.loader import LoadedClaim
from lemmaprobe.loading.watch import WATCH, digest_of, is_users, loaded_user_files

Inputs = dict[str, str]  # digests, by absolute path or by "$VARIABLE"

_LOOKS_UP_BY_NAME = frozenset({"globals", "vars", "locals", "eval", "exec", "__dict__", "modules", "inspect"})
_IMPORTS_BY_NAME = frozenset({"import_module", "__import__", "modules"})
_READS_VARIABLES = frozenset({"environ", "getenv"})
_FILE_NAME = re.compile(r"[^\n\0]{1,250}\.\w{1,8}")


class _Outline(NamedTuple):
    imports: set[tuple[int, str]]  # the number of leading dots, and the dotted name
    names: set[str]
    strings: set[str]
    bodies: list[tuple[str, int, int]]  # of the claims that nothing refers to: name, first and last line


def record(entry: LoadedClaim) -> Inputs | None:
    """The claim's inputs, once it has run. None if some were unseen, or changed in the meantime."""
    if WATCH.search_path != sys.path:  # the claim has changed where imports are looked up
        WATCH.search_path = list(sys.path)
        WATCH.mentioned.clear()
    files = reachable(entry.path)
    if files & WATCH.opaque or any(map(WATCH.has_changed, files)):
        return None
    outlines = [_outline(WATCH.snapshot(file).source) for file in files]
    variables = {
        f"${text}"
        for outline in outlines
        if any(other.names & _READS_VARIABLES for other in outlines)
        for text in outline.strings
        if text.isascii() and text.isidentifier()
    }
    return {name: _digest(name, entry) for name in sorted({*map(str, files), *variables})}


def are_current(inputs: Inputs, entry: LoadedClaim) -> bool:
    unchanged = all(_digest(name, entry) == digest for name, digest in inputs.items())
    return unchanged and all(str(file) in inputs for file in reachable(entry.path))


def reachable(path: Path) -> set[Path]:
    """The file, and what it imports anywhere in its text, names in a string, or was seen to open."""
    found, waiting = {path}, [path]
    while waiting:
        file = waiting.pop()
        fresh = {*_mentioned(file), *WATCH.opened.get(file, ())}
        if _outline(WATCH.snapshot(file).source).names & _IMPORTS_BY_NAME:
            fresh |= loaded_user_files() - WATCH.opaque
        waiting.extend(fresh - found)
        found |= fresh
    return found


def _digest(name: str, entry: LoadedClaim) -> str:
    if name.startswith("$"):
        return digest_of(ascii(os.environ.get(name[1:])).encode())
    snapshot = WATCH.snapshot(Path(name))
    if Path(name) != entry.path or snapshot.source is None or _is_imported_back(entry.path):
        return snapshot.digest
    # The bodies of the file's other claims do not run when this one does.
    lines = snapshot.source.splitlines()
    for function, first, last in reversed(_outline(snapshot.source).bodies):
        if function != getattr(entry.claim.function, "__name__", function):
            del lines[first - 1 : last]
    return digest_of(b"\n".join(lines))


def _is_imported_back(path: Path) -> bool:
    return any(path in _mentioned(file) for file in reachable(path) - {path})


def _mentioned(file: Path) -> set[Path]:
    snapshot = WATCH.snapshot(file)
    if snapshot.source is not None and file not in WATCH.mentioned:
        WATCH.mentioned[file] = set(_resolve(_outline(snapshot.source), file))
    return WATCH.mentioned.get(file, set())


def _resolve(outline: _Outline, file: Path) -> Iterator[Path]:
    for folder in file.parents:
        if (folder / "__init__.py").is_file() and is_users(str(folder / "__init__.py")):
            yield folder / "__init__.py"
    for dots, name in outline.imports:
        parts = name.split(".")
        for start in file.parents[dots - 1 : dots] if dots else _locations(parts.pop(0), file):
            yield from _modules_along(start, parts)
    for text in filter(_FILE_NAME.fullmatch, outline.strings):
        for path in (absolute(file.parent / text), absolute(text)):
            if os.path.isfile(path) and is_users(str(path)):
                yield path


def _locations(name: str, importer: Path) -> list[Path]:
    if name in sys.stdlib_module_names:
        return []
    if nearby := find_nearby(name, importer):
        return [nearby]
    with suppress(ImportError, ValueError):
        if spec := find_spec(name):
            places = spec.submodule_search_locations or ([spec.origin] if spec.origin else [])
            return [absolute(place) for place in places if is_users(os.path.join(place, ""))]
    return []


def _modules_along(start: Path, parts: list[str]) -> Iterator[Path]:
    for depth in range(len(parts) + 1):
        path = start.joinpath(*parts[:depth])
        yield from filter(os.path.isfile, (path / "__init__.py", Path(f"{path}.py") if depth else path))


@cache
def _outline(source: bytes | None) -> _Outline:
    outline = _Outline(set(), set(), set(), [])
    try:
        tree = ast.parse(source or b"")
    except (SyntaxError, ValueError):
        return outline
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                outline.imports.update((0, alias.name) for alias in aliases)
            case ast.ImportFrom(module=module, names=aliases, level=dots):
                outline.imports.update((dots, f"{module or ''}.{a.name}".lstrip(".")) for a in aliases)
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name):
                outline.names.add(name)
            case ast.Constant(value=str(text)):
                outline.strings.add(text)
    for node in [] if outline.names & _LOOKS_UP_BY_NAME else tree.body:
        match node:
            case ast.FunctionDef(decorator_list=[ast.Call(func=ast.Name(id="claim"))], body=[first, *_]):
                signature = [part for field in (node.args, node.returns) if field for part in ast.walk(field)]
                header_end = max([node.lineno, *(getattr(part, "end_lineno", 0) for part in signature)])
                if node.name not in outline.names and first.lineno > header_end and node.end_lineno:
                    outline.bodies.append((node.name, first.lineno, node.end_lineno))
    return outline
