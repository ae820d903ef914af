"""Put rows in time order, and mark a break wherever a time is absent, doubled or out of step."""

import re
import warnings
from itertools import takewhile

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from lemmaprobe.errors import UsageError
from lemmaprobe.rollout.cells import NUMBER, first_of, note_lines

MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
MONTH_AND_YEAR = r"\d{4}[-/]\d\d|[01]?\d/\d{4}"
DATE = re.compile(
    rf"\d+([-/.])\d+\1\d+|\b{MONTH}\W+\d|^\d\d?{MONTH}\d{{4}}|^\d{{8}}T\d"
    rf"|^(\d{{4}}\W{MONTH}|{MONTH_AND_YEAR})$",
    re.IGNORECASE,
)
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
        sample = [cell.strip() for cell in cells.head(200) if cell.strip()]
        if not sample:
            continue
        if DATE.search(sample[0]):
            dates.append(cells)
        elif CLOCK.fullmatch(sample[0]):
            clocks.append(cells)
        elif _part(cells):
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


def _part(cells: pd.Series) -> str:
    """The format of the part of a date that the column is named after, if any."""
    return DATE_PARTS.get(str(cells.name).lower(), "")


def _counts(sample: list[str]) -> bool:
    """Whether nearly every step goes the same way. That tells a time `t` from a temperature `T`."""
    steps = np.diff(_as_numbers(pd.Series(sample)))
    fewer, more = sorted([np.sum(steps > 0), np.sum(steps < 0)])
    return more > 9 * fewer


def _as_numbers(cells: pd.Series) -> pd.Series:
    return pd.to_numeric(cells.str.replace(",", "."), errors="coerce").astype(float)


def parse_times(columns: list[pd.Series], time_format: str | None) -> pd.Series:
    """Times as numbers, for the rows that have one. Several columns are joined with spaces."""
    cells = columns[0].str.strip()
    for more in columns[1:]:
        cells = (cells + " " + more.str.strip()).str.strip().rename(f"{cells.name} {more.name}")
    cells = cells[cells != ""]
    if cells.empty:
        raise UsageError(f"column {cells.name!r} holds no times")
    first = cells.iloc[0]
    is_compact_date = re.fullmatch(r"(19|20)\d\d(0[1-9]|1[0-2])([0-2]\d|3[01])", first)
    if time_format is None and re.fullmatch(NUMBER, first.replace(",", ".")) and not is_compact_date:
        readings = [_as_numbers(cells)]
    elif time_format:
        readings = [_as_seconds(cells, time_format)]
    elif all(map(_part, columns)) and first.replace(" ", "").isdigit():
        readings = [_as_seconds(cells, " ".join(map(_part, columns)))]
    else:
        readings = [_as_seconds(cells, form) for form in _formats(first)]
        if not any(np.isfinite(reading).all() for reading in readings):
            readings.append(_as_seconds(cells.where(_reads_one_way(cells)), "mixed"))

    complete = [reading for reading in readings if np.isfinite(reading).all()]
    if not complete:
        unread = min((cells[~np.isfinite(reading)] for reading in readings), key=len)
        raise UsageError(
            f"{first_of(unread)} cannot be read as a time: "
            "mend or delete the row, or pass --time-format or --no-time"
        )
    if not complete[0].equals(complete[-1]):
        raise UsageError(
            f"{first_of(cells[complete[0] != complete[-1]])} may have its day or its month first: "
            "pass --time-format, such as '%d/%m/%Y %H:%M'"
        )
    return complete[0]


def _formats(first: str) -> list[str]:
    if re.match(r"\d{4}(-\d\d| \d\d? \d)", first):
        return ["ISO8601"]
    # pandas guesses no format for some twelve-hour times, so it is shown an hour that it manages.
    first = re.sub(r"\d+(:[\d:.]+ ?)[ap]m", r"10\1AM", first, flags=re.IGNORECASE)
    orders = [False] if re.match(r"\d{4}", first) else [False, True]
    with warnings.catch_warnings(action="ignore"):
        guesses = [guess_datetime_format(first, dayfirst=day_first) for day_first in orders]
    return [guess for guess in dict.fromkeys(guesses) if guess]


def _reads_one_way(cells: pd.Series) -> pd.Series:
    """The cells that need no format. On others pandas would guess at the order of day, month and year."""
    month_in_words = cells.str.contains(MONTH, case=False) & cells.str.contains(r"\d{4}")
    return month_in_words | cells.str.fullmatch(MONTH_AND_YEAR)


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
