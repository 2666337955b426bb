"""The Muon optimiser, which gets further than Adam in the few steps that a CPU allows.

torch's own takes only matrices, and works in bfloat16, which most CPUs run slowly.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor


def _orthogonalised(updates: Tensor) -> Tensor:
    """Pushes the singular values of each of a stack of kernels towards 1 by Newton-Schulz steps."""
    x = updates.flatten(2)
    x = (x / (x.norm(dim=(1, 2), keepdim=True) + 1e-7)).to(torch.bfloat16 if x.is_cuda else x.dtype)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.view(updates.shape).to(updates.dtype)


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: Iterable[Tensor], lr: float, momentum: float = 0.9, decay: float = 0.02) -> None:
        super().__init__(weights, {"lr": lr, "momentum": momentum, "decay": decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            by_shape = defaultdict(list)  # kernels of one shape are worked on at once
            for weight in group["params"]:
                by_shape[weight.shape].append(weight)
            for weights in by_shape.values():
                gradients, state = torch.stack([weight.grad for weight in weights]), self.state[weights[0]]
                if "velocity" not in state:
                    state["velocity"] = torch.zeros_like(gradients)
                state["velocity"].lerp_(gradients, 1 - group["momentum"])
                updates = _orthogonalised(gradients.lerp(state["velocity"], group["momentum"]))
                torch._foreach_mul_(weights, 1 - group["lr"] * group["decay"])
                torch._foreach_sub_(weights, updates.unbind(), alpha=group["lr"])
