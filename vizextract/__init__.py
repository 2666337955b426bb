"""Reads the title, axes, series and data points of charts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from vizextract.errors import InputError, VizExtractError

if TYPE_CHECKING:
    from vizextract.api import extract
    from vizextract.chart import Axis, Chart, Result, Series

__all__ = ["Axis", "Chart", "InputError", "Result", "Series", "VizExtractError", "extract"]


def __getattr__(name: str) -> Any:
    """Import the numerical libraries on first use, so that `vizextract --help` need not wait for them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("vizextract.api" if name == "extract" else "vizextract.chart"), name)
