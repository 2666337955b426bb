"""The library's entry point."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from vizextract.errors import InputError, VizExtractError
from vizextract.geometry import Box, in_reading_order
from vizextract.inputs.documents import Document, Source, open_document
from vizextract.inputs.picture import Picture
from vizextract.model.chart import Chart
from vizextract.model.hints import Hints
from vizextract.model.result import Result
from vizextract.networks import Models
from vizextract.reading.pipeline import conclude, survey
from vizextract.reading.text.ppocr import read_ppocr
from vizextract.reading.text.reader import Engine
from vizextract.reading.text.tesseract import tesseract_engine
from vizextract.relations.report import Relations
from vizextract.threads import one_thread

if TYPE_CHECKING:
    from vizextract.llm.reader import LlmReader

MOST_NAMED = 3  # pages whose errors are spelled out


@dataclass(frozen=True)
class Options:
    """How sources are read.

    `language` is Tesseract's code for one, and `models` a folder of networks to use instead of the shipped ones.
    `pages` count from 1. With `llm`, images are sent to that reader's provider.
    """

    ocr: Literal["ppocr", "tesseract"] = "ppocr"
    language: str | None = None
    models: str | os.PathLike[str] | None = None
    pages: Collection[int] | None = None
    hints: Hints = field(default_factory=Hints)
    relations: Relations = field(default_factory=Relations)
    llm: "LlmReader | None" = None

    def tools(self) -> tuple[Models, Engine]:
        """The networks and the OCR engine. Raises `VizExtractError` for an option that cannot work."""
        if self.ocr not in ("ppocr", "tesseract"):
            raise VizExtractError(f"unknown OCR engine {self.ocr!r}; choose ppocr or tesseract")
        if self.language and self.ocr != "tesseract":
            raise VizExtractError("a language can be chosen only for the tesseract engine")
        self.relations.functions()
        models = Models(None if self.models is None else Path(self.models))
        if self.ocr == "tesseract":
            return models, tesseract_engine(self.language or "eng")
        return models, partial(read_ppocr, models)


@one_thread()
def _charts(picture: Picture, options: Options, models: Models, engine: Engine) -> list[Chart]:
    wholes, studies = survey(picture, models, engine, options.hints)
    charts = [conclude(seen, models) for seen in studies]
    if options.llm and (studies or not wholes):
        charts = options.llm.reread(picture, studies, charts, models)
    if wholes:
        charts = in_reading_order(charts + wholes, lambda chart: chart.layout.area)
    return [options.relations.applied(chart, models) for chart in charts]


def _page(document: Document, number: int, options: Options, models: Models, engine: Engine) -> list[Chart]:
    region = options.hints.region and Box(*options.hints.region)
    try:
        pictures = document.pictures(number, region)
        return [chart for picture in pictures for chart in _charts(picture, options, models, engine)]
    except VizExtractError:
        raise
    except Exception as error:  # a fault of ours on one page must not lose the other pages and files
        raise InputError(" ".join(f"reading failed with {type(error).__name__}: {error}".split())) from error


def read(source: Source, options: Options) -> Result:
    """`extract`, with its keywords gathered."""
    models, engine = options.tools()
    charts, errors = [], []
    with open_document(source) as document:
        numbers = [n for n in range(1, document.pages + 1) if options.pages is None or n in options.pages]
        if not numbers:
            raise InputError(f"none of the chosen pages is among its {document.pages}")
        for number in numbers:
            try:
                charts += _page(document, number, options, models, engine)
            except InputError as error:
                if document.pages == 1:
                    raise
                errors.append(f"page {number}: {error}")
        doi = document.doi
    message = "; ".join(errors[:MOST_NAMED] + [f"and {len(errors) - MOST_NAMED} more"] * (len(errors) > MOST_NAMED))
    if isinstance(source, str | os.PathLike):
        return Result(os.fspath(source), tuple(charts), message or None, doi)
    return Result(None, tuple(charts), message or None, doi, source)


def extract(
    source: Source,
    *,
    ocr: Literal["ppocr", "tesseract"] = "ppocr",
    language: str | None = None,
    models: str | os.PathLike[str] | None = None,
    pages: Collection[int] | None = None,
    hints: Hints | None = None,
    relations: Relations | None = None,
    llm: "LlmReader | None" = None,
) -> Result:
    """Read the charts in a path, the bytes of a file, a Pillow image, or a grey, RGB or RGBA array.

    The keywords are those of `Options`. Raises `InputError` for a source that cannot be read; one without a chart gives
    a result without charts.
    """
    return read(source, Options(ocr, language, models, pages, hints or Hints(), relations or Relations(), llm))
