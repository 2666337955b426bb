"""The images of a folder that have truth files, and their results: read afresh, or saved earlier."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from vizextract.api import Options, read
from vizextract.batch.workers import Workers, in_order
from vizextract.errors import InputError, VizExtractError
from vizextract.evaluation.truth import Truth, truth_path
from vizextract.inputs.files import files_under
from vizextract.model.result import Result

Backwards = tuple[str, ...]  # the parts of a path, the file's name first


def images_in(folder: Path) -> tuple[list[str], int]:
    """The images that have a truth file, and how many have none. A faulty truth is refused before any is read."""
    if not folder.is_dir():
        raise VizExtractError(f"{folder} is not a folder")
    files = list(files_under(str(folder)))
    images = [file for file in files if truth_path(file).is_file()]
    if not images:
        raise VizExtractError(f"{folder} holds no image with a truth file: NAME.json beside NAME.png")
    for image in images:
        Truth.read(truth_path(image))
    return images, len(files) - len(images)


def fresh_results(images: list[str], options: Options, jobs: int, timeout: float) -> Iterator[Result]:
    def one(image: str) -> Result:
        try:
            return workers.call(read, image, options)
        except InputError as error:
            return Result(image, (), str(error))

    with Workers(timeout) as workers:
        yield from in_order(one, images, min(jobs, len(images)))


def _backwards(path: str) -> Backwards:
    return tuple(os.path.normpath(path).replace("\\", "/").split("/")[::-1])


def _by_ending(paths: Iterable[Backwards], length: int) -> dict[Backwards, list[Backwards]]:
    groups = defaultdict(list)
    for path in paths:
        groups[path[:length]].append(path)
    return groups


def saved_results(images: list[str], saved: list[Result]) -> list[Result]:
    """The result of each image. Folders move, so paths are paired by the longest ending that they share."""
    sources = {_backwards(result.source or ""): result for result in saved}
    waiting, found = {_backwards(os.path.abspath(image)): image for image in images}, {}
    for length in range(max(map(len, waiting)), 0, -1):
        ours, theirs = _by_ending(waiting, length), _by_ending(sources, length)
        for end in sorted(ours.keys() & theirs.keys()):
            if len(ours[end]) + len(theirs[end]) > 2:
                raise VizExtractError(f"several files are named {end[0]}, and the saved paths do not tell them apart")
            found[waiting.pop(ours[end][0])] = sources.pop(theirs[end][0])
    if not found:
        raise VizExtractError("none of the saved results is of an image in this folder")
    return [replace(found.get(image, Result(image, (), "it has no saved result")), source=image) for image in images]
