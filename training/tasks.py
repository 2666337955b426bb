"""What each network is trained on, and the endless stream of its batches."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from random import Random

import cv2
from torch import Tensor
from torch.utils.data import IterableDataset, get_worker_info

from data_gen import Figure, generate
from data_gen.number_sheets import number_sheet
from training import facets, glyphs, marks, numerals, relations
from training.losses import Batch
from training.networks import FacetNet, GlyphNet, MarkNet, NumeralNet, RelationNet
from vizextract.geometry import Array
from vizextract.relations.sketch import SIDE
from vizextract.series.glyphs import SIDE as PATCH
from vizextract.text.numerals import HEIGHT

RESERVED_SEEDS = 1 << 32  # figures with seeds below this are never trained on


@dataclass(frozen=True)
class Task:
    network: type[FacetNet | GlyphNet | MarkNet | NumeralNet | RelationNet]
    batches: Callable[[Iterator[Figure], Random], Iterator[dict[str, Array]]]
    losses: Callable[[tuple[Tensor, ...], Batch], dict[str, Tensor]]
    example: tuple[int, ...]  # the shape of an input
    free_axes: dict[int, str]  # its axes that may have any length
    sources: tuple[Callable[[int, Path | None], Figure], ...] = (generate,)


_ANY_SIZE = {2: "height", 3: "width"}
TASKS = {
    "facets": Task(FacetNet, facets.batches, facets.losses, (1, 3, 128, 160), _ANY_SIZE),
    "marks": Task(MarkNet, marks.batches, marks.losses, (1, 3, 128, 160), _ANY_SIZE),
    "glyphs": Task(
        GlyphNet, glyphs.batches, glyphs.losses, (2, 3, PATCH, PATCH), {0: "markers"}, (glyphs.marker_figure,)
    ),
    "numerals": Task(
        NumeralNet, numerals.batches, numerals.losses, (1, 1, HEIGHT, 64), {3: "width"}, (generate, number_sheet)
    ),
    "relations": Task(RelationNet, relations.batches, relations.losses, (2, 1, SIDE, SIDE), {0: "series"}),
}


class Stream(IterableDataset[dict[str, Array]]):
    """Batches of figures that no other `key` and no other worker gives."""

    def __init__(self, task: Task, key: str, fonts: Path | None) -> None:
        self.task, self.key, self.fonts = task, key, fonts

    def __iter__(self) -> Iterator[dict[str, Array]]:
        cv2.setNumThreads(0)
        worker = get_worker_info()
        rng = Random(f"{self.key}/{worker.id if worker else 0}")
        figures = (source(RESERVED_SEEDS + rng.getrandbits(60), self.fonts) for source in cycle(self.task.sources))
        return self.task.batches(figures, rng)
