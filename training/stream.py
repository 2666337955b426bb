"""The endless stream of a network's batches, and the charts that are kept out of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from random import Random

import cv2
from torch.utils.data import IterableDataset, get_worker_info

from data_gen import Figure
from data_gen.settings import Settings
from training.labelled import load
from training.tasks import Task
from vizextract.errors import VizExtractError
from vizextract.geometry import Array

RESERVED_SEEDS = 1 << 32  # figures with seeds below this are never trained on
VALIDATION_SEED = 1 << 30  # the first; seeds below it are left for tests
HELD_OUT = 10  # one in so many of a user's charts is for validation
MOST_UNUSED = 2000  # figures in a row that give no batch


@dataclass(frozen=True)
class Charts:
    """What to learn from. Beside `settings` or `files`, the share `mix` is of usual charts, lest they be forgotten."""

    fonts: Path | None = None
    settings: Settings = field(default_factory=Settings)
    files: tuple[Path, ...] = ()
    mix: float = 0.0

    def figures(self, task: Task, rng: Random, held_out: bool) -> Iterator[Figure]:
        files = [path for index, path in enumerate(self.files) if (index % HELD_OUT == 0) == held_out]
        for index in count():
            seed = VALIDATION_SEED + index if held_out else RESERVED_SEEDS + rng.getrandbits(60)
            own = held_out or rng.random() >= self.mix
            if own and files:
                yield load(files[index % len(files)] if held_out else rng.choice(files))
            elif own and self.settings.choices:
                yield self.settings.figure(seed, self.fonts)
            else:
                yield task.sources[index % len(task.sources)](seed, self.fonts)


class Stream(IterableDataset[dict[str, Array]]):
    """Batches that no other `key` and no other worker gives. Without a key, those for validation."""

    def __init__(self, task: Task, charts: Charts, key: str | None) -> None:
        self.task, self.charts, self.key = task, charts, key

    def __iter__(self) -> Iterator[dict[str, Array]]:
        cv2.setNumThreads(0)
        worker, unused = get_worker_info(), 0
        rng = Random(f"{self.key}/{worker.id if worker else 0}")

        def figures() -> Iterator[Figure]:
            nonlocal unused
            for figure in self.charts.figures(self.task, rng, held_out=self.key is None):
                if (unused := unused + 1) > MOST_UNUSED:
                    raise VizExtractError("these charts hold nothing that this network learns from")
                yield figure

        for batch in self.task.batches(figures(), rng):
            unused = 0
            yield batch
