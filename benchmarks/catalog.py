"""python -m benchmarks.catalog cores|dask|memory|query [SIZE...]: indexing's rate and memory, and the time of a query.

cores N and dask N index N charts twice, memory N M indexes N and then M, and query N searches a catalog of N.
"""

import argparse
import json
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil  # type: ignore[import-untyped]
from PIL import Image, ImageDraw, ImageFont

import vizextract
from benchmarks.measure import command
from benchmarks.samples import EXAMPLE
from vizextract.catalog.database import open_catalog, transaction
from vizextract.catalog.files import Reading, store
from vizextract.catalog.listing import chart_lines
from vizextract.catalog.search import Search, count_charts, find_charts
from vizextract.cli.query import LISTED
from vizextract.model.result import Result
from vizextract.relations.trend import RELATIONS

LOOK = 0.2  # seconds between looks at a running command
VOCABULARY, REPEATS = 20_000, 5
SEARCHES = {
    "a rare word": Search("w5000"),
    "a word in most charts": Search("w1"),
    "two words and a status": Search("w20 w30", status="verified"),
    "a prefix": Search("w12*"),
    "a series that decreases against time": Search(series="w50", x="time", relation="decreasing"),
}


class Run(NamedTuple):
    """`rate` is files a second from the first stored to the last; `megabytes` the peak of all processes together."""

    seconds: float
    rate: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.rate:.2f} files/s once started, {self.seconds:.1f} s in all, {self.megabytes:.0f} MB"


def draw_charts(folder: Path, count: int) -> Path:
    """Small line charts with numeric ticks and no words, each with its own data. They are the cheapest to read."""
    (left, top, right, bottom), font = (400, 160, 1040, 480), ImageFont.load_default(56)
    folder.mkdir()
    for number in range(count):
        chance, image = random.Random(number), Image.new("L", (1360, 680), 255)
        pen = ImageDraw.Draw(image)
        pen.line([(left, top), (left, bottom), (right, bottom)], 0, 4)
        for step in range(3):
            x, y = left + (right - left) * step // 2, bottom - (bottom - top) * step // 2
            pen.line([(x, bottom), (x, bottom + 16)], 0, 4)
            pen.line([(left - 16, y), (left, y)], 0, 4)
            pen.text((x, bottom + 30), str(2 * step), 0, font, "mt")
            pen.text((left - 30, y), str(10 * step), 0, font, "rm")
        pen.line([(x, chance.uniform(top + 20, bottom - 40)) for x in range(left + 50, right, 180)], 70, 8, "curve")
        image.reduce(4).save(folder / f"{number:06}.png")
    return folder


def copy_example(folder: Path, count: int) -> Path:
    """A chart of ordinary cost, in files that differ."""
    folder.mkdir()
    for number in range(count):
        (folder / f"{number:06}.png").write_bytes(EXAMPLE.read_bytes() + b"%d" % number)
    return folder


def _count(db: Path, table: str) -> int:
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{db.as_uri()}?mode=ro", uri=True)) as catalog:
        return int(catalog.execute(f"SELECT max(id) FROM {table}").fetchone()[0] or 0)
    return 0


def index(folder: Path, name: str, *options: str) -> Run:
    db, began, peak, seen = folder.with_name(f"{name}.db"), time.perf_counter(), 0, {}
    process = psutil.Popen([sys.executable, "-m", "vizextract", "index", folder, "--db", db, *options])
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
        if (stored := _count(db, "files")) and stored not in seen:
            seen[stored] = time.perf_counter()
        time.sleep(LOOK)
    if process.returncode or len(seen) < 2:
        sys.exit("indexing failed, or ended too soon to be timed")
    rate = (max(seen) - min(seen)) / (seen[max(seen)] - seen[min(seen)])
    run = Run(time.perf_counter() - began, rate, peak / 1e6)
    print(f"{name}: {_count(db, 'charts')} charts, {run}", flush=True)
    return run


def cores(scratch: Path, count: int = 120) -> None:
    folder = copy_example(scratch / "charts", count)
    one, two = (index(folder, f"{jobs} at once", "--jobs", jobs) for jobs in "12")
    print(f"two cores give {two.rate / one.rate:.2f} times one; with start-up, {one.seconds / two.seconds:.2f}")


def dask(scratch: Path, count: int = 120) -> None:
    from distributed import Client

    folder, card = copy_example(scratch / "charts", count), str(scratch / "scheduler.json")
    local = index(folder, "local", "--jobs", "2")
    with ExitStack() as stack:
        worker = ["worker", "--nthreads=1", "--no-nanny", f"--local-directory={scratch}"]
        for role, *more in (["scheduler", "--port=0"], worker, worker):
            more += ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0", "--scheduler-file", card]
            line = [sys.executable, "-m", f"distributed.cli.dask_{role}", *more]
            stack.callback(stack.enter_context(subprocess.Popen(line, stderr=subprocess.DEVNULL)).kill)
        with Client(scheduler_file=card) as client:
            client.wait_for_workers(2)
            address = client.scheduler_info()["address"]
        far = index(folder, "Dask", "--scheduler", address)
    print(f"Dask gives {far.rate / local.rate:.0%} of the local rate; with start-up, {local.seconds / far.seconds:.0%}")


def memory(scratch: Path, few: int = 500, many: int = 5000) -> None:
    small, large = (index(draw_charts(scratch / f"{n}", n), f"{n} files", "--jobs", "2") for n in (few, many))
    print(f"{many} charts need {large.megabytes / small.megabytes:.2f} times the memory of {few}")


def _fill(path: Path, count: int) -> None:
    """Copies of the example's numbers, under words whose frequencies follow Zipf's law."""
    [example], chance = vizextract.extract(EXAMPLE).charts, random.Random(0)

    def words(many: int) -> str:
        return " ".join(f"w{int(VOCABULARY ** chance.random())}" for _ in range(many))

    with open_catalog(path, "create") as db, transaction(db):
        for number in range(count):
            chart = replace(
                example,
                title=words(5),
                caption=words(30),
                status=chance.choice(("verified", "review")),
                x_axis=replace(example.x_axis, label=chance.choice(("Year", words(2)))),
                y_axis=replace(example.y_axis, label=words(2)),
                series=tuple(replace(one, name=words(2), relation=chance.choice(RELATIONS)) for one in example.series),
            )
            store(db, Reading(f"/{number}.png", f"{number:064x}", Result(None, (chart,))), json.dumps({"models": "0"}))
    print(f"each chart has {sum(len(one.points) for one in example.series)} points")


def query(scratch: Path, count: int = 100_000) -> None:
    began = time.perf_counter()
    _fill(path := scratch / "charts.db", count)
    print(f"storing takes {(time.perf_counter() - began) / count * 1e3:.2f} ms", end=" ")
    print(f"and {path.stat().st_size / count / 1e3:.1f} kB a chart")
    for name, search in SEARCHES.items():
        times = []
        for _ in range(REPEATS):
            began = time.perf_counter()
            with open_catalog(path) as db:
                lines = [line for row in find_charts(db, search, LISTED + 1) for line in chart_lines(db, row)]
                listed = time.perf_counter()
                found = count_charts(db, search)
            times.append((listed - began, time.perf_counter() - listed))
        listing, counting = (median(column) * 1e3 for column in zip(*times, strict=True))
        print(f"{name}: {listing:.1f} ms to list ({len(lines)} lines), {counting:.1f} ms to count all {found}")
    print(f"the whole command, with Python's start: {command('query', 'w5000', '--db', path)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measurement", choices=("cores", "dask", "memory", "query"))
    parser.add_argument("sizes", type=int, nargs="*")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        globals()[arguments.measurement](Path(folder), *arguments.sizes)
