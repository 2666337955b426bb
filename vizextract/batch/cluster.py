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
from vizextract.errors import InputError, VizExtractError

CONNECTING = 15.0  # seconds
LOOKING = 5.0  # seconds between looks at whether a waiting call has any worker left
_own = threading.local()


def _call_there(timeout: float, request: bytes) -> Any:
    """The answer and the error, which is not raised as Dask would log a traceback.

    An error that is not the input's may come of models that an earlier job loaded, so a new process tries again.
    """
    for _ in range(2):
        _own.workers = workers = getattr(_own, "workers", None) or Workers(timeout)
        workers.timeout = timeout
        try:
            return workers.call(*pickle.loads(request)), None
        except InputError as error:
            return None, error
        except VizExtractError as error:
            workers.close()
            _own.workers, failure = None, error
    return None, failure


class Cluster:
    """`timeout` limits each call, and each wait for a cluster without workers."""

    def __init__(self, address: str, timeout: float) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise VizExtractError("--scheduler needs the extra dask: pip install '.[dask]'") from None
        for name in ("distributed", "distributed.client"):  # they log tracebacks of what is raised here in a line
            logging.getLogger(name).setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", "Sending large graph")
        self.address, self.timeout = address, timeout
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
            future = self._client.submit(_call_there, self.timeout, request, key=f"read-{token_hex(16)}")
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
        return answer

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()
