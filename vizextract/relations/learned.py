"""The CNN that a user trains for their own relations. It needs a series' shape only, so it works without axes."""

import numpy as np

from vizextract.chart import Label
from vizextract.geometry import Array
from vizextract.networks import LEARNED, Models, softmax
from vizextract.relations.sketch import sketch


def heads(classes: dict[str, list[Label]]) -> dict[str, slice]:
    """Which of the network's outputs belong to each relation."""
    ends = np.cumsum([len(labels) for labels in classes.values()]).tolist()
    return {name: slice(end - len(labels), end) for (name, labels), end in zip(classes.items(), ends, strict=True)}


def predicted(ink: Array, models: Models) -> dict[str, tuple[Label, float]]:
    """For each learned relation, its likeliest value and the chance of that."""
    (logits,) = models.run(LEARNED, sketch(ink))
    chances = {name: softmax(logits[head]) for name, head in heads(models.learned).items()}
    return {
        name: (models.learned[name][int(own.argmax())], round(float(own.max()), 3)) for name, own in chances.items()
    }
