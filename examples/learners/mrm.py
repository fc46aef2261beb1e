"""FLAT's multi-reflection module (Guo et al., 2018): learn to clean the raw frames, and leave depth to LF2.

A U-Net predicts a kernel for each pixel, and the loss is on the depth that the differentiable LF2 then finds. FLAT's
kernel is any 9x9 mix of a pixel's channels. Ours averages 3x3 pixels, against noise, and then turns each frequency's
phase, against multipath.
"""

import itertools
import math

import torch
from torch import Tensor, nn
from torch.nn import functional

import echolux
from common.data import Batch
from common.job import Job, Result
from common.networks import UNet
from common.tof import TEXTURE, Rooms, error_maps, scores, transients
from echolux.torch import LF2, Depth

KINECT = echolux.Camera("kinect2").changed({"lens": "none"})  # so it takes the small lens of the transients
FIELDS = ["raw", "raw_direct", "z_m", "drawn_framing"]


def quadrature(raw: Tensor) -> Tensor:
    """Each channel as it would read a quarter of a turn later, from the other two steps of its frequency."""
    steps = raw.unflatten(1, (3, 3))
    return ((steps.roll(-1, 2) - steps.roll(1, 2)) / math.sqrt(3)).flatten(1, 2)


def delayed(raw: Tensor, angles: Tensor) -> Tensor:
    return angles.cos() * raw + angles.sin() * quadrature(raw)


def wrapped(angles: Tensor) -> Tensor:
    return (angles + math.pi).remainder(math.tau) - math.pi


class MRM(nn.Module):
    def __init__(self, job: Job, place: echolux.Sample) -> None:
        super().__init__()
        self.lf2 = LF2(KINECT.changed({"decoder": {"bilateral_filter": False, "edge_filter": False}}), **place)
        self.register_buffer("wavenumbers", math.tau / 299792458 * torch.tensor(self.lf2.frequencies_hz)[:, None, None])
        self.network = UNet(13, 12, [job.width(width) for width in (32, 32, 48, 64, 64)], norm=False)
        nn.init.zeros_(self.network.decoder.head.weight)
        nn.init.zeros_(self.network.decoder.head.bias)
        nn.init.constant_(self.network.decoder.head.bias[4], 3)  # at first a pixel keeps mostly to itself

    def phases(self, raw: Tensor) -> Tensor:
        real, imaginary = self.lf2.phasors(raw)
        return torch.atan2(imaginary, real.where(real != 0, 1e-6))

    def features(self, raw: Tensor, framing: Tensor) -> Tensor:
        """Multipath lengthens the slow frequencies' paths most, and dims the fast ones. Each is scaled to about 1."""
        path_m = self.lf2(raw, framing).path_m[:, None].clamp(0.1, 20)
        leads_m = wrapped(self.phases(raw) - self.wavenumbers * path_m) / self.wavenumbers
        amplitudes = torch.hypot(*self.lf2.phasors(raw)) + 1
        brightness = amplitudes[:, 1:2].log()
        dimming = amplitudes[:, ::2].log() - brightness + 0.5
        slopes = torch.cat(torch.gradient(path_m.log(), dim=(2, 3)), 1)
        bump_m = functional.avg_pool2d(path_m, 3, 1, 1, count_include_pad=False) - path_m
        unrest = raw.unflatten(1, (3, 3)).sum(2) / amplitudes  # the steps sum to 0, but for noise and motion
        unbounded = [60 * leads_m[:, :1], 3 * leads_m[:, 1:2], 4 * dimming, 50 * slopes, 50 * bump_m, 10 * unrest]
        albedo = brightness + 2 * path_m.log() - 8
        return torch.cat([torch.cat(unbounded, 1).asinh(), brightness / 2 - 2, albedo, path_m / 3 - 2], 1)

    def forward(self, raw: Tensor, framing: Tensor) -> Tensor:
        """Cleaned raw frames. Saturated values stay as they are, for LF2 to refuse."""
        saturated = self.lf2.is_saturated(raw)
        levels = raw.where(~saturated, 0)
        weights, shifts = self.network(self.features(levels.detach(), framing)).contiguous().split([9, 3], 1)
        padded, (rows, columns) = functional.pad(levels, [1] * 4, "replicate"), raw.shape[2:]
        neighbours = (padded[..., y : y + rows, x : x + columns] for y, x in itertools.product(range(3), repeat=2))
        averaged = sum(map(torch.mul, weights.softmax(1).split(1, 1), neighbours))
        return raw.where(saturated, delayed(averaged, 0.2 * shifts.repeat_interleave(3, 1)))

    def loss(self, cleaned: Tensor, batch: Batch) -> Tensor:
        """The error of depth, which wrong wraps barely pull; and of each phase, which keeps the three in step."""
        error_m = self.lf2(cleaned, batch["drawn_framing"]).z_m - batch["z_m"]
        phase_error = wrapped(self.phases(cleaned) - self.phases(batch["raw_direct"]))
        cost = (error_m.abs() / 0.01).log1p() + (phase_error.abs() / 0.1).log1p().mean(1)
        return (cost * ((batch["z_m"] > 0) & (batch["z_m"] < 5))).mean()

    def decode(self, cleaned: Tensor, batch: Batch) -> Tensor:
        depth: Depth = self.lf2(cleaned, batch["drawn_framing"])
        return depth.z_m * depth.valid


def baselines(test: Batch, place: echolux.Sample) -> dict[str, Tensor]:
    """The models do without the edge filter, so LF2 is also shown without it: it then answers more pixels."""
    cameras = {"LF2": KINECT, "LF2, no edge filter": KINECT.changed({"decoder": {"edge_filter": False}})}
    return {
        name: torch.stack([torch.from_numpy(camera.decode(raw.numpy(), **place)) for raw in test["raw"]])
        for name, camera in cameras.items()
    }


def compare(test: Batch, found_m: dict[str, Tensor]) -> dict[str, dict[str, float]]:
    """Errors on the pixels that every method answers, and the share of those in LF2's range that each one answers."""
    in_range = (test["z_m"] > 0.5) & (test["z_m"] < 4.5)
    shared = in_range & torch.stack(list(found_m.values())).gt(0).all(0)
    return {
        name: scores((z_m - test["z_m"])[shared]) | {"valid": float((z_m > 0)[in_range].float().mean())}
        for name, z_m in found_m.items()
    }


def run(job: Job) -> Result:
    train = Rooms(transients(job, "train"), KINECT, {"texture": TEXTURE, "flip": {"horizontal": 0.5}}, FIELDS)
    model = MRM(job, train.place)

    def cleaned(batch: Batch) -> Tensor:
        return model(batch["raw"].float(), batch["drawn_framing"])

    job.fit("mrm", model, lambda: train.draw(job.batch(2)), lambda batch: model.loss(cleaned(batch), batch), steps=5000)

    test = Rooms(transients(job, job.split), KINECT, {"texture": TEXTURE}, FIELDS).all()
    found_m = baselines(test, train.place)
    found_m["MRM"] = job.predict(lambda batch: model.decode(cleaned(batch), batch), test)
    table = compare(test, found_m)
    errors = table["MRM"]["median_mm"], table["LF2"]["median_mm"]
    return Result(*errors, "median absolute error of z, in mm", table, error_maps(test["z_m"], found_m, 100))
