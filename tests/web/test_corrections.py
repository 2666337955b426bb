import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from vizextract.errors import InputError
from vizextract.geometry import Box
from vizextract.model.chart import Axis
from vizextract.model.doubts import BY_A_PERSON, Doubt
from vizextract.web import edits as e
from vizextract.web.corrections import corrected, no_surer_than
from vizextract.web.jobs import blank_chart
from vizextract.web.shown import shown
from vizextract.web.typed import date_of, number_of
from vizextract.web.uploads import sent_chart

ODD = (1.23456, 10.98765), (2.0, 20.12345), (3.0, 80.54321)  # more digits than a pixel gives
CATEGORIES = Axis("kind", "category", ticks=((200.0, "p"), (400.0, "q")))


def after(chart, *edits):
    for edit in edits:
        chart = corrected(chart, edit)
    return chart


def bars(plain, name, feet, tips):
    pixels, bases = (np.array([[200.0, plain.at(0, a)[1]], [400.0, plain.at(0, b)[1]]]) for a, b in (tips, feet))
    points = ("p", tips[0] - feet[0]), ("q", tips[1] - feet[1])
    return plain.series(*points, name=name, mark="bar", pixels=pixels, bases=bases)


def stacked(plain):
    return plain.chart(bars(plain, "low", (0, 0), (20, 30)), bars(plain, "high", (20, 30), (50, 70)), x_axis=CATEGORIES)


def test_a_moved_point_takes_its_error_bars_along_and_leaves_the_rest_exact(plain):
    errors = (9.0, 12.0), (18.12345, 23.12345), None
    chart = plain.chart(plain.series(*ODD, y_errors=errors), plain.series(*ODD, name="b"))
    moved = after(chart, e.MovePoint(0, 1, plain.at(2, 40.12345)))
    assert moved.series[0].points == (ODD[0], (2.0, 40.12), ODD[2])
    assert moved.series[0].y_errors == (errors[0], (38.12, 43.12), None)
    assert (moved.reader, moved.status, moved.reasons) == ("person", "review", (BY_A_PERSON.message,))
    assert [one.status for one in moved.series] == ["review", "verified"]
    assert shown(moved)["whiskers"][0][2:] == [(1, 0, 10.02, "y_low"), (1, 0, -14.98, "y_high")]


def test_an_end_of_an_error_bar_moves_alone(plain):
    chart = plain.chart(plain.series(ODD[0], y_errors=((9.12345, 12.0),)))
    [series] = after(chart, e.MovePoint(0, 0, plain.at(1, 15), "y_high")).series
    assert (series.points, series.y_errors) == (ODD[:1], ((9.12345, 15),))


def test_the_far_half_of_a_diverging_chart_still_counts_up(plain):
    centred = replace(plain.Y, ticks=((50.0, 50.0), (300.0, 0.0)))
    far = replace(bars(plain, "far", (50, 50), (30, 20)), points=(("p", 20.0), ("q", 30.0)))
    chart = plain.chart(far, bars(plain, "near", (50, 50), (60, 70)), x_axis=CATEGORIES, y_axis=centred)
    chart = after(chart, e.MovePoint(0, 0, (200, plain.at(0, 10)[1])), e.SetValue(0, 1, "y", 5))
    assert (chart.series[0].points, chart.series[0].pixels[1, 1]) == ((("p", 40), ("q", 5)), plain.at(0, 45)[1])
    doubled = after(chart, e.SetAxis("y", "linear", centred.ticks, 2))
    assert [one.points for one in doubled.series] == [(("p", 80), ("q", 10)), (("p", 20), ("q", 40))]


def test_relations_follow_the_points(plain):
    chart = plain.chart(plain.series((1, 10), (2, 20), (3, 30)), plain.series((1, 40), (2, 50), (3, 60), name="b"))
    moved = after(chart, e.MovePoint(0, 0, plain.at(1, 90)), e.MovePoint(0, 2, plain.at(3, 5)))
    assert (moved.series[0].relation, moved.series[0].spearman) == ("decreasing", -1.0)
    assert moved.pairs[0].relations == {"crosses": True, "correlated": "negatively"}


def test_printed_numbers_rank_where_pixels_are_level(plain):
    series = plain.series((1, 10.01), (2, 10.02), (3, 10.03), (4, 10.04), printed=(10.01, 10.02, 10.03, 10.04))
    assert after(plain.chart(series), e.DeletePoints(0, (0,))).series[0].spearman == 1


def test_a_typed_value_is_kept_exactly_and_moves_the_point(plain):
    [series] = after(plain.chart(), e.SetValue(0, 1, "y", "61,23456"), e.SetValue(0, 1, "y_high", "70")).series
    assert (series.points[1], series.y_errors) == ((2.0, 61.23456), (None, (None, 70.0), None))
    assert series.pixels[1] == pytest.approx(plain.at(2, 61.23456), abs=1e-3)


def test_a_box_follows_its_median_and_each_part_can_be_typed(plain):
    chart = plain.chart(plain.series((2.0, 30.0), mark="box", boxes=((10.0, 20.0, 30.0, 40.0, 50.0),)))
    edits = e.MovePoint(0, 0, plain.at(2, 35)), e.SetValue(0, 0, "y_q3", 50), e.SetValue(0, 0, "y", 30)
    [series] = after(chart, *edits, e.AddPoint(0, plain.at(4, 60))).series
    assert series.boxes == ((15, 25, 30, 50, 55), (50, 55, 60, 65, 70))


def test_new_points_go_in_order_and_a_series_goes_with_its_last(plain):
    chart = after(
        plain.chart(), e.AddPoint(0, plain.at(1.5, 15)), e.AddPoint(0, plain.at(0, 0)), e.DeletePoints(0, (4,))
    )
    assert chart.series[0].points == ((0, 0), (1, 10), (1.5, 15), (2, 20))
    assert after(chart, e.DeletePoints(0, (0, 1, 2, 3))).series == ()


def test_a_stacked_bar_has_its_own_height_and_stays_on_the_one_below(plain):
    chart = after(stacked(plain), e.SetValue(0, 0, "y", 25), e.SetValue(1, 1, "y", 10))
    assert [one.points for one in chart.series] == [(("p", 25), ("q", 30)), (("p", 25), ("q", 10))]
    assert after(chart, e.AddSeries("bar", (203, plain.at(0, 90)[1]))).series[2].points == (("p", 40),)


def test_a_stacked_bar_keeps_its_own_height_when_the_series_below_is_deleted(plain):
    chart = after(stacked(plain), e.DeleteSeries(0), e.MovePoint(0, 0, (200, plain.at(0, 60)[1])))
    assert chart.series[0].points == (("p", 40), ("q", 40))


def test_a_new_bar_on_a_truncated_axis_has_the_value_at_its_end(plain):
    axis = replace(plain.Y, ticks=((50.0, 200.0), (550.0, 100.0)))
    chart = after(
        replace(plain.chart(y_axis=axis), series=()), e.AddSeries("bar", (200, 300)), e.AddPoint(0, (400, 50))
    )
    assert chart.series[0].points == ((2, 150), (6, 200))


def test_level_bars_are_measured_across(plain):
    chart = plain.chart(x_axis=CATEGORIES, y_axis=plain.X)
    chart = replace(chart, series=(), layout=replace(chart.layout, horizontal=True))
    assert after(chart, e.AddSeries("bar", (350, 400)), e.AddPoint(0, (600, 200))).series[0].points == (
        ("p", 10),
        ("q", 5),
    )


def test_merging_keeps_values_errors_and_doubts(plain):
    doubted = plain.series(
        (1.5, 15.55555), name="b", status="review", doubts=(Doubt("other", "odd"),), y_errors=((15.0, 16.0),)
    )
    chart = plain.chart(plain.series(*ODD, name=None), doubted, status="review")
    merged = after(chart, e.Merge(1, 0), e.ChangeSeries(0, name=" c "))
    assert [one.points for one in merged.series] == [(ODD[0], (1.5, 15.55555), *ODD[1:])]
    assert merged.series[0].y_errors == (None, (15, 16), None, None)
    assert merged.reasons == (BY_A_PERSON.message, "Series 'c': odd.")
    accepted = after(merged, e.Accept())
    assert (accepted.status, accepted.reasons) == ("review", (BY_A_PERSON.message,))


def test_a_deletion_explains_no_ink_and_settles_no_doubt_about_another_series(plain):
    box = Box(140, 490, 160, 510)
    doubted = plain.series((1.1, 10), name="b", doubts=(Doubt("off_ink", "it lies on paper", box=box),))
    chart = plain.chart(plain.series(*ODD), doubted, own_doubts=(Doubt("unexplained_ink", "Ink is left.", box=box),))
    assert [doubt.code for doubt in after(chart, e.DeleteSeries(0)).doubts] == ["unexplained_ink", "edited", "off_ink"]


def test_error_bars_settle_no_doubt_about_their_points(plain):
    box = Box(140, 390, 260, 510)
    doubts = Doubt("extra_bars", "it has too many", box=box), Doubt("tangled_error_bars", "they overlap", box=box)
    chart = plain.chart(plain.series((1, 10), doubts=doubts))
    assert [doubt.code for doubt in after(chart, e.SetValue(0, 0, "y_high", 30)).series[0].doubts] == ["extra_bars"]


def test_one_changed_tick_changes_only_the_values_beside_it_and_says_so(plain):
    chart = after(plain.chart(plain.series(*ODD)), e.SetAxis("y", "linear", ((50, "150"), (300, 50), (550, 0))))
    assert chart.series[0].points == (*ODD[:2], (3.0, 111.09))
    assert "unevenly stepped" in chart.reasons[0] and shown(chart)["uneven"] == ["y"]
    even = after(chart, e.SetAxis("y", "linear", ((50, 150), (300, None), (550, 0))))
    assert (even.y_axis.ticks[1], even.reasons, shown(even)["uneven"]) == ((300, 75), (BY_A_PERSON.message,), [])


@pytest.mark.parametrize(
    ("edit", "point", "errors", "relation"),
    [
        (e.SetAxis("y", "linear", ((50, 100), (550, 0)), "1e3"), (2, 20_000), (10_000, 25_000), "increasing"),
        (e.SetAxis("y", "linear", ((50, 0), (550, 100))), (2, 80), (75, 90), "decreasing"),
        (e.SetAxis("y", "log", ((50, "10¹⁰"), (550, 1))), (2, 100), (10, 316.2), "increasing"),
        (
            e.SetAxis("x", "date", ((100, "1 Jan 2020"), (600, "2020-10-27"))),
            ("2020-03-01", 20),
            (10, 25),
            "increasing",
        ),
        (e.SetAxis("x", "category", ((150, "a"), (200, 7.0), (250, "c"))), ("7", 20), (10, 25), "increasing"),
    ],
)
def test_an_axis_is_rescaled(plain, edit, point, errors, relation):
    chart = plain.chart(plain.series((1, 10), (2, 20), (3, 30), y_errors=(None, (10, 25), None)))
    [series] = after(chart, edit).series
    assert (series.points[1], series.y_errors[1], series.relation) == (point, errors, relation)


def test_calibrating_by_hand_gives_values_and_prefers_printed_ones(plain):
    bare = replace(plain.series((1, 10), (2, 20), printed=(10.123, 77.0)), points=(), status="uncalibrated")
    doubts = tuple(Doubt("axis_unread", "It is unread.", axis=name) for name in "xy")
    chart = plain.chart(
        bare, x_axis=Axis(None, None), y_axis=Axis(None, None), status="uncalibrated", own_doubts=doubts
    )
    half = after(chart, e.SetAxis("x", "linear", plain.X.ticks), e.Accept())
    assert (half.status, half.doubts, half.series[0].points) == ("uncalibrated", doubts[1:], ())
    whole = after(half, e.SetAxis("y", "linear", plain.Y.ticks))
    assert (whole.status, whole.series[0].points) == ("review", ((1, 10.123), (2, 20)))


def test_a_series_can_be_read_against_a_new_second_axis(plain):
    chart = after(plain.chart(), e.SetAxis("y2", "linear", ((50, 1), (550, 0))), e.ChangeSeries(0, axis="y2"))
    assert chart.series[0].points == ((1, 0.1), (2, 0.2), (3, 0.3))


def test_a_blank_chart_covers_its_picture():
    Image.new("RGB", (70, 60)).save(file := io.BytesIO(), "PNG")
    chart = after(blank_chart(file.getvalue(), 1), e.Turn(), e.AddSeries("scatter", (69, 59)))
    assert (chart.status, chart.box, chart.layout.horizontal) == ("uncalibrated", (0, 0, 70, 60), True)


def test_words_do_not_end_a_verification_but_numbers_do(plain):
    read = plain.chart()
    renamed = after(read, e.ChangeSeries(0, name="b"), e.SetText("y", "Mass (kg)"))
    assert (renamed.status, renamed.reader, renamed.y_axis.unit) == ("verified", "person", "kg")
    assert no_surer_than(renamed, read).status == "verified"
    claimed = no_surer_than(plain.chart(plain.series(*ODD)), read)
    assert (claimed.status, claimed.series[0].status, claimed.reasons) == ("review", "review", (BY_A_PERSON.message,))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (e.MovePoint(0, -1, (1, 1)), "no such point"),
        (e.DeleteSeries(1), "no series 1"),
        (e.AddPoint(0, (1e9, 1)), "outside the picture"),
        (e.SetValue(0, 0, "y", "1e6"), "outside the picture"),
        (e.SetValue(0, 0, "y", "nan"), "not a number"),
        (e.SetValue(0, 0, "y", "1,500"), "could be 1500 or 1.5"),
        (e.SetValue(0, 0, "y", "1O"), "not a number"),
        (e.SetValue(0, 0, "y_high", 9), "below its point"),
        (e.MovePoint(0, 0, (150, 100), "y_low"), "above its point"),
        (e.MovePoint(0, 0, (150, 100), "samples", 0), "no such entry"),
        (e.Merge(0, None, (0, 1, 2)), "not all"),
        (e.ChangeSeries(0, stacked=True), "only bars and areas"),
        (e.Dismiss("It is odd."), "no such doubt"),
        (e.Merge(0, 0), "with itself"),
        (e.ChangeSeries(0, axis="y2"), "no second y axis"),
        (e.SetAxis("y", "log", ((50, 100), (550, 0))), "0 has no place on a log axis"),
        (e.SetAxis("y", "linear", ((50, 1), (300, 5), (550, 0))), "in order"),
        (e.SetAxis("y", "linear", ((50, 1), (550, " "))), "two or more ticks"),
        (e.SetAxis("y", "linear", ((50, 1), (50, 2), (550, 0))), "at different places"),
        (e.SetAxis("y", "linear", ((50, 1), (550, 0)), 0), "not by 0"),
        (e.SetAxis("x", "date", ((50, "1/2/2020"), (550, "2021"))), "day or the month first"),
        (e.SetAxis("x", "linear", tuple((n, n) for n in range(501))), "500 ticks"),
        (e.Turn(), "without series"),
    ],
)
def test_an_impossible_edit_is_refused(plain, edit, message):
    with pytest.raises(InputError, match=message):
        corrected(plain.chart(), edit)


def test_numbers_and_dates_are_taken_as_people_type_them():
    assert [*map(number_of, ["1.500", " −2,5 ", "1,200.5", "3k", "40%"])] == [1.5, -2.5, 1200.5, 3000, 40]
    assert [*map(number_of, ["1 200", "1e-3", "2×10⁻³", "10^4", "$5M", ".5"])] == [1200, 1e-3, 2e-3, 1e4, 5e6, 0.5]
    assert {*map(date_of, ["2020-03-01", "Mar 2020", "2020/03/01", "1 March 2020"])} == {"2020-03-01"}


INDEX, PLACE = st.integers(0, 2), st.tuples(st.floats(0, 700), st.floats(0, 600))
TYPED = st.none() | st.floats(-200, 200) | st.sampled_from(["", "2020-01-01", "2021", "1e99", "1e-320"])
TICKS = st.lists(st.tuples(st.floats(0, 700), TYPED), max_size=3).map(tuple)
EDITS = st.one_of(
    st.builds(e.MovePoint, INDEX, INDEX, PLACE, end=...),
    st.builds(e.SetValue, INDEX, INDEX, value=TYPED),
    st.builds(e.AddPoint, INDEX, PLACE),
    st.builds(e.DeletePoints, INDEX, st.tuples(INDEX)),
    st.builds(e.AddDetail, INDEX, at=PLACE),
    st.builds(e.DeleteErrorBars, INDEX, st.tuples(INDEX)),
    st.builds(e.SetPooled, INDEX, st.tuples(INDEX)),
    st.builds(e.Merge, INDEX, INDEX | st.none(), st.none() | st.tuples(INDEX)),
    st.builds(e.AddSeries, at=PLACE),
    st.builds(e.ChangeSeries, INDEX, mark=..., axis=..., x_axis=..., stacked=...),
    st.builds(e.SetAxis, ticks=TICKS),
    st.just(e.Accept()),
)


@given(st.integers(0, 4), st.lists(EDITS, min_size=3, max_size=8))
def test_any_edits_leave_a_chart_that_can_be_stored_and_verify_no_new_number(plain, kind, edits):
    lines = plain.series(*ODD, y_errors=((9, 12), None, (None, 90))), plain.series(*ODD[:2], name="b", mark="line")
    places = np.array([[200.0, 200], [400, 400]])
    box = plain.series((2.0, 30.0), mark="box", boxes=((10.0, 20.0, 30.0, 40.0, 50.0),), outliers=((70.0,),))
    pie = plain.series(("p", 60.0), ("q", 40.0), mark="pie", pixels=places)
    cells = plain.series(("p", "p"), ("q", "q"), mark="cell", pixels=places, z=(1.0, 2.0))
    chart = read = [
        stacked(plain),
        plain.chart(*lines),
        plain.chart(box),
        plain.chart(pie, x_axis=Axis(None, "category"), y_axis=Axis(None, "linear")),
        plain.chart(cells, x_axis=CATEGORIES, y_axis=CATEGORIES, z_axis=plain.Y),
    ][kind]
    for edit in edits:
        try:
            chart = corrected(chart, edit)
        except InputError:
            continue
        chart = sent_chart(shown(chart)["chart"])
        assert all(
            one.points in [old.points for old in read.series] for one in chart.series if one.status == "verified"
        )
        assert chart.status != "verified" or [one.points for one in chart.series] == [one.points for one in read.series]
