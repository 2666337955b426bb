"""What a plot area holds besides data: its frame, ticks and grid, the boxes round its text, and what nobody can see."""

from collections import defaultdict

import cv2
import numpy as np

from vizextract.geometry import Array, Box, along, rim, sample
from vizextract.inputs.picture import Letters
from vizextract.reading.vector.pieces import TOUCH, Owner, Piece, boxes_of, claim, encloses, is_white, on_white
from vizextract.reading.vector.plot import Plot
from vizextract.reading.vector.rulers import LONGEST_TICK, SIDES, axis_of
from vizextract.reading.vector.words import Word

# Lengths are in ems.
ON_FRAME = 0.2
SPANNING = 0.85  # of the plot area that a grid line covers
LARGER_THAN_MARKS, MOST_PATCHES = 4.0, 200
TINTED = 40  # RGB levels between a colour's channels, from which it is no grey
SHOWS = 12  # RGB levels between ink and paper


def _claim_frame(plot: Plot) -> None:
    area, slack = plot.area, ON_FRAME * plot.em
    for piece in plot.free():
        if piece.is_rectangle and encloses(piece.box, area, 3 * slack):
            piece.owner = Owner.FRAME
        elif (way := piece.direction) is not None and (len(piece.points) <= 3 or _is_grey(piece)):
            on_side = min(abs(piece.middle(1 - way) - place) for place in area[1 - way :: 2]) < slack
            if on_side and (
                piece.size > 0.5 * (area[way + 2] - area[way])
                or piece.size > LONGEST_TICK * plot.em
                and _is_grey(piece)
                and not piece.solid
            ):
                piece.owner = Owner.FRAME


def _is_grey(piece: Piece) -> bool:
    color = on_white(piece.style.stroke or (0, 0, 0, 255))
    return bool(color.max() - color.min() < TINTED)


def _claim_grid(plot: Plot) -> None:
    """Lines of one pen that span the area: several in grey or at ticks, or a lone one that looks like the rest."""
    families: list[tuple[int, list[list[Piece]]]] = []
    for way in (0, 1):
        length, rows = plot.area[way + 2] - plot.area[way], defaultdict(list)
        for piece in plot.lines(way):
            if len(piece.points) <= 3:
                rows[piece.pen, round(piece.middle(1 - way) * 2)].append(piece)
        by_pen = defaultdict(list)
        for (pen, _), row in rows.items():
            spans = boxes_of(row)[:, way::2]
            ends = abs(spans.min() - plot.area[way]) + abs(spans.max() - plot.area[way + 2])
            covered = np.diff(spans).sum() / length
            if covered > SPANNING or (ends < plot.em and covered > 0.3):
                by_pen[pen].append(row)
        families += [(way, family) for family in by_pen.values()]
    framing = {piece.pen for piece in plot.pieces if piece.owner is Owner.FRAME and piece.style.stroke}
    for way, family in sorted(families, key=lambda one: -len(one[1])):
        places, first = np.array([row[0].middle(1 - way) for row in family]), family[0][0]
        ticked = (abs(places[:, None] - plot.labelled(1 - way)).min(axis=1, initial=np.inf) < 3 * TOUCH).sum()
        pale = on_white(first.style.stroke or (0, 0, 0, 0)).min() > 150 and _is_grey(first)
        several = len(family) > 1 and (ticked > 1 or pale or len(family) > 2 and _is_grey(first))
        if several or first.pen in plot.grid or (ticked and (pale or first.pen in framing and not first.style.dashes)):
            claim((piece for row in family for piece in row), Owner.FRAME)
            plot.grid |= {first.pen} if several else set()


def _claim_ticks(plot: Plot) -> None:
    """Short lines of one length that stand on an axis."""
    em = plot.em
    levels = {
        (axis_of(side), round(level, 1))
        for side in SIDES
        for level in (getattr(plot.area, side), plot.frame.rulers[side].level)
    }
    axes = [piece for piece in plot.pieces if piece.owner is Owner.FRAME and piece.direction is not None]
    colors = {piece.style.stroke for piece in plot.pieces if piece.owner is Owner.FRAME}
    levels |= {
        (way, piece.middle(1 - way))
        for piece in axes
        if piece.pen not in plot.grid and (way := piece.direction) is not None
    }
    for axis, level in levels:
        rows, labelled = defaultdict(list), plot.labelled(axis)
        for piece in plot.lines(1 - axis):
            low, high = piece.span(1 - axis)
            if piece.size < LONGEST_TICK * em and low - ON_FRAME * em < level < high + ON_FRAME * em:
                rows[piece.style.stroke, round(low - level), round(high - level)].append(piece)
        for (color, *_), row in rows.items():
            ticked = (abs(np.array([piece.middle(axis) for piece in row])[:, None] - labelled) < 3 * TOUCH).any(axis=1)
            outside = not plot.area.grown(-TOUCH).contains(np.array([piece.box.centre for piece in row])).any()
            if (
                outside
                or (ticked.sum() > 1 and (color in colors or _is_grey(row[0])))
                or (len(row) > 2 and color in colors)
            ):
                claim(row, Owner.FRAME)
                colors.add(color)


def claim_furniture(plot: Plot) -> None:
    _claim_frame(plot)
    _claim_grid(plot)
    _claim_ticks(plot)


def covers(pieces: list[Piece]) -> list[Piece]:
    """Opaque white fills, which hide what was drawn before them."""
    return [piece for piece in pieces if (fill := piece.style.fill) and fill[3] == 255 and is_white(fill)]


def _inside(points: Array, polygon: Array) -> Array:
    contour = polygon.astype(np.float32)
    return np.array([cv2.pointPolygonTest(contour, point, False) >= 0 for point in points.tolist()])


def _within(boxes: Array, box: Box) -> Array:
    return np.asarray(box.grown(TOUCH).contains(boxes.reshape(-1, 2, 2)).all(axis=1))


def without_painted_over(pieces: list[Piece], letters: Letters) -> tuple[list[Piece], Letters]:
    """Publishers patch figures with white rectangles, and may leave a whole earlier version under one."""
    em = float(np.median(letters.sizes)) if letters.text else 20.0
    patches = [
        piece for piece in covers(pieces) if not piece.style.stroke and piece.size > em / 2 and piece.is_rectangle
    ]
    boxes, numbers = boxes_of(pieces), np.array([piece.number for piece in pieces])
    hidden, unseen = np.zeros(len(pieces), bool), np.zeros(len(letters.text), bool)
    for patch in sorted(patches, key=lambda piece: -piece.size)[:MOST_PATCHES]:
        box = patch.box.clipped(patch.window or patch.box)
        if patch.masks:
            continue
        unseen |= (letters.numbers < patch.number) & box.contains(letters.centres)
        if min(box.width, box.height) > LARGER_THAN_MARKS * em:
            hidden |= (numbers < patch.number) & _within(boxes, box)
    return [piece for piece, gone in zip(pieces, hidden, strict=True) if not gone], letters.kept(~unseen)


def is_clipped_away(piece: Piece) -> bool:
    """Whether a clip lets none of it show. A path may hold many markers, of which only some lie outside."""
    if piece.window and piece.box.gap(piece.window) > piece.style.width / 2:
        return True
    probes = np.vstack([piece.points[:: len(piece.points) // 12 + 1], piece.box.centre])
    small = all(piece.size < np.ptp(mask, axis=0).max() / 2 for mask in piece.masks)
    return small and any(not _inside(probes, mask).any() for mask in piece.masks)


def claim_hidden(plot: Plot) -> None:
    """Pieces that are painted over in white, and those that the picture has no trace of, as in a hidden layer."""
    free = plot.free()
    boxes, numbers = boxes_of(free), np.array([piece.number for piece in free])
    order = np.argsort(boxes[:, 0])
    lefts = boxes[order, 0]
    for cover in covers(plot.pieces):
        if cover.owner is Owner.NOTE or cover.owner is None and is_white(cover.style.stroke):
            near = order[slice(*np.searchsorted(lefts, cover.box.grown(TOUCH)[::2]))]
            near = near[(numbers[near] < cover.number) & _within(boxes[near], cover.box)]
            for piece in (free[index] for index in near.tolist() if free[index].owner is None):
                if cover.is_rectangle or _inside(piece.points[:8], cover.points).all():
                    piece.owner = Owner.HIDDEN
    grounds = [piece.style.fill for piece in plot.pieces if piece.owner is Owner.FRAME and piece.style.fill]
    paper = on_white(grounds[-1]) if grounds else np.median(rim(plot.image)[::20], axis=0)
    for piece in plot.free():
        if not _shows(piece, plot.image, paper):
            piece.owner = Owner.HIDDEN


def _shows(piece: Piece, image: Array, paper: Array) -> bool:
    paints = [on_white(paint) for paint in piece.style[:2] if isinstance(paint, tuple)]
    contrast = max(abs(paint - paper).max() for paint in paints)
    if contrast < 3:
        return False
    if piece.size < 60:
        patch = image[piece.box.grown(1 + piece.style.width / 2).slices]
        return not patch.size or bool(abs(patch - paper).max() > min(SHOWS, contrast / 8))
    probes = along(piece.points, piece.size / 150) if not piece.closed else piece.points
    seen = sample(image, probes[:, None] + np.array([(0, 0), (1, 1), (-1, -1)]))
    return piece.closed or bool((abs(seen - paper).max(axis=(1, 2)) > min(SHOWS, contrast / 8)).mean() > 0.03)


def is_legible(word: Word, image: Array) -> bool:
    """Whether the picture has any ink where a word is."""
    patch = image[word.box.grown(word.em / 4).slices]
    return bool(patch.size) and int(patch[..., 1].max()) - int(patch[..., 1].min()) + int(np.ptp(patch[..., 2])) > SHOWS


def text_boxes(pieces: list[Piece], words: list[Word], areas: list[Box]) -> list[Piece]:
    """Rectangles that are there to hold text, such as a legend's. A bar with its value on it holds a number alone."""
    centres, held = np.reshape([word.box.centre for word in words], (-1, 2)), []
    for piece in (piece for piece in pieces if piece.owner is None and piece.closed):
        if piece.size < 8 or any(encloses(piece.box, area, 0.05 * area.width) for area in areas):
            continue
        own = [words[index] for index in np.flatnonzero(piece.box.contains(centres))]
        own = [word for word in own if encloses(piece.box, word.box, 0.4 * word.em)]
        if (
            own
            and (piece.is_rectangle or piece.fullness > (0.7 if is_white(piece.style.fill) else 0.88))
            and any(word.value is None for word in own)
        ):
            written = sum(word.length * word.em for word in own) / (piece.box.width * piece.box.height)
            if written > (
                0.2 if not piece.is_rectangle else 0.08 if is_white(piece.style.fill) or len(own) > 1 else 0.3
            ):
                held.append(piece)
    return held
