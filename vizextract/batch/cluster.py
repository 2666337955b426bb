"""The same calls as `Workers` takes, run on a Dask cluster.

Each thread of a Dask worker keeps one worker process of ours, so models load once, and a hang or a crash costs Dask
nothing.
"""

import logging
import pickle
import threading
import warnings
from collections.abc import Callable
from secrets import token_hex
from typing import Any, Self

from vizextract.batch.workers import Answer, WorkerError, Workers
from vizextract.errors import VizExtractError

CONNECTING = 15.0  # seconds
LOOKING = 5.0  # seconds between looks at whether a waiting call has any worker left
_own = threading.local()


def _call_there(run: str, timeout: float, request: bytes) -> Any:
    """A new run gets a new process, as the models on the disk may have changed."""
    if getattr(_own, "run", None) != run:
        if hasattr(_own, "workers"):
            _own.workers.close()
        _own.run, _own.workers = run, Workers(timeout)
    try:
        return _own.workers.call(*pickle.loads(request)), None
    except VizExtractError as error:  # returned, or Dask would log a traceback
        return None, error


class Cluster:
    """`timeout` limits each call, and each wait for a cluster without workers."""

    def __init__(self, address: str, timeout: float) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise VizExtractError("--scheduler needs the extra dask: pip install 'vizextract[dask]'") from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", "Sending large graph")
        self.address, self.timeout, self._run = address, timeout, token_hex(8)
        if not address.strip():  # Dask would start a cluster of its own
            raise VizExtractError("--scheduler needs an address, such as tcp://head:8786")
        try:
            self._client = Client(address, timeout=min(CONNECTING, timeout), set_as_default=False)
        except Exception as error:  # Dask's errors share no narrower base
            raise VizExtractError(f"cannot reach a Dask scheduler at {address}: {error}") from error

    def threads(self) -> int:
        """How many calls the cluster can run at once now."""
        try:
            return sum(self._client.nthreads().values())
        except Exception as error:
            raise self._lost(error) from error

    def wait_for_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, self.timeout)
        except TimeoutError:
            raise VizExtractError(f"the cluster at {self.address} had no worker for {self.timeout:g} s") from None
        except Exception as error:
            raise self._lost(error) from error

    def _lost(self, error: BaseException) -> VizExtractError:
        cause = str(error).strip().partition("\n")[0]
        return VizExtractError(f"the cluster at {self.address} failed: {type(error).__name__}: {cause}")

    def call(self, function: Callable[..., Answer], *arguments: Any) -> Answer:
        from distributed import KilledWorker

        request = pickle.dumps((function, *arguments))
        try:
            future = self._client.submit(_call_there, self._run, self.timeout, request, key=f"read-{token_hex(16)}")
            ended = threading.Event()
            future.add_done_callback(lambda _: ended.set())
            while not ended.wait(LOOKING):
                if not self.threads():
                    self.wait_for_workers()
            answer, error = future.result()
        except KilledWorker:
            raise WorkerError("reading crashed its worker") from None
        except VizExtractError:
            raise
        except Exception as fault:
            raise self._lost(fault) from fault
        if error:
            raise error
        return answer  # type: ignore[no-any-return]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()
