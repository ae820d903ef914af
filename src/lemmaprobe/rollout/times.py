"""Put rows in time order, and mark a break wherever a time is absent, doubled or out of step."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from lemmaprobe.errors import UsageError
from lemmaprobe.rollout.cells import as_numbers, note_lines, only_reading

THREE_NUMBERS = re.compile(r"\d+([-/.])\d+\1\d+")
YEAR_OR_MONTH = re.compile(r"(?<![\d.])(1[5-9]|20)\d\d|[A-Za-z]{3}\W+\d")
COMPACT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])([0-2]\d|3[01])")
CLOCK = re.compile(r"\d+:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?", re.IGNORECASE)
TIME_NAME = re.compile(r"(date.?time|time.?stamp|date|time|t|ts|ds|step|epoch|day|year)(\W.*|_s|_ms)?", re.I)
DATE_PARTS = {"year": "%Y", "month": "%m", "day": "%d", "hour": "%H", "minute": "%M", "second": "%S"}
EPOCH = pd.Timestamp(0, tz="UTC").as_unit("s")  # nanoseconds would reach back only to 1677
STEP_TOLERANCE = 0.25  # months differ in length, and loggers jitter


def time_columns(table: pd.DataFrame) -> list[pd.Series]:
    """The first column of dates, else a counter named like a time, else the columns year, month, day, …

    Dates without a time of day take it from the first column of clock times.
    """
    dates, clocks, counters, parts = [], [], [], {}
    for name, cells in table.items():
        sample = [cell.strip() for cell in cells.head(200) if cell.strip()] or [""]
        if CLOCK.fullmatch(sample[0]):
            clocks.append(cells)
        elif THREE_NUMBERS.search(sample[0]) or _is_date(sample[0], str(name)):
            dates.append(cells)
        elif sample[0]:
            parts[_part(cells)] = cells
        if TIME_NAME.fullmatch(str(name)) and _counts(sample):
            counters.append(cells)
    if dates:
        return dates[:1] if dates[0].head(200).str.contains(":").any() else dates[:1] + clocks[:1]
    calendar = [parts[part] for part in takewhile(parts.__contains__, DATE_PARTS.values())]
    if len(calendar) < 2 or calendar[0].is_unique:  # the year alone may tell the rows apart
        return counters[:1]
    whole_times = [cells for cells in counters if not _part(cells)]
    return whole_times[:1] or calendar + (clocks[:1] if len(calendar) == 3 else [])


def _is_date(cell: str, name: str) -> bool:
    """pandas reads much that is no date, such as 5, and fails on some, such as months in French."""
    if not YEAR_OR_MONTH.search(cell) or re.fullmatch(r"[-+]?[\d.,]+", cell):
        return False
    said_to_be = TIME_NAME.fullmatch(name) and re.search(r"[^\W\d]{3}", cell)
    return bool(said_to_be or _as_seconds(pd.Series([cell]), "mixed").notna().all())


def _part(cells: pd.Series) -> str:
    """The format of the part of a date that the column is named after, if any."""
    return DATE_PARTS.get(str(cells.name).lower(), "")


def _counts(sample: list[str]) -> bool:
    """Whether nearly every step goes the same way. That tells a time `t` from a temperature `T`."""
    steps = as_numbers(pd.Series(sample)).diff()
    fewer, more = sorted([(steps > 0).sum(), (steps < 0).sum()])
    return more > 9 * fewer


def parse_times(columns: list[pd.Series], time_format: str | None) -> pd.Series:
    """Times as numbers, for the rows that have one. Several columns are joined with spaces."""
    cells, *others = (column.str.strip() for column in columns)
    cells = cells.str.cat(others, sep=" ").str.strip() if others else cells
    cells = cells[cells != ""].rename(" ".join(str(column.name) for column in columns))
    if cells.empty:
        raise UsageError(f"column {cells.name!r} holds no times")
    return only_reading(
        cells,
        [_as_seconds(cells, time_format)] if time_format else _readings(cells, list(map(_part, columns))),
        "cannot be read as a time: mend or delete the row, or pass --time-format or --no-time",
        "may have its day or its month first: pass --time-format, such as '%d/%m/%Y %H:%M'",
    )


def _readings(cells: pd.Series, parts: list[str]) -> list[pd.Series]:
    """By the formats that pandas sees in the first cell, or else cell by cell, which is far slower."""
    first = cells.iloc[0]
    if as_numbers(cells.head(1)).notna().all() and not COMPACT_DATE.fullmatch(first):
        return [as_numbers(cells).where(np.isfinite)]
    if all(parts) and first.replace(" ", "").isdigit():
        return [_as_seconds(cells, " ".join(parts))]
    if re.match(r"\d{4}(-\d\d| \d\d? \d)", first):
        return [_as_seconds(cells, "ISO8601")]
    # pandas guesses no format for some twelve-hour times, so it is shown an hour that it manages.
    first = re.sub(r"\d+(:[\d:.]+ ?)[ap]m", r"10\1AM", first, flags=re.IGNORECASE)
    orders = [False] if re.match(r"\d{4}", first) else [False, True]
    forms = dict.fromkeys(guess_datetime_format(first, dayfirst=day_first) for day_first in orders)
    readings = [_as_seconds(cells, form) for form in forms if form]
    if any(reading.notna().all() for reading in readings):
        return readings
    # On other cells pandas would invent a year, or guess at the order of day and month.
    clear = cells.str.contains(r"\d{4}") & ~cells.str.contains(r"\b\d\d?[-/. ]+\d\d?[-/. ]+\d")
    return [*readings, _as_seconds(cells.where(clear), "mixed")]


def _as_seconds(cells: pd.Series, form: str) -> pd.Series:
    try:
        times = pd.to_datetime(cells, format=form, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise UsageError(f"{form!r} is not a time format: {error}") from None
    return (times - EPOCH).dt.total_seconds()


def in_time_order(values: pd.Series, times: pd.Series, notes: list[str]) -> np.ndarray:
    """The values, oldest first, with a NaN for each time in dispute and at each irregular step."""
    rows = pd.DataFrame({"time": times.reindex(values.index), "value": values})
    note_lines(notes, "Values left out for lack of a time", rows.time.isna() & rows.value.notna())
    rows = rows.dropna(subset="time")
    if not rows.time.is_monotonic_increasing:
        notes.append("The rows were sorted by time.")
        rows = rows.sort_values("time", kind="stable")

    note_lines(notes, "Repeats of a time and its value, counted once", repeated := rows.duplicated())
    rows = rows[~repeated]
    disputed = rows.time.duplicated(keep=False)
    note_lines(
        notes, f"Rows left out for sharing a time in {times.name!r} but not a value (see --time)", disputed
    )
    rows = rows.assign(value=rows.value.mask(disputed)).drop_duplicates("time")

    steps = rows.time.diff()
    usual = steps.quantile(0.5, interpolation="lower")
    irregular = (steps - usual).abs() > STEP_TOLERANCE * usual
    note_lines(notes, f"Gaps or uneven steps in column {times.name!r} (see --no-time)", irregular)
    return np.insert(rows.value.to_numpy(), np.flatnonzero(irregular), np.nan)
