"""Proposes the pies that a round outline may be, and keeps the one that redraws it best."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from vizextract.geometry import Array, Box, dilated, opened, places_of, sample
from vizextract.reading.kinds.grounds import differences, pixel_centres
from vizextract.reading.kinds.wedges.disc import OUTSIDE, Disc, Wedge, directions, turns_apart, turns_of
from vizextract.reading.kinds.wedges.hatched import hatched
from vizextract.reading.kinds.wedges.outline import fitted_discs, round_outlines
from vizextract.reading.kinds.wedges.slices import ON_SLICE, SAME, colors_at, sliced

GRID = 300  # samples across the picture of a pie that is compared
MARGIN = 0.2  # radii round a pie, where a slice that is pulled out would show
STROKE = 0.04  # radii: the widest stroke of text
CLEAN = 0.004  # the share of a pie's area that may differ from its redrawing
POOR = 0.08  # the share from which the wedges are not believed at all
SOLID, FILLED = 0.6, 0.15  # the least shares of a pie with its wedges' colours, and with those that are not the paper's
BETTER = 0.7
ROUND_ENOUGH = 0.75  # the least height of an exploded pie over its width
SHADING = 5.0  # how many times further from its colour than its median pixel a shaded slice may be
MOST_PIES = 40
STRAIGHT = 0.8  # pixels from a cut's edge to its line
WIDEST_HOLE = 0.62  # the cuts of a thinner ring are too short to point at its centre
NEAR_CUT = 0.05  # radii from a cut as first found to its edge


class Fit(NamedTuple):
    """`misfit` is the share of the pie's area that differs from its redrawing, and `fault` is where."""

    disc: Disc
    misfit: float
    fault: Box | None


def _sampled(image: Array, box: Box) -> tuple[Array, Array, float]:
    """Colours on a grid over a box, their places, and the grid's step in pixels."""
    box, step = box.clipped(Box(0, 0, *image.shape[1::-1])), max(round(box.width / GRID), 1)
    points = np.dstack(np.meshgrid(*(np.arange(int(box[axis]), int(box[axis + 2]), step) + 0.5 for axis in (0, 1))))
    return sample(image, points), points.astype(np.float32), step


def near_edges(owners: Array, width: float) -> Array:
    """The pixels of a redrawn pie within half a `width` of an edge."""
    size = 2 * round(width / 2) + 1
    return np.asarray(dilated(owners, size) != -dilated(-owners, size))


def _outlined(image: Array, disc: Disc, wedge: Wedge, paper: Array) -> bool:
    """Whether a line runs along a wedge's rim. Without one, a wedge of the paper's colour is only a gap."""
    turns = wedge.start + wedge.share * np.linspace(0.1, 0.9, 25)
    across = np.array([disc.at(wedge, 1 + shift / disc.radius, turns) for shift in range(-5, 4)])
    inked = differences(sample(image, across), paper) > 2 * SAME
    return bool((inked[:-2] | inked[1:-1] | inked[2:]).mean(axis=1).max() > 0.9)


def measured(image: Array, disc: Disc, paper: Array, texts: Sequence[Box] = ()) -> Fit:
    """Thin marks and `texts` do not count. A shaded slice may stray from its colour, but not to another's."""
    if disc.hatched:  # its pattern cannot be redrawn; its outline and its cuts were seen whole
        return Fit(disc, 0.0, None)
    part, points, step = _sampled(image, disc.box.grown(MARGIN * disc.radius))
    owners, colors = disc.owners(points), np.array([wedge.color for wedge in disc.wedges])
    gaps = np.array([differences(part, color) for color in colors])
    own, nearest = np.take_along_axis(gaps, owners[None].clip(0), 0)[0], gaps.min(axis=0)
    shading = [np.median(own[owners == index]) if (owners == index).any() else 0 for index in range(len(colors))]
    slack = np.clip(SHADING * np.array(shading), 3 * SAME, 2 * ON_SLICE)[owners]
    wrong = (owners != OUTSIDE) & ((own > slack) | ((own > SAME) & (nearest < own / 3)))
    ink, reach = differences(part, paper) > 2 * SAME, disc.polar(points)[1]
    if not disc.wall:
        spilt = (owners == OUTSIDE) & ink & (nearest < SAME) & (reach < 1 + MARGIN)
        hollow = (owners == OUTSIDE) & (reach < disc.hole)
        nested = hollow & (differences(part, np.median(part[hollow], axis=0)) > ON_SLICE) if hollow.any() else hollow
        wrong |= spilt | nested
    wrong &= ~near_edges(owners, (disc.seam + 3) / step)
    inside = owners != OUTSIDE
    if not inside.any() or (own[inside] < ON_SLICE).mean() < SOLID or (ink & (own < ON_SLICE))[inside].mean() < FILLED:
        return Fit(disc, 1.0, disc.box)
    for text in texts:
        wrong &= ~text.contains(points)
    wrong = opened(wrong, (max(round(STROKE * disc.radius / step), 3),) * 2)
    for index, wedge in enumerate(disc.wedges):
        if abs(wedge.color - paper).max() <= SAME and not _outlined(image, disc, wedge, paper):
            wrong |= owners == index
    misfit = wrong.sum() / max((owners != OUTSIDE).sum(), 1)
    return Fit(disc, float(misfit), Box.around(points[wrong]) if wrong.any() else None)


def _cut_offset(image: Array, disc: Disc, turn: float, reaches: Array) -> tuple[Array, float] | None:
    """The normal of a cut, and how far along it from the centre the cut's line passes; None where it is unclear."""
    way = directions(turn) * disc.radii
    normal, width = way[::-1] * (-1, 1) / np.hypot(*way), max(NEAR_CUT * disc.radius, disc.seam + 3)
    aside = np.arange(-width, width, max(width / 30, 0.5))
    across = colors_at(image, disc.centre + reaches[:, None, None] * way + aside[:, None] * normal)
    steps = abs(np.diff(across, axis=1)).max(axis=2)
    strong = steps > np.maximum(steps.max(axis=1, keepdims=True) / 3, SAME / 2)
    seen, first, last = strong.any(axis=1), strong.argmax(axis=1), len(aside) - 1 - strong[:, ::-1].argmax(axis=1)
    places, reaches = (aside[first] + aside[last])[seen] / 2, reaches[seen]
    half = len(places) // 2
    if half < len(seen) / 3:
        return None
    slope = np.median((places[-half:] - places[:half]) / (reaches[-half:] - reaches[:half]))
    offsets = places - slope * reaches
    offset = float(np.median(offsets))
    return (normal, offset) if (abs(offsets - offset) < STRAIGHT + disc.radius / 400).mean() > 0.7 else None


def _at_apex(image: Array, disc: Disc) -> Disc:
    """The disc moved to where its cuts meet. A shadow or perspective puts that off the middle of the outline."""
    reaches = np.linspace(max(disc.hole + 0.05, 0.25), 0.92, 30)
    clear = np.minimum(disc.shares, np.roll(disc.shares, 1)) * 2 * np.pi * reaches[0] > NEAR_CUT  # of the next cut
    starts = [wedge.start for wedge, apart in zip(disc.wedges, clear, strict=True) if apart and disc.hole < WIDEST_HOLE]
    cuts = [_cut_offset(image, disc, start, reaches) for start in starts]
    normals, offsets = np.reshape([cut[0] for cut in cuts if cut], (-1, 2)), np.array([cut[1] for cut in cuts if cut])
    shift = np.linalg.solve(normals.T @ normals + 0.05 * np.eye(2), normals.T @ offsets)
    return replace(disc, centre=disc.centre + shift, radii=disc.radii * (1 - np.hypot(*shift) / disc.radius / 2))


def _pieces(part: Array, points: Array, disc: Disc, wedges: list[Wedge]) -> Iterator[Array]:
    """For each wedge, the whole patch of its colour that lies most in its direction, with any text on it filled in."""
    turns, reach = disc.polar(points)
    for wedge in wedges:
        own = differences(part, wedge.color) < ON_SLICE
        for other in (other for other in wedges if abs(other.color - wedge.color).max() > SAME):
            own &= differences(part, wedge.color) < differences(part, other.color)
        _, labels = cv2.connectedComponents(own.view(np.uint8), connectivity=4)
        votes = np.bincount(
            labels[own & (turns_apart(turns, wedge.middle) < wedge.share / 2) & (reach < 1)], minlength=1
        )
        patch = (own & (labels == votes.argmax())).astype(np.uint8)
        outer, _ = cv2.findContours(patch, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        yield cv2.drawContours(patch, outer, -1, (1,), cv2.FILLED)


def _exploded(image: Array, rough: Disc, paper: Array) -> Iterator[Disc]:
    """Slices that are pulled apart, measured by their areas: as a pie, and as a ring."""
    wedges = [wedge for wedge in rough.wedges if abs(wedge.color - paper).max() > SAME]
    part, points = pixel_centres(image, rough.box.grown(2 * MARGIN * rough.radius))
    pieces = list(_pieces(part, points, rough, wedges))
    if len(pieces) < 2 or not all(piece.any() for piece in pieces):
        return
    rims = [
        cv2.arcLength(cv2.findContours(one, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0][0], True) for one in pieces
    ]
    areas = np.array([piece.sum() for piece in pieces]) + np.array(rims) / 2  # the blurred edge is in no piece
    shares, middles = areas / areas.sum(), np.cumsum(areas / areas.sum()) - areas / areas.sum() / 2
    centres = np.array([places_of(piece).mean(axis=0) for piece in pieces]) + points[0, 0] - 0.5
    leads = directions(rough.polar(centres)[0] - middles)
    start = float(turns_of(*(np.sin(np.pi * shares) ** 2 @ leads)))
    width = 2 * max(cv2.distanceTransform(np.pad(piece, 1), cv2.DIST_L2, 5).max() for piece in pieces)
    ring = (areas.sum() / np.pi / width + width) / 2
    for radius, hole in ((np.sqrt(areas.sum() / np.pi), 0.0), (ring, max(1 - width / ring, 0.0))):
        reach = 2 / 3 * (1 - hole**3) / (1 - hole**2) * np.sinc(shares) * radius  # of each sector's centroid
        apexes = centres - directions(start + middles) * reach[:, None]
        moved = [
            Wedge(float(start + middle - share / 2) % 1, float(share), wedge.color, apex - rough.centre)
            for wedge, middle, share, apex in zip(wedges, middles, shares, apexes, strict=True)
        ]
        if radius < (1 - 2 * MARGIN) * rough.radius or np.hypot(*(apexes - rough.centre).T).max() > 2 * MARGIN * radius:
            continue
        yield Disc(rough.centre, np.full(2, radius), float(hole), tuple(moved), seam=2.0)


def _proposals(image: Array, outline: Array, paper: Array) -> Iterator[Disc]:
    """The likelier come first."""
    for bare in fitted_discs(outline):
        if patterned := hatched(image, bare):
            yield patterned
            return
        if disc := sliced(image, bare, paper):
            apex = _at_apex(image, disc)
            if np.hypot(*(apex.centre - disc.centre)) > 1 and (moved := sliced(image, apex, paper)):
                yield moved
            yield disc
    box = Box.around(outline)
    if box.height < ROUND_ENOUGH * box.width:
        return
    if rough := sliced(image, Disc(box.centre, np.full(2, min(box.width, box.height) / 2)), paper):
        yield from _exploded(image, rough, paper)


def _best_fit(image: Array, outlines: list[Array], paper: Array) -> Fit | None:
    """The pie that explains some outlines of one mass best. A later proposal must be clearly better to win."""
    best = None
    for disc in (disc for outline in outlines for disc in _proposals(image, outline, paper)):
        fit = measured(image, disc, paper)
        if disc.rough and fit.misfit > POOR / 2:
            continue
        if best is None or fit.misfit < best.misfit * BETTER:
            best = fit
        if best.misfit < CLEAN / 4:
            break
    return best


def find_pies(image: Array, paper: Array) -> list[Fit]:
    """Every round mass that can be cut into wedges, however badly they fit."""
    masses: list[list[Array]] = []
    for outline in round_outlines(image, paper):
        box = Box.around(outline)
        if same := [mass for mass in masses if Box.around(mass[0]).contains(box.centre)]:
            same[0].append(outline)
        else:
            masses.append([outline])
    fits = filter(None, (_best_fit(image, outlines, paper) for outlines in masses[:MOST_PIES]))
    kept: list[Fit] = []
    for fit in sorted(fits, key=lambda fit: (fit.misfit > POOR, -fit.disc.radius)):
        if not any(
            other.disc.box.contains(fit.disc.centre) or fit.disc.box.contains(other.disc.centre) for other in kept
        ):
            kept.append(fit)
    return kept
