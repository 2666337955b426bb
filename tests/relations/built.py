"""Charts made from numbers, with no image behind them."""

import numpy as np

from vizextract.geometry import Box
from vizextract.model.chart import Axis, Chart, Layout, Series
from vizextract.relations.trend import relation_of, spearman

BOX = Box(0, 0, 640, 440)


def series_of(x, y, name=None, mark="line+marker", **others):
    rho = spearman(np.arange(len(y)), np.array(y, float))
    points = tuple((a if isinstance(a, str | None) else float(a), float(b)) for a, b in zip(x, y, strict=True))
    pixels = np.column_stack([np.linspace(50, 600, len(y)), 400 - 300 * (y - np.min(y)) / (np.ptp(y) or 1)])
    facts = dict(color="#000000", relation=relation_of(rho), spearman=rho, confidence=0.99, status="verified")
    return Series(name=name, mark=mark, **facts | dict(points=points, pixels=pixels) | others)


def chart_of(*series, x="linear", labels=(None, None), status="verified"):
    axes = Axis(labels[0], x), Axis(labels[1], "linear")
    return Chart(None, *axes, series, status, (), BOX, Layout(BOX, 1.0, BOX))
