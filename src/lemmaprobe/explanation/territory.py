"""Where a claim fails and where it holds, around one instance: along each parameter, and over two."""

import math
from collections.abc import Iterator
from itertools import chain, groupby, pairwise

import numpy as np

from lemmaprobe.engine.instances.choices import rounded
from lemmaprobe.engine.verdict.axes import Axis, Stop, axes_at
from lemmaprobe.engine.verdict.bench import Bench, Recipe
from lemmaprobe.mutants import Cell, Map, Range, State

_COLUMNS, _ROWS, _FINE, _MOST_AXES = 9, 7, 40, 8
_PRECISION = 0.01  # of a ratio in the map
_WIDE, _WIDEST = 20, 1e9  # the ratio of a range's ends, from which steps are factors, and at which it is cut
_HALVINGS, _EDGE_DIGITS = 7, 3  # between two stops that differ


class Territory:
    def __init__(self, bench: Bench, centre: Recipe, comparison: int) -> None:
        self._bench, self._centre, self._comparison = bench, centre, comparison
        axes = axes_at(bench.models.claim, centre)[:_MOST_AXES]
        self._lines = {axis: self._line(axis, bench.budget.preset.work / len(axes)) for axis in axes}

    def ranges(self) -> list[Range]:
        """The most telling parameter first."""

        def stretches(line: dict[float, Cell], state: State) -> list[tuple[float, float]]:
            runs = [
                list(run) for found, run in groupby(sorted(line), lambda x: line[x].state) if found == state
            ]
            return [(run[0], run[-1]) for run in runs]

        lines = ((axis.name, self._lines[axis]) for axis in self._most_telling())
        ranges = (Range(name, stretches(line, "fails"), stretches(line, "holds")) for name, line in lines)
        return [each for each in ranges if each.fails or each.holds]

    def map(self) -> Map | None:
        if not self._lines:
            return None
        across, *others = self._most_telling()
        columns = _ladder(across, _COLUMNS)
        rows = _ladder(others[0], _ROWS) if others else [Stop(0.0, Recipe({}, {}))]
        cells = [
            [self._cell(column.change, row.change, precision=_PRECISION) for column in columns]
            for row in rows
        ]
        y, ys = (others[0].name, [row.value for row in rows]) if others else ("", [])
        return Map(across.name, y, [column.value for column in columns], ys, cells)

    def _most_telling(self) -> list[Axis]:
        def telling(axis: Axis) -> tuple[bool, float]:
            cells = self._lines[axis].values()
            ratios = [cell.ratio for cell in cells if cell.ratio and cell.ratio > 0] or [1.0]
            return {"fails", "holds"} <= {cell.state for cell in cells}, max(ratios) / min(ratios)

        return sorted(self._lines, key=telling, reverse=True)

    def _line(self, axis: Axis, work: float) -> dict[float, Cell]:
        """A ladder; then, within the work, the edges between its states and a finer ladder."""
        line = {stop.value: self._cell(stop.change) for stop in _ladder(axis, _COLUMNS)}
        last = self._bench.budget.work + work
        for stop in chain(_edges(axis, line), _ladder(axis, _FINE), _edges(axis, line)):
            if stop.value not in line and self._bench.budget.work < last:
                line[stop.value] = self._cell(stop.change)
        return line

    def _cell(self, *changes: Recipe, precision: float = math.inf) -> Cell:
        point = self._centre
        for change in changes:
            point = point.but(change)
        if not (trial := self._bench.decide(point)):
            return Cell("excluded" if self._bench.is_rejected(point) else "open")
        index = min(self._comparison, len(trial.readings) - 1) if trial.violation is None else trial.violation
        self._bench.sharpen(trial, index, precision, self._bench.shares.hopeless)
        reading, resolution = trial.readings[index], self._bench.budget.preset.resolution
        ratio = reading.ratio.mid if reading.ratio and math.isfinite(reading.ratio.mid) else None
        if reading.violated:
            return Cell("fails", ratio)
        # Under a hidden constant no single instance holds, and sampling never shows an exact equality.
        holds = all(each.within(resolution * each.relation.two_sided) for each in trial.readings)
        return Cell("holds" if holds and not reading.hides_constant else "open", ratio)


def _edges(axis: Axis, line: dict[float, Cell]) -> Iterator[Stop]:
    """Between neighbours that differ, as the caller adds to the line."""
    for _ in range(_HALVINGS):
        for a, b in pairwise(sorted(line)):
            if line[a].state != line[b].state:
                middle = math.sqrt(a) * math.sqrt(b) if b > _WIDE * a > 0 else a / 2 + b / 2
                yield axis.near(rounded(middle, _EDGE_DIGITS))


def _ladder(axis: Axis, count: int) -> list[Stop]:
    """Round values across the range, with its ends and the centre's value."""
    low = min(max(axis.low, axis.high / _WIDEST), axis.value) if axis.low > 0 else axis.low
    is_wide = axis.high > _WIDE * low > 0
    values = (np.geomspace if is_wide else np.linspace)(low, axis.high, count - 1)
    digits = 1 if is_wide and axis.high > 2**count * low else 2
    digits += 0 if is_wide else max(int(math.log10(max(abs(low), abs(axis.high)) / (axis.high - low))), 0)
    wanted = [low, *(rounded(value, digits) for value in values[1:-1]), axis.high]
    stops = {stop.value: stop for stop in map(axis.near, wanted)} | {
        axis.value: Stop(axis.value, Recipe({}, {}))
    }
    return [stops[value] for value in sorted(stops)]
