"""Draws what was found over the image."""

from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vizextract.geometry import Array, Box, resized
from vizextract.inputs.fonts import font_folder
from vizextract.model.chart import Chart, Series
from vizextract.reading.layout.maps import Role

SIDE, LONGEST_SIDE = 900, 1800  # pixels: images are scaled to between these, so that thin marks stay visible
SERIES_COLORS = ("#e6194b", "#0060ff", "#00a000", "#ff8c00", "#b000d0", "#00b0b0", "#8b4513", "#ff50c0", "#707000")
GUIDE_COLOR, AREA_COLOR = "#808080", "#00c060"
ROLE_COLORS = {
    Role.TITLE: "#b000d0",
    Role.X_LABEL: "#0060ff",
    Role.Y_LABEL: "#e6194b",
    Role.X_TICK: "#00b0e0",
    Role.Y_TICK: "#ff8c00",
    Role.LEGEND: "#00a000",
    Role.DIRECT: "#00a000",
    Role.VALUE: "#ff50c0",
    Role.MULTIPLIER: "#8b4513",
}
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


def _draw_series(pen: ImageDraw.ImageDraw, series: Series, zoom: float, color: str, weight: float) -> None:
    points = series.pixels * zoom
    if series.mark.startswith("line") and len(points):
        pen.line(points.ravel().tolist(), color, round(weight * (2 if series.mark == "line" else 1)))
    for point in points if series.mark != "line" else ():
        pen.ellipse(Box(*point, *point).grown(_DOT * weight), color, "white")


def _summary(series: Series) -> str:
    kind = "guide" if series.guide else series.mark
    return f"{series.name or '(unnamed)'}: {kind}, {len(series.points) or len(series.pixels)} points, {series.relation}"


def draw_overlay(image: Array, charts: Iterable[Chart]) -> Image.Image:
    """The faded image with each chart's facets and series over it, and a key to the series below."""
    charts, zoom = list(charts), float(np.clip(max(image.shape), SIDE, LONGEST_SIDE) / max(image.shape))
    width, height = (max(1, round(side * zoom)) for side in image.shape[1::-1])
    faded = Image.fromarray(resized(image, width, height)).point(lambda level: round(255 - (255 - level) * FADE))
    row = round(_ROW * (weight := max(width, height) / SIDE))
    sheet = Image.new("RGB", (width, height + row * sum(1 + len(chart.series) for chart in charts)), "white")
    sheet.paste(faded)
    pen, key = ImageDraw.Draw(sheet), []
    for chart in charts:
        _draw_facets(pen, chart, zoom)
        key.append(
            (f"{chart.status}; x: {chart.x_axis.scale or 'unread'}, y: {chart.y_axis.scale or 'unread'}", "black")
        )
        for index, series in enumerate(chart.series):
            color = GUIDE_COLOR if series.guide else SERIES_COLORS[index % len(SERIES_COLORS)]
            _draw_series(pen, series, zoom, color, weight)
            key.append((_summary(series), color))
    font = ImageFont.truetype(font_folder() / "DejaVuSans.ttf", 0.8 * row)
    for number, (text, color) in enumerate(key):
        pen.text((4, height + number * row), "".join(filter(str.isprintable, text[:width])), color, font)
    return sheet
