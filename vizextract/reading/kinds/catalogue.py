"""The kinds of mark that are read between two axes, and the details that any of them may have."""

from vizextract.reading.kinds.areas.areas import AREAS, fill_lines
from vizextract.reading.kinds.areas.bands import read_bands
from vizextract.reading.kinds.bars.bar_chart import BARS
from vizextract.reading.kinds.boxes.boxes import BOXES
from vizextract.reading.kinds.error_bars import measure_error_bars
from vizextract.reading.kinds.lines.survival import read_survival
from vizextract.reading.kinds.points.point_chart import POINTS
from vizextract.reading.kinds.summaries.observations import give_out_observations

KINDS = BOXES, BARS, AREAS, POINTS  # each proposes in turn, and sees what those before it have found
DETAILS = fill_lines, read_survival, measure_error_bars, give_out_observations, read_bands
KIND_OF = {mark: kind for kind in KINDS for mark in kind.marks}
