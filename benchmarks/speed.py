"""python -m benchmarks.speed [FOLDER...]: CPU time and memory, through Python and through the command.

Without folders it times freshly generated charts.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from PIL import Image

import vizextract
from data_gen import generate
from vizextract.inputs.files import files_under

EXAMPLE = Path(__file__).parent.parent / "examples" / "growth.png"
GENERATED, REPEATS = 60, 3
# A fresh, small parent measures the command, since a child's peak memory starts from its parent's.
_MEASURE = """
import os, subprocess, sys, time
began = time.perf_counter()
usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)[2]
print(time.perf_counter() - began, usage.ru_maxrss / 1024)
"""


def cpu_seconds(path: str | Path) -> float:
    began = time.process_time()
    vizextract.extract(path)
    return time.process_time() - began


def command(*arguments: str | Path) -> str:
    line = [sys.executable, "-c", _MEASURE, sys.executable, "-m", "vizextract", *map(str, arguments)]
    runs = [map(float, subprocess.check_output(line).split()) for _ in range(REPEATS)]
    seconds, megabytes = (median(column) for column in zip(*runs, strict=True))
    return f"{seconds:.2f} s and {megabytes:.0f} MB"


def _special_cases() -> dict[str, Image.Image]:
    example, plain = Image.open(EXAMPLE), {"content": "chart", "style": "matplotlib", "x_scale": "linear"}
    return {
        "example": example,
        "thumbnail of 320 px": example.resize((320, 220)),
        "scan of 4,000 px": example.resize((4000, 2750)),
        "8 lines": Image.fromarray(generate(1, None, kind="line", series=8, **plain).image),
        "5,000 markers": Image.fromarray(generate(1, None, kind="scatter", series=1, points=5000, **plain).image),
    }


def main(folders: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(0 if folders else GENERATED):
            Image.fromarray(generate(seed, content="chart").image).save(Path(scratch, f"{seed}.png"))
        cpu_seconds(EXAMPLE)  # loads the networks
        for folder in folders or [scratch]:
            times = [cpu_seconds(path) for path in files_under(folder)]
            slow = quantiles(times, n=100, method="inclusive")[-1]
            print(f"{len(times)} charts: median {median(times):.2f} CPU s, 99th percentile {slow:.2f}")
        for name, image in _special_cases().items():
            image.save(path := Path(scratch, "case.png"))
            print(f"{name}: {cpu_seconds(path):.2f} CPU s once loaded; the command takes {command('infer', path)}")
    print(f"--help: {command('--help')}")


if __name__ == "__main__":
    main(sys.argv[1:])
