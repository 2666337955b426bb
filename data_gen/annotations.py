"""Draws what is in a plot but is not data: notes, arrows, rings, reference lines, shading and significance."""

from dataclasses import replace
from random import Random

import numpy as np

from data_gen import words
from data_gen.arrows import draw_arrow
from data_gen.canvas import Canvas
from data_gen.labels import Ink
from data_gen.legends import emptiest_corner, hidden_by
from data_gen.plot import Plot
from data_gen.traces import Trace
from vizextract.geometry import Array, Box, circle
from vizextract.reading.layout.maps import Role


def _reference_line(canvas: Canvas, rng: Random, plot: Plot, area: Box, upright: bool) -> None:
    at, dashes = rng.uniform(0.1, 0.9), rng.choice([(), (4, 3), (4, 3), (1, 2), (6, 2, 1, 2)])
    ends = plot.pixels(area, np.array([[at, 0], [at, 1]] if upright else [[0, at], [1, at]]))
    color = rng.choice([plot.tick_pen.color] * 2 + ["grey"] * 2 + ["r", "tab:blue"] * bool(dashes))
    if rng.random() < 0.25 and plot.spec.genre != "forest":
        shade = Box.around(np.vstack([ends, ends + rng.uniform(15, 120)])).clipped(area)
        tint = rng.choice(["grey", "grey", "tab:blue", "orange", "g", "r", "y"])
        canvas.rectangle(shade, (tint, rng.uniform(0.07, 0.35)))
        canvas.labels.inks.append(Ink("note", shade.quad[None, [0, 1, 2, 3, 0]]))
        return
    with canvas.labelled("note"):
        canvas.lines([ends], color, rng.uniform(0.6, rng.choice([1.6, 1.6, 2.6])), dashes)
    if rng.random() < 0.35 and not upright and plot.spec.genre != "forest":
        canvas.text(words.phrase(rng, 1, 2), ends[1] - 3, replace(plot.legend_pen, color=color), Role.OTHER, (1, 1))


def draw_underlay(canvas: Canvas, rng: Random, plot: Plot, area: Box) -> None:
    """Reference lines and shading."""
    spec = plot.spec
    for _ in range(sum(rng.random() < 0.3 for _ in range(spec.notes)) * (1 + (spec.genre == "spectrum"))):
        _reference_line(canvas, rng, plot, area, rng.random() < (0.9 if spec.genre == "spectrum" else 0.45))
    if spec.genre == "forest":
        _reference_line(canvas, rng, plot, area, upright=False)
    if len(plot.traces[0].points) < 25 and spec.kind != "bar" and rng.random() < 0.015:
        with canvas.labelled("note"):
            drops = [[point, (point[0], area.bottom)] for point in plot.pixels(area, plot.traces[0].points)]
            canvas.lines(drops, (plot.tick_pen.color, 0.4), 0.8)


def _draw_note(canvas: Canvas, rng: Random, plot: Plot, area: Box) -> None:
    trace = rng.choice(plot.traces)
    color = rng.choice([plot.tick_pen.color] * 3 + [trace.look.color])
    pen = replace(plot.legend_pen, size=plot.legend_pen.size * rng.uniform(0.85, 1.25), color=color)
    pen = replace(pen, font=replace(pen.font, slant=0.22)) if rng.random() < 0.15 else pen
    text = "\n".join(words.note(rng) for _ in range(rng.choice([1, 1, 1, 2, 3])))
    size, target = np.array(pen.measure(text)), plot.pixels(area, trace.points)[rng.randrange(len(trace.points))]
    pointing = rng.random() < 0.4 and plot.spec.style != "lab"
    near = Box(*(target - size - 80), *(target + size + 80)).clipped(area) if pointing else area
    corner = emptiest_corner(canvas, rng, near, size, 10)
    box = Box(*corner, *(corner + size)).grown(3)
    written = any(text.role != Role.OTHER and Box.around(text.quad).gap(box) == 0 for text in canvas.labels.texts)
    if written or size[0] > 0.7 * area.width or (hidden_by(canvas, box) and rng.random() < 0.85):
        return
    if plot.spec.boxed_notes:
        canvas.labels.inks.append(Ink("cover", box.quad[None]))
        with canvas.labelled("rule"):
            canvas.rectangle(box, plot.spec.plot_color, rng.choice([None, color]))
    canvas.text(text, corner, pen, Role.OTHER, (0, 0))
    start, width = np.clip(target, box[:2], box[2:]), rng.uniform(0.7, rng.choice([1.5, 2.4, 2.4, 5]))
    if pointing and (length := np.hypot(*(target - start))) > 20:
        end = target + (start - target) * rng.uniform(3, 12) / length
        bend = rng.choice([0, 0, 0, 0.2, -0.2])
        draw_arrow(canvas, start, end, color, width, rng.choice([1, 1, 1, 0]), bend, rng.random() < 0.7)
    elif rng.random() < 0.25:
        start = corner + size * (rng.random(), 1) + (0, 4)
        step = np.array(rng.choice([(1, 0), (-1, 0), (0, 1), (0, 1), (rng.uniform(-1, 1), rng.uniform(0.2, 1))]))
        end = np.clip(start + step * rng.uniform(20, 140), area[:2], area[2:])
        draw_arrow(canvas, start, end, color, width, rng.choice([1, 1, 2]), solid=rng.random() < 0.7)


def _point_to_axis(canvas: Canvas, rng: Random, plot: Plot, area: Box, trace: Trace, way: int) -> None:
    """An arrow towards the axis of a series, often from a ring round it."""
    reach, color = np.array([area.width * rng.uniform(0.07, 0.2), 0]), rng.choice([trace.look.color, "k"])
    start, width = emptiest_corner(canvas, rng, area, reach + (0, 12), 4) + reach * (way < 0), rng.uniform(1, 4)
    if rng.random() < 0.5:
        centre, radii = (
            plot.pixels(area, trace.points)[len(trace.points) // 2 + way * (len(trace.points) // 5)],
            (9, 22),
        )
        ring, width = centre + circle(24) * radii * rng.uniform(0.8, 1.6), min(width, 2)
        with canvas.labelled("note"):
            canvas.polygon(ring, None, color, width)
        start = ring[rng.choice([6, 18])]
    draw_arrow(canvas, start, start + way * reach, color, width)


def _name_points(canvas: Canvas, rng: Random, plot: Plot, area: Box) -> None:
    """Words at the markers of a scatter plot, or at the peaks of a spectrum."""
    points, pen, angle = plot.pixels(area, plot.traces[-1].points), plot.legend_pen, rng.choice([0, 0, 90])
    if plot.spec.genre != "spectrum":
        for point in points:
            text = rng.choice([str(rng.randint(1, 40)), words.phrase(rng, 1, 1)])
            canvas.text(text, point + (plot.spec.marker_size * 0.7, 0), pen, Role.OTHER, (0, 0.7))
        return
    form, leader = rng.choice(["{}", "({})", ""]), rng.choice([0, 0, 0, 18])
    for part in np.array_split(points, rng.randint(2, 7)):
        if 2 < (top := int(part[:, 1].argmin())) < len(part) - 3:
            text = form.format(rng.randint(100, 999)) or rng.choice([*words.FORMULAS, "*", "*", "♦", "▼", "•"])
            at = part[top] - (0, 4 + leader)
            canvas.text(text, at, pen, Role.OTHER, (0, 0.5) if angle else (0.5, 1), angle)
            if leader:
                draw_arrow(canvas, at, part[top] - (0, 3), pen.color, 1, rng.randrange(2))


def _tops(plot: Plot, area: Box) -> Array:
    """The highest ink over each bar, box or point, from left to right."""
    tops = []
    for trace in plot.traces[-1:] if plot.spec.stacked else plot.traces:
        x, y = trace.points.T
        y = trace.fives[:, 4] if trace.fives is not None else y if trace.errors is None else y + trace.errors[:, 1]
        y = y if trace.samples is None else np.maximum(y, np.max(trace.samples, axis=1))
        tops.append(plot.pixels(area, np.column_stack([x, y if trace.base is None else np.maximum(y, trace.base)])))
    points = np.vstack(tops)
    return np.asarray(points[np.argsort(points[:, 0])])


def _draw_brackets(canvas: Canvas, rng: Random, plot: Plot, area: Box, tops: Array) -> None:
    pen, drop, width = plot.legend_pen, rng.choice([0, 0, 4, 7, 12]), rng.uniform(0.7, 2.2)
    ends, ceiling = rng.choice(["drops"] * 4 + ["caps", "arrows", "long", "knobs"]), np.inf
    for _ in range(rng.randint(1, 4)):
        first, last = sorted(rng.sample(range(len(tops)), 2))
        level = min(ceiling, tops[first : last + 1, 1].min() - drop - rng.uniform(6, 25))
        if level < area.top - pen.size:
            return
        left, right = np.array([(tops[first, 0], level), (tops[last, 0], level)])
        feet = [tops[first] - (0, 6), tops[last] - (0, 6)] if ends == "long" else [left + (0, drop), right + (0, drop)]
        feet = [left, right] if ends == "knobs" else feet
        with canvas.labelled("note"):
            if ends == "arrows":
                draw_arrow(canvas, left, right, pen.color, width, 2)
            else:
                canvas.lines([[feet[0], left, right, feet[1]]], pen.color, width)
            for side in (left, right) if ends == "knobs" else ():
                canvas.polygon(side + circle(4 if drop else 12) * (2 + 1.5 * width), pen.color)
            if ends == "caps":
                canvas.lines([[side, side - (0, drop)] for side in (left, right)], pen.color, width)
        sign = rng.choice(["*", "**", "***", "ns", "p < 0.05", f"P = {rng.random() / 9:.3f}", "#"])
        canvas.text(sign, (left + right) / 2 + (0, 0.3 * pen.size * ("*" in sign)), pen, Role.OTHER, (0.5, 1))
        ceiling = level - drop - pen.size * 1.2


def _draw_significance(canvas: Canvas, rng: Random, plot: Plot, area: Box) -> None:
    tops = _tops(plot, area)
    if plot.spec.significance == "brackets" and len(tops) > 1:
        _draw_brackets(canvas, rng, plot, area, tops)
        return
    signs = ["*", "**", "***", "", "", "†", "#", "ns"]
    if plot.spec.significance == "letters":
        signs = rng.choice([["a", "b", "ab", "c", "bc", "d", "e"], ["A", "B", "AB", "C"], ["Aa", "Bb", "Ab", "a", "b"]])
    pen = replace(plot.legend_pen, size=min(plot.legend_pen.size, area.width / len(tops) * 0.9))
    gap, row = rng.uniform(-1, 9), rng.choice([None] * 8 + [area.top + 1.4 * pen.size, area.bottom - 4])
    for x, y in tops:
        sign = rng.choice(signs)
        canvas.text(sign, (x, row or y - gap + 0.3 * pen.size * ("*" in sign)), pen, Role.OTHER, (0.5, 1))


def draw_letter(canvas: Canvas, rng: Random, plot: Plot, area: Box, box: Box) -> None:
    """The letter of a panel that was cut out of its figure."""
    letter = rng.choice("abcdef")
    text = rng.choice([f"({letter})", f"({letter})", f"{letter})", letter, letter.upper(), f"({letter.upper()})"])
    pen = replace(plot.title_pen, size=plot.tick_pen.size * rng.uniform(1, 1.6))
    corners = [(area.left + 8, area.top + 4)] * 2 + [(area.right - 8 - pen.measure(text)[0], area.top + 4), box[:2]]
    canvas.text(text, rng.choice(corners), pen, Role.LETTER, (0, 0))


def draw_notes(canvas: Canvas, rng: Random, plot: Plot, area: Box) -> None:
    spec = plot.spec
    summaries = spec.boxes or spec.genre == "dots" or plot.traces[-1].errors is not None
    if spec.significance != "none" and summaries and not spec.horizontal and spec.points * spec.series <= 36:
        _draw_significance(canvas, rng, plot, area)
    for _ in range(spec.notes):
        _draw_note(canvas, rng, plot, area)
    if spec.right_axis and spec.kind != "bar" and rng.random() < 0.6:
        for trace, way in zip(plot.traces, (-1, 1), strict=False):
            _point_to_axis(canvas, rng, plot, area, trace, way)
    few_markers = spec.genre == "plain" and spec.kind == "scatter" and spec.points < 20 and spec.notes
    if rng.random() < (0.5 if spec.genre == "spectrum" else 0.15 * bool(few_markers)):
        _name_points(canvas, rng, plot, area)
