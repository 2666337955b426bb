"""What requests bring: charts, and uploads, which become files of the server's own naming."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import UploadFile

from vizextract.errors import InputError
from vizextract.model.chart import Chart
from vizextract.model.soundness import check_charts
from vizextract.model.stored import validated

MOST_JSON = 50_000_000  # bytes


def sent_chart(record: dict[str, Any]) -> Chart:
    check_charts([chart := validated(Chart, record, "chart")])
    return chart


@contextmanager
def scratch() -> Iterator[Callable[..., Path]]:
    """Gives a function that copies an upload to a private folder, which lasts as long as the block."""
    with TemporaryDirectory(prefix="vizextract-") as folder:
        names = count()

        def kept(upload: UploadFile, most_bytes: int | None = None) -> Path:
            if most_bytes and (upload.size or 0) > most_bytes:
                raise InputError(f"{upload.filename} has more than {most_bytes // 10**6} MB")
            path = Path(folder, str(next(names)))
            with path.open("wb") as file:
                shutil.copyfileobj(upload.file, file)
            return path

        yield kept
