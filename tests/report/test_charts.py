import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmaprobe.report.axes import Axis
from lemmaprobe.report.charts import BOTTOM, LEFT, RIGHT, TOP, charts_of
from lemmaprobe.results import ClaimResult, Counts, Curve, Instance, Interval, Limit, Rung, Series

numbers = st.floats(allow_nan=False, allow_infinity=False)
intervals = st.builds(Interval, *[st.none() | numbers] * 3)


def coordinates(points):
    return [tuple(map(float, point.split(","))) for point in points.split()]


@pytest.mark.parametrize(
    ("values", "log", "labels"),
    [
        ([0, 1], False, "0 0.2 0.4 0.6 0.8 1"),
        ([1, 1000], True, "1 10 100 1000"),
        ([0.57, 0.58], True, "0.3 0.5 0.7 1"),
    ],
)
def test_ticks_are_round(values, log, labels):
    assert [label for _, label in Axis.covering(values, log, 0, 100).ticks()] == labels.split()


def test_points_lie_on_the_right_side_of_the_bound(build):
    (chart,) = charts_of(build.claim("a", points=[build.near(0.5), build.near(1), Interval(1.5, 2, None)]))
    below, on, above = (y for _, y in coordinates(chart.traces[0].points))
    assert below > on == chart.bound > above
    assert chart.traces[0].endless_bars.endswith(f"V{TOP}")  # an infinite end meets the frame


def test_the_guide_follows_an_exact_power_law(build):
    rungs = [Rung(x, build.near(math.sqrt(x)), Instance({}, {})) for x in (1, 4, 16, 64, 256)]
    (chart,) = charts_of(
        build.claim("a", points=[], limits=[Limit("d", "unbounded", build.near(0.5), rungs)])
    )
    points = coordinates(chart.traces[0].points)
    start, end = coordinates(chart.guide)
    assert start == pytest.approx(points[1], abs=0.2)
    assert end == points[-1]


def test_points_that_a_log_axis_cannot_hold_are_counted(build):
    curve = Curve("c", [Series("s", [0, 1, 2], [build.near(1), build.near(0), build.near(1)])], log=True)
    (chart,) = charts_of(build.claim("a", points=[], curves=[curve]))
    assert chart.note.startswith("2 points cannot be drawn")


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.tuples(numbers, intervals), max_size=4), st.none() | intervals, st.booleans())
def test_any_numbers_stay_inside_the_frame(points, exponent, log):
    xs, ys = [x for x, _ in points], [y for _, y in points]
    claim = ClaimResult(
        id="a",
        verdict="supported",
        expected="supported",
        instances=Counts(),
        points=ys,
        curves=[Curve("c", [Series("s", xs, ys)], log=log)],
        limits=[Limit("d", "undecided", exponent, [Rung(x, y, Instance({}, {})) for x, y in points])],
    )
    for chart in charts_of(claim):
        assert all(LEFT <= x <= RIGHT and TOP <= y <= BOTTOM for x, y in coordinates(chart.traces[0].points))
        assert max(len(chart.x.ticks()), len(chart.y.ticks())) <= 7


@pytest.mark.parametrize(
    ("values", "label"),
    [
        ([4, 16], "eps"),
        ([1 / 4, 1 / 16], "1/eps"),
        ([3 / 4, 15 / 16], "1/(1 − eps)"),
        (["a", "b"], "size along eps"),
    ],
)
def test_an_axis_is_labelled_with_what_it_plots(build, values, label):
    rungs = [Rung(x, build.near(x), Instance({"eps": v}, {})) for x, v in zip([4, 16], values, strict=True)]
    limit = Limit("eps", "bounded", None, rungs, "it levels off or falls")
    (chart,) = charts_of(build.claim("a", points=[], limits=[limit]))
    assert chart.x_label == label
    assert "still rises, by 300%" in chart.note


def test_a_gap_is_not_called_a_ratio_and_may_be_negative(build):
    rungs = [Rung(x, Interval(-2 / x, -1 / x, 0), Instance({"n": x}, {})) for x in (1, 10)]
    limits = [Limit("n (even cases)", "bounded", None, rungs)]
    (chart,) = charts_of(build.claim("a", worst=build.case(1, "tends_to"), limits=limits))
    assert (chart.title, chart.y_label) == ("Along n from 1 to 10 (even cases)", "largest gap")
    assert chart.note.strip() == "Trend: the gap vanishes."
