"""An HTML page of the worst charts: each image beside what was found, and the found points against the true ones."""

from contextlib import suppress
from typing import BinaryIO

from matplotlib.figure import Figure
from PIL import Image

from vizextract.errors import InputError
from vizextract.evaluation.pairing import Pairing, paired
from vizextract.evaluation.points import CURVES
from vizextract.evaluation.space import Space
from vizextract.evaluation.summary import TITLES, Case, Evaluation, percent
from vizextract.evaluation.truth import Truth
from vizextract.export import page
from vizextract.export.replot import png_of
from vizextract.export.report import as_found, key
from vizextract.inputs.documents import open_document
from vizextract.model.chart import Series

SHOWN = ("point_f1", "error_bars", "details", "series", "series_no_ocr", "axis")


def _comparison(truth: Truth, pairs: list[Pairing]) -> Figure:
    figure = Figure(figsize=(5.5, 4), layout="tight")
    axes = figure.subplots()
    for index, true in enumerate(one for one in truth.series if one.points):
        color, (dot, cross) = f"C{index % 10}", ("-", "-") if true.mark in CURVES else ("o", "x")
        axes.plot(*Space(truth, true).true.T, dot, color=color, linewidth=6, alpha=0.3)
        for found, _ in (pair.places for pair in pairs if pair.true is true and pair.places):
            axes.plot(*found.T, cross, color=color, linewidth=1)
    axes.set(xlabel="x, in ranges of the true data", ylabel="y")
    return figure


def _views(case: Case, pairs: list[Pairing]) -> str:
    images: page.Images = {}
    with suppress(InputError):
        if case.chart:
            images = as_found(case.result.picture(case.chart), case.chart)
        else:
            with open_document(case.result.source or "") as document:
                for whole in document.pictures(1, None)[:1]:
                    images["Image"] = Image.fromarray(whole.image)
    if any(pair.places for pair in pairs):
        images["True (pale) and found"] = png_of(_comparison(case.truth, pairs))
    return page.views(images)


def _described(series: Series) -> tuple[str | None, str, int]:
    return series.name, series.relation, len(series.points)


def _table(case: Case, pairs: list[Pairing]) -> str:
    """The true series, each with its partner; then the found ones that have none."""
    partners = {id(pair.true): (*_described(pair.found), f"{pair.f1:.0%}") for pair in pairs}
    rows: list[tuple[object, ...]] = [
        (true.name, case.truth.relation(true), len(true.points), *partners.get(id(true), ["missed"]))
        for true in case.truth.series
    ]
    found = case.chart.series if case.chart else ()
    for one in found:
        if all(pair.found is not one for pair in pairs):
            rows.append(("(guide)" if one.guide else "(surplus)", "", "", *_described(one)))
    return page.table(("true series", "relation", "points", "found as", "relation", "points", "F1"), rows)


def _remarks(case: Case) -> list[str]:
    truth, chart = case.truth, case.chart
    scores = [f"{TITLES[name]}: {value:.0%}" for name in SHOWN if (value := case.score.get(name)) is not None]
    remarks = [", ".join(scores) or "Nobody could read numbers off this image."]
    if chart and case.score.get("axis_exact") == 0:
        found = f"{chart.x_axis.label!r}, {chart.y_axis.label!r}"
        remarks.append(f"Labels {found}; truly {truth.x_label!r}, {truth.y_label!r}")
    return [*remarks, *filter(None, [case.result.error]), *(chart.reasons if chart else ())]


def _section(case: Case) -> str:
    status = case.chart.status if case.chart else "failed" if case.result.error else "no chart"
    pairs, remarks = paired(case.chart, case.truth), page.listed(_remarks(case))
    return page.section(status, case.result.source, remarks, _views(case, pairs), _table(case, pairs))


def _overall(evaluation: Evaluation) -> str:
    overall = evaluation.overall
    rows: list[tuple[object, ...]] = [
        (TITLES.get(name, name), percent(name, overall.metrics), overall.counts[name] or None)
        for name in overall.metrics
    ]
    return f"<h2>All {overall.charts} charts</h2>{page.table(('metric', 'value', 'charts'), rows)}"


def write_gallery(evaluation: Evaluation, file: BinaryIO) -> None:
    file.write(page.opening(f"The {len(evaluation.worst)} worst of {evaluation.overall.charts} charts").encode())
    file.write((_overall(evaluation) + key()).encode())
    file.writelines(_section(case).encode() for case in evaluation.worst)
