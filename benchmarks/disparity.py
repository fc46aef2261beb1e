"""Times a ten-slice focal stack beside SciPy's, and the classical decoder, on 9x9 views.

PYTHONPATH=build/python .venv/bin/python benchmarks/disparity.py [--size 512x512] [--threads N]
"""

import argparse
import os
import resource
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import fft

import echolux
from echolux import light_field

STEPS = np.arange(-4, 5)


def two_planes(width: int, height: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Views of a textured square at a disparity of 2 px before a wall at -2 px, and that truth."""
    wall, square = np.random.default_rng(0).random((2, height + 16, width + 16, 3), np.float32)
    near = np.zeros((height + 16, width + 16, 1), bool)
    near[height // 4 : -height // 4, width // 4 : -width // 4] = True
    views = np.empty((9, 9, height, width, 3), np.float32)
    for row, column in np.ndindex(9, 9):
        front = np.s_[2 * row :, 2 * column :]
        back = wall[16 - 2 * row :, 16 - 2 * column :][:height, :width]
        views[row, column] = np.where(near[front][:height, :width], square[front][:height, :width], back)
    return views, np.where(near[8:-8, 8:-8, 0], 2.0, -2.0)


def scipy_stack(views: NDArray[Any], disparities_px: NDArray[Any], threads: int) -> NDArray[Any]:
    """Each view is transformed once, in single precision, and the ramps are applied as batched matrix products."""
    height, width = views.shape[2:4]
    margin = int(np.ceil(4 * np.abs(disparities_px).max())) + 8
    rows, columns = (fft.next_fast_len(side + 2 * margin, real=True) for side in (height, width))
    padding = (0, 0), (0, 0), (margin, rows - height - margin), (margin, columns - width - margin)

    def ramps(frequencies: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(
            np.exp(-2j * np.pi * frequencies[:, None, None] * disparities_px[:, None] * STEPS), np.complex64
        )

    down, right = ramps(fft.fftfreq(rows)) / 81, ramps(fft.rfftfreq(columns))
    total = np.zeros((3, rows, len(disparities_px), len(right)), np.complex64)
    for column in range(9):
        spectra = fft.rfft2(np.pad(views[:, column].transpose(3, 0, 1, 2), padding, "edge"), workers=threads)
        summed = down @ spectra.transpose(0, 2, 1, 3)
        summed *= np.ascontiguousarray(right[:, :, column].T)
        total += summed
    stack = fft.irfft2(total.transpose(2, 0, 1, 3), (rows, columns), workers=threads)
    inner: NDArray[Any] = stack[..., margin : margin + height, margin : margin + width]
    return inner.transpose(0, 2, 3, 1).copy()


def fastest(work: Callable[[], Any], runs: int) -> tuple[float, Any]:
    times_s = []
    for _ in range(runs):
        began_s = time.perf_counter()
        result = work()
        times_s.append(time.perf_counter() - began_s)
    return min(times_s), result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="512x512")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    options = parser.parse_args()
    echolux.set_threads(options.threads)
    views, true_px = two_planes(*map(int, options.size.split("x")))

    depth_s, found_px = fastest(lambda: light_field.estimate_disparity(views), 2)
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    bad = light_field.score_disparity(found_px, true_px)["badpix_0.07"]
    print(f"disparity: {depth_s:.2f} s, BadPix 0.07 {bad:.2f}%, {peak_mb:.0f} MB at most with the views")

    planes_px = np.linspace(0.28248, 0.02018, 10)
    ours_s, ours = fastest(lambda: light_field.refocus(views, planes_px), 9)
    peer_s, peer = fastest(lambda: scipy_stack(views, planes_px, options.threads), 9)
    print(f"stack: {1e3 * ours_s:.0f} ms, SciPy {1e3 * peer_s:.0f} ms: {peer_s / ours_s:.1f}x", end="")
    print(f"; they differ by {np.abs(ours - peer).mean():.1e} on average")


if __name__ == "__main__":
    main()
