"""Refocusing and classical depth for arrays of views, shaped [rows, columns, height, width, 3] in linear RGB.

Disparity is in pixels between neighbouring views. What the centre view sees at (x, y), the view one column to the right
sees at (x - disparity, y).
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from echolux import _core
from echolux._arguments import PathName, source_of
from echolux._core import InputError


def _floats(values: ArrayLike, name: str, axes: str) -> NDArray[np.float32]:
    array = np.ascontiguousarray(values, np.float32)
    if array.ndim != axes.count(",") + 1:
        raise InputError(f"{name} must be [{axes}], but the shape is {list(array.shape)}")
    return array


def _views(views: ArrayLike) -> NDArray[np.float32]:
    return _floats(views, "views", "rows, columns, height, width, 3")


def _map(values: ArrayLike, name: str) -> NDArray[np.float32]:
    return _floats(values, name, "height, width")


def load_views(folder: PathName) -> dict[str, NDArray[Any]]:
    """Reads an HCI benchmark folder, or a folder of numbered pictures.

    It gives `views` and `view_grid` and, as far as the folder tells them, `disparity_px`, `disparity_range_px`,
    `intrinsics` and `world_from_camera`.
    """
    return _core.load_views(folder)


def refocus(views: ArrayLike, disparity_px: ArrayLike) -> NDArray[np.float32]:
    """A picture focused at each of these disparities, or one picture for one number."""
    planes = np.asarray(disparity_px, float)
    stack = _core.refocus(_views(views), planes.ravel().tolist())
    return stack.reshape(planes.shape + stack.shape[1:])


def estimate_disparity(views: ArrayLike, **settings: Any) -> NDArray[np.float32]:
    """The centre view's disparity. The settings are those of a light-field camera's `decoder`."""
    return _core.estimate_disparity(_views(views), source_of(settings)[0])


def cost_features(views: ArrayLike, **settings: Any) -> dict[str, NDArray[np.float32]]:
    """The disparity that wins under each matching cost and blend, for each group of views and for all together."""
    return _core.cost_features(_views(views), source_of(settings)[0])


def weighted_median(disparity_px: ArrayLike, views: ArrayLike, radius_px: int | None = None) -> NDArray[np.float32]:
    """Cleans a disparity map up to the centre view's edges. NaN is filled in from the pixels around it."""
    return _core.weighted_median(_map(disparity_px, "disparity_px"), _views(views), radius_px)


def score_disparity(
    predicted_px: ArrayLike, true_px: ArrayLike, valid: ArrayLike | None = None, border_px: int = 15
) -> dict[str, float]:
    """The HCI benchmark's metrics for one picture, as `echolux evaluate` computes them."""
    truth = _map(true_px, "true_px")
    if valid is not None:
        truth = np.where(np.asarray(valid, bool), truth, np.float32("nan"))
    return _core.score_disparity(_map(predicted_px, "predicted_px"), truth, border_px)
