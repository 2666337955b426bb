"""The work on an uploaded file, which is done in worker processes. Every path here is one that the server chose."""

import io
import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from textwrap import shorten
from typing import Any, Literal

from PIL import Image

from vizextract.api import Options, read
from vizextract.errors import InputError
from vizextract.export.formats import write
from vizextract.export.shapes.shape import Shape
from vizextract.factcheck.check import check
from vizextract.factcheck.links import Links
from vizextract.factcheck.sources import Table
from vizextract.geometry import Box
from vizextract.inputs.documents import Source, open_document
from vizextract.model.chart import Axis, Chart, Layout
from vizextract.model.doubts import Doubt, of_axis
from vizextract.model.result import Result
from vizextract.model.stored import FURTHEST_PIXEL, plain
from vizextract.reading.axes.skew import page_slopes
from vizextract.threads import one_thread
from vizextract.web.gestures import Click, ReadAgain
from vizextract.web.pointing import pointed
from vizextract.web.rereading import read_again
from vizextract.web.shown import shown

MOST_MESSAGES, LONGEST_MESSAGE = 3, 400  # about what a table lacks, which travel in a header


@dataclass(frozen=True)
class Checking:
    """The options of a fact check that a request may give. None of them names a path or a database."""

    links: Links = field(default_factory=Links)
    expect: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    dates: Literal["dmy", "mdy"] | None = None


def _sent_result(path: Path, image: Path | None) -> Result:
    """A request's result, with `content` set, so that the path in its `source` is never opened."""
    return replace(Result.from_json(path.read_bytes()), content=image or b"")


def read_as_json(image: Path, name: str | None, options: Options) -> str:
    return replace(read(image, options), source=name).to_json()


def blank_chart(source: Source, page: int) -> Chart:
    """A chart of a whole page, with nothing in it, to be digitised by hand."""
    with open_document(source) as document:
        if not 1 <= page <= document.pages:
            raise InputError(f"page {page} is not among its {document.pages}")
        [picture] = document.pictures(page, Box(0, 0, FURTHEST_PIXEL, FURTHEST_PIXEL))
    whole, unread = Box(0, 0, *picture.image.shape[1::-1]), Axis(None, None)
    layout = Layout(picture.region, picture.zoom, whole, skew=page_slopes(picture.image))
    doubts = tuple(of_axis(name, Doubt("axis_unread", "has not been calibrated")) for name in "xy")
    return Chart(None, unread, unread, (), "uncalibrated", doubts, picture.region, layout, page=picture.page)


def picture_as_png(sent: Path, image: Path, number: int) -> bytes:
    result = _sent_result(sent, image)
    if not 0 <= number < len(result.charts):
        raise InputError(f"the result has no chart {number}")
    Image.fromarray(result.picture(result.charts[number])).save(png := io.BytesIO(), "PNG", compress_level=1)
    return png.getvalue()


def pointed_at(sent: Path, image: Path, gesture: Click | ReadAgain, options: Options) -> dict[str, Any]:
    """A result's first chart after a gesture, as the page shows it. A second chart is the first as it was read."""
    result = _sent_result(sent, image)
    if not result.charts:
        raise InputError("the result has no chart")
    chart = result.charts[0]
    if isinstance(gesture, ReadAgain):
        after, as_read, message = read_again(image, chart, result.charts[-1], gesture.kind, options)
        return shown(after) | {"message": message, "as_read": as_read.to_dict()}
    with one_thread():
        after, series, message = pointed(result.picture(chart), chart, gesture, options.tools()[0], options.relations)
    return shown(after) | {"message": message, "pointed_series": series}


def exported(sent: Path, image: Path | None, suffix: str, shape: Shape | None) -> tuple[bytes, dict[str, Any]]:
    """The file of one result or of a list of them, and what a table lacks."""
    if suffix == ".tar" and image is None:
        raise InputError("a WebPlotDigitizer project needs the file")
    try:
        sent_json = json.loads(sent.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"not JSON: {error}") from None
    records = sent_json if sent_json and isinstance(sent_json, list) else [sent_json]
    if image and len(records) > 1:
        raise InputError("a file can be sent with only one result")
    results = [replace(Result.from_dict(record), content=image or b"") for record in records]
    table = write(results, file := io.BytesIO(), suffix, shape)
    messages = [*table.errors, *table.messages] if table else []
    told = [shorten(message, LONGEST_MESSAGE) for message in messages[:MOST_MESSAGES]]
    if len(messages) > MOST_MESSAGES:
        told.append(f"There are {len(messages) - MOST_MESSAGES} more; a workbook lists them all.")
    return file.getvalue(), {"empty": bool(table and table.lacks_every_chart), "messages": told}


def checked(sent: Path, image: Path | None, table: Path | None, name: str | None, how: Checking) -> str:
    """The verdict as JSON; or, with the image, as a report."""
    data = table and Table(table.read_bytes(), name, how.sheet, None, how.encoding, how.decimal, how.dates)
    verdict = check(_sent_result(sent, image), data, links=how.links, expect=how.expect)
    if image:
        return verdict.to_html()
    findings = [plain(finding) | {"heading": finding.heading} for finding in verdict.findings]
    links = [link.to_dict() | {"target": link.target} for link in verdict.links]
    return json.dumps(verdict.to_dict() | {"findings": findings, "links": links})
