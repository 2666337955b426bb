"""Gives a chart what its caption says: its panel's facts, and its series' names and sizes."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, along, sample
from vizextract.matching import match
from vizextract.model.chart import Chart
from vizextract.networks import Models, softmax
from vizextract.reading.scene import glyphs
from vizextract.reading.scene.colors import rgb
from vizextract.reading.scene.track import Track
from vizextract.reading.text.caption_facts import (
    GENERAL,
    error_bar_meaning,
    group_sizes,
    panel_fact,
    panel_part,
    sample_size,
)
from vizextract.reading.text.caption_keys import Look, keys_of

MOST_PROBED = 12  # markers of a series
SOLID = 0.93  # of a line that is inked
INK = 60  # RGB levels from the paper
TINTED = 45  # RGB levels between a colour's channels
_HUES = {
    "red": 0,
    "orange": 30,
    "yellow": 55,
    "green": 120,
    "cyan": 180,
    "blue": 220,
    "purple": 280,
    "pink": 325,
    "brown": 20,
}
NEAR_HUE = 32  # degrees
FROM_CAPTION = "its name is from the key in the caption"


def _has_color(track: Track, name: str) -> bool:
    red, green, blue = color = rgb(track.color)
    if np.ptp(color) < TINTED:
        return name == ("black" if color.mean() < 80 else "grey")
    hue = np.degrees(np.arctan2(np.sqrt(3) * (green - blue), 2 * red - green - blue))
    return name in _HUES and abs((hue - _HUES[name] + 180) % 360 - 180) < NEAR_HUE * (1.5 if name == "green" else 1)


def _seen(track: Track, image: Array, models: Models) -> Look:
    """The look of a series in the picture."""
    shape = hollow = dashed = None
    if track.mark in ("scatter", "line+marker"):
        points = track.points[:: len(track.points) // MOST_PROBED + 1]
        (traits,) = models.run_batch("glyphs", glyphs.patches(image, points, np.full(len(points), track.size + 1)))
        shape = glyphs.SHAPES[softmax(traits[:, glyphs.SHAPE]).mean(axis=0).argmax()]
        hollow = bool(np.median(traits[:, glyphs.HOLLOW]) > 0)
    elif track.bases is not None:
        inside = (track.points + track.bases) / 2 + (track.size / 4, 0)
        hollow = bool(np.median(sample(image, inside).min(axis=1)) > 255 - INK / 3)
    if track.mark.startswith("line") and len(track.points) > 1:
        around = along(track.points)[:, None] + np.array([(0, 0), (0, 1), (0, -1)])
        dashed = bool((sample(image, around).min(axis=(1, 2)) < 255 - INK).mean() < SOLID)
    return Look(None, shape, hollow, dashed)


def _fits(said: Look, seen: Look, track: Track) -> bool:
    kinds = {"marker": seen.shape is not None, "line": seen.dashed is not None, "bar": track.mark in ("bar", "box")}
    if said.mark and not kinds[said.mark] and not (said.shape == "square" and track.mark == "bar"):
        return False
    shaped = said.shape is None or track.mark == "bar" or said.shape == seen.shape
    alike = all(theirs in (None, ours) for theirs, ours in ((said.hollow, seen.hollow), (said.dashed, seen.dashed)))
    return shaped and alike and (said.color is None or _has_color(track, said.color))


def name_from_caption(tracks: list[Track], caption: str, letter: str | None, image: Array, models: Models) -> None:
    """Series without a name get one where each fits just one look of the key, and no other series fits that."""
    data = [track for track in tracks if not track.guide]
    if not data or any(track.name for track in data):
        return
    keys = keys_of(panel_part(caption, letter).replace(GENERAL, " "))
    if len(keys := list(dict.fromkeys(keys))) < 2:
        return
    looks = [_seen(track, image, models) for track in data]
    fits = np.array([[_fits(said, seen, track) for said, _ in keys] for seen, track in zip(looks, data, strict=True)])
    pairs = match(np.where(fits, 0.0, np.inf))
    for row, column in pairs.items():
        without = fits.copy()
        without[row, column] = False
        if len(match(np.where(without, 0.0, np.inf))) < len(pairs):
            data[row].name, data[row].notes = keys[column][1], (*data[row].notes, FROM_CAPTION)


def with_caption_facts(chart: Chart) -> Chart:
    """The chart with its own panel's facts. A size that is given for a group goes to its series."""
    names, caption = [one.name for one in chart.series if one.name], chart.caption or ""
    sizes = group_sizes(panel_part(caption, chart.panel).replace(GENERAL, " "), names)
    sizes |= {name: size for name in names if (size := sample_size(name))}
    return replace(
        chart,
        series=tuple(replace(one, sample_size=sizes.get(one.name or "")) for one in chart.series),
        error_bars=panel_fact(error_bar_meaning, caption, chart.panel),
        sample_size=panel_fact(sample_size, caption, chart.panel),
    )
