"""Places one plot's parts in a box, and draws them in order."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np

from data_gen import annotations, scales, words
from data_gen.canvas import Canvas
from data_gen.frames import Edge, draw_background, draw_frame, draw_grid
from data_gen.insets import draw_picture
from data_gen.legends import Legend, draw_direct_labels, emptiest_corner, hidden_by
from data_gen.margins import draw_groups, draw_strip, draw_table, groups_depth, table_depth
from data_gen.marks import draw_series
from data_gen.plot import Plot, random_plot
from vizextract.geometry import Box
from vizextract.reading.layout.maps import Role

SMALLEST_AREA = 0.36  # of the chart's box, each way
LARGEST_LEGEND = 0.22  # of the plot area that it stands in


class NoRoomError(Exception):
    """The text leaves too little room for the plot area."""


def _edges(rng: Random, plot: Plot, box: Box, tick: float) -> list[Edge]:
    spec, pen = plot.spec, plot.tick_pen
    gap = pen.size * rng.uniform(0.2, 0.75) + tick * (spec.tick_side in ("out", "cross"))
    x = Edge("left" if spec.horizontal else "bottom", plot.x, pen, gap, downwards=spec.horizontal)
    x.labelled = spec.category_labels or plot.x.kind != "category"
    x.flush = spec.horizontal and rng.random() < (0.7 if spec.genre == "forest" else 0.1)
    y = Edge("bottom" if spec.horizontal else "left", plot.y, pen, gap, labelled=spec.value_axis)
    edges = [y, x] if spec.horizontal else [x, y]
    edges[0].angle, edges[1].angle = spec.tick_angle, 90 * (spec.upright_ticks and not spec.horizontal)
    for side, wanted in (("right", spec.right_axis), ("top", spec.top_axis)):
        if wanted and not spec.horizontal:
            tint = replace(pen, color=plot.traces[-1].look.color) if side == "right" and rng.random() < 0.4 else pen
            edges.append(Edge(side, scales.linear_scale(rng, rng.randint(4, 8), spec.padding), tint, gap))
    for edge in edges:
        length, depth = (box.width, box.height) if edge.flat else (box.height, box.width)
        edge.fit(rng, length * 0.72, depth * 0.27)
    return edges


def _axis_names(rng: Random, plot: Plot, box: Box, edges: list[Edge]) -> dict[str, str]:
    """The label on each side."""
    room = (box.height, box.width) if plot.spec.horizontal else (box.width, box.height)
    plot.x_label, plot.y_label = (
        plot.label_pen.wrap(text, length * 0.8, 2)
        for text, length in zip((plot.x_label, plot.y_label), room, strict=True)
    )
    flat, upright = (plot.y_label, plot.x_label) if plot.spec.horizontal else (plot.x_label, plot.y_label)
    opposite = [plot.spec.labels_opposite and len(edges) == 2 and rng.random() < 0.7 for _ in "xy"]
    names = {"top" if opposite[0] else "bottom": flat, "right" if opposite[1] else "left": upright}
    return names | {edge.side: plot.label_pen.wrap(words.axis_label(rng), min(room) * 0.7, 1) for edge in edges[2:]}


def _draw_inset(canvas: Canvas, rng: Random, plot: Plot, area: Box) -> None:
    """A picture or a small chart where there is room. A chart's text and marks are labelled, but it has no truth."""
    size = np.array([area.width, area.height]) * rng.uniform(0.36, 0.5) * (0.6 if plot.spec.inset == "picture" else 1)
    corner = emptiest_corner(canvas, rng, area, size, 12)
    box = Box(*corner, *(corner + size))
    if hidden_by(canvas, box):
        return
    if plot.spec.inset == "picture":
        with canvas.labelled("note"):
            draw_picture(canvas, rng, box)
        return
    spec = replace(
        plot.spec, inset="none", title=False, notes=0, legend="none", series=1, tick_count=4, right_axis=False,
        top_axis=False, values=False, genre="spectrum" if plot.spec.genre == "spectrum" else "plain", table=False,
        strip=False, letter=False, marker_size=max(4.5, plot.spec.marker_size * 0.7),
    )  # fmt: skip
    small = random_plot(rng, spec, spec.area**0.5 * 0.7, None)
    canvas.rectangle(box, spec.plot_color)
    with suppress(NoRoomError):
        draw_plot(canvas, rng, small, box)
        del canvas.labels.areas[-1], canvas.labels.charts[-1]


def _draw_zero(canvas: Canvas, rng: Random, plot: Plot, area: Box, edges: list[Edge]) -> None:
    """A line at y = 0, which may be the x axis itself."""
    ends = plot.pixels(area, np.array([[0, plot.y.position(0)], [1, plot.y.position(0)]]))
    with canvas.labelled("rule"):
        canvas.lines([ends], plot.tick_pen.color, plot.spec.frame_width)
    if plot.spec.through_origin:
        edges[1].across = area.left + plot.x.position(0) * area.width
    if plot.spec.through_origin or (plot.spec.frame != "box" and not plot.spec.horizontal and rng.random() < 0.5):
        edges[0].across = ends[0, 1]


def draw_plot(
    canvas: Canvas, rng: Random, plot: Plot, box: Box, area: Box | None = None, bare: Sequence[str] = ()
) -> None:
    """The plot area is what the text leaves of `box`, unless it is given. The `bare` sides get no tick labels."""
    spec, em = plot.spec, plot.tick_pen.size
    tick, space = rng.uniform(3, 8), em * rng.choice([0.2, 0.4, 0.6, 0.9, 1.4])
    if plot.legend == "direct" and spec.kind == "bar" and not (spec.horizontal and spec.stacked and spec.series < 4):
        plot.legend = "top"
    edges = _edges(rng, plot, box, tick)
    for edge in edges:
        edge.labels = [] if edge.side in bare else edge.labels
    names, legend = _axis_names(rng, plot, box, edges), Legend(rng, plot, box.width * 0.85)
    at_end = plot.legend == "direct" and spec.kind != "bar" and rng.random() < 0.4
    title = plot.title_pen.wrap(plot.title, box.width * 0.8)
    plot.title = title
    subtitle = (
        plot.legend_pen.wrap(words.phrase(rng, 3, 16), box.width * 0.8) if plot.title and rng.random() < 0.15 else ""
    )

    # How far out from each side of the plot area the next thing goes.
    reach = {
        "left": 0.0,
        "bottom": 0.0,
        "top": em * (0.3 + 1.2 * bool(edges[1].scale.multiplier)),
        "right": em * rng.uniform(0.3, 2),
    }
    reach |= {edge.side: edge.depth for edge in edges}
    groups_reach = reach["bottom"]
    reach["bottom"] += groups_depth(plot)
    reach["top"] += 1.7 * em * spec.strip
    if plot.legend == "direct":
        reach["right"] += at_end * legend.size[0]
        reach["top"] += em * (spec.kind == "bar")
    name_reach = {side: reach[side] * (side != "right" or len(edges) > 2) + space for side in names}
    for side, name in names.items():
        reach[side] = max(reach[side], (name_reach[side] + plot.label_pen.measure(name)[1]) * bool(name))
    table_side = "right" if spec.horizontal else "bottom"
    table_reach = reach[table_side]
    reach[table_side] += table_depth(plot)
    legend_reach = reach.get(plot.legend, 0) + space
    if plot.legend in reach:
        reach[plot.legend] = legend_reach + legend.size[int(plot.legend != "right")]
    subtitle_reach = reach["top"] + space
    title_reach = subtitle_reach + plot.legend_pen.measure(subtitle)[1] * 1.3
    if plot.title:
        reach["top"] = title_reach + plot.title_pen.measure(plot.title)[1]
    area = area or Box(
        box.left + reach["left"], box.top + reach["top"], box.right - reach["right"], box.bottom - reach["bottom"]
    )
    if min(area.width / box.width, area.height / box.height) < SMALLEST_AREA:
        raise NoRoomError
    if (
        spec.content == "chart"
        and plot.legend == "inside"
        and legend.size.prod() > LARGEST_LEGEND * area.width * area.height
    ):
        raise NoRoomError
    area = Box(*(np.floor(area) + 0.5))
    canvas.labels.areas.append(area.quad)
    for edge in edges:
        edge.thin(area.width if edge.flat else area.height)

    draw_background(canvas, rng, plot, area, edges)
    annotations.draw_underlay(canvas, rng, plot, area)
    if plot.y.kind == "linear" and plot.y.low < 0 < plot.y.high and (spec.axis_at_zero or spec.through_origin):
        _draw_zero(canvas, rng, plot, area, edges)
    if spec.kind == "bar":
        draw_series(canvas, rng, plot, area)
        if rng.random() < 0.1:
            draw_grid(canvas, rng, plot, area, edges)
    with canvas.labelled("rule"):
        draw_frame(canvas, rng, plot, area, edges, tick)
    if spec.kind != "bar":
        draw_series(canvas, rng, plot, area)
    for edge in edges:
        edge.draw_labels(canvas, rng, area)
    draw_groups(canvas, rng, plot, area, groups_reach)
    if spec.table:
        draw_table(canvas, rng, plot, area, table_reach)
    if spec.strip and len(edges) == 2:
        draw_strip(canvas, rng, plot, area)
    ends = (((area.right, area.bottom + edges[0].depth), (1, 0)), ((area.left, area.top - 2), (0, 1)))
    for edge, (at, anchor) in zip(edges, ends, strict=False):
        canvas.text(edge.scale.multiplier * edge.labelled, at, plot.tick_pen, Role.MULTIPLIER, anchor)
    _draw_names(canvas, rng, plot, area, names, name_reach)

    left = rng.choice([area.left, box.left]) if spec.title_align == 0 else area.left
    across = left + spec.title_align * (area.right - left)
    canvas.text(title, (across, area.top - title_reach), plot.title_pen, Role.TITLE, (spec.title_align, 1))
    canvas.text(subtitle, (across, area.top - subtitle_reach), plot.legend_pen, Role.OTHER, (spec.title_align, 1))
    if plot.legend == "direct":
        draw_direct_labels(canvas, rng, plot, area, at_end)
    elif plot.legend == "inside":
        legend.draw(canvas, emptiest_corner(canvas, rng, area, legend.size, rng.choice([2, 16, 16, 16])))
    elif plot.legend != "none":
        x, y = np.array([area.left, area.top]) + rng.choice([0, 0.5, 0.5, rng.random()]) * (
            (area.width, area.height) - legend.size
        )
        x = min(x, box.right - legend.size[0])
        corners = {
            "right": (area.right + legend_reach, y),
            "top": (x, area.top - legend_reach - legend.size[1]),
            "bottom": (x, area.bottom + legend_reach),
        }
        legend.draw(canvas, np.array(corners[plot.legend]))
    if spec.inset != "none":
        _draw_inset(canvas, rng, plot, area)
    if spec.letter and spec.content == "chart":
        annotations.draw_letter(canvas, rng, plot, area, box)
    annotations.draw_notes(canvas, rng, plot, area)
    canvas.labels.charts.append(plot.truth())


def _draw_names(
    canvas: Canvas, rng: Random, plot: Plot, area: Box, names: dict[str, str], reach: dict[str, float]
) -> None:
    x, y = area.centre + (area.width * 0.3 * (rng.random() < 0.06), 0)
    for side, name in names.items():
        edge = getattr(area, side) + reach[side] * (1 if side in ("bottom", "right") else -1)
        if side in ("top", "bottom"):
            canvas.text(name, (x, edge), plot.label_pen, Role.X_LABEL, (0.5, side == "top"))
        else:
            angle = -90 if side == "right" and rng.random() < 0.3 else 90
            canvas.text(name, (edge, y), plot.label_pen, Role.Y_LABEL, (0.5, side == "left" or angle < 0), angle)
