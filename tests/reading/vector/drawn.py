"""Charts drawn as vector files, and read without the networks that look at pixels."""

import io
from unittest.mock import patch

from matplotlib import rc_context
from matplotlib.figure import Figure

from vizextract import extract
from vizextract.reading import pipeline


def saved(draw, form="pdf", **settings):
    figure, file = Figure(figsize=(5, 3.6), layout="tight"), io.BytesIO()
    with rc_context(settings):
        draw(figure.subplots())
        figure.savefig(file, format=form)
    return file.getvalue()


def charts_of(content):
    with patch.object(pipeline, "find_panels", side_effect=AssertionError("it was read from its pixels")):
        return extract(content).charts


def read(draw, form="pdf", **settings):
    (chart,) = charts_of(saved(draw, form, **settings))
    return chart


def heights(series):
    return [y for _, y in series.points]
