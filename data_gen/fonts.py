"""Fonts as glyph outlines, so that text can be measured exactly and drawn at any angle."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from random import Random

import matplotlib
import numpy as np
from matplotlib.ft2font import FT2Font, LoadFlags

from vizextract.geometry import Array

BUNDLED = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
BUNDLED_NAMES = (
    "DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif", "DejaVuSansMono", "STIXGeneral", "STIXGeneralBol",
)  # fmt: skip
SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789−+", strict=True))
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉ₓ", "0123456789x", strict=True))
_OUTLINE_SIZE = 100


@dataclass(frozen=True, eq=False)
class Typeface:
    """A font and the way it is set. Lengths are in ems."""

    file: Path
    tracking: float = 0.0
    script_zoom: float = 0.7
    script_rise: float = 0.38
    script_minus: str = "−"
    slant: float = 0.0


@cache
def font_files(folder: Path | None) -> tuple[Path, ...]:
    """matplotlib's own fonts, and those in `folder`."""
    extra = sorted(folder.rglob("*.[ot]tf")) if folder else []
    return (*(BUNDLED / f"{name}.ttf" for name in BUNDLED_NAMES), *extra)


def pick_font(rng: Random, folder: Path | None, family: str, bold: bool) -> Typeface:
    """A font whose file name matches the pattern `family`; any font where none does."""
    fonts = [path for path in font_files(folder) if ("Bol" in path.name) == bold]
    file = rng.choice([path for path in fonts if re.search(family, path.name)] or fonts)
    tracking = rng.choice([0, 0, 0, 0, -0.02, 0.04, 0.1])
    slant = 0.22 * (rng.random() < 0.05)
    return Typeface(file, tracking, rng.uniform(0.55, 0.9), rng.uniform(0.3, 0.62), rng.choice("−--"), slant)


@cache
def _face(font: Path) -> FT2Font:
    face = FT2Font(str(font))
    face.set_size(_OUTLINE_SIZE, 72)
    return face


@cache
def _glyph(font: Path, letter: str) -> tuple[Array, Array, float]:
    face = _face(font)
    if not face.get_char_index(ord(letter)):
        face = _face(BUNDLED / "DejaVuSans.ttf")
    glyph = face.load_char(ord(letter), flags=LoadFlags.NO_HINTING)
    vertices, codes = face.get_path()
    return vertices.reshape(-1, 2) / _OUTLINE_SIZE, codes, glyph.linearHoriAdvance / 65536 / _OUTLINE_SIZE


@lru_cache(16384)
def _set(font: Typeface, letter: str) -> tuple[Array, Array, float]:
    """A letter as the typeface sets it: its vertices and path codes, and how far it moves the pen."""
    rise = font.script_rise if letter in SUPERSCRIPTS else -font.script_rise / 2 if letter in SUBSCRIPTS else 0.0
    zoom = font.script_zoom if rise else 1.0
    letter = font.script_minus if letter == "⁻" else letter
    vertices, codes, advance = _glyph(font.file, SUPERSCRIPTS.get(letter, SUBSCRIPTS.get(letter, letter)))
    return (
        vertices @ np.array([[zoom, 0], [font.slant * zoom, zoom]]) + (0, rise),
        codes,
        advance * zoom + font.tracking,
    )


@lru_cache(4096)
def text_width(font: Typeface, text: str) -> float:
    return sum(_set(font, letter)[2] for letter in text)


def outline(font: Typeface, text: str) -> tuple[Array, Array, float]:
    """Vertices, path codes and width of `text`, in ems from the start of its baseline, y up."""
    parts, codes, advances = zip(*(_set(font, letter) for letter in text), strict=True)
    vertices, starts = np.concatenate(parts), np.cumsum((0, *advances))
    vertices[:, 0] += starts[:-1].repeat([len(part) for part in parts])
    return vertices, np.concatenate(codes), float(starts[-1])
