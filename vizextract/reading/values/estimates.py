"""A forest plot's column of printed estimates and intervals, which confirms what was measured."""

import re
from dataclasses import replace

import numpy as np

from vizextract.geometry import Box
from vizextract.model.chart import Chart
from vizextract.model.doubts import Doubt
from vizextract.reading.axes.scales import Scale
from vizextract.reading.axes.stored import pixel_of, scale_of
from vizextract.reading.layout.panel import Panel
from vizextract.reading.text.reader import Reader

IN_ROW = 0.6  # ems
AGREES = 0.015  # of the plot area's width
_NUMBER = re.compile(r"(?:(?<!\d)[-−–] ?)?\d+[.·]\d+")


def _printed(panel: Panel, row: float, reader: Reader) -> list[float]:
    """The estimate and the two ends of its interval, if they are printed to the right of a row."""
    lines = [
        line
        for line in panel.texts
        if line.box.left > panel.area.centre[0] and abs(line.box.centre[1] - row) < IN_ROW * line.em
    ]
    text = " ".join(reader.in_words(line).text for line in sorted(lines, key=lambda line: line.box.left))
    numbers = [float(re.sub("[−–]", "-", found).replace("·", ".").replace(" ", "")) for found in _NUMBER.findall(text)]
    triples = (numbers[start : start + 3] for start in range(len(numbers) - 2))
    return next((triple for triple in triples if triple[1] <= triple[0] <= triple[2]), [])


def with_printed_estimates(chart: Chart, panel: Panel, reader: Reader) -> Chart:
    """Printed numbers replace the measured ones where the estimate agrees, and are a doubt where it does not."""
    if not (chart.layout.horizontal and len(chart.series) == 1 and chart.status != "uncalibrated"):
        return chart
    (series,), scale = chart.series, scale_of(chart.y_axis)
    if series.mark != "scatter" or not series.y_errors or not isinstance(scale, Scale):
        return chart
    points, errors, doubts = list(series.points), list(series.y_errors), list(series.doubts)
    printed: list[float | None] = [None] * len(points)
    for index, pixel in enumerate(series.pixels):
        if not (numbers := _printed(panel, pixel[1], reader)):
            continue
        measured, printed[index] = [points[index][1], *(errors[index] or (None, None))], numbers[0]
        gaps = np.array(
            [
                np.nan if ours is None else pixel_of(ours, scale) - pixel_of(theirs, scale)
                for ours, theirs in zip(measured, numbers, strict=True)
            ]
        )
        agreeing, row = (
            abs(gaps) < AGREES * panel.area.width,
            Box(panel.area.left, pixel[1], panel.area.right, pixel[1]),
        )
        if agreeing[0] and agreeing[1:].any():
            points[index], errors[index] = (points[index][0], numbers[0]), (numbers[1], numbers[2])
        if not (agreeing | np.isnan(gaps)).all():
            clause = f"the row printed as {numbers[0]:g} [{numbers[1]:g}, {numbers[2]:g}] is drawn otherwise"
            doubts.append(Doubt("printed_value", clause, box=row.grown(4)))
    if not any(printed):
        return chart
    series = replace(series, points=tuple(points), y_errors=tuple(errors), doubts=tuple(doubts), printed=tuple(printed))
    return replace(chart, series=(series,))
