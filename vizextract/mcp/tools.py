"""The tools that an assistant calls. Their docstrings and annotations are what it is told about them."""

import os
from dataclasses import replace
from itertools import count, islice
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Image
from pydantic import Field

from vizextract.api import Options, read
from vizextract.batch.workers import Workers
from vizextract.errors import VizExtractError
from vizextract.export.files import reading as content_of
from vizextract.export.files import write_file
from vizextract.export.shapes.shape import Shape
from vizextract.export.tables import Table
from vizextract.factcheck import sources
from vizextract.factcheck.check import check
from vizextract.factcheck.links import Links
from vizextract.geometry import Box
from vizextract.inputs.files import files_under
from vizextract.mcp import views
from vizextract.mcp.folders import Folders
from vizextract.model.chart import Chart
from vizextract.model.doubts import BY_A_PERSON
from vizextract.model.hints import Kind
from vizextract.model.result import Result
from vizextract.option_text import parse_hints, parse_pages
from vizextract.web.corrections import corrected
from vizextract.web.edits import Accept, Edit

MOST_READINGS = 200  # that are kept; the oldest goes first
MOST_FILES, MOST_ROWS, MOST_EDITS = 500, 1000, 100  # in one call
BY_AN_ASSISTANT = replace(BY_A_PERSON, message="An assistant has edited it; only the reader's own check verifies.")

Reading = Annotated[int, Field(description="The number that `read` gave.")]
ChartNumber = Annotated[int, Field(ge=0, description="The chart's place in the reading, from 0.")]
SourceBox = Annotated[str | None, Field(description="left,top,right,bottom in an image's pixels or a PDF's points.")]
AxisRange = Annotated[str | None, Field(description="The values at the plot area's two ends: 0,50 or 1,1e4,log.")]
Pixel = Annotated[float, Field(ge=-1e7, le=1e7)]
TableShape = Literal["tidy", "wide", "groups", "patients"]
Step = Annotated[float | None, Field(description="The spacing of x in a wide table.")]
ErrorBars = Annotated[str | None, Field(description="For groups: SD, SEM or CI95. Never guess it.")]
Sizes = Annotated[
    int | list[int] | dict[str, int] | None,
    Field(description="The size of all groups or arms, of each in order, or by name. Never guess it."),
]
AtRisk = Annotated[list[list[tuple[float, int]]] | None, Field(description="For patients: each arm's [time, n] pairs.")]


class Tools:
    """Holds the readings of one assistant. Its methods must be called one at a time."""

    def __init__(self, folders: Folders, options: Options, workers: Workers) -> None:
        self._folders, self._options, self._workers = folders, options, workers
        self._readings: dict[int, Result] = {}
        self._numbers = count(1)

    def _result(self, reading: int) -> Result:
        if reading not in self._readings:
            raise VizExtractError(f"there is no reading {reading}; call read first")
        return self._readings[reading]

    def _chart(self, reading: int, chart: int) -> Chart:
        charts = self._result(reading).charts
        if chart >= len(charts):
            raise VizExtractError(f"reading {reading} has {len(charts)} charts, which count from 0")
        return charts[chart]

    def _with_source(self, reading: int) -> Result:
        """A reading whose file will be opened again. That file may have been replaced by a link since."""
        result = self._result(reading)
        self._folders.place(result.source or "")
        return result

    def list_files(self, folder: str | None = None) -> dict[str, Any]:
        """List the images, SVGs and PDFs under a folder, or under all the folders that this server may use."""
        roots = [self._folders.place(folder)] if folder else self._folders.roots
        files = (file for root in roots for file in files_under(str(root)) if self._folders.holds(file))
        found = list(islice(filter(os.path.isfile, files), MOST_FILES + 1))
        return {"files": found[:MOST_FILES], "more": len(found) > MOST_FILES}

    def read(
        self,
        path: str,
        pages: Annotated[str | None, Field(description="Of a document, from 1: 2,5-8.")] = None,
        region: SourceBox = None,
        area: SourceBox = None,
        x_range: AxisRange = None,
        y_range: AxisRange = None,
        series: Annotated[int | None, Field(description="The number of series.")] = None,
        kind: Kind | None = None,
        guides: Annotated[bool, Field(description="False takes every line for data, and none for a fit.")] = True,
    ) -> dict[str, Any]:
        """Read the charts in an image, an SVG or a PDF. Give only the path at first.

        If the reading is wrong, call it again with hints: `region` is the part to read and `area` the plot area.
        Each call gives a new reading. Long series are only counted here; `table` has every point.
        """
        hints = parse_hints(region, area, x_range, y_range, series, None, kind, guides)
        options = replace(self._options, pages=parse_pages(pages), hints=hints)
        result = self._workers.call(read, str(self._folders.file(path)), options)
        self._readings[number := next(self._numbers)] = result
        self._readings.pop(number - MOST_READINGS, None)
        return {"reading": number, **views.summary(result)}

    def look(
        self,
        reading: Reading,
        chart: ChartNumber = 0,
        doubt: Annotated[int | None, Field(description="Enlarge this one of the chart's doubts, from 1.")] = None,
        box: Annotated[
            tuple[Pixel, Pixel, Pixel, Pixel] | None,
            Field(description="Or enlarge these pixels: left, top, right, bottom."),
        ] = None,
        overlay: Annotated[bool, Field(description="False shows the picture without what was found.")] = True,
    ) -> list[Any]:
        """See a chart with what was found drawn over it, or one doubt or part of it enlarged."""
        own = self._chart(reading, chart)
        part = views.doubt_box(own, doubt) if doubt is not None else Box(*box) if box else None
        png, where = self._workers.call(views.picture_of, self._with_source(reading), own, part, overlay)
        return [Image(data=png, format="png"), where if doubt is None else f"{own.doubts[doubt - 1].message} {where}"]

    def edit(
        self, reading: Reading, edits: Annotated[list[Edit], Field(max_length=MOST_EDITS)], chart: ChartNumber = 0
    ) -> dict[str, Any]:
        """Correct a chart: move, add or delete points, rename series, or set an axis. All edits are made, or none.

        Series and points count from 0, and places are the chart's pixels. Changed numbers are never `verified`.
        """
        result, own = self._result(reading), self._chart(reading, chart)
        if any(isinstance(edit, Accept) for edit in edits):
            raise VizExtractError("only a person can accept a chart's doubts, in vizextract serve")
        models, _ = self._options.tools()
        for edit in edits:
            own = corrected(own, edit, models, self._options.relations)
            doubts = dict.fromkeys(BY_AN_ASSISTANT if one == BY_A_PERSON else one for one in own.own_doubts)
            own = replace(own, reader="llm", own_doubts=tuple(doubts))
        self._readings[reading] = result.only(*result.charts[:chart], own, *result.charts[chart + 1 :])
        return views.chart_summary(own, chart)

    def table(
        self,
        reading: Reading,
        chart: ChartNumber = 0,
        table: TableShape = "tidy",
        step: Step = None,
        error_bars: ErrorBars = None,
        n: Sizes = None,
        at_risk: AtRisk = None,
        offset: Annotated[int, Field(ge=0, description="The number of rows to skip.")] = 0,
        limit: Annotated[int, Field(ge=1, le=MOST_ROWS)] = 200,
    ) -> dict[str, Any]:
        """Get one chart's numbers. Pass on whatever `missing` says.

        `tidy` has a row for each point, `wide` a column for each series, `groups` each group's mean, sd and n, and
        `patients` a row for each patient of a survival curve. `same` holds the columns that are alike in every row.
        """
        own = self._chart(reading, chart)
        made = Table([self._result(reading).only(own)], Shape(table, step, error_bars, n, at_risk))
        return views.page_of(made, offset, limit) | {"status": own.status}

    def check(
        self,
        reading: Reading,
        chart: ChartNumber = 0,
        source: Annotated[str | None, Field(description="The path of a table, such as a CSV or Excel file.")] = None,
        sheet: str | None = None,
        expect: Annotated[list[str] | None, Field(description="Claims, such as Sales=increasing.")] = None,
        links: Annotated[Links | None, Field(description="Which columns are meant, where that is unclear.")] = None,
    ) -> dict[str, Any]:
        """Check whether a chart is drawn fairly, and whether it agrees with its source data or with claims."""
        data = None
        if source:
            with content_of(path := self._folders.file(source)) as content:
                data = sources.Table(content, path.name, sheet)
        result = self._with_source(reading).only(self._chart(reading, chart))
        return check(result, data, links=links, expect=expect or ()).to_dict()

    def export(
        self,
        readings: Annotated[list[int], Field(min_length=1, description="The numbers that `read` gave.")],
        path: str,
        table: TableShape = "tidy",
        step: Step = None,
        error_bars: ErrorBars = None,
        n: Sizes = None,
        at_risk: AtRisk = None,
        overwrite: Annotated[bool, Field(description="Replace an existing file. Ask the user first.")] = False,
    ) -> dict[str, Any]:
        """Write readings as .csv, .xlsx, .parquet, .json, .jsonl, an .html report or a WebPlotDigitizer .tar."""
        target, results = self._folders.place(path), [self._with_source(reading) for reading in readings]
        if os.path.lexists(target) and not overwrite:
            raise VizExtractError(f"{target} exists; choose another name, or set overwrite")
        written = write_file(results, target, Shape(table, step, error_bars, n, at_risk))
        return {"path": str(target), "missing": written.errors + written.messages if written else []}
