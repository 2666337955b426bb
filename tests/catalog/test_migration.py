"""`schema-1.db.gz` was written by release 0.1.0. Never write it again: it stands for the catalogs that users keep."""

import gzip
import sqlite3
from pathlib import Path

import pytest
from export.kinds import MORE_CHARTS

from vizextract import Result, VizExtractError
from vizextract.catalog import database
from vizextract.catalog.corrections import stored_chart
from vizextract.catalog.schema import MIGRATIONS, VERSION

FIRST = gzip.decompress((Path(__file__).parent / "schema-1.db.gz").read_bytes())


@pytest.fixture
def old(shelf):
    shelf.db.write_bytes(FIRST)
    return shelf


@pytest.mark.parametrize("options", [[], ["growth"], ["--opposites"], ["--json"], ["--table", "groups"], ["--count"]])
def test_an_old_catalog_is_searched_without_being_changed(old, options):
    run = old.command("query", *options)
    assert run.exit_code == 0 and (run.stdout or "no pair" in run.stderr)
    assert old.db.read_bytes() == FIRST


def test_a_writer_upgrades_it_and_keeps_every_row(old):
    before = old.dump()
    old.put("new.png", MORE_CHARTS["survival"])
    for table, rows in old.dump().items():
        assert [row[: len(kept)] for row, kept in zip(rows, before[table], strict=False)] == before[table]
    assert old.rows("PRAGMA user_version") == [(VERSION,)] and old.rows("SELECT time, n FROM at_risk") == [
        (0, 4),
        (5, 2),
    ]
    corrected = stored_chart(old.db, 1)
    assert corrected.done and corrected.result.charts[0].series[0].y_errors[0] == (8, 12)


def test_an_upgraded_catalog_has_the_tables_of_a_new_one(old, shelf_in, tmp_path_factory):
    new = shelf_in(tmp_path_factory.mktemp("new"))
    for shelf in (old, new):
        shelf.put("a.png")
    assert old.rows("SELECT sql FROM sqlite_master") == new.rows("SELECT sql FROM sqlite_master")


def test_an_upgrade_that_fails_leaves_the_old_catalog(old, monkeypatch):
    monkeypatch.setattr(database, "MIGRATIONS", [*MIGRATIONS[:-1], [*MIGRATIONS[-1], "no SQL"]])
    with pytest.raises(VizExtractError, match="cannot write"):
        old.put("a.png")
    assert old.db.read_bytes() == FIRST


def test_every_kind_of_chart_is_stored_and_comes_back(shelf):
    shelf.put("a.png", *MORE_CHARTS.values())
    again = Result.from_json(shelf.command("query", "--json").stdout)
    assert [chart.to_dict() for chart in again.charts] == [chart.to_dict() for chart in MORE_CHARTS.values()]
    assert shelf.rows("SELECT kind, count(*) FROM observations GROUP BY 1") == [("outlier", 3), ("sample", 8)]
    assert shelf.rows("SELECT y, z FROM points WHERE x = 'Oak' AND y_category = '2020'") == [(None, 4)]
    assert shelf.rows("SELECT y FROM points WHERE pooled UNION ALL SELECT time FROM censored") == [(31.6,), (4,), (9,)]
    assert [shelf.command("query", word, "--count").stdout for word in ("oslo", "heat", "depth")] == [
        "1\n",
        "3\n",
        "1\n",
    ]
    assert "C (y3: Depth (m))" in shelf.command("query", "--x", "distance").stdout
    shelf.put("a.png", content=b"changed")
    assert shelf.rows("SELECT 1 FROM observations UNION SELECT 1 FROM censored UNION SELECT 1 FROM at_risk") == []


def test_the_uri_of_a_windows_share_is_one_that_sqlite_takes(tmp_path):
    share = f"file:/{tmp_path.as_posix()}/a.db"  # its first folder stands where the server does
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect(share, uri=True)
    sqlite3.connect(database.without_authority(share), uri=True).close()
    assert (tmp_path / "a.db").exists() and database.without_authority("file:///C:/a.db") == "file:///C:/a.db"
