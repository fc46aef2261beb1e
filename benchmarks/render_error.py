"""For the renderer's benchmarks: the scenes, timed renders, and range error against converged phasors."""

import hashlib
import os
import subprocess
from pathlib import Path

import numpy as np
import yaml
from numpy.typing import NDArray

from command_cost import run_measured

BUILD = Path(__file__).resolve().parents[1] / "build"
CACHE = BUILD / "benchmarks" / "cache"
FREQUENCIES_HZ = [16e6, 80e6, 120e6, 360e6, 1063e6]
MM_PER_RAD = 1e3 * 299_792_458 / (4 * np.pi * np.array(FREQUENCIES_HZ))
THREADS = 2
WIDTH, HEIGHT = 512, 424
ROWS, COLUMNS = np.divmod(np.random.default_rng(1).choice(WIDTH * HEIGHT, 2000, replace=False), WIDTH)
PATHS_PER_PIECE = 16384
REFERENCE_PIECES = {"staircase": 4, "cornell": 8, "glossy": 4}

Phasors = NDArray[np.complex128]  # [pixel, frequency]
Floats = NDArray[np.float64]


def write_scenes() -> dict[str, Path]:
    """The staircase, the Cornell box, and the staircase with every surface varnished."""
    data = Path(os.environ["ECHOLUX_DATA"]).resolve()
    staircase = yaml.safe_load((data / "staircase/diffuse.yaml").read_text())
    for item in staircase["objects"]:
        item["mesh"] = str(data / "staircase" / item["mesh"])
    varnish = {"type": "plastic", "roughness": 0.15}
    glossy = staircase | {"objects": [item | {"material": item["material"] | varnish} for item in staircase["objects"]]}
    box = {"mesh": str(data / "cornell-box/CornellBox-Original.obj"), "face_normals": True}
    cornell = {
        "view": {"size": [WIDTH, HEIGHT], "fov_x_deg": 50, "position_m": [0, 1, 2.9], "look_at_m": [0, 1, 0]},
        "emitter": {"cone_deg": 100},
        "objects": [box | {"material": {"type": "diffuse", "albedo": 0.7}}],
    }
    CACHE.mkdir(parents=True, exist_ok=True)
    paths = {}
    for name, scene in {"staircase": staircase, "cornell": cornell, "glossy": glossy}.items():
        paths[name] = CACHE / f"{name}.yaml"
        paths[name].write_text(yaml.safe_dump(scene))
    return paths


def render(scene: Path, options: str) -> tuple[float, float, Path]:
    output = CACHE / "transient.h5"
    cost = run_measured(BUILD / "echolux", "render", scene, "-o", output, "--threads", THREADS, *options.split())
    return cost.wall_s, cost.peak_mb, output


def pixel_phasors(*arguments: object) -> Phasors:
    command = [str(part) for part in (BUILD / "benchmarks/pixel_phasors", *arguments, *FREQUENCIES_HZ)]
    pixels = "".join(f"{x} {y}\n" for x, y in zip(COLUMNS, ROWS, strict=True))
    output = subprocess.run(command, input=pixels, text=True, stdout=subprocess.PIPE, check=True).stdout
    return np.loadtxt(output.splitlines()).view(np.complex128)


def reference_piece(scene: Path, piece: int) -> Phasors:
    """Unbiased paths with exact lengths. Delete the cache after changing the physics."""
    path = CACHE / f"{hashlib.sha256(scene.read_bytes()).hexdigest()[:16]}-{PATHS_PER_PIECE}-{piece}.npy"
    if not path.exists():
        np.save(path, pixel_phasors("exact", scene, PATHS_PER_PIECE, 1000 + piece))
    return np.asarray(np.load(path))


def reference(scene: Path) -> tuple[Phasors, Floats]:
    """The mean of independent pieces, and its own mean error in mm, from the difference between their halves."""
    pieces = np.array([reference_piece(scene, piece) for piece in range(REFERENCE_PIECES[scene.stem])])
    return pieces.mean(0), errors_mm(pieces[::2].mean(0), pieces[1::2].mean(0)).mean(0) / 2


def errors_mm(found: Phasors, expected: Phasors) -> Floats:
    """[pixel, frequency], for the pixels that see a surface."""
    frequencies = found.shape[1]
    seen = expected[:, 0] != 0
    return np.asarray(np.abs(np.angle(found[seen] / expected[seen, :frequencies])) * MM_PER_RAD[:frequencies])
