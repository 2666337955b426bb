"""The catalog's tables. docs/catalog.md describes the columns."""

APPLICATION = int.from_bytes(b"VizX")
AWAITING = "NOT done AND (status != 'verified' OR reader = 'person')"
CHARTS = "SELECT charts.*, path, sha256, doi, error, replaced FROM charts JOIN files ON files.id = file_id"
CHANGED = "the file has changed since a person corrected this chart"  # the note on a replaced file's charts
_TOKENS = "tokenize = 'porter unicode61 remove_diacritics 2'"

_FIRST = f"""
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL, sha256 TEXT, doi TEXT, error TEXT, settings TEXT, cut_off REAL,
    replaced INTEGER NOT NULL DEFAULT 0, UNIQUE (path, sha256)
)

CREATE INDEX files_by_hash ON files (sha256)

CREATE TABLE charts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, file_id INTEGER NOT NULL REFERENCES files, number INTEGER NOT NULL,
    models TEXT NOT NULL, done INTEGER NOT NULL, reader TEXT NOT NULL, status TEXT NOT NULL, page INTEGER,
    box_left REAL, box_top REAL, box_right REAL, box_bottom REAL, figure TEXT, panel TEXT, title TEXT,
    x_label TEXT, x_scale TEXT, y_label TEXT, y_scale TEXT, y2_label TEXT, y2_scale TEXT, caption TEXT
)

CREATE INDEX charts_by_file ON charts (file_id, number)

CREATE INDEX charts_awaiting ON charts (id) WHERE {AWAITING}

CREATE TABLE records (chart_id INTEGER PRIMARY KEY REFERENCES charts ON DELETE CASCADE, json TEXT NOT NULL)

CREATE TABLE series (
    id INTEGER PRIMARY KEY, chart_id INTEGER NOT NULL REFERENCES charts ON DELETE CASCADE, number INTEGER NOT NULL,
    name TEXT, mark TEXT NOT NULL, axis TEXT NOT NULL, guide INTEGER NOT NULL, status TEXT NOT NULL,
    relation TEXT NOT NULL, spearman REAL, confidence REAL, relations TEXT NOT NULL, quantities TEXT,
    UNIQUE (chart_id, number)
)

CREATE TABLE points (
    series_id INTEGER NOT NULL REFERENCES series ON DELETE CASCADE, number INTEGER NOT NULL, x, y REAL,
    x_low REAL, x_high REAL, y_low REAL, y_high REAL, y_q1 REAL, y_q3 REAL, PRIMARY KEY (series_id, number)
) WITHOUT ROWID

CREATE VIRTUAL TABLE chart_words USING fts5 (title, caption, axes, legend, {_TOKENS})

CREATE VIRTUAL TABLE series_words USING fts5 (name, x, y, {_TOKENS})

CREATE TRIGGER chart_gone AFTER DELETE ON charts BEGIN DELETE FROM chart_words WHERE rowid = old.id; END

CREATE TRIGGER series_gone AFTER DELETE ON series BEGIN DELETE FROM series_words WHERE rowid = old.id; END

PRAGMA application_id = {APPLICATION}
"""

_OTHER_KINDS = """
ALTER TABLE charts ADD x2_label TEXT

ALTER TABLE charts ADD x2_scale TEXT

ALTER TABLE charts ADD y3_label TEXT

ALTER TABLE charts ADD y3_scale TEXT

ALTER TABLE charts ADD z_label TEXT

ALTER TABLE charts ADD z_scale TEXT

ALTER TABLE series ADD x_axis TEXT NOT NULL DEFAULT 'x'

ALTER TABLE points ADD y_category TEXT

ALTER TABLE points ADD z REAL

ALTER TABLE points ADD pooled INTEGER NOT NULL DEFAULT 0

CREATE TABLE observations (
    series_id INTEGER NOT NULL REFERENCES series ON DELETE CASCADE, point INTEGER NOT NULL, kind TEXT NOT NULL,
    y REAL NOT NULL
)

CREATE INDEX observations_by_series ON observations (series_id, point)

CREATE TABLE censored (series_id INTEGER NOT NULL REFERENCES series ON DELETE CASCADE, time REAL NOT NULL)

CREATE INDEX censored_by_series ON censored (series_id)

CREATE TABLE at_risk (
    series_id INTEGER NOT NULL REFERENCES series ON DELETE CASCADE, time REAL NOT NULL, n INTEGER NOT NULL
)

CREATE INDEX at_risk_by_series ON at_risk (series_id)
"""

# The statements that lead from each version to the next. A new catalog goes through them all.
MIGRATIONS = [script.split("\n\n") for script in (_FIRST, _OTHER_KINDS)]
VERSION = len(MIGRATIONS)
