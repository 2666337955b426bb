"""Names series after the legend entries that look like them, or after the words beside them."""

import numpy as np

from vizextract.geometry import Array, Box, along
from vizextract.inputs.picture import Color, Style
from vizextract.matching import match
from vizextract.model.doubts import Doubt
from vizextract.reading.kinds.naming import tint_gaps
from vizextract.reading.layout.maps import Role
from vizextract.reading.vector.legends import Entry
from vizextract.reading.vector.markers import Marker
from vizextract.reading.vector.notes import word_at
from vizextract.reading.vector.pieces import is_white, on_white
from vizextract.reading.vector.plot import Found, Plot
from vizextract.reading.vector.textures import texture_gap, texture_of
from vizextract.reading.vector.words import Word

UNLIKE, SAME = 1.0, 0.08  # gaps between looks
OTHER_COLOR = 70  # RGB levels
NEAR = 2.5  # ems from a series to its name
TWINS = Doubt("alike", "it looks like another entry of the legend, so their names may be swapped")


def _color_gap(one: Color | None, other: Color | None) -> float:
    if one is None or other is None:
        return 0.0 if one == other else 0.05 if is_white(one) and is_white(other) else 0.7
    opaque, laid = abs(np.subtract(one[:3], other[:3])).max(), abs(on_white(one) - on_white(other)).max()
    return float(min(opaque, laid) / OTHER_COLOR + laid / 2000)


def _pen_gap(one: Style, other: Style) -> float:
    gap = _color_gap(one.stroke, other.stroke) + min(0.15 * abs(np.log((one.width + 0.3) / (other.width + 0.3))), 0.2)
    if not one.dashes or not other.dashes:
        return gap + 0.6 * (one.dashes != other.dashes)
    if len(one.dashes) != len(other.dashes):
        return gap + 0.35
    ours, theirs = np.array(one.dashes), np.array(other.dashes)
    return float(gap + min(0.5 * abs(ours - theirs).sum() / (ours.sum() + theirs.sum() + 0.1), 0.35))


def _paint_gap(one: Style, other: Style) -> float:
    if is_white(one.fill) and is_white(other.fill):
        return _color_gap(one.stroke, other.stroke) + _color_gap(one.fill, other.fill)
    return _color_gap(one.fill, other.fill) + 0.15 * min(_color_gap(one.stroke, other.stroke), 2)


def _marker_gap(one: Marker, other: Marker) -> float:
    form = one.unlikeness(other)
    return (
        _paint_gap(one.style, other.style)
        + (0.03 * form if form < 1 else 0.5 + min(0.03 * form, 0.2))
        + 0.03 * abs(np.log(one.size / other.size))
    )


def _main_color(style: Style) -> Color | None:
    return style.stroke if is_white(style.fill) and style.stroke else style.fill


def look_gap(found: Found, entry: Entry, image: Array) -> float:
    """Near 0 for a series and its entry. One that shows another kind of mark can still match by its colour."""
    own = found.patch or (found.marker.style if found.marker else found.pen)
    shown = [
        style for style in (entry.pen, entry.marker and entry.marker.style, entry.patch and entry.patch.style) if style
    ]
    assert own
    by_color = 0.65 + min((_color_gap(_main_color(own), _main_color(style)) for style in shown), default=np.inf)
    if found.patch:
        if not entry.patch:
            return by_color
        hatched = (
            entry.patch.style.patterned
            or sum(piece.direction is None and not piece.closed for piece in entry.pieces) > 0
            or len(entry.pieces) > 5
        )
        if found.texture is not None and hatched and (texture := texture_of(image, [entry.patch.box])) is not None:
            return texture_gap(found.texture, texture)
        lined = entry.pen is not None and entry.patch.box.width < 0.7 * entry.box.width and found.track.mark != "box"
        return min(
            _paint_gap(found.patch, entry.patch.style) + 0.5 * (hatched != (found.texture is not None)) + 0.4 * lined,
            by_color + 0.3,
        )
    gaps = []
    if found.marker:
        gaps.append(_marker_gap(found.marker, entry.marker) if entry.marker else None)
    if found.pen:
        gaps.append(_pen_gap(found.pen, entry.pen) if entry.pen else None)
    if not (known := [gap for gap in gaps if gap is not None]):
        return by_color
    surplus = bool(entry.marker and not found.marker and found.track.censored is None) + bool(
        entry.pen and not found.pen
    )
    return sum(known) + 0.2 * (len(gaps) - len(known)) + 0.2 * surplus


def match_legend(plot: Plot, entries: list[Entry], limit: float = UNLIKE) -> dict[Found, Entry]:
    """Several series of one look have one entry, as the members of a group do."""
    if not entries or not plot.found:
        return {}
    gaps = np.array(
        [[look_gap(one, entry, plot.image) + 0.05 * one.track.guide for entry in entries] for one in plot.found]
    )
    gaps[[one.track.guide for one in plot.found]] *= 2.5
    pairs = match(gaps, limit)
    for row, own in enumerate(gaps):
        if (
            row not in pairs
            and own.argmin() in pairs.values()
            and own.min() < gaps[:, own.argmin()].min() + SAME / 4 < 0.5
        ):
            pairs[row] = int(own.argmin())
    for row, column in pairs.items():
        rivals = [
            other
            for other in np.flatnonzero(abs(gaps[row] - gaps[row, column]) < 0.004)
            if entries[other].name != entries[column].name
        ]
        plot.found[row].track.doubts += [TWINS.at(entries[column].box)] * bool(rivals)
    return {plot.found[row]: entries[column] for row, column in pairs.items()}


def _distance(box: Box, places: Array) -> float:
    return float(np.hypot(*(places - np.clip(places, box[:2], box[2:])).T).min())


def name_directly(plot: Plot, series: list[Found], leaders: list[Array]) -> None:
    """By the words nearest to each or at the end of a line that leads to it. They count if most series have some."""
    words = [word for word in plot.words if word.role is None and any(map(str.isalnum, word.text))]
    worded = [word for word in words if word.value is None or not word.text[-1].isdigit()]
    words = worded if 2 * len(worded) > len(series) else words  # numbers among names are values, such as a peak's
    if not words or not series or len(series) > 40:
        return
    spots: dict[Word, list[Box]] = {word: [word.box] for word in words}
    for ends in leaders:
        for start, end in (ends, ends[::-1]):
            if (word := word_at(start, words)) and not word.box.grown(word.em / 2).contains(end):
                spots[word] = [*spots[word][len(spots[word]) == 1 and spots[word][0] == word.box :], Box(*end, *end)]
    tracks = [one.track for one in series]
    courses = [
        along(t.points, 3) if t.mark.startswith("line") else t.points if t.bases is None else (t.points + t.bases) / 2
        for t in tracks
    ]
    costs = np.array(
        [[min(_distance(box, course) for box in spots[word]) / word.em for course in courses] for word in words]
    )
    for row, word in enumerate(words):
        if (tints := tint_gaps(plot.image, word.box, tracks)) is not None:
            costs[row] = np.minimum(costs[row], 2 * NEAR) / 4 + 4 * tints
        if word not in worded and word.box.left < plot.area.right:
            costs[row] += 1
    pairs = match(costs, NEAR)
    numbers = sum(word not in worded for word in words)
    if 2 * len(pairs) <= len(series) or (len(series) == 1 and (len(words) > 1 or numbers or costs.min() > 1)):
        return
    for row, column in pairs.items():
        if words[row] in worded or numbers <= len(series):
            tracks[column].name, words[row].role = words[row].text, Role.DIRECT
