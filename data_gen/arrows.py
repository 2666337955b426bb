"""Arrows and leader lines."""

import numpy as np

from data_gen.canvas import Canvas, Color
from vizextract.geometry import Array


def draw_arrow(
    canvas: Canvas,
    start: Array,
    end: Array,
    color: Color,
    width: float,
    heads: int = 1,
    bend: float = 0.0,
    solid: bool = True,
) -> None:
    """An arrow with 0 to 2 `heads`. Its middle is pushed aside by `bend` times its length."""
    share = np.linspace(0, 1, 12 if bend else 2)[:, None]
    path = start + share * (end - start) + 4 * share * (1 - share) * bend * (end - start)[::-1] * (1, -1)
    with canvas.labelled("note"):
        for tip, before in ((-1, -2), (0, 1))[:heads]:
            step = path[tip] - path[before]
            step *= (5 + 3 * width) / max(float(np.hypot(*step)), 1)
            side = step[::-1] * (0.35, -0.35)
            head = np.array([path[tip] - step + side, path[tip], path[tip] - step - side])
            if solid:
                canvas.polygon(head, color)
                path[tip] -= step * 0.8
            else:
                canvas.lines([head], color, width)
        canvas.lines([path], color, width)
