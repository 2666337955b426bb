"""A model's reading joined with a local one that has been damaged in some known way."""

from dataclasses import replace

import numpy as np
import pytest

from examples.draw_growth import DAYS, HEIGHTS
from vizextract.llm.forms import Extraction
from vizextract.llm.merge import merge
from vizextract.model.hints import Hints, Range
from vizextract.reading.axes.given import with_hints
from vizextract.reading.pipeline import conclude
from vizextract.reading.text.reader import Reading


@pytest.fixture
def merged(reading, models):
    return lambda seen: merge(seen, conclude(seen, models), Extraction.model_validate(reading), models)


def with_y(seen, **changes):
    return replace(seen, fits=replace(seen.fits, upright=replace(seen.fits.upright, **changes)))


def misread(seen, texts, confidence):
    """The y axis unread, with some of its labels, counted from the top, read as `texts` by every local engine."""
    ticks = [
        replace(tick, readings=(Reading(texts[index], confidence),), line=None) if index in texts else tick
        for index, tick in enumerate(seen.fits.upright.ticks)
    ]
    return with_y(seen, ticks=ticks, scale=None)


def with_tracks(seen, *tracks):
    return replace(seen, drawing=replace(seen.drawing, tracks=list(tracks)))


def assert_right(chart):
    assert [series.name for series in chart.series] == list(HEIGHTS)
    for series in chart.series:
        assert np.allclose(series.points, np.column_stack([DAYS, HEIGHTS[series.name]]), atol=0.2)


def assert_doubted(chart, reason):
    assert chart.status == "review" and reason in " ".join(chart.reasons)


@pytest.mark.parametrize("order", [1, -1])
def test_the_models_ticks_repair_a_failed_axis(seen, merged, reading, order):
    reading["y_axis"]["ticks"] = reading["y_axis"]["ticks"][::order]
    chart = merged(misread(seen, {0: "3D", 2: "Z0", 4: "1C"}, 0.5))
    assert_right(chart)
    assert chart.status == "verified"


def test_an_axis_on_the_models_word_alone_is_not_verified(seen, merged):
    chart = merged(with_y(seen, ticks=[], scale=None))
    assert_right(chart)
    assert_doubted(chart, "y axis has ticks that rest on the model's word alone")
    assert {series.status for series in chart.series} == {"review"}


def test_labels_that_the_model_puts_in_order_are_not_verified(seen, merged):
    assert_doubted(merged(misread(seen, {1: "10", 4: "25"}, 1.0)), "which the model reads otherwise")


def test_a_multiplier_that_only_the_model_sees_is_applied_with_a_doubt(seen, merged, reading):
    reading["y_axis"]["multiplier"] = 1000
    for series in reading["series"]:
        series["points"] = [[x, y * 1000] for x, y in series["points"]]
    chart = merged(with_y(seen, scale=None))
    assert chart.series[0].points[-1][1] == pytest.approx(30_000, rel=0.01)
    assert_doubted(chart, "multiplier that rests on the model's word")


def test_a_sound_axis_stands_against_the_model(seen, merged, reading):
    reading["y_axis"]["ticks"] = [f"{tick}0" for tick in reading["y_axis"]["ticks"]]
    for series in reading["series"]:
        series["points"] = [[x, y * 10 + 50] for x, y in series["points"]]
    chart = merged(seen)
    assert_right(chart)
    assert_doubted(chart, "y axis is read differently by the model")


def test_a_range_that_the_user_gave_is_never_replaced(seen, merged):
    fits = with_hints(seen.fits, Hints(y=Range(0, 1000)), seen.picture, seen.drawing.view.panel, False)
    assert merged(replace(seen, fits=fits)).y_axis.ticks[0][1] == 1000


def test_without_any_axis_the_models_numbers_are_given_for_review(seen, merged, reading):
    reading["y_axis"]["ticks"] = []
    chart = merged(with_y(seen, ticks=[], scale=None))
    assert_doubted(chart, "numbers rest on the model's word alone")
    assert chart.series[0].points[0] == (0.6, 6.0) and not len(chart.series[0].pixels)


def test_a_point_on_no_mark_is_kept_and_never_verified(seen, merged, reading):
    reading["series"][0]["points"].append([10, 28])
    chart = merged(seen)
    assert chart.series[0].points[3] == pytest.approx((10, 28), abs=0.05)
    assert_doubted(chart, "1 of the model's 8 points lie on no mark")
    assert chart.series[0].status == "review" and not any("model" in reason for reason in chart.series[1].reasons)


@pytest.mark.parametrize("height", [22, 1e9])
def test_a_misread_point_does_not_replace_its_mark(seen, merged, reading, height):
    reading["series"][2]["points"][4][1] = height
    chart = merged(seen)
    assert_right(chart)
    assert_doubted(chart, "1 of the model's 7 points")


def test_marks_and_series_that_the_model_leaves_out_are_not_lost(seen, merged, reading):
    del reading["series"][2], reading["series"][0]["points"][2:4]
    chart = merged(seen)
    assert_right(chart)
    assert_doubted(chart, "'Dark': the model does not list it")


def test_the_model_separates_series_that_were_merged(seen, merged):
    sun, shade, dark = seen.drawing.tracks
    both = np.vstack([shade.points, dark.points])
    chart = merged(with_tracks(seen, sun, replace(shade, points=both[both[:, 0].argsort()])))
    assert [(series.name, len(series.points)) for series in chart.series] == [(name, 7) for name in HEIGHTS]
    assert np.allclose(chart.series[2].points[1:], np.column_stack([DAYS, HEIGHTS["Dark"]])[1:], atol=0.2)
    assert_doubted(chart, "grouped on the model's word alone")


def test_a_line_that_was_cut_short_is_continued(seen, merged, reading):
    sun, *others = seen.drawing.tracks
    reading["series"][0]["mark"] = "line"
    chart = merged(with_tracks(seen, replace(sun, mark="line", points=sun.points[:5]), *others))
    assert np.allclose(chart.series[0].points[4:], [(16, 25), (20.6, 28), (24.6, 30)], atol=0.2)
    assert_doubted(chart, "2 of those are given as it read them")


@pytest.mark.parametrize(("nameless", "status"), [(1, "verified"), (2, "review")])
def test_the_models_legend_names_series(seen, merged, nameless, status):
    tracks = [replace(t, name=None, entry=None) if n < nameless else t for n, t in enumerate(seen.drawing.tracks)]
    chart = merged(with_tracks(seen, *tracks))
    assert_right(chart)
    assert chart.status == status


def test_names_that_the_readers_differ_on_are_doubted(seen, merged, reading):
    reading["series"][0]["name"], reading["series"][2]["name"] = "Dark", "Sunlight"
    chart = merged(seen)
    assert_right(chart)
    assert_doubted(chart, "read as 'Sunlight', and by the model as 'Dark'")


def test_a_series_goes_to_the_y_axis_that_the_model_names(seen, merged, reading):
    left = seen.fits.upright
    right = replace(left, label="Mass", ticks=[], scale=replace(left.scale, factor=100.0))
    reading["y2_axis"] = {"label": "Mass"}
    reading["series"][0] |= {"axis": "y2", "points": [[x, y * 100] for x, y in reading["series"][0]["points"]]}
    chart = merged(replace(seen, fits=replace(seen.fits, second=right)))
    assert [series.axis for series in chart.series] == ["y2", "y", "y"] and chart.status == "review"
    assert [series.points[-1][1] for series in chart.series] == pytest.approx([3000, 18, 1.2], rel=0.1)


def test_the_local_reading_is_left_as_it_was(seen, local, merged, reading, models):
    reading["series"][0] |= {"name": "Other", "points": [[3, 20], [9, 29]]}
    merged(seen)
    assert conclude(seen, models).to_dict() == local.to_dict()


def test_categories_that_were_not_read_get_the_models_labels(seen, merged, reading):
    reading["x_axis"] = {"scale": "category", "ticks": list("ABCDEFG")}
    for series in reading["series"]:
        series["points"] = [[label, y] for label, (_, y) in zip("ABCDEFG", series["points"], strict=True)]
    chart = merged(replace(seen, fits=replace(seen.fits, across=replace(seen.fits.across, ticks=[], scale=None))))
    assert chart.series[0].points[3] == ("D", pytest.approx(19.5, abs=0.2))
    assert_doubted(chart, "x axis has ticks that rest on the model's word alone")
