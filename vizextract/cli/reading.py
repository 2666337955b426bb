"""What `vizextract infer` does: reads each file, and prints, draws and saves the results.

The code of each kind of output is imported only where it is asked for.
"""

import os
import sys
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from vizextract.api import Options, read
from vizextract.batch.workers import Workers, cores, in_order
from vizextract.cli.messages import complain
from vizextract.cli.progress import Tally, progress
from vizextract.errors import InputError, VizExtractError
from vizextract.inputs.documents import read_all
from vizextract.inputs.files import STDIN, files_under
from vizextract.model.result import Result

if TYPE_CHECKING:
    from vizextract.export.shapes.shape import Shape

Job = tuple[str, Path | None]  # a file, and where its overlay goes


@dataclass(frozen=True)
class Outputs:
    """`kept` are further inputs, which no output may replace."""

    as_json: bool
    file: Path | None
    overlay: Path | None
    shape: "Shape | None" = None
    kept: tuple[Path | None, ...] = ()

    def __post_init__(self) -> None:
        if self.shape and self.as_json and not self.file:
            raise VizExtractError("--json and --table cannot both be printed; give the table a file with -o")

    def prints_summaries(self, files: int) -> bool:
        return files == 1 if self.file else not self.shape


def listed_files(paths: list[str]) -> tuple[list[str], bool]:
    """The files that paths stand for, and whether every folder held some."""
    files, complete = [], True
    for path in paths:
        found = list(files_under(path)) if os.path.isdir(path) and path != STDIN else [path]
        if not found:
            complain(f"{path}: the folder holds no images or PDFs")
            complete = False
        files += found
    return files, complete


def _jobs(files: list[str], overlay: Path | None) -> list[Job]:
    if not overlay:
        return [(file, None) for file in files]
    from vizextract.cli.overlays import overlay_paths

    return list(zip(files, overlay_paths(files, overlay), strict=True))


def _read(file: str, options: Options, overlay: Path | None) -> Result:
    if options.llm:
        options = replace(options, llm=options.llm.reporting(lambda note: complain(f"{file}: {note}")))
    result = replace(read(read_all(sys.stdin.buffer) if file == STDIN else file, options), source=file)
    if overlay:
        from vizextract.cli.overlays import write_overlays

        try:
            write_overlays(result, overlay)
        except VizExtractError as error:
            return replace(result, error=result.error or str(error))
    return result


def _is_stream(file: str) -> bool:
    """Whether it is a pipe or the like, which only this process can open."""
    return file == STDIN or file.startswith("/dev/") or not os.path.isfile(file)


def _results(jobs: list[Job], options: Options, threads: int, timeout: float) -> Iterator[Result]:
    """A lone file is read in this process, which starts sooner. So is all for a language model, to count requests."""
    here = len(jobs) == 1 or options.llm

    def one(job: Job) -> Result:
        file, overlay = job
        try:
            if here or _is_stream(file):
                return _read(file, options, overlay)
            return workers.call(_read, file, options, overlay)
        except InputError as error:
            return Result(file, (), str(error))

    with Workers(timeout) as workers:
        yield from in_order(one, jobs, min(threads, max(len(jobs), 1)))


def _shown(results: Iterator[Result], count: int, outputs: Outputs, tally: Tally) -> Iterator[Result]:
    """Prints and counts the results as they pass."""
    with progress(count) as advance:
        for result in results:
            tally.add(result)
            advance()
            if result.error:
                complain(f"{result.source}: {result.error}")
            if outputs.as_json:
                print(result.to_json(), flush=True)
            elif (result.charts or not result.error) and outputs.prints_summaries(count):
                from vizextract.cli.terminal import print_result

                print_result(result)
            yield result
    if outputs.file and tally.failed == tally.files and not tally.charts:
        raise InputError(f"nothing was read, so {outputs.file} was not written")


def infer_files(paths: list[str], options: Options, outputs: Outputs, jobs: int | None, timeout: float) -> bool:
    """Returns whether every path could be read, and a table that was asked for has some chart in it."""
    options.tools()
    (files, complete), tally = listed_files(paths), Tally()
    threads = jobs or max(cores(), options.llm.concurrency if options.llm else 1)
    results = _shown(_results(_jobs(files, outputs.overlay), options, threads, timeout), len(files), outputs, tally)
    try:
        if outputs.file or outputs.shape:
            from vizextract.cli.writing import write_results

            complete &= write_results(results, outputs.file, outputs.shape, [*files, *outputs.kept])
        else:
            deque(results, maxlen=0)  # runs them, and keeps none
    except InputError as error:
        complain(str(error))
        return False
    finally:
        if options.llm:
            complain(f"{options.llm.model}: {options.llm.usage}")
    if len(files) > 1:
        complain(str(tally))
    return complete and not tally.failed
