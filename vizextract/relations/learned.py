"""The CNN that a user trains for their own relations. It needs a series' shape only, so it works without axes."""

import numpy as np

from vizextract.errors import VizExtractError
from vizextract.geometry import Array, along
from vizextract.model.chart import Label
from vizextract.networks import LEARNED, MANIFEST, Models, softmax
from vizextract.relations.sketch import SIDE, sketch

MOST_JOINED = 150  # markers; more are a cloud, which a line through them would hide
POINT_WEIGHT = 6  # of a marker or bar, against a step of the line between them
STEP = 0.4 / SIDE  # of the range; under half a pixel, so that the line has no gaps


def portrait(x: Array, y: Array, mark: str) -> Array:
    """The network's input, in training and in use: the points, joined in order of x."""
    places = np.column_stack([x, y])[np.argsort(x, kind="stable")]
    places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-300)
    if mark != "line" and len(places) > MOST_JOINED:
        return sketch(places)
    return sketch(np.vstack([along(places, STEP), *[places] * (1 if mark == "line" else POINT_WEIGHT)]))


def heads(classes: dict[str, list[Label]]) -> dict[str, slice]:
    """Which of the network's outputs belong to each relation. They go by name, as JSON's keys have no order."""
    names = sorted(classes)
    ends = np.cumsum([len(classes[name]) for name in names]).tolist()
    return {name: slice(end - len(classes[name]), end) for name, end in zip(names, ends, strict=True)}


def predicted(picture: Array, models: Models) -> dict[str, tuple[Label, float]]:
    """For each learned relation, its likeliest value and the chance of that."""
    (logits,) = models.run(LEARNED, picture)
    if len(logits) != sum(map(len, models.learned.values())):
        raise VizExtractError(f"the classes in {models.folder / MANIFEST} are not those of its {LEARNED} network")
    chances = {name: softmax(logits[head]) for name, head in heads(models.learned).items()}
    return {
        name: (models.learned[name][int(own.argmax())], round(float(own.max()), 3)) for name, own in chances.items()
    }
