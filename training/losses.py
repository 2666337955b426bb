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


def bump_loss(logits: Tensor, target: Tensor, weight: Tensor) -> Tensor:
    """The quality focal loss for each channel of maps of Gaussian bumps, whose whole shape is to be learned."""
    entropy = F.binary_cross_entropy_with_logits(logits, target, reduction="none")
    miss = (logits.sigmoid() - target).square() * entropy * weight
    return miss.sum((0, 2, 3)) / ((target.square() * weight).sum((0, 2, 3)) + 20)


def class_loss(logits: Tensor, target: Tensor, weight: Tensor) -> Tensor:
    """The mean cross-entropy, with the classes along the last axis."""
    chosen = target[..., None] == torch.arange(logits.shape[-1], device=logits.device)
    return weighted_mean(-(logits.log_softmax(-1) * chosen).sum(-1), weight)


def embedding_loss(embedding: Tensor, kind: Tensor, look: Tensor, pairs: Tensor | float = 1.0) -> Tensor:
    """Within a figure and a kind of mark other than 0, pull marks of one look together and push others apart.

    `embedding` is (figures, marks, channels), and `pairs` weighs each two marks of a figure.
    """
    kind, look = kind[..., None], look[..., None]
    distance = ((embedding[:, None] - embedding[:, :, None]).square().sum(-1) + 1e-6).sqrt()
    rivals, alike = ((kind == kind.mT) & (kind > 0)) * pairs, look == look.mT
    pull = weighted_mean(F.smooth_l1_loss(distance, torch.zeros_like(distance), reduction="none"), rivals * alike)
    return pull + weighted_mean(F.relu(2 - distance).square() / 2, rivals * ~alike)
