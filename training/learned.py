"""The task of learning a user's relations: their functions label generated series, and a CNN learns the labels."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
from torch import Tensor
from torch.nn import functional as F

from data_gen import Figure
from data_gen.plot import random_plot
from data_gen.settings import Settings
from data_gen.spec import random_spec
from training.losses import Batch, weighted_mean
from training.networks import RelationNet
from training.previews import Tile, sketch_tile
from training.tasks import SKETCH, Task
from vizextract.errors import VizExtractError
from vizextract.geometry import Array
from vizextract.model.chart import Label
from vizextract.reading.axes.stored import level_of
from vizextract.relations.learned import heads, portrait
from vizextract.relations.report import Functions, Relations, arity, functions_in, label_of

BATCH, VALIDATION = 96, 40  # series, and batches
SURVEY = 2000  # series that are labelled to find each function's values
MOST_CLASSES = 12
UNKNOWN = -100  # the label that cross-entropy leaves out


def generated_series(settings: Settings, rng: Random) -> Iterator[tuple[Array, Array, str]]:
    """x, y and mark of the generator's series, as relation functions get them. Nothing is drawn."""
    while True:
        spec = random_spec(rng, settings.fixed(rng.getrandbits(60)))
        plot = random_plot(rng, spec, spec.area**0.5, None)
        for trace in plot.traces:
            drawn = range(len(trace.points)) if plot.x.kind == "category" else plot.x.values(trace.points[:, 0])
            x = np.array([level_of(day, "date") for day in drawn] if plot.x.kind == "date" else drawn, float)
            order = np.argsort(x, kind="stable")
            yield x[order], np.array(plot.values(trace))[order], spec.kind


def _mirrored(values: Array) -> Array:
    return np.asarray(values.min() + values.max() - values)


@dataclass(frozen=True)
class Teacher:
    """`classes` holds the values of each function in `file` that is learned."""

    file: Path
    settings: Settings
    classes: dict[str, list[Label]]

    def _targets(self, functions: Functions, x: Array, y: Array) -> Iterator[int]:
        for name in sorted(self.classes):
            try:
                yield self.classes[name].index(label_of(name, functions[name], x, y))
            except ValueError:
                yield UNKNOWN

    def _samples(self, rng: Random) -> Iterator[tuple[Array, list[int]]]:
        """Each series also comes turned round, which costs less than a new one."""
        functions = functions_in(self.file)
        for x, y, mark in generated_series(self.settings, rng):
            picture = portrait(x, y, mark)
            yield picture, list(self._targets(functions, x, y))
            yield picture[:, ::-1, ::-1], list(self._targets(functions, _mirrored(x)[::-1], _mirrored(y)[::-1]))

    def batches(self, _figures: Iterator[Figure], rng: Random) -> Iterator[dict[str, Array]]:
        samples = self._samples(rng)
        while True:
            pictures, targets = zip(*islice(samples, BATCH), strict=True)
            yield {"input": np.stack(pictures), "targets": np.array(targets)}

    def _by_relation(self, outputs: tuple[Tensor, ...], batch: Batch) -> Iterator[tuple[str, Tensor, Tensor]]:
        for (name, head), true in zip(heads(self.classes).items(), batch["targets"].T, strict=True):
            yield name, outputs[0][:, head], true

    def losses(self, outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
        return {
            name: weighted_mean(F.cross_entropy(logits, true, reduction="none"), true != UNKNOWN)
            for name, logits, true in self._by_relation(outputs, batch)
        }

    def measures(self, outputs: tuple[Tensor, ...], batch: Batch) -> dict[str, Tensor]:
        """Accuracy, and each value's recall, since always giving a common value is accurate too."""
        found = {}
        for name, logits, true in self._by_relation(outputs, batch):
            right = logits.argmax(1) == true
            found[f"{name} accuracy"] = right[true != UNKNOWN]
            found |= {f"{name}={label} recall": right[true == i] for i, label in enumerate(self.classes[name])}
        return found

    def preview(self, outputs: list[Array], batch: dict[str, Array]) -> Iterator[Tile]:
        for picture, logits, targets in list(zip(batch["input"], outputs[0], batch["targets"], strict=True))[::4]:
            said = [
                (name, self.classes[name][logits[head].argmax()], self.classes[name][true] if true != UNKNOWN else "?")
                for (name, head), true in zip(heads(self.classes).items(), targets, strict=True)
            ]
            yield sketch_tile(picture, said)


def _survey(name: str, function: Callable[..., object], series: list[tuple[Array, Array, str]]) -> Counter[Label]:
    """How often a function gives each value. Raises `ValueError` where it cannot be learned."""
    if arity(function) != 2:
        raise ValueError("it is about two series")
    labels: Counter[Label] = Counter()
    failures = []
    for x, y, _ in series:
        try:
            labels[label_of(name, function, x, y)] += 1
        except ValueError as error:
            failures.append(error)
    if len(failures) > len(series) / 2:
        raise failures[0]
    if not 1 < len(labels) <= MOST_CLASSES:
        raise ValueError(f"it gives {len(labels)} value(s) on {len(series)} series, and 2 to {MOST_CLASSES} are needed")
    return labels


def learned_task(file: Path, settings: Settings, say: Callable[[str], None]) -> Task:
    Relations(file).functions()
    series, classes = list(islice(generated_series(settings, Random("survey")), SURVEY)), {}
    for name, function in functions_in(file).items():
        try:
            labels = _survey(name, function, series)
        except ValueError as error:
            say(f"{name} is left out: {error}")
            continue
        classes[name] = sorted(labels, key=json.dumps)
        say(f"{name}: " + ", ".join(f"{label} {labels[label] / len(series):.0%}" for label in classes[name]))
    if not classes:
        raise VizExtractError(f"{file} holds no function that can be learned")
    teacher = Teacher(file, settings, classes)
    network = partial(RelationNet, sum(map(len, classes.values())))
    parts = network, teacher.batches, teacher.losses, teacher.preview
    return Task(*parts, *SKETCH, measures=teacher.measures, validation=VALIDATION, facts={"classes": classes})
