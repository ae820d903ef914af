"""Layout of the proof's dependency graph, in columns: a statement stands right of what it uses."""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

NODE_HEIGHT = 24
_ROW, _LANE = 33, 11  # the height that a node takes, and an arrow passing through a column
_GAPS, _FULL_WIDTH, _MARGIN = (40, 110), 1020, 4  # columns spread out as far as the page allows
_LETTER, _PADDING, _LONGEST_LABEL = 6.9, 30, 28
_SWEEPS = 12

Edge = tuple[str, str]  # a step, and the statement that uses it
Slot = str | tuple[str, int]  # a node, or the lane that its long arrows share through a column


class Node(NamedTuple):
    id: str
    label: str
    x: float
    y: float  # of its centre
    width: float


class Graph(NamedTuple):
    width: float
    height: float
    nodes: list[Node]
    arrows: dict[Edge, str]  # SVG paths


def lay_out(edges: list[Edge]) -> list[Graph]:
    """One drawing for each connected part, largest first, without arrows that a longer path implies."""
    parts: list[tuple[set[str], list[Edge]]] = []
    for edge in dict.fromkeys(edges):
        joined = [part for part in parts if part[0].intersection(edge)]
        parts = [part for part in parts if part not in joined]
        members = set(edge).union(*(names for names, _ in joined))
        parts.append((members, [*(other for _, others in joined for other in others), edge]))
    return [_draw(part) for _, part in sorted(parts, key=lambda part: -len(part[0]))]


def _sort(edges: list[Edge]) -> tuple[dict[str, list[str]], list[Edge]]:
    """Each node's steps, in dependency order, and the edges taken out to break cycles.

    Cycles are legitimate: a part of one statement may use another that rests on its first part.
    """
    steps: dict[str, list[str]] = {name: [] for edge in edges for name in edge}
    for step, user in edges:
        steps[user].append(step)
    backward: list[Edge] = []
    while True:
        try:
            return {name: steps[name] for name in TopologicalSorter(steps).static_order()}, backward
        except CycleError as error:
            step, user = error.args[1][-2:]
            steps[user].remove(step)
            backward.append((step, user))


def _direct_edges(steps: dict[str, list[str]]) -> list[Edge]:
    beneath: dict[str, set[str]] = {}
    edges = []
    for name, used in steps.items():
        implied = set().union(*(beneath[step] for step in used))
        beneath[name] = implied.union(used)
        edges += [(step, name) for step in used if step not in implied]
    return edges


def _columns(steps: dict[str, list[str]], edges: list[Edge]) -> dict[str, int]:
    column: dict[str, int] = {}
    for name, used in steps.items():
        column[name] = max((column[step] + 1 for step in used), default=0)
    for name in reversed(steps):  # move a node toward its users where that shortens more arrows
        users = [column[user] for step, user in edges if step == name]
        if len(users) > sum(user == name for _, user in edges):
            column[name] = min(users) - 1
    return column


def _size(slot: Slot) -> int:
    return _ROW if isinstance(slot, str) else _LANE


def _stack(slots: list[Slot], wanted: dict[Slot, float]) -> dict[Slot, float]:
    """Heights in this order, without overlap, nearest to the wanted ones (pool adjacent violators)."""
    offsets = [0.0]
    for above, below in pairwise(slots):
        offsets.append(offsets[-1] + (_size(above) + _size(below)) / 2)
    pools: list[list[float]] = []
    for slot, offset in zip(slots, offsets, strict=True):
        pools.append([wanted[slot] - offset])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    bases = [base for pool in pools for base in [fmean(pool)] * len(pool)]
    return {slot: base + offset for slot, base, offset in zip(slots, bases, offsets, strict=True)}


def _heights(columns: list[list[Slot]], links: list[tuple[Slot, Slot]]) -> dict[Slot, float]:
    """Pull each slot toward its neighbours, sweeping both ways; keep the layout with fewest crossings."""
    left, right = defaultdict(list), defaultdict(list)
    for source, target in links:
        left[target].append(source)
        right[source].append(target)
    y: dict[Slot, float] = {}
    for slots in columns:
        y |= _stack(slots, dict.fromkeys(slots, 0.0))

    def untidiness(y: dict[Slot, float]) -> float:
        crossings = 0
        for slots in columns:
            ends = [(y[source], y[target]) for source in slots for target in right[source]]
            crossings += sum(a < c and b > d for a, b in ends for c, d in ends)
        return crossings + sum(abs(y[source] - y[target]) for source, target in links) / (4 * _ROW)

    layouts = []
    for sweep in range(_SWEEPS):
        near, far = (right, left) if sweep % 2 else (left, right)
        for slots in columns[:: -1 if sweep % 2 else 1]:
            wanted = {slot: fmean(y[other] for other in near[slot] or far[slot] or [slot]) for slot in slots}
            y |= _stack(sorted(slots, key=wanted.__getitem__), wanted)
        layouts.append(dict(y))
    best = min(layouts, key=untidiness)
    top = min(best.values()) - NODE_HEIGHT / 2 - _MARGIN
    return {slot: round(height - top, 1) for slot, height in best.items()}


def _label(name: str) -> str:
    return name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"


def _spans(columns: list[list[Slot]]) -> list[tuple[int, int]]:
    """The left and right edge of each column."""
    letters = [max(len(_label(slot)) for slot in slots if isinstance(slot, str)) for slots in columns]
    widths = [round(count * _LETTER) + _PADDING for count in letters]
    gap = min(max((_FULL_WIDTH - sum(widths)) // max(len(widths) - 1, 1), _GAPS[0]), _GAPS[1])
    starts = accumulate((width + gap for width in widths), initial=_MARGIN)
    return [(start, start + width) for start, width in zip(starts, widths, strict=False)]


def _draw(all_edges: list[Edge]) -> Graph:
    steps, backward = _sort(all_edges)
    edges = _direct_edges(steps)
    column = _columns(steps, edges)
    columns: list[list[Slot]] = [
        [name for name in steps if column[name] == index] for index in range(max(column.values()) + 1)
    ]
    routes: dict[Edge, list[Slot]] = {}
    for edge in edges:
        lanes = [(edge[0], index) for index in range(column[edge[0]] + 1, column[edge[1]])]
        routes[edge] = [edge[0], *lanes, edge[1]]
        for lane in lanes:
            if lane not in columns[lane[1]]:
                columns[lane[1]].append(lane)
    links = dict.fromkeys(link for route in routes.values() for link in pairwise(route))
    y = _heights(columns, list(links))

    spans = _spans(columns)

    arrows = {}
    for edge, route in routes.items():
        path = f"M{spans[column[edge[0]]][1]},{y[edge[0]]}"
        for index, (source, target) in enumerate(pairwise(route), column[edge[0]] + 1):
            start, end = spans[index]
            bend = (spans[index - 1][1] + start) // 2
            path += f"C{bend},{y[source]} {bend - 4},{y[target]} {start - 6},{y[target]}"
            path += f"H{start if isinstance(target, str) else end}"
        arrows[edge] = path
    for step, user in backward:  # out of the step's left side, and into the user's right side
        start, end = spans[column[step]][0], spans[column[user]][1]
        arrows[step, user] = f"M{start},{y[step] + 8}L{end},{y[user] + 8}"
    nodes = [
        Node(name, _label(name), spans[index][0], y[name], spans[index][1] - spans[index][0])
        for name, index in column.items()
    ]
    return Graph(spans[-1][1] + _MARGIN, max(y.values()) + NODE_HEIGHT / 2 + _MARGIN, nodes, arrows)
