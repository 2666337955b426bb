"""Makes tracks of a model's snapped series. Whatever the two readers differ on becomes a doubt."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array
from vizextract.llm.placing import Placing
from vizextract.llm.snapping import Snapped
from vizextract.model.doubts import Doubt
from vizextract.reading.scene.track import Track

SIZE = 0.015  # of the plot area's width: the size of marks that only the model saw


def _column(marks: list[tuple[Track, int]], name: str, added: int) -> Array | None:
    """One of the fields with a row for each mark, with NaN where a mark lacks it and for the points added."""
    rows = [None if (own := getattr(track, name)) is None else own[index] for track, index in marks] + [None] * added
    known = next((row for row in rows if row is not None), None)
    return None if known is None else np.array([known * np.nan if row is None else row for row in rows])


def _of_marks(like: Track, marks: list[tuple[Track, int]], new: Array, placing: Placing) -> Track:
    if not len(new) and set(marks) == {(like, index) for index in range(len(like.points))}:
        return like
    points = np.vstack([*(track.points[index] for track, index in marks), new])
    fields = {name: _column(marks, name, len(new)) for name in ("bases", "x_errors", "y_errors", "boxes")}
    if like.mark == "bar":
        feet = np.where(np.arange(2) == placing.x, points, placing.foot)
        bases = fields["bases"]
        fields["bases"] = feet if bases is None else np.where(np.isnan(bases), feet, bases)
    order = np.argsort(points[:, placing.x], kind="stable")
    rows = {name: None if own is None else own[order] for name, own in fields.items()}
    mark = "scatter" if like.mark.startswith("line") and len(points) < 2 else like.mark
    return replace(like, mark=mark, points=points[order], exact=None, **rows)  # type: ignore[arg-type]


def _doubts(series: Snapped, added: int) -> list[Doubt]:
    doubts, track, count = [], series.track, len(series.read.points)
    if series.landed < count:
        fate = f"{added} of those are given as it read them" if added else "they are left out"
        doubts.append(
            Doubt(
                "model_only",
                f"{count - series.landed} of the model's {count} points lie on no mark that was found, and {fate}",
            )
        )
    if any(owner is not track for owner, _ in series.marks):
        doubts.append(Doubt("model_only", "some of its marks are grouped on the model's word alone"))
    if track and track.guide:
        doubts.append(
            Doubt("model_disagrees", "it looks like a fitted or reference line, but the model reads it as data")
        )
    if track and track.mark != series.read.mark and "line" in (track.mark, series.read.mark):
        doubts.append(Doubt("model_disagrees", f"it was read as {track.mark}, and by the model as {series.read.mark}"))
    return doubts


def track_of(series: Snapped, placing: Placing) -> Track | None:
    """None where none of its points can be in the plot."""
    if not series.marks and not series.new:
        return None
    size = SIZE * placing.chart.layout.area.width
    like = series.track or Track(series.read.own_mark, np.empty((0, 2)), series.read.color, None, size)
    new = series.pixels[series.new if like.boxes is None else []]
    if like.mark == "bar" and series.track:  # to its own lane among its neighbours
        new[:, placing.x] += np.median((like.points - placing.comparable(like))[:, placing.x])
    track = _of_marks(like, series.marks, new, placing)
    return replace(track, guide=False, doubts=[*like.doubts, *_doubts(series, len(new))])


def left_over(tracks: list[Track], series: list[Snapped], placing: Placing) -> list[Track]:
    """What the model did not list stays, since it was measured."""
    taken, paired, rest = {mark for one in series for mark in one.marks}, {one.track for one in series}, []
    for track in (track for track in tracks if track not in paired):
        if marks := [(track, index) for index in range(len(track.points)) if (track, index) not in taken]:
            doubts = [*track.doubts]
            if not track.guide:
                doubts.append(Doubt("model_disagrees", "the model does not list it"))
            rest.append(replace(_of_marks(track, marks, np.empty((0, 2)), placing), doubts=doubts))
    return rest
