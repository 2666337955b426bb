"""An SVG's elements."""

import base64
import io
import re
from typing import BinaryIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from vizextract.errors import InputError
from vizextract.inputs.images import open_image
from vizextract.inputs.pixels import MOST_PIXELS

MOST_BYTES = 50_000_000
MOST_ELEMENTS = 200_000
MOST_DRAWN = 1_000_000  # elements, counting each reuse
NAMESPACE = "{http://www.w3.org/2000/svg}"
_EMBEDDED = re.compile(r"\s*data:image/(?:png|jpe?g|gif|webp);base64,")
_REFERENCE = re.compile(r"url\(\s*['\"]?#([^)'\"\s]{1,200})")


def _links(element: Element) -> list[str]:
    """The keys of its links."""
    return [key for key in element.attrib if key.endswith("href")]


def _parsed(file: BinaryIO) -> Element:
    if file.seek(0, io.SEEK_END) > MOST_BYTES:
        raise InputError(f"the SVG has more than {MOST_BYTES // 10**6} MB")
    file.seek(0)
    elements: list[Element] = []
    for _, element in ElementTree.iterparse(file, ("start",)):
        elements.append(element)
        if len(elements) > MOST_ELEMENTS:
            raise InputError(f"the SVG has more than {MOST_ELEMENTS:,} elements")
    return elements[0]


def _cut_links(root: Element) -> None:
    """Leaves only links to its own elements, and images that are embedded."""
    pixels = 0
    for element in root.iter():
        for key in _links(element):
            link, pictured = element.attrib[key], element.tag.lower().endswith("image")
            if pictured and (start := _EMBEDDED.match(link)):
                image = open_image(io.BytesIO(base64.b64decode(link[start.end() :] + "==")))
                pixels += image.width * image.height
            elif pictured or not link.startswith("#"):
                del element.attrib[key]
    if pixels > MOST_PIXELS:
        raise InputError(f"the SVG's images have more than {MOST_PIXELS:,} pixels")


def _drawn(element: Element, named: dict[str, Element], counts: dict[Element, int]) -> int:
    """How many elements one stands for, with the symbols, patterns and masks that it reuses."""
    if element not in counts:
        counts[element] = 0
        names = [element.attrib[key][1:] for key in _links(element)]
        names += [name for text in element.attrib.values() if "url(" in text for name in _REFERENCE.findall(text)]
        parts = [*element, *(named[name] for name in names if name in named)]
        counts[element] = 1 + sum(_drawn(part, named, counts) for part in parts)
    return counts[element]


def checked_tree(file: BinaryIO) -> Element:
    """The drawing, within the limits and without links to anything outside it."""
    root = _parsed(file)
    _cut_links(root)
    if _drawn(root, {element.get("id", ""): element for element in root.iter()}, {}) > MOST_DRAWN:
        raise InputError(f"the SVG draws more than {MOST_DRAWN:,} elements")
    for element in root.iter() if not root.tag.startswith("{") else ():
        element.tag = element.tag if element.tag.startswith("{") else NAMESPACE + element.tag
    return root
