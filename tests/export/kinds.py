"""A chart of each further kind, built as `built.py` builds the plain ones."""

from dataclasses import replace

import numpy as np
from export.built import BARS, BOXES, FEET, KINDS, LOG_Y, PIXELS, POINTS, TIPS, X, Y, chart, series

from vizextract import Axis

Z = Axis("Heat (°C)", "linear", "°C")
ROWS = Axis("City", "category", ticks=((125.0, "Oslo"), (275.0, "2020")))
SHARE = Axis("Survival", "linear", None, 1 / 300, ((50.0, 1.0), (350.0, 0.0)))
RELATIVE = replace(SHARE, label="Intensity (a.u.)", scale="relative")
SAMPLES = ((8.0, 10.0, 12.0), (17.0, 19.0, 21.0, 23.0), (30.0,))
STEPS = ((0.0, 1.0), (2.0, 1.0), (2.0, 0.75), (6.0, 0.75), (6.0, 0.375), (9.0, 0.375))


def drawn(points, top=60.0, **more):
    """A series with the pixels that its points have on `X`, and on a y axis from 0 to `top`."""
    return series(tuple(points), [(100 + 40 * x, 350 - 300 * y / top) for x, y in points], **more)


def spectrum(name, centre, offset, count=201):
    x = np.linspace(0, 10, count)
    y = offset + 0.4 * np.exp(-(((x - centre) / 0.2) ** 2))
    return drawn(list(zip(x.round(9).tolist(), y.round(6).tolist(), strict=True)), 1.0, mark="line", name=name)


def cells(xs, ys, **more):
    points = tuple((x, y) for y in ys for x in xs)
    pixels = [(200 + 100 * column, 125 + 150 * row) for row in range(len(ys)) for column in range(len(xs))]
    return series(points, pixels, "cell", None, z=tuple(map(float, range(1, len(points)))) + (None,), **more)


STUDIES = (("Oak", 10.0), (None, 100.0), ("007", 31.6))
MORE_CHARTS = {
    "bars with a line": chart(
        series(BARS, TIPS, "bar", bases=FEET), series(STUDIES, TIPS, "line", "B", axis="y2"), x=KINDS, y2_axis=LOG_Y
    ),
    "stacked areas": chart(
        series(mark="area"), series(tuple((x, 5.0) for x, _ in POINTS), np.array(PIXELS) - (0, 25), "area", "Top")
    ),
    "spectra": chart(spectrum("Fresh", 3, 0.05), spectrum("Aged", 7, 0.55, 161), y=RELATIVE),
    "forest": chart(
        series(STUDIES, TIPS, "scatter", y_errors=((5.0, 20.0), (50.0, 200.0), (20.0, 50.0)), pooled=(2,)),
        x=KINDS,
        y=LOG_Y,
    ),
    "observations": chart(series(BARS, TIPS, "bar", None, samples=SAMPLES), x=KINDS),
    "outliers": chart(series(BARS, TIPS, "box", boxes=BOXES, outliers=((40.0, 45.0), (), (1.0,))), x=KINDS),
    "survival": chart(drawn(STEPS, 1.0, mark="line", censored=(4.0, 9.0), at_risk=((0.0, 4), (5.0, 2))), y=SHARE),
    "band": chart(drawn(STEPS, mark="line", y_errors=tuple((y - 0.25, y + 0.25) for _, y in STEPS))),
    "pie": chart(
        series((("Rent", 50.0), ("Food", 30.0), (None, 20.0)), [(400, 200), (250, 280), (250, 120)], "pie", None),
        x=Axis(None, "category"),
        y=Axis(None, "linear", "%"),
    ),
    "heat map": chart(cells(["Oak", None, None], ["Oslo", "2020"]), x=KINDS, y=ROWS, z_axis=Z),
    "smooth map": chart(cells([2.5, 5.0, 7.5], [45.0, 15.0]), z_axis=replace(Z, scale="log")),
    "coloured markers": chart(series(mark="scatter", z=(1.0, None, 3.0)), z_axis=Z),
    "more axes": chart(
        series(),
        series(name="B", axis="y2"),
        series(name="C", axis="y3"),
        series(((10.0, 10.0), (40.0, 20.0), (90.0, 50.0)), name="D", x_axis="x2"),
        y2_axis=LOG_Y,
        y3_axis=replace(Y, label="Depth (m)", unit="m"),
        x2_axis=replace(X, label="Distance (km)", unit="km", ticks=((100.0, 0.0), (500.0, 100.0))),
    ),
}
