"""One whole generated image."""

from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from data_gen import drawings
from data_gen.canvas import Canvas
from data_gen.clutter import draw_caption, draw_page
from data_gen.degrade import degrade
from data_gen.labels import Labels
from data_gen.layout import NoRoomError, draw_plot
from data_gen.panels import draw_panels
from data_gen.plot import random_plot
from data_gen.spec import Spec, random_spec
from vizextract.geometry import Array, Box

MOST_LAYOUTS = 50
OTHER_CHARTS = 0.11  # the share of figures that are one of `drawings.CHARTS`, unless the content or kind is fixed


@dataclass(frozen=True)
class Figure:
    image: Array  # (height, width, 3) RGB bytes
    labels: Labels
    spec: Spec


def _draw(rng: Random, spec: Spec, fixed: dict[str, Any], fonts: Path | None, drawing: str | None) -> Canvas:
    size = spec.area**0.5
    canvas = Canvas(round(size * spec.aspect**0.5), round(size / spec.aspect**0.5), spec.paper, spec.antialias)
    box = Box(*(np.array(canvas.box) + [spec.margin * size * rng.uniform(0.3, 1.4) * sign for sign in (1, 1, -1, -1)]))
    blank = spec.blank * box.width
    box = box._replace(left=box.left + blank) if rng.random() < 0.4 else box._replace(right=box.right - blank)
    if rng.random() < 0.08:
        canvas.rectangle(canvas.box.grown(-rng.uniform(0.5, 3)), None, rng.choice(["k", "#cccccc"]), 1)
    plot = random_plot(rng, spec, size, fonts)
    if spec.page:
        box = draw_page(canvas, rng, box, plot.legend_pen)
    if spec.caption:
        box = draw_caption(canvas, rng, box, plot.legend_pen)
    if spec.content == "other":
        drawings.draw(drawing or drawings.pick(rng, drawings.NOT_CHARTS), canvas, rng, plot, box)
    elif spec.content == "chart":
        draw_plot(canvas, rng, plot, box)
    else:
        draw_panels(canvas, rng, spec, box, fixed, fonts)
    return canvas


def generate(seed: int, fonts: Path | None = None, drawing: str | None = None, **fixed: Any) -> Figure:
    """The figure of this seed. Keywords fix attributes of `Spec`; `fonts` is a folder of further fonts.

    `drawing` names one of `drawings.DRAWINGS` to draw in place of an ordinary chart.
    """
    rng, chooser = Random(seed), Random(f"drawing/{seed}")
    if not (drawing or fixed.keys() & {"content", "kind", "genre"}) and chooser.random() < OTHER_CHARTS:
        drawing = drawings.pick(chooser, drawings.CHARTS)
    if drawing:
        fixed = {"scan": False, "text_share": rng.uniform(0.017, 0.038)} | fixed | {"content": "other"}
    for _ in range(MOST_LAYOUTS):
        spec = random_spec(rng, fixed)
        try:
            canvas = _draw(rng, spec, fixed, fonts, drawing)
        except NoRoomError:
            continue
        return Figure(*degrade(rng, spec, canvas.pixels(), canvas.labels), spec)
    raise ValueError("these attributes leave no room for a plot area")
