"""What the mark network should give for a crop: maps of bytes, and tables of places with their traits."""

import numpy as np
from numpy.random import Generator

from data_gen.labels import Ink, Labels
from training.raster import bump, disc, fill, polygons, stroke
from vizextract.geometry import Array, Box, along, distances, sample
from vizextract.reading.scene import maps

# A probe is a place on a line or a fill. Its row holds x and y, and then:
KIND, LOOK, DASH, INSTANCE = range(2, 6)
PROBES, PROBE_COLUMNS = 256, 6
LINE, FILL = 1, 2  # kinds; 0 is an unused row
# An anchor is a marker's centre, a tip or a level. Its row holds x, y and its kind, and then:
ROLE, LOG_SIZE, HEADING, LOG_LENGTH = range(3, 7)
REACH = slice(7, 11)  # pixels to the end of its error bar on each side, or 0
ANCHORS, ANCHOR_COLUMNS = 96, 11
MARKER, TIP, QUARTILE, LEVEL = range(1, 5)  # kinds

CROWD = 60  # markers in a crop beyond which each counts for less
SHARP, WIDEST = 0.9, 5.0  # cells: the spread of a bump where its place is exact, and at most
SHORTEST_BAR = 0.6  # pixels
_FILLS = {"box": maps.BOX, "area": maps.AREA, "band": maps.BAND, "violin": maps.VIOLIN}


def _side(steps: Array) -> Array:
    """Which of maps.SIDES each of (n, 2) steps goes to."""
    return np.asarray((steps @ np.transpose(maps.SIDES)).argmax(axis=1))


def _log(lengths: Array | float) -> Array:
    return np.asarray(np.log(np.maximum(lengths, 1) / maps.USUAL_MARKER))


class _Sheet:
    """The maps of one crop, painted ink by ink. `owner` keeps the number of the topmost ink in each pixel."""

    def __init__(self, side: int) -> None:
        self.box = Box(0, 0, side - 1e-3, side - 1e-3)
        self.masks = np.zeros((maps.MASK_CHANNELS, side, side), np.uint8)
        self.fine = np.zeros((maps.FINE_CHANNELS, side // 2, side // 2), np.uint8)
        self.fills = np.zeros((maps.FILLS.stop - maps.FILLS.start, side // 4, side // 4), np.uint8)
        self.counted = np.ones((side // 2, side // 2), np.uint8)
        self.owner, self.covered_by = np.zeros((2, side, side), np.int16)

    def paint(self, ink: Ink, number: int) -> None:
        if ink.kind == "marker":
            for point in ink.points[self.box.grown(ink.size).contains(ink.points)]:
                disc(self.masks[maps.MARKER], point, ink.size * 0.47)
                disc(self.owner, point, ink.size * 0.47, number)
        elif ink.kind == "line":
            stroke(self.masks[maps.LINE], ink.points[None], ink.size)
            stroke(self.owner, ink.points[None], ink.size + 1, number, smooth=False)
        elif ink.kind in ("error", "level"):
            on_box = ink.kind == "level" and sample(self.masks[maps.BAR], ink.points.mean(axis=1)).any()
            stroke(self.masks[maps.BAR_EDGE if on_box else maps.ERROR_BAR], ink.points, 1 if on_box else ink.size)
        elif ink.kind in ("rule", "note"):
            stroke(self.fine[maps.RULE if ink.kind == "rule" else maps.NOTE], ink.points / 2, ink.size / 2 + 1)
        elif ink.kind == "picture":
            polygons(self.fine[maps.NOTE], ink.points / 2)
        elif ink.kind in ("bar", "box", "patch", "cover"):
            self._paint_rectangles(ink, number)
        elif ink.kind in ("area", "violin"):
            polygons(self.owner, ink.points, number)
        if ink.kind in _FILLS:
            polygons(self.fills[_FILLS[ink.kind] - maps.FILLS.start], ink.points / 4)
        if ink.kind == "area" and ink.style:
            polygons(self.fills[maps.STACKED - maps.FILLS.start], ink.points / 4)

    def _paint_rectangles(self, ink: Ink, number: int) -> None:
        for quad in ink.points:
            fill(self.owner, quad, number)
            fill(self.fine[maps.RULE], quad / 2, 0)
            if ink.kind == "patch":
                fill(self.counted, Box.around(quad).grown(3).quad / 2, 0)
            elif ink.kind == "cover":
                fill(self.covered_by, quad, number)
                fill(self.fine[maps.NOTE], quad / 2, 0)
                for mask in self.masks:
                    fill(mask, quad, 0)
            else:
                fill(self.masks[maps.BAR], quad)
                fill(self.masks[maps.BAR_EDGE], quad, 0)
        if ink.kind in ("bar", "box"):
            stroke(self.masks[maps.BAR_EDGE], ink.points, 1, closed=True)

    def shows(self, points: Array, number: int) -> Array:
        """Whether places of an ink are in the crop, and under no later cover."""
        return np.asarray(self.box.contains(points) & (sample(self.covered_by, points) < number))


def _anchors(ink: Ink) -> Array:
    """The rows of an ink's anchors, as yet without their error bars."""
    points = ink.points
    if ink.kind == "box":
        points = np.vstack([points, points[:, ::-1]])
    rows = np.zeros((len(points), ANCHOR_COLUMNS))
    if ink.kind == "marker":
        rows[:, :2], rows[:, KIND], rows[:, ROLE], rows[:, LOG_SIZE] = points, MARKER, ink.role, _log(ink.size)
        return rows
    rows[:, :2], across = points[:, :2].mean(axis=1), points[:, 1] - points[:, 0]
    rows[:, LOG_SIZE] = _log(np.hypot(*across.T))
    if ink.kind == "level":
        rows[:, KIND], rows[:, HEADING] = LEVEL, _side(abs(across[:, ::-1]) * (1, -1))
        return rows
    lengthwise = points[:, 0] - points[:, 3]
    rows[:, KIND], rows[:, HEADING] = TIP if ink.kind == "bar" else QUARTILE, _side(lengthwise)
    rows[:, LOG_LENGTH] = _log(np.hypot(*lengthwise.T))
    return rows[np.hypot(*lengthwise.T) > SHORTEST_BAR]


def _mark_anchor(sheet: _Sheet, row: Array) -> None:
    place, size = row[:2] / 2, maps.USUAL_MARKER * np.exp(row[LOG_SIZE])
    if row[KIND] == MARKER:
        (x, y), spread = place.astype(int), max(0.7, size / 12)
        bump(sheet.fine[maps.CENTRE], place, (spread, spread))
        sheet.fine[maps.CENTRE, y, x], sheet.fine[maps.OFFSET, y, x] = 255, (place - (x, y)) * 255
    else:
        wide = float(np.clip(size / 14, SHARP, WIDEST))
        spreads = (wide, SHARP) if row[HEADING] < 2 else (SHARP, wide)
        bump(sheet.fine[maps.LEVEL if row[KIND] == LEVEL else maps.TIP], place, spreads)


def _mark_ends(sheet: _Sheet, anchors: Array, whiskers: Array, number: int) -> None:
    steps = whiskers[:, 1] - whiskers[:, 0]
    shown, sides = sheet.shows(whiskers[:, 1], number), _side(steps)
    for end, side in zip(whiskers[shown, 1], sides[shown], strict=True):
        bump(sheet.fine[maps.ENDS][side], end / 2, (SHARP, SHARP))
    if len(anchors):
        gaps = distances(whiskers[:, 0], anchors[:, :2]) + 9 * (anchors[:, KIND] == QUARTILE)
        own = gaps.min(axis=1) < 2.5  # a bar may have been moved to whole pixels
        anchors[gaps.argmin(axis=1)[own], REACH.start + sides[own]] = np.hypot(*steps[own].T)


def _probes(sheet: _Sheet, ink: Ink, number: int, rng: Generator) -> Array:
    if ink.kind == "line":
        places = along(ink.points, 6)
    else:
        corners = ink.points[rng.integers(len(ink.points), size=60)]
        shares = rng.dirichlet(np.full(corners.shape[1], 4 / corners.shape[1]), 60)
        places = (corners * shares[..., None]).sum(axis=1)
    clear = (sample(sheet.owner, places) == number) & sheet.box.contains(places)
    places = rng.permutation(
        places[clear & ((ink.kind == "line") | (sample(sheet.masks[maps.BAR_EDGE], places) < 128))]
    )
    places = places[: 64 if ink.kind == "line" else 4 + 3 * len(ink.points) + 12 * (ink.kind == "area")]
    traits = (LINE, ink.look % 99991, ink.style, number) if ink.kind == "line" else (FILL, ink.look % 99991, 0, 0)
    return np.column_stack([places, np.tile(traits, (len(places), 1))])


def _table(rows: Array, length: int, rng: Generator) -> Array:
    table = np.zeros((length, rows.shape[1]), np.float32)
    table[: len(rows)] = rng.permutation(rows)[:length]
    return table


def targets(labels: Labels, side: int, rng: Generator) -> dict[str, Array]:
    """`labels` are in the pixels of a square crop."""
    sheet, inks = _Sheet(side), [(number, ink) for number, ink in enumerate(labels.inks, 1) if len(ink.points)]
    for number, ink in inks:
        sheet.paint(ink, number)
    for text in labels.texts:
        fill(sheet.fine[maps.TEXT], text.quad / 2)
    anchors, probes = np.empty((0, ANCHOR_COLUMNS)), np.empty((0, PROBE_COLUMNS))
    for number, ink in inks:
        if ink.kind in ("marker", "bar", "box", "level"):
            rows = _anchors(ink)
            anchors = np.vstack([anchors, rows[sheet.shows(rows[:, :2], number)]])
        if ink.kind in ("line", "bar", "box", "patch", "area", "violin"):
            probes = np.vstack([probes, _probes(sheet, ink, number, rng)])
    for row in anchors:
        _mark_anchor(sheet, row)
    for number, ink in inks:
        if ink.kind == "whisker":
            _mark_ends(sheet, anchors, ink.points, number)
    crowding = min(1, CROWD / (np.count_nonzero(anchors[:, KIND] == MARKER) + 1))
    anchors[:, :2] += rng.normal(0, 0.5, (len(anchors), 2))
    return {
        "masks": sheet.masks,
        "fine": sheet.fine,
        "fills": sheet.fills,
        "counted": sheet.counted[None],
        "probes": _table(probes, PROBES, rng),
        "anchors": _table(anchors, ANCHORS, rng),
        "weights": np.array([crowding, labels.whole], np.float32),
    }
