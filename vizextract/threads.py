"""Keeps the numerical libraries to one thread. On arrays this small, more only spend CPU time waiting."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import cv2
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

_pools = cache(ThreadpoolController)


@contextmanager
def one_thread() -> Iterator[None]:
    """The caller's own settings hold again afterwards."""
    before = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with _pools().limit(limits=1, user_api="blas"):
            yield
    finally:
        cv2.setNumThreads(before)
