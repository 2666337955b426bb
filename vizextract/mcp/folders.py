"""The folders within which an assistant may read and write."""

import os
from collections.abc import Sequence
from pathlib import Path

from vizextract.errors import VizExtractError


class Folders:
    def __init__(self, roots: Sequence[str | os.PathLike[str]]) -> None:
        self.roots = [Path(os.path.realpath(os.path.expanduser(root))) for root in roots]
        for given, root in zip(roots, self.roots, strict=True):
            if not root.is_dir():
                raise VizExtractError(f"{given} is not a folder")

    def __str__(self) -> str:
        return ", ".join(map(str, self.roots))

    def holds(self, path: str | os.PathLike[str]) -> bool:
        """Where a link leads counts, and not where it lies."""
        real = Path(os.path.realpath(path))
        return any(real.is_relative_to(root) for root in self.roots)

    def place(self, path: str) -> Path:
        """A path within the folders, whether or not it exists. A relative one starts from the first folder."""
        if "\0" not in path:
            # Checked as written first, since on Windows merely resolving a share's path would contact its server.
            written = self.roots[0] / os.path.expanduser(path)
            if written.drive.casefold() in {root.drive.casefold() for root in self.roots} and self.holds(written):
                return Path(os.path.realpath(written))
        raise VizExtractError(f"{path!r} is outside the folders that this server may use: {self}")

    def file(self, path: str) -> Path:
        """An existing file within the folders."""
        if not os.path.isfile(found := self.place(path)):
            raise VizExtractError(f"{path!r} is not a file")
        return found
