"""Worker processes, and the threads that feed them.

These are plain subprocesses, since the pools of the standard library cannot end one hung call, break when a process is
killed, and cannot be started inside a Dask worker.
"""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event, Lock, Timer
from typing import Any, Self, TypeVar

from vizextract.errors import InputError

Process = subprocess.Popen[bytes]
Job = TypeVar("Job")
Answer = TypeVar("Answer")

AHEAD = 128  # jobs for each thread that may be finished before an earlier one is
START_UP = 300.0  # seconds for a worker to take a call and import what it needs
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}


class WorkerError(InputError):
    """A call ended its process, or `timed_out`."""

    def __init__(self, message: str, timed_out: bool = False) -> None:
        super().__init__(message)
        self.timed_out = timed_out


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _watched(process: Process, seconds: float, overdue: Event) -> Iterator[None]:
    def end() -> None:
        overdue.set()
        process.kill()

    watchdog = Timer(seconds, end)
    watchdog.daemon = True
    watchdog.start()
    try:
        yield
    finally:
        watchdog.cancel()


class Workers:
    """Starts a process for each call that finds none idle, so the callers' number bounds theirs."""

    def __init__(self, timeout: float) -> None:
        self.timeout, self._lock, self._closed = timeout, Lock(), False
        self._idle: list[Process] = []
        self._all: set[Process] = set()

    def _take(self, fresh: bool) -> Process:
        with self._lock:
            if self._closed:
                raise WorkerError("reading was stopped")
            if self._idle and not fresh:
                return self._idle.pop()
            path = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
            command, pipe = [sys.executable, "-P", "-m", "vizextract.batch"], subprocess.PIPE
            try:
                process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=os.environ | _ONE_THREAD | path)
            except OSError as error:
                raise WorkerError(f"a worker could not be started: {error.strerror}") from error
            self._all.add(process)
            return process

    def _end(self, process: Process) -> None:
        self._all.discard(process)
        with suppress(OSError), process:  # closes the pipes and waits
            process.kill()

    def _attempt(self, request: bytes, fresh: bool) -> Any:
        process, overdue = self._take(fresh), Event()
        assert process.stdin and process.stdout
        try:
            with _watched(process, START_UP, Event()):
                process.stdin.write(request)
                process.stdin.flush()
                pickle.load(process.stdout)  # its word that it has begun
            with _watched(process, self.timeout, overdue):
                answer, error = pickle.load(process.stdout)
        except BaseException as fault:
            self._end(process)
            if not isinstance(fault, OSError | EOFError | pickle.UnpicklingError):
                raise
            if overdue.is_set():
                raise WorkerError(f"reading took more than {self.timeout:g} s", timed_out=True) from None
            raise WorkerError("reading crashed its worker") from None
        with self._lock:
            if self._closed:
                self._end(process)
            else:
                self._idle.append(process)
        if error:
            raise error
        return answer

    def call(self, function: Callable[..., Answer], *arguments: Any) -> Answer:
        """Run an importable function in a worker. After a crash it is tried again, as it may be blameless.

        The timeout runs from when the worker has imported the function.
        """
        request = pickle.dumps((function, arguments, self.timeout))
        try:
            return self._attempt(request, fresh=False)
        except WorkerError as error:
            if error.timed_out:
                raise
        return self._attempt(request, fresh=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End every process. Calls under way fail."""
        with self._lock:
            self._closed = True
        for process in list(self._all):
            process.kill()
        for process in list(self._idle):
            self._end(process)


def in_order(do: Callable[[Job], Answer], jobs: Iterable[Job], threads: int) -> Iterator[Answer]:
    """The answers in the jobs' order, with a bounded number under way or waiting."""
    if threads == 1:
        yield from map(do, jobs)
        return
    pool = ThreadPoolExecutor(threads)
    waiting: deque[Future[Answer]] = deque()
    try:
        for job in jobs:
            waiting.append(pool.submit(do, job))
            while waiting and (waiting[0].done() or len(waiting) > AHEAD * threads):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
