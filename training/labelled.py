"""A user's own charts: images with the `labels` of docs/training.md in a JSON file beside each."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from data_gen import Figure
from data_gen.degrade import rescaled
from data_gen.labels import FORMAT, Ink, Labels, Region, Text
from data_gen.spec import random_spec
from vizextract.errors import InputError
from vizextract.geometry import Array, Box
from vizextract.inputs.files import files_under
from vizextract.inputs.images import Raster
from vizextract.reading.layout.maps import REGION_KINDS, Role
from vizextract.reading.scene.glyphs import SHAPES
from vizextract.reading.scene.maps import DASHES, MarkerRole

AREA = 600_000  # pixels of a large generated figure; larger images are shrunk to it
_STYLES = {"marker": SHAPES, "line": DASHES, "bar": ("vertical", "horizontal")}
_ANY = -1  # corners
_SHAPES: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(("marker", "line"), (2,)),
    **dict.fromkeys(("error", "whisker", "level"), (2, 2)),
    **dict.fromkeys(("bar", "box", "patch", "cover"), (4, 2)),
    **dict.fromkeys(("area", "band", "violin", "rule", "note", "picture"), (_ANY, 2)),
}
_SPEC = random_spec(Random(0), {})


def _array(entries: Any, shape: tuple[int, ...], what: str, reach: float) -> Array:
    """A list of points, strokes or quadrilaterals. The last may be given as left, top, right, bottom."""
    if shape == (4, 2):
        entries = [Box.around(np.reshape(one, (2, 2))).quad if np.shape(one) == (4,) else one for one in entries]
    if shape[0] == _ANY:
        shape = (max(len(entries[0]), 1) if len(entries) else 1, 2)
    array = np.array(entries, float) if len(entries) else np.empty((0, *shape))
    if array.shape[1:] != shape or not (abs(array) < reach).all():
        raise ValueError(f"each of {what} must be pixels in or near the image, of shape {shape}")
    return array


def _ink(record: dict[str, Any], looks: dict[str, int], reach: float) -> Ink:
    kind, style, size = record["kind"], record.get("style", 0), float(record.get("size", 1))
    if kind not in _SHAPES:
        raise ValueError(f"an ink's kind cannot be {kind!r}, only one of {', '.join(_SHAPES)}")
    styles = _STYLES.get(kind, _STYLES["bar"])
    if style not in styles and style not in range(len(styles)):
        raise ValueError(f"a {kind}'s style cannot be {style!r}, only one of {', '.join(styles)}")
    if not 0 < size < reach / 10 or (kind in ("marker", "line") and "size" not in record):
        raise ValueError(f"a {kind} needs its size in pixels")
    look = looks.setdefault(str(record.get("look", f"own {len(looks)}")), len(looks) + 1)
    points = _array(record["points"], _SHAPES[kind], f"a {kind}'s points", reach)
    style = styles.index(style) if style in styles else int(style)
    return Ink(kind, points, size, look, style, bool(record.get("hollow")), MarkerRole(record.get("role", 0)))


def _text(record: dict[str, Any], reach: float) -> Text:
    (quad,), role = _array([record["quad"]], (4, 2), "a text's quad", reach), str(record["role"]).upper()
    if role not in Role.__members__:
        raise ValueError(
            f"a text's role cannot be {record['role']!r}, only one of {', '.join(Role.__members__).lower()}"
        )
    if not (quad[[1, 3]] - quad[0]).any(axis=1).all():
        raise ValueError("a text's quad has no width or height")
    return Text(quad, Role[role], str(record.get("text", "")))


def _region(record: dict[str, Any], reach: float) -> Region:
    if record["kind"] not in REGION_KINDS:
        raise ValueError(f"a region's kind cannot be {record['kind']!r}, only one of {', '.join(REGION_KINDS)}")
    return Region(record["kind"], _array([record["quad"]], (4, 2), "a region's quad", reach)[0])


def _labels(record: dict[str, Any], needs: tuple[str, ...], reach: float) -> Labels:
    if record.get("format", FORMAT) != FORMAT:
        raise ValueError(f"the labels have format {record['format']}, and {FORMAT} is needed")
    if lacking := [key for key in needs if key not in record]:
        raise ValueError(f"this network needs the labels {', '.join(lacking)}; give [] where the chart has none")
    shapes = {"areas": (4, 2), "swatches": (4, 2), "x_ticks": (2,), "y_ticks": (2,)}
    places: dict[str, Any] = {key: list(_array(record.get(key, []), one, key, reach)) for key, one in shapes.items()}
    looks: dict[str, int] = {}
    inks = [ink for one in record.get("inks", []) if len((ink := _ink(one, looks, reach)).points)]
    texts = [_text(one, reach) for one in record.get("texts", [])]
    regions = [_region(one, reach) for one in record.get("regions", [])]
    return Labels(**places, texts=texts, inks=inks, regions=regions, whole=bool(record.get("whole")))


def load(path: Path, needs: tuple[str, ...] = ()) -> Figure:
    """The image at `path` with its labels, which must have the keys `needs`."""
    beside = path.with_suffix(".json")
    try:
        with open(path, "rb") as file:
            raster = Raster(file, 1)
            image = raster.render(1, Box(0, 0, *raster.size(1)), 1)
    except (InputError, OSError) as error:
        raise InputError(f"{path}: {error}") from None
    try:
        labels = _labels(json.loads(beside.read_bytes())["labels"], needs, reach=10 * max(image.shape))
    except KeyError as error:
        raise InputError(f"{beside}: the key {error} is missing") from None
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{beside}: {error}") from None
    height, width = image.shape[:2]
    zoom = (width * height / AREA) ** 0.5
    if zoom > 1:
        image, labels = rescaled(image, labels, round(width / zoom), round(height / zoom))
    return Figure(image, labels, replace(_SPEC, aspect=width / height, zoom=min(zoom, 1)))


def labelled_in(folder: Path, needs: tuple[str, ...]) -> tuple[Path, ...]:
    """The images that have a JSON file. Each is read now, so that a fault does not end a run midway."""
    paths = tuple(path for path in map(Path, files_under(str(folder))) if path.with_suffix(".json").is_file())
    if len(paths) < 2:
        raise InputError(f"{folder} must hold two or more images, each with a .json file of the same name")
    for path in paths:
        load(path, needs)
    return paths
