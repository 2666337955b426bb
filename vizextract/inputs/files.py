"""The files that the paths of a command line stand for."""

import os
from collections.abc import Iterator
from pathlib import Path

from vizextract.inputs.images import is_image

OVERLAY_SUFFIX = ".overlay.png"


def images_under(folder: str) -> Iterator[str]:
    """The images at any depth, by name, without hidden ones and overlays. Folders that cannot be listed come too."""
    closed: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=closed.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            path = os.path.join(parent, name)
            if (
                not name.startswith(".")
                and not name.endswith(OVERLAY_SUFFIX)
                and os.path.isfile(path)
                and is_image(Path(path))
            ):
                yield path
    yield from (error.filename for error in closed)
