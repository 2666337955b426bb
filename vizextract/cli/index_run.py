"""What `vizextract index` does: starts the workers, stores each file and reports."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vizextract.api import Options
from vizextract.batch.cluster import Cluster
from vizextract.batch.workers import Workers, cores
from vizextract.catalog.database import open_catalog
from vizextract.catalog.indexing import Unchanged, distinct, index_files
from vizextract.catalog.task import Task
from vizextract.cli.messages import complain
from vizextract.cli.progress import Tally, progress
from vizextract.cli.reading import listed_files

QUEUED = 2  # files sent for each thread of a cluster, so that none waits for the network
MOST_SENT = 1024  # at once, unless --jobs asks for more


@contextmanager
def _workers(scheduler: str | None, jobs: int | None, timeout: float) -> Iterator[tuple[Workers | Cluster, int]]:
    """With the number of files to give them at once."""
    if scheduler is None:
        with Workers(timeout) as workers:
            yield workers, jobs or cores()
        return
    with Cluster(scheduler, timeout) as cluster:
        if not cluster.threads():
            complain(f"waiting for a worker to join {scheduler}")
            cluster.wait_for_workers()
        yield cluster, jobs or min(QUEUED * max(cluster.threads(), cores()), MOST_SENT)


def run(
    paths: list[str], db: Path, options: Options, scheduler: str | None, jobs: int | None, timeout: float, retry: bool
) -> bool:
    """Returns whether every file is in the catalog without an error."""
    task, tally = Task.of(options), Tally()
    with _workers(scheduler, jobs, timeout) as (workers, at_once), open_catalog(db, "create") as catalog:
        files, complete = listed_files(paths)
        files = distinct(files)
        with progress(len(files)) as advance:
            for outcome in index_files(catalog, files, task, workers, at_once, retry):
                if isinstance(outcome, Unchanged):
                    tally.skip(outcome.error)
                    error = outcome.error and f"{outcome.error} (on an earlier run; --retry reads it again)"
                else:
                    tally.add(outcome.result)
                    error = outcome.result.error
                if error:
                    complain(f"{outcome.path}: {error}")
                advance()
    complain(str(tally))
    return complete and not tally.failed and not tally.failed_earlier
