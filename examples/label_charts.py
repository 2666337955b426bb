"""python examples/label_charts.py FOLDER COUNT: charts from your own matplotlib code, with labels to fine-tune on.

Put your plotting code in `draw`. `save` reads lines, markers, bars, texts, ticks and the legend off the figure, which
must have one pair of linear or log axes. It writes the truth too, so `vizextract evaluate FOLDER` works as well.
"""

import json
import sys
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

SHAPES = dict(zip("os^v<>D+x*", "circle square up down left right diamond plus cross star".split(), strict=True))
DASHES = {"-": "solid", "--": "dashed", ":": "dotted", "-.": "dash-dot"}


def draw(axes, rng):
    x = np.arange(1, rng.integers(5, 9))
    for name, marker in zip(("Treated", "Control"), rng.permutation(list("osD^")), strict=False):
        axes.plot(x, rng.uniform(0, 100, len(x)), marker=marker, markersize=rng.uniform(20, 26), label=name)
    axes.set(title="Response", xlabel="Week", ylabel="Score")
    axes.margins(0.1)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), labelspacing=2, frameon=False)


def _pixels(artist, transform, points):
    """matplotlib counts y from the bottom, and labels from the top."""
    return (transform.transform(np.array(points, float)) * (1, -1) + (0, artist.figure.bbox.height)).tolist()


def _box(artist):
    left, bottom, right, top = artist.get_window_extent().extents
    return [left, artist.figure.bbox.height - top, right, artist.figure.bbox.height - bottom]


def _inks(artist, in_legend=False):
    """Marks that look alike, such as a series and its legend entry, must have the same `look`."""
    zoom = artist.figure.dpi / 72
    if isinstance(artist, Rectangle):
        yield {
            "kind": "patch" if in_legend else "bar",
            "points": [_box(artist)],
            "look": to_hex(artist.get_facecolor()),
        }
    elif isinstance(artist, PathCollection):
        points = _pixels(artist, artist.get_offset_transform(), artist.get_offsets())
        size, look = artist.get_sizes()[0] ** 0.5 * zoom, to_hex([*artist.get_facecolor(), *artist.get_edgecolor()][0])
        yield {"kind": "marker", "points": points, "size": size, "look": look}
    elif isinstance(artist, Line2D):
        points, color = _pixels(artist, artist.get_transform(), artist.get_xydata()), to_hex(artist.get_color())
        if dash := DASHES.get(artist.get_linestyle()):
            size = artist.get_linewidth() * zoom
            yield {"kind": "line", "points": points, "size": size, "style": dash, "look": color + dash}
        if artist.get_marker() not in ("None", "none", "", None):
            shape, size = SHAPES.get(artist.get_marker(), "polygon"), artist.get_markersize() * zoom
            points = np.array(points)[artist.get_markevery() or slice(None)].tolist()
            hollow = artist.get_fillstyle() == "none" or artist.get_markerfacecolor() in ("none", "white", "w")
            yield dict(kind="marker", points=points, size=size, style=shape, hollow=hollow, look=color + shape)


def _text(text, role):
    """Its corners start at the top left of the first letter, so upright text starts at the bottom left."""
    left, top, right, bottom = _box(text)
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    quad = np.roll(corners, round(text.get_rotation() / 90), axis=0).tolist()
    return {"quad": quad, "role": role, "text": text.get_text()}


def _labels(axes):
    legend = axes.get_legend()
    handles = legend.legend_handles if legend else []
    texts = [(axes.title, "title"), (axes.xaxis.label, "x_label"), (axes.yaxis.label, "y_label")]
    texts += [(text, "legend") for text in (legend.get_texts() if legend else [])]
    labels = {"format": 1, "areas": [_box(axes.patch)]}
    for name, axis, edge in (
        ("x", axes.xaxis, axes.get_xaxis_transform()),
        ("y", axes.yaxis, axes.get_yaxis_transform()),
    ):
        low, high = sorted(axis.get_view_interval())
        ticks = [tick for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high]
        places = np.reshape([(tick.get_loc(), 0) for tick in ticks], (-1, 2))
        labels[f"{name}_ticks"] = _pixels(axes, edge, places if name == "x" else places[:, ::-1])
        texts += [(tick.label1, f"{name}_tick") for tick in ticks] + [(axis.get_offset_text(), "multiplier")]
    marks = [ink for artist in (*axes.patches, *axes.collections, *axes.lines) for ink in _inks(artist)]
    if legend and legend.get_frame_on():
        marks.append({"kind": "cover", "points": [_box(legend)]})
    labels["inks"] = marks + [ink for handle in handles for ink in _inks(handle, in_legend=True)]
    labels["swatches"] = [_swatch(handle) for handle in handles]
    return labels | {"texts": [_text(text, role) for text, role in texts if text.get_text() and text.get_visible()]}


def _swatch(handle):
    """The box round a legend entry's marks."""
    if isinstance(handle, Rectangle):
        return _box(handle)
    corners = []
    for ink in _inks(handle):
        reach = (ink["size"] / 2,) * 2 if ink["kind"] == "marker" else (0, max(ink["size"] / 2, 4))
        corners += [np.add(ink["points"], reach), np.subtract(ink["points"], reach)]
    return [*np.vstack(corners).min(axis=0), *np.vstack(corners).max(axis=0)]


def _series(axes):
    """Each artist with its mark and points."""
    for line in axes.lines:
        kinds = [ink["kind"] for ink in _inks(line)]
        yield line, "scatter" if kinds == ["marker"] else "+".join(kinds), line.get_xydata().tolist()
    yield from ((dots, "scatter", dots.get_offsets().tolist()) for dots in axes.collections)
    yield from ((bars, "bar", [(bar.get_center()[0], bar.get_height()) for bar in bars]) for bars in axes.containers)


def save(axes, path):
    """Write the image, and its truth and labels beside it. Saving must not crop or scale it."""
    FigureCanvasAgg(axes.figure).print_png(path)
    series = [
        {
            "name": one.get_label() if axes.get_legend() and one.get_label()[:1] != "_" else None,
            "mark": mark,
            "points": xy,
        }
        for one, mark, xy in _series(axes)
    ]
    truth = {"x_label": axes.get_xlabel() or None, "y_label": axes.get_ylabel() or None, "series": series}
    truth |= {"x_scale": axes.get_xscale(), "y_scale": axes.get_yscale(), "labels": _labels(axes)}
    path.with_suffix(".json").write_text(json.dumps(truth, default=float), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3 or not sys.argv[2].isdigit():
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(int(sys.argv[2])):
        axes = Figure(figsize=(6.4, 4.8), layout="tight").subplots()
        draw(axes, np.random.default_rng(seed))
        save(axes, folder / f"chart-{seed:04}.png")
