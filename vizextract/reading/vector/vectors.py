"""Series made of a document's own shapes. The mark network still says which shapes are data."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from vizextract.geometry import Array, Box, along, dilated, distances, sample
from vizextract.inputs.picture import Shape
from vizextract.model.doubts import Doubt
from vizextract.model.hints import MOST_SERIES
from vizextract.reading.kinds.lines.lines import SHORTEST
from vizextract.reading.scene import maps
from vizextract.reading.scene.colors import hex_color
from vizextract.reading.scene.strokes import FLOOR
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import View

LARGEST_MARKER = 0.12  # of the plot area's longer side
LEAVES = Doubt("cut_off", "it leaves the plot area, and is given only as far as it is shown")
SAME_FORM, MOST_FORMS = 0.15, 60  # of a shape's size; and how many of one colour a shape is held against
MOST_LINKED = 2000  # markers on one line
SEEN = 0.45  # the share of a shape that the network must take for a mark
TOUCH, SNAP = 0.05, 3.0  # pixels: ends this near are one point, and measured places this near a corner are on it


def _color(shape: Shape) -> str:
    paints = [paint for paint in (shape.style.fill, shape.style.stroke) if paint] or [(0, 0, 0, 255)]
    return hex_color(np.array([next((paint for paint in paints if min(paint[:3]) < 250), paints[0])[:3]]))


def _centre(shape: Shape) -> Array:
    """The middle of its box; but a regular triangle, pentagon or star stands on the mean of its corners."""
    box = Box.around(shape.points)
    if abs(box.width - box.height) < 0.02 * box.width:
        return box.centre
    return np.asarray(np.unique(shape.points.round(3), axis=0).mean(axis=0))


def _glyphs(shapes: list[Shape], largest: float) -> Iterator[list[Shape]]:
    """Runs of small shapes round one centre, such as the two strokes of a plus, or a fill and its outline."""
    run: list[Shape] = []
    for shape in (shape for shape in shapes if 0 < np.ptp(shape.points, axis=0).max() < largest):
        size = np.ptp(shape.points, axis=0).max()
        twin = any(_alike(other, shape) for other in run)
        if run and (
            twin or abs(Box.around(shape.points).centre - Box.around(run[0].points).centre).max() > 0.02 * size
        ):
            yield run
            run = []
        run.append(shape)
    yield from [run] if run else []


def _alike(a: Shape, b: Shape) -> bool:
    """Whether shapes differ only in place and size. Writers round coordinates, so small ones vary a little."""
    if (a.style[:2], len(a.points), a.closed) != (b.style[:2], len(b.points), b.closed):
        return False
    this, that = ((one.points - one.points.min(axis=0)) / np.ptp(one.points, axis=0).max() for one in (a, b))
    return bool(abs(this - that).max() < SAME_FORM)


def _entry(view: View, points: Array) -> int | None:
    return next((index for index, box in enumerate(view.swatches) if box.grown(3).contains(points).any()), None)


def _markers(view: View, shapes: list[Shape]) -> tuple[list[Track], set[int]]:
    kinds: dict[Hashable, list[list[list[Shape]]]] = defaultdict(list)
    for glyph in _glyphs(shapes, LARGEST_MARKER * max(view.panel.area.width, view.panel.area.height)):
        sides = np.ptp(np.vstack([shape.points for shape in glyph]), axis=0)
        if sides.min() > 0.55 * sides.max() and (len(glyph) > 1 or len(glyph[0].points) > 3):
            painted = kinds[tuple(shape.style[:2] for shape in glyph)]
            kind = next((kind for kind in painted[-MOST_FORMS:] if all(map(_alike, kind[0], glyph))), None)
            if kind is None:
                painted.append(kind := [])
            kind.append(glyph)
    tracks, entries, marked = [], set(), dilated(view.masks[maps.MARKER], 3) > FLOOR
    for glyphs in (kind for painted in kinds.values() for kind in painted):
        centres = view.to_view(np.array([_centre(glyph[0]) for glyph in glyphs]))
        points = centres[sample(view.plotted, centres) & view.area.grown(1 + SNAP).contains(centres)]
        entry = _entry(view, centres)
        if len(points) >= (2 if entry is None else 1) and sample(marked, points).mean() > SEEN:
            size = float(np.ptp(view.to_view(glyphs[0][0].points), axis=0).max())
            points = np.unique(points.round(4), axis=0)
            tracks.append(Track("scatter", points, _color(glyphs[0][0]), entry, size, exact=points))
            entries |= {entry}
    return (tracks, {entry for entry in entries if entry is not None}) if len(tracks) <= MOST_SERIES else ([], set())


def _chains(shapes: list[Shape]) -> list[Shape]:
    """Strokes, with those joined that go on from each other: at a point, or across a gap within one object."""
    chains: list[list[Shape]] = []
    for shape in (shape for shape in shapes if shape.style.stroke and not shape.style.fill):
        last = chains[-1][-1] if chains else None
        onward = last and shape.number == last.number and last.points[0, 0] < last.points[-1, 0] <= shape.points[0, 0]
        alike = last and last.style == shape.style and not (last.closed or shape.closed)
        if last and alike and (onward or abs(shape.points[0] - last.points[-1]).max() < TOUCH):
            chains[-1].append(shape)
        else:
            chains.append([shape])
    return [replace(chain[0], points=np.vstack([shape.points for shape in chain])) for chain in chains]


def _shown(line: Array, area: Box) -> tuple[Array, bool]:
    """The part of a polyline inside the plot area, and whether it leaves through the top or the bottom."""
    inside = area.grown(2 * SNAP).contains(line)
    parts = [line[index : index + 1] for index in np.flatnonzero(inside[:1])]
    for index in range(1, len(line)) if not inside.all() else ():
        if not inside[index - 1 : index + 1].all() and not Box.around(line[index - 1 : index + 1]).gap(area):
            steps = np.linspace(line[index - 1], line[index], 500)
            parts.append(steps[area.contains(steps)][:: max(area.contains(steps).sum() - 1, 1)])
        parts += [line[index : index + 1]] * int(inside[index])
    beside = (line[:, 0] < area.left) | (line[:, 0] > area.right)
    line = line if inside.all() else np.vstack([line[:0], *parts])
    return line[abs(np.diff(line, axis=0, prepend=np.inf)).max(axis=1) > 0], bool((~inside & ~beside).any())


def _lines(view: View, shapes: list[Shape]) -> tuple[list[Track], set[int]]:
    keys: dict[Hashable, int] = {}
    for shape in shapes:
        points = view.to_view(shape.points)
        level = np.ptp(points[:, 1]) < TOUCH < np.ptp(points[:, 0]) < view.area.width / 3
        if level and shape.style.stroke and (entry := _entry(view, points.mean(axis=0))) is not None:
            keys.setdefault((shape.style.stroke[:3], shape.style.dashes), entry)
    tracks: list[Track] = []
    inked = dilated(np.maximum(view.masks[maps.LINE], view.masks[maps.MARKER]), 3) > FLOOR
    for chain in _chains(shapes):
        points, leaves = _shown(view.to_view(chain.points), view.area)
        if len(points) < 2 or np.ptp(points[:, 0]) < SHORTEST * view.area.width:
            continue
        points, entry = (
            points[:: -1 if (np.diff(points[:, 0]) <= 0).all() else 1],
            keys.get((chain.style.stroke and chain.style.stroke[:3], chain.style.dashes)),
        )
        path, ruled = along(points), len(points) < 6 and (abs(np.diff(points, axis=0)).min(axis=1) < TOUCH).all()
        if (sample(inked, path) & sample(view.plotted, path)).mean() > (0.9 if ruled else SEEN / (1 + leaves)):
            entry = None if entry in [track.entry for track in tracks] else entry
            size = chain.style.width * float(view.zoom.mean())
            tracks.append(Track("line", path, _color(chain), entry, size, exact=points, doubts=[LEAVES] * leaves))
    return tracks, set(keys.values())


def vector_tracks(view: View, shapes: tuple[Shape, ...]) -> tuple[tuple[list[Track], set[int]], ...]:
    """The marker series and the lines, each with the legend entries that show such a mark."""
    if not shapes:
        return ([], set()), ([], set())
    shown = Box.around(view.to_image(Box(0, 0, *view.image.shape[1::-1]).quad))
    near = [shape for shape in shapes if not Box.around(shape.points).gap(shown)]
    markers, lines = _markers(view, near), _lines(view, near)
    for marked, line in product(markers[0], lines[0]):  # its line has the markers' order, and their very anchors
        course = np.asarray(line.exact)
        if (
            course.shape == marked.points.shape
            and len(course) <= MOST_LINKED
            and distances(marked.points, course).min(axis=1).max() < marked.size / 4
        ):
            marked.points = marked.exact = course
    return markers, lines
