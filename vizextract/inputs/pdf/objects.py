"""A page's paths and images, in points from the top left of the page as it is shown."""

from collections.abc import Callable, Collection, Iterator
from ctypes import c_float, c_int, c_uint, c_void_p, cast
from functools import partial
from itertools import count as counter
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import raw

from vizextract.errors import InputError
from vizextract.geometry import Array, Box
from vizextract.inputs.pdf.layers import layers_of
from vizextract.inputs.pdf.sheet import Sheet
from vizextract.inputs.picture import Color, Shape, Style

MOST_IMAGE_PIXELS = 200_000_000  # an A4 page at 1,200 dpi has 140 million
MOST_SEGMENTS = 400_000  # a figure with more is read from its pixels alone
WHITE = 250  # the level from which paint does not show on the page
RECTANGLE_SEGMENTS, GRID_SEGMENTS = 5, 8
PATTERN = (191, 191, 191, 255)  # the colour that PDFium gives for a pattern
_LEVEL = 0.01  # points by which the ends of a level or upright side differ
_STEPS = np.linspace(0, 1, 5)[1:, None]
_BEZIER = np.hstack([(1 - _STEPS) ** 3, 3 * _STEPS * (1 - _STEPS) ** 2, 3 * _STEPS**2 * (1 - _STEPS), _STEPS**3])


class Clip(NamedTuple):
    """A box, and the polygons within it that are not boxes."""

    window: Box
    masks: tuple[Array, ...]


class Graphic(NamedTuple):
    """`matrix` leads from the space that holds the object to the page. `pixels` is 0 for all but images.

    A gradient has no `handle`.
    """

    handle: Any
    matrix: Array
    box: Box
    pixels: int
    segments: int
    number: int  # in drawing order
    clip: Clip
    paints: tuple[Color | None, Color | None] = (None, None)  # its fill and its stroke

    @property
    def is_grid(self) -> bool:
        """Whether it is one path that starts with long level or upright lines, as a grid or a frame with ticks does."""
        if self.handle is None or self.segments < GRID_SEGMENTS:
            return False
        points = [_point(raw.FPDFPath_GetPathSegment(self.handle, index)) for index in range(GRID_SEGMENTS)]
        steps = abs(np.diff(mapped(np.array(points), _within(self.handle, self.matrix)), axis=0))
        return bool(
            ((steps.min(axis=1) < _LEVEL) & (steps.max(axis=1) > min(self.box.width, self.box.height) / 2)).any()
        )

    @property
    def is_white(self) -> bool:
        return not self.pixels and all(min(paint[:3]) >= WHITE for paint in self.paints if paint)


Texts = dict[int, tuple[int, Callable[[], Clip]]]  # by a text object's address: its number, and what gives its clip


def address_of(handle: Any) -> int:
    return cast(handle, c_void_p).value or 0


def mapped(points: Array, matrix: Array) -> Array:
    return np.asarray(points @ matrix[:2] + matrix[2])


def _within(handle: Any, outer: Array) -> Array:
    """The map from an object's own space to where `outer` leads."""
    own = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, own)
    return np.vstack([np.array([[own.a, own.b], [own.c, own.d]]) @ outer[:2], mapped(np.array([own.e, own.f]), outer)])


def color_of(getter: Any, handle: Any) -> Color | None:
    red, green, blue, alpha = (c_uint() for _ in "rgba")
    if not getter(handle, red, green, blue, alpha):
        return None
    return (red.value, green.value, blue.value, alpha.value) if alpha.value else None


def _paints(handle: Any) -> tuple[Color | None, Color | None]:
    filled, stroked = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(handle, filled, stroked)
    fill = color_of(raw.FPDFPageObj_GetFillColor, handle) if filled.value else None
    return fill, color_of(raw.FPDFPageObj_GetStrokeColor, handle) if stroked.value else None


def _point(segment: Any) -> tuple[float, float]:
    x, y = c_float(), c_float()
    raw.FPDFPathSegment_GetPoint(segment, x, y)
    return x.value, y.value


def polylines(segments: Iterator[Any]) -> Iterator[tuple[list[Any], bool]]:
    """The points of each unbroken piece of a path, curves flattened, and whether it is closed."""
    points: list[Any] = []
    controls: list[Any] = []
    last = None
    for segment in segments:
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_MOVETO and points:
            yield points, bool(raw.FPDFPathSegment_GetClose(last))
            points, controls = [], []
        if kind == raw.FPDF_SEGMENT_BEZIERTO and points:
            controls.append(_point(segment))
            if len(controls) == 3:
                points += (_BEZIER @ np.array([points[-1], *controls])).tolist()
                controls = []
        else:
            points.append(_point(segment))
        last = segment
    if points:
        yield points, bool(raw.FPDFPathSegment_GetClose(last))


def _clip(handle: Any, matrix: Array, outer: Clip, known: dict[Any, Clip]) -> Clip:
    """An object's clip within that of what holds it. `known` holds those of its siblings, by their paths' addresses."""
    clip = raw.FPDFPageObj_GetClipPath(handle)
    paths = range(raw.FPDFClipPath_CountPaths(clip) if clip else 0)
    key = tuple(address_of(raw.FPDFClipPath_GetPathSegment(clip, path, 0)) for path in paths)
    if key not in known:
        window, masks = outer
        for path in paths:
            count = raw.FPDFClipPath_CountPathSegments(clip, path)
            parts = list(polylines(raw.FPDFClipPath_GetPathSegment(clip, path, index) for index in range(count)))
            if parts:
                corners = mapped(np.vstack([points for points, _ in parts]), matrix)
                window = window.clipped(Box.around(corners))
                slanted = (abs(np.diff(corners, axis=0)).min(axis=1) > _LEVEL).any()
                if len(parts) == 1 and (slanted or count > RECTANGLE_SEGMENTS):
                    masks = (*masks, corners)
        known[key] = Clip(window, masks)
    return known[key]


def _bounds(handle: Any, matrix: Array) -> Box:
    left, bottom, right, top = c_float(), c_float(), c_float(), c_float()
    raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
    (a, b), (c, d), (e, f) = matrix.tolist()
    corners = [(x, y) for x in (left.value, right.value) for y in (bottom.value, top.value)]
    across, down = [a * x + c * y + e for x, y in corners], [b * x + d * y + f for x, y in corners]
    return Box(min(across), min(down), max(across), max(down))


def graphics(sheet: Sheet, texts: Texts, hidden: Collection[str] = ()) -> Iterator[Graphic]:
    """Everything that is painted and is not text, in drawing order. The text objects are entered in `texts`.

    `hidden` names the layers that are switched off.
    """
    numbers = counter()

    def walk(handles: Iterator[Any], matrix: Array, outer: Clip) -> Iterator[Graphic]:
        clips: dict[Any, Clip] = {}
        for handle in handles:
            kind = raw.FPDFPageObj_GetType(handle)
            if hidden and any(name in hidden for name in layers_of(handle)):
                continue
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                texts[address_of(handle)] = next(numbers), partial(_clip, handle, matrix, outer, clips)
                continue
            clip = _clip(handle, matrix, outer, clips)
            box = _bounds(handle, matrix).clipped(clip.window)
            if min(box.width, box.height) < 0:
                continue
            if kind == raw.FPDF_PAGEOBJ_FORM:
                parts = (raw.FPDFFormObj_GetObject(handle, i) for i in range(raw.FPDFFormObj_CountObjects(handle)))
                yield from walk(parts, _within(handle, matrix), clip)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                width, height = c_uint(), c_uint()
                raw.FPDFImageObj_GetImagePixelSize(handle, width, height)
                if width.value * height.value > MOST_IMAGE_PIXELS:
                    raise InputError(f"it has an image of more than {MOST_IMAGE_PIXELS:,} pixels")
                yield Graphic(handle, matrix, box, width.value * height.value, 0, next(numbers), clip)
            elif kind == raw.FPDF_PAGEOBJ_SHADING:
                yield Graphic(None, matrix, box, 0, RECTANGLE_SEGMENTS, next(numbers), clip, (PATTERN, None))
            elif kind == raw.FPDF_PAGEOBJ_PATH and any(paints := _paints(handle)):
                yield Graphic(handle, matrix, box, 0, raw.FPDFPath_CountSegments(handle), next(numbers), clip, paints)

    handles = (raw.FPDFPage_GetObject(sheet.page, index) for index in range(raw.FPDFPage_CountObjects(sheet.page)))
    return walk(handles, sheet.matrix, Clip(sheet.box, ()))


def _style(graphic: Graphic, zoom: float) -> Style:
    (fill, stroke), width = graphic.paints, c_float()
    patterned = fill is not None and fill[:3] == PATTERN[:3]
    if stroke is None:
        return Style(fill, None, 0.0, (), patterned)
    dashes = (c_float * max(raw.FPDFPageObj_GetDashCount(graphic.handle), 0))()
    raw.FPDFPageObj_GetDashArray(graphic.handle, dashes, len(dashes))
    raw.FPDFPageObj_GetStrokeWidth(graphic.handle, width)
    lengths = tuple(round(length * zoom, 1) for length in dashes)
    return Style(
        fill, stroke, round(width.value * zoom, 1), lengths if any(lengths[1::2] or lengths) else (), patterned
    )


def shapes(drawn: list[Graphic], region: Box, zoom: float) -> Iterator[Shape]:
    """The paths, in the pixels of a picture of `region`. A gradient has the shape of its clip."""
    if sum(part.segments for part in drawn) >= MOST_SEGMENTS:
        return
    shift, clips = np.array([(0, 0), (0, 0), region[:2]]), dict[int, Clip]()
    for graphic in (graphic for graphic in drawn if not graphic.pixels):
        if id(graphic.clip) not in clips:
            masks = tuple((mask - region[:2]) * zoom for mask in graphic.clip.masks)
            clips[id(graphic.clip)] = Clip(Box.around((graphic.clip.window.quad - region[:2]) * zoom), masks)
        window, masks = clips[id(graphic.clip)]
        if graphic.handle is None:
            outline = masks[-1] if masks else (graphic.box.quad - region[:2]) * zoom
            yield Shape(outline, _style(graphic, zoom), True, graphic.number, window)
            continue
        matrix = (_within(graphic.handle, graphic.matrix) - shift) * zoom
        (a, b), (c, d), _ = matrix.tolist()
        style = _style(graphic, abs(a * d - b * c) ** 0.5)
        segments = (raw.FPDFPath_GetPathSegment(graphic.handle, index) for index in range(graphic.segments))
        for points, closed in polylines(segments):
            if len(points) > 1:
                outline = mapped(np.array(points), matrix)
                yield Shape(outline, style, closed or style.fill is not None, graphic.number, window, masks)


def bitmaps(drawn: list[Graphic], region: Box, zoom: float) -> tuple[Box, ...]:
    """Where the images lie in a picture of `region`."""
    return tuple(Box.around((part.box.quad - region[:2]) * zoom) for part in drawn if part.pixels)
