"""ToF²Net (Joos, Vanderschueren and De Vleeschouwer): find the floor, then find the bed by its height above it.

One network segments the floor, and a plane through those points calibrates the camera. A second sees heights and
levelled normals, and segments the bed. A rectangle is then registered to the bed's points.
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from common import data
from common.data import Batch
from common.job import Job, Result
from common.networks import UNet
from common.pictures import Panel, grid, spread
from common.planes import fit_plane, levelled, normals, points_from, rectangle_iou, register_rectangle

FLOOR, BED = 2, 4  # NYU-40 classes
BED_SIZE_M = 2.17, 1.05
FLOOR_STEPS, BED_STEPS = 600, 1200


def read(job: Job, split: str) -> Batch:
    fields = ["raw", "decoded_z_m", "intrinsics", "nyu40_class", "floor_plane", "box_class", "camera_from_box"]
    scenes = data.load(job.folder("tof2net", split), fields)
    raw = scenes.pop("raw").float()
    amplitude = torch.hypot(raw[:, 0] - raw[:, 2], raw[:, 1] - raw[:, 3])
    scenes["intensity"] = amplitude.log1p()[:, None] - 5
    scenes["points_m"] = points_from(scenes["decoded_z_m"], scenes["intrinsics"])
    return scenes


def by_position(scenes: Batch) -> Tensor:
    return torch.cat([scenes["intensity"], scenes["points_m"], normals(scenes["points_m"])], 1)


def by_height(scenes: Batch, floors: Tensor) -> Tensor:
    points_m = levelled(scenes["points_m"], floors) * (scenes["points_m"][:, 2:] > 0)
    return torch.cat([scenes["intensity"], normals(points_m), 2 * points_m[:, 2:]], 1)


def segment(
    job: Job, stage: str, inputs: list[Tensor], rightward: list[int], truth: Tensor, steps: int
) -> list[Tensor]:
    """Trains on the first set of inputs, and gives the masks of every set. A mirror negates `rightward` channels."""
    network = UNet(inputs[0].shape[1], 1, [job.width(width) for width in (16, 32, 48, 64)], stride=2)

    def draw() -> Batch:
        batch = data.pick({"images": inputs[0], "truth": truth}, job.batch(8))
        if torch.rand(()) < 0.5:
            batch = {name: values.flip(-1) for name, values in batch.items()}
            batch["images"][:, rightward] *= -1
        return batch

    def loss(batch: Batch) -> Tensor:
        return functional.binary_cross_entropy_with_logits(network(batch["images"])[:, 0], batch["truth"].float())

    job.fit(stage, network, draw, loss, steps=steps, learning_rate=6e-3, share=steps / (FLOOR_STEPS + 2 * BED_STEPS))
    return [job.predict(lambda batch: network(batch["images"])[:, 0] > 0, {"images": images}) for images in inputs]


def find_floors(scenes: Batch, masks: Tensor, mounting: Tensor | None = None) -> Tensor:
    usable = masks & (scenes["decoded_z_m"] > 0)
    pairs = zip(scenes["points_m"], usable, strict=True)
    return torch.stack([fit_plane(points_m[:, mask].T, mounting) for points_m, mask in pairs])


def locate_bed(scenes: Batch, index: int, mask: Tensor, floor: Tensor) -> float:
    """Registers a rectangle to the mask's points. Gives its IoU, seen from above, with the nearest true bed."""
    points_m = scenes["points_m"][index][:, mask & (scenes["decoded_z_m"][index] > 0)].T
    beds = scenes["camera_from_box"][index][scenes["box_class"][index] == BED]
    if not len(points_m) or not len(beds):
        return 0
    corners_m = register_rectangle(points_m, floor, BED_SIZE_M)
    footprint = torch.tensor([[-1.0, -1, -1, 1], [1, -1, -1, 1], [1, -1, 1, 1], [-1, -1, 1, 1]])
    return max(rectangle_iou(corners_m, footprint @ bed[:3].T, scenes["floor_plane"][index]) for bed in beds)


def iou(found: Tensor, truth: Tensor) -> float:
    return float((found & truth).sum() / (found | truth).sum().clamp(min=1))


def run(job: Job) -> Result:
    train, test = read(job, "train"), read(job, job.split)
    true_floor, true_bed = test["nyu40_class"] == FLOOR, test["nyu40_class"] == BED
    mounting, known_beds = train["floor_plane"], train["nyu40_class"] == BED

    positions = [by_position(train), by_position(test)]
    train_floor, floor = segment(job, "floor", positions, [1, 4], train["nyu40_class"] == FLOOR, FLOOR_STEPS)
    planes = {
        "RANSAC, largest plane": find_floors(test, torch.ones_like(floor)),
        "RANSAC, known mounting": find_floors(test, torch.ones_like(floor), mounting),
        "ToF2Net": find_floors(test, floor, mounting),
        "the floor's true pixels": find_floors(test, true_floor, mounting),  # the error of the depth alone
    }
    heights = [by_height(train, find_floors(train, train_floor, mounting)), by_height(test, planes["ToF2Net"])]
    beds = {
        "one-step net": segment(job, "one-step bed", positions, [1, 4], known_beds, BED_STEPS)[1],
        "ToF2Net": segment(job, "bed", heights, [1], known_beds, BED_STEPS)[1],
    }

    table: dict[str, dict[str, float]] = {name: {} for name in [*planes, *beds]}
    for name, found in planes.items():
        angles_deg = (found[:, :3] * test["floor_plane"][:, :3]).sum(1).clamp(-1, 1).acos().rad2deg()
        table[name] |= {"floor_deg": float(angles_deg.mean()), "median_floor_deg": float(angles_deg.median())}
    table["ToF2Net"]["floor_iou"] = iou(floor, true_floor)
    for name, masks in beds.items():
        located = [locate_bed(test, index, mask, planes["ToF2Net"][index]) for index, mask in enumerate(masks)]
        table[name] |= {"bed_iou": iou(masks, true_bed), "rectangle_iou": float(np.mean(located))}

    rows = [
        [
            Panel("Intensity", test["intensity"][index, 0], colours="gray"),
            Panel("Height above the floor found", heights[1][index, -1] / 2, (0, 2), unit="m"),
            Panel("Bed, one-step net", 2 * beds["one-step net"][index], (0, 2)),
            Panel("Floor and bed, ToF²Net", torch.maximum(1 * floor[index], 2 * beds["ToF2Net"][index]), (0, 2)),
            Panel("Truth", true_floor[index] + 2 * true_bed[index], (0, 2)),
        ]
        for index in spread(len(floor))
    ]
    errors = table["ToF2Net"]["floor_deg"], table["RANSAC, known mounting"]["floor_deg"]
    return Result(*errors, "mean angle from the true floor, in degrees", table, grid(rows))
