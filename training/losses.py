"""Losses that the networks share."""

import torch
from torch import Tensor
from torch.nn import functional as F

Batch = dict[str, Tensor]


def mask_loss(logits: Tensor, target: Tensor, weight: Tensor | None = None) -> Tensor:
    """Dice plus cross-entropy for each channel of (batch, channel, height, width) maps.

    A rare class would learn to stay silent, so Dice counts only where it occurs, and its cross-entropy is raised.
    """
    over = (0, 2, 3)
    chance = logits.sigmoid() if weight is None else logits.sigmoid() * weight
    entropy = F.binary_cross_entropy_with_logits(logits, target, weight, reduction="none").mean(over)
    miss = (chance - target).square().sum(over) / ((chance.square() + target.square()).sum(over) + 30)
    share = target.mean(over)
    return miss * (share > 0) + entropy * 0.5 / (share + 0.008)


def centre_loss(logits: Tensor, target: Tensor, weight: Tensor) -> Tensor:
    """CenterNet's focal loss. `target` is 1 in each centre's cell and falls away round it."""
    chance, centre = logits.sigmoid(), target == 1
    missed = -((1 - chance).square() * F.logsigmoid(logits))
    invented = -((1 - target).square().square() * chance.square() * F.logsigmoid(-logits))
    return (torch.where(centre, missed, invented) * weight).sum() / ((centre * weight).sum() + 20)


def weighted_mean(values: Tensor, weight: Tensor) -> Tensor:
    return (values * weight).sum() / (weight.sum() + 1)


def embedding_loss(embedding: Tensor, kind: Tensor, look: Tensor, figures: int) -> Tensor:
    """Within a figure and a kind of mark other than 0, pull marks of one look together and push others apart."""
    embedding = embedding.reshape(figures, -1, embedding.shape[-1])
    kind, look = kind.reshape(figures, -1, 1), look.reshape(figures, -1, 1)
    distance = ((embedding[:, None] - embedding[:, :, None]).square().sum(-1) + 1e-6).sqrt()
    rivals, alike = (kind == kind.mT) & (kind > 0), look == look.mT
    pull = weighted_mean(F.smooth_l1_loss(distance, torch.zeros_like(distance), reduction="none"), rivals & alike)
    return pull + weighted_mean(F.relu(2 - distance).square() / 2, rivals & ~alike)
