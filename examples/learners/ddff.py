"""Deep depth from focus, after Hazirbas et al.: disparity from ten refocused pictures of a lenslet camera."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from common import data
from common.data import Batch
from common.job import Job, Result
from common.light_fields import rooms
from common.networks import UNet, channels_last, convolution, low_precision
from common.pictures import Panel, grid, spread

AUGMENT = {
    "colour": {"hue_deg": [-180, 180], "saturation": [0.5, 1.5]},
    "jitter": {"exposure_scale": [0.6, 1.4]},
}
EPOCHS = 2  # of each training room, with other noise and colours
CROP_PX = 64


def read(job: Job, split: str, epochs: int = 1, augment: dict[str, Any] | None = None) -> tuple[Batch, Tensor]:
    """The stacks' square roots, which even out shot noise, as (slice, colour, row, column); and their disparities."""
    source, fields = rooms(job, split, augment), "focal_stack,focal_stack_disparity_px,disparity_px,valid"
    samples = data.stack(source.sample(index, fields=fields) for index in range(epochs * len(source)))
    samples["stack"] = samples.pop("focal_stack").movedim(-1, 2).clamp_(min=0).sqrt_()
    return samples, samples.pop("focal_stack_disparity_px")[0]


class FocusNet(nn.Module):
    """The same filters measure every slice. A U-Net compares the measures, and weighs the slices' disparities."""

    def __init__(self, job: Job, planes_px: Tensor) -> None:
        super().__init__()
        self.register_buffer("planes_px", torch.linspace(planes_px[0] + 0.3, planes_px[-1] - 0.1, 16)[:, None, None])
        self.measure = nn.Sequential(convolution(2, 8), convolution(8, 4, size=1))
        self.compare = UNet(4 * len(planes_px) + 3, 16, [job.width(width) for width in (32, 48, 64, 96)], stride=2)

    def forward(self, stack: Tensor) -> Tensor:
        stack = stack / stack.mean((1, 2, 3, 4), keepdim=True)
        grey = stack.mean(2)
        # What sets a slice apart is faint, and its size says little, so it is compressed.
        detail = grey - functional.avg_pool2d(grey, 3, 1, 1, count_include_pad=False)
        inputs = torch.stack([detail, grey - grey.mean(1, keepdim=True)], 2).flatten(0, 1)
        with low_precision(stack):
            measures = self.measure(channels_last(inputs / (inputs.abs() + 1e-3).sqrt()))
        features = torch.cat([measures.reshape(len(stack), -1, *grey.shape[-2:]), stack.mean(1) - 1], 1)
        return (self.compare(features).softmax(1) * self.planes_px).sum(1)


def sharpest_slice(stack: Tensor, planes_px: Tensor, step_px: int, window_px: int) -> Tensor:
    """The slice with the largest modified Laplacian (Nayar and Nakagawa) in a window."""
    grey = stack.mean(2)
    padded = functional.pad(grey, [step_px] * 4, "replicate")
    inner, far = slice(step_px, -step_px), 2 * step_px
    measure = (padded[..., inner, :-far] + padded[..., inner, far:] - 2 * grey).abs()
    measure += (padded[..., :-far, inner] + padded[..., far:, inner] - 2 * grey).abs()
    for size in (window_px, 1), (1, window_px):
        measure = functional.avg_pool2d(measure, size, 1, (size[0] // 2, size[1] // 2))
    return planes_px[measure.argmax(1)]


def mean_error(disparity_px: Tensor, truth: Batch, power: int = 1) -> Tensor:
    return ((disparity_px - truth["disparity_px"]).abs() ** power * truth["valid"]).sum() / truth["valid"].sum()


def turned(batch: Batch) -> Batch:
    """Mirrored and transposed at random: the grid of views has the same symmetries."""
    axes = [axis for axis in (-1, -2) if torch.rand(()) < 0.5]
    is_transposed = torch.rand(()) < 0.5
    return {name: (values.mT if is_transposed else values).flip(axes) for name, values in batch.items()}


def run(job: Job) -> Result:
    (train, planes_px), (test, _) = read(job, "train", EPOCHS, AUGMENT), read(job, job.split)
    network, side_px = FocusNet(job, planes_px), min(CROP_PX, *train["valid"].shape[1:])
    job.fit(
        "network",
        network,
        lambda: turned(data.crops(train, job.batch(8), side_px, side_px)),
        lambda batch: mean_error(network(batch["stack"]), batch),
        steps=2000,
        learning_rate=4e-3,
    )

    some = data.pick(train, job.batch(32))
    choices = [(step_px, window_px) for step_px in (1, 2, 3) for window_px in (15, 23, 31, 41, 55)]
    tuned = min(choices, key=lambda choice: float(mean_error(sharpest_slice(some["stack"], planes_px, *choice), some)))
    print(f"The baseline's Laplacian has a step of {tuned[0]} px and a window of {tuned[1]} px")
    found = {
        "sharpest slice": sharpest_slice(test["stack"], planes_px, *tuned),
        "network": job.predict(lambda batch: network(batch["stack"]), test),
    }
    table = {
        name: {"mean_px": float(mean_error(values, test)), "rms_px": float(mean_error(values, test, 2).sqrt())}
        for name, values in ({"one disparity for all": train["disparity_px"].median()} | found).items()
    }
    maps = found | {"truth": test["disparity_px"]}
    rows = [
        [
            Panel(name, test["stack"][index, end].movedim(0, -1).clamp(max=1))
            for name, end in [("Near focus", 0), ("Far focus", -1)]
        ]
        + [Panel(name.capitalize(), values[index], (-0.5, 1), "turbo", "px") for name, values in maps.items()]
        for index in spread(data.count(test))
    ]
    errors = table["network"]["mean_px"], table["sharpest slice"]["mean_px"]
    return Result(*errors, "mean absolute error of disparity, in pixels", table, grid(rows))
