"""What a user sees of a run: the progress bar, validation, the log with its curves, and sample predictions."""

import csv
import io
import math
import sys
from collections import defaultdict
from itertools import islice
from pathlib import Path

import torch
from matplotlib.figure import Figure
from torch import Tensor, nn

from training.export import write
from training.inputs import with_floats
from training.previews import Tile
from training.tasks import Task
from vizextract.geometry import Array

Row = dict[str, float]
BAR = 24  # characters
TILES, COLUMNS = 24, 6
TRAIN, VALID = "train ", "validation "  # the prefixes of a row's columns


def show_progress(spent: float, budget: float, step: int, loss: Tensor) -> None:
    """Only a terminal shows the bar."""
    if sys.stderr.isatty() and not (loss.is_cuda and step % 50):  # reading the loss makes the host wait
        done = min(spent / budget, 1)
        minutes, seconds = divmod(round(budget * (1 - done)), 60)
        bar = f"[{'#' * round(done * BAR):{BAR}}] {done:4.0%} step {step}, loss {loss.item():.3f}"
        bar += f", {minutes}:{seconds:02} left"
        print(bar, end="\x1b[K\r", file=sys.stderr, flush=True)


@torch.no_grad()
def validate(task: Task, network: nn.Module, batches: list[dict[str, Array]]) -> tuple[Row, list[Tile]]:
    """The mean losses and measures of a network in evaluation mode, and some of its predictions."""
    device, tiles = next(network.parameters()).device, list[Tile]()
    values: dict[str, list[Tensor]] = defaultdict(list)
    for arrays in map(with_floats, batches):
        batch = {key: torch.as_tensor(array, device=device) for key, array in arrays.items()}
        outputs = network(batch["input"].contiguous(memory_format=torch.channels_last))
        losses = task.losses(outputs, batch)
        measures = task.measures(outputs, batch) if task.measures else {}
        for name, value in ({"loss": torch.stack([*losses.values()]).sum()} | losses | measures).items():
            values[name].append(value.float().reshape(-1))
        tiles += islice(task.preview([output.cpu().numpy() for output in outputs], arrays), TILES - len(tiles))
    return {name: torch.cat(parts).mean().item() for name, parts in values.items() if sum(map(len, parts))}, tiles


def summary(name: str, row: Row) -> str:
    shown = [key for key in row if key.endswith((" loss", " accuracy"))]
    figures = ", ".join(f"{key} {row[key]:.3f}" for key in shown)
    return f"{name} {row['minutes']:.1f} min, step {row['step']:.0f}: {figures}" + "\x1b[K" * sys.stdout.isatty()


def _save(figure: Figure, path: Path) -> None:
    figure.savefig(file := io.BytesIO(), format="png")
    write(path, file.getvalue())


def _sheet(count: int, columns: int, side: float) -> Figure:
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(columns * side, rows * side))
    figure.subplots_adjust(0.06, 0.32 / rows, 0.99, 1 - 0.12 / rows, wspace=0.28, hspace=0.5)
    for place in range(count):
        figure.add_subplot(rows, columns, place + 1)
    return figure


def _curves(history: list[Row]) -> Figure:
    names = [key.removeprefix(VALID) for key in history[-1] if key.startswith(VALID)]
    figure = _sheet(len(names), 4, 3.0)
    for axes, name in zip(figure.axes, names, strict=True):
        for prefix, style in ((TRAIN, "C0.-"), (VALID, "C1.-")):
            if points := [(row["minutes"], row[prefix + name]) for row in history if prefix + name in row]:
                axes.plot(*zip(*points, strict=True), style, label=prefix.strip())
        axes.set_title(name, parse_math=False)
    figure.axes[0].set_xlabel("minutes")
    figure.axes[0].legend()
    return figure


def _samples(tiles: list[Tile]) -> Figure:
    figure = _sheet(len(tiles), COLUMNS, 2.8)
    for axes, (image, caption) in zip(figure.axes, tiles, strict=True):
        axes.imshow(image.clip(0, 1))
        axes.set(xticks=[], yticks=[])
        axes.set_xlabel(caption, fontsize=8, parse_math=False)
    return figure


def write_log(stem: Path, history: list[Row], tiles: list[Tile]) -> None:
    """The whole history is written each time, so that it has no rows from after the checkpoint of a killed run."""
    table = csv.DictWriter(text := io.StringIO(), list({key: None for row in history[::-1] for key in row}))
    table.writeheader()
    table.writerows({key: f"{value:.7g}" for key, value in row.items()} for row in history)
    write(stem.with_suffix(".log.csv"), text.getvalue().encode())
    _save(_curves(history), stem.with_suffix(".curves.png"))
    _save(_samples(tiles), stem.with_suffix(".samples.png"))
