"""What a worker does with one file's bytes, on this machine or another."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from vizextract.api import Options, read
from vizextract.errors import VizExtractError
from vizextract.model.result import Result
from vizextract.relations.report import Functions, functions_in


@dataclass(frozen=True)
class Task:
    """`settings` is JSON that names all that a reading depends on. `relations` is the text of the user's file."""

    options: Options
    settings: str
    relations: bytes | None

    @classmethod
    def of(cls, options: Options) -> "Task":
        models, _ = options.tools()
        own = options.relations.own
        relations = Path(own).read_bytes() if isinstance(own, str | os.PathLike) else None
        settings = {
            "vizextract": version("vizextract"),
            "models": models.version,
            "ocr": options.ocr,
            "language": options.language,
            "threshold": options.relations.threshold,
            "relations": None if relations is None else hashlib.sha256(relations).hexdigest(),
        }
        return cls(options, json.dumps(settings), relations)


@cache
def _functions(path: str, text: bytes) -> Functions:
    """From the file itself where this machine has it, since it may read others beside it."""
    with suppress(OSError):
        if Path(path).read_bytes() == text:
            return functions_in(path)
    with TemporaryDirectory() as folder:
        (copy := Path(folder, Path(path).name)).write_bytes(text)
        return functions_in(copy)


@cache
def _check(settings: str, models: str) -> None:
    wanted, own = json.loads(settings), {"vizextract": version("vizextract"), "models": models}
    for name in own:
        if own[name] != wanted[name]:
            raise VizExtractError(f"a worker has {name} {own[name]}, and this machine {wanted[name]}")


def read_content(content: bytes, task: Task) -> Result:
    options, own = task.options, task.options.relations.own
    if task.relations is not None and isinstance(own, str | os.PathLike):
        options = replace(options, relations=replace(options.relations, own=_functions(os.fspath(own), task.relations)))
    _check(task.settings, options.tools()[0].version)
    result = read(content, options)
    return replace(result, content=None, charts=tuple(replace(chart, facets=None) for chart in result.charts))
