"""Coding functions learned with the guidance of Fisher information (after Li et al., 2022), at three noise levels.

Fisher information rewards a code that changes fast with range, but cannot see that two ranges look alike, nor what
multipath does. So the loss adds the error of a soft look-up decoder. Each learned code is written as a camera file,
and is scored as the classical ones are: by the simulator's own sensor and look-up decoder, with no network.
"""

from typing import Any

import numpy as np
import torch
from matplotlib.figure import Figure
from torch import Tensor
from torch.nn import functional

import echolux
from common import data
from common.data import Batch
from common.job import Job, Result
from common.tof import transients
from echolux.torch import LearnableCamera

FREQUENCY_HZ, RANGE_M = 14989622.9, 10
LIMITS = {"bandwidth_hz": 5 * FREQUENCY_HZ, "peak_to_mean_limit": 6}
EXPOSURES_S = {"low": 2e-3, "medium": 1e-3, "high": 5e-4}  # of a whole frame, at each level of noise
LIGHTS = ["raw", "raw_direct"]  # with multipath, and without
LABELS = ["range_m", "emitter_shadow", "specular"]


def camera(noise: str, code: str, channels: int = 5, steps: dict[str, Any] | None = None) -> echolux.Camera:
    """All have the same mean power, peak power, bandwidth and exposure of a frame."""
    order = {"order": channels} if code == "hamiltonian" else {}
    changes = {"code": {"type": code} | order | LIMITS, "sensor": {"exposure_s": EXPOSURES_S[noise] / channels}}
    return echolux.Camera("sinusoid").changed(
        changes | (steps or {"phases": channels}) | {"decoder": {"type": "lookup"}}
    )


def classical(noise: str) -> dict[str, echolux.Camera]:
    two = {"frequencies_hz": [FREQUENCY_HZ, 4 * FREQUENCY_HZ], "phases_deg": [[0, 120, 240], [0, 90]]}
    return {
        "sinusoid": camera(noise, "sinusoid"),
        "square": camera(noise, "square"),
        "dual-frequency": camera(noise, "sinusoid", steps=two),
        "Hamiltonian": camera(noise, "hamiltonian"),
        "Hamiltonian, K = 4": camera(noise, "hamiltonian", 4),
    }


def is_scored(view: Batch) -> Tensor:
    return (view["range_m"] > 0) & (view["range_m"] < RANGE_M) & (view["emitter_shadow"] + view["specular"] == 0)


def pixels(job: Job, layer: LearnableCamera) -> Batch:
    """The responses of some pixels from each of some rooms."""
    views, kept = echolux.TransientSet(transients(job, "train"), layer.response_camera, cache_mb=0), []
    for index in range(min(len(views), round(200 * job.options.scenes))):
        view = data.stack([views.sample(index, fields=LIGHTS + LABELS)])
        by_pixel = {light: view[light].movedim(1, -1) for light in LIGHTS} | {"range_m": view["range_m"]}
        kept.append(data.pick({name: values[is_scored(view)] for name, values in by_pixel.items()}, 1000))
    return {name: torch.cat([part[name] for part in kept]) for name in kept[0]}


def moved(layer: LearnableCamera, response: Tensor, by_m: Tensor) -> Tensor:
    delay = layer.response_of(2 * by_m[None])
    waves = torch.complex(*response[1:].chunk(2)) * torch.complex(*delay[1:].chunk(2))
    return torch.cat([response[:1], waves.real, waves.imag])


def decoding_error_m(layer: LearnableCamera, response: Tensor, range_m: Tensor) -> Tensor:
    """The look-up decoder's expected error, when it picks a code word by how likely the noise makes it."""
    table_m = (torch.arange(400, device=range_m.device) + 0.5) * RANGE_M / 400
    ambient = functional.normalize(layer.demodulation.mean(1), dim=0)
    codes, raw = (
        values[:, 0].T - (ambient @ values[:, 0])[:, None] * ambient
        for values in (layer(layer.response_of(2 * table_m[None]), noise=False), layer(response))
    )
    sharpness = 2 * (raw.norm(dim=1) / layer.variance(response).mean(0)[0]).detach()
    chances = (raw * sharpness[:, None] @ functional.normalize(codes, dim=1).T).softmax(1)
    apart_m = (table_m - range_m[:, None]).abs()
    return (chances * apart_m.minimum(RANGE_M - apart_m)).sum(1).mean()


def learn(job: Job, noise: str, layer: LearnableCamera, train: Batch) -> echolux.Camera:
    def loss(batch: Batch) -> Tensor:
        # Each pixel goes to a random range, so that the code serves all 10 m and not only what rooms favour.
        range_m = RANGE_M * torch.rand_like(batch["range_m"])
        full, direct = (moved(layer, batch[light].T[:, None], range_m - batch["range_m"]) for light in LIGHTS)
        errors_m = decoding_error_m(layer, full, range_m), decoding_error_m(layer, direct, range_m)
        return errors_m[0].log() + errors_m[1].log() + 0.2 * layer.fisher_loss(direct)

    def draw() -> Batch:
        return data.pick(train, 256 * job.batch(2))

    job.fit(f"{noise} noise", layer, draw, loss, steps=2000, learning_rate=0.1, weight_decay=0, share=1 / 3)
    file = job.output / f"fisher-{noise}-noise.yaml"
    file.write_text(layer.camera().changed({"description": f"A code learned for {noise} noise."}).yaml)
    return echolux.Camera(file)


def errors_mm(rival: echolux.Camera, rooms: list[echolux.Transient]) -> tuple[float, float]:
    """The mean absolute error with multipath, and without."""
    fields, views = ["decoded_z_m", "z_m", "raw_direct_noisy", "lens", "emitter", *LABELS], []
    for index, room in enumerate(rooms):
        view = rival.capture(room, index=index, fields=fields)
        views.append(view | {"direct_z_m": rival.decode(view["raw_direct_noisy"], view["lens"], view["emitter"])})
    test = data.stack(views)
    full, direct = ((test[name] - test["z_m"])[is_scored(test)].abs().mean() for name in ("decoded_z_m", "direct_z_m"))
    return 1000 * float(full), 1000 * float(direct)


def plot(layers: dict[str, LearnableCamera], table: dict[str, dict[str, float]]) -> Figure:
    figure = Figure((10, 6), dpi=90, layout="constrained")
    top, bottom = figure.subfigures(2)
    light, gates, correlations = top.subplots(1, 3)
    layer, range_m = layers["medium"].cpu().requires_grad_(False), torch.linspace(0, RANGE_M, 400)
    light.stairs(layer.light, np.linspace(0, 1, len(layer.light) + 1), fill=True)
    light.set(title="Learned light f, medium noise", xlabel="time, periods", ylabel="power over its mean")
    gates.imshow(layer.demodulation.numpy(), "gray", aspect="auto", interpolation="nearest", extent=(0, 1, 4.5, -0.5))
    gates.set(title="Demodulations g; white is open", xlabel="time, periods", ylabel="channel")
    correlations.plot(range_m, layer(layer.response_of(2 * range_m[None]), noise=False)[:, 0].T)
    correlations.set(title="Their correlations, after the filter", xlabel="range, m", yticks=[])
    for axes, kind in zip(bottom.subplots(1, 2, sharey=True), ["", "direct_"], strict=True):
        for name, row in table.items():
            style = {"color": "black", "linewidth": 2.5} if name == "learned" else {}
            axes.plot(list(layers), [row[f"{kind}{noise}_mm"] for noise in layers], "o-", label=name, **style)
        axes.set(title="Direct light only" if kind else "With multipath", xlabel="noise", ylabel="mean error, mm")
    axes.legend(ncols=2, fontsize=9)
    axes.set_ylim(0)
    return figure


def run(job: Job) -> Result:
    layers = {noise: LearnableCamera(camera(noise, "sinusoid")) for noise in EXPOSURES_S}
    train = pixels(job, layers["low"])  # a response does not depend on the exposure
    rooms = [echolux.load(file) for file in sorted(transients(job, job.split).glob("*.h5"))]
    table: dict[str, dict[str, float]] = {}
    for noise, layer in layers.items():
        for name, rival in (classical(noise) | {"learned": learn(job, noise, layer, train)}).items():
            row = table.setdefault(name, {})
            row[f"{noise}_mm"], row[f"direct_{noise}_mm"] = errors_mm(rival, rooms)
    learned, sinusoid = (np.mean([table[name][f"{noise}_mm"] for noise in layers]) for name in ("learned", "sinusoid"))
    error = "mean absolute error of z over three noise levels, in mm"
    return Result(float(learned), float(sinusoid), error, table, plot(layers, table))
