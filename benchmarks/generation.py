"""Measures `echolux generate`: its throughput, how busy it keeps the cores, and its memory against the scene count.

Usage: python benchmarks/generation.py [throughput ROOMS | memory ROOMS...]
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from command_cost import Cost, run_measured

PROGRAM = Path(__file__).resolve().parent.parent / "build/echolux"
THREADS = 2


def generate(folder: Path, rooms: int, **settings: Any) -> Cost:
    recipe = folder / "recipe.yaml"
    recipe.write_text(json.dumps({"seed": 1, "scenes": {"generator": "rooms", "count": rooms}} | settings))
    return run_measured(PROGRAM, "generate", recipe, "-o", folder / "set", "--threads", THREADS)


def throughput(folder: Path, rooms: int) -> None:
    """The first rooms of the flat-sized recipe."""
    settings = {"camera": "kinect2", "fields": ["default", "raw_direct_noisy"]}
    cost = generate(folder, rooms, **settings)
    print(f"{3600 * rooms / cost.wall_s:.0f} views an hour, at {cost.cpu_s / rooms:.1f} s of CPU each")
    print(f"cores {cost.cpu_s / cost.wall_s / THREADS:.0%} busy, peak memory {cost.peak_mb:.0f} MB")
    for name, pattern in [("transient", "transients/*/*.h5"), ("sample", "train/*.h5")]:
        print(f"{name}: {sum(path.stat().st_size for path in (folder / 'set').glob(pattern)) / rooms / 1e6:.1f} MB")
    # A finished run still generates, meshes and hashes every room, to see whether it has changed.
    again = generate(folder, rooms, **settings)
    print(
        f"generating a room: at most {1000 * again.wall_s / rooms:.0f} ms, {again.wall_s / cost.wall_s:.1%} of the run"
    )


def memory(folder: Path, rooms: int) -> None:
    """Tiny renders, in which a growth with the count would show the most."""
    camera = {"extends": "kinect2", "lens": {"size": [32, 24], "focal_px": 23, "center_px": [15.5, 11.5]}}
    cost = generate(folder, rooms, camera=camera, render={"spp": 1, "max_bounces": 2})
    print(f"{rooms} rooms: peak memory {cost.peak_mb:.0f} MB")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    for count in sys.argv[2:]:
        with tempfile.TemporaryDirectory() as scratch:
            {"throughput": throughput, "memory": memory}[sys.argv[1]](Path(scratch), int(count))
