"""What the user supplies where a reading fails."""

import json

import numpy as np
import pytest
from charts import FALLING, RISING, X, picture, ys
from typer.testing import CliRunner

from vizextract import Hints, Range, VizExtractError, extract
from vizextract.cli.app import app


def drawn(y, labelled=True, scale="linear", left=0.15):
    def draw(axes):
        axes.figure.set_layout_engine("none")
        axes.set_position([left, 0.15, 0.9 - left, 0.75])
        axes.plot(X, y, "o-")
        axes.set(yscale=scale, xlim=(0, 8), ylim=(1, 101))
        axes.tick_params(which="both", labelleft=labelled)

    return picture(draw)


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_a_range_calibrates_an_axis_without_labels(scale):
    (chart,) = extract(drawn(RISING, False, scale), hints=Hints(y=Range(1, 101, scale))).charts
    assert ys(chart.series[0]) == pytest.approx(RISING, rel=0.015, abs=0.4)


def test_a_range_that_contradicts_the_labels_wins_but_is_not_verified():
    (chart,) = extract(drawn(RISING), hints=Hints(y=Range(10, 1010))).charts
    assert (chart.status, ys(chart.series[0])) == ("review", pytest.approx(RISING * 10, abs=4))


def test_a_region_picks_one_panel_and_boxes_stay_in_the_whole_image():
    both = np.hstack([np.asarray(drawn(y)) for y in (RISING, FALLING)])
    (chart,) = extract(both, hints=Hints(region=(640, 0, 1280, 480))).charts
    assert chart.box.left > 640 and ys(chart.series[0]) == pytest.approx(FALLING, abs=0.6)


def test_the_number_of_series_parts_markers_that_look_nearly_alike():
    def draw(axes):
        axes.plot(X, RISING, "o", color="#3060c0")
        axes.plot(X, RISING + 30, "o", color="#4060a8")

    (chart,) = extract(picture(draw), hints=Hints(series=2)).charts
    assert [ys(series) for series in chart.series] == [pytest.approx(y, abs=0.8) for y in (RISING + 30, RISING)]


@pytest.mark.parametrize("suffix", ["json", "tar"])
def test_one_calibration_serves_other_images_and_notices_another_layout(tmp_path, suffix):
    extract(drawn(RISING)).save(saved := tmp_path / f"first.{suffix}")
    drawn(FALLING, False).save(tmp_path / "same.png")
    drawn(FALLING, False, left=0.3).save(tmp_path / "other.png")

    def chart(name):
        result = CliRunner().invoke(app, ["infer", str(tmp_path / name), "--json", "--calibration", str(saved)])
        return json.loads(result.stdout)["charts"][0]

    assert np.array(chart("same.png")["series"][0]["points"]) == pytest.approx(np.column_stack([X, FALLING]), abs=0.6)
    assert chart("other.png")["status"] == "review"


@pytest.mark.parametrize(
    "make",
    [
        lambda: Range(0, 10, "log"),
        lambda: Range(3, 3),
        lambda: Range("a", 1),
        lambda: Range(0, float("nan")),
        lambda: Hints(region=(5, 5, 1, 9)),
        lambda: Hints(series=0),
    ],
)
def test_impossible_hints_are_refused(make):
    with pytest.raises(VizExtractError):
        make()


def test_without_guides_a_fitted_line_is_data():
    image = picture(lambda axes: (axes.plot(X, RISING, "o"), axes.plot([1, 7], [5, 75], "k-")))
    for guides in (True, False):
        (chart,) = extract(image, hints=Hints(guides=guides)).charts
        assert [series.guide for series in chart.series] == [False, guides]


def test_a_given_kind_is_used_or_doubted():
    bars = picture(lambda axes: axes.bar(X, RISING))
    assert [series.mark for series in extract(bars, hints=Hints(kind="bars")).charts[0].series] == ["bar"]
    assert all(one.mark != "bar" for chart in extract(bars, hints=Hints(kind="points")).charts for one in chart.series)
    (chart,) = extract(drawn(RISING), hints=Hints(kind="boxes")).charts
    assert chart.status == "review" and "other_kind" in [doubt.code for doubt in chart.doubts]
