"""DeepToF (Marco et al., 2017): take the multipath out of a 20 MHz camera's depth map, given that map alone.

One frequency cannot tell direct light from the rest, so the network has to judge from the shape of the room.
"""

import torch
from torch import Tensor, nn

import echolux
from common.data import Batch
from common.job import Job, Result
from common.networks import UNet
from common.tof import Rooms, error_maps, scores, transients

FIELDS = ["decoded_z_m", "z_m", "range_m"]
CAMERA, PHASOR = echolux.Camera("deeptof"), echolux.Camera("phasor")
REACH_M = 5  # the phasor camera wraps at 5.17 m of range


class DeepToF(nn.Module):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self.network = UNet(7, 1, [job.width(width) for width in (16, 32, 48, 64, 64)], stride=2)
        nn.init.zeros_(self.network.decoder.head.weight)
        nn.init.zeros_(self.network.decoder.head.bias)

    def forward(self, z_m: Tensor) -> Tensor:
        log_z = z_m.clamp_min(0.2).log()
        down, right = torch.gradient(log_z, dim=(1, 2))
        y, x = torch.meshgrid(*(torch.linspace(-1, 1, n, device=z_m.device) for n in z_m.shape[1:]), indexing="ij")
        bump = torch.nn.functional.avg_pool2d(log_z, 3, 1, 1, count_include_pad=False) - log_z
        features = [log_z - 1, (100 * down).asinh(), (100 * right).asinh(), (100 * bump).asinh()]
        features += [x.expand_as(z_m), y.expand_as(z_m), z_m / 2 - 1.5]
        return z_m * (1 - 0.05 * self.network(torch.stack(features, 1))[:, 0])


def run(job: Job) -> Result:
    train = Rooms(
        transients(job, "train"), CAMERA, {"texture": {"albedo_scale": [0.8, 1.2]}, "flip": {"horizontal": 0.5}}, FIELDS
    )
    model = DeepToF(job)

    def loss(batch: Batch) -> Tensor:
        error_m = model(batch["decoded_z_m"]) - batch["z_m"]
        return ((error_m.abs() / 0.1).log1p() * ((batch["z_m"] > 0) & (batch["range_m"] < 7))).mean()

    job.fit("deeptof", model, lambda: train.draw(job.batch(8)), loss, steps=4000, weight_decay=0.1)

    test, phasor = (Rooms(transients(job, job.split), camera, None, FIELDS).all(1) for camera in (CAMERA, PHASOR))
    found_m = {
        "phase shift": test["decoded_z_m"],
        "DeepToF": job.predict(lambda batch: model(batch["decoded_z_m"]), test),
        "phasor camera": phasor["decoded_z_m"],
    }
    shared = (test["range_m"] < REACH_M) & torch.stack([test["z_m"], *found_m.values()]).gt(0).all(0)
    table = {name: scores((z_m - test["z_m"])[shared]) for name, z_m in found_m.items()}
    errors = table["DeepToF"]["median_mm"], table["phase shift"]["median_mm"]
    return Result(*errors, "median absolute error of z, in mm", table, error_maps(test["z_m"], found_m, 400))
