"""The stages of reading an image, in order."""

from vizextract.axes.calibrate import calibrate
from vizextract.chart import Chart
from vizextract.facets.detect import find_panels
from vizextract.facets.panel import Panel
from vizextract.geometry import Array
from vizextract.networks import Models
from vizextract.series.find import find_series
from vizextract.series.naming import name_series
from vizextract.text.captions import read_captions
from vizextract.text.reader import Engine, Reader
from vizextract.values.digitise import digitise
from vizextract.verify.status import verify


def read_chart(image: Array, panel: Panel, reader: Reader, models: Models) -> Chart | None:
    drawing = find_series(image, panel, models)
    if not drawing.tracks:
        return None
    panel = drawing.view.panel
    captions = read_captions(panel, reader)
    rulers = calibrate(panel, captions, reader)
    name_series(image, panel, drawing.tracks, reader)
    chart = digitise(image, panel, captions.title, rulers, drawing, reader, models)
    return verify(chart, rulers, drawing, reader, models)


def read_charts(image: Array, models: Models, engine: Engine) -> tuple[Chart, ...]:
    reader = Reader(image, models, engine)
    charts = (read_chart(image, panel, reader, models) for panel in find_panels(image, models))
    return tuple(chart for chart in charts if chart)
