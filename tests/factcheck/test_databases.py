import glob
import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from factcheck.built import LONG, SUPPORTED, chart, outcome

from vizextract import InputError, Table, check

PASSWORD = "s3cret-Pw"
QUERY = "SELECT * FROM sales WHERE region NOT LIKE '%:x';"


@pytest.fixture
def database(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "my data.db")) as connection:
        LONG.to_sql("sales", connection, index=False)
    return path


@pytest.fixture(scope="module")
def postgres():
    """The URL of a throwaway server on loopback. PostgreSQL refuses to run as root."""
    found = sorted(glob.glob("/usr/lib/postgresql/*/bin/initdb")) or [shutil.which("initdb")]
    assert found[-1], "these tests need PostgreSQL's server programs"
    tools, user = Path(found[-1]).parent, "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        Path(folder, "password").write_text(PASSWORD)
        for path in (folder, Path(folder, "password")) if user else ():
            shutil.chown(path, user)

        def run(tool, *arguments):
            line = [tools / tool, "-D", "data", *arguments]
            subprocess.run(line, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run(
            "initdb",
            "-U",
            "reader",
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            "--no-sync",
            "--no-locale",
            "-E",
            "UTF8",
        )
        run("pg_ctl", "-w", "-t", "300", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -F", "start")
        try:
            url = f"postgresql://reader:{PASSWORD}@127.0.0.1:{port}/postgres"
            with psycopg.connect(url) as connection:
                connection.execute("CREATE TABLE sales (day date, region text, sales numeric); CREATE SEQUENCE tally")
                rows = [(f"{year}-01-01", *rest) for year, *rest in LONG.itertuples(index=False)]
                connection.cursor().executemany("INSERT INTO sales VALUES (%s, %s, %s)", rows)
            yield url
        finally:
            run("pg_ctl", "-w", "-m", "immediate", "stop")


def test_sqlite_by_path_and_by_url(database):
    for source in (database, f"sqlite:///{database}"):
        assert outcome(check(chart(), Table(source, query=QUERY))) == SUPPORTED


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM sales",
        "SELECT 1; DROP TABLE sales",
        "VACUUM INTO '{}'",
        "ATTACH '{}' AS other",
        "PRAGMA user_version = 3",
        "PRAGMA query_only = OFF",
        "CREATE TEMP TABLE copy AS SELECT * FROM sales",
        None,
    ],
)
def test_sqlite_is_only_read(database, query):
    before = database.read_bytes()
    with pytest.raises(InputError, match="one statement|needs a query"):
        Table(database, query=query and query.format(database.with_name("copy.db"))).sheets()
    assert database.read_bytes() == before
    assert list(database.parent.iterdir()) == [database]


@pytest.mark.parametrize(
    "query",
    [
        'SELECT sales.* FROM sales, json_each(\'["North", "South"]\') WHERE region = value',
        "SELECT * FROM sales WHERE region IN (SELECT region FROM words WHERE words MATCH 'cold OR warm')",
    ],
)
def test_sqlite_s_virtual_tables(database, query):
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("CREATE VIRTUAL TABLE words USING fts5(region, about)")
        connection.execute("INSERT INTO words VALUES ('North', 'a cold place'), ('South', 'a warm place')")
    assert outcome(check(chart(), Table(database, query=query))) == SUPPORTED


def test_a_missing_database_is_not_made(tmp_path):
    with pytest.raises(InputError, match="unable to open"):
        Table(f"sqlite:///{tmp_path}/gone.db", query=QUERY).sheets()
    assert list(tmp_path.iterdir()) == []


def test_postgres(postgres):
    verdict = check(chart(), table := Table(postgres, query=QUERY))
    assert outcome(verdict) == SUPPORTED
    assert PASSWORD not in verdict.to_json() + verdict.to_html() + repr(verdict) + repr(table)


def test_postgres_finds_accents_in_a_latin1_database(postgres):
    with psycopg.connect(postgres, autocommit=True) as connection:
        connection.execute("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0")
    url = postgres.removesuffix("postgres") + "latin"
    with psycopg.connect(url) as connection:
        connection.execute("CREATE TABLE towns AS SELECT 'Zürich' AS city, 7 AS people")
    (sheet,) = Table(url, query="SELECT * FROM towns WHERE city = 'Zürich'").sheets()
    assert sheet.column("city").labels == ["Zürich"]


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM sales RETURNING *",
        "WITH gone AS (DELETE FROM sales RETURNING *) SELECT * FROM gone",
        "SELECT 1; COMMIT; DELETE FROM sales; COMMIT",
        "SELECT nextval('tally')",
    ],
)
def test_postgres_is_only_read(postgres, query):
    with pytest.raises(InputError):
        Table(postgres, query=query).sheets()
    with psycopg.connect(postgres) as connection:
        assert connection.execute("SELECT count(*), bool_or(is_called) FROM sales, tally").fetchone() == (30, False)


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://reader:wrong-Secret@{place}",
        "postgresql://reader:wrong@Secret@{place}",
        "postgresql://reader@{place}?password=wrong-Secret",
        "postgresql://{place}?password=wrong@Secret",
        "postgresql:/reader:wrong-Secret@{place}",
        "postgresql://reader:wrong-Secret/postgres",
        "mysql://reader:wrong-Secret@{place}",
        "user=reader password=wrong-Secret",
    ],
)
def test_no_error_shows_a_password(postgres, form):
    with pytest.raises(InputError) as caught:
        Table(form.format(place=postgres.partition("@")[2]), query=QUERY).sheets()
    assert "Secret" not in str(caught.value) and "wrong" not in str(caught.value)
