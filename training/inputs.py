"""Batches of (n, height, width, 3) RGB bytes on their way into a network, worked on where they lie."""

import torch
from torch import Tensor

from vizextract.geometry import Array


def as_input(images: Tensor) -> Tensor:
    """What `vizextract.networks.network_input` makes of each image."""
    return (255 - images.permute(0, 3, 1, 2).float()) / 128


def with_floats(batch: dict[str, Array]) -> dict[str, Array]:
    given = torch.as_tensor(batch["input"])
    return batch | {"input": as_input(given).numpy()} if given.dtype == torch.uint8 else batch


def recoloured(images: Tensor) -> Tensor:
    """Each image with its own order of channels, gamma, contrast, sharpness and noise, as floats from 0 to 255."""
    dice = torch.rand(12, len(images), 1, 1, 1, device=images.device)
    x = images.float() / 255
    x = torch.where(dice[0] < 0.15, x.roll(1, 3), torch.where(dice[0] < 0.3, x.roll(2, 3), x))
    x = torch.where(dice[1] < 0.15, x.flip(3), x)
    x = x.clamp(min=1e-4) ** torch.where(dice[2] < 0.5, 0.65 * 2.6 ** dice[3], 1)
    soft = (x + x.roll(1, 1) + x.roll(-1, 1) + x.roll(1, 2) + x.roll(-1, 2)) / 5
    x = (x + (x - soft) * torch.where(dice[4] < 0.35, dice[5] * 1.7 - 0.7, 0)).clamp(0, 1)
    darkest, lightest = (dice[6] < 0.2) * dice[7] * 0.3, 1 - (dice[8] < 0.15) * dice[9] * 0.1
    noise = torch.randn_like(x[..., :1]) * (dice[10] < 0.1) * dice[11] * 0.02
    return (darkest + x * (lightest - darkest) + noise).clamp(0, 1) * 255
