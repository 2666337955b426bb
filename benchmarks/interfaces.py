"""The same work through Python, HTTP and the command."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx

from benchmarks import samples
from benchmarks.measure import command, median_seconds, print_head, print_row
from benchmarks.serving import served
from vizextract import Result, extract
from vizextract.export.files import WRITERS
from vizextract.inputs.files import files_under

Post = Callable[..., object]

COSTS = ("Python, CPU s", "HTTP, s", "Command, s", "Command, MB")
FORMATS = [suffix[1:] for suffix in WRITERS if suffix != ".jsonl"]  # which is written as .json is


@contextmanager
def _server() -> Iterator[Post]:
    """Gives a function that posts files to a route of a local `vizextract serve`, which has read one chart."""
    with served() as (address, _), httpx.Client(base_url=f"{address}api/", timeout=600, trust_env=False) as client:

        def post(route: str, **files: Path) -> None:
            parts = {key: (path.name, path.read_bytes()) for key, path in files.items()}
            client.post(route, files=parts).raise_for_status()

        post("read", file=samples.EXAMPLE)
        yield post


def _costs(python: Callable[[], object], http: Callable[[], object], *arguments: str | Path) -> list[str]:
    inside, over_http, whole = median_seconds(python), median_seconds(http, time.perf_counter), command(*arguments)
    return [f"{inside:.3f}", f"{over_http:.3f}", f"{whole.seconds:.2f}", f"{whole.megabytes:.0f}"]


def _reading(path: Path, post: Post) -> list[object]:
    files, results = list(map(Path, files_under(str(path)))) if path.is_dir() else [path], dict[Path, Result]()
    costs = _costs(
        lambda: results.update({file: extract(file) for file in files}),
        lambda: [post("read", file=file) for file in files],
        *("infer", path, "--json"),
    )
    charts = [chart for result in results.values() for chart in result.charts]
    return [len(charts), f"{sum(len(series.points) for chart in charts for series in chart.series):,}", *costs]


def reading(scratch: Path) -> None:
    print_head(["Reading", "Charts found", "Points found", *COSTS])
    with _server() as post:
        for name, make in samples.ALL.items():
            print_row(name, *_reading(make(scratch), post))


def exporting(scratch: Path) -> None:
    print_head(["Export", "Format", *COSTS])
    with _server() as post:
        for name, make in samples.SMALL_AND_LARGE.items():
            result = extract(image := make(scratch))
            (saved := scratch / "result.json").write_text(result.to_json())
            for form in FORMATS:
                output = scratch / f"export.{form}"
                python, http = partial(result.save, output), partial(post, f"export/{form}", result=saved, file=image)
                print_row(name, form, *_costs(python, http, "convert", saved, "-o", output))


def evaluating(scratch: Path) -> None:
    """Only the command does it. The results are saved ones, so that reading is not timed again."""
    folder, saved = samples.generated(scratch, samples.FILES), scratch / "results.jsonl"
    saved.write_text("\n".join(extract(file).to_json() for file in files_under(str(folder))))
    print_head(["Evaluating", "Command"])
    print_row(f"The saved results of {samples.FILES} files", command("evaluate", folder, "--results", saved))
