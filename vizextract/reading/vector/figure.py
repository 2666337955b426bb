"""Reads a figure from its document's objects: its words, plot areas, legends and series."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import partial

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.inputs.picture import Picture
from vizextract.model.doubts import Doubt
from vizextract.model.hints import MOST_SERIES
from vizextract.reading.vector.frames import Frame, find_frames
from vizextract.reading.vector.furniture import (
    claim_furniture,
    is_clipped_away,
    is_legible,
    text_boxes,
    without_painted_over,
)
from vizextract.reading.vector.ledger import CROWDED
from vizextract.reading.vector.legends import Entry, find_legends
from vizextract.reading.vector.marks import merged, read_marks
from vizextract.reading.vector.mixed import whole_lines
from vizextract.reading.vector.names import match_legend, name_directly
from vizextract.reading.vector.outlines import outlined_words
from vizextract.reading.vector.pieces import Owner, Piece, claim, encloses, normalised, tidied, unowned
from vizextract.reading.vector.plot import Found, Plot
from vizextract.reading.vector.reader import WordReader
from vizextract.reading.vector.rulers import Labels
from vizextract.reading.vector.rules import Rules
from vizextract.reading.vector.tables import name_rows, read_at_risk
from vizextract.reading.vector.titles import claim_tick_labels, claim_titles
from vizextract.reading.vector.traces import GAP
from vizextract.reading.vector.words import Word, usual_em, written_words

BORROWED = 0.45  # the widest gap between the looks of a series and of an entry in another panel's legend
MARGIN = 1.5  # ems round a plot area, in which its pieces may lie
FEWEST_FITTED = 3  # marks for each curve that is fitted to them
SHORT = 0.2  # of the longest curve
PARTED = Doubt("mixed", "it shares its entry in the legend with a series of other marks, so the two may be one")
SMOOTH = 0.25  # radians: the sharpest corner of a fitted curve
_FIT = re.compile(
    r"\bfit|regress|\btrend|^(linear|poly\.|expon\.|log\.|power) ?\(|identity|\by ?= ?x\b|1:1|reference", re.IGNORECASE
)


@dataclass(frozen=True)
class Figure:
    """`legends` holds each legend's entries, and `named` the entry of each series that has one."""

    plots: list[Plot]
    words: list[Word]
    pieces: list[Piece]
    legends: list[list[Entry]]
    named: dict[Found, Entry]
    titles: list[list[Word]]  # of each plot, with its axis labels


def nearest_plot(box: Box, plots: list[Plot]) -> Plot:
    """Of those that hold the box, the smallest."""
    return min(plots, key=lambda plot: (Box(*box.centre, *box.centre).gap(plot.area), plot.area.width))


def _plots(frames: list[Frame], pieces: list[Piece], rules: Rules, image: Array, em: float) -> list[Plot]:
    plots = []
    for frame in frames:
        own_em = usual_em(list(frame.labels), em)
        plots.append(Plot(frame, own_em, image, {side: ruler.ticks(rules) for side, ruler in frame.rulers.items()}))
    if not plots:
        return []
    boxes = np.reshape([piece.box for piece in pieces], (-1, 4))
    centres, sides = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]
    gaps = []
    for plot in plots:
        area = plot.area
        gap = np.maximum(np.maximum(area[:2] - boxes[:, 2:], boxes[:, :2] - area[2:]).max(axis=1), 0)
        off_centre = np.maximum(np.maximum(area[:2] - centres, centres - area[2:]).max(axis=1), 0)
        too_large = (sides > 1.1 * np.array([area.width, area.height]) + 4 * plot.em).any(axis=1)
        gaps.append(np.where(gap < MARGIN * plot.em, off_centre + area.width / 1e5 + 1e4 * too_large, np.inf))
    for piece, own in zip(pieces, np.transpose(gaps), strict=True):
        if own.min() < np.inf:
            plots[_clipped_to(piece, plots, own)].pieces.append(piece)
            continue
        area = (plot := nearest_plot(piece.box, plots)).area
        if encloses(area._replace(left=area.left - area.width, right=area.right + area.width), piece.box):
            plot.beside.append(piece)
    return plots


def _clipped_to(piece: Piece, plots: list[Plot], gaps: Array) -> int:
    """The plot that a piece is clipped to, though most of it lies elsewhere, or else the nearest."""
    if len(plots) > 1 and piece.window and not encloses(piece.window, piece.box):
        for index, plot in enumerate(plots):
            if abs(np.subtract(piece.window, plot.area)).max() < plot.em:
                return index
    return int(gaps.argmin())


def _is_fit(one: Found, plot: Plot) -> bool:
    """A bare line among marks is a fit or a reference if it is smooth, and among other lines if it is straight."""
    track = one.track
    if track.mark != "line" or track.y_errors is not None and len(track.points) < 20 or one.is_survival:
        return False
    steps = np.diff(track.points, axis=0)
    turns = abs(np.diff(np.unwrap(np.arctan2(steps[:, 1], steps[:, 0]))))
    straight, others = turns.sum() < 0.05, [other for other in plot.found if other is not one and not other.track.guide]
    marked = any(other.track.mark in ("scatter", "bar") and len(other.track.points) > 2 for other in others)
    if track.name and not any(other.track.name == track.name and other.track.mark == "scatter" for other in others):
        return bool(others) and bool(_FIT.search(track.name)) and (straight or marked)
    if marked:
        return bool(straight or (len(turns) > 6 and np.quantile(turns, 0.9) < SMOOTH))
    bent = [other for other in others if len(other.track.points) > 2 or other.track.name]
    return bool(straight and bent and len(track.points) == 2 and all(other.pen != one.pen for other in others))


def _mark_guides(plot: Plot, named: dict[Found, Entry]) -> None:
    """Curves that far outnumber the marks that they could be fitted to are data themselves."""
    fits = [one for one in plot.found if _is_fit(one, plot)]
    curved = [one for one in fits if len(one.track.points) > 2 and one not in named]
    marks = sum(len(one.track.points) for one in plot.found if one.track.mark != "line")
    for one in fits:
        one.track.guide = one not in curved or marks >= FEWEST_FITTED * len(curved)
    data = [one for one in plot.found if one in named and not one.track.guide]
    for one in data:
        if any(named[other] is named[one] and other.track.mark != one.track.mark for other in data):
            one.track.doubts.append(PARTED)


def _without_pointers(plot: Plot, named: dict[Found, Entry]) -> None:
    """A short line that no legend lists, in a pen that none of the long curves has, points at something."""
    lines = [one for one in plot.found if one.track.mark == "line" and one.pen and not one.track.guide]
    lengths = {one: float(np.hypot(*np.ptp(one.track.points, axis=0))) for one in lines}
    long = [one for one in lines if lengths[one] > SHORT * max(lengths.values())]
    for one in (one for one in lines if one not in long and one not in named):
        if all(abs(other.track.size - one.track.size) > 0.2 * other.track.size for other in long):
            plot.found.remove(one)
            for piece in one.pieces:
                piece.owner = None


def _one_series_of_slots(plot: Plot, named: dict[Found, Entry]) -> None:
    """Bars, boxes or dots that have a colour for each category, and no legend, are one series."""
    axis, kinds = int(plot.horizontal), defaultdict(list)
    for one in plot.found:
        if one not in named and (
            one.track.mark in ("bar", "box") or one.track.samples or plot.horizontal and one.marker
        ):
            kinds[one.track.mark].append(one)
    labels = plot.frame.rulers["left" if axis else "bottom"].labels
    for series in (series for series in kinds.values() if len(series) > 1):
        lanes = np.sort(np.concatenate([one.track.points[:, axis] for one in series]))
        alone = all(len(one.track.points) == 1 for one in series) or len(lanes) <= len(labels) or not labels
        if alone and np.diff(lanes).min() > 1:
            plot.found = [one for one in plot.found if one not in series] + [merged(series, axis)]


def _one_series_an_entry(plot: Plot, named: dict[Found, Entry]) -> None:
    """The parts of a line with gaps are one series if they have one entry, and so are markers drawn in two ways."""
    parts = defaultdict(list)
    for one in (one for one in plot.found if one in named):
        parts[named[one], one.track.mark].append(one)
    for (entry, mark), series in parts.items():
        spans = np.array(sorted((one.track.points[:, 0].min(), one.track.points[:, 0].max()) for one in series))
        if len(series) > 1 and (
            mark == "scatter" or mark.startswith("line") and (spans[1:, 0] > spans[:-1, 1] - 1).all()
        ):
            named[whole := merged(series, 0)] = entry
            whole.track.doubts += [GAP] * (mark != "scatter" and GAP not in whole.track.doubts)
            plot.found = [one for one in plot.found if one not in series] + [whole]


def _with_few_looks(plot: Plot) -> None:
    scatters = [one for one in plot.found if one.track.mark == "scatter"]
    if len(scatters) > MOST_SERIES:
        plot.found = [one for one in plot.found if one not in scatters] + [merged(scatters, 0)]
        plot.doubts.append(CROWDED)


def _named(plots: list[Plot], legends: list[list[Entry]]) -> dict[Found, Entry]:
    """A plot looks in its own legends first, and then in the others, from the nearest."""
    named: dict[Found, Entry] = {}
    for plot in plots:
        own = [legend for legend in legends if nearest_plot(legend[0].box, plots) is plot]
        pairs = match_legend(plot, [entry for legend in own for entry in legend])
        for legend in sorted(legends, key=lambda legend: legend[0].box.gap(plot.area)) if not pairs else ():
            found = match_legend(plot, legend, BORROWED)
            data = sum(not one.track.guide for one in plot.found)
            outside = not any(other.area.contains(legend[0].box.centre) for other in plots)
            if legend not in own and 2 * len(found) > data and (len(found) > 1 or outside and len(legend) > 1):
                pairs = found
                break
        named |= pairs
    for one, entry in named.items():
        one.track.name, one.track.guide = entry.name, False
    return named


def read_figure(picture: Picture, reader: WordReader) -> Figure:
    pieces = [piece for piece in tidied(picture.shapes) if not is_clipped_away(piece)]
    pieces, letters = without_painted_over(pieces, picture.letters)
    shown = Box(0, 0, *picture.image.shape[1::-1])
    words = [word for word in written_words(letters, reader.proofread) if is_legible(word, picture.image)]
    outlined = outlined_words(pieces, max(shown.width, shown.height), reader.recognise)
    words = whole_lines(words, outlined, pieces, partial(reader.recognise, picture.image))
    reader.know(words)
    if len(words) < 2:
        return Figure([], words, pieces, [], {}, [])
    em = usual_em(words, 1.0)
    pieces = normalised(unowned(pieces), em)
    rules = Rules.of(pieces, em)
    frames = find_frames(pieces, Labels(words), rules, shown, em)
    plots = _plots(frames, pieces, rules, picture.image, em)
    if not plots:
        return Figure([], words, pieces, [], {}, [])
    claim_tick_labels(frames, words)
    for plot in plots:
        claim_furniture(plot)
    areas = [plot.area for plot in plots]
    holders = text_boxes(pieces, words, areas)
    claim(holders, Owner.NOTE)
    legends = find_legends(unowned(pieces), words, holders, areas, em)
    leaders = {}
    for plot in plots:
        plot.words = [
            word
            for word in words
            if word.role is None and word.box.gap(plot.area) < 2.5 * word.em and nearest_plot(word.box, plots) is plot
        ]
        leaders[plot] = read_marks(plot)
        _with_few_looks(plot)
    named = _named(plots, legends)
    for plot in (plot for plot in plots if plot.found):
        _one_series_of_slots(plot, named)
        _one_series_an_entry(plot, named)
        if plot.horizontal and not plot.has_scale(1) and any(one.marker for one in plot.found):
            name_rows(plot, words)
        read_at_risk(plot, words)
    titles = claim_titles([plot.frame for plot in plots], words)
    reader.know(words)
    for plot in plots:
        _without_pointers(plot, named)
        _mark_guides(plot, named)
        if not any(one in named for one in plot.found) and not any(
            one.track.mark in ("bar", "box") for one in plot.found
        ):
            name_directly(plot, [one for one in plot.found if not one.track.guide], leaders[plot])
    return Figure(plots, words, pieces, legends, named, titles)
