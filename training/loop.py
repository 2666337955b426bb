"""The time-budgeted, resumable training loop."""

import platform
import time
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from training.learner import Learner, stored
from training.monitor import TRAIN, VALID, Row, show_progress, summary, validate, write_log
from training.pool import batches_on
from training.stream import Charts, Stream
from training.tasks import Task
from training.team import Team
from vizextract.errors import VizExtractError
from vizextract.export.files import atomically
from vizextract.geometry import Array

FORMAT = 2  # of a checkpoint
WARM_UP_STEPS = 40
COOLING = 0.6  # the last share of the budget, over which the rates fall to zero


@dataclass(frozen=True)
class Run:
    name: str
    task: Task
    charts: Charts
    folder: Path
    minutes: float  # the whole budget, over all resumptions
    slice_minutes: float  # stop this call after so long
    every: float  # seconds between checkpoints, each with its validation
    seed: int
    weights: Path | None  # to begin with
    rate: float  # as a share of the full learning rates
    precision: str
    workers: int
    batch: int  # of the task's batches in each step
    pool: int  # of those that are kept on the device to be used again
    compiled: bool
    validation: int  # batches
    recipe: dict[str, str]  # the options that a resumption must share

    @property
    def checkpoint(self) -> Path:
        return self.folder / f"{self.name}.checkpoint"


@dataclass
class Progress:
    step: int = 0
    samples: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0  # of the leading process, without its workers
    history: list[Row] = field(default_factory=list)


def _resume(run: Run, learner: Learner, team: Team) -> Progress:
    saved = team.agreed(stored(run.checkpoint) if team.leads and run.checkpoint.exists() else None)
    if saved is None:
        return Progress()
    advice = "choose another --out, or delete it"
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise VizExtractError(f"{run.checkpoint} is not a checkpoint of format {FORMAT}; {advice}")
    if changed := [option for option, value in run.recipe.items() if saved["recipe"].get(option) != value]:
        raise VizExtractError(f"{run.checkpoint} is from a run with another {' and '.join(changed)}; {advice}")
    for part, state in zip(learner.parts, saved["parts"], strict=True):
        part.load_state_dict(state)
    progress = Progress(**saved["progress"])
    team.say(f"{run.name} goes on from step {progress.step}, with {progress.seconds / 60:.1f} min spent")
    return progress


def _record(
    run: Run, learner: Learner, progress: Progress, recent: list[dict[str, Tensor]], held_out: list[dict[str, Array]]
) -> None:
    """Validate, and write the checkpoint and the log. `recent` holds the losses since the last time."""
    measured, tiles = validate(run.task, learner.average, held_out)
    row: Row = {"step": progress.step, "minutes": progress.seconds / 60}
    for name in recent[0] if recent else ():
        row[TRAIN + name] = torch.stack([losses[name] for losses in recent]).mean().item()
    progress.history.append(row | {VALID + name: value for name, value in measured.items()})
    if recent:
        state = {"format": FORMAT, "recipe": run.recipe, "progress": asdict(progress)}
        with atomically(run.checkpoint) as file:
            torch.save(state | {"parts": [part.state_dict() for part in learner.parts]}, file)
        write_log(run.folder / run.name, progress.history, tiles)
    print(summary(run.name, progress.history[-1]), flush=True)


def _learn(run: Run, learner: Learner, progress: Progress, team: Team) -> None:
    held_out = list(islice(Stream(run.task, run.charts, None), run.validation)) if team.leads else []
    if team.leads and not progress.step:
        _record(run, learner, progress, [], held_out)
    stream = Stream(run.task, run.charts, f"{run.name}/{run.seed}/{progress.step}/{team.rank}")
    budget, recorded, recent = run.minutes * 60, progress.seconds, []
    stop = min(budget, progress.seconds + run.slice_minutes * 60)
    began, cpu_began = time.monotonic() - progress.seconds, time.process_time() - progress.cpu_seconds
    for batch in batches_on(team.device, stream, run.workers, run.batch, run.pool):
        pace = min((progress.step + 1) / WARM_UP_STEPS, 1, (1 - progress.seconds / budget) / COOLING)
        losses = learner.step(batch, run.rate * pace)
        progress.step, progress.seconds = progress.step + 1, team.agreed(time.monotonic() - began)
        progress.samples += len(batch["input"]) * team.size
        progress.cpu_seconds = time.process_time() - cpu_began
        if team.leads:
            recent.append(losses)
            show_progress(progress.seconds, budget, progress.step, losses["loss"])
            if progress.seconds >= min(recorded + run.every, stop):
                _record(run, learner, progress, recent, held_out)
                recorded, recent = time.monotonic() - began, []
        if progress.seconds >= stop:
            return


def train(run: Run, team: Team) -> tuple[nn.Module, dict[str, Any]]:
    """Train until the budget or the slice is spent. Returns the averaged network and facts about the run."""
    torch.manual_seed(run.seed)
    learner = Learner(run.task, team, run.weights, team.precision(run.precision), run.compiled)
    progress = _resume(run, learner, team)
    if progress.seconds < run.minutes * 60:
        torch.set_flush_denormal(True)
        try:
            _learn(run, learner, progress, team)
        finally:
            torch.set_flush_denormal(False)  # it holds for the whole process
    cpu = f"{platform.machine()} CPU, {torch.get_num_threads()} thread(s)"
    last = progress.history[-1] if progress.history else {}
    return learner.average.cpu(), {
        "seed": run.seed,
        "steps": progress.step,
        "samples": progress.samples,
        "minutes": round(progress.seconds / 60, 1),
        "cpu_minutes": round(progress.cpu_seconds / 60, 1),
        "hardware": torch.cuda.get_device_name() if team.device.type == "cuda" else cpu,
        "processes": team.size,
        "precision": str(learner.precision).removeprefix("torch."),
        "validation": {key.removeprefix(VALID): round(last[key], 4) for key in last if key.startswith(VALID)},
    }
