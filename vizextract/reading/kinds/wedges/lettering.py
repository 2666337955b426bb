"""Prepares a pie's text for reading: rubs out the slices and the leaders, and puts right the boxes of the lines."""

from typing import NamedTuple

import cv2
import numpy as np

from vizextract.geometry import Array, Box, dilated, opened, regions, runs
from vizextract.reading.kinds.grounds import as_on_paper, differences, pixel_centres
from vizextract.reading.kinds.wedges.disc import OUTSIDE, Disc
from vizextract.reading.kinds.wedges.propose import near_edges
from vizextract.reading.layout.panel import TextBox

EDGE = 3.0  # pixels across the blurred edge of a slice
LEADER_INK, LETTER_INK = 14, 50  # levels from the paper
LEADER_FOOT = 5.0  # pixels from the rim to a leader's start; half an em is added
# Lengths are in ems.
SHORTEST_LEADER = 0.5
HUGGING = 12.0  # more pixels than this by the rim are a shadow
TRAILING, LETTER_GAP = 1.2, 0.3  # how far a line may go on past its box, and the widest gap there
SWATCH = 0.3, 4.5  # its least and greatest width
LABEL_GAP = 0.55  # between the labels of two slices that stand in one row


class Leader(NamedTuple):
    foot: Array
    tip: Array
    pixels: Array


def erase(image: Array, disc: Disc, paper: Array) -> None:
    """Paint a pie over with the paper, leaving any text on it."""
    part, points = pixel_centres(image, disc.box.grown(EDGE + disc.seam))
    owners = disc.owners(points)
    fills = np.vstack([[wedge.color for wedge in disc.wedges], paper]).round()
    ink, edges = differences(part, fills[owners]), near_edges(owners, EDGE + disc.seam + disc.radius / 100)
    for drop in np.linspace(0, disc.wall, 6)[1:] if disc.wall else ():
        edges |= dilated(disc.owners(points - (0, drop)) != OUTSIDE, 5) & (owners == OUTSIDE)
    clear = np.where(edges, 0, ink)
    beside = edges & dilated(clear > LETTER_INK, 2 * round(EDGE) + 1)  # where a letter may cross an edge
    others = np.vstack([np.roll(fills[:-1], 1, axis=0), np.tile(paper, (len(fills) - 1, 1))])
    blends = np.linspace(np.tile(fills[:-1], (2, 1)), others, 5).reshape(-1, 3)
    lettered = np.zeros_like(edges)
    lettered[beside] = abs(part[beside][:, None] - blends).max(axis=2).min(axis=1) > LETTER_INK
    ink[edges & ~lettered] = 0
    covered = edges | (owners != OUTSIDE)
    part[covered] = as_on_paper(ink[covered], paper)


def from_rim(disc: Disc, points: Array) -> Array:
    """How many pixels each of (n, 2) points lies outside the pie."""
    pulled = max(float(np.hypot(*wedge.offset)) for wedge in disc.wedges)
    raised = points - np.outer((points[:, 1] - disc.centre[1]).clip(0, disc.wall), (0, 1))
    return np.asarray((disc.polar(raised)[1] - 1) * disc.radii.mean() - pulled)


def take_leaders(erased: Array, disc: Disc, texts: list[TextBox], paper: Array) -> list[Leader]:
    """The strokes that lead away from the rim. They are rubbed out, as their ends would be read as dashes."""
    em = float(np.median([text.em for text in texts] or [disc.radius / 10]))
    words = [text.box for text in texts if text.box.width > 0.7 * text.em]  # a leader may pass for one letter
    part, points = pixel_centres(erased, disc.box.grown(disc.radius))
    leaders = []
    for rows, columns in regions(differences(part, paper) > LEADER_INK, 8):
        own = points[rows, columns]
        gaps = from_rim(disc, own)
        if gaps.min() > LEADER_FOOT + em / 2 or gaps.max() < LEADER_FOOT or np.ptp(gaps) < SHORTEST_LEADER * em / 2:
            continue
        if (gaps < LEADER_FOOT + em / 2).sum() > HUGGING * em:
            continue
        start = own[gaps < gaps.min() + em]
        if len(own) > SHORTEST_LEADER * em and not any(box.contains(start).mean() > 0.5 for box in words):
            foot = own[gaps.argmin()]
            leaders.append(Leader(foot, own[np.hypot(*(own - foot).T).argmax()], own))
            clear = ~np.any([np.zeros(len(own)), *(box.grown(-0.15 * em).contains(own) for box in words)], axis=0)
            part[rows[clear], columns[clear]] = paper
    return leaders


def find_swatches(erased: Array, discs: list[Disc], texts: list[TextBox], known: list[Box]) -> list[Box]:
    """Small solid patches in the wedges' colours, other than the `known` swatches."""
    em = float(np.median([text.em for text in texts] or [np.inf]))
    if not texts or len(known) >= max(len(disc.wedges) for disc in discs):
        return []
    found = list(known)
    for color in {tuple(wedge.color) for disc in discs for wedge in disc.wedges}:
        solid = opened(differences(erased, np.array(color)) < LEADER_INK, (max(round(SWATCH[0] * em), 3),) * 2)
        for left, top, width, height, count in cv2.connectedComponentsWithStats(solid.view(np.uint8))[2][1:].tolist():
            box = Box(left, top, left + width, top + height)
            lettered = any(text.box.contains(box.centre) and text.box.width > 2 * width for text in texts)
            patch = count > 0.7 * width * height and width < SWATCH[1] * em and height < SWATCH[1] * em / 2
            if patch and not lettered and not any(other.gap(box) == 0 for other in found):
                found.append(box)
    return found[len(known) :]


def _inked_columns(erased: Array, box: Box, paper: Array) -> Array:
    part = erased[box.slices]
    inked = (differences(part, paper) > LETTER_INK).any(axis=0) if part.size else np.empty(0)
    return np.asarray(np.flatnonzero(inked) + box.slices[1].start + 0.5)


def whole_lines(erased: Array, disc: Disc, line: TextBox, paper: Array) -> list[TextBox]:
    """A level line with any dots or comma after its box, and cut where it runs on into the next slice's label."""
    box, em = line.box, line.em
    if line.frame[0, 0] < 0.98:
        return [line]
    columns = _inked_columns(erased, box._replace(right=box.right + TRAILING * em), paper)
    if not (columns < box.right).any():
        return []
    end = [run for run in runs(columns, 1 + LETTER_GAP * em) if run[0] < box.right][-1][-1]
    box = box._replace(right=max(box.right, end + 1))
    pieces = runs(columns[columns < box.right], LABEL_GAP * em)
    owners = disc.owners(np.array([(piece.mean(), box.centre[1]) for piece in pieces]))
    cuts = np.flatnonzero(np.diff(owners)).tolist()
    lefts, rights = (
        [box.left, *(pieces[cut + 1][0] - 1 for cut in cuts)],
        [*(pieces[cut][-1] + 1 for cut in cuts), box.right],
    )
    return [
        TextBox(box._replace(left=left, right=right).quad, line.role) for left, right in zip(lefts, rights, strict=True)
    ]
