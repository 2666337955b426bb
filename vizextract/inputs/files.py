"""The files that the paths of a command line stand for."""

import os
from collections.abc import Iterator

from vizextract.inputs.documents import HEAD, kind_of
from vizextract.inputs.images import is_image

STDIN = "-"
OVERLAY_SUFFIX = ".overlay.png"
SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".pdf", ".svg")


def _is_wanted(path: str) -> bool:
    """Whether a file is meant as an image or a PDF, by its name or its content, even if it is damaged."""
    name = os.path.basename(path)
    if name.startswith(".") or name.endswith(OVERLAY_SUFFIX) or not os.path.isfile(path):
        return False
    if name.lower().endswith(SUFFIXES):
        return True
    try:
        with open(path, "rb") as file:
            return kind_of(file.read(HEAD)) != "raster" or is_image(file)
    except OSError:  # worth the error that reading it will give
        return True


def files_under(folder: str) -> Iterator[str]:
    """Images and PDFs at any depth, by name, but no hidden ones or overlays; then folders that cannot be listed."""
    closed: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=closed.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from filter(_is_wanted, (os.path.join(parent, name) for name in sorted(names)))
    yield from (error.filename for error in closed)
