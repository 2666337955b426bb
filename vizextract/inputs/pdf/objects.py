"""A page's paths and images, in points from the top left of the page as it is shown."""

from collections.abc import Iterator
from ctypes import c_float, c_int, c_uint
from itertools import count as counter
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import PdfPage, raw

from vizextract.errors import InputError
from vizextract.geometry import Array, Box
from vizextract.inputs.picture import Color, Shape, Style

MOST_IMAGE_PIXELS = 200_000_000  # an A4 page at 1,200 dpi has 140 million
MOST_SEGMENTS = 400_000  # a figure with more is read from its pixels alone
WHITE = 250  # the level from which paint does not show on the page
BOX_SEGMENTS = range(4, 8)  # of a clipping path that is taken as a box
_FINE = 1000  # device units to the point
_STEPS = np.linspace(0, 1, 5)[1:, None]
_BEZIER = np.hstack([(1 - _STEPS) ** 3, 3 * _STEPS * (1 - _STEPS) ** 2, 3 * _STEPS**2 * (1 - _STEPS), _STEPS**3])


class Graphic(NamedTuple):
    """`matrix` leads from the space that holds the object to the page. `pixels` is 0 for all but images."""

    handle: Any
    matrix: Array
    box: Box
    pixels: int
    segments: int
    number: int  # in drawing order


def display_matrix(page: PdfPage) -> Array:
    """The (3, 2) map from a page's own space to its shown one, which is cropped and turned."""
    (width, height), x, y = (round(side * _FINE) for side in page.get_size()), c_int(), c_int()
    places = []
    for point in ((0, 0), (_FINE, 0), (0, _FINE)):
        raw.FPDF_PageToDevice(page, 0, 0, width, height, 0, *point, x, y)
        places.append(np.array([x.value, y.value]) / _FINE)
    return np.array([(places[1] - places[0]) / _FINE, (places[2] - places[0]) / _FINE, places[0]])


def mapped(points: Array, matrix: Array) -> Array:
    return np.asarray(points @ matrix[:2] + matrix[2])


def _within(handle: Any, outer: Array) -> Array:
    """The map from an object's own space to where `outer` leads."""
    own = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, own)
    return np.vstack([np.array([[own.a, own.b], [own.c, own.d]]) @ outer[:2], mapped(np.array([own.e, own.f]), outer)])


def _color(getter: Any, handle: Any) -> Color | None:
    red, green, blue, alpha = (c_uint() for _ in "rgba")
    found = getter(handle, red, green, blue, alpha)
    return (red.value, green.value, blue.value, alpha.value) if found and alpha.value else None


def _paints(handle: Any) -> tuple[Color | None, Color | None]:
    filled, stroked = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(handle, filled, stroked)
    fill = _color(raw.FPDFPageObj_GetFillColor, handle) if filled.value else None
    return fill, _color(raw.FPDFPageObj_GetStrokeColor, handle) if stroked.value else None


def _point(segment: Any) -> tuple[float, float]:
    x, y = c_float(), c_float()
    raw.FPDFPathSegment_GetPoint(segment, x, y)
    return x.value, y.value


def _bounds(handle: Any, matrix: Array) -> Box:
    """What an object covers, within its clip."""
    sides = [c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(handle, *sides)
    box, clip = Box(*(side.value for side in sides)), raw.FPDFPageObj_GetClipPath(handle)
    for path in range(raw.FPDFClipPath_CountPaths(clip) if clip else 0):
        if (count := raw.FPDFClipPath_CountPathSegments(clip, path)) in BOX_SEGMENTS:
            corners = [_point(raw.FPDFClipPath_GetPathSegment(clip, path, index)) for index in range(count)]
            box = box.clipped(Box.around(np.array(corners)))
    return Box.around(mapped(box.quad, matrix)) if min(box.width, box.height) >= 0 else Box(0, 0, -1, -1)


def graphics(page: PdfPage) -> Iterator[Graphic]:
    """Everything visible that is not text, in drawing order."""
    numbers = counter()

    def walk(handles: Iterator[Any], matrix: Array, shown: Box) -> Iterator[Graphic]:
        for handle in handles:
            kind = raw.FPDFPageObj_GetType(handle)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                continue
            box = _bounds(handle, matrix).clipped(shown)
            if min(box.width, box.height) < 0:
                continue
            if kind == raw.FPDF_PAGEOBJ_FORM:
                parts = (raw.FPDFFormObj_GetObject(handle, i) for i in range(raw.FPDFFormObj_CountObjects(handle)))
                yield from walk(parts, _within(handle, matrix), box)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                width, height = c_uint(), c_uint()
                raw.FPDFImageObj_GetImagePixelSize(handle, width, height)
                if width.value * height.value > MOST_IMAGE_PIXELS:
                    raise InputError(f"it has an image of more than {MOST_IMAGE_PIXELS:,} pixels")
                yield Graphic(handle, matrix, box, width.value * height.value, 0, next(numbers))
            elif kind == raw.FPDF_PAGEOBJ_PATH and any(paint and min(paint[:3]) < WHITE for paint in _paints(handle)):
                yield Graphic(handle, matrix, box, 0, raw.FPDFPath_CountSegments(handle), next(numbers))

    handles = (raw.FPDFPage_GetObject(page, index) for index in range(raw.FPDFPage_CountObjects(page)))
    return walk(handles, display_matrix(page), Box(0, 0, *page.get_size()))


def _style(handle: Any, zoom: float) -> Style:
    (fill, stroke), width = _paints(handle), c_float()
    if stroke is None:
        return Style(fill, None, 0.0, ())
    dashes = (c_float * max(raw.FPDFPageObj_GetDashCount(handle), 0))()
    raw.FPDFPageObj_GetDashArray(handle, dashes, len(dashes))
    raw.FPDFPageObj_GetStrokeWidth(handle, width)
    return Style(fill, stroke, round(width.value * zoom, 1), tuple(round(length * zoom, 1) for length in dashes))


def _pieces(graphic: Graphic) -> Iterator[tuple[list[Any], bool]]:
    """The points of each unbroken piece of a path, curves flattened, and whether it is closed."""
    points: list[Any] = []
    controls: list[Any] = []
    closed = False
    for index in range(graphic.segments):
        segment = raw.FPDFPath_GetPathSegment(graphic.handle, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_MOVETO:
            yield points, closed
            points, controls = [], []
        if kind == raw.FPDF_SEGMENT_BEZIERTO and points:
            controls.append(_point(segment))
            if len(controls) == 3:
                points += list(_BEZIER @ np.array([points[-1], *controls]))
                controls = []
        else:
            points.append(_point(segment))
        closed = bool(raw.FPDFPathSegment_GetClose(segment))
    yield points, closed


def shapes(drawn: list[Graphic], region: Box, zoom: float) -> Iterator[Shape]:
    """The paths, in the pixels of a picture of `region`."""
    if sum(part.segments for part in drawn) >= MOST_SEGMENTS:
        return
    for graphic in drawn:
        matrix = (_within(graphic.handle, graphic.matrix) - [(0, 0), (0, 0), region[:2]]) * zoom
        style = _style(graphic.handle, float(np.sqrt(abs(np.linalg.det(matrix[:2])))))
        for points, closed in _pieces(graphic):
            if len(points) > 1:
                yield Shape(mapped(np.array(points), matrix), style, closed or style.fill is not None, graphic.number)
