"""python -m training NETWORK --minutes N: train one network and export it."""

import argparse
import os
import shlex
import sys
from pathlib import Path

import torch

from training.export import SHIPPED, export
from training.loop import Run, train
from training.tasks import TASKS


def main(arguments: list[str]) -> None:
    spare_cores = max((os.cpu_count() or 1) - 2, 0)
    parser = argparse.ArgumentParser("python -m training", description="Train one network and export it to ONNX.")
    parser.add_argument("network", choices=TASKS)
    parser.add_argument("--minutes", type=float, required=True, help="the whole time budget")
    parser.add_argument("--slice", type=float, default=float("inf"), help="stop after so many minutes; rerun to go on")
    parser.add_argument("--out", type=Path, default=Path("runs"), help="for the checkpoint and the exported files")
    parser.add_argument("--start", type=Path, help="a models folder whose weights to begin with")
    parser.add_argument("--fonts", type=Path, help="a folder of fonts to use beside matplotlib's")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, help="torch's CPU threads (default: all)")
    parser.add_argument("--workers", type=int, default=spare_cores, help="processes that draw charts")
    options = parser.parse_args(arguments)
    if options.start and not (options.start / f"{options.network}.pt").is_file():
        parser.error(f"{options.start} holds no {options.network}.pt")
    if options.fonts and not options.fonts.is_dir():
        parser.error(f"{options.fonts} is not a folder")
    if options.threads:
        torch.set_num_threads(options.threads)
    run = Run(
        options.network, options.minutes, options.out, options.seed, options.fonts, options.start, options.slice,
        options.workers,
    )  # fmt: skip
    network, facts = train(run)
    facts["command"] = f"python -m training {shlex.join(arguments)}"
    export(run.network, TASKS[run.network], network, run.folder, run.start or SHIPPED, facts)


if __name__ == "__main__":
    main(sys.argv[1:])
