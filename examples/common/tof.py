"""What the learners of ToF depth share: fresh samples of one set of transients, scores and pictures."""

from pathlib import Path
from typing import Any

import torch
from matplotlib.figure import Figure
from torch import Tensor

import echolux
from common import data
from common.data import Batch
from common.job import Job
from common.pictures import Panel, grid, spread

TEXTURE = {"albedo_scale": [0.3, 1.2], "patterns": ["plain", "noise", "stripes", "checks", "spots"]}
_TINY = {"extends": "kinect2", "lens": {"size": [32, 24], "fov_x_deg": 70}, "interval_s": 0.008}


def transients(job: Job, split: str, recipe: str = "tof-rooms") -> Path:
    return job.folder(recipe, split, transients=True, tiny={"camera": _TINY, "render": {"spp": 8, "max_bounces": 2}})


class Rooms:
    """A folder's views under a camera. Each sample has its own texture, motion and noise, and is made when needed."""

    def __init__(self, folder: Path, camera: echolux.Camera, augment: Any, fields: list[str]) -> None:
        self._set = echolux.TransientSet(folder, camera, augment, cache_mb=4096)
        self._fields = fields
        self.place = self._set.sample(0, fields=["lens", "emitter"])
        """What a decoder needs to know of the render."""

    def draw(self, size: int, fields: list[str] | None = None) -> Batch:
        indices = torch.randint(2**40, (size,)).tolist()
        return data.stack(self._set.sample(index, fields=fields or self._fields) for index in indices)

    def all(self, samples_per_view: int = 2) -> Batch:
        indices = range(samples_per_view * len(self._set))
        return data.stack(self._set.sample(index, fields=self._fields) for index in indices)


def scores(error_m: Tensor) -> dict[str, float]:
    """`unbiased_mm` is the median left once the bias is subtracted: what calibrating an offset would reach."""
    error_mm = 1000 * error_m
    return {
        "median_mm": float(error_mm.abs().median()),
        "mean_mm": float(error_mm.abs().mean()),
        "bias_mm": float(error_mm.median()),
        "unbiased_mm": float((error_mm - error_mm.median()).abs().median()),
    }


def error_maps(z_m: Tensor, found_m: dict[str, Tensor], limit_mm: float) -> Figure:
    """Each method's error beside the truth. Black is no answer, which a z of 0 stands for."""

    def row(index: int) -> list[Panel]:
        truth_m = z_m[index].where(z_m[index] > 0, torch.nan)
        errors_mm = {name: 1000 * (z[index] - truth_m).where(z[index] > 0, torch.nan) for name, z in found_m.items()}
        maps = [Panel(name, mm, (-limit_mm, limit_mm), "RdBu_r", "error, mm") for name, mm in errors_mm.items()]
        return [Panel("True depth", truth_m, (0, 6), unit="m"), *maps]

    return grid([row(index) for index in spread(len(z_m), 3)])
