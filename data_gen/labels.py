"""What is known about a generated image. Coordinates are pixels from its top left corner."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from vizextract.geometry import Array
from vizextract.reading.layout.maps import Role

FORMAT = 1  # of the `labels` in a truth file


@dataclass(frozen=True)
class Text:
    """One line of text. `quad` runs clockwise from the top left of the first letter."""

    quad: Array
    role: Role
    text: str


@dataclass(frozen=True)
class Ink:
    """Marks drawn in one go; later ink covers earlier ink.

    `points` is (n, 2) for a line and for markers, (n, 2, 2) for error bars, and (n, 4, 2) for the
    rest. A `patch` is a bar's legend swatch, and a `cover` is anything opaque that is not data.
    Marks that look the same share a `look`. `style` indexes SHAPES for markers and DASHES for
    lines, and is 1 for horizontal bars.
    """

    kind: Literal["line", "marker", "bar", "patch", "error", "cover"]
    points: Array
    size: float = 1.0
    look: int = 0
    style: int = 0
    hollow: bool = False


@dataclass(frozen=True)
class Region:
    """A part of a figure that is no ordinary plot area. A heat map is a plot area as well."""

    kind: Literal["pie", "heat map", "colour bar", "polar", "ternary", "3-D"]
    quad: Array


@dataclass
class Labels:
    """Everything drawn in an image. `charts` holds one truth record for each panel."""

    areas: list[Array] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    x_ticks: list[Array] = field(default_factory=list)
    y_ticks: list[Array] = field(default_factory=list)
    swatches: list[Array] = field(default_factory=list)
    inks: list[Ink] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)
    charts: list[dict[str, Any]] = field(default_factory=list)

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
        )
