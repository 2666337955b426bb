"""python -m training NETWORK --minutes N: train one network and export it."""

import argparse
import hashlib
import math
import shlex
import sys
from pathlib import Path

import torch

from data_gen import settings
from training.export import SHIPPED, export, listed
from training.labelled import labelled_in
from training.learned import learned_task
from training.loop import Run, train
from training.marks import CROP
from training.stream import Charts
from training.tasks import TASKS, Task, sized
from training.team import PRECISIONS, Team, joined, local_size
from vizextract.batch.workers import cores
from vizextract.errors import VizExtractError
from vizextract.networks import GRAIN, LEARNED, MANIFEST

TUNING_RATE, TUNING_MIX = 0.3, 0.3  # the defaults of --rate and --mix in fine-tuning


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m training", description="Train one network and export it to ONNX.")
    add = parser.add_argument
    add("network", choices=[*TASKS, LEARNED])
    add("--minutes", type=float, required=True, help="the whole time budget")
    add("--slice", type=float, default=math.inf, help="stop after so many minutes; rerun to go on")
    add("--out", type=Path, default=Path("runs"), help="the models folder to write, with the checkpoint and the log")
    add("--start", type=Path, help="a models folder to begin with; in fine-tuning, by default the shipped one")
    add("--relations", type=Path, help=f"for {LEARNED}: a Python file of relation functions. It is run.")
    settings.add_options(parser)
    add("--charts", type=Path, help="a folder of your own labelled charts to fine-tune on")
    add("--mix", type=float, default=TUNING_MIX, help="the share of usual charts in fine-tuning")
    add("--rate", type=float, help=f"scales the learning rates (default: 1, and {TUNING_RATE} in fine-tuning)")
    add("--seed", type=int, default=0)
    add("--every", type=float, default=60, help="seconds between checkpoints, each with its validation")
    add("--validation", type=int, help="batches to validate on")
    add("--precision", choices=PRECISIONS, default="auto")
    add("--batch", type=int, default=1, help="multiplies the network's smallest batch")
    add("--crop", type=int, help=f"for marks: the side of a crop, a multiple of {GRAIN} pixels (default: {CROP})")
    add("--width", type=float, help="for marks and facets: multiplies the channels (default: as in --start, or 1)")
    add("--pool", type=int, default=0, help="how many of the smallest batches to keep on the device and use again")
    add("--compile", action="store_true", help="compile the network, which takes a minute or two and suits a GPU")
    add("--threads", type=int, help="torch's CPU threads (default: all)")
    add("--workers", type=int, default=max(cores() // local_size() - 2, 0), help="processes that draw charts")
    return parser


def _check(options: argparse.Namespace) -> None:
    for name in ("minutes", "slice", "rate", "every", "validation", "threads", "batch", "crop", "width"):
        if (value := getattr(options, name)) is not None and not value > 0:
            raise VizExtractError(f"--{name} must be above 0")
    if not 0 <= options.mix < 1 or min(options.workers, options.pool) < 0 or math.isinf(options.minutes):
        raise VizExtractError("--mix must be from 0 to under 1, --workers and --pool 0 or more, and --minutes finite")
    if (options.network == LEARNED) != bool(options.relations):
        raise VizExtractError(f"your own relations are trained by: {LEARNED} --relations FILE")
    if options.charts and (options.set or options.config):
        raise VizExtractError("choose --charts or the generator's settings, not both")
    if options.charts and options.network in (LEARNED, "relations"):
        raise VizExtractError(f"{options.network} learns from generated series, not from --charts")
    if options.network == "relations" and (options.set or options.config):
        raise VizExtractError("relations has series of its own, and takes no generator's settings")
    if options.crop and (options.network != "marks" or options.crop % GRAIN):
        raise VizExtractError(f"--crop is for marks, and must be a multiple of {GRAIN}")
    if options.width and options.network not in ("marks", "facets"):
        raise VizExtractError("--width is for marks and facets")
    if options.out.exists() and not options.out.is_dir():
        raise VizExtractError(f"{options.out} is not a folder")
    listed(options.out)
    if options.start and not (options.start / MANIFEST).exists():
        raise VizExtractError(f"the models folder is incomplete: {options.start / MANIFEST} is missing")


def _recipe(options: argparse.Namespace, charts: Charts, task: Task) -> dict[str, str]:
    code = options.relations.read_bytes() if options.relations else b""
    return {
        "--seed": str(options.seed),
        "--width": str(options.width),
        "--start": str(options.start and options.start.name),
        "--config or --set": repr(charts.settings.choices),
        "--charts": hashlib.sha256(repr([path.name for path in charts.files]).encode()).hexdigest(),
        "--relations": hashlib.sha256(code + repr(task.facts).encode()).hexdigest(),
    }


def _run(options: argparse.Namespace, team: Team) -> Run:
    _check(options)
    name, chosen = options.network, settings.from_options(options)
    tuning = name != LEARNED and (options.charts or chosen.choices)
    start = None if name == LEARNED else options.start or (SHIPPED if tuning else None)
    width = options.width or (listed(start, any_format=True).get(name, {}).get("width") if start else None)
    task = learned_task(options.relations, chosen, team.say) if name == LEARNED else sized(name, options.crop, width)
    files = labelled_in(options.charts, task.needs) if options.charts else ()
    charts = Charts(options.fonts, chosen, files, options.mix)
    return Run(
        name, task, charts, options.out, options.minutes, options.slice, options.every, options.seed,
        weights=start and start / f"{name}.pt",
        rate=options.rate or (TUNING_RATE if tuning else 1),
        precision=options.precision,
        workers=options.workers,
        batch=options.batch,
        pool=options.pool,
        compiled=options.compile,
        validation=options.validation or task.validation,
        recipe=_recipe(options, charts, task),
    )  # fmt: skip


def main(arguments: list[str]) -> None:
    parser = _parser()
    options = parser.parse_args(arguments)
    try:
        with joined() as team:
            run = _run(options, team)
            if options.threads:
                torch.set_num_threads(options.threads)
            network, facts = train(run, team)
        if team.leads:
            facts |= run.task.facts | {"command": f"python -m training {shlex.join(arguments)}"}
            export(run.name, run.task, network, run.folder, options.start or SHIPPED, facts)
            print(f"Use it with: vizextract infer CHART --models {shlex.quote(str(run.folder))}")
    except VizExtractError as error:  # that of a worker comes with its traceback
        parser.exit(2, f"training: {str(error).strip().rpartition('VizExtractError: ')[2]}\n")
    except KeyboardInterrupt:
        parser.exit(130, "\ntraining: stopped; the same command goes on from the last checkpoint\n")


if __name__ == "__main__":
    main(sys.argv[1:])
