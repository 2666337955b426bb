"""Sets raised and lowered signs on the line, at full size. A recogniser drops them, or reads them as other signs."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from vizextract.geometry import Array, Box, resized
from vizextract.reading.text.strips import MARGIN_ACROSS, MARGIN_ALONG, strip

EM = 40  # pixels of the strip that is searched
INKS = 150, 185, 115  # grey levels of ink, to try in turn: thin scripts fall apart, and bold ones touch their letters
FAINT, MOST_BETWEEN = 200, 0.08  # the grey level of any ink, and its share of the room between a script and the line
# Lengths in ems: how far beyond a line's box its scripts may lie.
BEYOND, ABOVE, BELOW = 0.7, 0.25, 0.45
USUAL_BASELINE, LEAST_CAPITAL = 0.78, 0.6  # from the top of a line's box, and the height of its capitals
# Lengths in heights of a capital.
SCRIPT_HEIGHT = 0.36, 0.95
RAISED_FOOT, RAISED_DASH = 0.28, 0.56  # above the baseline
LOWERED_FOOT, LOWERED_TOP = 0.08, 0.64  # below it, and above it; the top of a g or a p is higher
NEXT_SIGN = 0.45  # the widest gap before a script
CLEAR = 0.08  # the blur round a sign
ON_LINE = 0.07


class Glyph(NamedTuple):
    box: Box
    label: int


class Levelled(NamedTuple):
    """A grey strip, and the first and last column of each run of scripts in it, with 1 if raised and -1 if lowered."""

    grey: Array
    runs: list[tuple[float, float, int]]


def _surroundings(image: Array, quad: Array) -> tuple[Array, Box]:
    """The line and what lies round it as an upright strip, with the line's box in that."""
    em, length = np.hypot(*(quad[[3, 1]] - quad[0]).T)
    along, down = (quad[1] - quad[0]) / length * em, quad[3] - quad[0]
    grown = quad + np.outer([-1, 1, 1, -1], along) * BEYOND + np.outer([-ABOVE, -ABOVE, BELOW, BELOW], down)
    tall = 1 + ABOVE + BELOW
    grey = strip(image, grown, round(EM * tall * (1 + 2 * MARGIN_ACROSS)))
    side, top = BEYOND + MARGIN_ALONG * tall, (ABOVE + MARGIN_ACROSS * tall) * EM
    left = side / (length / em + 2 * side) * grey.shape[1]
    return grey, Box(left, top, grey.shape[1] - left, top + EM)


def _glyphs(grey: Array, line: Box, ink: int) -> tuple[list[Glyph], Array]:
    """The pieces of ink that reach into the line's rows, from left to right, and the map of their labels."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats((grey < ink).view(np.uint8))
    inner = Box(0, 0, *grey.shape[::-1]).grown(-1)
    boxes = [Box(left, top, left + width, top + height) for left, top, width, height, _ in stats.tolist()]
    own = [
        Glyph(box, label)
        for label, box in enumerate(boxes)
        if label and box.top < line.bottom and box.bottom > line.top and box == box.clipped(inner)
    ]
    return sorted(own, key=lambda glyph: glyph.box.left), labels


def _baseline(letters: list[Box], line: Box) -> tuple[float, float]:
    """The row on which most letters stand, and the height of a capital."""
    feet = np.array([box.bottom for box in letters])
    votes = (abs(feet[:, None] - feet) < ON_LINE * EM) @ np.array([box.width * box.height for box in letters])
    baseline = feet[(votes * np.exp(-(((feet - line.top) / EM - USUAL_BASELINE) ** 2) / 0.06)).argmax()]
    standing = [box.height for box in letters if abs(box.bottom - baseline) < ON_LINE * EM]
    return float(baseline), max(*standing, LEAST_CAPITAL * EM)


def _shift(box: Box, baseline: float, capital: float) -> int:
    """1 for a raised sign, -1 for a lowered one, and 0 for any other."""
    foot, top, height = (baseline - box.bottom) / capital, (baseline - box.top) / capital, box.height / capital
    if height < SCRIPT_HEIGHT[0]:
        return int((foot + top) / 2 > RAISED_DASH)
    if height > SCRIPT_HEIGHT[1]:
        return 0
    degree = 0.85 < box.width / box.height < 1.15 and height < 0.52
    comma = box.width < 0.75 * box.height and top < 0.33 and height < 0.56 and foot > -0.33
    return int(foot > RAISED_FOOT and not degree) - int(foot < -LOWERED_FOOT and top < LOWERED_TOP and not comma)


def _stands_free(grey: Array, box: Box, shift: int, baseline: float, capital: float) -> bool:
    """Whether there is only paper between a sign and the line. A piece of a broken 7 or 9 has the rest of it there."""
    top, bottom = (
        (box.bottom + CLEAR * capital, baseline) if shift > 0 else (baseline - capital, box.top - CLEAR * capital)
    )
    between = grey[Box(box.left + 0.15 * box.width, top, box.right - 0.15 * box.width + 1, bottom).slices]
    return not between.size or bool((between < FAINT).mean() < MOST_BETWEEN)


def _runs(
    grey: Array, glyphs: list[Glyph], line: Box, baseline: float, capital: float
) -> list[tuple[list[Glyph], int]]:
    """The line's signs, in runs of one shift. It goes on past its box for as long as scripts follow closely."""
    runs: list[tuple[list[Glyph], int]] = []
    shifts = [_shift(glyph.box, baseline, capital) for glyph in glyphs]
    if not any(
        shift and glyph.box.height > SCRIPT_HEIGHT[0] * capital for glyph, shift in zip(glyphs, shifts, strict=True)
    ):
        return []
    plain, end = [glyph.box for glyph, shift in zip(glyphs, shifts, strict=True) if not shift], -np.inf
    for glyph, shift in zip(glyphs, shifts, strict=True):
        if (box := glyph.box).right <= line.left:
            continue
        if shift:
            part = any(min(box.right, own.right) - max(box.left, own.left) > 0.6 * box.width for own in plain)  # of a %
            near = box.left - end < NEXT_SIGN * capital
            shift *= not part and near and _stands_free(grey, box, shift, baseline, capital)
        if box.left > line.right and not shift:
            break
        piece = runs and runs[-1][1] and box.centre[0] < end  # of a script that has fallen apart
        if piece or (runs and runs[-1][1] == shift):
            runs[-1][0].append(glyph)
        else:
            runs.append(([glyph], shift))
        end = max(end, box.right)
    return [(run, shift * any(one.box.height > SCRIPT_HEIGHT[0] * capital for one in run)) for run, shift in runs]


def _set(grey: Array, labels: Array, run: list[Glyph], scaled_to: tuple[float, float] | None) -> Array:
    """A run's own ink as columns of a strip; `scaled_to` is the baseline and height to give it."""
    box = Box.around(np.vstack([glyph.box.quad for glyph in run]))
    columns = box.grown(2).slices[1]
    own = cv2.dilate(np.isin(labels[:, columns], [glyph.label for glyph in run]).view(np.uint8), np.ones((5, 5)))
    piece = np.where(own, grey[:, columns], 255).astype(np.uint8)
    if scaled_to is None:
        return piece
    zoom = scaled_to[1] / box.height
    move = np.array([[zoom, 0, 2], [0, zoom, scaled_to[0] - zoom * box.bottom]])
    return cv2.warpAffine(piece, move, (round(piece.shape[1] * zoom) + 4, len(piece)), None, cv2.INTER_CUBIC, 0, (255,))


def _levelled(grey: Array, line: Box, ink: int, height: int) -> Levelled | None:
    glyphs, labels = _glyphs(grey, line, ink)
    letters = [
        glyph.box
        for glyph in glyphs
        if glyph.box.height > 0.3 * EM and line.left < glyph.box.right and glyph.box.left < line.right
    ]
    if not letters:
        return None
    baseline, capital = _baseline(letters, line)
    runs = _runs(grey, glyphs, line, baseline, capital)
    if not any(shift for _, shift in runs):
        return None
    pieces, spans, end = [], [], runs[0][0][0].box.left - MARGIN_ALONG * EM
    for run, shift in runs:
        pieces.append(np.full((len(grey), max(round(run[0].box.left - end) - 4, 0)), 255, np.uint8))
        start = sum(piece.shape[1] for piece in pieces)
        pieces.append(_set(grey, labels, run, (baseline, capital) if shift else None))
        spans += [(start, start + pieces[-1].shape[1], shift)] if shift else []
        end = max(glyph.box.right for glyph in run)
    rows = slice(max(round(baseline - 1.35 * capital), 0), round(baseline + 0.45 * capital))
    joined = np.hstack([*pieces, np.full((len(grey), round(MARGIN_ALONG * EM)), 255, np.uint8)])[rows]
    width = 8 * max(round(joined.shape[1] * height / len(joined) / 8), 2)
    zoom = width / joined.shape[1]
    return Levelled(
        resized(joined, width, height), [(start * zoom, stop * zoom, shift) for start, stop, shift in spans]
    )


def levelled(image: Array, quad: Array, height: int) -> Iterator[Levelled]:
    """Ways to set the scripts of the text in `quad` on its line, as strips of some height. Plain text has none."""
    grey, line = _surroundings(image, quad)
    return filter(None, (_levelled(grey, line, ink, height) for ink in INKS))
