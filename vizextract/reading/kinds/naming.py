"""Names series after their legend entries, or after labels beside their marks."""

import re

import numpy as np

from vizextract.geometry import Array, Box, along, distances, rim
from vizextract.matching import match
from vizextract.reading.axes.numbers import parse_number
from vizextract.reading.kinds.grouping import ALIKE
from vizextract.reading.layout.blocks import paragraphs
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Block, Panel, TextBox, block_box
from vizextract.reading.scene.colors import APART, hues, rgb, saturated
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import View
from vizextract.reading.text.reader import Reader

_PUNCTUATION = re.compile(r"^(?:[-–—·•:] +|[-–—·•](?=[A-Z]))| ?:$")  # beside a swatch, or a bit of it
LABEL_REACH, NOTE_REACH = 7.0, 1.5  # ems to its series, from a direct label and from one that passes for a note
HEADING_REACH = 1.5  # ems, from a heading down to its bar
TINT_WEIGHT = 4.0  # ems of distance that one unit of colour difference is worth


def _ink_and_paper(image: Array, box: Box) -> tuple[Array, Array]:
    """The colour of the strongest ink in a box, and that of its rim."""
    patch = image[box.slices].astype(np.float32)
    if not patch.size:
        return np.zeros(3), np.zeros(3)
    pixels, paper = patch.reshape(-1, 3), np.median(rim(patch), axis=0)
    strength = np.abs(pixels - paper).sum(axis=1)
    return pixels[strength >= np.quantile(strength, 0.92)].mean(axis=0), paper


def tint_gaps(image: Array, box: Box, tracks: list[Track]) -> Array | None:
    """How far the colour of the text in `box` is from each track's; None where the text is black or grey."""
    color, paper = _ink_and_paper(image, box)
    if np.ptp(color - paper) < 0.2 * np.abs(color - paper).max() + 10:
        return None
    looks = hues(np.array([color, *(rgb(track.color) for track in tracks)]), paper)
    return np.asarray(np.linalg.norm(looks[1:] - looks[0], axis=1))


def _distance(box: Box, track: Track) -> float:
    points = along(track.points, 4) if track.mark.startswith("line") else track.points
    points = points if track.bases is None else (points + track.bases) / 2
    return float(np.hypot(*(points - np.clip(points, box[:2], box[2:])).T).min())


def _match_by_color(image: Array, view: View, tracks: list[Track]) -> None:
    """Give out the entries left over, whose swatches are another kind of mark than their series or went unseen.

    Those of another panel's legend must each fit one series closely, and all of them.
    """
    legend = view.panel.legend or view.prior.legend
    entries = [index for index in range(len(legend)) if index not in {track.entry for track in tracks}]
    nameless = [track for track in tracks if track.entry is None and not track.guide]
    if not entries or not nameless:
        return
    inks = [_ink_and_paper(image, legend[index].swatch.grown(2)) for index in entries]
    colors = np.array([rgb(track.color) for track in nameless])
    cost = np.vstack([distances(saturated(ink[None], paper), saturated(colors, paper)) for ink, paper in inks])
    pairs = match(cost, APART * (2 if view.panel.legend else 0.6))
    rivals = {row: (cost[row] < cost[row, column] + APART / 3).sum() > 1 for row, column in pairs.items()}
    alike = (np.sort(cost, axis=0)[1:2] < APART / 2).any()
    if not view.panel.legend and (len(pairs) < max(len(nameless), 2 - view.prior.outside) or alike):
        return
    for row, column in pairs.items():
        nameless[column].entry = entries[row]
        nameless[column].doubts += [ALIKE] * bool(rivals[row])


def _name_by_headings(panel: Panel, tracks: list[Track], reader: Reader) -> None:
    """Stacked horizontal bars may be named like a table's columns, by words over the top row."""
    firsts = [np.array([t.points[0], t.bases[0]]) for t in tracks if t.bases is not None and t.name is None]
    if len(firsts) < max(2, len(tracks)) or np.ptp(np.array(firsts)[..., 1]) > tracks[0].size / 2:
        return
    top = firsts[0][0, 1] - tracks[0].size / 2
    over = [line for line in panel.texts if -0.3 < (top - line.box.bottom) / line.em < HEADING_REACH]
    over = [line for line in over if parse_number(reader.text((line,)) or "0") is None]
    cost = np.array(
        [
            [abs(line.box.centre[0] - ends[:, 0].mean()) / (np.ptp(ends[:, 0]) + line.box.width) for line in over]
            for ends in firsts
        ]
    )
    if len(pairs := match(cost, 0.5)) == len(tracks):
        for row, column in pairs.items():
            tracks[row].name = reader.text((over[column],))


def _labels_of(image: Array, lines: list[TextBox], tracks: list[Track], reach: float) -> dict[int, Block]:
    """The words that stand nearest to each track, or have its colour."""
    blocks = [(line,) for line in lines] if len(lines) <= len(tracks) else paragraphs(lines)
    cost = np.empty((len(blocks), len(tracks)))
    for row, block in enumerate(blocks):
        box = block_box(block)
        cost[row] = [_distance(box, track) / block[0].em for track in tracks]
        if (gaps := tint_gaps(image, box, tracks)) is not None:
            cost[row] = np.minimum(cost[row], LABEL_REACH) / 3 + TINT_WEIGHT * gaps
    return {column: blocks[row] for row, column in match(cost, reach).items()}


def _name_directly(image: Array, panel: Panel, tracks: list[Track], reader: Reader) -> None:
    """By labels beside the marks. Words that pass for notes count where each of several series has one close by."""
    listed = [block_box(entry.text) for entry in panel.legend]
    free = [line for line in panel.texts if not any(box.contains(line.box.centre) for box in listed)]
    direct = [line for line in free if line.role in (Role.DIRECT, Role.LEGEND)]
    labels = _labels_of(image, direct, tracks, LABEL_REACH)
    if max(len(labels), 1) < len(tracks) and not listed:
        notes = [line for line in free if line.role == Role.OTHER and panel.area.contains(line.box.centre)]
        close = _labels_of(image, direct + notes, tracks, NOTE_REACH)
        labels = close if len(close) == len(tracks) else labels
    for index, block in labels.items():
        tracks[index].name = reader.text(block)


def name_series(image: Array, view: View, tracks: list[Track], reader: Reader) -> None:
    """Also puts the tracks in order: the legend's, then the others from the top down, then guides."""
    panel = view.panel
    tracks.sort(key=lambda track: track.points[:, 1].mean())
    _match_by_color(image, view, tracks)
    tracks.sort(key=lambda track: (track.guide, track.entry is None, track.entry or 0))
    for track in tracks:
        if track.entry is not None:
            name = reader.text((panel.legend or view.prior.legend)[track.entry].text)
            track.name = _PUNCTUATION.sub("", name or "") or name
    _name_by_headings(panel, tracks, reader)
    if nameless := [track for track in tracks if track.name is None and not track.guide]:
        _name_directly(image, panel, nameless, reader)
