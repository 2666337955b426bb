"""A page as it is read: in points, with its stamps, and with its text upright."""

from ctypes import c_int
from dataclasses import dataclass

import numpy as np
from pypdfium2 import PdfPage, PdfTextPage, raw

from vizextract.geometry import Array, Box

SAMPLED = 200  # letters that tell which way up a page is
MOST = 0.6  # of them
LONG_TEXT = 500  # letters; more than any chart's upright labels have
_FINE = 1000  # device units to the point


@dataclass(frozen=True)
class Sheet:
    """`unit` is the points in one of the page's own units, which PDFium does not apply."""

    page: PdfPage
    unit: float = 1.0

    @property
    def box(self) -> Box:
        width, height = self.page.get_size()
        return Box(0, 0, width * self.unit, height * self.unit)

    @property
    def matrix(self) -> Array:
        """The (3, 2) map from the page's own space to its shown one, which is cropped and turned."""
        (width, height), x, y = (round(side * _FINE) for side in self.page.get_size()), c_int(), c_int()
        places = []
        for point in ((0, 0), (_FINE, 0), (0, _FINE)):
            raw.FPDF_PageToDevice(self.page, 0, 0, width, height, 0, *point, x, y)
            places.append(np.array([x.value, y.value]) / _FINE)
        return np.array([(places[1] - places[0]) / _FINE, (places[2] - places[0]) / _FINE, places[0]]) * self.unit

    def turn_upright(self, text: PdfTextPage) -> bool:
        """Whether it had to be turned. Text that runs upwards may be a chart's labels, unless more speaks for it."""
        count, axes, letter = text.count_chars(), self.matrix[:2], raw.FS_MATRIX()
        quarters = np.zeros(4)  # of the text that runs to the right, down, to the left and up
        for index in range(0, count, count // SAMPLED + 1):
            if raw.FPDFText_IsGenerated(text, index) == 0 and raw.FPDFText_GetMatrix(text, index, letter):
                x, y = np.array([letter.a, letter.b]) @ axes * np.sign(raw.FPDFText_GetFontSize(text, index))
                quarters[round(np.arctan2(y, x) / np.pi * 2) % 4] += 1
        way = int(quarters.argmax())
        sure = way != 3 or quarters[2] or not quarters[0] or count > LONG_TEXT
        if not (way and sure and quarters[way] > MOST * quarters.sum()):
            return False
        self.page.set_rotation((self.page.get_rotation() - 90 * way) % 360)
        return True


def flatten_stamps(page: PdfPage) -> bool:
    """Makes stamps, as which figures are pasted in, part of the page. It must then be loaded again."""
    kinds = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kinds.append(raw.FPDFAnnot_GetSubtype(annotation))
        raw.FPDFPage_CloseAnnot(annotation)
    if raw.FPDF_ANNOT_STAMP not in kinds:
        return False
    for index in reversed([index for index, kind in enumerate(kinds) if kind != raw.FPDF_ANNOT_STAMP]):
        raw.FPDFPage_RemoveAnnot(page, index)  # a reader's notes and highlights are no part of a chart
    return bool(raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS)
