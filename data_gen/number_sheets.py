"""Sheets of nothing but tick labels, rich in exponents, for training a recogniser on."""

from pathlib import Path
from random import Random

import numpy as np

from data_gen import scales
from data_gen.canvas import Canvas, Pen
from data_gen.degrade import degrade
from data_gen.figure import Figure
from data_gen.fonts import pick_font
from data_gen.spec import random_spec
from vizextract.reading.layout.maps import Role

ROWS, COLUMNS = 14, 4


def number_sheet(seed: int, fonts: Path | None = None) -> Figure:
    rng = Random(seed)
    spec = random_spec(rng, {"dark": False} | ({"scan": True, "ink": "#000000"} if rng.random() < 0.25 else {}))
    em = min(max(spec.text_share * spec.area**0.5, 8), 24)
    canvas = Canvas(round(COLUMNS * em * 7), round((ROWS + 1) * em * 2.2), spec.paper, spec.antialias)
    for row, column in np.ndindex(ROWS, COLUMNS):
        pen = Pen(
            pick_font(rng, fonts, rng.choice(["", spec.font]), rng.random() < 0.25),
            em * rng.uniform(0.85, 1.1),
            spec.ink,
        )
        scale = scales.log_scale(rng, 0) if rng.random() < 0.65 else scales.linear_scale(rng, 4, 0)
        at = np.array([(column + 0.9) * 7, (row + 1) * 2.2]) * em + rng.random()
        canvas.text(scale.multiplier or rng.choice(scale.ticks)[1], at, pen, Role.Y_TICK, (1, 0.5))
        start = at + (em * rng.uniform(0.1, 0.6), 0)
        stroke = rng.choice([[start, start + (5, 0)], [start - (0, em), start + (0, em)]])
        canvas.lines([stroke], spec.ink, spec.frame_width)
    return Figure(*degrade(rng, spec, canvas.pixels(), canvas.labels), spec)
