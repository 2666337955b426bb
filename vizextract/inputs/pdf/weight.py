"""How much a page draws, found without drawing it. PDFium has no limits, and cannot be stopped once it has begun."""

import logging
from contextlib import suppress
from typing import Any, BinaryIO

from pypdf import PdfReader
from pypdf.errors import LimitReachedError

from vizextract.errors import InputError

MOST_OBJECTS = 500_000  # of a page
MOST_BYTES = 60_000_000  # of a page's drawing, unpacked
_PAINTS = (b" f ", b" f* ", b" S ", b" s ", b" B ", b" B* ", b" b ", b"Tj", b"TJ")
_SPACES = bytes.maketrans(b"\r\n\t", b"   ")

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # or it prints each flaw that it works round


def _weight(streams: list[Any], owner: Any, known: dict[int, tuple[int, int]]) -> tuple[int, int]:
    """The objects and bytes of some content, counting a form each time that it is used."""
    objects, size, forms = 0, 0, owner.get("/Resources", {})
    forms = (forms.get_object() if forms else {}).get("/XObject", {})
    for stream in streams:
        content = stream.get_object().get_data()
        if (size := size + len(content)) > MOST_BYTES:
            break
        content = content.translate(_SPACES)
        objects += sum(map(content.count, _PAINTS)) + content.count(b" Do")
        for name, reference in forms.get_object().items() if forms and objects <= MOST_OBJECTS else ():
            uses = content.count(name.encode() + b" ")
            if uses and (form := reference.get_object()).get("/Subtype") == "/Form":
                if id(form) not in known:
                    known[id(form)] = 0, 0
                    known[id(form)] = _weight([form], form, known)
                objects, size = objects + uses * known[id(form)][0], size + uses * known[id(form)][1]
    return objects, size


class Scales:
    """Weighs pages with pypdf. A flaw that stops pypdf is left for PDFium to judge, which forgives more."""

    def __init__(self, file: BinaryIO) -> None:
        self._reader = None
        with suppress(Exception):
            self._reader = PdfReader(file)

    def check(self, number: int) -> None:
        if self._reader is None:
            return
        try:
            page = self._reader.pages[number - 1]
            contents = page["/Contents"]
            objects, size = _weight(contents if isinstance(contents, list) else [contents], page, {})
        except LimitReachedError:
            objects, size = 0, MOST_BYTES + 1
        except Exception:
            return
        finally:
            self._reader.resolved_objects.clear()
        if objects > MOST_OBJECTS or size > MOST_BYTES:
            raise InputError(f"it draws more than {MOST_OBJECTS:,} objects or {MOST_BYTES // 10**6} MB")
