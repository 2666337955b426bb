"""Which panels of a figure are read from its objects, and which are left to the networks."""

from collections.abc import Callable
from typing import TypeVar

from vizextract.geometry import Box, in_reading_order
from vizextract.inputs.picture import Picture
from vizextract.model.hints import Hints
from vizextract.networks import Models
from vizextract.reading.axes.given import given_areas
from vizextract.reading.scene.drawing import Drawing
from vizextract.reading.text.reader import Engine, Reader
from vizextract.reading.vector.drawings import drawing_of, is_settled, leaves_charts
from vizextract.reading.vector.figure import read_figure
from vizextract.reading.vector.plot import Plot
from vizextract.reading.vector.reader import WordReader

Seen = TypeVar("Seen")
MANY_STYLES = 30
SAME_AREA = 0.7  # of each of two areas that the other covers
_KINDS = {"bars": "bar", "boxes": "box", "areas": "area"}  # the user's words, and the marks that they call for


def _shared(one: Box, other: Box) -> float:
    """The share of `one` that `other` covers."""
    part = one.clipped(other)
    return max(part.width, 0) * max(part.height, 0) / (one.width * one.height)


def _as_told(plot: Plot, hints: Hints) -> bool:
    """Whether the plot is what the user says it is. Its guides are series if that makes it so."""
    tracks = [one.track for one in plot.found]
    if not hints.guides or hints.series == len(tracks):
        for track in tracks:
            track.guide = False
    marks = {track.mark for track in tracks}
    other_kind = hints.kind in ("pie", "heatmap") or (hints.kind in _KINDS and _KINDS[hints.kind] not in marks)
    return not other_kind and hints.series in (None, sum(not track.guide for track in tracks))


def from_objects(picture: Picture, models: Models, engine: Engine, hints: Hints) -> tuple[list[Drawing], Reader, bool]:
    """The drawings that the objects settle, the reader of their text, and whether they are all that the figure has."""
    reader = WordReader(picture, models, engine)
    figure = read_figure(picture, reader)
    settled = [plot for plot in figure.plots if is_settled(plot, picture)]
    plots = [plot for plot in settled if _as_told(plot, hints)]
    whole = len(plots) == len(settled) and not leaves_charts(figure, picture)
    if given := given_areas(picture, hints):
        same = [
            plot
            for plot in plots
            for area in given
            if min(_shared(area, plot.area), _shared(plot.area, area)) > SAME_AREA
        ]
        whole = len(same) == len(given) and not (hints.x or hints.y)
        plots = same if whole else []
    return [drawing_of(plot, figure, picture) for plot in plots], reader, whole


def has_gradient(picture: Picture) -> bool:
    """Whether anything in it could be a colour bar."""
    styles = {shape.style for shape in picture.shapes}
    return bool(picture.bitmaps) or len(styles) > MANY_STYLES or any(style.patterned for style in styles)


def with_others(exact: list[Seen], others: list[Seen], area_of: Callable[[Seen], Box]) -> list[Seen]:
    """The panels read from objects, and those of the networks' that lie elsewhere, in reading order."""
    areas = [area_of(seen) for seen in exact]
    new = [
        seen
        for seen in others
        if all(max(_shared(area_of(seen), area), _shared(area, area_of(seen))) < 0.3 for area in areas)
    ]
    return in_reading_order(exact + new, area_of)
