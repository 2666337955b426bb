"""Figures of several panels: unrelated ones side by side, or a grid that shares its axes and legend."""

from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from data_gen import drawings
from data_gen.canvas import Canvas, Pen
from data_gen.layout import NoRoomError, draw_plot
from data_gen.plot import random_plot
from data_gen.spec import Spec, random_spec
from vizextract.geometry import Box
from vizextract.reading.layout.maps import Role

SMALLEST_CELL = 50  # pixels


def _cells(rng: Random, spec: Spec, box: Box) -> dict[tuple[int, int], Box]:
    shapes = [(1, 2), (1, 2), (1, 2), (2, 2), (1, 3), (2, 3)] + [(2, 2), (3, 3), (2, 4)] * spec.shared
    rows, columns = rng.choice(shapes)[:: 1 if spec.aspect > 1.2 else -1]
    rows, columns = (rng.randint(3, 5), 1) if spec.shared and rng.random() < 0.2 else (rows, columns)
    step = np.array([box.width / columns, box.height / rows])
    corners = {(row, column): box.quad[0] + step * (column, row) for row, column in np.ndindex(rows, columns)}
    return {place: Box(*corner, *(corner + step)) for place, corner in corners.items()}


def _smaller(spec: Spec) -> Spec:
    return replace(
        spec, marker_size=max(4, spec.marker_size * 0.6), text_share=min(spec.text_share, 0.04), inset="none"
    )


def _letter(canvas: Canvas, form: str, number: int, box: Box, pen: Pen) -> None:
    text = form.replace("a", chr(ord("a") + number)).replace("A", chr(ord("A") + number))
    canvas.text(text, box.quad[0] + 3, replace(pen, size=pen.size * 1.25), Role.LETTER, (0, 0))


def _unrelated(canvas: Canvas, rng: Random, spec: Spec, box: Box, fixed: dict[str, Any], fonts: Path | None) -> None:
    alike = {key: getattr(spec, key) for key in ("style", "dark", "paper", "font", "palette")}
    form, mixed = rng.choice(["", "(a)", "a)", "A"]), rng.random() < 0.55
    charted = rng.randrange(2)  # this panel is always an ordinary chart
    for number, cell in enumerate(_cells(rng, spec, box).values()):
        plot = random_plot(rng, _smaller(random_spec(rng, alike | fixed)), (cell.width * cell.height) ** 0.5, fonts)
        if mixed and number != charted and rng.random() < 0.7:
            drawings.draw(drawings.pick(rng, drawings.DRAWINGS), canvas, rng, plot, cell.grown(-10))
        else:
            draw_plot(canvas, rng, plot, cell.grown(-4))
        _letter(canvas, form, number, cell, plot.label_pen)


def _grid(canvas: Canvas, rng: Random, spec: Spec, box: Box, fonts: Path | None) -> None:
    if spec.genre == "forest":
        raise NoRoomError
    spec = replace(_smaller(spec), right_axis=False, top_axis=False, horizontal=False, tick_angle=0, notes=0)
    spec = replace(spec, tick_count=rng.randint(3, 5), title=False, legend="inside", labels_opposite=False)
    spec = replace(spec, table=False, two_levels=False, strip=spec.strip or rng.random() < 0.15)
    seed, size, form = rng.random(), spec.area**0.5 * rng.uniform(0.5, 0.75), rng.choice(["", "(a)", "A"])
    em = random_plot(Random(seed), spec, size, fonts).tick_pen.size
    own_x, own_y = (rng.random() < 0.3 for _ in "xy")
    gap = rng.choice([0, 0.4, 0.8, 1.5, 2.5]) * em * (spec.frame == "box" or rng.uniform(1, 2)) + 6 * (
        spec.frame != "box"
    )
    across, down = max(gap, 4.5 * em * own_y), max(gap, 2.6 * em * own_x) + 1.7 * em * spec.strip
    cells = _cells(
        rng,
        spec,
        Box(
            box.left + 6 * em,
            box.top + em * (1 + 1.7 * spec.strip) - down,
            box.right + across - em,
            box.bottom - 4 * em,
        ),
    )
    keeper = rng.choice(list(cells))
    for number, ((row, column), cell) in enumerate(cells.items()):
        plot = random_plot(Random(seed), spec, size, fonts, variant=number)
        area, lowest = cell._replace(top=cell.top + down, right=cell.right - across), (row + 1, column) not in cells
        if min(area.width, area.height) < SMALLEST_CELL:
            raise NoRoomError
        plot.x_label, plot.y_label = plot.x_label * lowest, plot.y_label * (not column)
        plot.legend = plot.legend if (row, column) == keeper else "none"
        bare = ["bottom"] * (not (own_x or lowest)) + ["left"] * bool(column and not own_y)
        draw_plot(canvas, Random(seed), plot, area.grown(0.2 * min(area.width, area.height)), area, bare)
        _letter(canvas, form, number, area.grown(-3), plot.label_pen)


def draw_panels(canvas: Canvas, rng: Random, spec: Spec, box: Box, fixed: dict[str, Any], fonts: Path | None) -> None:
    if spec.shared:
        _grid(canvas, rng, spec, box, fonts)
    else:
        _unrelated(canvas, rng, spec, box, fixed, fonts)
