"""Times the lenslet round trip beside NumPy and OpenCV, in one run, and checks that the two agree.

.venv/bin/python benchmarks/lenslet.py [PRESET...] [--size WIDTH HEIGHT]
"""

import argparse
import statistics
import subprocess
import tempfile
import timeit
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import yaml

from lenslet_peer import Floats, Peer

ROOT = Path(__file__).resolve().parent.parent


def textured_plane(width: int, height: int, disparity_px: float = 0.2) -> Floats:
    """9x9 views of coloured blotches."""
    blotches = np.random.default_rng(0).random((height // 6 + 4, width // 6 + 4, 3), np.float32)
    views = np.empty((9, 9, height, width, 3), np.float32)
    for row, column in np.ndindex(9, 9):
        warp = np.array([[1, 0, 6 + disparity_px * (column - 4)], [0, 1, 6 + disparity_px * (row - 4)]]) / 6
        views[row, column] = cv2.warpAffine(
            blotches, warp, (width, height), flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        )
    return (0.15 + 0.6 * views).clip(0, 1)


def rms(values: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(values, dtype=np.float64))))


def require_agreement(peer: Peer, views: Floats, folder: Path) -> None:
    clean = np.fromfile(folder / "clean", np.float32).reshape(peer.gain.shape)
    raw = np.fromfile(folder / "raw", np.int16).reshape(peer.gain.shape)
    decoded = np.fromfile(folder / "decoded", np.float32).reshape(views.shape)
    their_clean = peer.signal_dn(views) + peer.black_dn
    forward = rms(their_clean - clean) / peer.white_dn
    noise = rms(peer.expose(views) - their_clean) / rms(raw - clean)
    back = rms((peer.decode(raw) - decoded)[:, :, 2:-2, 2:-2])
    print(f"  rms differences: {forward:.4f} of white before noise, {back:.4f} decoded; ratio of noise {noise:.3f}")
    if forward > 0.005 or back > 0.005 or abs(noise - 1) > 0.01:
        raise SystemExit("The two disagree.")


def compare(camera: dict[str, Any], folder: Path) -> None:
    views = textured_plane(*camera["lens"]["size"])
    views.tofile(folder / "views")
    (folder / "camera.yaml").write_text(yaml.safe_dump(camera))
    output = subprocess.check_output([ROOT / "build/benchmarks/lenslet_stages", folder / "camera.yaml", folder])
    ours_s = {stage.decode(): float(seconds) for stage, seconds in map(bytes.split, output.splitlines())}
    peer = Peer(camera, np.fromfile(folder / "white", np.float32))
    raw = peer.expose(views)
    stages = {"expose": lambda: peer.expose(views), "decode": lambda: peer.decode(raw)}
    theirs_s = {name: statistics.median(timeit.repeat(stage, number=1, repeat=3)) for name, stage in stages.items()}
    for times_s in (ours_s, theirs_s):
        times_s["round trip"] = times_s["expose"] + times_s["decode"]
    print(f"  {raw.shape[1]}x{raw.shape[0]} pixels; our setup takes {1e3 * ours_s['setup']:.1f} ms, once")
    for name, seconds in theirs_s.items():
        print(f"  {name:11}{1e3 * ours_s[name]:7.1f} ms against {1e3 * seconds:7.1f}: {seconds / ours_s[name]:5.1f}x")
    require_agreement(peer, views, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", default=["lytro-f01", "lytro-illum"])
    parser.add_argument("--size", nargs=2, type=int, help="of the views; by default the preset's")
    options = parser.parse_args()
    for name in options.presets:
        camera = yaml.safe_load((ROOT / "configs" / "cameras" / f"{name}.yaml").read_text())
        if options.size:
            camera["lens"]["size"] = options.size
            camera["lenslets"]["sensor_px"] = [round(side * camera["lenslets"]["pitch_px"]) for side in options.size]
        print(name)
        with tempfile.TemporaryDirectory() as folder:
            compare(camera, Path(folder))


if __name__ == "__main__":
    main()
