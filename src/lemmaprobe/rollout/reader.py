"""Read one column of a CSV file as a series."""

import csv
import gzip
import os
import warnings
import zlib
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from lemmaprobe.errors import UsageError
from lemmaprobe.rollout.cells import parse_numbers, without_sentinels
from lemmaprobe.rollout.series import Series
from lemmaprobe.rollout.times import in_time_order, parse_times, time_columns

HEADER_WITHIN = 100  # lines
MOST_ROWS = 5_000_000
MOST_CELLS = 30_000_000


def read_series(
    path: Path,
    column: str,
    *,
    time: Sequence[str] | None = None,
    time_format: str | None = None,
    decimal: str | None = None,
    missing: Sequence[str] = (),
    keep: Sequence[float] = (),
) -> Series:
    """`time` names the columns that give a row's time. None looks for them; () takes rows as they stand."""
    table = _read_table(path, column)
    cells = _column(table, column)
    others = table.drop(columns=cells.name)
    with warnings.catch_warnings(action="ignore"):  # pandas warns of formats that are only being tried
        clocks = time_columns(others) if time is None else [_column(others, name) for name in time]
        times = parse_times(clocks, time_format) if clocks else None
    if time_format and not clocks:
        raise UsageError("--time-format was given, but no time column was recognised: name it with --time")

    notes: list[str] = []
    values = without_sentinels(parse_numbers(cells, decimal, missing, notes), keep, notes)
    if times is not None:
        spaced = in_time_order(values, times, notes)
    else:
        spaced = values.to_numpy()
        notes.append("No time column was used: rows are taken as evenly spaced, oldest first (see --time).")
    return Series(f"{cells.name} of {os.fsencode(path.name).decode(errors='replace')}", spaced, tuple(notes))


def _read_table(path: Path, column: str) -> pd.DataFrame:
    """The cells below the header as text, indexed by line number."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as stream:
            head = list(islice(stream, HEADER_WITHIN + 1))
            above, separator, names = _find_header(head[:HEADER_WITHIN], column, path)
            width = _padded_width(head, above, separator, len(names))
            most_rows = min(MOST_ROWS, MOST_CELLS // width)
            stream.seek(0)
            table = pd.read_csv(
                stream,
                sep=separator,
                skiprows=above,
                header=None,  # so that a row longer than the header is an error, not a shift of columns
                names=range(width),
                nrows=most_rows + 2,
                dtype=str,
                na_filter=False,
                skipinitialspace=True,
                skip_blank_lines=False,
            )
    except pd.errors.ParserError as error:
        cause = str(error).rpartition("error: ")[2].strip()
        raise UsageError(
            f"{path} is not a regular table ({cause}): a cell that holds {separator!r} needs a pair of quotes"
        ) from None
    except (OSError, EOFError, zlib.error, csv.Error) as error:
        raise UsageError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None

    table = table.set_axis(table.index + above + 1).iloc[1:]
    overlong = (table.iloc[:, len(names) :] != "").any(axis="columns")
    if overlong.any():
        raise UsageError(
            f"line {overlong.idxmax()} of {path} has more cells than the header has names: "
            f"a cell that holds {separator!r} needs a pair of quotes"
        )
    table = table.iloc[:, : len(names)].set_axis(names, axis="columns")
    if len(table) > most_rows:
        raise UsageError(f"{path} is past the limit of {most_rows:,} rows for a table of this width")
    filled = table.index[(table != "").any(axis="columns")]
    if filled.empty:
        raise UsageError(f"{path} has no rows below its header")
    return table.loc[filled[0] : filled[-1]]


def _find_header(lines: list[str], column: str, path: Path) -> tuple[int, str, list[str]]:
    """The widest row that names the column: how many rows stand above it, its separator and its names."""
    rows = [
        (above, separator, [name.strip() for name in row])
        for separator in ";,\t|"  # a lone column takes the first, which leaves its decimal commas whole
        for above, row in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    ]
    if not any(any(names) for _, _, names in rows):
        raise UsageError(f"{path} is empty")
    headers = [row for row in rows if _key(column) in map(_key, row[2])]
    above, separator, names = max(headers or rows, key=lambda row: len(row[2]))
    if not headers:
        raise UsageError(
            f"{path}, read as UTF-8 CSV, has no column {column!r}; line {above + 1} has {_listed(names)}"
        )
    return above, separator, names


def _padded_width(lines: list[str], above: int, separator: str, named: int) -> int:
    """The number of columns, with the unnamed empty ones that a separator at the end of each row makes."""
    below = islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), above + 1, None)
    first = next(filter(any, below), [])
    return named if any(first[named:]) else max(named, len(first))


def _column(table: pd.DataFrame, name: str) -> pd.Series:
    found = table.columns[table.columns == name if name in table else table.columns.map(_key) == _key(name)]
    if found.empty:
        raise UsageError(f"there is no column {name!r} among {_listed(list(table))}")
    if len(found) > 1:
        raise UsageError(f"{len(found)} columns are called {name!r}: rename all but one")
    return table[found[0]].str.strip()


def _key(name: str) -> str:
    return " ".join(name.casefold().split())


def _listed(names: list[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:30]) + (", …" if len(names) > 30 else "")
