"""FLAT's motion module (Guo et al., 2018): bring each raw channel to the middle of the frame, then apply MRM and LF2.

MOM is trained alone, and then refined end to end with MRM. FLAT's predicts a flow for each channel. Ours predicts one
velocity for the channels before the middle and one for those after it, and adds the motion along the ray.
"""

import torch
from matplotlib.figure import Figure
from torch import Tensor, nn
from torch.nn import functional

from common.data import Batch
from common.job import Job, Result
from common.networks import UNet, resized
from common.tof import TEXTURE, Rooms, error_maps, transients
from learners.mrm import FIELDS, KINECT, MRM, baselines, compare, delayed, quadrature

# The pixels are four times as wide as a Kinect's, so things need four times as long to cross them.
CAMERA = KINECT.changed({"interval_s": 0.008})
MOTION = {"camera_speed_m_s": [0, 0.5], "camera_turn_deg_s": [10, 60], "objects": [1, 3]}
MOTION |= {"object_speed_m_s": [0.5, 3], "object_turn_deg_s": [0, 180]}
MOVING = {"texture": TEXTURE, "motion": MOTION, "foreground": {"probability": 0.7}}
RADIAL_M = 0.02  # the unit of path for each step, chosen to matter about as much as a pixel


def solve(sums: Tensor) -> Tensor:
    """Each pixel's symmetric 3x3 system, given as xx, yy, zz, xy, yz, zx and the right side, by Cramer's rule."""
    diagonal, beside, pull = sums[:, :3] + 2e-3, sums[:, 3:6], sums[:, 6:]
    own = diagonal.roll(-1, 1) * diagonal.roll(1, 1) - beside.roll(-1, 1).square()
    mixed = beside.roll(-1, 1) * beside.roll(1, 1) - beside * diagonal.roll(1, 1)
    determinant = diagonal * own + beside * mixed + (beside * mixed).roll(1, 1)
    return (own * pull + mixed * pull.roll(-1, 1) + (mixed * pull).roll(1, 1)) / determinant


class MOM(nn.Module):
    def __init__(self, job: Job, mrm: MRM) -> None:
        super().__init__()
        self.is_saturated = mrm.lf2.is_saturated
        self.register_buffer("turns", RADIAL_M * mrm.wavenumbers.repeat_interleave(3, 0))
        self.register_buffer("steps", torch.arange(-4.0, 5)[:, None, None])
        self.network = UNet(19, 6, [job.width(width) for width in (24, 32, 48, 64, 64)], stride=2, norm=False)
        nn.init.zeros_(self.network.decoder.head.weight)
        nn.init.zeros_(self.network.decoder.head.bias)

    def features(self, raw: Tensor) -> Tensor:
        """A still pixel's three steps sum to 0. What is left is the velocity times a gradient, as in optical flow."""
        power = functional.avg_pool2d(raw.square().mean(1, keepdim=True) + 9, 3, 1, 1, count_include_pad=False)
        unrest = raw.unflatten(1, (3, 3)).sum(2) / power.sqrt()
        down, right = torch.gradient(raw[:, 0::3] - raw[:, 2::3], dim=(2, 3))
        outward = self.turns * quadrature(raw)
        slopes = torch.stack([right, down, outward[:, 2::3] - outward[:, 0::3]], 1) / power.sqrt()[:, None]
        pulls, stiffness = slopes * unrest[:, None], slopes.square().sum(2)
        sizes = torch.cat([stiffness, unrest.square(), power / 1e4], 1).add(1e-3).log() / 3
        # Lucas and Kanade's normal equations, in which no one pixel may weigh too much.
        sums = torch.cat([stiffness, (slopes * slopes.roll(-1, 1)).sum(2), pulls.sum(2)], 1)
        sums = sums / (0.1 + stiffness.sum(1, keepdim=True) + unrest.square().sum(1, keepdim=True))
        guesses = [resized(solve(functional.avg_pool2d(sums, side, ceil_mode=True)), raw) for side in (2, 6, 16)]
        return torch.cat([(8 * torch.cat(guesses, 1)).asinh(), 6 * sums[:, 6:], sizes], 1)

    def forward(self, raw: Tensor) -> tuple[Tensor, Tensor]:
        """The aligned frames, and where each channel was read: (sample, channel, [x, y, path], row, column)."""
        saturated = self.is_saturated(raw)
        levels, (rows, columns) = raw.where(~saturated, 0), raw.shape[2:]
        before, after = self.network(self.features(levels.detach())).contiguous()[:, None].chunk(2, 2)
        shifts = 0.25 * torch.cat([self.steps[:4, None] * before, self.steps[4:, None] * after], 1)
        y, x = torch.meshgrid(*(torch.linspace(-1, 1, n, device=raw.device) for n in (rows, columns)), indexing="ij")
        places = torch.stack([x + shifts[:, :, 0] * 2 / (columns - 1), y + shifts[:, :, 1] * 2 / (rows - 1)], -1)
        warped = functional.grid_sample(
            levels.flatten(0, 1)[:, None], places.flatten(0, 1), padding_mode="border", align_corners=True
        )
        return raw.where(saturated, delayed(warped.view_as(raw), -self.turns * shifts[:, :, 2])), shifts

    def loss(self, batch: Batch) -> Tensor:
        aligned, shifts = self(batch["raw"].float())
        still = batch["raw_aligned"].float()
        # The two share their noise, so pixel by pixel it would pay to move nothing.
        mismatch = functional.avg_pool2d((aligned - still) / (still.abs().mean(1, keepdim=True) + 10), 4)
        flow_error_px = (shifts[:, :, :2] + batch["channel_flow_px"].movedim(-1, 2)).abs()
        return (mismatch.abs() / 0.1).log1p().mean() + flow_error_px.mean()


def run(job: Job) -> Result:
    flipped = MOVING | {"flip": {"horizontal": 0.5}}
    train = Rooms(transients(job, "train"), CAMERA, flipped, FIELDS)
    alone, mrm = MRM(job, train.place), MRM(job, train.place)
    mrm.load_state_dict(alone.state_dict())
    mom, size = MOM(job, mrm), job.batch(2)

    def without_mom(batch: Batch) -> Tensor:
        return alone(batch["raw"].float(), batch["drawn_framing"])

    def with_mom(batch: Batch) -> Tensor:
        return mrm(mom(batch["raw"].float())[0], batch["drawn_framing"])

    motion_labels = ["raw", "raw_aligned", "channel_flow_px"]
    job.fit("mom", mom, lambda: train.draw(size, motion_labels), mom.loss, steps=3000, share=0.25)
    job.fit("mrm", alone, lambda: train.draw(size), lambda b: alone.loss(without_mom(b), b), steps=3000, share=0.3)
    both = nn.ModuleList([mom, mrm])
    job.fit("mom+mrm", both, lambda: train.draw(size), lambda b: mrm.loss(with_mom(b), b), steps=3000, share=0.45)

    def score(rooms: Rooms) -> tuple[dict[str, dict[str, float]], Figure]:
        test = rooms.all()
        found_m = baselines(test, train.place)
        found_m["MRM"] = job.predict(lambda batch: alone.decode(without_mom(batch), batch), test)
        found_m["MOM+MRM"] = job.predict(lambda batch: mrm.decode(with_mom(batch), batch), test)
        table = compare(test, found_m)
        near_edge = functional.max_pool2d(test["edge"].float(), 3, 1, 1) > 0
        edges = near_edge & (test["moving"] > 0) & (test["z_m"] > 0.5) & (test["z_m"] < 4.5)
        for name, z_m in found_m.items():
            table[name]["edges_valid"] = float((z_m > 0)[edges].float().mean())
            table[name]["edges_within_5cm"] = float(((z_m - test["z_m"]).abs() < 0.05)[edges].float().mean())
        return table, error_maps(test["z_m"], found_m, 100)

    fields = [*FIELDS, "moving", "edge"]
    table, picture = score(Rooms(transients(job, job.split), CAMERA, MOVING, fields))
    rendered, _ = score(Rooms(transients(job, "test", "tof-moving"), CAMERA, {"texture": TEXTURE}, fields))
    table |= {f"rendered: {name}": row for name, row in rendered.items()}
    errors = table["MOM+MRM"]["median_mm"], table["LF2"]["median_mm"]
    return Result(*errors, "median absolute error of z, in mm", table, picture)
