"""python -m benchmarks.speed [FOLDER...]: prints the tables of docs/speed.md. It needs the extra `benchmark`."""

import argparse
import compileall
import sys
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import goals, interfaces, samples
from benchmarks.measure import print_head, print_row
from benchmarks.samples import EXAMPLE
from vizextract import extract
from vizextract.inputs.files import files_under
from vizextract.networks import package_folder

GENERATED = 60  # charts, where no folder is given
TABLES = {"reading": interfaces.reading, "exports": interfaces.exporting, "evaluate": interfaces.evaluating}
PARTS = ("charts", "deplot", "start-up", "growth", *TABLES)


def _chosen(arguments: list[str]) -> tuple[list[str], list[str]]:
    """The folders and the parts."""
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("folders", nargs="*", metavar="FOLDER", help=f"of images; or {GENERATED} charts are generated")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--skip", nargs="+", choices=PARTS, default=(), metavar="PART")
    options = parser.parse_args(arguments)
    parts = [part for part in PARTS if part in options.only and part not in options.skip]
    for folder in options.folders:
        if not Path(folder).is_dir() or not any(files_under(folder)):
            parser.error(f"{folder} is no folder of images")
    if "deplot" in parts and not find_spec("transformers"):
        parser.error('DePlot needs the extra benchmark: pip install -e ".[benchmark]", or give --skip deplot')
    return options.folders, parts


def _print_goals(parts: list[str], folders: list[str], scratch: Path) -> None:
    if not folders and {"charts", "deplot"} & set(parts):
        folders = [str(samples.generated(scratch, GENERATED))]
    files = [file for folder in folders for file in files_under(folder)]
    measures = {
        "charts": goals.charts(files),
        "deplot": goals.deplot(files),
        "start-up": goals.start_up(),
        "growth": goals.growth(scratch),
    }
    if chosen := [measures[part] for part in parts if part in measures]:
        print_head(["Measure", "Result", "Goal", "Met"])
        for measure in chain(*chosen):
            print_row(measure.name, measure.result, measure.goal, "yes" if measure.met else "no")


def main(arguments: list[str]) -> None:
    folders, parts = _chosen(arguments)
    compileall.compile_dir(package_folder("vizextract"), quiet=1)  # as pip does when it installs
    extract(EXAMPLE)  # loads the networks
    with TemporaryDirectory() as scratch:
        _print_goals(parts, folders, Path(scratch))
        for part in parts:
            if part in TABLES:
                TABLES[part](Path(scratch))


if __name__ == "__main__":
    main(sys.argv[1:])
