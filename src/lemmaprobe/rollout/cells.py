"""Turn a column's text into numbers, with NaN wherever a cell stands for "missing".

Columns are indexed by line number. What is left out is appended to `notes`; what is ambiguous is an error.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lemmaprobe.errors import UsageError

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "--", *"-–—?.")

# Codes that loggers write for "missing". A likely one counts only well outside the range of the series.
CERTAIN_CODES = [-999.0, -999.9, -999.99, -9999.0, -9999.9, -9999.99, -99999.0, -999999.0]
INTEGER_LIMITS = [-32768, 32767, 65535]
LIKELY_CODES = [-99.0, -99.9, -99.99, 99.0, 99.9, 99.99, *(-code for code in CERTAIN_CODES), *INTEGER_LIMITS]
WELL_OUTSIDE = 0.1  # in widths of the range


def note_lines(notes: list[str], what: str, rows: pd.Series) -> None:
    """Record how many of `rows` are true, and where the first is."""
    if rows.any():
        notes.append(f"{what}: {rows.sum():,}, first on line {rows.idxmax()}.")


def only_reading(cells: pd.Series, readings: list[pd.Series], unreadable: str, ambiguous: str) -> pd.Series:
    """Of the ways to read a column, those that read every cell must agree. The texts end the two errors."""
    complete = [reading for reading in readings if reading.notna().all()]
    if not complete:
        raise UsageError(f"{_first_of(min((cells[each.isna()] for each in readings), key=len))} {unreadable}")
    if not complete[0].equals(complete[-1]):
        raise UsageError(f"{_first_of(cells[complete[0] != complete[-1]])} {ambiguous}")
    return complete[0]


def _first_of(cells: pd.Series) -> str:
    return f"line {cells.index[0]}: {cells.iloc[0][:40]!r} in column {cells.name!r}"


def as_numbers(cells: pd.Series, decimal: str = ".,") -> pd.Series:
    """NaN where a cell is no number. Any of the marks in `decimal` is taken as the decimal mark."""
    plain = cells.str.translate(str.maketrans(".,−" + decimal, "??-" + "." * len(decimal)))
    return plain.where(pd.to_numeric(plain, errors="coerce").notna()).astype(float)  # to_numeric rounds worse


def _read_with(decimal: str, cells: pd.Series) -> pd.Series:
    """Thousands separators count where they stand in threes; elsewhere they leave the cell unreadable."""
    separator = "[.,'’ \u00a0\u202f]".replace(decimal, "")
    grouped = cells.str.fullmatch(rf"[-+−]?[1-9]\d{{0,2}}({separator}\d{{3}})+([{decimal}]\d*)?")
    return as_numbers(cells.mask(grouped, cells[grouped].str.replace(separator, "", regex=True)), decimal)


def parse_numbers(
    cells: pd.Series, decimal: str | None, missing: Sequence[str], notes: list[str]
) -> pd.Series:
    markers = pd.Series(missing, dtype=str).str.strip().str.lower()
    written = cells[~cells.str.lower().isin([*MISSING, *markers])]
    # Points in every cell are taken as decimal: the other reading only changes the unit.
    marks = decimal or ("." if written.str.fullmatch(r"[^.,]*\.[^.,]*").all() else ".,")
    possible = [mark for mark in marks if _read_with(mark, written.head(1000)).notna().all()]  # saves time
    values = only_reading(
        written,
        [_read_with(mark, written) for mark in possible or marks],
        "is not a plain number with the column's decimal mark; "
        "rewrite it, or pass it to --missing if it stands for a missing value",
        "may hold a decimal mark or a thousands separator: pass --decimal . or --decimal ,",
    ).reindex(cells.index)
    values = values.where(np.isfinite(values) & ~values.isin(as_numbers(markers)))
    note_lines(notes, "Rows without a value", values.isna())
    return values


def without_sentinels(values: pd.Series, keep: Sequence[float], notes: list[str]) -> pd.Series:
    """Leave out the usual codes for "missing", and refuse a far-off value that may be an unusual one."""
    doubtful = values[~values.isin(keep)].dropna()
    ordinary = values[~values.isin(CERTAIN_CODES + LIKELY_CODES)]
    low, high = ordinary.min(), ordinary.max()
    slack = WELL_OUTSIDE * (high - low)
    outside = (doubtful < low - slack) | (doubtful > high + slack)
    for code in doubtful[doubtful.isin(CERTAIN_CODES) | (doubtful.isin(LIKELY_CODES) & outside)].unique():
        note_lines(notes, f"Values of {code:.15g} taken as missing (see --keep)", values == code)
        values = values.mask(values == code)
    _refuse_far_off(values[~values.isin(keep)].dropna())
    return values


def _refuse_far_off(values: pd.Series) -> None:
    """An extreme is far off if its gap exceeds the range of the rest: tenfold, should it occur only once."""
    levels = np.unique(values)
    if len(levels) < 10:  # a switch or a small count has no bulk to be far from
        return
    for extreme, nearest in ((levels[0], levels[1]), (levels[-1], levels[-2])):
        rows = values == extreme
        if abs(extreme - nearest) > (levels[-2] - levels[1]) * (1 if rows.sum() > 1 else 10):
            raise UsageError(
                f"line {rows.idxmax()}: {extreme} lies far from the other values of {values.name!r} "
                f"(the nearest is {nearest}); pass --missing={extreme} if it stands for a missing value, "
                f"or else --keep={extreme}"
            )
