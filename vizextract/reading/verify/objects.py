"""The status of a chart that was read from a document's objects. Its marks are exact, so none is redrawn."""

from dataclasses import replace

from vizextract.model.chart import Chart
from vizextract.model.doubts import Doubt
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.text.reader import Reader
from vizextract.reading.verify.status import legend_doubts


def verify_objects(chart: Chart, drawing: Drawing, reader: Reader) -> Chart:
    """It is verified when every object has an owner, and nothing is in doubt about its axes, legend or series."""
    if chart.status == "uncalibrated":
        return chart
    doubts = (*chart.own_doubts, *legend_doubts(drawing, reader), *(drawing.ledger or ()))
    series = []
    for one in chart.series:
        if len(drawing.view.panel.legend) > 1 and one.name is None and not one.guide:
            unlisted = Doubt("not_in_legend", "the legend does not list it", box=one.extent)
            one = replace(one, doubts=(*one.doubts, unlisted))
        series.append(replace(one, status="review" if doubts or one.doubts else "verified"))
    chart = replace(chart, series=tuple(series), own_doubts=doubts)
    return replace(chart, status="review" if chart.doubts else "verified")
