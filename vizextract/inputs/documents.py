"""Any source as pages of pictures, told apart by content."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import BinaryIO, Protocol

import numpy as np
from PIL import Image

from vizextract.errors import InputError
from vizextract.geometry import Array, Box
from vizextract.inputs.images import Raster
from vizextract.inputs.picture import Picture

Source = str | os.PathLike[str] | bytes | Image.Image | Array

MOST_BYTES = 500_000_000
MOST_PAGES = 5000
HEAD = 65_536  # bytes that tell a file's kind
_PDF_START = 1024  # bytes within which a PDF's mark must lie
_CHUNK = 1 << 20  # bytes
_SVG = re.compile(
    rb"(?:\xef\xbb\xbf)?(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+<(?:\w+:)?svg\b", re.DOTALL
)


class Document(Protocol):
    """Pages count from 1, and regions are in pixels of an image or points of a PDF, from the top left."""

    pages: int

    @property
    def doi(self) -> str | None: ...

    def pictures(self, page: int, region: Box | None) -> list[Picture]:
        """The parts of a page that may hold charts; or just `region`."""

    def size(self, page: int) -> tuple[float, float]: ...

    def render(self, page: int, region: Box, zoom: float) -> Array: ...

    def close(self) -> None: ...


def kind_of(head: bytes) -> str:
    """`pdf`, `svg`, or `raster` for anything else."""
    if _SVG.match(head):
        return "svg"
    start = head.find(b"%PDF-", 0, _PDF_START)
    return "pdf" if start >= 0 and b"\0" not in head[:start] else "raster"


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"the file has more than {MOST_BYTES // 10**6} MB")
    if not size:
        raise InputError("the file is empty")


def read_all(stream: BinaryIO) -> bytes:
    """A stream's bytes, within the limit."""
    content = io.BytesIO()
    if isinstance(stream, io.BufferedReader):  # a file's size is known without reading it
        _check_size(os.fstat(stream.fileno()).st_size or 1)
    while content.tell() <= MOST_BYTES and (chunk := stream.read(_CHUNK)):
        content.write(chunk)
    _check_size(content.tell())
    return content.getvalue()


def _from_file(file: BinaryIO) -> Document:
    file = file if file.seekable() else io.BytesIO(read_all(file))
    _check_size(file.seek(0, os.SEEK_END))
    file.seek(0)
    kind = kind_of(file.read(HEAD))
    file.seek(0)
    if kind == "pdf":
        from vizextract.inputs.pdf.document import Pdf

        return Pdf(file)
    if kind == "svg":
        from vizextract.inputs.svg.document import Svg

        return Svg(file)
    return Raster(file, MOST_PAGES)


@contextmanager
def open_document(source: Source) -> Iterator[Document]:
    with ExitStack() as stack:
        document: Document
        if isinstance(source, Image.Image | np.ndarray):
            document = Raster(source, MOST_PAGES)
        elif isinstance(source, str | os.PathLike | bytes):
            try:
                file = io.BytesIO(source) if isinstance(source, bytes) else stack.enter_context(open(source, "rb"))
                document = _from_file(file)
            except (OSError, ValueError) as error:
                raise InputError(getattr(error, "strerror", None) or str(error)) from error
        else:
            raise TypeError(f"expected a path, bytes, a Pillow image or an array, not {type(source).__name__}")
        stack.callback(document.close)
        if document.pages > MOST_PAGES:
            raise InputError(f"the document has more than {MOST_PAGES:,} pages")
        yield document
