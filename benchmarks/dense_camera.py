"""The baseline for cameras: a dense histogram for each pixel, a BLAS product, then Poisson and Gaussian noise."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

BINS = 1000
BIN_WIDTH_M = 0.015
SPEED_OF_LIGHT_M_S = 299_792_458.0


def dense_camera(height: int = 424, width: int = 512, channels: int = 9) -> Callable[[], NDArray[np.float32]]:
    """Returns a function that makes one noisy frame, with one Poisson draw a value, though a pixel has two taps."""
    random = np.random.default_rng(0)
    histograms = random.random((height * width, BINS), dtype=np.float32)
    channel = np.arange(channels)
    frequency_hz = np.array([80e6, 16e6, 120e6])[channel // 3 % 3]
    turns = np.outer(np.arange(BINS) * BIN_WIDTH_M, frequency_hz / SPEED_OF_LIGHT_M_S) + channel % 3 / 3
    electrons = (4 * (1 + np.cos(2 * np.pi * turns))).astype(np.float32)

    def frame() -> NDArray[np.float32]:
        mean = histograms @ electrons
        raw: NDArray[np.float32] = random.poisson(mean).astype(np.float32)
        raw += 15 * random.standard_normal(raw.shape, dtype=np.float32)
        return raw

    return frame
