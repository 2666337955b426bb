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
from vizextract.model.chart import Chart
from vizextract.model.hints import Hints
from vizextract.networks import Models
from vizextract.reading.layout.maps import Role
from vizextract.reading.pipeline import calibrated, conclude
from vizextract.reading.scene.glyphs import SHAPES
from vizextract.reading.scene.track import Track
from vizextract.reading.text.reader import Engine
from vizextract.reading.vector.curves import curves_among, within
from vizextract.reading.vector.drawings import drawing_of, is_settled, tick_points, words_of
from vizextract.reading.vector.figure import Figure, nearest_plot, read_figure
from vizextract.reading.vector.ledger import unexplained
from vizextract.reading.vector.legends import Entry
from vizextract.reading.vector.markers import Marker
from vizextract.reading.vector.pieces import Owner, is_white, unowned
from vizextract.reading.vector.plot import Found, Plot
from vizextract.reading.vector.reader import WordReader
from vizextract.threads import one_thread

Record = dict[str, Any]
LONGEST_SIDE = 1100  # pixels
MOST_SHAPES = 8000  # of a figure; with more, its marks are buried under each other
MOST_STRAYS, MOST_PANELS = 5, 3  # pieces without an owner; single panels of one figure
HARMLESS = {
    "which_axis",
    "cut_off",
    "missing_mark",
    "two_ticks",
    "alike",
    "shared_axis",
    "uneven_axis",
}  # doubts that spoil no label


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


def _extent(plots: list[Plot], figure: Figure, picture: Picture) -> Box:
    """The box round some charts with their legends, without the page's text that their picture may show."""
    entries = [
        entry for legend in figure.legends if nearest_plot(legend[0].box, figure.plots) in plots for entry in legend
    ]
    words = [word for plot in plots for word in words_of(plot, figure) if word.role is not Role.OTHER]
    words += [word for entry in entries for word in entry.words]
    boxes = [plot.area for plot in plots] + [entry.box for entry in entries] + [word.box for word in words]
    extent = Box.around(np.reshape(boxes, (-1, 2))).grown(0.6 * plots[0].em)
    return Box(*np.round(extent.clipped(Box(0, 0, *picture.image.shape[1::-1]))))


def _is_sound(plot: Plot, chart: Chart) -> bool:
    unlabelled = any(one.track.mark in ("box", "area") or one.track.samples or one.track.pooled for one in plot.found)
    return chart.status != "uncalibrated" and not unlabelled and {doubt.code for doubt in chart.doubts} <= HARMLESS


def _shows_only(plots: list[Plot], extent: Box, figure: Figure, picture: Picture) -> bool:
    """Whether the labels can tell all that is in a box: what has none is learned as background."""
    others = [*picture.bitmaps, *(plot.area for plot in figure.plots if plot not in plots)]
    strays = [
        piece for piece in unowned(figure.pieces) if piece.direction is None and extent.contains(piece.box.centre)
    ]
    shown = [piece for piece in strays if not (is_white(piece.style.fill) and is_white(piece.style.stroke))]
    return all(box.gap(extent) for box in others) and len(shown) <= MOST_STRAYS


def _labels(plots: list[Plot], extent: Box, figure: Figure) -> Record:
    for plot in figure.plots:
        words_of(plot, figure)  # which gives the rest their roles
    roles = {word: Role.OTHER if word.role is None else word.role for word in figure.words if not word.box.gap(extent)}
    x_ticks, y_ticks = (np.vstack([tick_points(plot, axis)[0] for plot in plots]) for axis in (0, 1))
    swatches = [_swatch(entry).quad for legend in figure.legends for entry in legend if not entry.box.gap(extent)]
    return {
        "areas": np.array([plot.area.quad for plot in plots]),
        "x_ticks": x_ticks,
        "y_ticks": y_ticks,
        "swatches": np.reshape(swatches, (-1, 4, 2)),
        "texts": [{"quad": word.quad, "role": role.name.lower(), "text": word.text} for word, role in roles.items()],
        "inks": [ink for ink in _inks(figure) if not Box.around(ink["points"].reshape(-1, 2)).gap(extent)],
    }


def labelled_parts(picture: Picture, models: Models, engine: Engine) -> Iterator[tuple[Box, Record]]:
    """The parts of a picture that are fit to train on, with their labels: all its charts together, or single ones."""
    reader = WordReader(picture, models, engine)
    figure = read_figure(picture, reader)
    settled = {plot.area: plot for plot in figure.plots if is_settled(plot, picture) and not unexplained(plot)}
    studies = calibrated(picture, [drawing_of(plot, figure, picture) for plot in settled.values()], reader, Hints())
    pairs = ((settled[seen.drawing.view.panel.area], conclude(seen, models)) for seen in studies)
    sound = [plot for plot, chart in pairs if _is_sound(plot, chart)]
    if sound and _shows_only(sound, extent := _extent(sound, figure, picture), figure, picture):
        yield extent, _labels(sound, extent, figure)
        return
    for plot in sound[:MOST_PANELS]:
        if _shows_only([plot], extent := _extent([plot], figure, picture), figure, picture):
            yield extent, _labels([plot], extent, figure)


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


@one_thread()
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
        light = (picture for picture in pictures if 0 < len(picture.shapes) <= MOST_SHAPES)
        parts = ((picture, *part) for picture in light for part in labelled_parts(picture, models, engine))
        for number, (picture, extent, labels) in enumerate(parts, 1):
            name = f"{source.stem.replace('.', '-')}-{number}"
            _save(picture, extent, labels, out / name)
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
