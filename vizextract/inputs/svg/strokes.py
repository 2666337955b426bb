"""Strokes that keep their width however their shapes are scaled: `vector-effect: non-scaling-stroke`."""

import math
import re
from contextlib import suppress
from xml.etree.ElementTree import Element

from fontTools.misc.transform import Identity, Transform
from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.pens.transformPen import TransformPen
from fontTools.svgLib.path import parse_path
from fontTools.svgLib.path.shapes import PathBuilder

from vizextract.inputs.svg.tree import NAMESPACE

USUAL_SIDE = 700  # CSS pixels of a drawing that states no size
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}


def _numbers(text: str) -> list[float]:
    return [float(number) for number in _NUMBER.findall(text)]


def _transform(text: str) -> Transform:
    whole = Identity
    for name, arguments in re.findall(r"(\w+)\s*\(([^)]*)\)", text):
        match name, _numbers(arguments):
            case "matrix", [_, _, _, _, _, _] as six:
                whole = whole.transform(six)
            case "translate", [x, *y]:
                whole = whole.translate(x, y[0] if y else 0)
            case "scale", [x, *y]:
                whole = whole.scale(x, y[0] if y else x)
            case "rotate", [angle, *centre]:
                across, down = centre if len(centre) == 2 else (0.0, 0.0)
                whole = whole.translate(across, down).rotate(math.radians(angle)).translate(-across, -down)
            case "skewX", [angle]:
                whole = whole.skew(math.radians(angle), 0)
            case "skewY", [angle]:
                whole = whole.skew(0, math.radians(angle))
    return whole


def _viewport(svg: Element) -> Transform:
    """The scale from an `svg` element's view box to its size."""
    view = _numbers(svg.get("viewBox", ""))[2:]
    if len(view) != 2 or min(view) <= 0:
        return Identity
    scales = []
    for name, span in zip(("width", "height"), view, strict=True):
        if (size := re.fullmatch(r"([\d.]+)([a-z]*)", svg.get(name, ""))) and size[2] in _PIXELS:
            scales.append(float(size[1]) * _PIXELS[size[2]] / span)
    if len(scales) == 2 and svg.get("preserveAspectRatio") == "none":
        return Identity.scale(*scales)
    return Identity.scale(min(scales, default=USUAL_SIDE / max(view)))


def _redraw(shape: Element, to_screen: Transform) -> None:
    """Writes the shape as a path in the screen's scale, under a transform that undoes the scaling."""
    builder, pen = PathBuilder(), SVGPathPen(None)
    plain = Element(shape.tag, {name: value for name, value in shape.attrib.items() if name != "transform"})
    if builder.add_path_from_element(plain) and builder.paths:
        parse_path(builder.paths[0], TransformPen(pen, to_screen))
        back = " ".join(map(str, to_screen.inverse()))
        shape.tag = f"{NAMESPACE}path"
        shape.attrib |= {"d": pen.getCommands(), "transform": f"{shape.get('transform', '')} matrix({back})".strip()}


def keep_stroke_widths(element: Element, outer: Transform = Identity) -> None:
    to_screen = outer.transform(_transform(element.get("transform", "")))
    if element.tag == f"{NAMESPACE}svg":
        to_screen = to_screen.transform(_viewport(element))
    if "non-scaling-stroke" in element.get("vector-effect", "") + element.get("style", ""):
        with suppress(ValueError, TypeError, IndexError, ZeroDivisionError):  # a shape in units, or of no size
            _redraw(element, to_screen)
    for child in element:
        keep_stroke_widths(child, to_screen)
