"""What a claim's files say: their docstrings, the source that the claim refers to, and what that assumes.

Names are followed through the user's own modules. Nothing is called.
"""

import ast
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import decode_source
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any, NamedTuple

from lemmaprobe.loading.folders import absolute, display_name, enclosing_folder
from lemmaprobe.loading.loader import LoadedClaim
from lemmaprobe.loading.sources import is_users, source_of
from lemmaprobe.results import Code

_LONGEST = 8000  # characters of one definition: a table of data is cut

Namespace = dict[str, Any]


class _File(NamedTuple):
    lines: list[str]
    tree: ast.Module
    bindings: dict[str, list[ast.stmt]]  # the top-level statements that define or import each name


class _Piece(NamedTuple):
    """A top-level statement, or a method of one."""

    node: ast.stmt
    namespace: Namespace
    name: str


def docstrings_of(entry: LoadedClaim) -> dict[str, str]:
    """Those of its file, and of its folders up to `lemma_checks`. Outside that, of its own folder."""
    top = enclosing_folder(entry.path) or entry.path.parent
    folders = zip(PurePosixPath(entry.file).parents, entry.path.parents, strict=False)
    files = {str(name): folder / "__init__.py" for name, folder in folders if folder.is_relative_to(top)}
    found = {
        name: ast.get_docstring(_file(path).tree) for name, path in (files | {entry.file: entry.path}).items()
    }
    return {name: text for name, text in found.items() if text}


def code_of(entry: LoadedClaim) -> tuple[list[Code], list[str]]:
    """The claim's source with the definitions that it refers to, and the conditions that they assume."""
    waiting = list(_declarations(entry))
    reached: dict[ast.stmt, _Piece] = {}
    methods: list[_Piece] = []
    attributes: set[str] = set()
    code: list[Code] = []
    hypotheses: list[str] = []
    while waiting:
        piece = waiting.pop(0)
        if piece.node not in reached:
            reached[piece.node] = piece
            if piece.node in _file_of(piece.namespace).tree.body:
                code.append(_code(piece))
            if isinstance(piece.node, ast.ClassDef):  # a method counts once something names it
                methods += [_Piece(n, piece.namespace, getattr(n, "name", "")) for n in piece.node.body]
            else:
                attributes |= _mentions(piece.node)[1]
                waiting += _referred_to(piece)
                place = f" (in {piece.name})" if piece.name else ""
                with suppress(RecursionError):  # an expression of hundreds of terms ends the reading
                    hypotheses.extend(text + place for text in _conditions(piece.node, piece.namespace, ()))
        if not waiting:
            unreached = (method for method in methods if method.node not in reached)
            waiting = [m for m in unreached if m.name in attributes or m.name[:2] in ("", "__")]
    return code, list(dict.fromkeys(hypotheses))


def _file(path: Path | None) -> _File:
    with suppress(OSError, SyntaxError, ValueError, RecursionError):
        return _parsed(source_of(path) if path else b"")
    return _parsed(b"")


def _file_of(namespace: Namespace) -> _File:
    name = namespace.get("__file__")
    return _file(absolute(name) if name and is_users(name) else None)


@cache
def _parsed(source: bytes) -> _File:
    text = decode_source(source)
    file = _File(text.split("\n"), ast.parse(text), {})
    for node in file.tree.body:
        for name in dict.fromkeys(_bound_by(node)):
            file.bindings.setdefault(name, []).append(node)
    return file


def _bound_by(statement: ast.stmt) -> Iterator[str]:
    waiting: list[ast.AST] = [statement]  # no recursion: a long sum is a deep tree
    while waiting:
        match node := waiting.pop():
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Name(id=name, ctx=ast.Store()):
                yield name
            case ast.alias():
                yield node.asname or node.name
            case _ if not isinstance(node, ast.comprehension | ast.Lambda):
                waiting += ast.iter_child_nodes(node)


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def _declarations(entry: LoadedClaim) -> Iterator[_Piece]:
    """The statement that gives the id, and the one that holds the body. As a rule they are one."""
    namespace = getattr(sys.modules.get(entry.claim.module), "__dict__", {})
    for node in _file_of(namespace).tree.body:
        if entry.claim.id in _mentions(node)[2]:
            yield _Piece(node, namespace, "")
    function = inspect.unwrap(getattr(entry.claim.function, "func", entry.claim.function))
    if inspect.isfunction(function):
        for node in _file_of(function.__globals__).tree.body:
            if _first_line(node) <= function.__code__.co_firstlineno <= (node.end_lineno or 0):
                yield _Piece(node, function.__globals__, "")


def _code(piece: _Piece) -> Code:
    text = "\n".join(_file_of(piece.namespace).lines[_first_line(piece.node) - 1 : piece.node.end_lineno])
    file = display_name(absolute(piece.namespace["__file__"]))
    return Code(file, piece.name, text if len(text) <= _LONGEST else text[:_LONGEST] + " …")


@cache
def _mentions(statement: ast.stmt) -> tuple[list[tuple[str, str]], set[str], set[object]]:
    """The outer names that it reads, each with its attribute; all attributes; the ids that it declares."""
    nodes = list(ast.walk(statement))
    local = {n.arg for n in nodes if isinstance(n, ast.arg)}
    local |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    names: list[tuple[str, str]] = []
    ids: set[object] = set()
    for node in nodes:
        match node:
            case ast.Attribute(value=ast.Name(id=name)) | ast.Name(id=name) if name not in local:
                names.append((name, getattr(node, "attr", "")))
            case ast.Call(
                func=ast.Name(id="claim") | ast.Attribute(attr="claim"), args=[ast.Constant() as id, *_]
            ):
                ids.add(id.value)
    return list(dict.fromkeys(names)), {n.attr for n in nodes if isinstance(n, ast.Attribute)}, ids


def _referred_to(piece: _Piece) -> Iterator[_Piece]:
    for name, attribute in _mentions(piece.node)[0]:
        value = piece.namespace.get(name)
        if isinstance(value, ModuleType):
            yield from _definitions(attribute, vars(value), ())
        else:
            yield from _definitions(name, piece.namespace, ())


def _definitions(name: str, namespace: Namespace, through: tuple[ast.stmt, ...]) -> Iterator[_Piece]:
    bindings = _file_of(namespace).bindings
    for node in bindings.get(name) or bindings.get("*", []):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            yield _Piece(node, namespace, name)
        elif isinstance(node, ast.ImportFrom) and node not in through and name in namespace:
            original = next((alias.name for alias in node.names if alias.asname == name), name)
            importing = namespace["__builtins__"]["__import__"]  # it finds the module that is loaded already
            with suppress(ImportError):
                module = importing(node.module or "", namespace, None, ["__name__"], node.level)
                yield from _definitions(original, vars(module), (*through, node))


def _conditions(node: ast.AST, namespace: Namespace, guards: tuple[str, ...]) -> Iterator[str]:
    """What `assume`, `reject` and `filter` ask for, under the branches that lead to them."""
    if isinstance(node, ast.Call):
        name = getattr(node.func, "id", "")
        called = getattr(node.func, "attr", None) or getattr(namespace.get(name), "__name__", name)
        if called == "assume" and node.args:
            yield ast.unparse(node.args[0]) + (f", if {' and '.join(guards)}" if guards else "")
        elif called == "reject" and guards:
            yield f"never {' and '.join(guards)}"
        elif called == "filter" and len(node.args) == 1:
            yield f"filter({ast.unparse(node.args[0])})"
    for child in ast.iter_child_nodes(node):
        yield from _conditions(child, namespace, (*guards, *_guard(node, child)))


def _guard(node: ast.AST, child: ast.AST) -> list[str]:
    if isinstance(node, ast.If) and child is not node.test:
        test = ast.unparse(node.test)
        if child in node.orelse:
            return [f"not ({test})"]
        return [f"({test})" if isinstance(node.test, ast.BoolOp) else test]
    if isinstance(node, ast.ExceptHandler):
        return [f"a raised {ast.unparse(node.type) if node.type else 'exception'}"]
    return []
