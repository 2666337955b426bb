"""What each network is trained on, and how it is judged."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from torch import Tensor, nn

from data_gen import Figure, generate
from data_gen.number_sheets import number_sheet
from training import facets, glyphs, marks, numerals, previews, relations
from training.losses import Batch
from training.networks import FacetNet, GlyphNet, MarkNet, NumeralNet, RelationNet
from vizextract.geometry import Array
from vizextract.reading.scene.glyphs import SIDE as PATCH
from vizextract.reading.text.numerals import HEIGHT
from vizextract.relations.sketch import SIDE

Judge = Callable[[tuple[Tensor, ...], Batch], dict[str, Tensor]]


@dataclass(frozen=True)
class Task:
    network: Callable[..., nn.Module]
    batches: Callable[..., Iterator[dict[str, Array]]]  # from figures and a random generator
    losses: Judge
    preview: Callable[[list[Array], dict[str, Array]], Iterator[previews.Tile]]
    example: tuple[int, ...]  # the shape of an input
    free_axes: dict[int, str]  # its axes that may have any length
    needs: tuple[str, ...] = ()  # the labels that a user's charts must have; none where it sees no images
    sources: tuple[Callable[[int, Path | None], Figure], ...] = (generate,)
    measures: Judge | None = None  # a value for each sample that counts, averaged over the validation set
    validation: int = 8  # batches
    facts: dict[str, Any] = field(default_factory=dict)  # for the manifest


_IMAGE = (1, 3, 128, 160), {2: "height", 3: "width"}
SKETCH = (2, 1, SIDE, SIDE), {0: "series"}
TASKS = {
    "facets": Task(
        FacetNet, facets.batches, facets.losses, previews.facets, *_IMAGE,
        needs=("areas", "texts", "x_ticks", "y_ticks", "swatches", "inks"),
    ),
    "marks": Task(MarkNet, marks.batches, marks.losses, previews.marks, *_IMAGE, needs=("inks",)),
    "glyphs": Task(
        GlyphNet, glyphs.batches, glyphs.losses, previews.glyphs, (2, 3, PATCH, PATCH), {0: "markers"},
        needs=("areas", "inks"), sources=(glyphs.marker_figure,),
    ),
    "numerals": Task(
        NumeralNet, numerals.batches, numerals.losses, previews.numerals, (1, 1, HEIGHT, 64), {3: "width"},
        needs=("texts",), sources=(generate, number_sheet),
    ),
    "relations": Task(
        RelationNet, relations.batches, relations.losses, previews.relations, *SKETCH, measures=relations.measures
    ),
}  # fmt: skip


def sized(name: str, crop: int | None, width: float | None) -> Task:
    """A task with another size of crop, or another width of its network."""
    task = TASKS[name]
    task = replace(task, batches=partial(task.batches, side=crop)) if crop else task
    return replace(task, network=partial(task.network, width), facts={"width": width}) if width else task
