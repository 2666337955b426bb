"""How much a page draws, found without drawing it. PDFium has no limits, and cannot be stopped once it has begun."""

import logging
import re
import zlib
from collections import Counter
from contextlib import suppress
from typing import Any, BinaryIO, NamedTuple

from pypdf import PdfReader
from pypdf.errors import LimitReachedError
from pypdf.generic import NameObject, StreamObject

from vizextract.errors import InputError

MOST_OBJECTS = 500_000  # of a page
MOST_BYTES = 60_000_000  # of a page's drawing, unpacked
LARGEST_UNIT = 75_000  # points
_TOO_MUCH = (
    f"the page draws more than {MOST_OBJECTS:,} objects, or has more than {MOST_BYTES // 10**6} MB of instructions"
)
_DAMAGED = "the page's drawing is damaged"
_PAINTS = (b" f ", b" f* ", b" S ", b" s ", b" B ", b" B* ", b" b ", b" b* ", b" sh ", b" EI ", b" Do", b"Tj", b"TJ")
_SPACES = bytes.maketrans(b"\r\n\t", b"   ")
_USE = re.compile(rb"(/[^ /]{1,127}) +Do\b")

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # or it prints each flaw that it works round


class Weight(NamedTuple):
    objects: int = 0
    size: int = 0

    def plus(self, other: "Weight", times: int = 1) -> "Weight":
        total = Weight(self.objects + times * other.objects, self.size + times * other.size)
        if total.objects > MOST_OBJECTS or total.size > MOST_BYTES:
            raise InputError(_TOO_MUCH)
        return total


def _unpacked(stream: Any) -> bytes:
    """Both libraries take what they can of a damaged stream, which would lose a chart's marks unnoticed."""
    if not isinstance(stream, StreamObject):
        raise InputError(_DAMAGED)
    try:
        if stream.get("/Filter") in ("/FlateDecode", ["/FlateDecode"]) and not stream.get("/DecodeParms"):
            packed = StreamObject.get_data(stream)
            return zlib.decompressobj().decompress(packed, MOST_BYTES + 1) if packed.strip() else b""
        return stream.get_data()
    except zlib.error:
        raise InputError(_DAMAGED) from None
    except LimitReachedError:
        raise InputError(_TOO_MUCH) from None


def _forms(owner: Any) -> Any:
    resources = owner["/Resources"] if "/Resources" in owner else {}  # noqa: SIM401 (get does not follow references)
    return resources["/XObject"] if "/XObject" in resources else {}  # noqa: SIM401


def _stamps(page: Any) -> list[Any]:
    """References to the drawings of a page's stamps."""
    notes = [note.get_object() for note in page["/Annots"]] if "/Annots" in page else []
    return [note["/AP"].raw_get("/N") for note in notes if note.get("/Subtype") == "/Stamp" and "/AP" in note]


class Scales:
    """Weighs pages with pypdf. A flaw that stops pypdf is left for PDFium to judge, which forgives more."""

    def __init__(self, file: BinaryIO) -> None:
        self.reader, self._known = None, dict[int, Weight]()
        with suppress(Exception):
            self.reader = PdfReader(file)

    def _of_form(self, reference: Any, forms: Any) -> Weight:
        """Nothing for an image, or for a form's use of itself."""
        if reference.idnum not in self._known:
            self._known[reference.idnum] = Weight()
            try:
                if (form := reference.get_object()).get("/Subtype") == "/Form":
                    self._known[reference.idnum] = self._of_stream(form, _forms(form) or forms)
            except InputError:
                del self._known[reference.idnum]
                raise
            except Exception:  # such as an image larger than pypdf will read
                pass
        return self._known[reference.idnum]

    def _of_stream(self, stream: Any, forms: Any) -> Weight:
        """A form counts each time that it is used."""
        content = _unpacked(stream)
        weight = Weight().plus(Weight(0, len(content)))
        content = content.translate(_SPACES)
        for paint in _PAINTS:
            weight = weight.plus(Weight(content.count(paint)))
        for name, uses in Counter(_USE.findall(content) if forms else ()).items():
            if reference := forms.get(NameObject.unnumber(name).decode(errors="replace")):
                weight = weight.plus(self._of_form(reference, forms), uses)
        return weight

    def unit(self, number: int) -> float:
        """The points in one of a page's own units."""
        with suppress(Exception):
            if self.reader and 0 < (unit := float(self.reader.pages[number - 1].user_unit)) <= LARGEST_UNIT:
                return unit
        return 1.0

    def check(self, number: int) -> None:
        """Raises `InputError` for a page that is too heavy, or whose drawing cannot be unpacked."""
        if self.reader is None:
            return
        try:
            page, weight = self.reader.pages[number - 1], Weight()
            contents = page["/Contents"]
            forms = {} if self.reader.is_encrypted else _forms(page)  # or pypdf would decrypt every image, slowly
            for part in contents if isinstance(contents, list) else [contents] if contents else []:
                weight = weight.plus(self._of_stream(part.get_object(), forms))
            for stamp in () if self.reader.is_encrypted else _stamps(page):
                weight = weight.plus(self._of_form(stamp, forms))
        except InputError:
            raise
        except Exception:
            return
        finally:
            self.reader.resolved_objects.clear()
