"""What a result depends on: the files that its task was seen to read, and what their code names."""

import ast
import os
import re
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lemmaprobe.loading.folders import absolute
from lemmaprobe.loading.loader import LoadedClaim
from lemmaprobe.loading.sources import digest_at, digest_of, is_users, source_of

Inputs = dict[str, str]  # digests, by absolute path or by "$VARIABLE"; empty for what does not exist

_LOOKS_UP_BY_NAME = frozenset({"globals", "vars", "locals", "eval", "exec", "__dict__", "modules", "inspect"})
_READS_VARIABLES = frozenset({"environ", "getenv"})
_FILE_NAME = re.compile(r"[^\n\0]{1,250}\.\w{1,8}")


class Outline(NamedTuple):
    imports: set[tuple[int, str]]  # the number of leading dots, and the first name after them
    names: set[str]
    strings: set[str]
    bodies: list[tuple[str, int, int]]  # of the claims: name, first and last line


def record(seen: Inputs, entry: LoadedClaim) -> Inputs | None:
    """The inputs of a task that has seen these, or None if it ran other code than was read here."""
    names = [name for name in seen if not name.startswith("$")]
    outlines = _outlines(names)
    if any(outline.names & _READS_VARIABLES for outline in outlines.values()):
        names += [
            f"${text}" for outline in outlines.values() for text in outline.strings if text.isidentifier()
        ]
    if any(digest_at(file) != seen[str(file)] for file in outlines):
        return None
    inputs = current([*names, *(str(path) for file in outlines for path in files_named_in(file))], entry)
    return inputs | {name: seen.get(name, "") for name in names if name != str(entry.path)}


def current(names: Collection[str], entry: LoadedClaim) -> Inputs:
    """The bodies of the file's other claims do not count, unless something may call them."""
    outlines = _outlines([str(entry.path), *names])
    mentioned = {word for outline in outlines.values() for word in outline.names | outline.strings}
    mentioned.add(getattr(entry.claim.function, "__name__", ""))
    lines = source_of(entry.path).splitlines()
    if not any(outline.names & _LOOKS_UP_BY_NAME for outline in outlines.values()):
        for function, first, last in reversed(outlines[entry.path].bodies):
            if function not in mentioned:
                del lines[first - 1 : last]
    return {name: _digest(name) for name in names} | {str(entry.path): digest_of(b"\n".join(lines))}


def files_named_in(file: Path) -> list[Path]:
    """Compiled code may open these unseen."""
    texts = filter(_FILE_NAME.fullmatch, outline_of(source_of(file)).strings)
    paths = (path for text in texts for path in (absolute(file.parent / text), absolute(text)))
    return [path for path in paths if is_users(str(path))]


def _digest(name: str) -> str:
    if not name.startswith("$"):
        return digest_at(Path(name))
    return digest_of(os.environ[name[1:]].encode(errors="replace")) if name[1:] in os.environ else ""


def _outlines(names: Iterable[str]) -> dict[Path, Outline]:
    files = (Path(name) for name in names if name.endswith(".py"))
    return {file: outline_of(source_of(file)) for file in files if digest_at(file)}


@cache
def outline_of(source: bytes) -> Outline:
    outline = Outline(set(), set(), set(), [])
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return outline
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                outline.imports.update((0, alias.name.split(".")[0]) for alias in aliases)
            case ast.ImportFrom(module=module, names=aliases, level=dots):
                outline.imports.update((dots, (module or alias.name).split(".")[0]) for alias in aliases)
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name):
                outline.names.add(name)
            case ast.Constant(value=str(text)):
                outline.strings.add(text)
    for node in tree.body:
        match node:
            case ast.FunctionDef(decorator_list=[ast.Call(func=ast.Name(id="claim"))], body=[first, *_]):
                signature = [part for field in (node.args, node.returns) if field for part in ast.walk(field)]
                header_end = max([node.lineno, *(getattr(part, "end_lineno", 0) for part in signature)])
                if first.lineno > header_end and node.end_lineno:
                    outline.bodies.append((node.name, first.lineno, node.end_lineno))
    return outline
