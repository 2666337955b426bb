"""From the pixels of a figure's panels to their series."""

import re
from dataclasses import replace

import numpy as np

from vizextract.geometry import Array
from vizextract.model.hints import Hints
from vizextract.networks import Models
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.prior import Prior
from vizextract.reading.solve.looks import read_panel
from vizextract.reading.text.reader import Reader

_NUMERIC = re.compile(r"\W{0,2}\d")


def _is_worded(panel: Panel, role: Role, reader: Reader) -> bool:
    texts = [reader.readings(line)[0].text for line in panel.with_role(role)]
    return len(texts) > 1 and bool(np.mean([not _NUMERIC.match(text) for text in texts]) > 0.6)


def find_all_series(image: Array, panels: list[Panel], reader: Reader, models: Models, hints: Hints) -> list[Drawing]:
    """A drawing for each panel. One without a legend may use that of the nearest panel which has one."""
    panels = [
        replace(p, worded=(_is_worded(p, Role.X_TICK, reader), _is_worded(p, Role.Y_TICK, reader))) for p in panels
    ]
    given = Prior(hints.series, kind=hints.kind, guides=hints.guides)
    keyed = {panel: read_panel(image, panel, given, models) for panel in panels if panel.legend}
    donors = [drawing for drawing in keyed.values() if drawing.view.panel.legend]

    def prior(panel: Panel) -> Prior:
        if not donors:
            return given
        donor = min(donors, key=lambda drawing: drawing.view.panel.area.gap(panel.area))
        legend, area = donor.view.panel.legend, donor.view.panel.area
        outside = len(donors) == 1 and not area.contains(legend[0].swatch.centre)
        return replace(given, legend=legend, key=donor.key, outside=outside)

    return [keyed.get(panel) or read_panel(image, panel, prior(panel), models) for panel in panels]
