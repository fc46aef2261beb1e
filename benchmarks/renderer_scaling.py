"""How a render's time and memory grow with ten times the triangles, pixels or samples, on rolling ground in a room."""

from pathlib import Path

import numpy as np
import yaml

from render_error import CACHE, render


def write_ground(path: Path, triangles: int) -> None:
    side = round(np.sqrt(triangles / 2)) + 1
    x, z = np.meshgrid(*[np.linspace(-2, 2, side)] * 2)
    vertices = np.stack([x, 0.2 + 0.15 * np.sin(4 * x) * np.cos(3 * z), z], -1).reshape(-1, 3)
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = np.concatenate([corner + np.array([0, 1, side]), corner + np.array([1, side + 1, side])])
    with path.open("w") as file:
        np.savetxt(file, vertices, "v %.5f %.5f %.5f")
        np.savetxt(file, faces + 1, "f %d %d %d")


def measure(triangles: int = 200_000, pixels: int = 217_088, options: str = "--spp 10") -> tuple[float, float]:
    ground = CACHE / f"ground-{triangles}.obj"
    if not ground.exists():
        write_ground(ground, triangles)
    size = [round(side * np.sqrt(pixels / 217_088).item()) for side in (512, 424)]
    scene = {
        "view": {"size": size, "fov_x_deg": 70, "position_m": [0.5, 1.5, 1.8], "look_at_m": [-0.5, 0.5, -2]},
        "objects": [{"mesh": ground.name}, {"box": {"center_m": [0, 1.25, 0], "size_m": [4, 2.5, 4]}}],
    }
    (CACHE / "ground.yaml").write_text(yaml.safe_dump(scene))
    return render(CACHE / "ground.yaml", options)[:2]


def main() -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    base_s, base_mb = measure()
    print(f"200,000 triangles, 512x424, 10 paths a pixel: {base_s:.2f} s, {base_mb:.0f} MB")
    grown = {
        "triangles": measure(triangles=2_000_000),
        "pixels": measure(pixels=2_170_880),
        "samples": measure(options="--spp 100"),
    }
    for name, (seconds, memory_mb) in grown.items():
        print(f"ten times the {name}: {seconds / base_s:.1f}x the time, {memory_mb / base_mb:.1f}x the memory")


if __name__ == "__main__":
    main()
