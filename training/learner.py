"""A network with everything that trains it, and its checkpoint."""

from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from training.inputs import as_input, recoloured
from training.losses import Batch
from training.muon import Muon
from training.networks import adopt
from training.tasks import Task
from training.team import Team
from vizextract.errors import VizExtractError

MUON_RATE, ADAM_RATE = 0.012, 0.004
AVERAGING = 0.015  # the share of each step in the running mean of the weights


def stored(path: Path) -> Any:
    """Weights or a checkpoint. Nothing in the file is run."""
    try:
        return torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # torch's errors share no narrower base
        raise VizExtractError(f"{path} is {'damaged' if path.exists() else 'missing'}") from error


def _optimisers(network: nn.Module) -> list[torch.optim.Optimizer]:
    """Muon for the hidden layers' kernels; Adam for the first layer, the heads and everything small."""
    hidden = {
        name: p
        for name, p in network.named_parameters()
        if p.ndim == 4 and p.shape[1] > 3 and "." in name.rpartition(".")[0]
    }
    rest = [p for name, p in network.named_parameters() if name not in hidden]
    adam = torch.optim.AdamW(rest, ADAM_RATE, (0.9, 0.98), weight_decay=0.0, fused=rest[0].is_cuda)
    return [Muon(hidden.values(), MUON_RATE), adam]


class Learner:
    """`average` is a running mean of the weights, which is what is validated and exported."""

    def __init__(
        self, task: Task, team: Team, weights: Path | None, precision: torch.dtype, compiled: bool = False
    ) -> None:
        self.task, self.device, self.precision = task, team.device, precision
        network = task.network()
        if weights:
            try:
                adopt(network, stored(weights))
            except (RuntimeError, TypeError, LookupError, AttributeError):
                raise VizExtractError(f"{weights} holds the weights of another network") from None
        self.network = network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.average = deepcopy(network).eval().requires_grad_(False)
        self._averaged, self._current = (
            [value for value in own.state_dict().values() if value.is_floating_point()]
            for own in (self.average, network)
        )
        self.optimisers = _optimisers(network)
        self.parts: list[Any] = [network, self.average, *self.optimisers]  # what a checkpoint keeps
        self._shared = team.shared(network)
        self._scaler = torch.amp.GradScaler(self.device.type, 1024.0, enabled=precision == torch.float16)
        self._judge = torch.compile(self._losses, dynamic=False) if compiled else self._losses

    def _losses(self, batch: Batch) -> dict[str, Tensor]:
        given = batch["input"]
        given = as_input(recoloured(given)) if given.dtype == torch.uint8 else given
        with torch.autocast(self.device.type, self.precision, enabled=self.precision != torch.float32):
            outputs = self._shared(given.contiguous(memory_format=torch.channels_last))
        return self.task.losses(tuple(output.float() for output in outputs), batch)

    def step(self, batch: Batch, pace: float) -> dict[str, Tensor]:
        """Learn from one batch, at `pace` times the full rates. Returns the losses, and their sum as `loss`.

        Nothing here reads a value back from the device, so the host can run ahead of it.
        """
        losses = self._judge({key: value.to(self.device, non_blocking=True) for key, value in batch.items()})
        total = torch.stack(list(losses.values())).sum()
        self._scaler.scale(total).backward()
        for optimiser in self.optimisers:
            self._scaler.unscale_(optimiser)
        nn.utils.clip_grad_norm_(self.network.parameters(), 5.0)
        for weight in self.network.parameters():  # an overflow spoils every gradient in the clipping
            weight.grad.nan_to_num_(0, 0, 0)
        for optimiser, rate in zip(self.optimisers, (MUON_RATE, ADAM_RATE), strict=True):
            optimiser.param_groups[0]["lr"] = rate * pace
            optimiser.step()
            optimiser.zero_grad()
        self._scaler.update()
        torch._foreach_lerp_(self._averaged, self._current, AVERAGING)
        return {name: loss.detach() for name, loss in ({"loss": total} | losses).items()}
