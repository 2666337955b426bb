"""The HTTP API for files. It keeps nothing: each request brings what it needs."""

import json
from dataclasses import replace
from typing import Annotated, Any, cast

from fastapi import APIRouter, Body, Form, HTTPException, Request, Response, UploadFile
from fastapi.responses import JSONResponse

from vizextract.api import Options
from vizextract.errors import InputError
from vizextract.export.formats import WRITERS
from vizextract.model.chart import Chart
from vizextract.model.stored import validated
from vizextract.option_text import parse_hints, parse_pages, parse_shape
from vizextract.web import jobs
from vizextract.web.combining import Clash, Side
from vizextract.web.corrections import corrected, with_both_changes
from vizextract.web.edits import Edit
from vizextract.web.gestures import Gesture
from vizextract.web.shown import shown
from vizextract.web.uploads import MOST_JSON, scratch, sent_chart
from vizextract.web.worker_pool import WorkerPool

Text = Annotated[str | None, Form()]
Record = Annotated[dict[str, Any], Body()]

MOST_EDITS = 100  # in one request


def _parsed(text: str, subject: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(f"{subject} not JSON") from None


def file_routes(options: Options, pool: WorkerPool) -> APIRouter:
    routes, (models, _) = APIRouter(prefix="/api"), options.tools()

    @routes.post("/read")
    def read(request: Request, file: UploadFile, pages: Text = None, region: Text = None) -> Response:
        """The charts in an image or PDF, as `vizextract infer --json` gives them, with its `--pages` and `--region`."""
        own = replace(options, pages=parse_pages(pages), hints=parse_hints(region, None, None, None, None, None))
        with scratch() as kept:
            text = pool.call(request, jobs.read_as_json, kept(file), file.filename, own)
        return Response(text, media_type="application/json")

    @routes.post("/blank")
    def blank(request: Request, file: UploadFile, page: Annotated[int, Form()] = 1) -> Response:
        """An empty chart of a whole page, to be digitised by hand."""
        with scratch() as kept:
            chart: Chart = pool.call(request, jobs.blank_chart, kept(file), page)
        return JSONResponse(chart.to_dict())

    @routes.post("/picture")
    def picture(request: Request, file: UploadFile, result: UploadFile, chart: Annotated[int, Form()] = 0) -> Response:
        """The PNG that the pixels of one of a result's charts refer to."""
        with scratch() as kept:
            png = pool.call(request, jobs.picture_as_png, kept(result, MOST_JSON), kept(file), chart)
        return Response(png, media_type="image/png")

    @routes.post("/correct")
    def correct(chart: Record, edits: Annotated[tuple[Edit, ...], Body(max_length=MOST_EDITS)] = ()) -> Response:
        """A chart after some edits, with what is needed to draw it."""
        own = sent_chart(chart)
        for edit in edits:
            own = corrected(own, edit, models, options.relations)
        return JSONResponse(shown(own))

    @routes.post("/point")
    def point(request: Request, file: UploadFile, result: UploadFile, gesture: Annotated[str, Form()]) -> Response:
        """A result's first chart after the reader has read what a person points at."""
        own: Any = validated(cast(Any, Gesture), _parsed(gesture, "the gesture is"), "gesture")
        with scratch() as kept:
            return JSONResponse(pool.call(request, jobs.pointed_at, kept(result, MOST_JSON), kept(file), own, options))

    @routes.post("/combine")
    def combine(base: Record, mine: Record, theirs: Record, prefer: Annotated[Side | None, Body()] = None) -> Response:
        """One chart with the changes that two have each made to `base`. `prefer` decides where they clash."""
        try:
            three = sent_chart(base), sent_chart(mine), sent_chart(theirs)
            return JSONResponse(shown(with_both_changes(*three, models, options.relations, prefer)))
        except Clash as clash:
            raise HTTPException(409, str(clash)) from None

    @routes.post("/export/{format}")
    def export(
        request: Request,
        format: str,
        result: UploadFile,
        file: UploadFile | None = None,
        table: Text = None,
        step: Text = None,
        error_bars: Text = None,
        n: Text = None,
        at_risk: Text = None,
    ) -> Response:
        """A result, or a list of them, as a file. The html and tar formats need the file that it was read from."""
        if f".{format}" not in WRITERS:
            raise InputError(f"the formats are {', '.join(suffix[1:] for suffix in WRITERS)}")
        shape = parse_shape(table, step, error_bars, n, at_risk.split("|") if at_risk else None)
        with scratch() as kept:
            paths = kept(result, MOST_JSON), file and kept(file)
            content, missing = pool.call(request, jobs.exported, *paths, f".{format}", shape)
        headers = {"Content-Disposition": f'attachment; filename="charts.{format}"'}
        headers["Vizextract-Missing"] = json.dumps(missing)
        return Response(content, media_type="application/octet-stream", headers=headers)

    @routes.post("/check")
    def check(
        request: Request,
        result: UploadFile,
        table: UploadFile | None = None,
        file: UploadFile | None = None,
        options: Annotated[str, Form()] = "{}",
    ) -> Response:
        """The verdict on a result's one chart against a table. With the chart's file, it comes as an HTML report."""
        how = validated(jobs.Checking, _parsed(options, "the options are"), "set of options")
        with scratch() as kept:
            paths = kept(result, MOST_JSON), file and kept(file), table and kept(table)
            text = pool.call(request, jobs.checked, *paths, table and table.filename, how)
        return Response(text, media_type="application/octet-stream" if file else "application/json")

    return routes
