"""A PDF as pages of pictures."""

import io
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from threading import RLock
from typing import BinaryIO

import numpy as np
from pypdfium2 import PdfBitmap, PdfDocument, PdfiumError, raw

from vizextract.errors import InputError
from vizextract.geometry import Array, Box
from vizextract.inputs.pdf.figures import Figure, area, drawings, figures
from vizextract.inputs.pdf.layers import hidden_layers
from vizextract.inputs.pdf.objects import Graphic, Texts, bitmaps, graphics, shapes
from vizextract.inputs.pdf.sheet import Sheet, flatten_stamps
from vizextract.inputs.pdf.weight import Scales
from vizextract.inputs.pdf.words import Words
from vizextract.inputs.picture import Picture

LEAST_ZOOM, USUAL_ZOOM = 1.5, 3.0  # pixels to the point
FEWEST_PIXELS, MOST_PIXELS = 500_000, 9_000_000  # of a figure's picture
TAIL = 1 << 20  # bytes that may follow a PDF's end, as some servers pad it
PAGES_KEPT = 25  # an open document keeps every image and font that it has read, so it is opened again after so many
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>]*[^\s\"<>.,;:)\]]")
_REFERENCES = re.compile(r"^.{0,12}\b(?:references?|bibliography|literature cited)\b.{0,24}$", re.M | re.I)  # a heading
_PDFIUM = RLock()  # it is not safe in threads, even across documents


def _zoom(figure: Figure) -> float:
    """An image is drawn at about its own resolution."""
    size, covered, pixels = area(figure.box), figure.pictured, sum(part.pixels for part in figure.drawn)
    zoom = np.sqrt(pixels / covered) if covered > size / 2 else max(USUAL_ZOOM, np.sqrt(FEWEST_PIXELS / size))
    return float(f"{min(max(zoom, LEAST_ZOOM), np.sqrt(MOST_PIXELS / size)) * 0.999:.3g}")


def _rendered(sheet: Sheet, region: Box, zoom: float) -> Array:
    width, height = (max(1, round(side * zoom)) for side in (region.width, region.height))
    if width * height > 2 * MOST_PIXELS or min(region.width, region.height, zoom) <= 0:
        raise InputError("the region is empty or too large")
    with closing(PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRx)) as bitmap:
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
        matrix = raw.FS_MATRIX(zoom * sheet.unit, 0, 0, zoom * sheet.unit, -region.left * zoom, -region.top * zoom)
        raw.FPDF_RenderPageBitmapWithMatrix(bitmap, sheet.page, matrix, raw.FS_RECTF(0, 0, width, height), 0)
        return np.ascontiguousarray(bitmap.to_numpy()[..., 2::-1])


def _with_objects(
    picture: Picture, drawn: list[Graphic], words: Words, foreign: tuple[Box, ...], scale: float = 1.0
) -> Picture:
    """The picture with the letters, shapes and bitmaps of its page, of which it has `scale` units to the point."""
    place = Box(*np.divide(picture.region, scale)), picture.zoom * scale
    letters, symbols = words.objects(*place, foreign)
    outlines = list(shapes(drawn, *place))
    return replace(
        picture,
        letters=letters,
        shapes=tuple(outlines and sorted(outlines + symbols, key=lambda shape: shape.number)),
        bitmaps=bitmaps(drawn, *place),
    )


def _opened(file: BinaryIO) -> PdfDocument:
    """PDFium opens many a file whose end is missing, and shows its lost pages as blank."""
    file.seek(max(file.seek(0, io.SEEK_END) - TAIL, 0))
    _, ending, rest = file.read().rpartition(b"startxref")
    if not ending or re.search(rb"\d\s+obj\b", rest):
        raise InputError("the PDF is cut short")
    try:
        return PdfDocument(file)
    except PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise InputError(
            "the PDF is encrypted; save a copy without its password" if locked else "the PDF is damaged"
        ) from None


class Pdf:
    def __init__(self, file: BinaryIO) -> None:
        self._file, self._loaded = file, 0
        with _PDFIUM:
            self._document = _opened(file)
            self.pages = len(self._document)

    @cached_property
    def _scales(self) -> Scales:
        return Scales(self._file)

    @cached_property
    def _hidden(self) -> set[str]:
        return hidden_layers(self._scales.reader)

    @contextmanager
    def _page(self, number: int) -> Iterator[Sheet]:
        with _PDFIUM:
            self._scales.check(number)
            unit = self._scales.unit(number)
            self._loaded += 1
            if self._loaded % PAGES_KEPT == 0:
                self._document, stale = _opened(self._file), self._document
                stale.close()
            try:
                with closing(self._document[number - 1]) as page:
                    stamped = flatten_stamps(page)
                    if not stamped:
                        yield Sheet(page, unit)
                if stamped:
                    with closing(self._document[number - 1]) as page:
                        yield Sheet(page, unit)
            except PdfiumError:
                raise InputError("the page is damaged or missing") from None

    @cached_property
    def doi(self) -> str | None:
        """From the metadata, or else the first page, before anything that it cites."""
        text = ""
        for key in ("doi", "Subject", "Keywords", "Title"):
            with _PDFIUM, suppress(UnicodeError):
                text += " " + self._document.get_metadata_value(key)
        with suppress(InputError), self._page(1) as sheet:
            text += " " + _REFERENCES.split(sheet.page.get_textpage().get_text_bounded())[0]
        found = _DOI.search(text)
        return found[0] if found else None

    def size(self, page: int) -> tuple[float, float]:
        with self._page(page) as sheet:
            sheet.turn_upright(sheet.page.get_textpage())
            return sheet.box[2:]

    def render(self, page: int, region: Box, zoom: float) -> Array:
        with self._page(page) as sheet:
            sheet.turn_upright(sheet.page.get_textpage())
            return _rendered(sheet, region, zoom)

    def pictures(self, page: int, region: Box | None) -> list[Picture]:
        with self._page(page) as sheet:
            texts: Texts = {}
            whole, drawn = sheet.box, list(graphics(sheet, texts, self._hidden))
            parts = drawings(drawn, whole)
            if region is None and not any(part.may_be_chart for part in parts):
                return []
            if sheet.turn_upright(letters := sheet.page.get_textpage()):
                whole, drawn = sheet.box, list(graphics(sheet, texts, self._hidden))
                parts, letters = drawings(drawn, whole), sheet.page.get_textpage()
            words = Words(letters, sheet.matrix, texts)
            found = figures(drawn, parts, words.lines(), whole)
            if region is not None:
                if min((region := region.clipped(whole)).width, region.height) <= 0:
                    raise InputError(f"the region lies outside its {whole.width:.0f} by {whole.height:.0f} points")
                caption = next((figure.caption for figure in found if figure.box.contains(region.centre)), None)
                found = [Figure(region, [part for part in drawn if not part.box.gap(region)], caption)]
            pictures = []
            for figure in found:
                box, zoom = Box(*np.round(figure.box, 2).tolist()), _zoom(figure)
                image, text = _rendered(sheet, box, zoom), figure.caption.text if figure.caption else None
                picture = Picture(image, box, zoom, page, text)
                picture = replace(picture, cores=tuple(picture.from_source(core) for core in figure.cores))
                pictures.append(_with_objects(picture, figure.drawn, words, figure.foreign))
            return pictures

    def with_objects(self, picture: Picture, page: int, side: float) -> Picture:
        """Another renderer's picture of a page, with the page's objects. The page's longer `side` is in its units."""
        with self._page(page) as sheet:
            texts: Texts = {}
            drawn = list(graphics(sheet, texts))
            return _with_objects(
                picture, drawn, Words(sheet.page.get_textpage(), sheet.matrix, texts), (), side / max(sheet.box)
            )

    def close(self) -> None:
        with _PDFIUM:
            self._document.close()
