"""The time-budgeted, resumable training loop."""

import platform
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader

from training.muon import Muon
from training.tasks import TASKS, Stream

MUON_RATE, ADAM_RATE = 0.012, 0.004
WARM_UP_STEPS = 40
COOLING = 0.6  # the last share of the budget, over which the rates fall to zero
SAVE_EVERY = 60  # seconds


@dataclass(frozen=True)
class Run:
    network: str
    minutes: float  # the whole budget, over all resumptions
    folder: Path
    seed: int = 0
    fonts: Path | None = None
    start: Path | None = None  # a models folder to take the first weights from
    slice_minutes: float = float("inf")  # stop this call after so long
    workers: int = 0

    @property
    def checkpoint(self) -> Path:
        return self.folder / f"{self.network}.checkpoint"


def _optimisers(network: nn.Module) -> list[torch.optim.Optimizer]:
    """Muon for the hidden layers' kernels; Adam for the first layer, the heads and everything small."""
    hidden = {
        name: p
        for name, p in network.named_parameters()
        if p.ndim == 4 and p.shape[1] > 3 and "." in name.rpartition(".")[0]
    }
    rest = [p for name, p in network.named_parameters() if name not in hidden]
    return [Muon(hidden.values(), MUON_RATE), torch.optim.AdamW(rest, ADAM_RATE, (0.9, 0.98), weight_decay=0.0)]


def _save(state: dict[str, Any], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(state, path.with_suffix(".partial"))
    path.with_suffix(".partial").replace(path)


def train(run: Run) -> tuple[nn.Module, dict[str, Any]]:
    """Train until the budget or the slice is spent. Returns the averaged network and facts about the run."""
    task, gpu = TASKS[run.network], torch.cuda.is_available()
    device = torch.device("cuda" if gpu else "cpu")
    torch.manual_seed(run.seed)
    torch.set_flush_denormal(True)
    network: nn.Module = task.network()
    if run.start:
        network.load_state_dict(torch.load(run.start / f"{run.network}.pt"))
    network = network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.985), use_buffers=True)
    optimisers = _optimisers(network)
    parts: list[Any] = [network, average, *optimisers]
    step, spent = 0, 0.0
    if run.checkpoint.exists():
        saved = torch.load(run.checkpoint, map_location=device)
        step, spent = saved["step"], saved["seconds"]
        for part, state in zip(parts, saved["parts"], strict=True):
            part.load_state_dict(state)

    budget = run.minutes * 60
    stop, began, saved_at = min(budget, spent + run.slice_minutes * 60), time.monotonic() - spent, spent
    totals: Counter[str] = Counter()
    stream = Stream(task, f"{run.network}/{run.seed}/{step}", run.fonts)
    batches = iter(DataLoader(stream, batch_size=None, num_workers=run.workers, pin_memory=gpu))
    while spent < stop:
        batch = {key: value.to(device, non_blocking=True) for key, value in next(batches).items()}
        pace = min((step + 1) / WARM_UP_STEPS, 1, (1 - spent / budget) / COOLING)
        with torch.autocast(device.type, torch.bfloat16, enabled=gpu):
            outputs = network(batch["input"].contiguous(memory_format=torch.channels_last))
        losses = task.losses(tuple(output.float() for output in outputs), batch)
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        for optimiser, rate in zip(optimisers, (MUON_RATE, ADAM_RATE), strict=True):
            optimiser.param_groups[0]["lr"] = rate * pace
            optimiser.step()
            optimiser.zero_grad()
        average.update_parameters(network)
        totals.update({"steps": 1, **{name: loss.item() for name, loss in losses.items()}})  # type: ignore[dict-item]
        step, spent = step + 1, time.monotonic() - began
        if spent - saved_at > SAVE_EVERY or spent >= stop:
            _save({"step": step, "seconds": spent, "parts": [part.state_dict() for part in parts]}, run.checkpoint)
            means = " ".join(f"{name} {totals[name] / totals['steps']:.3f}" for name in losses)
            print(f"{run.network} {spent / 60:.1f} min, step {step}: {means}", flush=True)
            totals, saved_at = Counter(), spent
    hardware = torch.cuda.get_device_name() if gpu else f"{platform.machine()} CPU, {torch.get_num_threads()} thread(s)"
    return average.module.cpu(), {
        "seed": run.seed,
        "steps": step,
        "minutes": round(spent / 60, 1),
        "hardware": hardware,
    }
