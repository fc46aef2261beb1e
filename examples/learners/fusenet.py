"""FuseNet (Hazirbas, Ma, Domokos and Cremers): RGB-D segmentation with an encoder for colour and one for depth.

The depth encoder's features are added to the colour encoder's at every level. The baselines have one encoder.
"""

import math

import torch
from matplotlib import colormaps
from torch import Tensor, nn
from torch.nn import functional

from common import data
from common.colour import photographs, recoloured
from common.data import Batch
from common.job import Job, Result
from common.networks import Decoder, Encoder, UNet, channels_last, low_precision
from common.pictures import Panel, grid, spread
from common.planes import normals, points_from

CLASSES = 41  # NYU-40, after 0 for none
FARTHEST_M = 8  # beyond it, a pixel is wrongly unwrapped


class FuseNet(nn.Module):
    def __init__(self, depth_channels: int, widths: list[int]) -> None:
        super().__init__()
        self.colour, self.depth = Encoder(3, widths), Encoder(depth_channels, widths)
        self.decoder = Decoder(widths, CLASSES)

    def forward(self, images: Tensor) -> Tensor:
        fused = [channels_last(images[:, :3])]
        with low_precision(images):
            for step, depth in zip(self.colour, self.depth(images[:, 3:]), strict=True):
                fused.append(step(fused[-1]) + depth)
        return self.decoder(fused[1:])


def hha(points_m: Tensor, normal: Tensor) -> Tensor:
    """Disparity, height and angle of one image, with gravity estimated as Gupta et al. (ECCV 2014) do."""
    seen = points_m[2] > 0
    known, up = normal[:, seen], torch.tensor([0.0, -1, 0])
    for limit_rad in [math.radians(45)] * 5 + [math.radians(15)] * 5:
        cosine = (up @ known).abs()
        walls, floors = known[:, cosine < math.sin(limit_rad)], known[:, cosine > math.cos(limit_rad)]
        axis = torch.linalg.eigh(walls @ walls.T - floors @ floors.T).eigenvectors[:, 0]
        up = axis * (axis @ up).sign()
    rise_m = torch.einsum("i,ihw->hw", up, points_m)
    angle_rad = torch.einsum("i,ihw->hw", up, normal).clamp(-1, 1).acos()
    # The very lowest points are wrongly unwrapped ones, so the floor is sought among those that face up.
    low_m = rise_m[(angle_rad < math.radians(20)) & (rise_m < -0.9)]
    height_m = rise_m - (low_m.quantile(0.2) if len(low_m) > 20 else -1.3)
    return torch.stack([3 / points_m[2].clamp(min=1) - 1, height_m - 1, angle_rad - 1.5]) * seen


def read(job: Job, split: str) -> Batch:
    scenes = data.load(job.folder("fusenet", split), ["rgb", "decoded_z_m", "intrinsics", "nyu40_class"])
    points_m = points_from(scenes["decoded_z_m"] * (scenes["decoded_z_m"] < FARTHEST_M), scenes["intrinsics"])
    normal = normals(points_m)
    return {
        "colour": photographs(scenes["rgb"]),
        "depth": torch.cat([normal, points_m[:, 1:2], points_m[:, 2:] / 2 - 1], 1) * (points_m[:, 2:] > 0),
        "hha": torch.stack([hha(*image) for image in zip(points_m, normal, strict=True)]),
        "truth": scenes["nyu40_class"],
    }


def segment(job: Job, name: str, network: nn.Module, fields: list[str], train: Batch, test: Batch) -> Tensor:
    shares = train["truth"].flatten().bincount(minlength=CLASSES) / train["truth"].numel()
    weights = (shares + 1e-3).rsqrt().to(job.device)  # so that small things count

    def draw() -> Batch:
        batch = data.crops(train, job.batch(8), 64, 64)
        if torch.rand(()) < 0.5:
            batch = {field: values.flip(-1) for field, values in batch.items()}
            batch["depth"][:, 0] *= -1
        return batch | {"colour": recoloured(batch["colour"], 0.15)}

    def logits(batch: Batch) -> Tensor:
        return network(torch.cat([4 * batch["colour"] - 2, *(batch[field] for field in fields)], 1))

    def loss(batch: Batch) -> Tensor:
        by_pixel = logits(batch).movedim(1, -1).flatten(0, 2)
        return functional.cross_entropy(by_pixel, batch["truth"].flatten().long(), weights, ignore_index=0)

    job.fit(name, network, draw, loss, steps=1500, learning_rate=6e-3, share=1 / 3)
    return job.predict(lambda batch: logits(batch).argmax(1), test)


def score(found: Tensor, truth: Tensor) -> dict[str, float]:
    """Over the classes that the truth has."""
    pairs = (truth.long() * CLASSES + found)[truth > 0]
    confusion = pairs.bincount(minlength=CLASSES**2).view(CLASSES, CLASSES)
    right, true, claimed = confusion.diag(), confusion.sum(1), confusion.sum(0)
    return {
        "mean_iou": float((right / (true + claimed - right))[true > 0].mean()),
        "class_accuracy": float((right / true)[true > 0].mean()),
        "pixel_accuracy": float(right.sum() / true.sum()),
    }


def run(job: Job) -> Result:
    train, test = read(job, "train"), read(job, job.split)
    widths = [job.width(width) for width in (16, 32, 48, 64, 96)]
    found = {
        "RGB": segment(job, "RGB", UNet(3, CLASSES, widths), [], train, test),
        "RGB + HHA": segment(job, "RGB-HHA", UNet(6, CLASSES, widths), ["hha"], train, test),
        "FuseNet": segment(job, "FuseNet", FuseNet(5, widths), ["depth"], train, test),
    }
    table = {name: score(classes, test["truth"]) for name, classes in found.items()}
    palette = torch.tensor([(0, 0, 0), *colormaps["tab20"].colors, *colormaps["tab20b"].colors])
    rows = [
        [
            Panel("Colour", test["colour"][index].movedim(0, -1)),
            Panel("HHA of the measured depth", (test["hha"][index].movedim(0, -1) / 3 + 0.5).clamp(0, 1)),
            *(
                Panel(name, palette[classes[index].long()])
                for name, classes in (found | {"Truth": test["truth"]}).items()
            ),
        ]
        for index in spread(data.count(test))
    ]
    best_baseline = max(table["RGB"]["mean_iou"], table["RGB + HHA"]["mean_iou"])
    return Result(1 - table["FuseNet"]["mean_iou"], 1 - best_baseline, "1 - mean IoU", table, grid(rows))
