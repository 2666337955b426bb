"""Scores a folder of images with truth files, by reading them or from saved results."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from vizextract.api import Options, read
from vizextract.batch.workers import Workers, in_order
from vizextract.chart import Chart
from vizextract.errors import InputError, VizExtractError
from vizextract.evaluation.scoring import Score, score_image
from vizextract.evaluation.summary import Means, goodness
from vizextract.evaluation.truth import Truth
from vizextract.inputs.files import files_under
from vizextract.relations.report import Functions
from vizextract.result import Result

SCHEMA = 1  # of the JSON


@dataclass(frozen=True)
class Case:
    """`chart` is the one of the result's that was scored."""

    result: Result
    chart: Chart | None
    truth: Truth
    score: Score


def truth_path(image: str) -> Path:
    return Path(image).with_suffix(".json")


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


def _backwards(path: str) -> tuple[str, ...]:
    return tuple(os.path.normpath(path).replace("\\", "/").split("/")[::-1])


def saved_results(images: list[str], saved: list[Result]) -> list[Result]:
    """The result of each image. Folders move, so paths are paired by the longest ending that they share."""
    sources = {_backwards(result.source or ""): result for result in saved}
    waiting, found = {_backwards(os.path.abspath(image)): image for image in images}, {}
    for length in range(max(map(len, waiting)), 0, -1):
        endings: dict[tuple[str, ...], tuple[list[tuple[str, ...]], ...]] = defaultdict(lambda: ([], []))
        for side, paths in enumerate((list(waiting), list(sources))):
            for path in paths:
                endings[path[:length]][side].append(path)
        for own, theirs in (sides for sides in endings.values() if all(sides)):
            if len(own) + len(theirs) > 2:
                raise VizExtractError(
                    f"several files are named {own[0][0]}, and the saved paths do not tell them apart"
                )
            found[waiting.pop(own[0])] = sources.pop(theirs[0])
    if not found:
        raise VizExtractError("none of the saved results is of an image in this folder")
    return [replace(found.get(image, Result(image, (), "it has no saved result")), source=image) for image in images]


@dataclass
class Evaluation:
    """Takes results one by one, and keeps only the `kept` worst whole."""

    kept: int
    functions: Functions = field(default_factory=dict)
    overall: Means = field(default_factory=Means)
    tags: dict[str, Means] = field(default_factory=lambda: defaultdict(Means))
    files: list[dict[str, Any]] = field(default_factory=list)
    worst: list[Case] = field(default_factory=list)

    def add(self, result: Result) -> None:
        truth = Truth.read(truth_path(result.source or ""))
        chart, score = score_image(result.charts, truth, self.functions)
        alone = Means()
        for means in (alone, self.overall, *(self.tags[tag] for tag in set(truth.tags))):
            means.add(score)
        facts = {"source": result.source, "error": result.error, "status": chart and chart.status}
        self.files.append(facts | {"metrics": alone.metrics})
        if goodness(score) < 1:
            cases = [*self.worst, Case(result, chart, truth, score)]
            self.worst = sorted(cases, key=lambda case: goodness(case.score))[: self.kept]

    def to_dict(self) -> dict[str, Any]:
        tags = {tag: means.to_dict() for tag, means in sorted(self.tags.items())}
        worst = [case.result.source for case in self.worst]
        return {"schema": SCHEMA, **self.overall.to_dict(), "tags": tags, "worst": worst, "files": self.files}
