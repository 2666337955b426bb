"""The parts of a self-contained HTML page."""

import base64
import io
from html import escape

from PIL import Image

from vizextract.export.tables import writable

Images = dict[str, Image.Image | bytes]  # Pillow images or PNG files, by their captions

LONGEST_SIDE = 1400  # pixels of an embedded image
STYLE = """<style>
.vizextract { font: 15px/1.45 system-ui, sans-serif; max-width: 1500px; margin: auto; padding: 0 1em }
.vizextract section { border-top: 1px solid #8884; padding: 0.5em 0 1.2em }
.vizextract h2 { font-size: 1.1em; overflow-wrap: anywhere }
.vizextract .views { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(440px, 100%), 1fr)) }
.vizextract p { margin: 0.3em 0 }
.vizextract figure { margin: 0 } .vizextract figcaption { color: #777; font-size: 0.85em }
.vizextract img { max-width: 98%; max-height: 90vh; border: 1px solid #8884 }
.vizextract summary { cursor: pointer; margin-top: 0.6em; font-weight: 600 }
.vizextract .swatch { display: inline-block; width: 0.8em; height: 0.8em; margin-right: 2px }
.vizextract p, .vizextract li, .vizextract td { overflow-wrap: anywhere }
.vizextract table { border-collapse: collapse; margin-top: 0.6em }
.vizextract td, .vizextract th { padding: 2px 14px 2px 0; text-align: left }
.vizextract .badge { color: white; background: #a15c00; border-radius: 4px; padding: 1px 8px; font-size: 0.85em }
.vizextract .no.chart { background: #666 }
.vizextract .verified, .vizextract .supported { background: #1a7f37 }
.vizextract .uncalibrated, .vizextract .contradicted, .vizextract .failed { background: #b42318 }
</style>"""


def text(value: object) -> str:
    return escape(writable("" if value is None else str(value)))


def badge(word: str) -> str:
    return f'<span class="badge {text(word)}">{text(word)}</span>'


def swatch(color: str) -> str:
    return f'<span class="swatch" style="background: {text(color)}"></span>'


def listed(items: list[str] | tuple[str, ...]) -> str:
    return f"<ul>{''.join(f'<li>{text(item)}</li>' for item in items)}</ul>" if items else ""


def table(header: tuple[str, ...], rows: list[tuple[object, ...]]) -> str:
    cells = [[f"<th>{text(name)}</th>" for name in header], *([f"<td>{text(c)}</td>" for c in row] for row in rows)]
    return "<table>" + "".join(f"<tr>{''.join(row)}</tr>" for row in cells) + "</table>"


def section(status: str, heading: object, *parts: str) -> str:
    """`parts` are HTML."""
    return f"<section><h2>{badge(status)} {text(heading)}</h2>{''.join(parts)}</section>"


def _link(image: Image.Image | bytes) -> str:
    if isinstance(image, bytes):
        return f"data:image/png;base64,{base64.b64encode(image).decode()}"
    small = image.convert("RGB")
    small.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    small.save(file := io.BytesIO(), "JPEG", quality=88, subsampling=0)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"


def views(images: Images) -> str:
    """Side by side."""
    figures = (
        f'<figure><figcaption>{text(caption)}</figcaption><img alt="{text(caption)}" src="{_link(image)}"></figure>'
        for caption, image in images.items()
    )
    return f'<div class="views">{"".join(figures)}</div>'


def opening(title: str) -> str:
    """The start of a page that may load and run nothing."""
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}"><title>{text(title)}</title>{STYLE}'
        f'<body class="vizextract"><h1>{text(title)}</h1>'
    )
