"""`--overlay`: where each file's picture goes, and writing it."""

import os
from collections import Counter
from pathlib import Path

from PIL import Image, PngImagePlugin

from vizextract.errors import VizExtractError
from vizextract.export.files import atomically, refuse_to_overwrite
from vizextract.inputs.files import OVERLAY_SUFFIX, STDIN, SUFFIXES
from vizextract.model.result import Result
from vizextract.overlay import draw_overlay

SIGNATURE = "Software", "vizextract overlay"  # a text entry of the PNG, by which our own files are known


def _distinct(stems: list[str]) -> list[str]:
    """Later ones of the same name, in any letter case, get numbers."""
    seen: Counter[str] = Counter()
    names = []
    for stem in stems:
        name = stem
        while seen[name.casefold()]:
            seen[stem.casefold()] += 1
            name = f"{stem}-{seen[stem.casefold()]}"
        seen[name.casefold()] = 1
        names.append(name)
    return names


def _identity(path: str | Path) -> tuple[int, int]:
    facts = os.stat(path)
    return facts.st_dev, facts.st_ino


def _is_ours(path: Path) -> bool:
    try:
        with Image.open(path, formats=["PNG"]) as image:
            return image.info.get(SIGNATURE[0]) == SIGNATURE[1]
    except (OSError, ValueError, Image.DecompressionBombError):
        return False


def _refuse_another_file(path: Path) -> None:
    if path.is_file() and not _is_ours(path):
        raise VizExtractError(
            f"--overlay would overwrite {path}, which is not an overlay of this vizextract; "
            "give it a folder or a new name, as in --overlay found/"
        )


def overlay_paths(files: list[str], target: Path) -> list[Path]:
    """One for each file, and never an input or any other file but an earlier overlay."""
    if target.suffix.lower() in SUFFIXES and not target.is_dir():
        _refuse_another_file(target)
        if target.suffix.lower() != ".png":
            raise VizExtractError(f"--overlay takes a folder or a .png file, not {target}")
        if len(files) > 1:
            raise VizExtractError(f"--overlay needs a folder for {len(files)} images, not the file {target}")
        paths = [target] * len(files)
    else:
        names = _distinct(["stdin" if file == STDIN else Path(file).stem for file in files])
        paths = [target / f"{name}{OVERLAY_SUFFIX}" for name in names]
    inputs = {_identity(file) for file in files if os.path.exists(file)}
    for path in paths:
        if path.exists() and _identity(path) in inputs:
            raise VizExtractError(f"--overlay would overwrite the input {path}")
        _refuse_another_file(path)
    return paths


def write_overlays(result: Result, path: Path) -> None:
    """One for each picture; those of a document are numbered by page."""
    signed = PngImagePlugin.PngInfo()
    signed.add_text(*SIGNATURE)
    for number, (picture, charts) in enumerate(result.pictures(), 1):
        own = path
        if charts[0].page and (len(result.charts) > len(charts) or path.name.endswith(OVERLAY_SUFFIX)):
            own = path.with_name(f"{path.name.removesuffix(OVERLAY_SUFFIX)}.p{charts[0].page}-{number}{OVERLAY_SUFFIX}")
            refuse_to_overwrite(own, [result.source])
        _refuse_another_file(own)
        with atomically(own) as file:
            draw_overlay(picture, charts).save(file, "PNG", pnginfo=signed)
