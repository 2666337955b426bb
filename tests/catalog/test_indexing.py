"""What is read, skipped and stored. A stand-in for the workers makes a chart of each file's text."""

import os
import random
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from vizextract import InputError, VizExtractError
from vizextract.api import Options
from vizextract.batch.workers import WorkerError
from vizextract.catalog.corrections import save_correction
from vizextract.catalog.database import open_catalog
from vizextract.catalog.indexing import distinct, index_files
from vizextract.catalog.search import Search, count_charts
from vizextract.catalog.task import Task, read_content
from vizextract.model.result import Result
from vizextract.relations.report import Relations

FAULTS = {"crash": WorkerError("crashed"), "hang": WorkerError("slow", timed_out=True), "bad": InputError("damaged")}
# Says when it begins each run, and reads with a stand-in, so that nearly all its time goes to writing.
WRITER = """
import glob, os, sys, types
from vizextract.catalog.database import open_catalog
from vizextract.catalog.indexing import index_files
from vizextract.catalog.task import Task
from vizextract.model.result import Result
result = Result.from_json(sys.stdin.readline())
workers = types.SimpleNamespace(timeout=1, call=lambda *_: result)
for line in sys.stdin:
    if not (child := os.fork()):
        print(os.getpid(), flush=True)
        with open_catalog(line.strip(), "create") as db:
            list(index_files(db, sorted(glob.glob(sys.argv[1])), Task(None, '{"models": "m"}', None), workers, 2))
        os._exit(0)
    print(os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT).si_status, flush=True)
"""


class StandIn:
    def __init__(self, shelf):
        self.shelf, self.timeout, self.read = shelf, 10, []

    def call(self, _function, content, _task):
        self.read.append(text := content.decode())
        if text in FAULTS:
            raise FAULTS[text]
        return Result(None, (self.shelf.chart(text),))

    def index(self, *names, models="m1", retry=False):
        """The texts that were read."""
        self.read, task = [], Task(Options(), f'{{"models": "{models}"}}', None)
        paths = distinct(str(self.shelf.folder / name) for name in names)
        with open_catalog(self.shelf.db, "create") as db:
            self.outcomes = list(index_files(db, paths, task, self, 2, retry))
        return sorted(self.read)


@pytest.fixture
def reader(shelf):
    for text in ("a", "b", *FAULTS):
        (shelf.folder / text).write_text(text)
    return StandIn(shelf)


def test_a_rerun_reads_only_what_changed(shelf, reader):
    (shelf.folder / "link").symlink_to("a")
    assert reader.index("a", "b", "link", "./a") == ["a", "b"]
    before, facts = shelf.dump(), (shelf.folder / "b").stat()
    assert reader.index("a", "b") == [] and shelf.dump() == before
    (shelf.folder / "b").write_text("c")
    os.utime(shelf.folder / "b", ns=(facts.st_atime_ns, facts.st_mtime_ns))
    assert reader.index("a", "b") == ["c"]
    assert reader.index("a", "b", models="m2") == ["a", "c"]
    assert shelf.rows("SELECT title, models FROM charts") == [("a", "m2"), ("c", "m2")]
    assert len(shelf.dump()["files"]) == 2


def test_an_absent_file_keeps_its_rows(shelf, reader):
    reader.index("a", "b")
    before = shelf.dump()
    (shelf.folder / "a").unlink()
    os.mkfifo(shelf.folder / "pipe")
    reader.index("a", "b", "pipe")
    assert [reader.outcomes[n].result.error for n in (0, 2)] == ["No such file or directory", "not a regular file"]
    assert shelf.dump() == before


def test_a_moved_file_is_not_read_again_and_keeps_its_correction(shelf, reader):
    reader.index("a")
    save_correction(shelf.db, 1, shelf.chart("mine"))
    moved = (shelf.folder / "a").rename(shelf.folder / "z")
    assert reader.index("z") == [] and reader.index("z", models="m2") == ["a"]
    assert shelf.rows("SELECT path, title FROM files JOIN charts ON file_id = files.id") == [(str(moved), "mine")]


def test_which_failures_are_tried_again(shelf, reader):
    assert reader.index(*FAULTS, "a") == ["a", "bad", "crash", "hang"]
    assert shelf.rows("SELECT error FROM files ORDER BY id") == [("crashed",), ("slow",), ("damaged",), (None,)]
    assert reader.index(*FAULTS, "a") == ["crash"]
    reader.timeout = 20
    assert reader.index(*FAULTS, "a") == ["crash", "hang"]
    assert reader.index(*FAULTS, "a", retry=True) == ["bad", "crash", "hang"]


def test_a_file_past_the_limit_is_recorded_without_being_read(shelf, reader):
    os.truncate(shelf.folder / "a", 10**10)
    assert reader.index("a") == reader.index("a") == []
    assert shelf.rows("SELECT error FROM files") == [("the file has more than 500 MB",)]
    (shelf.folder / "a").write_text("a")
    assert reader.index("a") == ["a"] and shelf.rows("SELECT error FROM files") == [(None,)]


def test_settings_change_with_what_changes_a_reading(tmp_path):
    (own := tmp_path / "own.py").write_text("def high(x, y): return True")
    options = [Options(), Options(relations=Relations(threshold=0.5)), Options(relations=Relations(own))]
    settings = {Task.of(one).settings for one in options * 2}
    own.write_text("def high(x, y): return False")
    assert len(settings | {Task.of(options[2]).settings}) == 4


def test_a_worker_with_other_models_stops_the_job():
    task = Task.of(Options())
    other = replace(task, settings=task.settings.replace('"models": "', '"models": "x'))
    with pytest.raises(VizExtractError, match="a worker has models") as caught:
        read_content(b"", other)
    assert not isinstance(caught.value, InputError)


def test_after_a_full_disk_a_rerun_ends_with_the_same_rows(shelf, reader):
    names = [f"{number}" for number in range(30)]
    for name in names:
        (shelf.folder / name).write_text(name)
    reader.index(*names)
    undisturbed, pages = shelf.dump(), shelf.rows("PRAGMA page_count")[0][0]
    shelf.db.unlink()
    with pytest.raises(VizExtractError, match="disk is full"), open_catalog(shelf.db, "create") as db:
        db.execute(f"PRAGMA max_page_count = {pages - 3}")
        paths = [str(shelf.folder / name) for name in names]
        list(index_files(db, paths, Task(Options(), '{"models": "m1"}', None), reader, 1))
    assert 0 < len(shelf.dump()["files"]) < len(names)
    reader.index(*names)
    assert shelf.dump() == undisturbed


def test_after_kills_at_random_moments_a_rerun_ends_with_the_same_rows(shelf, root):
    for number in range(60):
        (shelf.folder / f"{number}.png").write_text(str(number))
    command, pipe = [sys.executable, "-c", WRITER, f"{shelf.folder}/*.png"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=root) as writer:

        def run(db, delay=None):
            print(db, file=writer.stdin, flush=True)
            child = int(writer.stdout.readline())
            if delay is not None:
                time.sleep(delay)
                os.kill(child, signal.SIGKILL)  # which is never reaped, so the id stays its own
            return int(writer.stdout.readline())

        print(Result(None, (shelf.chart(), shelf.chart(left=200))).to_json(), file=writer.stdin)
        assert run(shelf.db) == 0
        chance, ends = random.Random(0), []
        for attempt in range(4):
            other = shelf.folder / f"{attempt}.db"
            for longest in (0.003, 0.01, 0.02, 0.04, 0.04):
                ends.append(run(other, chance.uniform(0, longest)))
                if other.exists():
                    with open_catalog(other) as db:
                        assert count_charts(db, Search("chart")) == 2 * len(
                            db.execute("SELECT 1 FROM files").fetchall()
                        )
            assert run(other) == 0 and shelf.dump(other) == shelf.dump()
    assert signal.SIGKILL in ends and len(shelf.dump()["charts"]) == 120
