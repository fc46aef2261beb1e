"""Fits the tmf8820 preset's free figures to half of the poses of a real capture, and scores it on the others.

    ECHOLUX_DATA=... .venv/bin/python benchmarks/tmf8820.py [--fit] [--plot docs/images/tmf8820.png]

Without --fit, the preset is scored as it stands. The exit status is 1 if it misses its targets.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
PROGRAM = Path(__file__).resolve().parent.parent / os.environ.get("ECHOLUX_BUILD", "build") / "echolux"
ALBEDO = 0.8  # of block and table alike; it was not measured
FIELD_DEG = 46
FINE_ZONES, FINE_BINS, FINE_BIN_S = 20, 250, 20e-12
PULSES = 4e6


def echolux(*arguments: object) -> None:
    subprocess.run([PROGRAM, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def render(poses: list[Any], mesh: Path, folder: Path) -> list[Path]:
    paths = []
    for index, pose in enumerate(np.array([pose["pose"] for pose in poses])):
        view = {"position_m": pose[:3, 3], "look_at_m": pose[:3, 3] + pose[:3, 2], "up": -pose[:3, 1]}
        scene = {
            "view": {"size": [80, 80], "fov_x_deg": FIELD_DEG} | {key: value.tolist() for key, value in view.items()},
            "emitter": {"cone_deg": 70},
            "render": {"max_bounces": 3, "bin_width_m": 0.01, "max_path_m": 4},
            "objects": [{"mesh": str(mesh), "face_normals": True, "material": {"type": "diffuse", "albedo": ALBEDO}}],
        }
        (folder / "scene.yaml").write_text(json.dumps(scene))
        paths.append(folder / f"{index:03}.h5")
        echolux("render", folder / "scene.yaml", "--spp", 4, "-o", paths[-1])
    return paths


def simulate(transients: list[Path], changes: dict[str, Any], field: str) -> Floats:
    folder = transients[0].parent
    (folder / "camera.yaml").write_text(json.dumps({"extends": "tmf8820"} | changes))
    echolux("simulate", *transients, "--camera", folder / "camera.yaml", "--fields", field, "-o", folder / "out.hdf5")
    with h5py.File(folder / "out.hdf5") as file:
        raw: Floats = file[field][:].astype(np.float64)
    return raw


def in_device_order(raw: Floats) -> Floats:
    """From [pose, bin, row, column] to [pose, zone, bin]. The device counts from the last column and the last row."""
    return raw[:, :, ::-1, ::-1].transpose(0, 3, 2, 1).reshape(len(raw), 9, -1)


def zone_shares(edges_px: list[float], center_px: float, focal_px: float) -> Floats:
    """How much of each of three zones each fine zone is, along one axis."""
    fine_edges = np.tan(np.radians(FIELD_DEG / 2)) * np.linspace(-1, 1, FINE_ZONES + 1)
    edges = (np.array(edges_px)[:, None] - center_px) / focal_px
    shares: Floats = np.diff(np.clip(fine_edges, edges[:-1], edges[1:])) / np.diff(edges, axis=0)
    return shares


def cosines(a: Floats, b: Floats) -> Floats:
    result: Floats = (a * b).sum(-1) / np.linalg.norm(a, axis=-1) / np.linalg.norm(b, axis=-1)
    return result


def minimise(cost: Callable[[Floats], float], start: list[float]) -> Floats:
    """A random local search over positive numbers."""
    random = np.random.default_rng(0)
    best, least = np.array(start), cost(np.array(start))
    for step in np.geomspace(0.3, 0.003, 2000):
        trial = best * np.exp(step * random.normal(size=len(best)) * (random.random(len(best)) < 0.3))
        if (value := cost(trial)) < least:
            best, least = trial, value
    return best


def fit(transients: list[Path], poses: list[Any]) -> dict[str, Any]:
    """The pulse is the device's reference histogram, but for its time axis and the decay of its tail."""
    real = np.array([pose["hists"] for pose in poses], float)
    reference = np.mean([pose["reference_hist"] for pose in poses], axis=0)
    shape = reference[reference.argmax() - 3 :][:36] / reference.max()
    fine = {"bins": FINE_BINS, "bin_width_s": FINE_BIN_S, "zero_bin": 0, "pulse": [1], "pulse_step_s": 1e-13}
    ideal = {"code": fine | {"pile_up": False}, "emitter": {"power_w_sr": 1}, "optics": "none"}
    grid = {"lens": {"size": [FINE_ZONES] * 2, "fov_x_deg": FIELD_DEG}, "zones": "none"}
    photons = simulate(transients, ideal | grid | {"sensor": {"dark_current_e_s": 0}}, "raw_clean").astype(np.float32)

    def tapered(tail_steps: float) -> Floats:
        pulse: Floats = shape * np.exp(-np.maximum(np.arange(len(shape)) - 3, 0) / tail_steps)
        return pulse

    def cost(figures: Floats) -> float:
        bin_width_s, zero_bin, pulse_step_s, tail_steps, scattering, power_w_sr, background = figures[:7]
        focal_px, center_x_px, center_y_px = figures[7:]
        columns = zone_shares([-0.5, 4 / 7, 10 / 7, 2.5], center_x_px, focal_px)
        rows = zone_shares([-0.5, 0.5, 1.5, 2.5], center_y_px, focal_px)
        zones = photons.reshape(-1, FINE_ZONES**2) @ np.kron(rows, columns).T.astype(np.float32)
        scattering = min(scattering, 1)
        arrived = np.concatenate([[0], np.cumsum(tapered(tail_steps))]) / tapered(tail_steps).sum()
        edges_s = (np.arange(129) - 0.5 - zero_bin) * bin_width_s - np.arange(FINE_BINS)[:, None] * FINE_BIN_S
        shares = np.diff(np.interp(edges_s / pulse_step_s + 3.5, np.arange(len(arrived)), arrived))
        light = power_w_sr * in_device_order(zones.reshape(len(real), -1, 3, 3).astype(float)) @ shares
        rate = (light + scattering * (light.mean(1, keepdims=True) - light) + background) / PULSES
        counts = PULSES * -np.expm1(-rate) * np.exp(rate - rate.cumsum(-1))
        brightness = np.log(counts.sum(-1) / real.sum(-1)).mean() ** 2
        floor = np.log(counts[..., :10].mean() / real[..., :10].mean()) ** 2
        return float(
            np.mean(2 - cosines(counts, real) - cosines(np.sqrt(counts), np.sqrt(real))) + brightness + 0.01 * floor
        )

    start = [90e-12, 13, 80e-12, 10, 0.1, float(real.sum() / photons.sum()) * FINE_ZONES**2 / 9, 100, 5, 1, 1]
    figures = [float(f"{figure:.4g}") for figure in minimise(cost, start)]
    bin_width_s, zero_bin, pulse_step_s, tail_steps, scattering, power_w_sr, background = figures[:7]
    pulse = [float(f"{value:.3g}") for value in tapered(tail_steps)]
    return {
        "code": {"bin_width_s": bin_width_s, "zero_bin": zero_bin, "pulse_step_s": pulse_step_s, "pulse": pulse},
        "lens": {"size": [3, 3], "focal_px": figures[7], "center_px": figures[8:]},
        "optics": {"scattering": scattering},
        "emitter": {"power_w_sr": power_w_sr},
        "sensor": {"dark_current_e_s": round(background / (PULSES * bin_width_s), -3)},
    }


def plot(real: Floats, simulated: Floats, path: Path) -> None:
    import matplotlib.pyplot as plt

    similarity = cosines(real, simulated)
    figure, panels = plt.subplots(2, 3, figsize=(11, 5.5), sharex=True, sharey=True, layout="constrained")
    for panel, percentile in zip(panels.flat, (95, 75, 50, 25, 10, 1), strict=True):
        zone = similarity.argsort()[len(similarity) * percentile // 100]
        panel.semilogy(real[zone], "k", label="real")
        panel.semilogy(simulated[zone], "C1", label="simulated")
        panel.set(title=f"percentile {percentile}: cosine {similarity[zone]:.3f}", xlim=(5, 80))
    panels[0, 0].legend()
    figure.supxlabel("bin")
    figure.supylabel("counts")
    figure.savefig(path, dpi=80)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    data = Path(os.environ["ECHOLUX_DATA"]).resolve() / "tmf8820"
    poses = json.loads((data / "tall_block.json").read_text())
    training, held_out = poses[::2], poses[1::2]
    with tempfile.TemporaryDirectory() as folder:
        changes = fit(render(training, data / "tall_block.stl", Path(folder)), training) if options.fit else {}
        simulated = simulate(render(held_out, data / "tall_block.stl", Path(folder)), changes, "raw")
    simulated = in_device_order(simulated).reshape(-1, 128)
    real = np.array([pose["hists"] for pose in held_out], float).reshape(-1, 128)
    near = np.mean(abs(simulated.argmax(-1) - real.argmax(-1)) <= 1)
    similarity = np.median(cosines(simulated, real))
    if changes:
        print(json.dumps(changes))
    print(f"{len(real)} held-out zones: peak within one bin in {near:.1%}; median cosine similarity {similarity:.3f}")
    if options.plot:
        plot(real, simulated, options.plot)
    return int(near < 0.9 or similarity < 0.95)


if __name__ == "__main__":
    sys.exit(main())
