"""The page and its API as one application."""

import mimetypes
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from vizextract.api import Options
from vizextract.errors import VizExtractError
from vizextract.export.formats import WRITERS
from vizextract.inputs.documents import MOST_BYTES
from vizextract.web.api import file_routes
from vizextract.web.catalog_api import catalog_routes
from vizextract.web.guard import Guard, Lane, new_token, refusal
from vizextract.web.uploads import MOST_JSON
from vizextract.web.worker_pool import WorkerPool

STATIC = Path(__file__).parent / "static"
QUICK_JOBS, EDITS = 2, 2  # served at once; neither waits behind the reading of a long document


def _explained(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        return refusal(422, f"{'.'.join(map(str, fault['loc'][1:])) or 'the request'}: {fault['msg']}")
    return refusal(422, str(error))


def create_app(options: Options, pool: WorkerPool, jobs: int, catalog: Path | None = None) -> FastAPI:
    """`jobs` files are read at once. The catalog's routes need the token in `app.state.token`."""
    app = FastAPI(title="vizextract", version="1", docs_url=None, redoc_url=None, openapi_url="/api/openapi.json")
    for kind in (VizExtractError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explained)

    @app.get("/api/about")
    def about() -> dict[str, Any]:
        """The export formats, the limit on a file, and whether there is a catalog."""
        return {"formats": [suffix[1:] for suffix in WRITERS], "most_bytes": MOST_BYTES, "catalog": bool(catalog)}

    app.include_router(file_routes(options, pool))
    if catalog:
        app.include_router(catalog_routes(catalog))
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    with_file = MOST_BYTES + MOST_JSON
    lanes = {
        "/api/read": Lane(jobs, with_file),
        "/api/correct": Lane(EDITS, MOST_JSON),
        "/api/combine": Lane(EDITS, MOST_JSON),
        "/api/catalog": Lane(EDITS, MOST_JSON),
        "/api/": Lane(QUICK_JOBS, with_file),
    }
    app.state.token = new_token()
    app.add_middleware(Guard, lanes=lanes, token=app.state.token)
    return app
