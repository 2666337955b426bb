"""The parts of a figure that the network takes for something other than an ordinary plot area."""

from typing import NamedTuple

import numpy as np

from vizextract.geometry import Array, Box, regions
from vizextract.networks import sigmoid
from vizextract.reading.layout import maps

SMALLEST = 12  # cells of the coarse output
SURE = 0.75  # the mean chance over a region
CELL = 4  # pixels of the network's input


class Region(NamedTuple):
    """`kind` is one of `maps.REGION_KINDS`."""

    kind: str
    box: Box


def regions_of(coarse: Array, zoom: Array) -> list[Region]:
    """Those that it is sure of. A network that was trained without regions has no maps of them, and gives none."""
    found, plain = [], sigmoid(coarse[maps.AREA])
    for kind, chances in zip(maps.REGION_KINDS, sigmoid(coarse[maps.REGIONS]), strict=False):
        for cells in regions(chances > 0.5):
            rival = 0 if kind in ("heat map", "colour bar") else plain[cells].mean()
            if len(cells[0]) >= SMALLEST and chances[cells].mean() > max(SURE, rival):
                box = Box.around(np.column_stack(cells[::-1]) + 0.5).grown(0.5)
                found.append(Region(kind, Box.around(box.quad * CELL * zoom)))
    return found
