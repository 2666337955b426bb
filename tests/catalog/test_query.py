import csv
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vizextract.catalog.corrections import save_correction
from vizextract.catalog.database import open_catalog
from vizextract.catalog.opposites import find_opposites
from vizextract.catalog.search import Search, count_charts, find_charts
from vizextract.export.files import load

UP, DOWN = "increasing", "decreasing"


@pytest.fixture(scope="module")
def library(shelf_in, tmp_path_factory):
    shelf = shelf_in(tmp_path_factory.mktemp("library").resolve())
    chart = shelf.chart
    air = chart("Air quality", "Year", "Level (ppb)", {"Ozone": DOWN, "NO₂": UP}, "verified", caption="Zürich's ﬁgures")
    shelf.put("a.pdf", air, chart("Summer", "Temperature", "Level", {"ozone": UP, "Dust": DOWN}, left=200))
    shelf.put("b.png", chart("臭氧浓度", "Dose (mg/day)", "Ozone", {None: DOWN}))
    odd = chart("=1+1 \x1b[2J", "Country", xs=("Peru", "Chad"))
    labels = {"peaks": True, "flat": False, "shape": "Convex"}
    shelf.put("c\udce9.png", replace(odd, series=(replace(odd.series[0], relations=labels),)))
    return shelf


def query(shelf, *arguments):
    return shelf.command("query", *arguments)


@pytest.mark.parametrize(
    ("search", "ids"),
    [
        (Search(), [1, 2, 3, 4]),
        (Search("OZONE"), [1, 2, 3]),
        (Search("ozone dust"), [2]),
        (Search("zurich figure no2"), [1]),
        (Search("temp*"), [2]),
        (Search("temp"), []),
        (Search("浓度"), [3]),
        (Search("peru"), [4]),
        (Search("ozone OR peru"), []),
        (Search(title="ozone"), []),
        (Search(caption="figures", title="air"), [1]),
        (Search(series="ozone", relation=DOWN), [1, 3]),
        (Search(series="ozone", relation="Decreasing", x="time"), [1]),
        (Search("level", series="ozone", relation=UP), [2]),
        (Search(y="ppb"), [1]),
        (Search("ozone", status="Review"), [2, 3]),
        (Search(relation="peaks"), [4]),
        (Search(relation="flat"), []),
        (Search(relation="flat=false"), [4]),
        (Search(relation="shape=convex"), [4]),
    ],
)
def test_searches(library, search, ids):
    with open_catalog(library.db) as db:
        assert [row["id"] for row in find_charts(db, search)] == ids
        assert count_charts(db, search) == len(ids)


@given(st.text(st.sampled_from("\"'*:^(){}-+,\\\0\udc80＂ aNEAROT") | st.characters()))
def test_no_words_are_syntax(library, text):
    with open_catalog(library.db) as db:
        assert count_charts(db, Search(f"{text} absent", series=text)) == 0


def test_the_listing_is_safe_for_a_terminal_and_says_when_it_stops(library):
    assert "=1+1 \ufffd[2J" in query(library, "peru").stdout
    assert query(library, "--sql", "SELECT char(27, 10) AS a").stdout == "a\n\\x1b\\n\n"
    shown = query(library, "ozone", "--limit", 1)
    assert f"{library.folder / 'a.pdf'}: verified (chart 1)" in shown.stdout and "- Ozone: decreasing" in shown.stdout
    assert "Summer" not in shown.stdout and "more than these 1" in shown.stderr
    assert "no chart matches" in query(library, "absent").stderr
    assert query(library, "ozone", "--count").stdout == "3\n"


def test_json_has_a_line_for_each_file(library):
    lines = [json.loads(line) for line in query(library, "level", "--json").stdout.splitlines()]
    assert [(line["source"], len(line["charts"])) for line in lines] == [
        (str(library.folder / "a.pdf"), 2),
        (str(library.folder / "c\udce9.png"), 1),
    ]


def test_corrections_show_in_searches_and_exports(shelf):
    shelf.put("a.png", shelf.chart(series={"0zone": UP}))
    save_correction(shelf.db, 1, shelf.chart(series={"Ozone": DOWN}))
    assert query(shelf, "0zone", "--count").stdout == "0\n"
    for suffix in (".csv", ".json"):
        assert not query(shelf, "ozone", "-o", shelf.folder / f"out{suffix}").exit_code
    rows = csv.DictReader((shelf.folder / "out.csv").read_text("utf-8-sig").splitlines())
    assert [(row["series"], row["y"]) for row in rows] == [("Ozone", "5.0"), ("Ozone", "4.0")]
    assert load(shelf.folder / "out.json")[0].charts[0].reader == "person"


@pytest.mark.parametrize(
    ("one", "other", "opposite"),
    [
        (dict(x="Temperature (°C)", y="Ozone [ppb]"), dict(x="temperature / K", y="OZONE", series={"B": DOWN}), True),
        (dict(x="Price", y="Demand"), dict(x="Demand", y="Price", series={None: DOWN}), True),
        (dict(), dict(series={None: "neutral"}), False),
        (dict(), dict(y="Other", series={None: DOWN}), False),
        (dict(x=None, y=None), dict(x=None, y=None, series={None: DOWN}), False),
        (dict(series={"A": UP, "B": DOWN}), dict(series={"A": UP, "B": DOWN}), False),
        (dict(series={"A": UP, "B": DOWN}), dict(series={"a": DOWN, "b": UP}), True),
        (dict(series={"A": UP}), dict(series={"A": DOWN}), True),
        (dict(x="Land", xs=("Peru", "Chad")), dict(x="Land", xs=("Chad", "Peru"), series={None: DOWN}), False),
    ],
)
def test_opposites(shelf, one, other, opposite):
    shelf.put("a.png", shelf.chart(**one))
    shelf.put("b.png", shelf.chart(**other))
    with open_catalog(shelf.db) as db:
        assert [{row["chart_id"] for row in pair} for pair in find_opposites(db, Search())] == [{1, 2}] * opposite
        assert not list(find_opposites(db, Search(status="verified")))


def test_opposites_are_printed(shelf):
    shelf.put("a.png", shelf.chart(), shelf.chart(series={"B": DOWN}, left=200, page=2))
    assert (
        f"decreasing: Level against Year (B) in {shelf.folder / 'a.png'}, page 2" in query(shelf, "--opposites").stdout
    )
    pair = json.loads(query(shelf, "--opposites", "--json").stdout)
    assert (pair[UP]["chart_id"], pair[DOWN]["chart_id"]) == (1, 2)


@pytest.mark.parametrize(
    ("sql", "text"),
    [
        ("select title, page from charts where id = 1;", "title\tpage\nAir quality\t\n"),
        ("SELECT rowid AS id FROM chart_words('dust')", "id\n2\n"),
        ("SELECT count(*) AS n FROM series, json_each(relations)", "n\n3\n"),
        ("SELECT name FROM pragma_table_info('records')", "name\nchart_id\njson\n"),
        ("PRAGMA user_version", "user_version\n2\n"),
    ],
)
def test_sql_reads(library, sql, text):
    assert query(library, "--sql", sql).stdout == text


def test_sql_rows_as_json_and_csv(library, tmp_path):
    sql = "SELECT charts.id, files.id, '=1+1' AS f FROM charts JOIN files ON file_id = files.id WHERE charts.id = 2"
    assert json.loads(query(library, "--sql", sql, "--json").stdout) == {"id": 2, "id_": 1, "f": "=1+1"}
    query(library, "--sql", sql, "-o", tmp_path / "rows.csv")
    assert (tmp_path / "rows.csv").read_text("utf-8-sig") == "id,id,f\n2,1,'=1+1\n"


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM points",
        "WITH a AS (SELECT 1) UPDATE charts SET title = 'x'",
        "UPDATE sqlite_master SET sql = ''",
        "DROP TABLE points",
        "CREATE TEMP TABLE t (a)",
        "PRAGMA user_version = 9",
        "PRAGMA query_only = OFF",
        "ATTACH '{folder}/other.db' AS other",
        "VACUUM INTO '{folder}/other.db'",
        "SELECT 1; DELETE FROM points",
        "SELEKT",
        "",
    ],
)
def test_sql_changes_nothing(library, sql):
    before = {path: path.read_bytes() for path in library.folder.iterdir()}
    answer = query(library, "--sql", sql.format(folder=library.folder))
    assert answer.exit_code == 2 and answer.stderr.count("\n") == 1 and "SQL" in answer.stderr
    assert {path: path.read_bytes() for path in library.folder.iterdir()} == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--relation", "decrease"], "choose one of increasing, decreasing, neutral, peaks"),
        (["--status", "good"], "unknown status"),
        (["ozone", "--sql", "SELECT 1"], "no other search"),
        (["--opposites", "-o", "x.csv"], "choose one"),
        (["--sql", "SELECT 1", "-o", "x.html"], ".csv"),
    ],
)
def test_a_mistaken_search_is_named(library, arguments, message):
    answer = query(library, *arguments)
    assert answer.exit_code == 2 and message in answer.stderr
