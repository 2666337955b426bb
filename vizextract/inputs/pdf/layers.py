"""Optional content: the layers that a PDF may switch off."""

from collections.abc import Iterator
from contextlib import suppress
from ctypes import c_ulong, c_ushort
from typing import Any

from pypdfium2 import raw

LONGEST_NAME = 256  # letters


def hidden_layers(reader: Any) -> set[str]:
    """The names of those that are off when the document is opened, unless a visible one has the same name."""
    with suppress(Exception):  # it has no layers, or a flaw that stops pypdf
        properties = reader.root_object["/OCProperties"]
        setting = properties["/D"]
        on, off = ({layer.idnum for layer in setting[key]} if key in setting else set() for key in ("/ON", "/OFF"))
        names: dict[bool, set[str]] = {False: set(), True: set()}
        for layer in properties["/OCGs"]:
            hidden = layer.idnum in off or (setting.get("/BaseState") == "/OFF" and layer.idnum not in on)
            names[hidden].add(str(layer["/Name"]))
        return names[True] - names[False]
    return set()


def layers_of(handle: Any) -> Iterator[str]:
    """The names of the layers that an object is marked with."""
    name, size = (c_ushort * LONGEST_NAME)(), c_ulong()
    for index in range(raw.FPDFPageObj_CountMarks(handle)):
        mark = raw.FPDFPageObj_GetMark(handle, index)
        if raw.FPDFPageObjMark_GetParamStringValue(mark, b"Name", name, 2 * LONGEST_NAME, size):
            yield bytes(name)[: size.value - 2].decode("utf-16-le", "replace")
