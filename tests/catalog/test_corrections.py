import hashlib
import json
from dataclasses import replace

import pytest

from vizextract import VizExtractError
from vizextract.catalog.corrections import UnknownChart, awaiting_review, save_correction, set_done, stored_chart
from vizextract.catalog.database import open_catalog
from vizextract.catalog.files import follow_move, hash_of
from vizextract.catalog.schema import CHANGED

TITLES = "SELECT id, title, reader, models FROM charts ORDER BY file_id, number"


@pytest.fixture
def corrected(shelf):
    """Two charts side by side, the first of them corrected."""
    path = shelf.put("a.png", shelf.chart("left"), shelf.chart("right", left=200))
    save_correction(shelf.db, 1, shelf.chart("mine", series={"fixed": "decreasing"}), done=True)
    return path


def test_the_queue_holds_doubtful_charts_until_they_are_done(shelf):
    for status in ("review", "verified", "uncalibrated", "review"):
        shelf.put(f"{len(list(shelf.folder.iterdir()))}.png", shelf.chart(status=status))
    assert awaiting_review(shelf.db) == ([1, 3, 4], 3)
    assert awaiting_review(shelf.db, after=1, limit=1) == ([3], 3)
    save_correction(shelf.db, 1, shelf.chart(status="verified"))
    save_correction(shelf.db, 3, shelf.chart(), done=True)
    save_correction(shelf.db, 3, shelf.chart())
    assert awaiting_review(shelf.db) == ([1, 4], 2)


def test_a_chart_comes_back_whole_with_its_path_and_hash(shelf):
    chart = shelf.chart("Ozone", caption="Figure 1", page=3)
    path = shelf.put("a.pdf", shelf.chart(), chart)
    result, sha256, done, _, number = stored_chart(shelf.db, 2)
    assert [one.to_dict() for one in result.charts] == [chart.to_dict()]
    assert (result.source, sha256, done) == (str(path), hashlib.sha256(path.read_bytes()).hexdigest(), False)
    assert number == 2


def test_a_chart_that_was_only_reviewed_is_not_called_corrected_and_outlasts_new_models(shelf):
    shelf.put("a.png", shelf.chart("seen", status="review"))
    set_done(shelf.db, 1, True)
    shelf.put("a.png", shelf.chart("new", status="review"), models="m2")
    assert shelf.rows(TITLES) == [(1, "seen", "local", "m1")]
    assert ": review, reviewed (chart 1)" in shelf.command("query").stdout
    set_done(shelf.db, 1, False)
    assert awaiting_review(shelf.db).ids == [1]


def test_a_correction_replaces_series_and_points(shelf, corrected):
    select = "SELECT name, x, y FROM series JOIN points ON series_id = id WHERE chart_id = 1"
    assert shelf.rows(select) == [("fixed", 1, 5), ("fixed", 2, 4)]
    assert shelf.rows("SELECT count(*) FROM points") == [(4,)]
    assert stored_chart(shelf.db, 1).result.charts[0].reader == "person"


def test_new_models_leave_a_correction_and_keep_ids(shelf, corrected):
    charts = shelf.chart("new", left=400), shelf.chart("left", left=4), shelf.chart("better", left=196)
    shelf.put("a.png", *charts, models="m2")
    assert shelf.rows(TITLES) == [(3, "new", "local", "m2"), (1, "mine", "person", "m1"), (2, "better", "local", "m2")]
    shelf.put("a.png", models="m3")
    assert shelf.rows(TITLES) == [(1, "mine", "person", "m1")]
    assert stored_chart(shelf.db, 1).done


def test_a_failed_reading_of_the_same_content_loses_nothing(shelf, corrected):
    before = shelf.rows(TITLES)
    shelf.put("a.png", models="m2", error="crashed")
    assert shelf.rows(TITLES) == before


def test_a_changed_file_keeps_its_correction_apart_until_it_changes_back(shelf, corrected):
    original = corrected.read_bytes()
    shelf.put("a.png", shelf.chart("other"), content=b"other")
    assert shelf.rows(TITLES) == [(1, "mine", "person", "m1"), (3, "other", "local", "m1")]
    assert stored_chart(shelf.db, 1).result.charts[0].notes == (CHANGED,)
    sources = [json.loads(line)["source"] for line in shelf.command("query", "--json").stdout.splitlines()]
    assert sources == [f"{corrected}@{hashlib.sha256(original).hexdigest()[:12]}", str(corrected)]
    with pytest.raises(UnknownChart):
        save_correction(shelf.db, 2, shelf.chart())
    shelf.put("a.png", shelf.chart("left"), content=original)
    assert shelf.rows(TITLES) == [(1, "mine", "person", "m1")]
    assert stored_chart(shelf.db, 1).result.charts[0].notes == ()


@pytest.mark.parametrize("successor", ["none", "unindexed", "indexed"])
def test_a_correction_follows_its_file(shelf, corrected, successor):
    moved = str(corrected.rename(shelf.folder / "b.png"))
    if successor == "indexed":
        shelf.put("a.png", shelf.chart("other"), content=b"other")
    elif successor == "unindexed":
        corrected.write_bytes(b"other")
    with open_catalog(shelf.db, "write") as db:
        assert follow_move(db, moved, hash_of(moved), {})
    result = stored_chart(shelf.db, 1).result
    assert (result.source, result.charts[0].title, result.charts[0].notes) == (moved, "mine", ())


def test_a_chart_that_could_not_be_loaded_again_is_refused(shelf, corrected):
    chart = shelf.chart()
    with pytest.raises(VizExtractError, match="not a valid chart"):
        save_correction(shelf.db, 1, replace(chart, series=(replace(chart.series[0], spearman=float("nan")),)))
    with pytest.raises(UnknownChart):
        stored_chart(shelf.db, 10**30)
    assert stored_chart(shelf.db, 1).result.charts[0].title == "mine"
