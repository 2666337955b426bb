"""Pages, hints and shapes of table as people type them, on the command line or in a request."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from vizextract.errors import VizExtractError
from vizextract.inputs.documents import MOST_PAGES
from vizextract.model.chart import Chart
from vizextract.model.hints import Corners, Hints, Kind, Range

if TYPE_CHECKING:
    from vizextract.export.shapes.shape import Shape, Sizes

_DATE = re.compile(r"\s*\d{4}[-/]\d\d")


def _parts(text: str) -> list[str]:
    """The members of a list as people type one."""
    return re.findall(r"[^\s,;()\[\]]+", re.sub("[−–]", "-", text))


def _page_range(text: str, most: int) -> range:
    """From `2`, `5-8` or `10-`."""
    if found := re.fullmatch(r"(\d{1,9})(-(\d{1,9})?)?", text):
        first = int(found[1])
        last = int(found[3] or max(first, most)) if found[2] else first
        if 1 <= first <= last:
            return range(first, min(last, most) + 1)
    raise VizExtractError(f"--pages takes numbers from 1 and ranges, such as 2,5-8, not {text!r}")


def parse_pages(text: str | None) -> frozenset[int] | None:
    if text is None:
        return None
    parts = _parts(re.sub(r"\s*[-–]\s*", "-", text)) or [text]
    return frozenset(page for part in parts for page in _page_range(part, MOST_PAGES))


def _box(option: str, text: str | None) -> Corners | None:
    if text is None:
        return None
    try:
        left, top, right, bottom = map(float, _parts(text))
    except ValueError:
        raise VizExtractError(f"{option} takes four numbers, left,top,right,bottom, not {text!r}") from None
    return left, top, right, bottom


def _range(option: str, text: str | None) -> Range | None:
    if text is None:
        return None
    parts = _parts(re.sub(r"(?<=\d) (?=\d\d:)", "T", text).replace("/", "-") if _DATE.match(text) else text)
    scale = [part.lower() for part in parts[2:]]
    if len(parts) < 2 or scale not in ([], ["linear"], ["log"], ["date"]):
        raise VizExtractError(f"{option} takes two values and perhaps a scale, such as 0,50 or 1,1e4,log, not {text!r}")
    dated = _DATE.match(text) or scale == ["date"]
    return Range(parts[0].upper(), parts[1].upper(), "date" if dated else "log" if scale == ["log"] else "linear")


def parse_hints(
    region: str | None,
    area: str | None,
    x: str | None,
    y: str | None,
    series: int | None,
    calibration: Path | None,
    kind: str | None = None,
    guides: bool = True,
) -> Hints:
    charts: tuple[Chart, ...] = ()
    if calibration:
        from vizextract.export.files import load

        charts = next((result.charts for result in load(calibration) if result.charts), ())
        if not any(chart.x_axis.scale or chart.y_axis.scale for chart in charts):
            raise VizExtractError(f"{calibration} holds no calibrated chart")
    boxes = _box("--region", region), _box("--area", area)
    chosen = cast(Kind | None, kind and kind.strip().lower())
    return Hints(*boxes, _range("--x-range", x), _range("--y-range", y), series, charts, chosen, guides)


def _sizes(text: str) -> "Sizes":
    """From `8`, `8,7,9` or `Control=8,Drug=7`. A name may hold commas."""
    if re.fullmatch(r"(?:[^=]+=\s*\d{1,9}\s*(?:[,;]|$))+", text):
        return {name.strip(): int(size) for name, size in re.findall(r"([^=]+)=\s*(\d+)\s*(?:[,;]|$)", text)}
    if re.fullmatch(r"\s*\d{1,3},0\d\d\s*", text):  # no size starts with a zero, so this comma groups thousands
        return int(text.replace(",", ""))
    if found := re.fullmatch(r"\s*(\d),(\d{3})\s*", text):
        raise VizExtractError(
            f"--n {text} may be one size or two; write {found[1]}{found[2]} or '{found[1]}, {found[2]}'"
        )
    sizes = _parts(text)
    if not sizes or not all(re.fullmatch(r"\d{1,9}", size) for size in sizes):
        raise VizExtractError(f"--n takes a size, one for each group such as 8,7, or Control=8,Drug=7, not {text!r}")
    return int(sizes[0]) if len(sizes) == 1 else [int(size) for size in sizes]


def _risk_table(text: str) -> list[tuple[float, int]]:
    try:
        pairs = [part.split(":") for part in _parts(re.sub(r"\s*[:=]\s*", ":", text))]
        return [(float(time), int(count)) for time, count in pairs]
    except ValueError:
        raise VizExtractError(f"--at-risk takes times with numbers, such as 0:120,12:85,24:40, not {text!r}") from None


def parse_shape(
    table: str | None = None,
    step: str | None = None,
    error_bars: str | None = None,
    n: str | None = None,
    at_risk: Sequence[str] | None = None,
) -> "Shape | None":
    """None where nothing was asked for. `at_risk` has one text for each arm."""
    if not (table or step or error_bars or n or at_risk):
        return None
    from vizextract.export.shapes.shape import Shape

    try:
        grid = float(step) if step else None
    except ValueError:
        raise VizExtractError(f"--step takes a number above zero, such as 0.5, not {step!r}") from None
    tables = [_risk_table(text) for text in at_risk] if at_risk else None
    return Shape((table or "tidy").strip().lower(), grid, error_bars or None, _sizes(n) if n else None, tables)
