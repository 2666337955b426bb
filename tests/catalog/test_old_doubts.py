import json
import sqlite3
from contextlib import closing

from vizextract.catalog.corrections import stored_chart


def test_a_chart_that_0_1_0_catalogued_gets_its_doubts(shelf, root):
    old = json.loads((root / "tests" / "model" / "result-0.1.0.json").read_text("utf-8"))["charts"][0]
    shelf.put("bars.png", shelf.chart())
    with closing(sqlite3.connect(shelf.db)) as db, db:
        db.execute("UPDATE records SET json = ?", [json.dumps(old)])
    [chart] = stored_chart(shelf.db, 1).result.charts
    assert (list(chart.reasons), chart.doubts[0].code) == (old["reasons"], "two_ticks")
