"""From linear radiance to what a colour camera would give."""

import torch
from torch import Tensor


def photographs(rgb: Tensor) -> Tensor:
    """(sample, ..., row, column, 3) to (sample, ..., 3, row, column) from 0 to 1, with one exposure for a sample."""
    usual = rgb.flatten(1).median(1).values.clamp(min=1e-6).view(-1, *[1] * (rgb.dim() - 1))
    return (0.2 * rgb / usual).clamp(0, 1).pow(1 / 2.2).movedim(-1, -3)


def recoloured(images: Tensor, strength: float) -> Tensor:
    """With another exposure and white balance for each sample, and a little noise."""
    shape = len(images), *[1] * (images.dim() - 4)
    gain = torch.exp(strength * (torch.randn(*shape, 1, 1, 1) + torch.randn(*shape, 3, 1, 1) / 2))
    return (images * gain + 0.02 * (torch.rand_like(images) - 0.5)).clamp(0, 1)
