"""The files that are timed. Each is made afresh, and the same every time."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PIL import Image
from pypdfium2 import PdfDocument

from benchmarks.bad_files import pdf, stream, text
from data_gen.__main__ import main as write_charts

Maker = Callable[[Path], Path]  # writes a sample into a folder

EXAMPLE = Path(__file__).parent.parent / "examples" / "growth.png"
SCAN_WIDTH, MARKERS, PAGES, FILES = 4000, 5000, 300, 10
GRAIN = 4  # grey levels of a scan's noise
SENTENCE = "The seedlings were measured each morning, and their heights were written down to the nearest millimetre."


def _example(width: int) -> Image.Image:
    image = Image.open(EXAMPLE).convert("RGB")
    return image.resize((width, round(width * image.height / image.width)))


def thumbnail(folder: Path) -> Path:
    _example(320).save(path := folder / "thumbnail.png")
    return path


def scan(folder: Path, width: int = SCAN_WIDTH) -> Path:
    levels = np.asarray(_example(width))
    grain = np.random.default_rng(0).integers(-GRAIN, GRAIN + 1, (*levels.shape[:2], 1), np.int16)
    Image.fromarray((levels + grain).clip(0, 255).astype(np.uint8)).save(path := folder / f"scan-{width}.jpg")
    return path


def _saved(figure: Figure, path: Path) -> Path:
    figure.axes[0].set(title="Seedling growth", xlabel="Time (days)", ylabel="Height (cm)")
    figure.savefig(path)
    return path


def eight_series(folder: Path) -> Path:
    figure = Figure(figsize=(8, 5), layout="constrained")
    axes, walks = figure.subplots(), np.random.default_rng(0).normal(0.5, 2, (8, 12)).cumsum(axis=1)
    for number, (walk, marker) in enumerate(zip(walks, "os^vDPX*", strict=True), 1):
        axes.plot(walk + 4 * number, marker=marker, label=f"Tray {number}")
    figure.legend(loc="outside right upper")
    return _saved(figure, folder / "series.png")


def cloud(folder: Path, markers: int = MARKERS) -> Path:
    figure, (x, noise) = Figure(figsize=(8, 6), layout="constrained"), np.random.default_rng(0).random((2, markers))
    figure.subplots().scatter(24 * x, 15 * x + 20 * noise, s=9)
    return _saved(figure, folder / f"cloud-{markers}.png")


def thesis(folder: Path, pages: int = PAGES, charts: int = 3) -> Path:
    """Pages of prose, each with a ruled table and a small image of its own, and some charts spread among them."""
    prose = b"".join(text(SENTENCE, 60, 740 - 12 * line) for line in range(45))
    table = b"".join(b"60 %d m 550 %d l S " % (y, y) + text("1.5   2.5", 80, y + 4) for y in range(60, 180, 15))
    look = b"/Subtype/Image/Width 200/Height 200/ColorSpace/DeviceRGB/BitsPerComponent 8"
    logos = [stream(np.random.default_rng(page).bytes(120_000), look) for page in range(pages - charts)]
    sheets = [stream(prose + table + b"24 0 0 24 560 760 cm /X%d Do" % page) for page in range(pages - charts)]
    Image.open(EXAMPLE).convert("RGB").save(figure := io.BytesIO(), "PDF", resolution=150, quality=95)
    document = PdfDocument(pdf(sheets, logos))
    for number in range(charts):
        document.import_pages(PdfDocument(figure.getvalue()), index=number * pages // charts)
    document.save(path := folder / f"thesis-{pages}-{charts}.pdf")
    return path


def generated(folder: Path, count: int = FILES) -> Path:
    """A folder of the generator's charts, with their truth files."""
    path = folder / f"generated-{count}"
    write_charts([str(path), f"--count={count}", "--set", "content=chart"])
    return path


def example(_folder: Path) -> Path:
    return EXAMPLE


SMALL_AND_LARGE: dict[str, Maker] = {"The example": example, f"{MARKERS:,} markers": cloud}
ALL: dict[str, Maker] = {
    "A thumbnail of 320 px": thumbnail,
    f"A scan of {SCAN_WIDTH:,} px": scan,
    "8 series": eight_series,
    f"{MARKERS:,} markers": cloud,
    f"A PDF of {PAGES} pages": thesis,
    f"A folder of {FILES} files": generated,
}
TENFOLD: dict[str, tuple[Maker, Maker]] = {
    "pixels": (partial(scan, width=round(SCAN_WIDTH / 10**0.5)), scan),
    "points": (partial(cloud, markers=MARKERS // 10), cloud),
}
