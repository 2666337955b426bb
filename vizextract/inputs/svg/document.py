"""An SVG as a picture with its letters and shapes. These come from a PDF made of it, so both are read by one code."""

import io
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from xml.etree import ElementTree

from vizextract.errors import InputError
from vizextract.geometry import Box
from vizextract.inputs.fonts import font_folder
from vizextract.inputs.images import Raster, open_image
from vizextract.inputs.pdf.document import Pdf
from vizextract.inputs.picture import Picture
from vizextract.inputs.svg.styles import simplify_styles
from vizextract.inputs.svg.tree import checked_tree

SIDE = 1400  # pixels of the picture's longer side
LEAST_SECONDS, SECONDS_PER_MB = 3, 4  # of CPU time for drawing
PATIENCE = 20  # times as long by the clock, on Windows, which cannot limit CPU time
_KILLED = (-9, -24)  # SIGKILL and SIGXCPU


def _simplified(file: BinaryIO) -> bytes:
    try:
        root = checked_tree(file)
        simplify_styles(root)
        return ElementTree.tostring(root, "unicode").encode()
    except RecursionError:
        raise InputError("the SVG's elements are nested too deeply") from None
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"the SVG is damaged or cut short: {error}") from None


def _painted(svg: bytes) -> tuple[bytes, bytes]:
    """A PNG and a PDF of the drawing. The PDF is empty where only the PNG could be made."""
    seconds = LEAST_SECONDS + round(SECONDS_PER_MB * len(svg) / 10**6)
    costly = InputError(f"the SVG takes more than {seconds} seconds to draw")
    patience = PATIENCE * seconds if sys.platform == "win32" else None
    command = [
        sys.executable,
        "-P",
        str(Path(__file__).with_name("painter.py")),
        str(font_folder()),
        str(SIDE),
        str(seconds),
    ]
    try:
        done = subprocess.run(command, input=svg, capture_output=True, timeout=patience, check=False)
    except subprocess.TimeoutExpired:
        raise costly from None
    end = 8 + int.from_bytes(done.stdout[:8])
    if len(done.stdout) < end:
        raise costly if done.returncode in _KILLED else InputError("the SVG is damaged: it cannot be drawn")
    return done.stdout[8:end], b"" if done.returncode else done.stdout[end:]


class Svg(Raster):
    def __init__(self, file: BinaryIO) -> None:
        png, self._pdf = _painted(_simplified(file))
        self._side = max(open_image(io.BytesIO(png)).size)
        super().__init__(io.BytesIO(png), 1)

    def pictures(self, page: int, region: Box | None) -> list[Picture]:
        (picture,) = super().pictures(page, region)
        with suppress(InputError):  # too heavy to be read from its objects
            pdf = Pdf(io.BytesIO(self._pdf))
            try:
                return [pdf.with_objects(picture, 1, self._side)]
            finally:
                pdf.close()
        return [picture]
