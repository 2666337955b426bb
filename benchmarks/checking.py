"""python -m benchmarks.checking [ROWS] [FORMAT...]: the time and memory of `vizextract check` on a large source.

The chart is the bundled example, read afresh each time. The source holds raw measurements whose means it shows.
"""

import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import command
from benchmarks.samples import EXAMPLE

ROWS = 1_000_000
FORMATS = ("csv", "semicolons", "parquet", "json", "sqlite")  # and xlsx on request, as it takes minutes to write


def measurements(rows: int) -> pd.DataFrame:
    means = pd.read_csv(EXAMPLE.with_suffix(".csv")).melt("Time (days)", var_name="light", value_name="Height (cm)")
    table, random = means.iloc[np.arange(rows) % len(means)].reset_index(drop=True), np.random.default_rng(0)
    table["Height (cm)"] = (table["Height (cm)"] + random.normal(0, 0.1, rows)).round(5)
    return table.assign(plant=np.arange(rows), tray=random.choice([f"tray {n}" for n in range(200)], rows))


def written(table: pd.DataFrame, kind: str, folder: Path) -> list[str]:
    """The arguments that name the table as a source of some format."""
    path = folder / f"source.{kind}"
    if kind == "sqlite":
        with closing(sqlite3.connect(path)) as connection:
            table.to_sql("plants", connection, index=False)
        return [str(path), "--query", "SELECT * FROM plants"]
    if kind == "semicolons":
        table.to_csv(path, sep=";", decimal=",", index=False)
    elif kind == "json":
        table.to_json(path, orient="records")
    else:
        getattr(table, {"xlsx": "to_excel"}.get(kind, f"to_{kind}"))(path, index=False)
    return [str(path)]


def main(rows: int, formats: list[str]) -> None:
    table = measurements(rows)
    with tempfile.TemporaryDirectory() as folder:
        for kind in formats:
            arguments = ["check", str(EXAMPLE), *written(table, kind, Path(folder)), "--aggregate", "mean"]
            subprocess.run([sys.executable, "-m", "vizextract", *arguments], check=True, stdout=subprocess.DEVNULL)
            print(f"{rows:,} rows, {kind}: supported in {command(*arguments)}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else ROWS, sys.argv[2:] or list(FORMATS))
