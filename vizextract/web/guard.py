"""What stands before the API: who may ask, how much they may send, and how many are served at once."""

import asyncio
import secrets
from dataclasses import dataclass, field
from re import fullmatch

from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

WAITING = 4  # requests that may wait, for each that is served
RETRY_AFTER = 2  # seconds
STALLED = 60  # seconds of silence after which an upload is given up
PRIVATE = "/api/catalog"  # the start of the paths that need the token
_OWN_HOST = r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@dataclass
class Lane:
    """Serves `width` requests at once. Those that wait have not been read yet, so they take no memory."""

    width: int
    most_bytes: int
    admitted: int = 0
    turn: asyncio.Semaphore = field(init=False)

    def __post_init__(self) -> None:
        self.turn = asyncio.Semaphore(self.width)


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status, {"Retry-After": str(RETRY_AFTER)} if status == 503 else None)


def _stranger(headers: Headers, path: str) -> JSONResponse | None:
    host = headers.get("host", "").lower()
    if not fullmatch(_OWN_HOST, host):
        return refusal(403, "this server answers only at 127.0.0.1 and localhost")
    from_elsewhere = path != "/" and headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if from_elsewhere or headers.get("origin", f"http://{host}") != f"http://{host}":
        return refusal(403, "this server answers only its own page")
    return None


def _without_token(headers: Headers, scope: Scope, token: str) -> JSONResponse | None:
    """Every user of this computer can reach the port, but only the one who started the server has seen its token."""
    given = QueryParams(scope["query_string"]).get("token") or headers.get("authorization", "").rpartition(" ")[2]
    if scope["path"].startswith(PRIVATE) and not secrets.compare_digest(given.encode(), token.encode()):
        return refusal(403, "the catalog needs its token; open the whole address that vizextract serve printed")
    return None


def new_token() -> str:
    return secrets.token_hex(24)


def _overload(headers: Headers, lane: Lane) -> JSONResponse | None:
    if "transfer-encoding" in headers:
        return refusal(411, "the request must state its length")
    if int(headers.get("content-length", 0)) > lane.most_bytes:
        return refusal(413, f"the request has more than {lane.most_bytes // 10**6} MB")
    if lane.admitted >= lane.width * (1 + WAITING):
        return refusal(503, f"the server is busy; try again in {RETRY_AFTER} seconds")
    return None


@dataclass
class Guard:
    """`lanes` are by the start of the path, and the first that fits is taken."""

    app: ASGIApp
    lanes: dict[str, Lane]
    token: str = field(default_factory=new_token)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def sent(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        async def received() -> Message:
            try:
                async with asyncio.timeout(STALLED):
                    return await receive()
            except TimeoutError:
                return {"type": "http.disconnect"}

        headers = Headers(scope=scope)
        lane = next((lane for start, lane in self.lanes.items() if scope["path"].startswith(start)), None)
        answer = _stranger(headers, scope["path"]) or _without_token(headers, scope, self.token)
        if not answer and lane:
            answer = _overload(headers, lane)
        if answer or lane is None:
            return await (answer or self.app)(scope, receive, sent)
        lane.admitted += 1
        try:
            async with lane.turn:
                return await self.app(scope, received, sent)
        finally:
            lane.admitted -= 1
