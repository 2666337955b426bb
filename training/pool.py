"""Brings batches to the device. A GPU learns faster than cores can draw, so it may use each several times."""

from collections import defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Event

import torch
from torch.utils.data import DataLoader

from training.losses import Batch
from training.stream import Stream

WAIT = 0.05  # seconds between looks at an empty pool


def _joined(parts: list[Batch]) -> Batch:
    return {key: torch.cat([part[key] for part in parts]) for key in parts[0]}


def _once(parts: Iterator[Batch], count: int) -> Iterator[Batch]:
    waiting: dict[torch.Size, list[Batch]] = defaultdict(list)
    for part in parts:
        alike = waiting[part["input"].shape]
        alike.append(part)
        if len(alike) == count:
            yield _joined(alike)
            alike.clear()


def _reused(parts: Iterator[Batch], count: int, size: int) -> Iterator[Batch]:
    """Random ones of the latest `size` parts, while a thread brings new ones."""
    pool, done, rng = deque[Batch](maxlen=size), Event(), Random(0)

    def fill() -> None:
        while not done.is_set():
            pool.append(next(parts))

    with ThreadPoolExecutor(1) as thread:
        filling = thread.submit(fill)
        try:
            while not filling.done():
                if len(pool) < min(count, size):
                    done.wait(WAIT)
                    continue
                shape, chosen = rng.choice(pool)["input"].shape, list[Batch]()
                while len(chosen) < count:
                    if (part := rng.choice(pool))["input"].shape == shape:
                        chosen.append(part)
                yield _joined(chosen)
            filling.result()  # raises what ended it
        finally:
            done.set()


def batches_on(device: torch.device, stream: Stream, workers: int, count: int, pool: int) -> Iterator[Batch]:
    """Batches that each join `count` of the stream's, of one shape."""
    loader = DataLoader(stream, batch_size=None, num_workers=workers, pin_memory=device.type == "cuda")
    parts = ({key: value.to(device, non_blocking=True) for key, value in part.items()} for part in loader)
    return _reused(parts, count, pool) if pool else _once(parts, count)
