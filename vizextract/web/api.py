"""The HTTP API for files. It keeps nothing: each request brings what it needs."""

import json
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Body, Form, Request, Response, UploadFile
from fastapi.responses import JSONResponse

from vizextract.api import Options
from vizextract.errors import InputError
from vizextract.export.formats import WRITERS
from vizextract.model.chart import Chart
from vizextract.model.stored import validated
from vizextract.option_text import parse_hints, parse_pages
from vizextract.web import jobs
from vizextract.web.corrections import corrected
from vizextract.web.crew import Crew
from vizextract.web.edits import Edit
from vizextract.web.shown import shown
from vizextract.web.uploads import MOST_JSON, scratch, sent_chart

Text = Annotated[str | None, Form()]

MOST_EDITS = 100  # in one request


def file_routes(options: Options, crew: Crew) -> APIRouter:
    routes, (models, _) = APIRouter(prefix="/api"), options.tools()

    @routes.post("/read")
    def read(request: Request, file: UploadFile, pages: Text = None, region: Text = None) -> Response:
        """The charts in an image or PDF, as `vizextract infer --json` gives them, with its `--pages` and `--region`."""
        own = replace(options, pages=parse_pages(pages), hints=parse_hints(region, None, None, None, None, None))
        with scratch() as kept:
            text = crew.call(request, jobs.read_as_json, kept(file), file.filename, own)
        return Response(text, media_type="application/json")

    @routes.post("/blank")
    def blank(request: Request, file: UploadFile, page: Annotated[int, Form()] = 1) -> Response:
        """An empty chart of a whole page, to be digitised by hand."""
        with scratch() as kept:
            chart: Chart = crew.call(request, jobs.blank_chart, kept(file), page)
        return JSONResponse(chart.to_dict())

    @routes.post("/picture")
    def picture(request: Request, file: UploadFile, result: UploadFile, chart: Annotated[int, Form()] = 0) -> Response:
        """The PNG that the pixels of one of a result's charts refer to."""
        with scratch() as kept:
            png = crew.call(request, jobs.picture_as_png, kept(result, MOST_JSON), kept(file), chart)
        return Response(png, media_type="image/png")

    @routes.post("/correct")
    def correct(
        chart: Annotated[dict[str, Any], Body()], edits: Annotated[tuple[Edit, ...], Body(max_length=MOST_EDITS)] = ()
    ) -> Response:
        """A chart after some edits, with what is needed to draw it."""
        own = sent_chart(chart)
        for edit in edits:
            own = corrected(own, edit, models, options.relations)
        return JSONResponse(shown(own))

    @routes.post("/export/{format}")
    def export(request: Request, format: str, result: UploadFile, file: UploadFile | None = None) -> Response:
        """A result as a file. The html and tar formats need the file that it was read from."""
        if f".{format}" not in WRITERS:
            raise InputError(f"the formats are {', '.join(suffix[1:] for suffix in WRITERS)}")
        with scratch() as kept:
            content = crew.call(request, jobs.exported, kept(result, MOST_JSON), file and kept(file), f".{format}")
        naming = {"Content-Disposition": f'attachment; filename="charts.{format}"'}
        return Response(content, media_type="application/octet-stream", headers=naming)

    @routes.post("/check")
    def check(
        request: Request,
        result: UploadFile,
        table: UploadFile | None = None,
        file: UploadFile | None = None,
        options: Annotated[str, Form()] = "{}",
    ) -> Response:
        """The verdict on a result's one chart against a table. With the chart's file, it comes as an HTML report."""
        try:
            how = validated(jobs.Checking, json.loads(options), "set of options")
        except (ValueError, RecursionError):
            raise InputError("the options are not JSON") from None
        with scratch() as kept:
            paths = kept(result, MOST_JSON), file and kept(file), table and kept(table)
            text = crew.call(request, jobs.checked, *paths, table and table.filename, how)
        return Response(text, media_type="application/octet-stream" if file else "application/json")

    return routes
