"""Turns vector figures into labelled pictures to train on: `python -m training.corpus FIGURES OUT`.

A figure is kept only where reading it from its objects accounts for all of it, and calibrates every chart.
"""

import argparse
import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from data_gen.labels import FORMAT
from vizextract.api import Options
from vizextract.errors import InputError
from vizextract.geometry import Array, Box, resized
from vizextract.inputs.documents import open_document
from vizextract.inputs.files import files_under
from vizextract.inputs.picture import Picture, Style
from vizextract.model.hints import Hints
from vizextract.networks import Models
from vizextract.reading.layout.maps import Role
from vizextract.reading.pipeline import conclude, study
from vizextract.reading.scene.glyphs import SHAPES
from vizextract.reading.scene.track import Track
from vizextract.reading.text.reader import Engine
from vizextract.reading.vector.curves import curves_among, within
from vizextract.reading.vector.drawings import is_settled, tick_points, words_of
from vizextract.reading.vector.figure import Figure, read_figure
from vizextract.reading.vector.legends import Entry
from vizextract.reading.vector.markers import Marker
from vizextract.reading.vector.pieces import Owner, is_white
from vizextract.reading.vector.plot import Found, Plot
from vizextract.reading.vector.reader import WordReader

Record = dict[str, Any]
LONGEST_SIDE = 1100  # pixels
MOST_SHAPES = 8000  # of a figure; with more, its marks are buried under each other
HARMLESS = {"which_axis", "cut_off", "missing_mark", "leaves_plot", "two_ticks", "alike"}  # doubts that spoil no label


def _shape(marker: Marker) -> str:
    """The nearest of `SHAPES`, by how far it reaches along the axes and the diagonals."""
    (right, down, left, up), corners = marker.form[:16:4], marker.form[2:16:4]
    first = marker.pieces[0]
    if not first.closed:
        return "star" if len(marker.pieces) > 2 else "plus" if first.ruled else "cross"
    if corners.min() > 0.64:
        return "square" if first.fullness > 0.9 else "cross"
    if len(first.points) <= 5 and np.ptp(corners) > 0.15:
        wide = corners > corners.mean()  # below right, below left, above left, above right
        return "up" if wide[0] and wide[1] else "down" if wide[2] and wide[3] else "left" if wide[0] else "right"
    if len(first.points) <= 5:
        return "diamond"
    if first.fullness < 0.6:
        return "plus" if first.ruled else "star"
    return "circle" if len(first.points) > 9 and abs(right + left - down - up) < 0.2 else "polygon"


def _dashes(pen: Style) -> str:
    if not pen.dashes:
        return "solid"
    if len(set(pen.dashes[::2])) > 1:
        return "dash-dot"
    return "dotted" if 0 < pen.dashes[0] <= 1.8 * pen.width else "dashed"


def _line(points: Array, pen: Style) -> Record:
    look = f"line {pen.stroke} {pen.dashes} {round(pen.width)}"
    return {"kind": "line", "points": points, "size": max(pen.width, 1), "style": _dashes(pen), "look": look}


def _markers(markers: list[Marker], like: Marker) -> Iterator[Record]:
    shape = _shape(like)
    assert shape in SHAPES
    hollow, look = like.pieces[0].closed and is_white(like.style.fill), f"{shape} {like.style[:2]}"
    for size in {round(marker.size) for marker in markers}:
        points = np.array([marker.centre for marker in markers if round(marker.size) == size])
        yield {
            "kind": "marker",
            "points": points,
            "size": size + like.style.width,
            "style": shape,
            "hollow": hollow,
            "look": look,
        }


def _bars(track: Track, horizontal: bool) -> Array:
    """Each begins with the two corners of its tip."""
    assert track.bases is not None
    across = np.array([0, track.size / 2] if horizontal else [track.size / 2, 0])
    return np.stack([track.points - across, track.points + across, track.bases + across, track.bases - across], axis=1)


def _series_inks(one: Found, plot: Plot, look: str) -> Iterator[Record]:
    if one.track.mark == "bar":
        style = "horizontal" if plot.horizontal else "vertical"
        yield {"kind": "bar", "points": _bars(one.track, plot.horizontal), "style": style, "look": look}
    if one.pen:
        strokes = [piece for piece in one.pieces if piece.owner is Owner.LINE]
        for points in [curve.points for curve in curves_among(strokes, plot.em)] or [one.track.points]:
            yield from (_line(part, one.pen) for part in within(points, plot.area.grown(2)))
    if one.markers:
        yield from _markers(one.markers, one.markers[0])


def _swatch_inks(entry: Entry, one: Found, look: str) -> Iterator[Record]:
    if one.track.mark == "bar" and entry.patch:
        yield {"kind": "patch", "points": np.array([entry.patch.box.quad]), "look": look}
    if entry.pen and not one.patch:
        middle = entry.box.centre[1]
        yield _line(np.array([(entry.box.left, middle), (entry.box.right, middle)]), one.pen or entry.pen)
    if entry.marker and not one.patch:
        yield from _markers([entry.marker], one.marker or entry.marker)


def _inks(figure: Figure) -> Iterator[Record]:
    """In drawing order, but with the legends last."""
    looks = {
        one: f"bars {one.patch} {one.texture is not None and one.track.name}"
        for plot in figure.plots
        for one in plot.found
    }
    for plot in figure.plots:
        for one in sorted(plot.found, key=lambda one: min(piece.number for piece in one.pieces)):
            yield from _series_inks(one, plot, looks[one])
        if errors := [piece for piece in plot.pieces if piece.owner is Owner.ERROR]:
            ends = np.array([piece.points[[0, -1]] for piece in errors])
            yield {"kind": "error", "points": ends, "size": max(errors[0].style.width, 1)}
    for piece in figure.pieces:
        holds_text = piece.is_rectangle and any(piece.box.contains(word.box.centre) for word in figure.words)
        if (
            piece.owner is Owner.NOTE
            and piece.style.fill
            and piece.style.fill[3] == 255
            and is_white(piece.style.fill)
            and holds_text
        ):
            drawn_over = [one for one in looks if max(part.number for part in one.pieces) > piece.number]
            yield from [] if drawn_over else [{"kind": "cover", "points": np.array([piece.box.quad])}]
    for entry, one in {entry: one for one, entry in figure.named.items()}.items():
        yield from _swatch_inks(entry, one, looks.get(one, ""))


def _extent(figure: Figure) -> Box:
    """The box round the charts, without the page's text that their picture may show."""
    boxes = [plot.area for plot in figure.plots] + [entry.box for legend in figure.legends for entry in legend]
    boxes += [word.box for word in figure.words if word.role not in (None, Role.OTHER)]
    return Box.around(np.reshape(boxes, (-1, 2))).grown(0.8 * figure.plots[0].em)


def _is_whole(figure: Figure, picture: Picture) -> bool:
    """Whether the labels can tell all that the picture shows: what has none is learned as background."""
    if not figure.plots or any(not box.gap(_extent(figure)) for box in picture.bitmaps):
        return False
    series = [one for plot in figure.plots for one in plot.found]
    unlabelled = any(one.track.mark in ("box", "area") or one.track.samples or one.track.pooled for one in series)
    extent = _extent(figure)
    strays = [piece for piece in figure.pieces if piece.owner is None and extent.contains(piece.box.centre)]
    strays = [
        piece
        for piece in strays
        if piece.direction is None and not (is_white(piece.style.fill) and is_white(piece.style.stroke))
    ]
    return all(is_settled(plot, picture) for plot in figure.plots) and not unlabelled and len(strays) < 6


def labels_of(picture: Picture, models: Models, engine: Engine) -> tuple[Box, Record] | None:
    """The part of the picture to keep, and its labels; None for a figure that is not fit to train on."""
    figure = read_figure(picture, WordReader(picture, models, engine))
    if not _is_whole(figure, picture):
        return None
    charts = [conclude(seen, models) for seen in study(picture, models, engine, Hints())]
    doubts = {doubt.code for chart in charts for doubt in chart.doubts}
    if len(charts) != len(figure.plots) or doubts - HARMLESS or any(chart.status == "uncalibrated" for chart in charts):
        return None
    for plot in figure.plots:
        words_of(plot, figure)  # which gives the rest their roles
    roles = {word: Role.OTHER if word.role is None else word.role for word in figure.words}
    x_ticks, y_ticks = (np.vstack([tick_points(plot, axis)[0] for plot in figure.plots]) for axis in (0, 1))
    extent = Box(*np.round(_extent(figure).clipped(Box(0, 0, *picture.image.shape[1::-1]))))
    roles = {word: role for word, role in roles.items() if not word.box.gap(extent)}
    return extent, {
        "areas": np.array([plot.area.quad for plot in figure.plots]),
        "x_ticks": x_ticks,
        "y_ticks": y_ticks,
        "swatches": np.reshape([_swatch(entry).quad for legend in figure.legends for entry in legend], (-1, 4, 2)),
        "texts": [{"quad": word.quad, "role": role.name.lower(), "text": word.text} for word, role in roles.items()],
        "inks": list(_inks(figure)),
    }


def _swatch(entry: Entry) -> Box:
    """A bare line has no height of its own."""
    lacking = max(0.5 * entry.words[0].em - entry.box.height, 0) / 2
    return entry.box._replace(top=entry.box.top - lacking, bottom=entry.box.bottom + lacking)


def _scaled(value: Any, origin: Array, zoom: float) -> Any:
    if isinstance(value, np.ndarray):
        return ((value - origin) * zoom).round(1).tolist()
    if isinstance(value, dict):
        return {
            key: round(own * zoom, 1) if key == "size" else _scaled(own, origin, zoom) for key, own in value.items()
        }
    return [_scaled(own, origin, zoom) for own in value] if isinstance(value, list) else value


def _save(picture: Picture, extent: Box, labels: Record, path: Path) -> None:
    image = picture.image[extent.slices]
    height, width = image.shape[:2]
    zoom = min(LONGEST_SIDE / max(width, height), 1)
    Image.fromarray(resized(image, round(width * zoom), round(height * zoom))).save(path.with_suffix(".png"))
    path.with_suffix(".json").write_text(
        json.dumps({"labels": {"format": FORMAT, **_scaled(labels, np.array(extent[:2]), zoom)}})
    )


def _is_heavy(picture: Picture) -> bool:
    return len(picture.shapes) > MOST_SHAPES


def label_folder(figures: Path, out: Path) -> list[tuple[str, str]]:
    """Writes the pictures with their labels. Returns the name of each, and the file that it came from."""
    models, engine = Options().tools()
    out.mkdir(parents=True, exist_ok=True)
    written: list[tuple[str, str]] = []
    for source in (Path(name) for name in files_under(str(figures)) if name.lower().endswith((".pdf", ".svg"))):
        try:
            with open_document(source) as document:
                pictures = [one for page in range(1, document.pages + 1) for one in document.pictures(page, None)]
        except InputError as error:
            print(f"{source}: {error}")
            continue
        for number, picture in enumerate(pictures, 1):
            if picture.shapes and not _is_heavy(picture) and (labels := labels_of(picture, models, engine)):
                name = f"{source.stem.replace('.', '-')}-{number}"
                _save(picture, *labels, out / name)
                written.append((f"{name}.png", source.relative_to(figures).as_posix()))
    return written


def write_credits(written: list[tuple[str, str]], figures: Path, out: Path) -> None:
    """Each picture's source, with its row of the folder's `index.csv`, whose column `file` names it."""
    index = figures / "index.csv"
    rows = list(csv.DictReader(index.read_text(encoding="utf-8").splitlines())) if index.is_file() else []
    credits = {row["file"]: row for row in rows}
    with open(out / "credits.csv", "w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, ["picture", *(rows[0] if rows else ["file"])])
        table.writeheader()
        table.writerows({"picture": name, "file": source, **credits.get(source, {})} for name, source in written)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", type=Path, help="a folder of PDFs and SVGs")
    parser.add_argument("out", type=Path, help="the folder to write, for --charts")
    arguments = parser.parse_args()
    written = label_folder(arguments.figures, arguments.out)
    write_credits(written, arguments.figures, arguments.out)
    print(f"{len(written)} figures are in {arguments.out}")


if __name__ == "__main__":
    main()
