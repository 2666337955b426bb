"""The reader's view of the place that a person points at."""

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.networks import Models
from vizextract.reading.layout.detect import find_panels
from vizextract.reading.scene.prior import Prior
from vizextract.reading.scene.view import View, look_at

BEYOND = 0.03  # of the plot area: how far it is widened past a click that lies outside it


def view_of(image: Array, area: Box, places: Array, models: Models) -> View:
    """The view of a plot area, widened to hold some (n, 2) places.

    A chart that is digitised by hand has the whole image as its area, so there the panel under the places is taken.
    """
    whole = Box(0, 0, *image.shape[1::-1])
    if area == whole:
        panels = [panel for panel in find_panels(image, models) if panel.area.contains(places).all()]
        area = panels[0].area if panels else whole
    if not area.contains(places).all():
        area = area.joined(Box.around(places).grown(BEYOND * max(area.width, area.height))).clipped(whole)
    [panel] = find_panels(image, models, [area])
    return look_at(image, panel, Prior(), models)


def gaps(colors: Array, color: Array) -> Array:
    """How far some (..., 3) colours are from one, in RGB levels."""
    return np.asarray(np.linalg.norm(colors.astype(np.float32) - color, axis=-1))
