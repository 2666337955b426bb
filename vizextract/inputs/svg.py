"""SVG, drawn without loading any outside file or address."""

from typing import BinaryIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import resvg_py

from vizextract.errors import InputError
from vizextract.networks import package_folder

MOST_BYTES = 50_000_000
MOST_ELEMENTS = 200_000  # counting each reuse
SIDE = 1400  # pixels of the longer side
_FALLBACK = "DejaVu Sans"  # matplotlib brings it, so that text is drawn on a machine without fonts
_TOO_MANY = f"the SVG has more than {MOST_ELEMENTS:,} elements"


def _parsed(file: BinaryIO) -> Element:
    """The tree, with no link but to itself and to embedded images."""
    if file.seek(0, 2) > MOST_BYTES:
        raise InputError(f"the SVG has more than {MOST_BYTES // 10**6} MB")
    file.seek(0)
    root = None
    for count, (_, element) in enumerate(ElementTree.iterparse(file, ("start",))):
        root = element if root is None else root
        if count > MOST_ELEMENTS:
            raise InputError(_TOO_MANY)
        for key in [key for key in element.attrib if key.endswith("href")]:
            if not element.attrib[key].startswith("#") and not _is_embedded_raster(element.attrib[key]):
                del element.attrib[key]
    assert root is not None
    return root


def _is_embedded_raster(link: str) -> bool:
    return link.startswith(tuple(f"data:image/{kind};base64," for kind in ("png", "jpeg", "jpg", "gif", "webp")))


def _drawn(element: Element, named: dict[str, Element], counts: dict[Element, int]) -> int:
    """How many elements one stands for, with everything that it reuses."""
    if element not in counts:
        counts[element] = 0
        links = [named.get(link[1:]) for key, link in element.attrib.items() if key.endswith("href")]
        counts[element] = 1 + sum(_drawn(part, named, counts) for part in (*element, *links) if part is not None)
    return counts[element]


def rendered(file: BinaryIO) -> bytes:
    """A PNG of the drawing."""
    try:
        root = _parsed(file)
        if _drawn(root, {element.get("id", ""): element for element in root.iter()}, {}) > 3 * MOST_ELEMENTS:
            raise InputError(_TOO_MANY)
        if not root.tag.startswith("{"):
            root.set("xmlns", "http://www.w3.org/2000/svg")
        fonts = package_folder("matplotlib") / "mpl-data" / "fonts" / "ttf"
        return resvg_py.svg_to_bytes(
            ElementTree.tostring(root, "unicode"), width=SIDE, height=SIDE, dpi=96, font_dirs=[str(fonts)],
            font_family=_FALLBACK, sans_serif_family=_FALLBACK, serif_family="DejaVu Serif",
        )  # fmt: skip
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError) as error:
        raise InputError(f"the SVG is damaged: {error}") from None
