"""python -m benchmarks.documents [PAGES]: what long documents cost, and how fast bad files are refused.

PAGES is 300 unless given. Memory is compared with that of a document of a tenth as many.
"""

import io
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from pypdfium2 import PdfDocument

import vizextract
from benchmarks.bad_files import BAD, pdf, stream, text
from vizextract.inputs.documents import MOST_BYTES

EXAMPLE = Path(__file__).parent.parent / "examples" / "growth.png"
CHARTS, CAP = 3, 2 * 10**9  # in each document; bytes of address space
SENTENCE = "The seedlings were measured each morning, and their heights were written down to the nearest millimetre."
# A fresh, small parent measures the command, since a child's peak memory starts from its parent's.
_MEASURE = f"""
import json, resource, subprocess, sys, time
resource.setrlimit(resource.RLIMIT_AS, ({CAP}, {CAP}))
began = time.perf_counter()
run = subprocess.run(sys.argv[1:], capture_output=True, text=True)
megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
print(json.dumps([time.perf_counter() - began, megabytes, run.stdout, run.stderr]))
"""


def infer(path: Path) -> Any:
    """The command's seconds, megabytes, output and messages."""
    command = [sys.executable, "-m", "vizextract", "infer", str(path), "--json"]
    return json.loads(subprocess.check_output([sys.executable, "-c", _MEASURE, *command]))


def thesis(pages: int, charts: int) -> bytes:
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
    document.save(file := io.BytesIO())
    return file.getvalue()


def long_documents(path: Path, pages: int) -> None:
    content = thesis(pages, 0)
    vizextract.extract(content, pages=[1])  # imports
    began = time.perf_counter()
    found = vizextract.extract(content).charts
    print(f"a page without a chart: {(time.perf_counter() - began) / pages * 1000:.1f} ms ({len(found)} charts found)")
    peaks = []
    for length in (max(pages // 10, CHARTS + 1), pages):
        path.write_bytes(thesis(length, CHARTS))
        seconds, megabytes, output, _ = infer(path)
        peaks.append(megabytes)
        print(f"{length} pages: {seconds:.1f} s, {megabytes:.0f} MB, {len(json.loads(output)['charts'])} charts")
    print(f"the longer needs {peaks[1] / peaks[0]:.2f} times the memory")


def refusals(path: Path) -> None:
    for name, (make, words) in {**BAD, "too many bytes": (bytes, "MB")}.items():
        with open(path, "wb") as file:
            file.write(make())
            file.truncate(file.tell() if name in BAD else MOST_BYTES + 1)
        seconds, megabytes, _, messages = infer(path)
        clear = len(messages.splitlines()) == 1 and words in messages
        print(f"{name}: {seconds:.2f} s, {megabytes:.0f} MB" + ("" if clear else f"; NOT ONE CLEAR LINE: {messages!r}"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        long_documents(Path(scratch, "thesis.pdf"), int(sys.argv[1]) if sys.argv[1:] else 300)
        refusals(Path(scratch, "file"))
