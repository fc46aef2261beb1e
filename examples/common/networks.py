"""Small network parts."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


def low_precision(like: Tensor) -> Any:
    """A context in which convolutions use bfloat16, on devices where that is faster."""
    kind = like.device.type
    is_faster = torch.cuda.is_bf16_supported(False) if kind == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast("cuda" if kind == "cuda" else "cpu", torch.bfloat16, enabled=is_faster)


def convolution(inputs: int, outputs: int, *, stride: int = 1, size: int = 3, norm: bool = True) -> nn.Module:
    layers = [nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=not norm)]
    if norm:
        layers.append(nn.BatchNorm2d(outputs))
    return nn.Sequential(*layers, nn.ReLU(inplace=True)).to(memory_format=torch.channels_last)


def level(inputs: int, outputs: int, *, stride: int = 2, norm: bool = True) -> nn.Module:
    """One step down an encoder."""
    return nn.Sequential(
        convolution(inputs, outputs, stride=stride, norm=norm), convolution(outputs, outputs, norm=norm)
    )


def channels_last(images: Tensor) -> Tensor:
    return images.contiguous(memory_format=torch.channels_last)


def resized(images: Tensor, like: Tensor) -> Tensor:
    """Interpolated to the height and width of `like`."""
    if images.shape[-2:] == like.shape[-2:]:
        return images
    return functional.interpolate(images, like.shape[-2:], mode="bilinear")


class Encoder(nn.ModuleList):
    """Features at each level, of these widths. The first level has `stride`, and each later one halves the size."""

    def __init__(self, inputs: int, widths: Sequence[int], *, stride: int = 1, norm: bool = True) -> None:
        first = level(inputs, widths[0], stride=stride, norm=norm)
        super().__init__([first, *(level(fine, coarse, norm=norm) for fine, coarse in pairwise(widths))])

    def forward(self, images: Tensor) -> list[Tensor]:
        features = [channels_last(images)]
        with low_precision(images):
            for step in self:
                features.append(step(features[-1]))
        return features[1:]


class Decoder(nn.Module):
    """From an encoder's features to float32 outputs, at the size of its first level. `head` is the last layer."""

    def __init__(self, widths: Sequence[int], outputs: int, *, norm: bool = True) -> None:
        super().__init__()
        self.narrow = nn.ModuleList(nn.Conv2d(coarse, fine, 1) for fine, coarse in pairwise(widths))
        self.merge = nn.ModuleList(convolution(fine, fine, norm=norm) for fine in widths[:-1])
        self.head = nn.Conv2d(widths[0], outputs, 1)

    def forward(self, features: Sequence[Tensor]) -> Tensor:
        merged = features[-1]
        with low_precision(merged):
            for index in reversed(range(len(self.merge))):
                skip = features[index]
                merged = self.merge[index](skip + functional.interpolate(self.narrow[index](merged), skip.shape[-2:]))
        return self.head(merged.float())


class UNet(nn.Module):
    """Images of any size to outputs of that size. With `stride` 2 it works at half size, for a quarter of the cost."""

    def __init__(self, inputs: int, outputs: int, widths: Sequence[int], *, stride: int = 1, norm: bool = True) -> None:
        super().__init__()
        self.encoder = Encoder(inputs, widths, stride=stride, norm=norm)
        self.decoder = Decoder(widths, outputs, norm=norm)

    def forward(self, images: Tensor) -> Tensor:
        return resized(self.decoder(self.encoder(images)), images)
