"""Files that must be refused, and the plain PDFs that they are made from. The tests use them too."""

import base64
import io
import random
import struct
import zlib
from collections.abc import Callable, Sequence

from PIL import Image
from pypdf import PdfWriter

from vizextract.inputs.documents import MOST_PAGES
from vizextract.inputs.pdf import weight
from vizextract.inputs.svg import tree

DRAWING = b"100 100 m 100 400 l S 100 100 m 500 100 l S "
DRAWING += b"1 0 0 RG 110 120 m 170 150 l 230 140 l 290 260 l 350 250 l 410 330 l 480 380 l S "


def stream(content: bytes, entries: bytes = b"") -> bytes:
    packed = zlib.compress(content)
    return b"<<%s/Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (entries, len(packed), packed)


def text(words: str, x: int, y: int) -> bytes:
    return b"BT /F 10 Tf %d %d Td (%s) Tj ET " % (x, y, words.encode("latin-1"))


def pdf(pages: Sequence[bytes], things: Sequence[bytes] = (), info: bytes = b"") -> bytes:
    """Letter-sized pages from their streams. The forms or images in `things` are named /X0, /X1 and so on."""
    names = b"".join(b"/X%d %d 0 R" % (index, 4 + index) for index in range(len(things)))
    font, first = b"/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>", 4 + len(things)
    kids = b" ".join(b"%d 0 R" % (first + 2 * index) for index in range(len(pages)))
    tree = b"<</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 612 792]/Resources<<%s/XObject<<%s>>>>>>"
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", tree % (len(pages), kids, font, names), b"<<%s>>" % info, *things]
    for content in pages:
        objects += [b"<</Type/Page/Parent 2 0 R/Contents %d 0 R>>" % (len(objects) + 2), content]
    file, table = bytearray(b"%PDF-1.4\n"), b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    ending = b"trailer<</Size %d/Root 1 0 R/Info 3 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, len(file))
    return bytes(file) + table + ending


def encrypted(password: str) -> bytes:
    writer = PdfWriter(clone_from=io.BytesIO(pdf([stream(DRAWING)])))
    writer.encrypt(password, "owner")
    writer.write(file := io.BytesIO())
    return file.getvalue()


def png_claiming(width: int, height: int) -> bytes:
    """A small PNG whose header gives another size."""
    Image.new("RGB", (8, 8)).save(file := io.BytesIO(), "PNG")
    small = file.getvalue()
    header = b"IHDR" + struct.pack(">II", width, height) + small[24:29]
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


def drawn(body: str) -> bytes:
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f'<svg {spaces} width="100" height="100">{body}</svg>'.encode()


def embedded(png: bytes) -> str:
    return f'<image width="100" height="100" href="data:image/png;base64,{base64.b64encode(png).decode()}"/>'


def _nested_forms() -> bytes:
    form = b"/Subtype/Form/BBox[0 0 612 792]"
    forms = [stream(b"/X%d Do " % (level + 1) * 10, form) for level in range(9)]
    return pdf([stream(b"/X0 Do ")], [*forms, stream(DRAWING, form)])


def _nested(tag: str, use: str) -> bytes:
    levels = "".join(f'<{tag} id="a{level}">{use.format(level + 1) * 10}</{tag}>' for level in range(12))
    return drawn(f"<defs>{levels}</defs>{use.format(0)}")


def _entities() -> bytes:
    entities = "".join(f'<!ENTITY a{level} "{f"&a{level + 1};" * 10}">' for level in range(12))
    return f'<!DOCTYPE svg [{entities}<!ENTITY a12 "ha">]>'.encode() + drawn("<text>&a0;</text>")


_IMAGE = b"/Subtype/Image/Width 60000/Height 60000/ColorSpace/DeviceGray/BitsPerComponent 8"
# Each with words of the line that refuses it.
BAD: dict[str, tuple[Callable[[], bytes], str]] = {
    "empty": (bytes, "empty"),
    "junk": (lambda: random.Random(0).randbytes(100_000), "known format"),
    "web page": (lambda: b"<!DOCTYPE html><html>" + drawn(""), "known format"),
    "truncated PNG": (lambda: png_claiming(8, 8)[:45], "cut short"),
    "PNG of 171 million pixels": (lambda: png_claiming(19_000, 9_000), "pixels"),
    "PNG of 3,600 million pixels": (lambda: png_claiming(60_000, 60_000), "pixels"),
    "PNG of 100 million rows": (lambda: png_claiming(1, 100_000_000), "along a side"),
    "truncated PDF": (lambda: pdf([stream(DRAWING)] * 3)[:-400], "cut short"),
    "junk PDF": (lambda: b"%PDF-1.4\n" + random.Random(0).randbytes(100_000) + b"startxref", "damaged"),
    "encrypted PDF": (lambda: encrypted("secret"), "encrypted"),
    "too many pages": (lambda: pdf([stream(b"")] * (MOST_PAGES + 1)), "pages"),
    "too many objects": (lambda: pdf([stream(b"0 0 1 1 re f " * (weight.MOST_OBJECTS + 1))]), "objects"),
    "page that unpacks too large": (lambda: pdf([stream(b" " * (weight.MOST_BYTES + 1))]), "MB"),
    "forms within forms": (_nested_forms, "objects"),
    "PDF with a vast image": (lambda: pdf([stream(b"500 0 0 500 0 0 cm /X0 Do")], [stream(b"", _IMAGE)]), "pixels"),
    "truncated SVG": (lambda: drawn("<g/>")[:-3], "cut short"),
    "too many SVG elements": (lambda: drawn("<g/>" * tree.MOST_ELEMENTS), "elements"),
    "SVG uses within uses": (lambda: _nested("g", '<use xlink:href="#a{}"/>'), "elements"),
    "SVG masks within masks": (lambda: _nested("mask", '<rect width="9" height="9" mask="url(#a{})"/>'), "elements"),
    "SVG entities within entities": (_entities, "damaged"),
    "deeply nested SVG": (lambda: drawn("<g>" * 50_000 + "</g>" * 50_000), "nested"),
    "SVG with a vast image": (lambda: drawn(embedded(png_claiming(19_000, 9_000))), "pixels"),
}
