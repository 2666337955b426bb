"""Everything that a figure or a panel may hold in place of an ordinary chart, and how often."""

from collections.abc import Callable
from random import Random

from data_gen import heat_maps, others, pictures, pies, projections
from data_gen.canvas import Canvas
from data_gen.plot import Plot
from vizextract.geometry import Box

Drawing = Callable[[Canvas, Random, Plot, Box], None]  # the plot lends its pens, colours and title

CHARTS: dict[str, tuple[Drawing, float]] = {
    "pie": (pies.draw_pie, 10),
    "cell map": (heat_maps.draw_cell_map, 5),
    "smooth map": (heat_maps.draw_smooth_map, 4),
    "coloured markers": (heat_maps.draw_coloured_markers, 2),
    "chart with colour bar": (heat_maps.draw_chart_with_bar, 1),
    "polar": (projections.draw_polar, 2.5),
    "ternary": (projections.draw_ternary, 1.5),
    "3-D": (projections.draw_space, 3),
}
NOT_CHARTS: dict[str, tuple[Drawing, float]] = {
    "micrograph": (pictures.draw_micrograph, 4),
    "gel": (pictures.draw_gel, 2),
    "map": (pictures.draw_map, 1.5),
    "photograph": (pictures.draw_photograph, 1.5),
    "table": (others.draw_table, 2),
    "diagram": (others.draw_diagram, 2),
    "molecules": (others.draw_molecules, 2),
    "apparatus": (others.draw_apparatus, 2),
    "circles": (others.draw_circles, 1.5),
    "prose": (others.draw_prose, 1),
}
DRAWINGS = CHARTS | NOT_CHARTS


def pick(rng: Random, among: dict[str, tuple[Drawing, float]]) -> str:
    return rng.choices(list(among), [weight for _, weight in among.values()])[0]


def draw(name: str, canvas: Canvas, rng: Random, plot: Plot, box: Box) -> None:
    DRAWINGS[name][0](canvas, rng, plot, box)
