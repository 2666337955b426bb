"""Written projects are checked by the format's own arithmetic, which shares no code with the writer."""

import contextlib
import io
import json
import tarfile
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from export.built import AREA, CHARTS, result
from export.mutations import ODD, changed, places, written
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from vizextract import InputError, Result, load
from vizextract.geometry import Box
from vizextract.model.chart import Layout


def knots(*rows):
    return [dict(zip(("px", "py", "dx", "dy"), row, strict=True), dz=None) for row in rows]


XY = knots((100, 500, "0", "1"), (700, 500, "10", "1"), (100, 500, "0", "1"), (100, 100, "10", "100"))
AXES = {"name": "XY", "type": "XYAxes", "isLogX": False, "isLogY": True, "noRotation": True, "calibrationPoints": XY}
DATA = {"name": "A", "axesName": "XY", "colorRGB": [31, 119, 180, 255], "data": [{"x": 400, "y": 300, "value": [0, 0]}]}


def project(axes=(), more_axes=(), **dataset):
    return {"version": [4, 2], "axesColl": [AXES | dict(axes), *more_axes], "datasetColl": [DATA | dataset]}


def read(folder, record):
    [found] = load(written(folder, record))
    return found


def number(text):
    if not isinstance(text, str) or not ("/" in text or "-" in text[4:8] and "e" not in text):
        return float(text)
    return datetime.fromisoformat(text.replace("/", "-")).replace(tzinfo=UTC).timestamp() * 1000


def value_at(axes, point):
    def between(first, second, key, share, log):
        ends = np.array([number(first[key]), number(second[key])])
        return ends[0] * (ends[1] / ends[0]) ** share if log else ends[0] + share * (ends[1] - ends[0])

    points, pixel = axes["calibrationPoints"], np.array([point["x"], point["y"]])
    at = np.array([(knot["px"], knot["py"]) for knot in points])
    if axes["type"] == "BarAxes":
        share = (pixel - at[0]) @ (at[1] - at[0]) / np.sum((at[1] - at[0]) ** 2)
        return [between(*points, "dy", share, axes["isLog"])]
    basis = np.column_stack([at[1] - at[0], at[3] - at[2]])
    inverse = np.linalg.inv(basis * np.eye(2) if axes["noRotation"] else basis)
    x, y = (inverse @ (pixel - at[0]))[0], (inverse @ (pixel - at[2]))[1]
    return [between(*points[:2], "dx", x, axes["isLogX"]), between(*points[2:], "dy", y, axes["isLogY"])]


@pytest.mark.parametrize("kind", CHARTS)
def test_that_program_works_out_our_values_from_the_pixels(tmp_path, kind):
    result(CHARTS[kind]).save(tmp_path / "a.tar")
    with tarfile.open(tmp_path / "a.tar") as archive:
        record = json.load(archive.extractfile("vizextract/wpd.json"))
    axes = {own["name"]: own for own in record["axesColl"]}
    assert all(type(k[key]) is str for own in axes.values() for k in own["calibrationPoints"] for key in ("dx", "dy"))
    for series, dataset in zip(CHARTS[kind].series, record["datasetColl"], strict=True):
        main = [point for point in dataset["data"] if not point.get("group")]
        assert len(main) == max(len(series.points), len(series.pixels))
        for point in dataset["data"] if series.points else ():
            assert value_at(axes[dataset["axesName"]], point) == pytest.approx(point["value"], rel=1e-9)
        for (x, y), point in zip(series.points, main, strict=False):
            assert point["value"] == ([y] if "metadata" in point else [number(x), y])


@pytest.mark.parametrize("kind", CHARTS)
def test_a_project_comes_back_with_its_numbers(tmp_path, kind):
    def flat(value):
        return [leaf for part in value for leaf in flat(part)] if isinstance(value, list | tuple) else [value]

    def numbers(charts):
        keys = ("name", "mark", "guide", "color", "points", "x_errors", "y_errors", "boxes")
        return flat([[getattr(one, key) for key in keys] for chart in charts for one in chart.series])

    result(CHARTS[kind]).save(tmp_path / "a.tar")
    charts = [chart for found in load(tmp_path / "a.tar") for chart in found.charts]
    assert numbers(charts) == pytest.approx(numbers([CHARTS[kind]]), abs=0.005 * (kind == "skew"))
    assert "verified" not in [part.status for chart in charts for part in (chart, *chart.series)]


def test_the_archive_is_laid_out_as_that_program_needs(tmp_path):
    result(CHARTS["line"], CHARTS["log"]).save(tmp_path / "a.tar")
    with tarfile.open(tmp_path / "a.tar") as archive:
        assert archive.getnames() == [f"vizextract{end}" for end in ("", "/chart-1.png", "/info.json", "/wpd.json")]
        record = json.load(archive.extractfile("vizextract/wpd.json"))
    assert record["version"] == [4, 2] and len({dataset["name"] for dataset in record["datasetColl"]}) == 3
    [found] = load(tmp_path / "a.tar")
    assert (found.source, found.picture(found.charts[1]).shape) == ("figure.png", (400, 600, 3))


def test_figures_of_a_document_come_back_with_their_places(tmp_path):
    cut = [replace(CHARTS["line"], layout=Layout(Box(left, 20, 500, 300), 1.0, AREA), page=4) for left in (10, 30)]
    result(*cut, source="paper.pdf", doi="10.1000/x").save(tmp_path / "a.tar")
    [found] = load(tmp_path / "a.tar")
    assert (found.source, found.doi, found.content) == ("paper.pdf", "10.1000/x", None)
    assert [(chart.page, chart.layout.region) for chart in found.charts] == [(4, one.layout.region) for one in cut]


def test_a_project_needs_its_image(tmp_path):
    with pytest.raises(InputError, match="needs the image gone.png: No such file"):
        Result("gone.png", (CHARTS["line"],)).save(tmp_path / "a.tar")


def test_the_stored_value_is_ignored_for_that_of_the_pixel(tmp_path):
    [chart] = read(tmp_path, project(data=[{"x": 400, "y": 300, "metadata": {"overrides": {"y": 3}}}])).charts
    assert (chart.series[0].points, chart.series[0].color, chart.y_axis.scale) == (((5, 10),), "#1f77b4", "log")
    assert "typed" in chart.notes[0]


def test_tilted_axes_and_dates_are_read(tmp_path):
    tilted = knots(
        (100, 500, "2020/01/01", "0"), (700, 470, "2020/01/31", "0"), (90, 400, "0", "1"), (70, 0, "0", "100")
    )
    record = project({"calibrationPoints": tilted, "noRotation": False}, data=[point := {"x": 390, "y": 185}])
    [(x, y)] = read(tmp_path, record).charts[0].series[0].points
    assert (x[:10], y) == ("2020-01-16", pytest.approx(value_at(record["axesColl"][0], point)[1], rel=1e-4))


def test_bars_of_an_old_project_have_their_labels(tmp_path):
    bars = {"type": "BarAxes", "isLog": False, "calibrationPoints": knots((100, 500, 0, 0), (100, 100, 0, 40))}
    data = [{"x": 300, "y": 300, "metadata": ["x", "Elm"]}, {"x": 200, "y": 400, "metadata": ["y", "Oak"]}]
    found = read(tmp_path, project(bars, metadataKeys=["note", "Label"], data=data))
    assert found.charts[0].series[0].points == (("Oak", 10), ("Elm", 20))


def test_groups_are_error_bars_or_series_of_their_own(tmp_path):
    data = [{"x": 400, "y": y, "tuple": 0, "group": group} for group, y in enumerate((300, 100, 500))]
    main, other = read(tmp_path, project(groupNames=["Mean", "Upper", "Median"], data=data)).charts[0].series
    assert (main.y_errors, other.name, other.points) == (((None, 100),), "A (Median)", ((5, 1),))


def test_axes_that_cannot_be_read_do_not_lose_the_others(tmp_path):
    found = read(tmp_path, project(more_axes=[AXES | {"name": "Round", "type": "PolarAxes"}]))
    assert len(found.charts) == 1 and "'Round' were left out" in found.error


def test_a_pdf_in_a_project_is_measured_at_216_dpi(tmp_path):
    Image.new("RGB", (300, 200)).save(pdf := io.BytesIO(), "PDF", resolution=72)
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        for name, content in {"p/a.pdf": pdf.getvalue(), "p/wpd.json": json.dumps(project()).encode()}.items():
            (entry := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    [found] = load(tmp_path / "a.tar")
    assert (found.source, found.picture(found.charts[0]).shape) == ("a.pdf", (600, 900, 3))


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"wpd": {"version": [3, 8]}}, "4 and 5"),
        (project({"calibrationPoints": XY[:1] * 4}), "two directions"),
        (project({"isLogX": True}), "no place on a log axis"),
        (project(data=[{"x": 1}]), "'y' is missing"),
    ],
)
def test_a_bad_project_names_its_fault(tmp_path, record, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, record)


@given(place=st.sampled_from(list(places(project()))), value=ODD)
def test_a_mutated_project_is_refused_or_gives_sound_results(tmp_path_factory, place, value):
    with contextlib.suppress(InputError):
        for found in load(written(tmp_path_factory.getbasetemp(), changed(project(), place, value))):
            assert json.dumps(found.to_dict(), allow_nan=False)


@pytest.mark.parametrize("names", [["Lower", "Mean", "Upper"], ["low", "Median", "high"], ["Lower CI", "y", "+SD"]])
def test_the_point_is_not_taken_from_an_error_bar_s_group(tmp_path, names):
    data = [{"x": 400, "y": y, "tuple": 0, "group": group} for group, y in enumerate((500, 300, 100))]
    [series] = read(tmp_path, project(groupNames=names, data=data)).charts[0].series
    assert (series.points, series.y_errors) == (((5, 10),), ((1, 100),))


def test_a_calibration_may_be_typed_with_a_unit(tmp_path):
    typed = knots((100, 500, "0 s", "0"), (700, 500, "10s", "0"), (100, 500, "0", "0%"), (100, 100, "0", "60%"))
    found = read(tmp_path, project({"calibrationPoints": typed, "isLogY": False}))
    assert found.charts[0].series[0].points == ((5, 30),)
    typed[3]["dy"] = "1,5"
    with pytest.raises(InputError, match="'1,5' is not a plain number"):
        read(tmp_path, project({"calibrationPoints": typed, "isLogY": False}))


def test_an_axis_of_a_few_seconds_keeps_its_times_apart(tmp_path):
    seconds = knots((100, 500, "2020/01/01 10:00:00", "1"), (700, 500, "2020/01/01 10:00:06", "1")) + XY[2:]
    found = read(tmp_path, project({"calibrationPoints": seconds}, data=[{"x": x, "y": 300} for x in (200, 450)]))
    found.save(tmp_path / "again.json")
    times = load(tmp_path / "again.json")[0].to_dataframe()["x"]
    assert [time.second + time.microsecond / 1e6 for time in times] == [1, 3.5]
