"""Results and errors as people read them in a terminal."""

import sys

from rich import box
from rich.console import Console
from rich.table import Table

from vizextract.chart import Axis, Chart, Point, Result

NO_CHART = (
    "no line, scatter or bar chart found "
    "(photos, diagrams, tables, maps, pies, heat maps, violin and 3-D plots give no numbers)"
)
_STATUS_STYLES = {"verified": "green", "review": "yellow", "uncalibrated": "red"}


def _plain(text: str) -> str:
    """Text from a file or its name, with nothing in it that a terminal would obey or could not show."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
    encoding = sys.stdout.encoding or "utf-8"
    return shown.encode(encoding, "backslashreplace").decode(encoding)


def complain(message: str) -> None:
    print(f"vizextract: {_plain(message)}", file=sys.stderr)


def _axis(axis: Axis) -> str:
    return f"{axis.label or '(no label)'} [{axis.scale or 'not read'}]"


def _point(point: Point) -> str:
    return ", ".join("?" if value is None else value if isinstance(value, str) else f"{value:.10g}" for value in point)


def _table(chart: Chart) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
    for heading in ("series", "mark", "relation", "rho", "points", "first", "last"):
        table.add_column(heading, overflow="fold", no_wrap=heading not in ("series", "first", "last"))
    for series in chart.series:
        name = (series.name or "(unnamed)") + " (y2)" * (series.axis == "y2")
        ends = [_point(series.points[index]) if series.points else "" for index in (0, -1)]
        cells = [
            "guide" if series.guide else series.mark,
            series.relation,
            f"{series.spearman:+.2f}",
            str(len(series.points)),
        ]
        table.add_row(*map(_plain, [name, *cells, *ends]))
    return table


def print_result(result: Result) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    source = _plain(result.source or "")
    if not result.charts:
        console.print(f"{source}: {NO_CHART}", soft_wrap=True)
    for number, chart in enumerate(result.charts, 1):
        console.print(source + f", chart {number}" * (len(result.charts) > 1), style="bold", end=": ", soft_wrap=True)
        console.print(chart.status, style=_STATUS_STYLES[chart.status])
        axes = {"x": chart.x_axis, "y": chart.y_axis, "y2": chart.y2_axis}
        facts = {"title": chart.title} | {name: axis and _axis(axis) for name, axis in axes.items()}
        for name, fact in facts.items():
            if fact:
                console.print(_plain(f" {name + ':':7}{fact}"), soft_wrap=True)
        console.print(_table(chart))
        for reason in chart.reasons:
            console.print(_plain(f" ! {reason}"), soft_wrap=True)
        console.print()
