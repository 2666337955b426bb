"""What is known about a generated image. Coordinates are pixels from its top left corner."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from vizextract.geometry import Array
from vizextract.reading.layout.maps import Role

FORMAT = 1  # of the `labels` in a truth file
InkKind = Literal[
    "line", "marker", "bar", "patch", "error", "cover", "whisker", "level", "box", "area", "band", "violin", "rule",
    "note", "picture",
]  # fmt: skip


@dataclass(frozen=True)
class Text:
    """One line of text. `quad` runs clockwise from the top left of the first letter."""

    quad: Array
    role: Role
    text: str


@dataclass(frozen=True)
class Ink:
    """Marks drawn in one go; later ink covers earlier ink.

    `points` is (n, 2) for a line and for markers, (n, 2, 2) for strokes, (n, 4, 2) for rectangles, and (n, m, 2)
    for polylines and polygons. A bar's rectangle begins with the two corners of its tip.

    | Kind | What it is |
    | --- | --- |
    | `error` | the stems and caps of error bars and whiskers |
    | `whisker` | a stroke from a marker, a bar's tip or a level to one visible end of its error bar |
    | `level` | a box's median, or a line at a mean |
    | `patch` | the legend swatch of a bar or an area |
    | `rule` | the frame, ticks and grid |
    | `note`, `picture` | the strokes and the filled shapes of annotation |
    | `cover` | anything opaque that is not data |

    Marks that look the same share a `look`. `style` indexes SHAPES for markers and DASHES for lines, and is 1 for
    horizontal bars and boxes and for stacked areas. `role` indexes ROLES for markers.
    """

    kind: InkKind
    points: Array
    size: float = 1.0
    look: int = 0
    style: int = 0
    hollow: bool = False
    role: int = 0


@dataclass(frozen=True)
class Region:
    """A part of a figure that is no ordinary plot area. A heat map is a plot area as well."""

    kind: Literal["pie", "heat map", "colour bar", "polar", "ternary", "3-D"]
    quad: Array


@dataclass
class Labels:
    """What is drawn in an image. `charts` holds one truth record for each panel.

    Labels that are not `whole` give only lines, markers, bars and error bars, and are silent on the other kinds of ink.
    """

    areas: list[Array] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    x_ticks: list[Array] = field(default_factory=list)
    y_ticks: list[Array] = field(default_factory=list)
    swatches: list[Array] = field(default_factory=list)
    inks: list[Ink] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)
    charts: list[dict[str, Any]] = field(default_factory=list)
    whole: bool = True

    def warped(self, matrix: Array) -> "Labels":
        """These labels after a (2, 3) affine map of the image."""
        zoom = float(np.sqrt(abs(np.linalg.det(matrix[:, :2]))))

        def move(points: Array) -> Array:
            return points @ matrix[:, :2].T + matrix[:, 2]

        return Labels(
            areas=[move(quad) for quad in self.areas],
            texts=[replace(text, quad=move(text.quad)) for text in self.texts],
            x_ticks=[move(point) for point in self.x_ticks],
            y_ticks=[move(point) for point in self.y_ticks],
            swatches=[move(quad) for quad in self.swatches],
            inks=[replace(ink, points=move(ink.points), size=ink.size * zoom) for ink in self.inks],
            regions=[replace(region, quad=move(region.quad)) for region in self.regions],
            charts=self.charts,
            whole=self.whole,
        )
