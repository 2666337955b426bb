"""What `vizextract infer` does: reads each file, and prints, draws and saves the results."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from vizextract.api import Options, read
from vizextract.batch.workers import Workers, cores, in_order
from vizextract.cli.messages import complain
from vizextract.cli.progress import Tally, progress
from vizextract.cli.terminal import print_result
from vizextract.errors import InputError, VizExtractError
from vizextract.export.files import atomically, refuse_to_overwrite, save
from vizextract.inputs.documents import read_all
from vizextract.inputs.files import OVERLAY_SUFFIX, files_under
from vizextract.overlay import draw_overlay
from vizextract.result import Result

STDIN = "-"
FEWEST_FOR_WORKERS = 2  # files; one is read in this process, which starts sooner


@dataclass(frozen=True)
class Outputs:
    """`kept` are further inputs, which no output may replace."""

    as_json: bool
    file: Path | None
    overlay: Path | None
    kept: tuple[Path | None, ...] = ()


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


def _overlay_paths(files: list[str], target: Path) -> list[Path]:
    """Where each file's overlay goes. Files of the same name get numbers, and no input is ever overwritten."""
    if target.suffix.lower() == ".png" and not target.is_dir():
        if len(files) > 1:
            raise VizExtractError(f"--overlay needs a folder for {len(files)} images, not the file {target}")
        paths = [target]
    else:
        seen: Counter[str] = Counter()
        paths = []
        for stem in ("stdin" if file == STDIN else Path(file).stem for file in files):
            name = stem
            while seen[name.casefold()]:
                seen[stem.casefold()] += 1
                name = f"{stem}-{seen[stem.casefold()]}"
            seen[name.casefold()] = 1
            paths.append(target / f"{name}{OVERLAY_SUFFIX}")
    inputs = {os.stat(file)[1:3] for file in files if os.path.exists(file)}  # inode and device
    for path in paths:
        if path.exists() and path.stat()[1:3] in inputs:
            raise VizExtractError(f"--overlay would overwrite the input {path}")
    return paths


def _draw_overlays(result: Result, path: Path) -> None:
    """One for each picture; those of a document are numbered by page."""
    for number, (picture, charts) in enumerate(result.pictures(), 1):
        own = path
        if charts[0].page and (len(result.charts) > len(charts) or path.name.endswith(OVERLAY_SUFFIX)):
            own = path.with_name(f"{path.name.removesuffix(OVERLAY_SUFFIX)}.p{charts[0].page}-{number}{OVERLAY_SUFFIX}")
            refuse_to_overwrite(own, [result.source])
        with atomically(own) as file:
            draw_overlay(picture, charts).save(file, "PNG")


def _read(file: str, options: Options, overlay: Path | None) -> Result:
    if options.llm:
        options = replace(options, llm=options.llm.reporting(lambda note: complain(f"{file}: {note}")))
    result = replace(read(read_all(sys.stdin.buffer) if file == STDIN else file, options), source=file)
    try:
        if overlay:
            _draw_overlays(result, overlay)
    except VizExtractError as error:
        return replace(result, error=result.error or str(error))
    return result


def _results(files: list[str], options: Options, overlay: Path | None, jobs: int, timeout: float) -> Iterator[Result]:
    overlays = _overlay_paths(files, overlay) if overlay else [None] * len(files)
    apart = len(files) >= FEWEST_FOR_WORKERS and not options.llm  # which counts its requests in this process

    def one(job: tuple[str, Path | None]) -> Result:
        file, target = job
        call = (
            partial(workers.call, _read) if apart and os.path.isfile(file) and not file.startswith("/dev/") else _read
        )
        try:
            return call(file, options, target)
        except InputError as error:
            return Result(file, (), str(error))

    with Workers(timeout) as workers:
        yield from in_order(one, zip(files, overlays, strict=True), min(jobs, max(len(files), 1)))


def infer_files(paths: list[str], options: Options, outputs: Outputs, jobs: int | None, timeout: float) -> bool:
    """Returns whether every path could be read."""
    options.tools()
    (files, complete), tally = listed_files(paths), Tally()
    threads = jobs or max(cores(), options.llm.concurrency if options.llm else 1)

    def shown() -> Iterator[Result]:
        with progress(len(files)) as advance:
            for result in _results(files, options, outputs.overlay, threads, timeout):
                tally.add(result)
                advance()
                if result.error:
                    complain(f"{result.source}: {result.error}")
                if outputs.as_json:
                    print(result.to_json(), flush=True)
                elif (result.charts or not result.error) and not (outputs.file and len(files) > 1):
                    print_result(result)
                yield result
        if outputs.file and tally.failed == tally.files and not tally.charts:
            raise InputError(f"nothing was read, so {outputs.file} was not written")

    try:
        if outputs.file:
            refuse_to_overwrite(outputs.file, [*files, *outputs.kept])
            save(shown(), outputs.file)
        for _ in () if outputs.file else shown():
            pass
    except InputError as error:
        complain(str(error))
        return False
    finally:
        if options.llm:
            complain(f"{options.llm.model}: {options.llm.usage}")
    if len(files) > 1:
        complain(str(tally))
    return complete and not tally.failed
