"""The HTTP API for a catalog's review queue. Charts are named by their ids, and only the catalog names their files."""

import hashlib
import os
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Query, Response
from fastapi.responses import FileResponse, JSONResponse

from vizextract.catalog.corrections import Stored, UnknownChart, awaiting_review, save_correction, stored_chart
from vizextract.catalog.files import hash_of
from vizextract.errors import InputError
from vizextract.model.chart import Chart
from vizextract.web.corrections import no_surer_than
from vizextract.web.uploads import sent_chart

LISTED = 25  # charts in one answer


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


def _revision(chart: Chart) -> str:
    return _digest(chart.to_dict())


def _shown_name(path: str | Path | None) -> str:
    return os.fsencode(Path(path or "").name).decode(errors="replace")


def catalog_routes(catalog: Path) -> APIRouter:
    """Raises `VizExtractError` for a catalog that cannot be used."""
    awaiting_review(catalog, limit=0)
    routes, saving = APIRouter(prefix="/api/catalog"), Lock()

    def found(id: int) -> Stored:
        try:
            return stored_chart(catalog, id)
        except UnknownChart as error:
            raise HTTPException(404, str(error)) from None

    def key_of(id: int, stored: Stored) -> str:
        """Tells this chart from one with the same id in another catalog."""
        return _digest(os.path.realpath(catalog), id, stored.sha256, stored.result.charts[0].page)

    def entry(id: int) -> dict[str, Any]:
        stored = found(id)
        [chart] = stored.result.charts
        facts = {name: getattr(chart, name) for name in ("title", "status", "page", "figure", "panel")}
        return {"id": id, "key": key_of(id, stored), "name": _shown_name(stored.result.source), **facts}

    @routes.get("")
    def queue(after: Annotated[int, Query(ge=0, lt=2**62)] = 0) -> Response:
        """The next charts that await review, and how many do in all."""
        ids, total = awaiting_review(catalog, after, LISTED)
        return JSONResponse({"name": _shown_name(catalog), "total": total, "charts": [*map(entry, ids)]})

    @routes.get("/{id}")
    def chart(id: int) -> Response:
        """A result with that one chart, and the `key` and `revision` that saving it needs."""
        stored = found(id)
        result = replace(stored.result, source=_shown_name(stored.result.source), error=None)
        facts = {"id": id, "key": key_of(id, stored), "revision": _revision(result.charts[0]), "done": stored.done}
        return JSONResponse(facts | {"result": result.to_dict()})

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
        chart: Annotated[dict[str, Any], Body()],
        key: Annotated[str, Body()],
        revision: Annotated[str | None, Body()] = None,
        done: Annotated[bool, Body()] = False,
    ) -> Response:
        """Saves a person's chart, unless the stored one is no longer that `revision`. `done` ends its review."""
        own = sent_chart(chart)
        with saving:
            stored = found(id)
            own = no_surer_than(own, old := stored.result.charts[0])
            if key != key_of(id, stored) or own.box != old.box:
                raise HTTPException(404, "this chart is not from the catalog that is being served")
            if revision and _revision(old) not in (revision, _revision(own)):
                raise HTTPException(409, "the catalog's chart was changed elsewhere meanwhile")
            save_correction(catalog, id, own, done)
            return JSONResponse({"revision": _revision(found(id).result.charts[0])})

    return routes
