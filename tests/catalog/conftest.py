import json
import sqlite3
import time
from contextlib import closing

import numpy as np
import pytest
from typer.testing import CliRunner

from vizextract.catalog.database import open_catalog, transaction
from vizextract.catalog.files import Reading, hash_of, store
from vizextract.cli.app import app
from vizextract.geometry import Box
from vizextract.model.chart import Axis, Chart, Layout, Series
from vizextract.model.result import Result

SLOPES = {"increasing": 1.0, "decreasing": -1.0, "neutral": 0.0}


class Shelf:
    """A catalog that is filled with charts made by hand, beside files that stand for their sources."""

    def __init__(self, folder):
        self.folder, self.db = folder, folder / "charts.db"

    @staticmethod
    def chart(title="Chart", x="Year", y="Level", series=None, status="review", left=0.0, xs=(1.0, 2.0), **fields):
        made = []
        for name, relation in (series or {None: "increasing"}).items():
            points = (xs[0], 5.0), (xs[1], 5 + SLOPES[relation])
            made.append(Series(name, "line", "#000000", relation, SLOPES[relation], 0.9, points, np.eye(2), status))
        box = Box(left, 0.0, left + 100, 100.0)
        axes = Axis(x, "category" if isinstance(xs[0], str) else "linear"), Axis(y, "linear")
        return Chart(title, *axes, tuple(made), status, (), box, Layout(box, 1.0, box), **fields)

    def put(self, name, *charts, content=None, models="m1", error=None):
        path = self.folder / name
        path.write_bytes(content or ascii(name).encode())
        with open_catalog(self.db, "create") as db, transaction(db):
            reading = Reading(str(path), hash_of(str(path)), Result(None, charts, error))
            store(db, reading, json.dumps({"models": models}))
        return path

    def rows(self, sql, other=None):
        with closing(sqlite3.connect(other or self.db)) as db:
            return db.execute(sql).fetchall()

    def dump(self, other=None):
        """Every row of a catalog that is sound."""
        assert self.rows("PRAGMA integrity_check", other) == [("ok",)]
        tables = "files", "charts", "records", "series", "points", "chart_words", "series_words"
        return {table: self.rows(f"SELECT * FROM {table}", other) for table in tables}

    def command(self, *arguments):
        return CliRunner().invoke(app, [*map(str, arguments), "--db", str(self.db)])


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path.resolve())


@pytest.fixture(scope="session")
def shelf_in():
    return Shelf


@pytest.fixture(scope="session")
def until():
    def wait(condition):
        for _ in range(30_000):
            if answer := condition():
                return answer
            time.sleep(0.01)
        raise TimeoutError

    return wait
