"""An evaluation as tables in a terminal."""

from rich import box
from rich.console import Console
from rich.table import Table

from vizextract.cli.messages import plain
from vizextract.evaluation.summary import TITLES, Evaluation, percent

BY_TAG = {
    "axis": "Axis",
    "series": "Series",
    "series_no_ocr": "No OCR",
    "point_f1": "F1",
    "accept_recall": "Accepted",
    "accepted_right": "Right",
}


def _table(headings: list[str], rows: list[list[str]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    return table


def print_evaluation(evaluation: Evaluation, by_tag: bool) -> None:
    console, overall = Console(markup=False, emoji=False, highlight=False), evaluation.overall
    metrics = overall.metrics
    rows = [
        [TITLES.get(name, name), percent(name, metrics), str(overall.counts[name] or "")]
        for name in dict.fromkeys([*TITLES, *metrics])
    ]
    console.print(_table(["metric", "value", f"of {overall.charts} charts"], rows))
    if by_tag:
        rows = [
            [tag, str(means.charts), *(percent(name, means.metrics) for name in BY_TAG)]
            for tag, means in sorted(evaluation.tags.items())
        ]
        console.print("", _table(["tag", "charts", *BY_TAG.values()], rows))
