"""`vizextract infer`: reads each file, and prints and draws the results."""

import json
import os
from collections import Counter
from pathlib import Path

from vizextract.chart import Result
from vizextract.cli.terminal import complain, print_result
from vizextract.errors import InputError, VizExtractError
from vizextract.inputs.files import OVERLAY_SUFFIX, images_under
from vizextract.inputs.images import load
from vizextract.networks import Models
from vizextract.overlay import draw_overlay
from vizextract.pipeline import read_charts
from vizextract.text.reader import Engine


def _overlay_paths(files: list[str], target: Path) -> list[Path]:
    """Where each file's overlay goes. Files of the same name get numbers, and no input is ever overwritten."""
    if target.suffix.lower() == ".png" and not target.is_dir():
        if len(files) > 1:
            raise VizExtractError(f"--overlay needs a folder for {len(files)} images, not the file {target}")
        paths = [target]
    else:
        seen: Counter[str] = Counter()
        paths = []
        for stem in (Path(file).stem for file in files):
            name = stem
            while seen[name.casefold()]:
                seen[stem.casefold()] += 1
                name = f"{stem}-{seen[stem.casefold()]}"
            seen[name.casefold()] = 1
            paths.append(target / f"{name}{OVERLAY_SUFFIX}")
    inputs = {os.stat(file)[1:3] for file in files if os.path.exists(file)}  # inode and device
    for path in paths:
        if path.exists() and path.stat()[1:3] in inputs:
            raise VizExtractError(f"--overlay would overwrite the input {path}")
    return paths


def _read(file: str, models: Models, engine: Engine, overlay: Path | None) -> Result:
    try:
        image = load(file)
        charts = read_charts(image, models, engine)
    except InputError as error:
        return Result(file, (), str(error))
    except VizExtractError:
        raise
    except Exception as error:  # a fault of ours on one image must not lose the others
        return Result(file, (), " ".join(f"reading failed with {type(error).__name__}: {error}".split()))
    if overlay:
        try:
            overlay.parent.mkdir(parents=True, exist_ok=True)
            draw_overlay(image, charts).save(overlay)
        except OSError as error:
            return Result(file, charts, f"cannot write {overlay}: {error.strerror}")
    return Result(file, charts)


def infer_files(paths: list[str], models: Models, engine: Engine, as_json: bool, overlay: Path | None) -> bool:
    """Returns whether every path could be read."""
    files, succeeded = [], True
    for path in paths:
        found = list(images_under(path)) if os.path.isdir(path) else [path]
        if not found:
            complain(f"{path}: the folder holds no images")
            succeeded = False
        files += found
    overlays = _overlay_paths(files, overlay) if overlay else None
    for index, file in enumerate(files):
        result = _read(file, models, engine, overlays[index] if overlays else None)
        if result.error:
            complain(f"{file}: {result.error}")
            succeeded = False
        if as_json:
            print(json.dumps(result.to_dict()), flush=True)
        elif result.charts or not result.error:
            print_result(result)
    return succeeded
