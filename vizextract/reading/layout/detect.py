"""Finds the panels of an image."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from vizextract.geometry import Array, Box, in_reading_order, resized, sample
from vizextract.networks import Models, grained, lightened, network_input, sigmoid
from vizextract.reading.layout import decode, maps
from vizextract.reading.layout.blocks import join_words, legend_entries
from vizextract.reading.layout.insets import find_inset
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Panel, TextBox
from vizextract.reading.layout.regions import Region, regions_of
from vizextract.reading.layout.roles import with_whole_axes
from vizextract.reading.layout.rules import along_axes

FIRST_PIXELS, MOST_PIXELS = 250_000, 1_000_000  # the network's input
LONGEST_SIDE = 2048
LEGEND_GAP = 5.0  # ems between the entries of one legend
SMALL_EM, GOOD_EM = 9.5, 11.5  # text that comes out under the first is looked at again, at the second


@dataclass(frozen=True)
class _Look:
    """One pass of the network."""

    fine: Array
    coarse: Array
    zoom: Array
    texts: list[TextBox]


def _look(image: Array, pixels: float, models: Models) -> _Look:
    size = np.array(image.shape[1::-1])
    width, height = (grained(min(side, LONGEST_SIDE)) for side in size * np.sqrt(pixels / size.prod()))
    scaled = lightened(resized(image, width, height), Box(0, 0, width, height).grown(-4))
    fine, coarse = models.run("facets", network_input(scaled))
    zoom = size / (width, height)
    return _Look(fine, coarse, zoom, list(decode.text_boxes(fine, coarse, zoom)))


def _owner(box: Box, role: Role | None, areas: list[Box]) -> int:
    """The plot area that something belongs to: the nearest, favouring those that have it on its usual side."""

    def distance(area: Box) -> float:
        x, y = box.centre
        unusual = {
            Role.TITLE: y > area.bottom,
            Role.X_LABEL: y < area.top,
            Role.X_TICK: y < area.top,
            Role.Y_LABEL: x > area.right,
            Role.Y_TICK: x > area.right,
            Role.OTHER: x > area.right or y > area.bottom,  # such as the next panel's letter
        }
        return box.gap(area) * (3 if role is not None and unusual.get(role) else 1)

    return min(range(len(areas)), key=lambda index: distance(areas[index]))


def _whole_areas(areas: list[Box]) -> list[Box]:
    """Join parts of one area, which overlap."""
    whole: list[Box] = []
    for area in areas:
        for other in [other for other in whole if other.gap(area) == 0]:
            whole.remove(other)
            area = area.joined(other)
        whole.append(area)
    return whole


def _is_swatch(text: TextBox, swatches: list[Box]) -> bool:
    """A hollow swatch can pass for a letter."""
    lettered = text.box.width < 1.5 * text.em and text.role not in (Role.X_TICK, Role.Y_TICK)
    return lettered and any(swatch.contains(text.box.centre) for swatch in swatches)


def _on_bar(swatch: Box, bars: Array, zoom: Array) -> bool:
    """A short bar with its value beside it looks like a legend entry."""
    return bool(sample(bars, swatch.centre[None] / zoom / 4)[0] > 0.7)


def _reaching_ticks(area: Box, texts: list[TextBox]) -> Box:
    """An area without a frame has no clear end, but it goes at least as far as the labels along it."""
    corners = [area.quad]
    for role, axis in ((Role.X_TICK, 0), (Role.Y_TICK, 1)):
        labels = [text for text in texts if text.role == role and abs(text.frame[0, 0]) > 0.98]
        near = [text.box.centre for text in labels if text.box.gap(area) < 2 * text.em]
        if len(near) >= 2:
            row = np.median(near, axis=0)[1 - axis]
            inline = [text.box.centre for text in labels if abs(text.box.centre[1 - axis] - row) < text.em]
            corners += [np.where(np.arange(2) == axis, centre, area.centre) for centre in inline]
    return Box.around(np.vstack(corners))


def _owners(texts: list[TextBox], areas: list[Box]) -> list[int]:
    """The area of each text. A legend that runs along several panels stays whole, with the first of them."""
    owners = [_owner(text.box, text.role, areas) for text in texts]
    outside = [i for i, t in enumerate(texts) if t.role == Role.LEGEND and t.box.gap(areas[owners[i]]) > 0]
    for _ in outside:
        for a, b in combinations(outside, 2):
            if texts[a].box.gap(texts[b].box) < LEGEND_GAP * texts[a].em:
                owners[a] = owners[b] = min(owners[a], owners[b])
    return owners


def _areas(look: _Look) -> list[Box]:
    return in_reading_order(_whole_areas(list(decode.plot_areas(look.coarse[maps.AREA], look.zoom))), lambda box: box)


def find_text(image: Array, models: Models) -> tuple[list[TextBox], list[Box]]:
    """All the lines of text and the legend swatches of an image, which need have no plot area."""
    look = _look(image, FIRST_PIXELS, models)
    em = float(np.median([text.em for text in look.texts] or [0]) / np.sqrt(look.zoom.prod())) or SMALL_EM / 2
    if em < GOOD_EM:
        look = _look(image, min(FIRST_PIXELS * (1.15 * GOOD_EM / em) ** 2, MOST_PIXELS), models)
    rough = decode.swatch_boxes(look.fine[maps.SWATCHES], look.zoom)
    swatches = list(filter(None, (decode.tightened(image, box) for box in rough)))
    return join_words([text for text in look.texts if not _is_swatch(text, swatches)], swatches), swatches


def find_layout(image: Array, models: Models, given: Sequence[Box] = ()) -> tuple[list[Panel], list[Region]]:
    """The panels, and the parts of the image that are something else."""
    look = _look(image, FIRST_PIXELS, models)
    return _panels(image, look, models, given), regions_of(look.coarse, look.zoom)


def find_panels(image: Array, models: Models, given: Sequence[Box] = ()) -> list[Panel]:
    """One panel for each plot area, in reading order. `given` areas replace those that are found."""
    return find_layout(image, models, given)[0]


def _panels(image: Array, first: _Look, models: Models, given: Sequence[Box]) -> list[Panel]:
    look = first
    found = _areas(first)
    ems = [text.em for text in look.texts if text.role in (Role.X_TICK, Role.Y_TICK)] or [t.em for t in look.texts]
    em = float(np.median(ems) / np.sqrt(look.zoom.prod())) if len(ems) > 3 else SMALL_EM / 2
    if em < SMALL_EM and (found or given or len(ems) > 3):
        look = _look(image, min(FIRST_PIXELS * (GOOD_EM / em) ** 2, MOST_PIXELS), models)
        if len(closer := _areas(look)) > len(found):
            found, first = closer, look
    found = along_axes(image, found)
    areas = list(given) or found
    if not areas:
        return []
    swatches = [
        box
        for rough in decode.swatch_boxes(look.fine[maps.SWATCHES], look.zoom)
        if (box := decode.tightened(image, rough))
    ]
    texts = join_words([text for text in look.texts if not _is_swatch(text, swatches)], swatches)
    x_ticks, y_ticks = (decode.tick_points(look.fine[channel], look.zoom) for channel in (maps.X_TICKS, maps.Y_TICKS))
    bars = sigmoid(first.coarse[[maps.BARS, maps.FLAT]])
    panels, owners = [], _owners(texts, areas + [box for box in found if all(box.gap(area) for area in areas)])
    for index, area in enumerate(areas):
        own = with_whole_axes([text for text, owner in zip(texts, owners, strict=True) if owner == index], area)
        if inset := find_inset(area, own):
            own = [text for text in own if text.role == Role.LEGEND or not inset.contains(text.box.centre)]
        legend = legend_entries(own, [box for box in swatches if not _on_bar(box, bars[0], first.zoom)])
        legend = legend if any(entry.text[0].role == Role.LEGEND for entry in legend) else []
        seen = next((_reaching_ticks(box, own) for box in found if box.contains(area.centre)), None)
        area = area if given else _reaching_ticks(area, own)
        corners = [area.quad, *(text.quad for text in own if text.role != Role.OTHER), *(e.swatch.quad for e in legend)]
        box = Box.around(np.vstack(corners)).clipped(Box(0, 0, *image.shape[1::-1]))
        panels.append(Panel(area, box, tuple(own), x_ticks, y_ticks, tuple(legend), bars, seen, inset))
    return panels
