"""Reads the title, axes, series and data points of charts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from vizextract.errors import InputError as InputError
from vizextract.errors import MissingDataWarning as MissingDataWarning
from vizextract.errors import VizExtractError as VizExtractError

if TYPE_CHECKING:
    from vizextract.api import extract as extract
    from vizextract.export.files import load as load
    from vizextract.export.files import save as save
    from vizextract.export.tables import to_dataframe as to_dataframe
    from vizextract.factcheck.check import check as check
    from vizextract.factcheck.check import check_all as check_all
    from vizextract.factcheck.findings import Finding as Finding
    from vizextract.factcheck.links import Links as Links
    from vizextract.factcheck.sources import Table as Table
    from vizextract.factcheck.verdict import Verdict as Verdict
    from vizextract.llm.reader import LlmReader as LlmReader
    from vizextract.model.chart import Axis as Axis
    from vizextract.model.chart import Chart as Chart
    from vizextract.model.chart import Series as Series
    from vizextract.model.doubts import Doubt as Doubt
    from vizextract.model.hints import Hints as Hints
    from vizextract.model.hints import Range as Range
    from vizextract.model.result import Result as Result
    from vizextract.relations.report import Relations as Relations

_HOMES = {
    "api": ["extract"],
    "model.chart": ["Axis", "Chart", "Series"],
    "export.files": ["load", "save"],
    "export.tables": ["to_dataframe"],
    "factcheck.check": ["check", "check_all"],
    "factcheck.findings": ["Finding"],
    "factcheck.verdict": ["Verdict"],
    "factcheck.links": ["Links"],
    "factcheck.sources": ["Table"],
    "model.doubts": ["Doubt"],
    "model.hints": ["Hints", "Range"],
    "llm.reader": ["LlmReader"],
    "relations.report": ["Relations"],
    "model.result": ["Result"],
}
__all__ = [
    "InputError",
    "MissingDataWarning",
    "VizExtractError",
    *(name for names in _HOMES.values() for name in names),
]


def __getattr__(name: str) -> Any:
    """Import the numerical libraries on first use, so that `vizextract --help` need not wait for them."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"vizextract.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
