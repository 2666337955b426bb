"""Draws an SVG as a PNG and as a PDF. It runs as a program of its own, since a renderer cannot be stopped otherwise.

Its arguments are a folder of fonts, the PNG's longer side and the seconds that it may compute for. It reads the SVG,
and writes the length of the PNG in eight bytes, the PNG, and the PDF. It imports nothing of the package, to start fast.
"""

import re
import sys

import resvg_py
import svg2pdf_py

FALLBACK = "DejaVu Sans"  # for a generic or missing font
NARROW = "STIXGeneral"  # whatever font a drawing was laid out for, its words do not run into each other in this one
_TEXT = re.compile(r"<(?:\w+:)?text\b")


def as_png(svg: str, fonts: str, side: int) -> bytes:
    return resvg_py.svg_to_bytes(
        svg, width=side, height=side, dpi=96, font_dirs=[fonts], skip_system_fonts=not _TEXT.search(svg),
        font_family=FALLBACK, serif_family=FALLBACK, sans_serif_family=FALLBACK, monospace_family=FALLBACK,
    )  # fmt: skip


def as_pdf(svg: str, fonts: str) -> bytes:
    """Without filters, such as shadows, which would turn shapes into bitmaps."""
    database = svg2pdf_py.FontDatabase()
    database.load_fonts_dir(fonts)
    if re.search("[\u0530-\u1dff\u2e80-\U0010ffff]", svg):  # scripts that those fonts lack
        database.load_system_fonts()
    family = FALLBACK if FALLBACK in svg else NARROW
    body, end, rest = svg.rpartition("</")
    sheet = f"* {{font-family: '{family}' !important; filter: none !important}}"
    styled = f'{body}<style xmlns="http://www.w3.org/2000/svg">{sheet}</style>{end}{rest}' if end else svg
    return bytes(svg2pdf_py.svg_to_pdf(styled, database, svg2pdf_py.ConversionOptions(compress=False)))


def main() -> None:
    fonts, side, seconds = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    svg = sys.stdin.buffer.read().decode()
    png = as_png(svg, fonts, side)
    sys.stdout.buffer.write(len(png).to_bytes(8) + png)
    sys.stdout.buffer.flush()
    sys.stdout.buffer.write(as_pdf(svg, fonts))


if __name__ == "__main__":
    main()
