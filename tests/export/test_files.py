import contextlib
import json
import os
from dataclasses import replace
from pathlib import Path

import pytest
from export.built import CHARTS, result
from export.mutations import ODD, changed, places, written
from hypothesis import given
from hypothesis import strategies as st

from vizextract import InputError, Result, VizExtractError, load, save
from vizextract.export.formats import WRITERS
from vizextract.export.replot import replot

STORED = Path(__file__).parent / "schema-1.json"
EVERYTHING = result(*CHARTS.values(), source="é\udcff.png", doi="10.1000/x", error="page 2: damaged")
ONE = result(CHARTS["errors"]).to_dict()


@pytest.mark.parametrize("name", ["a.json", "deeper/a.JSONL"])
def test_results_come_back_as_they_were_saved(tmp_path, name):
    save([EVERYTHING, result()], tmp_path / name)
    assert [one.to_dict() for one in load(tmp_path / name)] == [EVERYTHING.to_dict(), result().to_dict()]
    assert Result.from_json(EVERYTHING.to_json()).charts[0].series[0].pixels.shape == (3, 2)


def test_a_file_of_schema_1_still_opens():
    """Never write this file again: it stands for those that users keep."""
    [stored] = load(STORED)
    errors, stacked, box, dated = stored.charts
    assert errors.series[0].y_errors == ((8, 12), (None, 25), None) and errors.y_axis.ticks[0] == (50, 60)
    assert stacked.series[0].bases.shape == (3, 2) and box.series[0].boxes[0] == (2, 5, 10, 12, 18)
    assert (dated.series[0].points[0], dated.page, stored.doi) == (("2020-01-31", 10), 2, "10.1000/x")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_is_read_as_editors_and_shells_save_it(tmp_path, encoding):
    text = "\r\n" + (json.dumps(ONE | {"mine": 1}, indent=2, ensure_ascii=False) + "\r\n\r\n") * 2
    assert [one.to_dict() for one in load(written(tmp_path, text.encode(encoding)))] == [ONE, ONE]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (b"x,y\n1,2", "neither a result"),
        (b"\x89PNG\xff", "neither a result"),
        (b"[" * 100_000, "neither a result"),
        (json.dumps(ONE).encode()[:200], "cut short at line 1"),
        ({"charts": []}, "no schema version"),
        (ONE | {"schema": 2}, "has schema 2, and this vizextract reads 1"),
        (changed(ONE, ("charts", 0, "status"), "fine"), r"charts\.0\.status"),
        (changed(ONE, ("charts", 0, "series", 0, "points", 0, 1), float("nan")), "finite"),
        (changed(ONE, ("charts", 0, "series", 0, "points"), [[1, 2]]), "differ in number"),
        (changed(ONE, ("charts", 0, "series", 0, "points", 0, 0), "soon"), "'soon' has no place on a linear axis"),
        (changed(ONE, ("charts", 0, "series", 0, "color"), "blue"), "colour 'blue'"),
        (changed(ONE, ("charts", 0, "layout", "zoom"), 0), "layout"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"saved\.json: .*{cause}"):
        load(written(tmp_path, content))


@given(place=st.sampled_from(list(places(ONE))), value=ODD)
def test_a_mutated_result_is_refused_or_can_be_exported(tmp_path_factory, place, value):
    folder = tmp_path_factory.getbasetemp()
    with contextlib.suppress(InputError):
        [loaded] = load(written(folder, changed(ONE, place, value)))
        assert len(loaded.to_dataframe()) == sum(len(one.points) for own in loaded.charts for one in own.series)
        replot(*loaded.charts)
        replace(loaded, content=EVERYTHING.content).save(folder / "mutated.tar")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", WRITERS)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, suffix):
    def failing():
        yield result(CHARTS["uncalibrated"])
        raise KeyboardInterrupt

    (path := tmp_path / f"old{suffix}").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        save(failing(), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_replaced_file_keeps_its_permissions_and_links(tmp_path):
    (path := tmp_path / "private.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(path)
    save(result(), link)
    assert (
        link.is_symlink() and path.stat().st_mode & 0o777 == 0o600 and path.read_text("utf-8-sig").startswith("file,")
    )


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_source_is_not_overwritten_under_another_name(tmp_path, link):
    (source := tmp_path / "chart.png").write_text("source")
    link(source, tmp_path / "out.csv")
    with pytest.raises(VizExtractError, match="overwrite an input"):
        result(source=str(source)).save(tmp_path / "out.csv")
    assert source.read_text() == "source"


@pytest.mark.parametrize(
    ("name", "cause"), [("a.txt", r"one of \.csv"), ("folder.csv", "not a file"), ("file/a.csv", "cannot write")]
)
def test_a_place_that_cannot_be_written_is_named(tmp_path, name, cause):
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(VizExtractError, match=cause):
        result().save(tmp_path / name)
