"""Turn a column's text into numbers, with NaN wherever a cell stands for "missing".

Columns are indexed by line number. What is left out is appended to `notes`; what is ambiguous is an error.
"""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lemmaprobe.errors import UsageError

MISSING_WORDS = ("na", "n/a", "#n/a", "nan", "null", "none", "inf", "-inf", "+inf")
MISSING_SIGNS = ("", "-", "--", "–", "—", "?", ".")
NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"

# Codes that loggers write for "missing". A likely one counts only well outside the range of the series.
CERTAIN_CODES = [-999.0, -999.9, -999.99, -9999.0, -9999.9, -9999.99, -99999.0, -999999.0]
INTEGER_LIMITS = [-32768, 32767, 65535]
LIKELY_CODES = [-99.0, -99.9, -99.99, 99.0, 99.9, 99.99, *(-code for code in CERTAIN_CODES), *INTEGER_LIMITS]
WELL_OUTSIDE = 0.1  # in widths of the range


def first_of(cells: pd.Series) -> str:
    return f"line {cells.index[0]}: {cells.iloc[0][:40]!r} in column {cells.name!r}"


def note_lines(notes: list[str], what: str, rows: pd.Series) -> None:
    """Record how many of `rows` are true, and where the first is."""
    if rows.any():
        notes.append(f"{what}: {rows.sum():,}, first on line {rows.idxmax()}.")


def parse_numbers(
    cells: pd.Series, decimal: str | None, missing: Sequence[str], notes: list[str]
) -> pd.Series:
    markers = [marker.strip().lower() for marker in missing]
    written = cells[~cells.str.lower().isin([*MISSING_WORDS, *MISSING_SIGNS, *markers])]
    decimal = decimal or _decimal_mark(written)
    plain = _with_decimal_point(written, decimal)
    wrong = written[~plain.str.fullmatch(NUMBER)]
    if not wrong.empty:
        raise UsageError(
            f"{first_of(wrong)} is not a plain number with {decimal!r} as its decimal mark; "
            "rewrite it, or pass it to --missing if it stands for a missing value"
        )
    values = plain.astype(float).reindex(cells.index)
    codes = [float(code) for marker in markers if re.fullmatch(NUMBER, code := marker.replace(",", "."))]
    values = values.where(np.isfinite(values) & ~values.isin(codes))
    note_lines(notes, "Rows without a value", values.isna())
    return values


def _grouped(separator: str) -> str:
    return rf"[+-]?[1-9][0-9]{{0,2}}(?:[{separator}][0-9]{{3}})+"


def _decimal_mark(cells: pd.Series) -> str:
    """The mark that some cell shows to be decimal. Cells such as 1,234 show nothing."""
    unclear = cells.iloc[:0]
    for mark in ".,":
        marked = cells[cells.str.contains(mark, regex=False)]
        if any(not re.fullmatch(rf"{_grouped(mark)}(?:[^{mark}0-9][0-9]*)?", cell) for cell in marked):
            return mark
        # Points in every cell are taken as decimal: the other reading only changes the unit.
        if not marked.empty and (mark == "," or len(marked) < len(cells)):
            unclear = marked
    if not unclear.empty:
        raise UsageError(
            f"{first_of(unclear)} may hold a decimal mark or a thousands separator: "
            "pass --decimal . or --decimal ,"
        )
    return "."


def _with_decimal_point(cells: pd.Series, decimal: str) -> pd.Series:
    """Drop thousands separators where they stand in threes; elsewhere they leave the cell unreadable."""
    other = "," if decimal == "." else "."
    separators = f"{other}'’ \u00a0\u202f"
    if not cells.str.contains(f"[{separators},−]").any():
        return cells
    cells = cells.str.replace("−", "-")
    grouped = cells.str.fullmatch(rf"{_grouped(separators)}(?:[{decimal}][0-9]*)?")
    cells = cells.mask(grouped, cells[grouped].str.replace(f"[{separators}]", "", regex=True))
    return cells.str.translate(str.maketrans(decimal + other, ".,"))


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
