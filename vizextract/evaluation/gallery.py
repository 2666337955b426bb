"""An HTML page of the worst charts: each image beside what was found, and the found points against the true ones."""

from contextlib import suppress
from typing import BinaryIO

from matplotlib.figure import Figure
from PIL import Image

from vizextract.errors import InputError
from vizextract.evaluation.folder import Case, Evaluation
from vizextract.evaluation.pairing import Pairing, paired
from vizextract.evaluation.space import Space
from vizextract.evaluation.summary import TITLES
from vizextract.evaluation.truth import Truth
from vizextract.export import page
from vizextract.export.replot import png_of
from vizextract.inputs.documents import open_document
from vizextract.overlay import draw_overlay

SHOWN = ("point_f1", "series", "series_no_ocr", "axis")


def _comparison(truth: Truth, pairs: list[Pairing]) -> Figure:
    figure = Figure(figsize=(5.5, 4), layout="tight")
    axes = figure.subplots()
    for index, true in enumerate(one for one in truth.series if one.points):
        color, (dot, cross) = f"C{index % 10}", ("-", "-") if true.mark == "line" else ("o", "x")
        axes.plot(*Space(truth, true).true.T, dot, color=color, linewidth=6, alpha=0.3)
        for found, _ in (pair.places for pair in pairs if pair.true is true and pair.places):
            axes.plot(*found.T, cross, color=color, linewidth=1)
    axes.set(xlabel="x, in ranges of the true data", ylabel="y")
    return figure


def _views(case: Case, pairs: list[Pairing]) -> str:
    images: dict[str, Image.Image | bytes] = {}
    with suppress(InputError):
        if case.chart:
            picture = case.result.picture(case.chart)
            images = {"Image": Image.fromarray(picture), "What was found": draw_overlay(picture, [case.chart])}
        else:
            with open_document(case.result.source or "") as document:
                for whole in document.pictures(1, None)[:1]:
                    images["Image"] = Image.fromarray(whole.image)
    if any(pair.places for pair in pairs):
        images["True (pale) and found"] = png_of(_comparison(case.truth, pairs))
    return page.views(images)


def _section(case: Case) -> str:
    truth, chart, pairs = case.truth, case.chart, paired(case.chart, case.truth)
    partners = {id(pair.true): pair for pair in pairs}
    rows: list[tuple[object, ...]] = []
    for true in truth.series:
        pair = partners.get(id(true))
        found = (
            (pair.found.name, pair.found.relation, len(pair.found.points), f"{pair.f1:.0%}") if pair else ("missed",)
        )
        rows.append((true.name, truth.relation(true), len(true.points), *found))
    for one in chart.series if chart else ():
        if all(pair.found is not one for pair in pairs):
            rows.append(("(guide)" if one.guide else "(surplus)", "", "", one.name, one.relation, len(one.points)))
    facts = [f"{TITLES[name]}: {value:.0%}" for name in SHOWN if (value := case.score.get(name)) is not None]
    facts = [", ".join(facts) or "Nobody could read numbers off this image."]
    if chart and case.score.get("axis_exact") == 0:
        facts.append(
            f"Labels {chart.x_axis.label!r}, {chart.y_axis.label!r}; truly {truth.x_label!r}, {truth.y_label!r}"
        )
    facts += [*filter(None, [case.result.error]), *(chart.reasons if chart else ())]
    status = chart.status if chart else "failed" if case.result.error else "no chart"
    header = ("true series", "relation", "points", "found as", "relation", "points", "F1")
    return (
        f"<section><h2>{page.badge(status)} {page.text(case.result.source)}</h2>{page.listed(facts)}"
        f"{_views(case, pairs)}{page.table(header, rows)}</section>"
    )


def write_gallery(evaluation: Evaluation, file: BinaryIO) -> None:
    file.write(page.opening(f"The {len(evaluation.worst)} worst of {evaluation.overall.charts} charts").encode())
    file.writelines(_section(case).encode() for case in evaluation.worst)
