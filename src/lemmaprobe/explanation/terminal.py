"""An explanation on a terminal. Everything is printed as `Text`, so Rich reads no markup in it."""

from rich.console import Console
from rich.text import Text

from lemmaprobe.explanation.paragraph import DIGITS, describe_stretches
from lemmaprobe.formatting import format_number, format_values, one_line
from lemmaprobe.mutants import Cell, Explanation, Map
from lemmaprobe.report.text import describe_sides, format_rows
from lemmaprobe.results import ClaimResult

_MARKS = {
    "fails": ("✗", "bold red"),
    "holds": ("", "green"),
    "open": ("?", "yellow"),
    "excluded": ("", "dim"),
}
_KEY = "Each cell has the ratio of the sides. ✗ fails, ? is undecided, · is outside the hypotheses."


def print_explanation(explanation: Explanation, result: ClaimResult, console: Console) -> None:
    rows, case = [("why", result.message)], explanation.witness
    if case:
        title = "witness" if result.verdict in ("refuted", "unbounded") else "tightest instance"
        rows += [
            (title, format_values(case.instance.values, DIGITS) or "no parameters"),
            *describe_sides(case),
        ]
    for along in explanation.ranges:
        rows += [(f"fails in {one_line(along.parameter)}", describe_stretches(along.fails))]
        rows += [(f"holds in {one_line(along.parameter)}", describe_stretches(along.holds))]
    blocks = [Text(format_rows(f"{one_line(result.id)}: {result.verdict}", rows))]
    blocks += [_drawn(explanation.map, is_judged=bool(explanation.ranges))] if explanation.map else []
    blocks += [Text(f"As text:\n{explanation.text}"), Text(f"As LaTeX:\n{explanation.latex}")]
    console.print(Text("\n\n").join(blocks), soft_wrap=True)


def _drawn(map: Map, is_judged: bool) -> Text:
    def shown(cell: Cell) -> Text:
        mark, style = _MARKS[cell.state] if is_judged else ("", "")
        ratio = "·" if cell.state == "excluded" else format_number(cell.ratio)
        return Text(f"{ratio}{mark:1}", style)

    corner = one_line(f"{map.y} \\ {map.x}" if map.y else map.x)
    table = [[Text(f"{x} ", "bold") for x in (corner, *(format_number(x, 6) for x in map.xs))]]
    for y, cells in zip([format_number(y, 6) for y in map.ys] or [""], map.cells, strict=True):
        table.append([Text(f"{y} ", "bold"), *(shown(cell) for cell in cells)])
    for column in zip(*table, strict=True):
        width = max(len(cell) for cell in column)
        for cell in column:
            cell.pad_left(width - len(cell) + 1)
    key = _KEY if is_judged else _KEY.partition(" ✗")[0]
    return Text("\n").join([*(Text().join(row) for row in table), Text(key, "dim")])
