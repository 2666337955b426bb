"""The Muon optimiser, which gets further than Adam in the few steps that a CPU allows.

torch's own takes only matrices, and works in bfloat16, which most CPUs run slowly.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor


def _orthogonalised(update: Tensor) -> Tensor:
    """Pushes the singular values towards 1 by Newton-Schulz steps."""
    x = update.flatten(1)
    x = x / (x.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.view(update.shape)


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: Iterable[Tensor], lr: float, momentum: float = 0.9, decay: float = 0.02) -> None:
        super().__init__(weights, {"lr": lr, "momentum": momentum, "decay": decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                velocity = self.state[weight].setdefault("velocity", torch.zeros_like(weight))
                velocity.lerp_(weight.grad, 1 - group["momentum"])
                update = _orthogonalised(weight.grad.lerp(velocity, group["momentum"]))
                weight.mul_(1 - group["lr"] * group["decay"]).sub_(update, alpha=group["lr"])
