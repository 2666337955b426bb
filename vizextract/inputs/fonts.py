"""The fonts that are there on every machine."""

from pathlib import Path

from vizextract.networks import package_folder


def font_folder() -> Path:
    """matplotlib's, which hold DejaVu Sans."""
    return package_folder("matplotlib") / "mpl-data" / "fonts" / "ttf"
