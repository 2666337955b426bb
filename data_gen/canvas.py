"""A sheet to draw on with matplotlib's Agg renderer, which records the labels of its text.

Drawing below matplotlib's `Axes` is several times faster, and lets the layout imitate other tools.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

import cv2
import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from data_gen.fonts import SUPERSCRIPTS, Typeface, outline, text_width
from data_gen.labels import Ink, Labels, Text
from vizextract.geometry import Array, Box
from vizextract.reading.layout.maps import Role

Color = Any  # whatever matplotlib takes as one
ASCENT, DESCENT = 0.82, 0.18  # a line of text's box around its baseline, in ems


@dataclass(frozen=True)
class Pen:
    """How text is written. `size` is the em in pixels, and `leading` the line pitch in ems."""

    font: Typeface
    size: float
    color: Color
    leading: float = 1.2
    halo: Color = None

    def measure(self, text: str, angle: float = 0) -> tuple[float, float]:
        """The width and height that `text` takes up when turned by `angle` degrees."""
        if not text:
            return 0.0, 0.0
        lines = text.split("\n")
        width = max(text_width(self.font, line) for line in lines) * self.size
        height = (1 + (len(lines) - 1) * self.leading) * self.size
        cos, sin = abs(np.cos(np.radians(angle))), abs(np.sin(np.radians(angle)))
        return width * cos + height * sin, width * sin + height * cos

    def wrap(self, text: str, width: float, most_lines: int = 3) -> str:
        lines = [""]
        for word in text.split():
            if lines[-1] and self.measure(f"{lines[-1]} {word}")[0] > width:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".strip()
        return "\n".join(lines[:most_lines])


class Canvas:
    def __init__(self, width: int, height: int, paper: Color, smooth: bool = True) -> None:
        self.box = Box(0, 0, width, height)
        self.paper = paper
        self.labels = Labels()
        self._smooth = smooth
        self._furniture: Literal["rule", "note"] | None = None
        self._renderer = RendererAgg(width, height, 72)
        self._flip = Affine2D().scale(1, -1).translate(0, height)
        self.rectangle(self.box.grown(2), paper)

    @contextmanager
    def labelled(self, kind: Literal["rule", "note"]) -> Iterator[None]:
        """Record the lines and polygons that are drawn meanwhile as ink of this kind. Only notes have fills."""
        before, self._furniture = self._furniture, kind
        yield
        self._furniture = before

    def pixels(self) -> Array:
        return cv2.cvtColor(np.asarray(self._renderer.buffer_rgba()), cv2.COLOR_RGBA2RGB)

    def paste(self, image: Array, box: Box, interpolation: int = cv2.INTER_LINEAR) -> None:
        """Stretch an image of RGB bytes over the whole pixels of `box`."""
        target = np.asarray(self._renderer.buffer_rgba())[box.slices]
        if target.size:
            target[..., :3] = cv2.resize(image, target.shape[1::-1], interpolation=interpolation)

    def _context(self, edge: Color, width: float) -> GraphicsContextBase:
        context = self._renderer.new_gc()
        context.set_snap(False)
        context.set_antialiased(self._smooth)
        context.set_linewidth(0 if edge is None else width)
        context.set_foreground("k" if edge is None else edge)
        return context

    def shapes(
        self,
        paths: Sequence[Path],
        fill: Color,
        edge: Color = None,
        width: float = 1,
        hatch: tuple[str, Color] | None = None,
    ) -> None:
        context = self._context(edge, width)
        context.set_joinstyle("miter")
        if hatch:
            context.set_hatch(hatch[0])
            context.set_hatch_linewidth(min(width, 2.2))
            context.set_hatch_color(to_rgba(hatch[1]))
        face = None if fill is None else to_rgba(fill)
        for path in paths:
            self._renderer.draw_path(context, path, self._flip, face)

    def polygon(
        self, points: Array, fill: Color, edge: Color = None, width: float = 1, hatch: tuple[str, Color] | None = None
    ) -> None:
        self.shapes([Path(np.vstack([points, points[:1]]), closed=True)], fill, edge, width, hatch)
        if self._furniture == "note" and fill is not None:
            self.labels.inks.append(Ink("picture", np.array([points])))
        elif self._furniture and edge is not None:
            self.labels.inks.append(Ink(self._furniture, np.vstack([points, points[:1]])[None], width))

    def rectangle(self, box: Box, fill: Color, edge: Color = None, width: float = 1) -> None:
        self.polygon(box.quad, fill, edge, width)

    def lines(self, lines: ArrayLike, color: Color, width: float, dashes: Sequence[float] = ()) -> None:
        """Stroke (n, m, 2) polylines. `dashes` are lengths on and off, in widths."""
        points = np.asarray(lines, float)
        if not points.size:
            return
        codes = np.full(points.shape[:2], Path.LINETO, np.uint8)
        codes[:, 0] = Path.MOVETO
        context = self._context(color, width)
        context.set_capstyle("butt" if dashes or width < 2 else "round")
        if dashes:
            context.set_dashes(0, [length * max(width, 1.0) for length in dashes])
        self._renderer.draw_path(context, Path(points.reshape(-1, 2), codes.ravel()), self._flip)
        if self._furniture:
            self.labels.inks.append(Ink(self._furniture, points, width))

    def text(
        self,
        text: str,
        at: ArrayLike,
        pen: Pen,
        role: Role,
        anchor: tuple[float, float] = (0.5, 0.5),
        angle: float = 0,
    ) -> None:
        """Write `text` turned anticlockwise about `at`, which is at the `anchor` shares of its block."""
        cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
        turn = np.array([[cos, -sin], [sin, cos]]) * pen.size
        top = -anchor[1] * pen.measure(text)[1] / pen.size
        for row, line in enumerate(text.split("\n")):
            if not line.strip():
                continue
            vertices, codes, width = outline(pen.font, line)
            start = np.array([-anchor[0] * width, top + row * pen.leading + ASCENT])
            path = Path((vertices * (1, -1) + start) @ turn + at, codes)
            if pen.halo is not None:
                self._renderer.draw_path(self._context(pen.halo, pen.size / 4), path, self._flip)
            self.shapes([path], pen.color)
            raised = any(letter in SUPERSCRIPTS for letter in line)
            ascent = max(ASCENT, raised * (pen.font.script_rise + 0.76 * pen.font.script_zoom))
            quad = (Box(0, -ascent, width, DESCENT).quad + start) @ turn + at
            self.labels.texts.append(Text(quad, role, line))
