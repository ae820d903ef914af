"""The user's code that ran for one claim, as syntax trees with their scopes."""

import ast
import io
import sys
import tokenize
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.util import decode_source
from itertools import accumulate
from pathlib import Path
from types import FrameType
from typing import Any

from lemmaprobe.loading.sources import is_users, source_of

Lines = dict[str, set[int]]  # by file
Function = ast.FunctionDef | ast.Lambda


@contextmanager
def noting_lines(lines: Lines) -> Iterator[None]:
    def trace(frame: FrameType, event: str, _: Any) -> Any:
        if not is_users(name := frame.f_code.co_filename):
            return None
        if event == "line":
            lines.setdefault(name, set()).add(frame.f_lineno)
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(earlier)


class File:
    def __init__(self, path: Path) -> None:
        self.path, source = path, source_of(path)
        self._encoding = tokenize.detect_encoding(io.BytesIO(source).readline)[0]
        self._text = decode_source(source).encode()  # the parser counts columns in UTF-8
        self._starts = [0, *accumulate(map(len, self._text.splitlines(keepends=True)))]
        self.tree = ast.parse(self._text.decode())

    def text(self, node: ast.expr) -> str:
        start, end = self._span(node)
        return self._text[start:end].decode()

    def around(self, part: ast.expr, whole: ast.expr) -> tuple[str, str]:
        """The text of `whole` before and after that of `part`."""
        (start, end), (first, last) = self._span(part), self._span(whole)
        return self._text[first:start].decode(), self._text[end:last].decode()

    def source_with(self, node: ast.expr, text: str) -> bytes:
        start, end = self._span(node)
        lines = "\n" * (self._text.count(b"\n", start, end) - text.count("\n"))  # so that later ones stay
        return f"{self._text[:start].decode()}({text}{lines}){self._text[end:].decode()}".encode(
            self._encoding
        )

    def _span(self, node: Any) -> tuple[int, int]:
        start = self._starts[node.lineno - 1] + node.col_offset
        return start, self._starts[node.end_lineno - 1] + node.end_col_offset


@dataclass(eq=False)
class Scope:
    """A module or a function, with those of its statements that ran."""

    file: File
    function: Function | None = None
    parent: "Scope | None" = None
    values: defaultdict[str, list[ast.expr]] = field(default_factory=lambda: defaultdict(list))
    increments: defaultdict[str, list[ast.AugAssign]] = field(default_factory=lambda: defaultdict(list))
    results: list[ast.expr] = field(default_factory=list)
    calls: list[ast.Call] = field(default_factory=list)
    rejections: list[ast.expr] = field(default_factory=list)  # the tests of `if ...: reject()`


def called(node: ast.AST) -> str:
    """The last name of what a call calls: `sqrt` for `np.sqrt(x)`."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


class Program:
    def __init__(self, imported: Lines, ran: Lines) -> None:
        """The lines that the import ran, and those that the body and its draws ran."""
        self.modules: list[Scope] = []
        self.functions: dict[Function, Scope] = {}
        self.aliases: dict[str, str] = {}  # from `import ... as`
        for name in filter(lambda name: name.endswith(".py"), imported | ran):
            self._lines = ran.get(name, set())
            self.modules.append(module := Scope(File(Path(name))))
            self._read(module.file.tree, module)

    def named(self, name: str) -> list[Scope]:
        return [scope for node, scope in self.functions.items() if getattr(node, "name", None) == name]

    def _ran(self, node: Any) -> bool:
        return not self._lines.isdisjoint(range(node.lineno, node.end_lineno + 1))

    def _read(self, node: ast.AST, scope: Scope) -> None:
        if isinstance(node, Function):
            self._read_function(node, scope)
            return
        if isinstance(node, ast.stmt) and scope.function and not self._ran(node):
            return
        match node:
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    _bind(target, value, scope)
            case (
                ast.AnnAssign(target=target, value=ast.expr() as value)
                | ast.NamedExpr(target=target, value=value)
            ):
                _bind(target, value, scope)
            case ast.For(target=target, iter=value) | ast.comprehension(target=target, iter=value):
                _bind(target, value, scope)
            case ast.AugAssign(target=ast.Name(id=name)):
                scope.increments[name].append(node)
            case ast.Return(value=ast.expr() as value) | ast.Yield(value=ast.expr() as value):
                scope.results.append(value)
            case ast.Call(
                func=ast.Attribute(value=ast.Name(id=name), attr="append" | "extend"), args=[value]
            ):
                scope.values[name].append(value)
            case ast.Call():
                scope.calls.append(node)
            case ast.If(test=test, body=[ast.Expr(value=call)]) if called(call) == "reject":
                scope.rejections.append(test)
            case ast.alias(name=name, asname=str(alias)):
                self.aliases[alias] = name
        for child in ast.iter_child_nodes(node):
            self._read(child, scope)

    def _read_function(self, node: Function, parent: Scope) -> None:
        body = [node.body] if isinstance(node, ast.Lambda) else node.body
        if any(map(self._ran, body)):
            scope = self.functions[node] = Scope(parent.file, node, parent)
            scope.results += [part for part in body if isinstance(part, ast.expr)]
            for part in body:
                self._read(part, scope)


def _bind(target: ast.expr, value: ast.expr, scope: Scope) -> None:
    match target, value:
        case ast.Tuple(elts=names), ast.Tuple(elts=values) if len(names) == len(values):
            for name, each in zip(names, values, strict=True):
                _bind(name, each, scope)
        case ast.Tuple(elts=names), _:
            for name in names:
                _bind(name, value, scope)
        case ast.Name(id=variable) | ast.Subscript(value=ast.Name(id=variable)), _:
            scope.values[variable].append(value)
