"""Numbers printed on marks: exact values where they agree with the axis, and the scale where there is none."""

import numpy as np

from vizextract.geometry import Array
from vizextract.matching import match
from vizextract.reading.axes.numbers import Notation
from vizextract.reading.axes.scales import Scale
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel, TextBox
from vizextract.reading.scene.track import Track
from vizextract.reading.text.reader import Reader, Reading

REACH = 2.0  # ems from a mark to its number
AGREES = 0.005  # a number agrees with its mark within this share of the plot's length, plus a pixel
MOST_MARKS = 1000
LABELLED = 0.5  # the share of a series' marks with a number, from which those are its values

Labels = dict[tuple[int, int], TextBox]  # by the places of the track and of its point


def _number(readings: list[Reading], notation: Notation) -> float:
    notations = notation, notation._replace(point="," if notation.point == "." else ".")
    numbers = (own.parse(reading.text) for reading in readings for own in notations)
    return next((number for number in numbers if number is not None), np.nan)


def printed_values(labels: Labels, tracks: list[Track], notation: Notation, reader: Reader) -> list[Array]:
    """For each track, the number printed at each of its points, or NaN."""
    values = [np.full(len(track.points), np.nan) for track in tracks]
    for (row, index), line in labels.items():
        values[row][index] = _number(reader.readings(line, numeric=True), notation)
    return values


def without_misreadings(
    printed: list[Array], measured: list[Array], slack: list[Array], labels: Labels, notation: Notation, reader: Reader
) -> list[Array]:
    """A number that is far from its mark's value stays only if it is surely what is printed, and surely that mark's.

    It is not where two readers differ, where most marks have no number, or where it fits another series' mark there.
    """
    kept = [values.copy() for values in printed]
    for (row, index), line in labels.items():
        number, near = printed[row][index], slack[row][index]
        if abs(abs(number) - abs(measured[row][index])) > near:
            second = _number([reader.in_words(line)], notation)
            column = [values[index] for values in measured if len(values) == len(measured[row])]
            foreign = np.isclose(abs(number), np.abs([*column, sum(column)]), 0, near / 2).any()
            if abs(abs(second) - abs(measured[row][index])) <= near:
                kept[row][index] = second
            elif second != number or foreign or np.isfinite(printed[row]).mean() < LABELLED:
                kept[row][index] = np.nan
    return kept


def value_labels(panel: Panel, tracks: list[Track], horizontal: bool) -> Labels:
    """The line of text that belongs to each mark which has one."""
    marks = [
        (row, index) for row, track in enumerate(tracks) if track.mark != "line" for index in range(len(track.points))
    ]
    lines = panel.with_role(Role.VALUE)
    if tracks[0].mark == "bar":  # a short note on a bar is most likely its value
        notes = panel.with_role(Role.OTHER, Role.DIRECT)
        lines += [line for line in notes if line.box.width < 5 * line.em and line.box.gap(panel.area) < line.em]
    if not marks or not lines or len(marks) > MOST_MARKS:
        return {}
    tips = np.array([tracks[row].points[index] for row, index in marks])
    feet = np.array(
        [(tracks[row].points if (bases := tracks[row].bases) is None else bases)[index] for row, index in marks]
    )
    low, high, cost = np.minimum(tips, feet), np.maximum(tips, feet), []
    for line in lines:
        centre = line.box.centre
        gap = np.abs(np.clip(centre, low, high) - centre)
        gap[:, int(not horizontal)] -= (line.box.width if horizontal else line.box.height) / 2
        off_middle = np.abs(centre - (low + high) / 2)[:, int(not horizontal)] / (np.hypot(*(high - low).T) + line.em)
        cost.append((gap[:, int(horizontal)] * 1.5 + gap[:, int(not horizontal)].clip(0)) / line.em + 0.3 * off_middle)
    return {marks[mark]: lines[line] for line, mark in match(np.array(cost), REACH).items()}


def scale_from_printed(tracks: list[Track], printed: list[Array], axis: int, slack: float) -> Scale | None:
    """The scale that most printed numbers lie on, within `slack` pixels. For bars it measures length."""
    bars = tracks[0].bases is not None
    pixels = np.concatenate(
        [t.points[:, axis] if t.bases is None else abs(t.points - t.bases)[:, axis] for t in tracks]
    )
    values = np.concatenate(printed)
    marks = len(values)
    pixels, values = pixels[np.isfinite(values)][:100], values[np.isfinite(values)][:100]
    if bars:
        pixels, values = np.append(pixels, 0), np.append(np.abs(values), 0)
    a, b = np.nonzero((pixels[:, None] < pixels - slack) & (values[:, None] != values))
    if not len(a):
        return None
    reach = (pixels[b] - pixels[a]) / (values[b] - values[a])
    agree = (
        np.abs(pixels[a, None] + (values - values[a, None]) * reach[:, None] - pixels)
        < slack + abs(reach[:, None]).clip(max=4 * slack) / 2
    )
    best = agree[agree.sum(axis=1).argmax()]
    if best.sum() < max(3, 0.6 * len(values), LABELLED * min(marks, 100)):
        return None
    knots = np.array([pixels.min(), pixels.max()])
    return Scale(
        "linear", knots, np.polyval(np.polyfit(pixels[best], values[best], 1), knots), agreeing=int(best.sum())
    )
