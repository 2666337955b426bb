"""python -m benchmarks.serving [UPLOADS [POINTS]]: the server in a burst of uploads, and the page on a large chart.

It needs Chromium on PATH, and Linux for the memory.
"""

import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from statistics import median

import httpx
import numpy as np
from playwright.sync_api import sync_playwright

from vizextract.model.result import Result
from vizextract.networks import Models
from vizextract.reading.scene.track import Track
from vizextract.reading.values.remeasure import remeasure

EXAMPLE = Path(__file__).parent.parent / "examples" / "growth.png"
FRAMES, EDITS = 60, 5

# Each frame moves the pointer or turns the wheel once. An edit is timed until its values are on the page.
_MEASURE = """async ([pixel, frames, edits]) => {
  const modules = await Promise.all(["camera", "editing", "state"].map((name) => import(`./${name}.js`)));
  const [{ toScreen }, { nudge }, { state }] = modules;
  const canvas = document.getElementById("handles"), corner = canvas.getBoundingClientRect(), [x, y] = toScreen(pixel);
  const at = (step) => ({ clientX: corner.x + x + step, clientY: corner.y + y, pointerId: 1 });
  const frame = () => new Promise(requestAnimationFrame);
  async function timed(times, act) {
    const taken = [];
    for (let step = 0; step < times; step++) {
      const began = performance.now();
      await act(step);
      await frame();
      taken.push(performance.now() - began);
    }
    return taken;
  }
  canvas.dispatchEvent(new PointerEvent("pointerdown", at(0)));
  const drag = await timed(frames, (step) => canvas.dispatchEvent(new PointerEvent("pointermove", at(step))));
  canvas.dispatchEvent(new PointerEvent("pointerup", at(frames)));
  await state.sheet.settled();
  const edit = await timed(edits, () => (nudge(1, 1), state.sheet.settled()));
  const zoom = await timed(frames, () => canvas.dispatchEvent(new WheelEvent("wheel", { ...at(0), deltaY: -5 })));
  return { "a frame of a drag": drag, "a frame of a zoom": zoom, "an edit, until its values show": edit };
}"""


@contextmanager
def served() -> Iterator[tuple[str, int]]:
    line = [sys.executable, "-m", "vizextract", "serve", "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.findall(r"http://\S+", process.stdout.readline() if process.stdout else "")[0], process.pid
        finally:
            process.terminate()


def megabytes(pid: int) -> float:
    """The resident memory of a process and its children."""
    with suppress(OSError, IndexError):
        children = " ".join(task.read_text() for task in Path(f"/proc/{pid}/task").glob("*/children")).split()
        own = int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024
        return own + sum(megabytes(int(child)) for child in children)
    return 0.0


def upload(address: str) -> tuple[Result, int]:
    """The result, and how often the client was told to wait for it."""
    waits, files = 0, {"file": (EXAMPLE.name, EXAMPLE.read_bytes())}
    while (answer := httpx.post(f"{address}api/read", files=files, timeout=600, trust_env=False)).status_code == 503:
        waits += 1
        time.sleep(float(answer.headers["Retry-After"]))
    return Result.from_json(answer.raise_for_status().text), waits


def burst(address: str, pid: int, uploads: int) -> Result:
    began, peak = time.perf_counter(), 0.0
    with ThreadPoolExecutor(uploads) as pool:
        futures = [pool.submit(upload, address) for _ in range(uploads)]
        while wait(futures, 0.05).not_done:
            peak = max(peak, megabytes(pid))
    results, waits = zip(*(future.result() for future in futures), strict=True)
    print(
        f"{uploads} uploads at once: all read in {time.perf_counter() - began:.1f} s, "
        f"{np.count_nonzero(waits)} after being told to wait; at most {peak:.0f} MB with the workers"
    )
    return results[0]  # type: ignore[no-any-return]


def crowded(result: Result, points: int) -> Result:
    """The example's chart with one series of so many markers."""
    [chart] = result.charts
    pixels = np.random.default_rng(0).uniform(chart.layout.area[:2], chart.layout.area[2:], (points, 2))
    series = remeasure(chart, Track("scatter", pixels, "#1f77b4", None), "y", Models())
    return result.only(replace(chart, series=(series,), pairs=()))


def editing(address: str, result: Result) -> None:
    pixels = result.charts[0].series[0].pixels
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.route("**/api/read", lambda route: route.fulfill(json=result.to_dict()))
        page.goto(address)
        page.set_input_files("#chooser", EXAMPLE)
        page.wait_for_selector("#table input")
        for name, times in page.evaluate(_MEASURE, [pixels[0].tolist(), FRAMES, EDITS]).items():
            print(f"{len(pixels):,} points, {name}: median {median(times):.0f} ms, slowest {max(times):.0f} ms")


def main(uploads: int = 20, points: int = 5000) -> None:
    with served() as (address, pid):
        editing(address, crowded(burst(address, pid, uploads), points))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
