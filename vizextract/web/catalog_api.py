"""The HTTP API for a catalog. Charts are named by their ids, and only the catalog names their files."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from sqlite3 import Row
from threading import Lock
from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Query, Response
from fastapi.responses import FileResponse, JSONResponse

from vizextract.catalog import corrections
from vizextract.catalog.browsing import Show, browse
from vizextract.catalog.corrections import Stored, UnknownChart, awaiting_review, save_correction, stored_chart
from vizextract.catalog.files import hash_of
from vizextract.errors import InputError
from vizextract.model.chart import Chart
from vizextract.web.corrections import no_surer_than
from vizextract.web.uploads import sent_chart

LISTED = 25  # charts in one answer
MOST_ASKED = 200  # ids or charts in one request
LONGEST_SEARCH = 200  # letters
FOREIGN = "this chart is not from the catalog that is being served"

Record = dict[str, Any]


@dataclass(frozen=True)
class FileKey:
    """One of the catalog's files, as `GET /api/catalog/ID` names it."""

    id: int
    key: str


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


def _revision(chart: Chart) -> str:
    return _digest(chart.to_dict())


def _shown_name(path: str | bytes | Path | None) -> str:
    return os.path.basename(os.fsencode(path or "")).decode(errors="replace")


def catalog_routes(catalog: Path) -> APIRouter:
    """Raises `VizExtractError` for a catalog that cannot be used."""
    awaiting_review(catalog, limit=0)
    routes, saving = APIRouter(prefix="/api/catalog"), Lock()

    def key_of(*parts: object) -> str:
        """Tells a chart or a file from one with the same id in another catalog."""
        return _digest(os.path.realpath(catalog), *parts)

    def facts_of(id: int, stored: Stored) -> Record:
        [chart] = stored.result.charts
        file = {"id": stored.file_id, "key": key_of(stored.file_id, stored.sha256)}
        key = key_of(id, stored.sha256, chart.page)
        return {"id": id, "key": key, "file": file, "revision": _revision(chart), "done": stored.done}

    def found(id: int, key: str | None = None) -> Stored:
        try:
            stored = stored_chart(catalog, id)
        except UnknownChart as error:
            raise HTTPException(404, str(error)) from None
        if key not in (None, key_of(id, stored.sha256, stored.result.charts[0].page)):
            raise HTTPException(404, FOREIGN)
        return stored

    def entry(row: Row) -> Record:
        facts = {name: row[name] for name in ("id", "title", "status", "page", "figure", "panel")}
        key = key_of(row["id"], row["sha256"], row["page"])
        return facts | {"key": key, "name": _shown_name(row["path"]), "done": bool(row["done"])}

    @routes.get("")
    def charts(
        after: Annotated[int, Query(ge=0, lt=2**62)] = 0,
        show: Show = "waiting",
        words: Annotated[str, Query(max_length=LONGEST_SEARCH)] = "",
    ) -> Response:
        """The next charts of those that are asked for, how many they are in all, and how many await review."""
        rows, more, total, waiting = browse(catalog, show, words, after, LISTED)
        counts = {"total": total, "waiting": waiting, "more": more}
        return JSONResponse({"name": _shown_name(catalog), **counts, "charts": [*map(entry, rows)]})

    @routes.post("")
    def add(file: FileKey, charts: Annotated[list[Record], Body(min_length=1, max_length=MOST_ASKED)]) -> Response:
        """Adds charts that a person has found in one of the catalog's files."""
        own = [no_surer_than(sent_chart(chart), None) for chart in charts]
        if file.key != key_of(file.id, corrections.hash_of_file(catalog, file.id)):
            raise HTTPException(404, FOREIGN)
        return JSONResponse({"ids": corrections.add_charts(catalog, file.id, own)})

    @routes.get("/revisions")
    def revisions(id: Annotated[list[int], Query(max_length=MOST_ASKED)]) -> Response:
        """The `key`, `revision` and `done` of those of some charts that the catalog has."""
        current = []
        for own in id:
            with suppress(UnknownChart):
                current.append(facts_of(own, stored_chart(catalog, own)))
        return JSONResponse(current)

    @routes.get("/{id}")
    def chart(id: int) -> Response:
        """A result with that one chart, and the `key` and `revision` that saving it needs."""
        stored = found(id)
        result = replace(stored.result, source=_shown_name(stored.result.source), error=None)
        return JSONResponse(facts_of(id, stored) | {"number": stored.number, "result": result.to_dict()})

    @routes.get("/{id}/file")
    def file(id: int) -> Response:
        """The file that the chart was read from, if it is still the same."""
        stored = found(id)
        path = stored.result.source or ""
        if not os.path.isfile(path) or hash_of(path) != stored.sha256:
            raise InputError(f"{_shown_name(path)} was moved or changed since it was indexed; index it again")
        return FileResponse(path, media_type="application/octet-stream")

    @routes.put("/{id}")
    def save(
        id: int,
        chart: Annotated[Record, Body()],
        key: Annotated[str, Body()],
        revision: Annotated[str | None, Body()] = None,
        done: Annotated[bool, Body()] = False,
    ) -> Response:
        """Saves a person's chart, unless the stored one is no longer that `revision`. `done` ends its review."""
        sent = sent_chart(chart)
        with saving:
            [old] = found(id, key).result.charts
            own = no_surer_than(sent, old)
            if own.box != old.box:
                raise HTTPException(404, FOREIGN)
            if revision and _revision(old) not in (revision, _revision(own)):
                raise HTTPException(409, "the catalog's chart was changed elsewhere meanwhile")
            if _revision(sent) != _revision(old):
                save_correction(catalog, id, own)
            if done:
                corrections.set_done(catalog, id, True)
            return JSONResponse({"revision": _revision(found(id).result.charts[0])})

    @routes.put("/{id}/done")
    def finish(id: int, key: Annotated[str, Body()], done: Annotated[bool, Body()]) -> Response:
        """Takes a chart off the queue as it stands, or puts it back."""
        found(id, key)
        corrections.set_done(catalog, id, done)
        return JSONResponse({"done": done})

    @routes.delete("/{id}")
    def remove(id: int, key: str) -> Response:
        """Removes a chart that is none, or that was read wrongly."""
        found(id, key)
        corrections.remove_chart(catalog, id)
        return JSONResponse({})

    return routes
