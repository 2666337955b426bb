"""The attributes of a generated figure, each with the way it is drawn when left random."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from random import Random
from types import SimpleNamespace
from typing import Any

from data_gen.styles import GENRE_WEIGHTS, GENRES, GENRES_OF_STYLES, PALETTES, PLAIN_STYLES, STYLE_WEIGHTS, STYLES

_DARK_PAPERS = ["#111111", "#222831", "#404040", "#404040", "#4472c4", "#b040b8"]
STYLE_LOYALTY = 0.88  # how often an attribute follows the style rather than its own distribution
LIMITS: dict[str, Sequence[Any]] = {
    "genre": [*GENRES],
    "series": range(1, 9),
    "points": range(2, 10_001),
    "tick_count": range(3, 31),
    "x_scale": ["linear", "log", "category", "date"],
    "y_scale": ["linear", "log"],
    "palette": [*PALETTES, "random", "shades", "named"],
}


def drawn(draw: Callable[[Random, Any], Any]) -> Any:
    """An attribute drawn by `draw(rng, earlier attributes)`."""
    return field(metadata={"draw": draw})


def one_of(*options: Any) -> Any:
    return drawn(lambda rng, _: rng.choice(options))


def weighted(**weights: float) -> Any:
    """One of the names; no other can be fixed either."""
    return field(metadata={"draw": lambda rng, _: rng.choices([*weights], [*weights.values()])[0], "names": [*weights]})


def chance(probability: float) -> Any:
    return drawn(lambda rng, _: rng.random() < probability)


def between(low: float, high: float) -> Any:
    """Evenly spread on a log scale."""
    return drawn(lambda rng, _: low * (high / low) ** rng.random())


def _point_count(rng: Random, spec: Any) -> int:
    if spec.genre == "forest":
        return rng.randint(4, 18)
    if spec.boxes or spec.genre == "dots":
        return rng.randint(2, max(3, rng.choice([6, 12, 20]) // spec.series))
    if spec.genre == "combination":
        return rng.randint(4, 14)
    if spec.style == "lab" and spec.kind != "line":
        return rng.randint(
            1 + (spec.series < 3 or spec.kind != "bar"), max(3, rng.choice([4, 8, 14, 30]) // spec.series)
        )
    if spec.style == "dense":
        return rng.randint(*{"bar": (30, 55), "scatter": (200, 1500)}.get(spec.kind, (50, 120)))
    if spec.kind == "bar":
        most = (24 if spec.stacked else 40 // spec.series) + 2
        most = 4 if rng.random() < 0.25 else most
        return rng.randint(25, 55) if rng.random() < 0.1 and spec.series < 4 else rng.randint(2, rng.randint(4, most))
    if spec.x_scale == "category":
        return rng.randint(4, rng.choice([12, 32]))
    ranges = {
        "scatter": [(4, 12), (4, 12), (5, 16), (10, 30), (15, 60), (30, 120)] * 2 + [(200, 900)],
        "line": [(3, 12), (8, 30), (8, 30), (30, 130), (80, 120)],
        "line+marker": [(3, 8), (5, 12), (5, 12), (8, 20), (15, 50)] * 3 + [(50, 110)],
    }
    return rng.randint(*rng.choice(ranges[spec.kind]))


def _genre(rng: Random, spec: Any) -> str:
    if spec.style in PLAIN_STYLES:
        return "plain"
    weights = GENRE_WEIGHTS | GENRES_OF_STYLES.get(spec.style, {})
    return rng.choices([*weights], [*weights.values()])[0]


def _x_scale(rng: Random, spec: Any) -> str:
    usual: dict[str, list[float]] = {"bar": [2, 0, 10, 0], "scatter": [10, 1.5, 0.2, 0.2]}
    weights = usual.get(spec.kind, [10, 1, 2, 1])
    return rng.choices(["linear", "log", "category", "date"], weights)[0]


def _plot_color(rng: Random, spec: Any) -> str:
    tints = ["#333333"] if spec.dark else ["#ebebeb", "#e5ecf6", "#f5f5f0", "#e0f0fa"]
    return rng.choice(tints) if rng.random() < 0.08 else spec.paper


@dataclass(frozen=True)
class Spec:
    """Lengths are in pixels before degrading, unless the name says otherwise."""

    # The figure
    style: str = weighted(**STYLE_WEIGHTS)
    genre: str = drawn(_genre)  # plain wherever `kind` is fixed
    content: str = weighted(chart=78, panels=16, other=6)
    shared: bool = chance(0.55)  # panels have the same axes and one legend
    aspect: float = one_of(0.55, 0.7, 0.85, 1.0, 1.0, 1.15, 1.25, 1.25, 1.33, 1.33, 1.45, 1.45, 1.6, 1.8, 2.0, 2.6)
    area: float = drawn(lambda rng, s: 220_000 * 2.4 ** rng.random() * (1.7 if s.content == "panels" else 1))
    margin: float = between(0.004, 0.09)  # as a share of the size
    page: bool = chance(0.04)  # footers, buttons and icons around the chart
    blank: float = one_of(*[0.0] * 20, 0.15, 0.3)  # the share of the width left empty on one side
    caption: bool = chance(0.05)
    # The data
    kind: str = weighted(**{"scatter": 26, "line": 22, "line+marker": 26, "bar": 26})
    series: int = one_of(1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 6, 7, 8)
    boxes: bool = drawn(lambda rng, s: s.kind == "bar" and s.series < 4 and rng.random() < 0.02)  # a box plot
    violins: bool = chance(0.3)  # round the boxes
    samples: bool = drawn(lambda rng, s: rng.random() < (0.22 if s.boxes else 0.1))  # single observations
    stacked: bool = drawn(lambda rng, s: not s.boxes and rng.random() < 0.35)
    horizontal: bool = drawn(lambda rng, s: s.kind == "bar" and rng.random() < 0.33)
    negative: bool = chance(0.18)
    x_scale: str = drawn(_x_scale)
    y_scale: str = drawn(lambda rng, s: "log" if s.kind != "bar" and rng.random() < 0.22 else "linear")
    points: int = drawn(_point_count)
    curve: str = weighted(any=8, trend=3, saturating=1, peak=1, walk=2, noise=1.5, zigzag=0.6)
    smooth: bool = chance(0.35)
    steps: bool = drawn(lambda rng, s: s.kind == "line" and rng.random() < 0.1)
    filled: bool = drawn(lambda rng, s: s.kind == "line" and s.series < 4 and rng.random() < 0.04)  # an area chart
    loops: bool = drawn(lambda rng, s: s.kind == "line" and s.series < 4 and rng.random() < 0.05)  # out and back
    errors: bool = chance(0.27)
    band: bool = drawn(lambda rng, s: s.kind != "bar" and s.series < 4 and rng.random() < 0.08)  # round each line
    fit: bool = chance(0.35)  # a fitted line through each scatter series
    mixed: bool = drawn(lambda rng, s: s.kind == "scatter" and s.series > 1 and rng.random() < 0.15)  # some are lines
    # Colours and marks
    dark: bool = chance(0.05)
    paper: str = drawn(lambda rng, s: rng.choice(_DARK_PAPERS if s.dark else ["#ffffff"] * 14 + ["#f0f0f0", "#fff1e5"]))
    plot_color: str = drawn(_plot_color)
    backdrop: str = weighted(plain=94, hatched=3, graded=3)  # of the plot area
    ink: str = one_of("#000000", "#000000", "#222222", "#555555", "#808080")
    palette: str = one_of(*PALETTES, "random", "random", "named", "shades")
    line_width: float = drawn(lambda rng, _: rng.uniform(0.55, rng.choice([1.2, 1.8, 2.6, 2.6, 4, 6, 9])))
    vary_dash: bool = chance(0.5)
    glow: bool = chance(0.02)  # round lines
    marker_size: float = drawn(lambda rng, _: 3.5 * rng.choice([4.6] * 7 + [8]) ** rng.betavariate(1.4, 1.2))
    vary_size: bool = chance(0.25)
    shapes: str = one_of("os^vD<>*ph", "os^Dv", "os^Dv", "sDo^x*+", "o^s+xD*")
    vary_shape: bool = chance(0.6)
    hollow: str = weighted(none=6, some=3, all=1)
    spheres: bool = chance(0.05)  # markers with a highlight
    marker_edge: bool = chance(0.15)
    edge_width: float = drawn(lambda rng, s: rng.uniform(0.5, rng.choice([1.5, 2, 3.5])))  # of markers and bars
    opacity: float = one_of(1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.7, 0.5)
    bar_fill: float = drawn(lambda rng, _: min(1, rng.uniform(0.4, 1.05)))  # of a slot; 1 makes a histogram
    bar_edge: bool = chance(0.35)
    bar_overlap: bool = chance(0.03)  # narrow bars stand in front of wide ones
    shadow: bool = chance(0.04)
    shaded: bool = chance(0.08)  # bars that fade towards their base
    motley: bool = drawn(lambda rng, s: s.series == 1 and rng.random() < 0.15)  # each bar has its own colour
    hatch: bool = chance(0.25)
    # The axes
    frame: str = weighted(box=5, axes=4, bottom=1, none=1)
    frame_width: float = between(0.6, 3.4)
    tick_side: str = weighted(out=5, none=2, cross=0.5, **{"in": 3})
    tick_count: int = one_of(3, 4, 5, 6, 6, 7, 8, 10, 12)
    minor_ticks: bool = chance(0.35)
    mirror_ticks: bool = chance(0.35)
    tick_angle: float = one_of(*[0] * 22, 15, 30, 45, 45, 65, 90, -20, -45, -90)
    upright_ticks: bool = chance(0.08)  # y labels that run along their axis, as in R
    padding: float = one_of(0.0, 0.0, 0.03, 0.05, 0.1, 0.13)  # of the range, beyond the outer ticks
    grid: str = one_of("", "", "", "y", "xy", "xy")
    grid_color: str = one_of("")  # by default a grey
    minor_grid: bool = chance(0.12)
    stripes: bool = chance(0.02)
    value_axis: bool = chance(0.98)
    category_labels: bool = chance(0.96)
    axis_at_zero: bool = chance(0.3)
    through_origin: bool = chance(0.025)  # both axes
    right_axis: bool = chance(0.1)
    top_axis: bool = chance(0.03)
    # Text
    font: str = one_of("")  # a pattern for the font's file name
    text_share: float = between(0.017, 0.052)  # the tick labels' em, as a share of the size
    bold: bool = chance(0.2)
    bold_labels: bool = chance(0.2)
    scrambled: bool = chance(0.02)
    title: bool = chance(0.5)
    title_align: float = one_of(0.5, 0.5, 0.5, 0.5, 0.0, 0.0, 1.0)
    x_label: bool = chance(0.85)
    y_label: bool = chance(0.88)
    labels_opposite: bool = drawn(lambda rng, s: rng.random() < (0.7 if s.scrambled else 0.03))
    values: bool = chance(0.1)
    short_names: bool = chance(0.2)  # of categories and series
    two_levels: bool = chance(0.14)  # of categories
    table: bool = chance(0.02)  # of numbers at risk, of a forest plot's estimates, or of the bars' values
    strip: bool = drawn(lambda rng, s: rng.random() < (0.4 if s.style == "ggplot2" else 0.04))  # with a facet's name
    letter: bool = chance(0.2)  # of a panel
    significance: str = weighted(none=6, letters=2, stars=1.5, brackets=1.5)
    notes: int = one_of(0, 0, 0, 0, 1, 1, 2, 3)
    boxed_notes: bool = chance(0.1)
    inset: str = weighted(none=91, chart=3, picture=6)
    legend: str = weighted(inside=8, right=3, bottom=2, top=2, direct=1.5, none=1)
    legend_frame: bool = chance(0.45)
    legend_title: bool = chance(0.1)
    swatch_after: bool = chance(0.14)
    legend_wrapped: bool = chance(0.05)
    # Wear
    antialias: bool = chance(0.95)
    scan: bool = drawn(
        lambda rng, s: s.palette == "black" and s.text_share > 0.022 and not s.dark and rng.random() < 0.35
    )
    zoom: float = drawn(lambda rng, s: min(1, max(rng.uniform(0.42, 1.5), 7 / (s.text_share * s.area**0.5))))
    blur: float = one_of(0.0, 0.0, 0.0, 0.0, 0.5, 0.8)
    jpeg: int = one_of(0, 0, 0, 0, 0, 40, 60, 75, 75, 85, 92)  # its quality; 0 for none


def random_spec(rng: Random, fixed: Mapping[str, Any]) -> Spec:
    """Draw every attribute that is not in `fixed`."""
    if unknown := set(fixed) - {attribute.name for attribute in fields(Spec)}:
        raise ValueError(f"no such attribute: {', '.join(sorted(unknown))}")
    spec = SimpleNamespace(style="any", genre="plain", dark=False)
    if "kind" in fixed:
        fixed = {"genre": "plain", **fixed}
    for attribute in fields(Spec):
        usual = STYLES[spec.style].get(attribute.name)
        if attribute.name in fixed:
            value = fixed[attribute.name]
            allowed = attribute.metadata.get("names") or LIMITS.get(attribute.name)
            if allowed and value not in allowed:
                raise ValueError(f"{attribute.name} cannot be {value!r}, only one of {allowed}")
        elif needed := GENRES[spec.genre].get(attribute.name):
            value = rng.choice(needed)
        elif usual and rng.random() < STYLE_LOYALTY and not (spec.dark and attribute.name in ("paper", "plot_color")):
            value = rng.choice(usual)
        else:
            value = attribute.metadata["draw"](rng, spec)
        setattr(spec, attribute.name, value)
    spec.horizontal &= spec.kind == "bar" or spec.genre in ("dots", "forest")
    spec.boxes &= spec.kind == "bar"
    spec.mixed &= spec.kind == "scatter" and spec.points <= 14
    spec.stacked &= not spec.boxes
    spec.loops &= spec.kind == "line" and spec.x_scale in ("linear", "log")
    spec.filled &= spec.kind == "line" and not spec.loops
    spec.violins &= spec.boxes
    spec.errors |= spec.genre == "forest"
    spec.stacked &= spec.kind == "bar" or spec.filled or spec.genre == "spectrum"
    spec.samples &= (spec.kind == "bar" or spec.genre == "dots") and not spec.stacked and spec.points * spec.series < 15
    spec.through_origin &= spec.genre == "plain" and spec.kind != "bar" and spec.x_scale == spec.y_scale == "linear"
    spec.two_levels &= spec.x_scale == "category" and not spec.horizontal
    spec.table &= spec.genre in ("survival", "forest") or (spec.kind == "bar" and not spec.horizontal)
    spec.points = max(spec.points, 1 + (spec.x_scale != "category"))
    return Spec(**vars(spec))
