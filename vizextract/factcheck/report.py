"""Verdicts as a page for a reader who has never seen one."""

from collections.abc import Sequence

from vizextract.errors import InputError
from vizextract.export import page
from vizextract.export.replot import png_of
from vizextract.factcheck.explanation import MEANINGS, NAMES
from vizextract.factcheck.findings import Difference, Link
from vizextract.factcheck.marking import KEY, marked
from vizextract.factcheck.replot import honest_replot
from vizextract.factcheck.verdict import Verdict
from vizextract.geometry import Box
from vizextract.model.chart import Chart

MARGIN = 0.03  # of a chart's size, that is shown round it
MOST_LISTED = 5000  # differences
_BADGES = {"supported": "supported", "contradicted": "contradicted", "misleading": "contradicted"}  # styles of the page


def _frame(chart: Chart, width: int, height: int) -> Box:
    """The part of its picture that a chart takes up."""
    layout = chart.layout
    box = Box.around((chart.box.quad - layout.region[:2]) * layout.zoom)
    box = box.grown(MARGIN * max(box.width, box.height))
    part = Box(max(box.left, 0), max(box.top, 0), min(box.right, width), min(box.bottom, height))
    return part if min(part.width, part.height) >= 1 else Box(0, 0, width, height)


def _views(verdict: Verdict, chart: Chart) -> str:
    images: page.Images = {}
    try:
        picture = verdict.reading.picture(chart)
    except InputError:
        remark = "The chart's image is not at hand."
    else:
        caption = "The chart, with each difference marked" if verdict.differences else "The chart"
        images[caption] = marked(picture, _frame(chart, *picture.shape[1::-1]), verdict.differences)
        remark = KEY if verdict.differences else ""
    if any(series.points for series in chart.series):
        sourced = any(link.points for link in verdict.links) and all(one.mark != "pie" for one in chart.series)
        images["Redrawn on plain axes" + (", with the source" if sourced else "")] = png_of(
            honest_replot(verdict, chart)
        )
    return page.views(images) + _paragraph(remark)


def _paragraph(text: str) -> str:
    return f"<p>{page.text(text)}</p>" if text else ""


def _part(title: str, content: str, introduction: str = "") -> str:
    return f"<h3>{title}</h3>{_paragraph(introduction)}{content}" if content else ""


def _table(headings: tuple[str, ...], rows: list[tuple[object, ...]]) -> str:
    return page.table(headings, rows) if rows else ""


def _section(verdict: Verdict) -> str:
    name, chart = NAMES[verdict.verdict], verdict.chart
    findings = "".join(f"<li><strong>{one.heading}.</strong> {page.text(one.message)}</li>" for one in verdict.findings)
    differences = _table(
        ("no.", *Difference.HEADINGS), [(n, *one.row) for n, one in enumerate(verdict.differences[:MOST_LISTED], 1)]
    )
    if (more := len(verdict.differences) - MOST_LISTED) > 0:
        differences += _paragraph(f"{more:,} more differ. They are marked on the picture, and listed in the JSON.")
    pairs = _table(
        ("series", "as drawn", "in the source"),
        [(" and ".join(pair.series), f"{pair.drawn:+.2f}", f"{pair.source:+.2f}") for pair in verdict.correlations],
    )
    parts = [
        f"<h2>{page.text(verdict.summary)}</h2>",
        f'<p><span class="badge {_BADGES.get(verdict.verdict, "")}">{name}</span> {page.text(verdict.subject)}</p>',
        _paragraph(f"“{name}” means that {MEANINGS[verdict.verdict]}."),
        _part("What was found", findings and f"<ul>{findings}</ul>"),
        _views(verdict, chart) if chart else "",
        _part(
            "Every value that differs",
            differences,
            "Both numbers are in the chart's units. After ± is the reading's error.",
        ),
        _part("What could not be settled", page.listed(verdict.reasons)),
        _part(
            "How far the reading can be trusted",
            _paragraph(verdict.reliability) + page.listed(chart.reasons if chart else ()),
        ),
        _part("What was compared", _table(Link.HEADINGS, [link.row for link in verdict.links])),
        _part(
            "How the series move together",
            pairs,
            "A rank correlation runs from −1, always opposite, to +1, always alike.",
        ),
        _part("Notes", page.listed(verdict.notes)),
    ]
    return f"<section>{''.join(parts)}</section>"


def _overview(verdicts: Sequence[Verdict]) -> str:
    names = [NAMES[verdict.verdict].lower() for verdict in verdicts]
    counts = ", ".join(f"{names.count(name)} {name}" for name in dict.fromkeys(names))
    rows: list[tuple[object, ...]] = [(one.subject, NAMES[one.verdict], one.summary) for one in verdicts]
    return _paragraph(f"There are {len(verdicts)} verdicts: {counts}.") + _table(("chart", "verdict", "why"), rows)


def report(verdicts: Sequence[Verdict]) -> str:
    overview = _overview(verdicts) if len(verdicts) > 1 else ""
    return page.opening("Fact check") + overview + "".join(map(_section, verdicts))
