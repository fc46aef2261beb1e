"""Light fields whose every value is known in closed form, and folders of them."""

import numpy as np
from PIL import Image


def pattern(x, y, seed=0):
    """Colours from 0 to 1: waves of up to a quarter of a cycle a pixel along each axis."""
    draw = np.random.default_rng(seed)
    cycles, phases = draw.uniform(-0.25, 0.25, (2, 12)), draw.uniform(0, 2 * np.pi, (12, 3))
    angles = 2 * np.pi * (x[..., None] * cycles[0] + y[..., None] * cycles[1])
    return 0.5 + (np.sin(angles) @ np.cos(phases) + np.cos(angles) @ np.sin(phases)) / 24


def layers(far_px, near_px=None, grid=(9, 9), size=(53, 42)):
    """Views of a wall and, given `near_px`, of a disc before it; and the true disparity."""
    (rows, columns), (width, height) = grid, size
    y, x = np.mgrid[:height, :width].astype(float)

    def disc(x, y):
        return np.hypot(x - width / 2, y - height / 2) < height / 4

    views = np.empty((rows, columns, height, width, 3), np.float32)
    for row, column in np.ndindex(rows, columns):
        right, down = column - columns // 2, row - rows // 2
        views[row, column] = pattern(x + far_px * right, y + far_px * down)
        if near_px is not None:
            front = x + near_px * right, y + near_px * down
            views[row, column] = np.where(
                disc(*front)[..., None], pattern(*front, 1) * (1, 0.5, 0.3), views[row, column]
            )
    return views, np.where(disc(x, y), far_px if near_px is None else near_px, far_px)


def srgb(linear):
    return np.where(linear > 0.0031308, 1.055 * np.maximum(linear, 0) ** (1 / 2.4) - 0.055, 12.92 * linear)


def save(folder, views, name=lambda row, column, index: f"input_Cam{index:03}.png"):
    folder.mkdir(parents=True, exist_ok=True)
    for index, (row, column) in enumerate(np.ndindex(views.shape[:2])):
        Image.fromarray(np.round(255 * srgb(views[row, column])).astype(np.uint8)).save(
            folder / name(row, column, index)
        )
    return folder


def pfm(image, order="<"):
    height, width = image.shape
    return f"Pf\n{width} {height}\n{-1 if order == '<' else 1}\n".encode() + image[::-1].astype(order + "f4").tobytes()
