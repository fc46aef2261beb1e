"""What 81 views cost beside one, and whether each is as accurate."""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

import echolux

SCENE = Path(__file__).parent.parent / "scenes/bundled/living-room.yaml"
RIGS: dict[str, dict[str, Any]] = {
    "lytro-illum": {"baseline_m": 0.000271, "focus_m": "infinity"},
    "hci": {"baseline_m": 0.025, "focus_m": 4.25},
}
OUTER_STEP = 3


def camera(width: int, grid: list[int], rig: dict[str, Any]) -> dict[str, Any]:
    lens = {"size": [width, width * 3 // 4], "fov_x_deg": 56}
    return {"type": "light_field", "lens": lens, "views": rig | {"grid": grid}}


def render(scene: Path, settings: dict[str, Any], **options: Any) -> tuple[NDArray[Any], float, float, float]:
    """Each view's radiance, the radiance of white, the seconds that it took and the file's megabytes."""
    start = time.perf_counter()
    transient = echolux.render(scene, settings, **options)
    seconds = time.perf_counter() - start
    with tempfile.TemporaryDirectory() as folder:
        transient.save(path := Path(folder) / "views.h5")
        with h5py.File(path) as file:
            white = float(file["light_fields/0"].attrs["radiance_of_white"])
        views = echolux.Camera(settings).capture(transient, fields=["views"])["views"]
        return views * white, white, seconds, path.stat().st_size / 1e6


def error(view: NDArray[Any], reference: NDArray[Any], white: float) -> float:
    """The mean absolute difference, in 8-bit levels with a gamma of 2.2."""
    shown, wanted = (255 * np.minimum(radiance / white, 0.9) ** (1 / 2.2) for radiance in (view, reference))
    return float(np.abs(shown - wanted).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scene", type=Path, default=SCENE)
    parser.add_argument("--width", type=int, default=128)
    parser.add_argument("--reference-paths", type=int, default=256)
    options = parser.parse_args()
    render(options.scene, camera(16, [1, 1], RIGS["hci"]))  # so that starting up counts against neither
    print("| Rig | One view | 81 views | Ratio | Error of one | Of 81: centre, outer | File |\n" + "|---" * 7 + "|")
    for name, rig in RIGS.items():
        one, _, one_s, _ = render(options.scene, camera(options.width, [1, 1], rig))
        grid, _, grid_s, megabytes = render(options.scene, camera(options.width, [9, 9], rig), seed=1)
        # The reference's outer views are sampled in their own right, where the grid's borrow from other views.
        wide = camera(options.width, [1, 3], rig | {"baseline_m": OUTER_STEP * rig["baseline_m"]})
        reference, white, _, _ = render(options.scene, wide, seed=2, spp=options.reference_paths)
        pairs = [(one[0, 0], 1), (grid[4, 4], 1), (grid[4, 4 + OUTER_STEP], 2)]
        alone, centre, outer = (error(view, reference[0, column], white) for view, column in pairs)
        print(
            f"| {name} | {one_s:.2f} s | {grid_s:.2f} s | {grid_s / one_s:.1f} | {alone:.2f} |"
            f" {centre:.2f}, {outer:.2f} | {megabytes:.1f} MB |"
        )


if __name__ == "__main__":
    main()
