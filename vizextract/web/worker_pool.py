"""Worker processes for requests. A call is ended when its client has gone, so that it holds up no other."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Self

from anyio import from_thread
from starlette.exceptions import HTTPException
from starlette.requests import Request

from vizextract.batch.workers import Workers

POLL = 0.25  # seconds


class WorkerPool:
    """Each of its `Workers` has one process, which can so be ended alone. Setting `stopping` ends every call."""

    def __init__(self, timeout: float) -> None:
        self.timeout, self.stopping = timeout, False
        self._idle: list[Workers] = []

    def call(self, request: Request, function: Callable[..., Any], *arguments: Any) -> Any:
        """For the thread of a request."""
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = Workers(self.timeout)
        with ThreadPoolExecutor(1) as thread:
            job = thread.submit(worker.call, function, *arguments)
            while wait([job], POLL).not_done:
                if self.stopping or from_thread.run(request.is_disconnected):
                    worker.close()
                    raise HTTPException(503, "the work was stopped; send it again")
        self._idle.append(worker)
        return job.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._idle:
            worker.close()
