"""Losses that the networks share."""

import torch
from torch import Tensor
from torch.nn import functional as F

Batch = dict[str, Tensor]


def mask_loss(logits: Tensor, target: Tensor, weight: Tensor | None = None) -> Tensor:
    """Dice plus cross-entropy for each channel of (batch, channel, height, width) maps."""
    over = (0, 2, 3)
    chance = logits.sigmoid() if weight is None else logits.sigmoid() * weight
    entropy = F.binary_cross_entropy_with_logits(logits, target, weight, reduction="none").mean(over)
    miss = (chance - target).square().sum(over) / ((chance.square() + target.square()).sum(over) + 30)
    return miss + 4 * entropy


def centre_loss(logits: Tensor, target: Tensor, weight: Tensor) -> Tensor:
    """CenterNet's focal loss. `target` is 1 in each centre's cell and falls away round it."""
    chance, centre = logits.sigmoid(), target == 1
    missed = -((1 - chance).square() * F.logsigmoid(logits))
    invented = -((1 - target).square().square() * chance.square() * F.logsigmoid(-logits))
    return (torch.where(centre, missed, invented) * weight).sum() / ((centre * weight).sum() + 20)


def weighted_mean(values: Tensor, weight: Tensor) -> Tensor:
    return (values * weight).sum() / (weight.sum() + 1)
