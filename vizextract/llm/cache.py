"""A folder of replies, one file for each request, so that a rerun pays nothing."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import get_args

from vizextract.errors import VizExtractError
from vizextract.export.files import atomically
from vizextract.llm.messages import Ending, Reply, Turn

FORMAT = 1


def default_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "vizextract" / "llm"


def fingerprint(settings: tuple[str | int, ...], turns: list[Turn]) -> str:
    said = [(turn.role, turn.text, [hashlib.sha256(image).hexdigest() for image in turn.images]) for turn in turns]
    return hashlib.sha256(json.dumps([settings, said]).encode()).hexdigest()


class Cache:
    """An entry that is damaged or of another format counts as missing."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)  # replies hold the charts' numbers
        except OSError as error:
            raise VizExtractError(f"cannot use {folder} as a cache: {error.strerror}") from None
        if not os.access(folder, os.W_OK):
            raise VizExtractError(f"cannot use {folder} as a cache: it is read-only")

    def get(self, name: str) -> Reply | None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            entry = json.loads((self._folder / f"{name}.json").read_bytes())
            if entry["format"] == FORMAT and isinstance(entry["text"], str) and entry["ending"] in get_args(Ending):
                return Reply(entry["text"], entry["ending"])
        return None

    def put(self, name: str, reply: Reply) -> None:
        """A full disk must not lose a reply that is paid for, so this never fails."""
        with suppress(VizExtractError), atomically(self._folder / f"{name}.json") as file:
            file.write(json.dumps({"format": FORMAT, **reply._asdict()}).encode())
