"""The ways in which a proof goes wrong, as edits of source text. Their values say which are stronger."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Literal, NamedTuple

from lemmaprobe.mutation.program import File, called
from lemmaprobe.mutation.slicing import EXTREMES, LOGARITHMS, ROOTS, Site, Slicer, parts_of

Target = Literal["bound", "subject", "hypothesis"]

_MOST_OF_SUBJECT = 12  # a side with more edits is a computation, and no formula
_ATOMS = ast.Name | ast.Constant | ast.Call | ast.Attribute | ast.Subscript
_SUMS, _PRODUCTS = ast.Add | ast.Sub, ast.Mult | ast.Div


@dataclass(frozen=True)
class Edit:
    site: Site
    target: Target
    words: str
    spellings: tuple[str, ...]  # of the whole expression afterwards; a later one if the first raises
    scales: bool  # it changes a value by a bounded factor at most
    number: int = 0  # among the claim's edits with the same words

    @property
    def before(self) -> str:
        return _on_one_line(self.site.scope.file.text(self.site.node))


class _Change(NamedTuple):
    node: ast.expr
    words: str
    texts: tuple[str, ...]
    scales: bool = False


def edits_of(slicer: Slicer) -> list[Edit]:
    """Those nearest to a comparison first, but whole bounds last: of two alike, the first is kept."""
    near: list[Edit] = []
    whole: list[Edit] = []
    for subject, bound, name in slicer.comparisons():
        near += [edit for site in bound for edit in _edits(site, "bound")]
        whole += _made(bound[0], "bound", _Writer(bound[0].scope.file).scaled(bound[0].node, name))
        others = [edit for site in subject for edit in _edits(site, "subject") if not edit.scales]
        near += others if len(others) <= _MOST_OF_SUBJECT else []
    hypotheses = [
        edit
        for site in slicer.hypotheses()
        for edit in _made(site, "hypothesis", _Writer(site.scope.file).relaxed(site))
    ]
    distinct: dict[object, Edit] = {}
    for edit in sorted([*hypotheses, *near, *whole], key=lambda edit: edit.target == "subject"):
        distinct.setdefault((edit.site.node, edit.spellings), edit)
    numbers = defaultdict[str, Iterator[int]](partial(count, 1))
    return [replace(edit, number=next(numbers[edit.words])) for edit in distinct.values()]


def _edits(site: Site, target: Target) -> list[Edit]:
    writer = _Writer(site.scope.file)
    changes = [change for part in parts_of(site.node) for change in writer.changes(part)]
    return _made(site, target, [*changes, *writer.as_a_whole(site, target)])


def _made(site: Site, target: Target, changes: Iterable[_Change]) -> list[Edit]:
    def spelled(change: _Change) -> tuple[str, ...]:
        before, after = site.scope.file.around(change.node, site.node)
        return tuple(_on_one_line(_joined(before, text, after)) for text in change.texts)

    return [Edit(site, target, change.words, spelled(change), change.scales) for change in changes]


def _tree(text: str) -> ast.expr:
    return ast.parse(f"({text}\n)", mode="eval").body


def _on_one_line(text: str) -> str:
    return ast.unparse(_tree(text)) if "\n" in text else text


def _joined(before: str, text: str, after: str) -> str:
    """With the text in brackets only if it needs them."""
    safe, plainer = f"{before}({text}){after}", [before + text + after]
    if before.endswith("(") and after.startswith(")"):
        plainer.insert(0, before[:-1] + text + after[1:])
    for candidate in plainer:
        with suppress(SyntaxError):
            if ast.dump(_tree(candidate)) == ast.dump(_tree(safe)):
                return candidate
    return safe


def _number(node: ast.expr) -> float | None:
    match node:
        case ast.Constant(value=int(value) | float(value)) if not isinstance(value, bool):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(value) | float(value))):
            return -value
    return None


def _written(number: float) -> str:
    return repr(int(number) if abs(number) < 1e15 and number == int(number) else number)


def _chain(node: ast.expr, operator: type) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, operator):
        return [*_chain(node.left, operator), node.right]
    return [node]


class _Writer:
    def __init__(self, file: File) -> None:
        self._text = file.text
        self._summed: set[ast.expr] = set()  # the beginnings of longer sums

    def _name(self, node: ast.expr) -> str:
        return f"`{_on_one_line(self._text(node))}`"

    def _atom(self, node: ast.expr) -> str:
        return self._text(node) if isinstance(node, _ATOMS) else f"({self._text(node)})"

    def changes(self, node: ast.expr) -> Iterator[_Change]:
        match node:
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                yield from self._of_sum(node)
            case ast.BinOp(op=ast.Mult() | ast.Div()):
                yield from self._of_product(node)
            case ast.BinOp(left=base, op=ast.Pow(), right=exponent):
                yield from self._of_power(node, base, exponent)
            case ast.Call(args=[base, exponent]) if called(node) in ("pow", "power"):
                yield from self._of_power(node, base, exponent)
            case ast.Call():
                yield from self._of_call(node)

    def _of_sum(self, node: ast.BinOp) -> Iterator[_Change]:
        left, right = node.left, node.right
        if not isinstance(getattr(left, "op", None), _SUMS):
            rest = _joined("-", self._text(right), "") if isinstance(node.op, ast.Sub) else self._text(right)
            yield _Change(node, f"drop the term {self._name(left)}", (rest,))
        yield _Change(node, f"drop the term {self._name(right)}", (self._text(left),))
        self._summed.add(left)
        if len(terms := list(map(self._text, _chain(node, ast.Add)))) > 1 and node not in self._summed:
            nested = (
                "".join(f"np.maximum({term}, " for term in terms[:-1]) + terms[-1] + ")" * (len(terms) - 1)
            )
            texts = f"max({', '.join(terms)})", nested
            yield _Change(node, f"take the largest term of {self._name(node)}", texts, scales=True)

    def _of_product(self, node: ast.BinOp) -> Iterator[_Change]:
        left, right, divides = node.left, node.right, isinstance(node.op, ast.Div)
        rests = {right: self._text(left)}
        if not isinstance(getattr(left, "op", None), _PRODUCTS):
            rests = {left: _joined("1 / ", self._text(right), "") if divides else self._text(right)} | rests
        for factor, rest in rests.items():
            if _number(factor) is not None:
                yield from self._of_constant(factor)
                continue
            is_negated = isinstance(factor, ast.UnaryOp) and isinstance(factor.op, ast.USub)
            dropped = factor.operand if is_negated else factor  # type: ignore[attr-defined]
            kind = "divisor" if divides and factor is right else "factor"
            text = _joined("-", rest, "") if is_negated else rest
            yield _Change(node, f"drop the {kind} {self._name(dropped)}", (text,))

    def _of_constant(self, node: ast.expr) -> Iterator[_Change]:
        if value := _number(node):
            for verb, factor in (("halve", 0.5), ("double", 2)):
                yield _Change(
                    node, f"{verb} the constant {self._name(node)}", (_written(value * factor),), True
                )

    def _of_power(self, node: ast.expr, base: ast.expr, exponent: ast.expr) -> Iterator[_Change]:
        value, name, lower = _number(exponent), self._name(node), f"{self._atom(base)}**"
        if _number(base) is not None and value is not None:
            return
        if value in (2, 0.5):
            yield _Change(
                node, f"lose the {'square' if value == 2 else 'root'} in {name}", (self._text(base),)
            )
        elif value is not None and value > 1:
            yield _Change(node, f"lose one power in {name}", (lower + _written(round(value - 1, 12)),))
        else:
            for verb, factor, text in (("halve", 0.5, "({} / 2)"), ("double", 2, "(2 * {})")):
                scaled = text.format(self._atom(exponent)) if value is None else _written(value * factor)
                yield _Change(node, f"{verb} the exponent in {name}", (lower + scaled,))
            yield _Change(node, f"lose the exponent in {name}", (self._text(base),))

    def _of_call(self, node: ast.Call) -> Iterator[_Change]:
        function, name, arguments = called(node), self._name(node), node.args
        lost = dict.fromkeys(ROOTS, "root") | dict.fromkeys(LOGARITHMS, "logarithm") | {"square": "square"}
        if function in lost and arguments and _number(arguments[0]) is None:
            yield _Change(node, f"lose the {lost[function]} in {name}", (self._text(arguments[0]),))
        if other := (EXTREMES | {"sum": "max"}).get(function):
            renamed = self._text(node.func).removesuffix(function) + other
            yield _Change(node.func, f"take {other} for {function} in {name}", (renamed,))
        if function in EXTREMES and len(arguments) > 1:
            for dropped in arguments:
                rest = [self._text(argument) for argument in arguments if argument is not dropped]
                text = f"{self._text(node.func)}({', '.join(rest)})" if rest[1:] else rest[0]
                yield _Change(node, f"drop {self._name(dropped)} from {name}", (text,))

    def as_a_whole(self, site: Site, target: Target) -> Iterator[_Change]:
        node = site.node
        is_factor = called(node) in ROOTS | LOGARITHMS or isinstance(getattr(node, "op", None), ast.Pow)
        if site.role == "term":
            yield _Change(node, f"drop the term {self._name(node)}", ("0",))
        elif site.role == "factor" or (is_factor and target == "bound"):
            yield _Change(node, f"drop the factor {self._name(node)}", ("1",))
        yield from self._of_constant(node)

    def scaled(self, node: ast.expr, name: str) -> Iterator[_Change]:
        if _number(node) is not None:
            yield from self._of_constant(node)
            return
        yield _Change(node, f"halve {name}", (_joined("", self._text(node), " / 2"),), scales=True)
        is_product = isinstance(getattr(node, "op", None), _PRODUCTS | ast.Pow)
        yield _Change(
            node, f"double {name}", (f"2 * {self._text(node) if is_product else self._atom(node)}",), True
        )

    def relaxed(self, site: Site) -> Iterator[_Change]:
        match site.role, site.node:
            case "rejection", test:
                yield _Change(test, f"allow {self._name(test)}", ("False",))
            case "filter", ast.Call(func=ast.Attribute(value=strategy), args=[condition]):
                yield _Change(
                    site.node, f"drop the hypothesis {self._name(condition)}", (self._text(strategy),)
                )
            case "assumption", ast.Call(args=[condition]):
                is_and = isinstance(condition, ast.BoolOp) and isinstance(condition.op, ast.And)
                for part in getattr(condition, "values", []) if is_and else [condition]:
                    yield _Change(part, f"drop the hypothesis {self._name(part)}", ("True",))
                    yield from self._of_hypothesis(part)

    def _of_hypothesis(self, node: ast.expr) -> Iterator[_Change]:
        if not isinstance(node, ast.Compare):
            return
        sides = [node.left, *node.comparators]
        for side in sides[1:] if len(sides) == 2 else [sides[0], sides[-1]]:
            lead = _chain(side, ast.Mult)[0]
            losses = (change for part in parts_of(side) for change in self.changes(part) if not change.scales)
            for change in (*self.scaled(lead if _number(lead) else side, self._name(side)), *losses):
                yield change._replace(words=f"relax {self._name(node)}: {change.words}")
