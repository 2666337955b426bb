"""A series as found in the picture, before it has values."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.model.chart import Mark
from vizextract.model.doubts import Doubt
from vizextract.reading.scene.colors import APART, hues, rgb

SLOTTED = ("bar", "box")  # the marks that fill a slot of their axis


@dataclass(eq=False)
class Track:
    """Coordinates are pixels: the view's while tracks are being found, and the image's afterwards."""

    mark: Mark
    points: Array  # (n, 2): vertices, marker centres or the middles of bars' tips
    color: str
    entry: int | None  # its place in the legend
    size: float = 1.0  # of a marker, or across a bar or a line
    bases: Array | None = None  # (n, 2): the middles of bars' other ends
    cloud: Array | None = None  # (m, 2): all its ink, where markers are too dense to separate
    x_errors: Array | None = None  # (n, 2): the two ends' coordinates; NaN where there is none
    y_errors: Array | None = None
    boxes: Array | None = None  # (n, 5, 2): each box's whisker, quartile, median, quartile and whisker
    exact: Array | None = None  # (m, 2): the vertices or centres, where they are a document's own
    outliers: list[Array] | None = None  # for each point, (k, 2) places
    samples: list[Array] | None = None  # the same, of its single observations
    summed: bool = True  # its points are drawn, and not just the means of its samples
    levels: bool = False  # its points are lines at the means, `size` wide
    stepped: bool = False  # it is a survival curve
    banded: bool = False  # its `y_errors` are a band
    curves: tuple[Array, ...] = ()  # the traced lines that join its markers
    pooled: tuple[int, ...] | None = None  # which points are a forest plot's diamonds
    censored: Array | None = None  # (k, 2): the marks on a survival curve
    at_risk: Array | None = None  # (k, 2): the picture's x of each number at risk, and that number
    confidence: float = 1.0  # the networks' usual chance for its marks
    confusion: float = 0.0  # the share of its marks that could as well be another series'
    weakness: float = 0.0  # the share that are far fainter than its best, or were not seen at all
    mixture: float = 0.0  # how far apart its marks fall into two looks
    nearest: float = np.inf  # how far its look is from the next series'
    margin: float = np.inf  # how much worse it would fit the legend under another name
    unsteady: float = 0.0  # how much of it was read otherwise at another scale
    guide: bool = False
    name: str | None = None
    notes: tuple[str, ...] = ()  # remarks that leave its numbers in no doubt
    doubts: list[Doubt] = field(default_factory=list)

    def moved(self, move: Callable[[Array], Array]) -> "Track":
        """The track with `move` applied to all its (n, 2) points."""

        def ends(pairs: Array | None, axis: int) -> Array | None:
            if pairs is None:
                return None
            tips = (np.where(np.arange(2) == axis, end[:, None], self.points) for end in pairs.T)
            return np.column_stack([move(points)[:, axis] for points in tips])

        places = {name: getattr(self, name) for name in ("points", "bases", "cloud", "boxes", "exact", "censored")}
        moved = {name: move(own.reshape(-1, 2)).reshape(own.shape) for name, own in places.items() if own is not None}
        lists = {name: getattr(self, name) for name in ("outliers", "samples", "curves")}
        moved |= {name: [move(part) for part in own] for name, own in lists.items() if own is not None}  # type: ignore[misc]
        doubts = [replace(doubt, box=doubt.box and Box.around(move(doubt.box.quad))) for doubt in self.doubts]
        return replace(self, **moved, x_errors=ends(self.x_errors, 0), y_errors=ends(self.y_errors, 1), doubts=doubts)  # type: ignore[arg-type]

    def box_of(self, which: Array | int | np.integer | slice = slice(None)) -> Box:
        """The box round some of its marks, or round all."""
        places = [own[which].reshape(-1, 2) for own in (self.points, self.bases, self.boxes) if own is not None]
        return Box.around(np.vstack(places)).grown(self.size / 2)


def same_hue(a: Track, b: Track, paper: Array) -> bool:
    one, other = hues(np.array([rgb(a.color), rgb(b.color)]), paper)
    return bool(np.linalg.norm(one - other) < APART / 2)
