"""How each series looks, and the drawing of one look's lines, markers and bars."""

import colorsys
from dataclasses import dataclass, replace
from functools import cache
from random import Random

import numpy as np
from matplotlib.colors import CSS4_COLORS, to_hex, to_rgba
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path

from data_gen.canvas import Canvas, Color
from data_gen.labels import Ink, InkKind
from data_gen.spec import Spec
from data_gen.styles import PALETTES
from vizextract.geometry import Array
from vizextract.reading.scene.glyphs import SHAPES
from vizextract.reading.scene.maps import MarkerRole

_DASHES = (  # in the order of vizextract.reading.scene.maps.DASHES; each row is one tool's
    ((), (4, 2), (1, 1.7), (6, 2, 1, 2)),
    ((), (3.7, 1.6), (1, 1.65), (6.4, 1.6, 1, 1.6)),
    ((), (4, 4), (1, 3), (4, 3, 1, 3)),
    ((), (2, 1.2), (1, 1), (5, 2.5, 1, 2.5, 1, 2.5)),
    ((), (4, 3), (1, 1), (8, 3, 1, 3)),
    ((), (8, 3), (1, 2), (8, 3, 1, 3, 1, 3)),
)
_CODES = "os^v<>D+x*ph"  # matplotlib's codes, in the order of SHAPES; its last shape stands for the rest
_HATCHES = ("", "/", "\\", "x", ".", "-", "|", "+", "/", ".", "x", "o")
_GREY_FILLS = ("#000000", "#ffffff", "#bbbbbb", "#e0e0e0", "#666666", "#999999", "#404040", "#f0f0f0")


@dataclass(frozen=True)
class Look:
    color: str
    width: float
    dash: int
    dashes: tuple[float, ...]  # lengths on and off, in widths
    shape: str
    size: float
    face: Color  # of markers and bars; None where they are see-through
    edge: Color
    edge_width: float
    hollow: bool
    hatch: tuple[str, Color] | None
    inlay: str  # "half" for a marker's left half filled, "shine" for a ball's highlight, or a small marker inside it


def dashed_like(look: Look, dash: int) -> Look:
    return replace(look, dash=dash, dashes=_DASHES[0][dash])


def colors_of(rng: Random, spec: Spec) -> list[str]:
    """Eight colours of the figure's palette."""
    if spec.palette in PALETTES:
        colors = [f"#{color}" for color in PALETTES[spec.palette].split()]
        if rng.random() < 0.3:
            rng.shuffle(colors)
    elif spec.palette == "named":
        colors = rng.sample(sorted({str(color) for color in CSS4_COLORS.values() if min(to_rgba(color)) < 0.72}), 8)
    else:
        hue, count = rng.random(), max(spec.series, 2)
        if spec.palette == "shades":
            hls = [(hue, 0.2 + 0.6 * (index % count) / (count - 1), 0.55) for index in range(8)]
        else:
            hls = [(hue + index * 0.382, rng.uniform(0.22, 0.72), rng.uniform(0.35, 1)) for index in range(8)]
        colors = [to_hex(colorsys.hls_to_rgb(h % 1, light, s)) for h, light, s in hls]
    return ["#eeeeee" if spec.dark and max(to_rgba(color)[:3]) < 0.4 else color for color in colors]


def random_looks(rng: Random, spec: Spec) -> list[Look]:
    colors, black = colors_of(rng, spec), spec.palette == "black"
    shapes = rng.sample(spec.shapes, len(spec.shapes)) if rng.random() < 0.4 else list(spec.shapes)
    hatches = [
        pattern * rng.choice([1, 2, 2, 3, 3, 4, 5, 6, 8, 12]) if pattern != "o" else "ooo"
        for pattern in rng.sample(_HATCHES, len(_HATCHES))
    ]
    dashes = [0, *rng.sample([1, 2, 3], 3)][:: 1 if rng.random() < 0.8 else -1]
    paired, first_hollow, see_through = rng.random() < 0.5, rng.randrange(2), rng.random() < 0.4
    outline, edge_width = rng.choice(["#000000", "#000000", "#333333", spec.paper]), spec.edge_width
    if spec.style == "newsroom":
        outline, edge_width = spec.paper, 1.0
    dash_zoom, fills = (
        rng.choice([1, rng.uniform(0.7, 2.2)]),
        rng.sample(_GREY_FILLS[:3], 3) + rng.sample(_GREY_FILLS[3:], 5),
    )
    if rng.random() < 0.4:
        rng.shuffle(fills)
    rim = rng.choice(["#000000"] * 4 + ["#555555", "#999999"])
    hatched, bare = spec.hatch or (black and paired), spec.opacity < 1 and spec.bar_edge and not black
    patterns = [tuple(length * dash_zoom for length in pattern) for pattern in rng.choice(_DASHES)]
    dashed = spec.vary_dash or (black and spec.kind == "line" and rng.random() < 0.7)
    looks, pale = [], rng.randrange(spec.series * 3)
    for index in range(spec.series):
        color, hatch = colors[index % len(colors)], None
        hollow = spec.hollow == "all" or (spec.hollow == "some" and index % 2 == first_hollow)
        turn = index // 2 if paired and spec.hollow == "some" else index
        shape = shapes[turn % len(shapes) if spec.vary_shape or black else 0]
        face: Color = to_rgba(color, spec.opacity)
        edge: Color = outline if spec.marker_edge else None
        if spec.kind == "bar":
            face, edge = (fills[index], rim) if black else (color, outline if spec.bar_edge else None)
            if bare:  # a pale or empty bar with a coloured outline
                face, edge = to_hex(np.array(to_rgba(color)) * paired * 0.5 + 1 - paired * 0.5), color
                face = to_rgba(color, 0.5) if paired and see_through else face
            elif not black and not spec.dark and index == pale:
                face = color = rng.choice(
                    ["#bbbbbb", "#cccccc", "#d8d8d8", to_hex(np.array(to_rgba(color)) * 0.4 + 0.6)]
                )
            if (hatched and rng.random() < 0.75 or black and index > 4) and hatches[index]:
                plain = see_through or black and rng.random() < 0.6
                lines = "#ffffff" if max(to_rgba(face)[:3]) < 0.45 else "#000000"
                face, hatch = ("#ffffff", (hatches[index], color)) if plain else (face, (hatches[index], lines))
                edge = rng.choice([color, "#000000"]) if plain else edge
        elif shape in "+x" or (shape == "*" and hollow):
            face, edge, hollow = None, color, False
        elif hollow:
            face, edge = None if see_through else spec.plot_color, color
        dash = dashes[index % 4] if dashed else 0
        size = spec.marker_size * (0.6 if spec.points > 150 else rng.uniform(0.75, 1.2) if spec.vary_size else 1)
        width = edge_width if spec.kind == "bar" else min(edge_width, size / 5)
        inlay = rng.choice(["half", "half", "o", "+", "x"]) if hollow and rng.random() < 0.12 else ""
        inlay = "shine" if spec.spheres and face is not None and not hollow and spec.kind != "bar" else inlay
        looks.append(
            Look(color, spec.line_width, dash, patterns[dash], shape, size, face, edge, width, hollow, hatch, inlay)
        )
    return looks


@cache
def _marker(shape: str, stroked: bool) -> Path:
    style = MarkerStyle((8, 2, 0) if shape == "*" and stroked else shape)
    path = style.get_path().transformed(style.get_transform())
    zoom = {"D": 0.8, "*": 1.25, "s": 0.92}.get(shape, 1.0)
    return Path(np.asarray(path.vertices) * (zoom, -zoom), path.codes)


def draw_markers(canvas: Canvas, points: Array, look: Look, role: MarkerRole = MarkerRole.POINT) -> None:
    marker = _marker(look.shape, look.face is None)
    vertices = np.asarray(marker.vertices) * look.size
    canvas.shapes([Path(vertices + point, marker.codes) for point in points], look.face, look.edge, look.edge_width)
    if look.inlay == "half":
        half = np.minimum(vertices, (0, np.inf))
        canvas.shapes([Path(half + point, marker.codes) for point in points], look.edge)
    elif look.inlay == "shine":
        for zoom in (0.55, 0.35, 0.2):
            ball = _marker("o", False)
            spot = (np.asarray(ball.vertices) * zoom - 0.13) * look.size
            canvas.shapes([Path(spot + point, ball.codes) for point in points], ("w", 0.4))
    elif look.inlay:
        inner, zoom = _marker(look.inlay, True), look.size * (0.2 if look.inlay == "o" else 0.8)
        paths = [Path(np.asarray(inner.vertices) * zoom + point, inner.codes) for point in points]
        canvas.shapes(paths, look.edge, look.edge, look.edge_width)
    style = min(_CODES.index(look.shape), len(SHAPES) - 1)
    identity = hash((look.color, look.shape, look.hollow, look.inlay))
    canvas.labels.inks.append(Ink("marker", points, look.size, identity, style, look.hollow, role))


def draw_line(canvas: Canvas, points: Array, look: Look) -> None:
    canvas.lines([points], look.color, look.width, look.dashes)
    canvas.labels.inks.append(Ink("line", points, max(look.width, 0.8), hash((look.color, look.dash)), look.dash))


def draw_bars(canvas: Canvas, quads: Array, look: Look, horizontal: bool = False, kind: InkKind = "bar") -> None:
    paths = [Path(np.vstack([quad, quad[:1]]), closed=True) for quad in quads]
    canvas.shapes(paths, look.face, look.edge, look.edge_width, look.hatch)
    canvas.labels.inks.append(Ink(kind, quads, look=hash((look.face, look.hatch)), style=horizontal))
