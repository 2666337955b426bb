"""The command with real workers, on one machine and on a cluster. Relation functions stand in for faults."""

import hashlib
import json
import os
import resource
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress

import pytest
from PIL import Image

from vizextract.networks import Models

# While the file `hold` is there, a worker names itself and its parent in `held`, and waits.
RELATIONS = """
import os, time
def steady(x, y):
    while os.path.exists({hold!r}):
        with open({hold!r} + str(os.getpid()), "w") as file:
            file.write(f"{{os.getpid()}} {{os.getppid()}}")
        os.replace(file.name, {held!r})
        time.sleep(0.02)
    return True
"""


class Job:
    """A folder with a picture of nothing, a damaged file and one chart, and the rows of an undisturbed run."""

    def __init__(self, shelf, example, root):
        self.shelf, self.root, self.papers = shelf, root, shelf.folder / "papers"
        self.hold, self.held, self.relations = (shelf.folder / name for name in ("hold", "held", "relations.py"))
        self.relations.write_text(RELATIONS.format(hold=str(self.hold), held=str(self.held)))
        self.papers.mkdir()
        Image.new("RGB", (64, 64), "white").save(self.papers / "a.png")
        (self.papers / "b.pdf").write_bytes(b"%PDF-1.4 cut short")
        (self.papers / "c.png").write_bytes(example.read_bytes())
        self.arguments = ["index", self.papers, "--relations", self.relations, "--jobs", 1]
        self.first = shelf.command(*self.arguments)
        self.rows = shelf.dump()

    def start(self, db, *more, **options):
        command = map(str, [sys.executable, "-m", "vizextract", *self.arguments, "--db", db, *more])
        return subprocess.Popen(list(command), stderr=subprocess.PIPE, text=True, cwd=self.root, **options)

    def holder(self, until):
        until(self.held.exists)
        return [*map(int, self.held.read_text().split())]


@pytest.fixture(scope="module")
def _job(shelf_in, tmp_path_factory, example, root):
    return Job(shelf_in(tmp_path_factory.mktemp("job").resolve()), example, root)


@pytest.fixture
def job(_job):
    _job.held.unlink(missing_ok=True)
    yield _job
    _job.hold.unlink(missing_ok=True)


def test_a_folder_is_indexed_traceably_and_found(job, example):
    assert job.first.exit_code == 1 and "b.pdf" in job.first.stderr and "3 files read" in job.first.stderr
    assert job.shelf.rows("SELECT path, sha256, models, title FROM charts JOIN files ON file_id = files.id") == [
        (
            str(job.papers / "c.png"),
            hashlib.sha256(example.read_bytes()).hexdigest(),
            Models().version,
            "Seedling growth",
        )
    ]
    [chart] = json.loads(job.shelf.command("query", "seedlings", "--relation", "steady", "--json").stdout)["charts"]
    assert job.shelf.rows("SELECT x, y FROM points") == [tuple(p) for one in chart["series"] for p in one["points"]]
    again = job.shelf.command(*job.arguments)
    assert again.exit_code == 1 and "0 files read" in again.stderr and "3 unchanged, 1 with errors" in again.stderr


def test_killing_the_command_and_then_a_worker_changes_no_row(job, tmp_path, until):
    db = tmp_path / "charts.db"
    job.hold.touch()
    with job.start(db) as first:
        job.holder(until)
        assert job.shelf.rows("SELECT count(*) FROM files", db) == [(2,)]
        first.kill()
        job.hold.unlink()
        first.communicate()  # returns once the orphan, which shares the pipe, has ended itself
    job.held.unlink()
    job.hold.touch()
    with job.start(db) as second:
        os.kill(job.holder(until)[0], signal.SIGKILL)
        job.hold.unlink()
        assert "1 file read" in second.communicate()[1]
    assert job.shelf.dump(db) == job.rows


def test_a_hang_is_recorded_and_the_rest_go_on(job, shelf):
    job.hold.touch()
    answer = shelf.command("index", job.papers / "c.png", job.papers / "b.pdf", *job.arguments[2:], "--timeout", 1.5)
    assert answer.exit_code == 1 and "c.png: reading took more than 1.5 s" in answer.stderr
    assert shelf.rows("SELECT cut_off FROM files WHERE id = 1") == [(1.5,)] and len(shelf.dump()["files"]) == 2


def test_a_full_disk_gives_one_line_and_changes_no_row(job, shelf):
    room = 170_000  # bytes: the tables and the first file fit in the log
    with job.start(shelf.db, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))) as full:
        lines = full.communicate()[1].splitlines()
    assert full.returncode == 2 and "cannot write the catalog" in lines[-1] and len(lines) <= 2
    assert 0 < len(shelf.dump()["files"]) < 3
    shelf.command(*job.arguments)
    assert shelf.dump() == job.rows


def test_a_cluster_gives_the_same_rows_though_a_worker_is_killed_and_its_loss_is_one_line(job, shelf, until):
    card, own = shelf.folder / "scheduler.json", os.environ | {"PYTHONPATH": str(job.root)}
    with ExitStack() as stack:

        def dask(role, *more):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--host", "127.0.0.1", *more]
            command += ["--scheduler-file", card, "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen(command, cwd=shelf.folder, env=own))
            stack.callback(process.kill)
            return process

        def address():
            with suppress(OSError, ValueError):
                return json.loads(card.read_text())["address"]

        scheduler = dask("scheduler", "--port", "0")
        alone = "--nthreads=1", "--no-nanny", f"--local-directory={shelf.folder}"
        workers = {worker.pid: worker for worker in (dask("worker", *alone) for _ in range(2))}
        job.hold.touch()
        command = stack.enter_context(job.start(shelf.db, "--scheduler", until(address), "--jobs", 2))
        stack.callback(command.kill)
        workers[job.holder(until)[1]].kill()
        job.hold.unlink()
        lines = command.communicate()[1].splitlines()
        job.held.unlink()
        job.hold.touch()
        doomed = stack.enter_context(job.start(shelf.folder / "other.db", "--scheduler", address()))
        stack.callback(doomed.kill)
        job.holder(until)
        scheduler.kill()
        last_words = doomed.communicate()[1]
    assert doomed.returncode == 2 and "the cluster at" in last_words and "Traceback" not in last_words
    assert "3 files read" in lines[-1] and all(line.startswith("vizextract: ") for line in lines)
    assert shelf.dump() == job.rows


def test_a_missing_extra_is_named(job, shelf, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    answer = shelf.command("index", job.papers, "--scheduler", "127.0.0.1:0")
    assert answer.exit_code == 2 and ".[dask]" in answer.stderr and not shelf.db.exists()
