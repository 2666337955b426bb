"""A reading that lacks something which is in the picture is never verified."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from charts import FALLING, RISING, X, picture
from hypothesis import given, settings
from hypothesis import strategies as st

from data_gen import generate
from vizextract.api import Options
from vizextract.geometry import distances
from vizextract.inputs.picture import Picture
from vizextract.model.hints import Hints
from vizextract.reading.pipeline import conclude, study
from vizextract.reading.solve.agreement import agreement

MODELS, ENGINE = Options().tools()
CLEAN = dict(
    style="matplotlib", content="chart", palette="tab10", legend="none", points=6, x_scale="linear", y_scale="linear",
    zoom=1.0, blur=0.0, jpeg=0, notes=0, inset="none", fit=False, mixed=False, marker_size=10.0, line_width=2.0,
    right_axis=False, top_axis=False, dark=False, page=False, opacity=1.0, stacked=False, boxes=False, samples=False,
    values=False, text_share=0.028, aspect=1.33, filled=False, band=False, loops=False, scan=False, vary_size=False,
)  # fmt: skip


def seen_in(image):
    return study(Picture.of(np.asarray(image)), MODELS, ENGINE, Hints())[0]


@cache
def generated(seed, kind, errors):
    return seen_in(generate(seed, kind=kind, series=2, errors=errors, **CLEAN).image)


def concluded_with(seen, tracks):
    return conclude(replace(seen, drawing=replace(seen.drawing, tracks=tracks)), MODELS)


@settings(max_examples=12)
@given(st.integers(0, 3), st.sampled_from(["line", "scatter", "line+marker", "bar"]))
def test_a_series_that_the_reading_lacks(seed, kind):
    seen = generated(seed, kind, False)
    data = [track for track in seen.drawing.tracks if not track.guide]
    assert concluded_with(seen, data[:1]).status != "verified"


@settings(max_examples=12)
@given(st.integers(0, 3), st.integers(0, 5))
def test_a_marker_that_the_reading_lacks(seed, index):
    seen = generated(seed, "scatter", False)
    first, *others = seen.drawing.tracks
    fewer = replace(first, points=np.delete(first.points, index % len(first.points), axis=0))
    visible = distances(
        first.points[[index % len(first.points)]], np.vstack([t.points for t in (fewer, *others)])
    ).min()
    assert visible < first.size or concluded_with(seen, [fewer, *others]).status != "verified"


@pytest.mark.parametrize("index", range(3))
def test_an_error_bar_that_the_reading_lacks_is_doubted_at_its_place(index):
    seen = seen_in(
        picture(lambda axes: axes.bar(["Oak", "Ash", "Elm"], [3, 5, 4], yerr=0.6, capsize=5, color="silver"))
    )
    (track,) = seen.drawing.tracks
    ends = track.y_errors.copy()
    ends[index] = np.nan
    doubts = concluded_with(seen, [replace(track, y_errors=ends)]).doubts
    assert any(
        one.code.startswith("unexplained") and one.box.left < track.points[index, 0] < one.box.right for one in doubts
    )


def test_ink_that_no_network_saw_is_left_over():
    seen = seen_in(picture(lambda axes: axes.plot(X, RISING)))
    assert conclude(seen, MODELS).status == "verified"
    view = seen.drawing.view
    scribbled = cv2.circle(view.image.copy(), (150, 90), 14, (200, 0, 0), 2)
    unseen = replace(seen, drawing=replace(seen.drawing, view=replace(view, image=scribbled)))
    (doubt,) = conclude(unseen, MODELS).doubts
    assert doubt.code == "unexplained_ink" and doubt.box.contains(view.to_image(np.array([150, 90])))


def test_two_readings_agree_as_far_as_their_points_do():
    drawing = seen_in(picture(lambda axes: (axes.plot(X, RISING, "o"), axes.plot(X, FALLING, "s")))).drawing
    first, second = drawing.tracks
    moved = replace(drawing, tracks=[first, replace(second, points=second.points + np.outer(X > 4, (0, 20)))])
    assert agreement(drawing, moved) == pytest.approx([1, 4 / 7])
