"""Draws what was found over the image."""

from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vizextract.errors import InputError
from vizextract.geometry import Array, Box, resized
from vizextract.inputs.fonts import font_folder
from vizextract.model.chart import Chart, Series
from vizextract.model.doubts import Doubt
from vizextract.model.stored import FURTHEST_PIXEL
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.stored import pixel_of, scale_of
from vizextract.reading.layout.maps import Role

SIDE, LONGEST_SIDE = 900, 1800  # pixels: images are scaled to between these, so that thin marks stay visible
SERIES_COLORS = ("#e6194b", "#0060ff", "#00a000", "#ff8c00", "#b000d0", "#00b0b0", "#8b4513", "#ff50c0", "#707000")
GUIDE_COLOR, AREA_COLOR, DOUBT_COLOR = "#808080", "#00c060", "#c04000"
ROLE_COLORS = {
    Role.TITLE: "#b000d0",
    Role.X_LABEL: "#0060ff",
    Role.Y_LABEL: "#e6194b",
    Role.X_TICK: "#00b0e0",
    Role.Y_TICK: "#ff8c00",
    Role.LEGEND: "#00a000",
    Role.DIRECT: "#00a000",
    Role.VALUE: "#ff50c0",
    Role.GROUP: "#00b0e0",
    Role.Z_TICK: "#707000",
    Role.Z_LABEL: "#707000",
    Role.MULTIPLIER: "#8b4513",
}
MOST_LISTED = 8  # doubts of one chart in the key
MOST_BARS = 20  # error bars on a bare line; more are a band
FADE = 0.55  # the share of its strength that the image keeps
_ROW, _DOT = 20, 4.0  # a row of the key and the radius of a point, in pixels of an image of `SIDE`


def _draw_facets(pen: ImageDraw.ImageDraw, chart: Chart, zoom: float) -> None:
    if (panel := chart.facets) is None:  # a stored chart
        pen.polygon((chart.layout.area.quad * zoom).ravel().tolist(), outline=AREA_COLOR)
        return
    outlines = [
        (panel.area.quad, AREA_COLOR),
        *((entry.swatch.quad, ROLE_COLORS[Role.LEGEND]) for entry in panel.legend),
    ]
    for quad, color in outlines + [(text.quad, ROLE_COLORS.get(text.role, "#c0c0c0")) for text in panel.texts]:
        pen.polygon((quad * zoom).ravel().tolist(), outline=color)
    for ticks, reach, role in ((panel.x_ticks, (0, 6), Role.X_TICK), (panel.y_ticks, (6, 0), Role.Y_TICK)):
        for tick in ticks[panel.box.contains(ticks)] * zoom:
            pen.line([*(tick - reach), *(tick + reach)], ROLE_COLORS[role], 2)


def _placed(
    chart: Chart, series: Series, name: str, rows: Sequence[Sequence[float | None] | None] | None
) -> list[Array]:
    """For each point, the (n, 2) places of some values along its x or y axis. Those without a place are left out."""
    along = int((name == "y") != chart.layout.horizontal)
    try:
        scale = scale_of(chart.axis_of(series) if name == "y" else chart.x_axis_of(series))
    except InputError:  # a stored chart whose ticks make no scale
        return []
    if not isinstance(scale, Scale):
        return []
    placed = []
    for pixel, values in zip(series.pixels, rows or (), strict=False):
        places = np.tile(pixel, (len(values or ()), 1))
        places[:, along] = [pixel_of(value, scale) for value in values or ()]
        placed.append(places[(abs(places) < FURTHEST_PIXEL).all(axis=1)])
    return placed


def _censor_marks(chart: Chart, series: Series) -> Array:
    """The (n, 2) places on a survival curve of its censored times."""
    rows = _placed(chart, series, "x", [series.censored])
    x = rows[0][:, 0] if rows else np.empty(0)
    return np.column_stack([x, np.interp(x, *series.pixels.T)])


class _Pen:
    """Draws in one colour, at places in the chart's picture."""

    def __init__(self, draw: ImageDraw.ImageDraw, zoom: float, weight: float, color: str) -> None:
        self.draw, self.zoom, self.weight, self.color = draw, zoom, weight, color

    def line(self, points: Array, width: float = 1.0) -> None:
        self.draw.line((points * self.zoom).ravel().tolist(), self.color, max(1, round(width * self.weight)))

    def dashes(self, points: Array, along: int, reach: float = _DOT) -> None:
        """A short stroke through each point, along one axis of the picture."""
        step = np.eye(2)[along] * reach * self.weight / self.zoom
        for point in points:
            self.line(np.array([point - step, point + step]), 2)

    def dots(self, points: Array, radius: float = _DOT, hollow: bool = False) -> None:
        for point in points * self.zoom:
            box = Box(*point, *point).grown(radius * self.weight)
            self.draw.ellipse(box, None if hollow else self.color, self.color if hollow else "white")


def _draw_spread(pen: _Pen, chart: Chart, series: Series) -> None:
    """Error bars or a band, boxes, outliers and single observations."""
    across = int(chart.layout.horizontal)
    for name, rows, cap in (
        ("y", series.y_errors, across),
        ("x", series.x_errors, 1 - across),
        ("y", series.boxes, across),
    ):
        placed = _placed(chart, series, name, rows)
        if series.mark == "line" and len(placed) > MOST_BARS and all(len(ends) == 2 for ends in placed):
            for edge in np.array(placed).swapaxes(0, 1):
                pen.line(edge)
            continue
        for point, ends in zip(series.pixels, placed, strict=False):
            pen.line(np.vstack([ends, point]))
            pen.dashes(ends, cap)
    for places in _placed(chart, series, "y", series.outliers):
        pen.dots(places, hollow=True)
    for places in _placed(chart, series, "y", series.samples):
        pen.dots(places, _DOT / 2)


def _draw_series(pen: _Pen, chart: Chart, series: Series) -> None:
    points = series.pixels
    if not len(points):
        return
    if series.mark in ("line", "line+marker", "area"):
        pen.line(points, 1 if series.mark == "line+marker" else 2)
    if series.bases is not None and series.mark == "area":
        pen.line(series.bases)
    elif series.bases is not None:
        pen.dashes(series.bases, int(chart.layout.horizontal), _DOT / 2)
    _draw_spread(pen, chart, series)
    if series.censored:
        pen.dashes(_censor_marks(chart, series), 1, 1.5 * _DOT)
    pen.dots(points[[index for index in series.pooled or () if 0 <= index < len(points)]], 2 * _DOT, hollow=True)
    if series.mark not in ("line", "area"):
        pen.dots(points, _DOT / 2 if series.mark == "cell" else _DOT)


def _draw_doubts(pen: _Pen, doubts: Iterable[tuple[int, Doubt]], font: ImageFont.FreeTypeFont) -> None:
    """A frame round each place in doubt, with the numbers of its doubts in the key."""
    numbers: dict[Box, list[int]] = {}
    for number, doubt in doubts:
        if doubt.box and max(map(abs, doubt.box)) < FURTHEST_PIXEL:
            numbers.setdefault(doubt.box, []).append(number)
    for box, own in numbers.items():
        corners = box.grown(_DOT * pen.weight / pen.zoom).quad
        pen.line(np.vstack([corners, corners[:1]]), 2)
        corner = (corners[0] * pen.zoom + 3 * pen.weight).clip(0).tolist()
        pen.draw.text(corner, ",".join(map(str, own)), pen.color, font, stroke_width=2, stroke_fill="white")


def _summary(series: Series) -> str:
    kind = "guide" if series.guide else series.mark
    return f"{series.name or '(unnamed)'}: {kind}, {len(series.points) or len(series.pixels)} points, {series.relation}"


def _color(index: int, series: Series) -> str:
    return GUIDE_COLOR if series.guide else SERIES_COLORS[index % len(SERIES_COLORS)]


def _key(chart: Chart, doubts: list[tuple[int, Doubt]]) -> list[tuple[str, str]]:
    """The rows of text about a chart, with their colours."""
    rows = [(f"{chart.status}; x: {chart.x_axis.scale or 'unread'}, y: {chart.y_axis.scale or 'unread'}", "black")]
    rows += [(_summary(series), _color(index, series)) for index, series in enumerate(chart.series)]
    rows += [(f"{number}. {doubt.message}", DOUBT_COLOR) for number, doubt in doubts[:MOST_LISTED]]
    if len(doubts) > MOST_LISTED:
        rows.append((f"and {len(doubts) - MOST_LISTED} more doubts", DOUBT_COLOR))
    return rows


def draw_overlay(image: Array, charts: Iterable[Chart]) -> Image.Image:
    """The faded image with each chart's facets, series and doubts over it, and a key to those below."""
    charts, zoom = list(charts), float(np.clip(max(image.shape), SIDE, LONGEST_SIDE) / max(image.shape))
    width, height = (max(1, round(side * zoom)) for side in image.shape[1::-1])
    faded = Image.fromarray(resized(image, width, height)).point(lambda level: round(255 - (255 - level) * FADE))
    row, numbers = round(_ROW * (weight := max(width, height) / SIDE)), count(1)
    font = ImageFont.truetype(font_folder() / "DejaVuSans.ttf", 0.7 * row)
    draw, key = ImageDraw.Draw(faded), []
    for chart in charts:
        _draw_facets(draw, chart, zoom)
        for index, series in enumerate(chart.series):
            _draw_series(_Pen(draw, zoom, weight, _color(index, series)), chart, series)
        doubts = [(next(numbers), doubt) for doubt in chart.doubts]
        _draw_doubts(_Pen(draw, zoom, weight, DOUBT_COLOR), doubts, font)
        key += _key(chart, doubts)
    sheet = Image.new("RGB", (width, height + row * len(key)), "white")
    sheet.paste(faded)
    for number, (text, color) in enumerate(key):
        ImageDraw.Draw(sheet).text(
            (4, height + number * row), "".join(filter(str.isprintable, text[:width])), color, font
        )
    return sheet
