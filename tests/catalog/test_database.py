import sqlite3
from contextlib import closing

import pytest

from vizextract import VizExtractError
from vizextract.catalog.database import open_catalog, transaction
from vizextract.catalog.files import follow_move, hash_of
from vizextract.catalog.schema import APPLICATION
from vizextract.catalog.search import Search, count_charts


@pytest.mark.parametrize("mode", ["read", "write", "create"])
@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("CREATE TABLE files (a)", "something else"),
        ("PRAGMA journal_mode = WAL; CREATE TABLE files (a)", "something else"),
        (f"PRAGMA journal_mode = WAL; PRAGMA application_id = {APPLICATION}; PRAGMA user_version = 9", "schema 9"),
        (None, "not a database"),
    ],
)
def test_another_database_is_refused_untouched(tmp_path, script, message, mode):
    path = tmp_path / "their #1?.db"
    if script:
        with closing(sqlite3.connect(path)) as db:
            db.executescript(script)
    else:
        path.write_text("Some notes\n")
    before = path.read_bytes()
    with pytest.raises(VizExtractError, match=message), open_catalog(path, mode):
        pass
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == {path: before}


def test_reading_makes_no_catalog(shelf):
    with pytest.raises(VizExtractError, match="there is no catalog"), open_catalog(shelf.db):
        pass
    shelf.db.touch()  # as a kill at the very start leaves it
    with open_catalog(shelf.db) as db:
        assert count_charts(db, Search("ozone")) == 0
    assert not shelf.db.stat().st_size


def test_readers_and_the_writer_do_not_wait_for_each_other(shelf):
    shelf.put("a.png", shelf.chart())
    with open_catalog(shelf.db, "write") as writer, open_catalog(shelf.db) as reader:
        with transaction(writer):
            writer.execute("DELETE FROM charts")
            assert count_charts(reader, Search()) == 1
        assert count_charts(reader, Search("chart")) == 1
    assert shelf.rows("SELECT count(*) FROM points UNION SELECT count(*) FROM series_words") == [(0,)]


def test_copies_that_moved_together_each_keep_their_rows(shelf):
    stays, *others = (shelf.put(f"{name}.png", shelf.chart(), content=b"same") for name in "abc")
    moved, looked = [str(path.rename(path.with_suffix(".jpg"))) for path in others], {}
    with open_catalog(shelf.db, "write") as db:
        assert [follow_move(db, path, hash_of(path), looked)["id"] for path in moved] == [2, 3]
        assert follow_move(db, "another copy", hash_of(moved[0]), looked) is None
    assert shelf.rows("SELECT path FROM files ORDER BY id") == [(path,) for path in (str(stays), *moved)]
