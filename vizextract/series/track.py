"""A series as found in the picture, before it has values."""

from dataclasses import dataclass, field

from vizextract.chart import Mark
from vizextract.geometry import Array


@dataclass(eq=False)
class Track:
    """Coordinates are pixels: the view's while tracks are being found, and the image's afterwards."""

    mark: Mark
    points: Array  # (n, 2): vertices, marker centres or the middles of bars' tips
    color: str
    entry: int | None  # its place in the legend
    size: float = 1.0  # of a marker, or across a bar
    bases: Array | None = None  # (n, 2): the middles of bars' other ends
    cloud: Array | None = None  # (m, 2): all its ink, where markers are too dense to separate
    x_errors: Array | None = None  # (n, 2): the two ends' coordinates; NaN where there is none
    y_errors: Array | None = None
    sureness: float = 1.0  # the network's usual chance for its markers
    guide: bool = False
    name: str | None = None
    doubts: list[str] = field(default_factory=list)
