"""The table of numbers at risk under survival curves. Lengths are in ems."""

import re
from typing import NamedTuple

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.matching import match
from vizextract.model.doubts import Doubt
from vizextract.reading.axes.calibrate import AxisFit
from vizextract.reading.kinds.naming import tint_gaps
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.scene.track import Track
from vizextract.reading.text.reader import Reader

IN_ROW, AT_TICK, DEEPEST, WIDEST = 0.55, 1.5, 14.0, 6.0
ORDER_COST, NAME_COST = 0.1, 2.0  # of a row that is one place out of order, and of one without its curve's name
UNPLACED = Doubt("at_risk", "It has a table of numbers at risk, whose rows could not be matched with the curves.")
_COUNT = re.compile(r"(\d[\d,]*)(?:\s*\(\d+\))?")


class Cell(NamedTuple):
    box: Box
    em: float
    text: str


def _counts(row: list[Cell]) -> Array:
    return np.array([int(re.split(r"[\s(]", cell.text)[0].replace(",", "")) for cell in row])


def _rows(area: Box, top: float, cells: list[Cell]) -> list[list[Cell]]:
    """Rows of counts that never rise."""
    rows: list[list[Cell]] = []
    for cell in sorted(cells, key=lambda cell: cell.box.top):
        (x, y), em = cell.box.centre, cell.em
        under = 0 < (y - top) / em < DEEPEST and area.left - 2 * em < x < area.right + 2 * em
        if not (under and cell.box.width < WIDEST * em and _COUNT.fullmatch(cell.text)):
            continue
        if rows and cell.box.top - rows[-1][0].box.top < IN_ROW * em:
            rows[-1].append(cell)
        else:
            rows.append([cell])
    rows = [sorted(row, key=lambda cell: cell.box.left) for row in rows if len(row) > 2]
    return [row for row in rows if (np.diff(_counts(row)) <= 0).all()]


def _names(head: Cell | None, track: Track) -> bool:
    return bool(head and track.name and (head.text.rstrip(":") in track.name or track.name in head.text))


def give_out_counts(
    image: Array, area: Box, top: float, ticks: Array, cells: list[Cell], tracks: list[Track]
) -> tuple[list[Cell], list[Doubt]]:
    """A row goes to the curve whose name stands before it, or whose colour it has; failing that, they go in order.

    The table begins below `top`. Returns the cells that belong to it, and any doubt.
    """
    if not (rows := _rows(area, top, cells)):
        return [], []
    costs = abs(np.subtract.outer(np.arange(len(rows)), np.arange(len(tracks)))) * ORDER_COST
    told, used = len(tracks) == 1, list[Cell]()
    for index, row in enumerate(rows):
        level = [cell for cell in cells if abs(cell.box.centre - row[0].box.centre)[1] < IN_ROW * cell.em]
        heads = [cell for cell in level if cell.box.right < row[0].box.left]
        named = np.array([_names(max(heads, key=lambda cell: cell.box.right, default=None), one) for one in tracks])
        tints = [gaps for cell in [row[0], *heads] if (gaps := tint_gaps(image, cell.box, tracks)) is not None]
        costs[index] += NAME_COST * ~named + (tints[0] if tints else 0)
        told |= bool(named.any() or tints)
        used += row + heads
    for index, column in match(costs).items():
        places = np.array([cell.box.centre[0] for cell in rows[index]])
        if len(ticks):
            nearest = ticks[abs(places[:, None] - ticks).argmin(axis=1)]
            places = np.where(abs(nearest - places) < AT_TICK * rows[index][0].em, nearest, places)
        tracks[column].at_risk = np.column_stack([places, _counts(rows[index])])
    whole = told and len(rows) == len(tracks) and len({len(row) for row in rows}) == 1
    return used, [] if whole else [UNPLACED.at(rows[0][0].box.joined(rows[-1][-1].box))]


def read_at_risk(drawing: Drawing, fit: AxisFit, reader: Reader) -> None:
    """From the text of a picture."""
    curves, panel = [track for track in drawing.tracks if track.stepped], drawing.view.panel
    labels = [tick.line.box.bottom for tick in fit.ticks if tick.line]
    if not curves or not labels:
        return
    top, ticks = float(np.median(labels)), np.array([tick.pixel for tick in fit.ticks])
    below = [line for line in panel.texts if line.box.centre[1] > top]
    cells = [Cell(line.box, line.em, reader.readings(line, numeric=True)[0].text) for line in below]
    for doubt in give_out_counts(reader.image, panel.area, top, ticks, cells, curves)[1]:
        curves[0].doubts.append(
            Doubt(doubt.code, "its numbers at risk could not be told from the others", box=doubt.box)
        )
