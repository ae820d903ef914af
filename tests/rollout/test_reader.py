import gzip

import numpy as np
import pandas as pd
import pytest

from lemmaprobe.errors import UsageError
from lemmaprobe.rollout import reader

NAN = np.nan
CLEAN = "date,load\n2021-03-11,1.5\n2021-03-12,-2.25\n2021-03-13,1300\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="series.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return reader.read_series(path, "load", **options)

    return read


def column(cells):
    return "load\n" + "\n".join(map(str, cells))


def timed(times, values=None):
    return "time,load\n" + "\n".join(
        f"{t},{v}" for t, v in zip(times, values or range(len(times)), strict=True)
    )


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , ").replace("load", "LOAD"),
        CLEAN.replace("\n", "\n\n,\n"),
        CLEAN.replace("\n", ",\n").replace("load,", "load"),
        CLEAN.replace("\n", ",, \n").replace("load,, ", "load\n").replace(",", ";"),
        CLEAN.replace("load", "load,"),
        CLEAN.replace("1300", '"1,300"'),
        CLEAN.replace("-2.25", "−2.25"),
        CLEAN.replace("date", "site,date").replace("2021", "Marker 3,2021"),
        'Load\n"Exported\nby us, today"\n\n' + CLEAN,
        CLEAN.replace("date", "µm²").encode("latin-1"),
        "date;load\n11.03.2021;1,5\n12.03.2021;-2,25\n13.03.2021;1.300\n",
        "date,load\n3/11/2021 11:00 PM,1.5\n3/12/2021 11:00 PM,-2.25\n3/13/2021 11:00 PM,1300\n",
        "load,date\n1300,2021-03-13\n-2.25,2021-03-12\n1.5,2021-03-11\n",
        "load\n1,5\n-2,25\n1300\n\n\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, content):
    assert read(content).values.tolist() == [1.5, -2.25, 1300]


def test_gzip(read):
    assert read(gzip.compress(CLEAN.encode()), "series.csv.gz").values.tolist() == [1.5, -2.25, 1300]
    with pytest.raises(UsageError, match="cannot read"):
        read(gzip.compress(CLEAN.encode())[:-12], "series.csv.gz")


@pytest.mark.parametrize(
    "cell", ["", "NA", "n/a", "NaN", "inf", "1e999", "-9999", "-9999.00", "-999.9", "9999"]
)
def test_a_missing_value_is_a_break_and_is_reported(read, cell):
    series = read(column([1, 2, cell, 4]))
    np.testing.assert_array_equal(series.values, [1, 2, NAN, 4])
    assert "1, first on line 4" in series.notes[0]


def test_a_code_inside_the_range_of_the_series_is_a_value(read):
    assert read(column([990, 999.9, 1010])).values.tolist() == [990, 999.9, 1010]
    assert read(column([1, -9999]), keep=[-9999]).values.tolist() == [1, -9999]


def test_an_unusual_code_must_be_settled_by_the_user(read):
    content = column([*range(20), -200, -200.0])
    with pytest.raises(UsageError, match=r"line 22: -200\.0 lies far"):
        read(content)
    assert np.isnan(read(content, missing=["-200"]).values[-2:]).all()
    assert read(content, keep=[-200]).values[-1] == -200


@pytest.mark.parametrize(
    ("content", "expected", "note"),
    [
        (timed([0, 1, 2, 4, 5]), [0, 1, 2, NAN, 3, 4], "Gaps or uneven steps"),
        (timed([0, 1, 1, 2, 3]), [0, NAN, 3, 4], "sharing a time"),
        (timed([0, 1, 1, 2], [5, 6, 6, 7]), [5, 6, 7], "counted once"),
        (timed([0, 1, "", 3, 4]), [0, 1, NAN, 3, 4], "lack of a time"),
        (timed([20210227, 20210228, 20210301, 20210303]), [0, 1, 2, NAN, 3], "first on line 5"),
        (
            "day,at,load\n2021-03-11,22:00,1\n2021-03-11,23:00,2\n2021-03-12,00:00,3\n2021-03-12,02:00,4",
            [1, 2, 3, NAN, 4],
            "Gaps",
        ),
        ("year,week,load\n2020,52,1\n2020,53,2\n2021,1,3", [NAN, 3], "sharing a time in 'year'"),
        (
            "t,year,month,load\n1,2020,1,5\n2,2020,1,6\n3,2020,1,7\n5,2020,2,8",
            [5, 6, 7, NAN, 8],
            "column 't'",
        ),
        ("year,month,load\n2001,1,5\n2002,12,6\n2003,2,7\n2005,7,8", [5, 6, 7, NAN, 8], "column 'year'"),
        ("T,load\n5,1\n9,2\n4,3\n6,4", [1, 2, 3, 4], "No time column"),
    ],
)
def test_gaps_and_doubled_times(read, content, expected, note):
    series = read(content)
    np.testing.assert_array_equal(series.values, expected)
    assert note in series.notes[0]


@pytest.mark.parametrize(
    "times",
    [
        pd.date_range("2020-01-01", periods=30, freq="MS"),
        pd.date_range("2020-10-24", periods=60, freq="h", tz="Europe/Berlin"),
    ],
)
def test_calendars_and_summer_time_make_no_gaps(read, times):
    series = read(timed(times))
    assert series.values.tolist() == list(range(len(times)))
    assert series.notes == ()


@pytest.mark.parametrize(
    ("header", "form", "step"),
    [
        ("year,month,day,hour", "{0.year},{0.month},{0.day},{0.hour}", "h"),
        ("Minute,Hour,Day,Month,Year", "{:%M,%H,%d,%m,%Y}", "10min"),
        ("year,month,day,time", "{0.year},{0.month},{0.day},{0.hour}:00", "h"),
        ("year,month", "{0.year},{0.month}", "MS"),
        ("year,month", "{:%Y,%b}", "MS"),
        ("date", "{:%d %b %Y}", "MS"),
        ("date", "{:%d-%b-%Y %I:%M %p}", "3D"),
        ("date", '"{:%B %d, %Y}"', "MS"),
        ("date", "{:%d%b%Y}", "MS"),
        ("month", "{:%b %Y}", "MS"),
        ("date", "{:%B %Y}", "MS"),
        ("date", "{:%Y-%b}", "MS"),
        ("date", "{:%m/%Y}", "MS"),
        ("date", "{:%Y/%m}", "MS"),
        ("period", "{:%m-%Y}", "MS"),
        ("period", "{:%Y%m%d %H:%M}", "h"),
    ],
)
def test_dates_in_words_or_in_several_columns(read, header, form, step):
    times = pd.date_range("1960-05-01", periods=30, freq=step)
    rows = [f"{form.format(time)},{value}" for value, time in enumerate(times) if value != 20]
    series = read("\n".join([f"{header},load", *rows]))
    np.testing.assert_array_equal(series.values, [*range(20), NAN, *range(21, 30)])


@pytest.mark.parametrize("form", ["1500-01-{}", "{}/01/1500", "{} Jan 1500", "9999-01-{}"])
def test_dates_beyond_the_range_of_nanoseconds(read, form):
    content = timed([form.format(day) for day in (13, 14, 15, 17)])
    if pd.__version__.startswith("2."):
        with pytest.raises(UsageError, match="cannot be read as a time"):
            read(content)
    else:
        np.testing.assert_array_equal(read(content).values, [0, 1, 2, NAN, 3])


def test_options_settle_what_is_ambiguous(read):
    assert read('load\n"1,234"\n5', decimal=".").values.tolist() == [1234, 5]
    assert read('load\n"1,234"\n5', decimal=",").values.tolist() == [1.234, 5]
    dates = timed(["01/02/2021", "02/01/2021"])
    assert read(dates, time_format="%d/%m/%Y").values.tolist() == [1, 0]
    assert read(dates, time_format="%m/%d/%Y").values.tolist() == [0, 1]
    assert read(timed([3, 1, 7]), time=()).values.tolist() == [0, 1, 2]
    assert read("n,load\n2,5\n1,6", time=["N"]).values.tolist() == [6, 5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("date,load\n\n", "no rows"),
        ("Title\ndate,power\n1,2", "no column 'load'; line 2 has 'date', 'power'"),
        (CLEAN.encode("utf-16"), "read as UTF-8"),
        ("load,load\n1,2", "2 columns are called"),
        (CLEAN.replace("1.5", "1,5"), "Expected 2 fields in line 2, saw 3"),
        ("t,load\n1,2,\n2,2,5\n3,4,", "line 3 of .* has more cells than the header"),
        ("t,x,load\n1,2,3\n2,2,5,", "Expected 3 fields in line 3, saw 4"),
        (timed(["Jan 1960", "Feb 1960", "Mar"]), "line 4: 'Mar'"),
        (timed(["01 May 1960", "01 Jun 1960", "01/07/1960"]), "line 4: '01/07/1960'"),
        (timed(["Jan-21", "Feb-21"]), "line 2: 'Jan-21' .* --time-format"),
        ("year,month,day,load\n2021,2,28,1\n2021,2,29,2", "line 3: '2021 2 29' in column 'year month day'"),
        (timed(["janvier 2021", "février 2021"]), "line 2: 'janvier 2021' .* --no-time"),
        (column([1, "broken"]), "line 3: 'broken'"),
        (column([1.5, "2,5"]), "line 3: '2,5'"),
        (column(["1,234", 5]), "--decimal"),
        (column(["1.234", 987]), "--decimal"),
        (CLEAN + "Total,1299.25", "line 5: 'Total' in column 'date'"),
        (timed(["01/02/2021", "02/02/2021"]), "day or its month first"),
    ],
)
def test_errors_name_the_cause(read, content, message):
    with pytest.raises(UsageError, match=message):
        read(content)


def test_a_file_past_the_limit_is_refused_and_not_cut_short(read, monkeypatch):
    monkeypatch.setattr(reader, "MOST_ROWS", 3)
    assert len(read(CLEAN).values) == 3
    with pytest.raises(UsageError, match="limit of 3 rows"):
        read(CLEAN + "2021-03-14,1")
