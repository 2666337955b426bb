"""python -m benchmarks.vectors: the CPU time of a chart as a PDF and as an SVG, beside that of its picture."""

import io
import os
from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vizextract import extract

FORMS, REPEATS = ("png", "pdf", "svg"), 2


def _lines(axes: Axes) -> None:
    for index, marker in enumerate("os^"):
        axes.errorbar(range(10), np.arange(10) ** (1 + index / 4), 1, fmt=f"{marker}-", label=f"Plot {index}")
    axes.legend()


def _bars(axes: Axes) -> None:
    axes.bar(["Ash", "Elm", "Oak", "Yew"], [12, 31, 26, 44], yerr=3, capsize=4)


def _cloud(count: int) -> Callable[[Axes], object]:
    x, y = np.random.default_rng(0).normal(size=(2, count))
    return lambda axes: axes.scatter(x, y, s=9)


CHARTS = {"three lines": _lines, "four bars": _bars, "300 markers": _cloud(300), "5,000 markers": _cloud(5000)}


def cpu_seconds(content: bytes) -> float:
    """With those of the process that draws an SVG."""
    start = sum(os.times()[:4])
    for _ in range(REPEATS):
        extract(content)
    return (sum(os.times()[:4]) - start) / REPEATS


def saved(draw: Callable[[Axes], object], form: str) -> bytes:
    figure, file = Figure(layout="tight"), io.BytesIO()
    draw(figure.subplots(subplot_kw={"xlabel": "Time (h)", "ylabel": "Mass (kg)"}))
    figure.savefig(file, format=form)
    return file.getvalue()


if __name__ == "__main__":
    for form in FORMS:
        extract(saved(_bars, form))  # imports and networks
    for name, draw in CHARTS.items():
        print(f"{name}: " + ", ".join(f"{form} {cpu_seconds(saved(draw, form)):.3f} s" for form in FORMS), flush=True)
