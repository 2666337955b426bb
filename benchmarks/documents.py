"""python -m benchmarks.documents [PAGES]: what long documents cost, and how fast bad files are refused.

Memory is compared with that of a document of a tenth as many pages.
"""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.bad_files import BAD
from benchmarks.measure import Run, run, seconds_of, succeeded
from benchmarks.samples import PAGES, thesis
from vizextract import extract
from vizextract.inputs.documents import MOST_BYTES

CHARTS = 3  # in each document
CAP = 2 * 10**9  # bytes of address space


def _infer(path: Path) -> Run:
    return run("vizextract", "infer", path, "--json", most_bytes=CAP)


def long_documents(scratch: Path, pages: int) -> None:
    prose = thesis(scratch, pages, 0)
    extract(prose, pages=[1])  # imports
    print(f"a page without a chart: {seconds_of(lambda: extract(prose)) / pages * 1000:.1f} ms")
    peaks = []
    for length in (max(pages // 10, CHARTS + 1), pages):
        reading = succeeded(_infer(thesis(scratch, length, CHARTS)))
        peaks.append(reading.megabytes)
        print(f"{length} pages: {reading}, {len(json.loads(reading.output)['charts'])} charts")
    print(f"the longer needs {peaks[1] / peaks[0]:.2f} times the memory")


def _refusal(name: str, path: Path, words: str) -> None:
    refusal = _infer(path)
    clear = len(refusal.messages.splitlines()) == 1 and words in refusal.messages
    print(f"{name}: {refusal}" + ("" if clear else f"; NOT ONE CLEAR LINE: {refusal.messages!r}"))


def refusals(path: Path) -> None:
    for name, (make, words) in BAD.items():
        path.write_bytes(make())
        _refusal(name, path, words)
    with open(path, "wb") as file:
        file.truncate(MOST_BYTES + 1)
    _refusal("too many bytes", path, "MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        long_documents(Path(folder), int(sys.argv[1]) if sys.argv[1:] else PAGES)
        refusals(Path(folder, "file"))
