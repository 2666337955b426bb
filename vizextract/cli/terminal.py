"""Results as people read them in a terminal."""

from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Table

from vizextract.cli.messages import plain
from vizextract.model.chart import Chart, Label, Point
from vizextract.model.describing import axis_words, details_of, has_trend, series_names
from vizextract.model.result import Result
from vizextract.relations import shipped

NO_CHART = "no chart found (photographs, diagrams, tables and maps give no numbers)"
MOST_SLICES = 30  # of a pie that are listed; the JSON has all
MOST_PAIRS = 3  # of a chart whose shipped relations are shown; the JSON has all
_ABSENT = (False, None, "neither", "not")
_STATUS_STYLES = {"verified": "green", "review": "yellow", "uncalibrated": "red"}


def _point(point: Point) -> str:
    return ", ".join("?" if value is None else value if isinstance(value, str) else f"{value:.10g}" for value in point)


def _table(chart: Chart) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
    for heading in ("series", "mark", "relation", "rho", "points", "first", "last"):
        table.add_column(heading, overflow="fold", no_wrap=heading not in ("series", "first", "last"))
    for name, series in zip(series_names(chart), chart.series, strict=True):
        if other_axes := [axis for axis in (series.x_axis, series.axis) if axis not in ("x", "y")]:
            name += f" ({', '.join(other_axes)})"
        trend = [series.relation, f"{series.spearman:+.2f}"] if has_trend(series) else ["", ""]
        ends = [_point(series.points[index]) if series.points else "" for index in (0, -1)]
        mark = "guide" if series.guide else series.mark
        table.add_row(*map(plain, [name, mark, *trend, str(len(series.points)), *ends]))
    return table


def _details(chart: Chart) -> Iterator[str]:
    """A pie's slices, and what each series has beside its points."""
    for name, series in zip(series_names(chart), chart.series, strict=True):
        if series.mark == "pie":
            yield from (f"{label or '?'}: {share:g}%" for label, share in series.points[:MOST_SLICES])
        if details := details_of(series):
            yield f"{name} has {', '.join(details)}"


def _said(relations: dict[str, Label], with_shipped: bool = True) -> str:
    """All of the user's own relations, and of the shipped ones those that hold."""
    return ", ".join(
        name if label is True else f"{name} = {label}"
        for name, label in relations.items()
        if not hasattr(shipped, name) or (with_shipped and label not in _ABSENT)
    )


def _relations(chart: Chart) -> Iterator[str]:
    """The further relations of each series and pair."""
    names = series_names(chart)
    for name, series in zip(names, chart.series, strict=True):
        guesses = {f"{key} (CNN)": label for key, (label, _) in (series.predicted or {}).items()}
        if has_trend(series) and not series.guide and (words := _said(series.relations | guesses)):
            yield f"{name}: {words}"
    for pair in chart.pairs:
        if words := _said(pair.relations, with_shipped=len(chart.pairs) <= MOST_PAIRS):
            yield f"{' and '.join(names[index] for index in pair.series)}: {words}"


def print_result(result: Result) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    source = plain(result.source or "")
    if not result.charts:
        console.print(f"{source}: {NO_CHART}", soft_wrap=True)
    for chart in result.charts:
        console.print(plain(result.name_of(chart)), style="bold", end=": ", soft_wrap=True)
        console.print(chart.status, style=_STATUS_STYLES[chart.status])
        facts = {"title": chart.title} | axis_words(chart)
        for name, fact in facts.items():
            if fact:
                console.print(plain(f" {name + ':':7}{fact}"), soft_wrap=True)
        if chart.series:
            console.print(_table(chart))
        for line in (*_details(chart), *_relations(chart)):
            console.print(plain(f" {line}"), soft_wrap=True)
        for reason in chart.reasons + chart.notes:
            console.print(plain(f" ! {reason}"), soft_wrap=True)
        console.print()
