"""Draws overview.jpg, rooms.jpg and light-field.jpg, in about two core-minutes. It needs Matplotlib.

PYTHONPATH=build/python .venv/bin/python docs/images/redraw.py FOLDER_FOR_RENDERS
"""

import subprocess
import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import yaml
from numpy.typing import NDArray
from PIL import Image

import echolux

HERE = Path(__file__).resolve().parent
WORK = Path(sys.argv[1])
JPEG = {"quality": 88, "subsampling": 0}
KINDS = ["kitchen", "living_room", "bedroom", "office", "corridor", "corner", "hospital_room", "flying_objects"]
# A wide baseline makes the parallax plain to see.
ILLUM = {
    "extends": "lytro-illum",
    "lens": {"size": [320, 264], "fov_x_deg": 70},
    "views": {"baseline_m": 0.02, "focus_m": 2.8},
    "focal_stack": {"disparity_px": "scene"},
}


def run(*arguments: object) -> None:
    subprocess.run([HERE.parents[1] / "build/echolux", *map(str, arguments)], check=True)


def saved(name: str, settings: dict[str, Any]) -> Path:
    (WORK / name).write_text(yaml.safe_dump(settings))
    return WORK / name


def living_room(name: str, *options: object) -> Path:
    if not (WORK / name).exists():
        run("render", "living-room", *options, "-o", WORK / name)
    return WORK / name


def shown(rgb: NDArray[Any]) -> NDArray[Any]:
    return np.clip(0.25 * rgb / np.median(rgb), 0, 1) ** (1 / 2.2)


def overview(views: Path) -> None:
    transient = echolux.load(living_room("kinect.h5", "--camera", "kinect2", "--rgb"))
    frame = echolux.Camera("kinect2").capture(transient, fields=["default", "rgb"])
    error_m = np.where(frame["decoded_z_m"] > 0, frame["decoded_z_m"] - frame["z_m"], np.nan)
    flight = transient.histogram(bin_width_m=0.3, bins=27)[..., 26] ** 0.45
    field = echolux.Camera(ILLUM).capture(echolux.load(views), fields=["lenslet_raw", "focal_stack"])
    signed = plt.get_cmap("RdBu_r").with_extremes(bad="0.3")
    panels: list[tuple[str, NDArray[Any], dict[str, Any]]] = [
        ("A scene", shown(frame["rgb"]), {}),
        ("The emitter's light in flight, at 26 ns", flight, {"cmap": "inferno", "vmax": np.quantile(flight, 0.995)}),
        ("Kinect 2: one of nine raw channels", frame["raw"][6], {"cmap": signed, "vmin": -70, "vmax": 70}),
        ("Its decoder's error, ±8 cm", error_m, {"cmap": signed, "vmin": -0.08, "vmax": 0.08}),
        ("True depth", frame["z_m"], {}),
        ("Lytro: a detail of the raw image", field["lenslet_raw"][1040:1139, 3870:3990], {"cmap": "gray"}),
        ("Refocused on the table", shown(field["focal_stack"][2]), {}),
        ("Refocused on the wall", shown(field["focal_stack"][8]), {}),
    ]
    figure, grid = plt.subplots(2, 4, figsize=(14, 6.3), layout="constrained")
    for axes, (title, image, style) in zip(grid.flat, panels, strict=True):
        axes.imshow(image, **style)
        axes.set_title(title, fontsize=13)
        axes.set_axis_off()
    figure.savefig(HERE / "overview.jpg", dpi=100, bbox_inches="tight", pad_inches=0.08, pil_kwargs=JPEG)


def rooms() -> None:
    recipe = {
        "seed": 3,
        "scenes": [{"generator": "rooms", "count": 1, "kinds": kind, "name": kind} for kind in KINDS],
        "camera": {"extends": "deeptof", "lens": {"size": [256, 192], "fov_x_deg": 70}},
        "fields": ["rgb"],
        "render": {"impulse_response": False},
    }
    run("generate", saved("rooms.yaml", recipe), "-o", WORK / "rooms")
    pictures = [shown(echolux.Shards(WORK / f"rooms/train/{kind}-000000.h5").sample(0)["rgb"]) for kind in KINDS]
    sheet = np.vstack([np.hstack(pictures[:4]), np.hstack(pictures[4:])])
    Image.fromarray(np.round(255 * sheet).astype(np.uint8)).save(HERE / "rooms.jpg", **JPEG)


def light_field(views: Path, camera: Path) -> None:
    options = ["--camera", camera, "--fields", "default,decoded_disparity_px"]
    run("simulate", views, *options, "-o", WORK / "train.h5")
    run("preview", WORK / "train.h5", "-o", WORK / "train.png")
    Image.open(WORK / "train.png").convert("RGB").save(HERE / "light-field.jpg", quality=80)


def main() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    camera = saved("illum.yaml", ILLUM)
    views = living_room("views.h5", "--camera", camera)
    overview(views)
    rooms()
    light_field(views, camera)


if __name__ == "__main__":
    main()
