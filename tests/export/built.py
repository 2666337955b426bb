"""A chart of every kind, built without reading anything. The plot area is (100, 50) to (500, 350)."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image

from vizextract import Axis, Chart, Result, Series
from vizextract.geometry import Box
from vizextract.model.chart import Layout

WHOLE, AREA = Box(0, 0, 600, 400), Box(100, 50, 500, 350)
X = Axis("Time (s)", "linear", "s", 0.025, ((100.0, 0.0), (500.0, 10.0)))
Y = Axis("Mass (µg)", "linear", "µg", 0.2, ((50.0, 60.0), (350.0, 0.0)))
LOG_X = Axis("Dose", "log", None, 0.01, ((100.0, 0.1), (500.0, 1000.0)))
LOG_Y = Axis("Count", "log", None, 0.01, ((50.0, 1000.0), (350.0, 1.0)))
DATES = Axis("Day", "date", None, 1.0, ((100.0, "2020-01-01"), (500.0, "2021-02-04")))
KINDS = Axis("Kind", "category", ticks=((200.0, "Oak"), (300.0, None), (400.0, "007")))
POINTS, PIXELS = ((1.0, 10.0), (4.0, 20.0), (9.0, 50.0)), [(140, 300), (260, 250), (460, 100)]
BARS, TIPS = (("Oak", 10.0), (None, 20.0), ("007", 30.0)), np.array([(200, 300), (300, 250), (400, 200)], float)
FEET = TIPS * (1, 0) + (0, 350)


def series(points=POINTS, pixels=PIXELS, mark="line+marker", name="A", **more):
    status = "verified" if points else "uncalibrated"
    pixels = np.array(pixels, float).reshape(-1, 2)
    return Series(name, mark, "#1f77b4", "increasing", 1.0, 0.99, points, pixels, status, **more)


def chart(*drawn, x=X, y=Y, flat=False, skew=(0.0, 0.0), **more):
    status = "verified" if all(one.points for one in drawn) else "uncalibrated"
    return Chart("Growth", x, y, drawn, status, (), WHOLE, Layout(WHOLE, 1.0, AREA, flat, skew), **more)


def result(*charts, **more):
    Image.new("RGB", (600, 400), "white").save(file := io.BytesIO(), "PNG")
    return replace(Result("figure.png", charts, content=file.getvalue()), **more)


FLAT = {
    "x": replace(KINDS, ticks=((100.0, "Oak"), (200.0, None), (300.0, "007"))),
    "y": replace(Y, ticks=((100.0, 0.0), (500.0, 40.0))),
    "flat": True,
}
FLAT_BARS = series(BARS, [(200, 100), (300, 200), (400, 300)], "bar", y_errors=((8.0, 12.0), (None, 25.0), None))
ERRORS = series(y_errors=((8.0, 12.0), (None, 25.0), None), x_errors=((0.5, 1.5), None, (8.0, None)))
BOXES = ((2.0, 5.0, 10.0, 12.0, 18.0), (11.0, 15.0, 20.0, 26.0, 31.0), (20.0, 25.0, 30.0, 40.0, 55.0))
CHARTS = {
    "line": chart(series(), series(name=None, mark="line", guide=True)),
    "loop": chart(series((POINTS[0], POINTS[2], POINTS[1]), np.array(PIXELS)[[0, 2, 1]], "line")),
    "log": chart(series(((1.0, 10.0), (100.0, 100.0)), [(200, 250), (400, 150)], "scatter"), x=LOG_X, y=LOG_Y),
    "log bars": chart(series(((1.0, 10.0), (100.0, 100.0)), [(200, 250), (400, 150)], "bar"), x=LOG_X, y=LOG_Y),
    "date": chart(series((("2020-01-31", 10.0), ("2020-12-31", 20.0)), [(130, 300), (465, 250)]), x=DATES),
    "inverted": chart(ERRORS, y=replace(Y, ticks=((50.0, 0.0), (350.0, 60.0)))),
    "broken": chart(series(), y=replace(Y, ticks=((50.0, 60.0), (250.0, 20.0), (350.0, 10.0)))),
    "grouped": chart(
        series(BARS, TIPS - (15, 0), "bar", bases=FEET - (15, 0)),
        series(BARS, TIPS + (15, 0), "bar", "B", bases=FEET + (15, 0)),
        x=KINDS,
    ),
    "stacked": chart(
        series(tuple((x, 4.0) for x, _ in BARS), TIPS - (0, 20), "bar", "Top", bases=TIPS),
        series(BARS, TIPS, "bar", "Bottom", bases=FEET),
        x=KINDS,
    ),
    "horizontal": chart(FLAT_BARS, **FLAT),
    "horizontal numbers": chart(ERRORS, **FLAT | {"x": replace(X, ticks=((50.0, 0.0), (350.0, 10.0)))}),
    "box": chart(series(BARS, TIPS, "box", boxes=BOXES), x=KINDS),
    "two axes": chart(series(), series(name="B", axis="y2"), y2_axis=LOG_Y),
    "errors": chart(ERRORS, error_bars="SD", sample_size="6"),
    "skew": chart(ERRORS, skew=(-0.02, 0.015)),
    "skewed bars": chart(series(BARS, TIPS, "bar"), x=KINDS, skew=(-0.02, 0.015)),
    "no pixels": chart(series(pixels=[]), x=Axis("t", "linear"), y=Axis("m", "log"), reader="llm"),
    "bars without pixels": chart(
        series((*BARS, (None, 5.0)), [], "bar"), x=Axis(None, "category"), y=Axis(None, "linear"), reader="llm"
    ),
    "uncalibrated": chart(series(points=()), y=Axis(None, None, ticks=((50.0, "high"),))),
    "no series": chart(),
}
