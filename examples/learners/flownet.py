"""FlowNet (Dosovitskiy et al.): optical flow, in its simple form and with a correlation layer."""

from typing import Any

import cv2
import numpy as np
import torch
from matplotlib.colors import hsv_to_rgb
from torch import Tensor, nn
from torch.nn import functional

import echolux
from common import data
from common.colour import photographs, recoloured
from common.data import Batch
from common.job import Job, Result
from common.networks import Decoder, Encoder, UNet, resized
from common.pictures import Panel, grid, spread

REACH = 2  # of the correlation, in steps of 4 pixels
CROP_PX, SHIFT_PX = 88, 2


def correlate(first: Tensor, second: Tensor) -> Tensor:
    """The cosine between each feature of `first` and those of `second` around its place."""
    first, second = functional.normalize(first.float()), functional.normalize(second.float())
    padded, width = functional.pad(second, [REACH] * 4), first.shape[3]
    # Whole rows are multiplied as matrices, which is faster than taking only the band that is wanted.
    rows = padded.unfold(2, first.shape[2], 1).permute(0, 2, 4, 1, 3)
    products = first.permute(0, 2, 3, 1)[:, None] @ rows  # (sample, down, row, column, padded column)
    band = torch.arange(width)[:, None] + torch.arange(2 * REACH + 1)
    near = products.gather(4, band.to(first.device).expand(*products.shape[:3], -1, -1))
    return near.movedim(4, 2).flatten(1, 2)


class FlowNetCorr(nn.Module):
    def __init__(self, widths: list[int]) -> None:
        super().__init__()
        self.describe = Encoder(3, widths[:2], stride=2)
        self.compare = Encoder((2 * REACH + 1) ** 2 + widths[1], widths[1:])
        self.decoder = Decoder(widths, 2)

    def forward(self, pairs: Tensor) -> Tensor:
        fine, coarse = self.describe(torch.cat([pairs[:, :3], pairs[:, 3:]]))
        first, second = coarse.chunk(2)
        cosines = correlate(first, second)
        compared = self.compare(torch.cat([10 * (cosines - cosines.mean(1, keepdim=True)), first], 1))
        return resized(self.decoder([fine[: len(pairs)], *compared]), pairs)


def read(job: Job, split: str) -> Batch:
    """Each room has one sequence, so its last frame is the only one with no next."""
    files = echolux.sets.list_files(job.folder("flownet", split))
    rooms = [data.load(file, ["rgb", "flow_px", "flow_valid"]) for file in files]
    return {
        "pair": torch.cat([photographs(torch.stack([room["rgb"][:-1], room["rgb"][1:]], 1)) for room in rooms]),
        "flow_px": torch.cat([room["flow_px"][:-1].movedim(-1, 1) for room in rooms]),
        "valid": torch.cat([room["flow_valid"][:-1] > 0 for room in rooms]),
    }


def augmented(train: Batch, size: int) -> Batch:
    """Crops that lie a little apart in the two frames, mirrored and transposed."""
    wide = data.crops(train, size, CROP_PX + 2 * SHIFT_PX, CROP_PX + 2 * SHIFT_PX)
    batch = {name: values[..., SHIFT_PX:-SHIFT_PX, SHIFT_PX:-SHIFT_PX].clone() for name, values in wide.items()}
    for index, corner in enumerate(torch.randint(2 * SHIFT_PX + 1, (size, 2))):
        x, y = corner.tolist()
        batch["pair"][index, 1] = wide["pair"][index, 1, :, y : y + CROP_PX, x : x + CROP_PX]
        batch["flow_px"][index] -= (corner - SHIFT_PX)[:, None, None]
    for component, axis in enumerate([-1, -2]):
        if torch.rand(()) < 0.5:
            batch = {name: values.flip(axis) for name, values in batch.items()}
            batch["flow_px"][:, component] *= -1
    if torch.rand(()) < 0.25:
        batch = {name: values.mT for name, values in batch.items()} | {"flow_px": batch["flow_px"].mT.flip(1)}
    return batch | {"pair": recoloured(batch["pair"], 0.15)}


def end_point_error(flow_px: Tensor, truth: Batch) -> Tensor:
    distances_px = ((flow_px - truth["flow_px"]).square().sum(1) + 1e-8).sqrt()
    return (distances_px * truth["valid"]).sum() / truth["valid"].sum()


def learn(job: Job, name: str, network: nn.Module, train: Batch, test: Batch) -> Tensor:
    def flow_px(batch: Batch) -> Tensor:
        pair = batch["pair"] - batch["pair"].mean((1, 3, 4), keepdim=True)
        return 2 * network(8 * pair.flatten(1, 2))

    def loss(batch: Batch) -> Tensor:
        return end_point_error(flow_px(batch), batch)

    job.fit(name, network, lambda: augmented(train, job.batch(8)), loss, steps=2500, learning_rate=4e-3, share=0.5)
    return job.predict(flow_px, test)


def dense_inverse_search(test: Batch) -> Tensor:
    """OpenCV's, with more smoothing than its presets have, which helps on bare walls."""
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    search.setFinestScale(0)
    search.setPatchSize(16)
    search.setVariationalRefinementAlpha(100)
    search.setVariationalRefinementIterations(50)
    greys = (255 * test["pair"].mean(2)).byte().numpy()
    return torch.from_numpy(np.stack([search.calc(first, second, None) for first, second in greys])).movedim(-1, 1)


def coloured(flow_px: Tensor, most_px: float) -> Any:
    """Hue for the direction, and saturation for the length."""
    hue = torch.atan2(flow_px[1], flow_px[0]) / (2 * torch.pi) % 1
    return hsv_to_rgb(torch.stack([hue, (flow_px.norm(dim=0) / most_px).clamp(max=1), torch.ones_like(hue)], -1))


def run(job: Job) -> Result:
    train, test = read(job, "train"), read(job, job.split)
    widths = [job.width(width) for width in (16, 32, 48, 64, 96)]
    flows = {
        "OpenCV DIS": dense_inverse_search(test),
        "FlowNetSimple": learn(job, "simple", UNet(6, 2, widths, stride=2), train, test),
        "FlowNetCorr": learn(job, "correlation", FlowNetCorr(widths), train, test),
    }
    errors = {name: float(end_point_error(flow, test)) for name, flow in ({"zero flow": 0} | flows).items()}
    rows = [
        [Panel("First frame", test["pair"][index, 0].movedim(0, -1))]
        + [Panel(name, coloured(flow[index], 8)) for name, flow in (flows | {"Truth": test["flow_px"]}).items()]
        for index in spread(data.count(test))
    ]
    table = {name: {"end_point_px": error} for name, error in errors.items()}
    return Result(errors["FlowNetCorr"], errors["zero flow"], "mean end-point error, in pixels", table, grid(rows))
