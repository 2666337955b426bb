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
