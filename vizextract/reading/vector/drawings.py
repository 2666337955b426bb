"""A figure that was read from its objects, as the panels and drawings that the shared stages work on."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.inputs.picture import Picture
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import LegendEntry, Panel
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.prior import Prior
from vizextract.reading.scene.view import View
from vizextract.reading.vector.figure import Figure, nearest_plot
from vizextract.reading.vector.ledger import ledger_doubts, unexplained
from vizextract.reading.vector.legends import Entry
from vizextract.reading.vector.pieces import is_white, unowned
from vizextract.reading.vector.plot import Plot
from vizextract.reading.vector.rulers import axis_of, pointer
from vizextract.reading.vector.titles import leftover_role
from vizextract.reading.vector.words import Word

NEAR = 4.0  # ems from a plot area to text that may be a panel's letter or a multiplier
PICTURED = 0.15  # of a plot area: bitmaps that cover more hold its data
FEWEST_STRAY_POINTS = 20
LEFT_OVER = 0.08  # of a figure: what covers more outside all plot areas may be a chart of another kind


def tick_points(plot: Plot, axis: int) -> tuple[Array, list[float]]:
    """Where the labels along one axis of the picture point, and those of the places that a line marks."""
    points, exact = [], []
    for side, ruler in plot.frame.rulers.items():
        for label, place in zip(ruler.labels, plot.ticks[side], strict=True) if axis_of(side) == axis else ():
            exact += [] if place is None else [place]
            if place is not None or label.level or label.upright:
                points.append((pointer(label, axis) if place is None else place, ruler.level)[:: -1 if axis else 1])
    return np.reshape(points, (-1, 2)), exact


def entries_of(plot: Plot, figure: Figure) -> list[Entry]:
    """Those that its series have, and those of its own legends that no series anywhere has."""
    used, anywhere = {figure.named.get(one) for one in plot.found}, set(figure.named.values())
    return [
        entry
        for legend in figure.legends
        for entry in legend
        if entry in used
        or (
            entry not in anywhere
            and nearest_plot(legend[0].box, figure.plots) is plot
            and (len(legend) > 1 or plot.area.contains(entry.box.centre) and not entry.pen)
        )
    ]


def words_of(plot: Plot, figure: Figure) -> list[Word]:
    own = {*plot.frame.labels, *figure.titles[figure.plots.index(plot)]}
    others = {word for other in figure.plots for word in other.frame.labels}.union(*figure.titles)
    for word in (word for word in figure.words if word not in others and word.role is not Role.LEGEND):
        if (word.role is not None or word.box.gap(plot.area) < NEAR * word.em) and nearest_plot(
            word.box, figure.plots
        ) is plot:
            word.role = leftover_role(word, plot.frame) if word.role is None else word.role
            own.add(word)
    return [word for word in figure.words if word in own]


def _panel(plot: Plot, figure: Figure, entries: list[Entry], shown: Box) -> Panel:
    legend = tuple(LegendEntry(entry.box, tuple(word.line() for word in entry.words)) for entry in entries)
    strays = [word for word in figure.words if word.role in (None, Role.OTHER) and word.upright]  # a neighbour's labels
    texts = tuple(word.line() for word in words_of(plot, figure) if word not in strays)
    near = [entry for entry in legend if nearest_plot(entry.swatch, figure.plots) is plot]
    texts += tuple(line for entry in near for line in entry.text)
    corners = [
        plot.area.quad,
        *(text.quad for text in texts if text.role != Role.OTHER),
        *(one.swatch.quad for one in near),
    ]
    (x_ticks, x_exact), (y_ticks, y_exact) = tick_points(plot, 0), tick_points(plot, 1)
    box = Box.around(np.vstack(corners)).clipped(shown)
    return Panel(
        plot.area,
        box,
        texts,
        x_ticks,
        y_ticks,
        legend,
        np.zeros((2, 1, 1)),
        plot.area,
        exact=frozenset(x_exact + y_exact),
    )


def _view(picture: Picture, panel: Panel) -> View:
    """The picture itself, which no network has looked at."""
    none, image = np.zeros((0, 0, 0), np.float32), picture.image
    return View(image, image, np.full(3, 255.0), none, np.zeros(2), np.ones(2), none, none, none, panel, Prior())


def _covered(area: Box, boxes: list[Box]) -> float:
    parts = [box.clipped(area) for box in boxes]
    return sum(max(part.width, 0) * max(part.height, 0) for part in parts) / (area.width * area.height)


def is_settled(plot: Plot, picture: Picture) -> bool:
    """Whether its objects tell what it shows. They do not where its data is a bitmap, or is mostly unexplained."""
    data = sum(len(one.pieces) + len(one.track.points) for one in plot.found if not one.track.guide)
    if not data or _covered(plot.area, list(picture.bitmaps)) > PICTURED:
        return False
    small = sum(plot.area.contains(box.centre) for box in picture.bitmaps)
    return bool(len(unexplained(plot)) + small <= max(data, 8))


def _has_stray_axes(figure: Figure, picture: Picture) -> bool:
    """Whether a long line, and curves or marks, lie outside all plot areas."""
    strays = [
        piece
        for piece in unowned(figure.pieces)
        if picture.owns(piece.box) and not (is_white(piece.style.fill) and is_white(piece.style.stroke))
    ]
    strays = [piece for piece in strays if all(piece.box.gap(plot.area) > plot.em for plot in figure.plots)]
    shortest = min(min(plot.area.width, plot.area.height) for plot in figure.plots) / 2
    ruled = any(piece.ruled and piece.size > shortest for piece in strays)
    return (
        ruled
        and sum(len(piece.points) for piece in strays if not piece.ruled or piece.is_rectangle) > FEWEST_STRAY_POINTS
    )


def leaves_charts(figure: Figure, picture: Picture) -> bool:
    """Whether the networks should look at the picture too, for charts that are bitmaps or have no axes."""
    if not figure.plots or not all(
        is_settled(plot, picture)
        for plot in filter(lambda plot: picture.owns(plot.area), figure.plots)
        if plot.found or unexplained(plot) or _covered(plot.area, list(picture.bitmaps))
    ):
        return True
    if _has_stray_axes(figure, picture):
        return True
    fills = [
        piece.box
        for piece in figure.pieces
        if piece.owner is None and not piece.is_rectangle and not is_white(piece.style.fill)
    ]
    outside = [
        box for box in [*picture.bitmaps, *fills] if not any(plot.area.contains(box.centre) for plot in figure.plots)
    ]
    largest = max(plot.area.width * plot.area.height for plot in figure.plots)
    shown = Box(0, 0, *picture.image.shape[1::-1])
    return _covered(shown, outside) > min(LEFT_OVER, largest / shown.width / shown.height / 3) or not any(
        plot.found for plot in figure.plots
    )


def drawing_of(plot: Plot, figure: Figure, picture: Picture) -> Drawing:
    """Its tracks are in the legend's order, then from the top down, with guides last."""
    entries, tracks = entries_of(plot, figure), []
    for one in plot.found:
        entry = entries.index(figure.named[one]) if one in figure.named else None
        tracks.append(replace(one.track, entry=entry))
    slotted = any(track.mark in ("bar", "box") for track in tracks)
    tracks.sort(
        key=lambda t: (
            t.guide,
            t.entry is None,
            t.entry or 0,
            t.mark not in ("bar", "box"),
            t.points[0, int(plot.horizontal)].round() if slotted else t.points[:, 1].mean(),
        )
    )
    panel = _panel(plot, figure, entries, Box(0, 0, *picture.image.shape[1::-1]))
    return Drawing(
        tracks,
        plot.horizontal,
        _view(picture, panel),
        {},
        ledger=tuple(
            ledger_doubts(plot, [*words_of(plot, figure), *(word for entry in entries for word in entry.words)])
        ),
    )
