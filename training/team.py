"""The processes that `torchrun` starts, or the only one. The first leads: it keeps the time and writes the files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from torch import distributed, nn

PRECISIONS = ("auto", "float32", "bfloat16", "float16")


@dataclass(frozen=True)
class Team:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def agreed(self, value: Any) -> Any:
        """The leader's `value`. Were each to read its own clock, one could stop while the rest wait for it."""
        values = [value]
        if self.size > 1:
            distributed.broadcast_object_list(values)
        return values[0]

    def shared(self, network: nn.Module) -> nn.Module:
        """The network with its gradients averaged over the team."""
        return nn.parallel.DistributedDataParallel(network) if self.size > 1 else network

    def precision(self, wanted: str) -> torch.dtype:
        """`auto` is half precision on a GPU, and float32 on a CPU, where that is mostly faster."""
        if wanted != "auto":
            return getattr(torch, wanted)  # type: ignore[no-any-return]
        if self.device.type != "cuda":
            return torch.float32
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16

    def say(self, line: str) -> None:
        if self.leads:
            print(line, flush=True)


def local_size() -> int:
    """How many of the team are on this machine."""
    return int(os.environ.get("LOCAL_WORLD_SIZE", 1))


@contextmanager
def joined() -> Iterator[Team]:
    gpu = torch.cuda.is_available()
    device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0))) if gpu else torch.device("cpu")
    if gpu:
        torch.cuda.set_device(device)
        torch.backends.cudnn.benchmark = True
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield Team(device)
        return
    distributed.init_process_group("nccl" if gpu else "gloo")
    try:
        yield Team(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
