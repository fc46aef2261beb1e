"""Transients from data that Echolux did not render. In each, the emitter is at the lens."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from echolux import _core
from echolux._arguments import PathName
from echolux._core import InputError, Transient
from echolux._plain_pickle import load_plain_pickle

_LIGHT_M_PS = 2.99792458e-4
_FLAT_FOV_X_DEG = 70
_MAX_FLAT_BINS = 100_000


def _floats(values: ArrayLike, name: str, axes: int) -> NDArray[np.float32]:
    """A last axis of colours is averaged."""
    array = np.asarray(values, np.float32)
    if array.ndim == axes + 1 and array.shape[-1] in (1, 3):
        array = array[..., 0] if array.shape[-1] == 1 else array.mean(axis=-1)
    if array.ndim != axes:
        raise InputError(f"{name} must have {axes} axes, and perhaps one of colours, but has the shape {array.shape}")
    return np.ascontiguousarray(array)


def _lens(shape: tuple[int, ...], fov_x_deg: float | None, intrinsics: ArrayLike | None) -> list[float]:
    height, width = shape[:2]
    if intrinsics is not None and fov_x_deg is None and np.shape(intrinsics) == (3, 3):
        (fx, _, cx), (_, fy, cy), _ = np.asarray(intrinsics, float).tolist()
    elif intrinsics is None and fov_x_deg is not None and 0 < fov_x_deg < 180:
        fx = fy = width / 2 / math.tan(math.radians(fov_x_deg) / 2)
        cx, cy = (width - 1) / 2, (height - 1) / 2
    else:
        raise InputError("give either fov_x_deg, between 0 and 180, or intrinsics, a 3x3 camera matrix")
    return [width, height, fx, fy, cx, cy, 0, 0, 0, 0, 0]


def from_histogram(
    histogram: ArrayLike,
    bin_width_m: float,
    *,
    start_m: float = 0,
    fov_x_deg: float | None = None,
    intrinsics: ArrayLike | None = None,
    range_m: ArrayLike | None = None,
) -> Transient:
    """From energy as [row, column, bin], where bin k begins at the path start_m + k * bin_width_m.

    Without `range_m`, the true range is taken from each pixel's first return.
    """
    energy = _floats(histogram, "histogram", 3)
    ranges = _floats(np.empty((0, 0)) if range_m is None else range_m, "range_m", 2)
    lens = _lens(energy.shape, fov_x_deg, intrinsics)
    return _core.from_dense(lens, energy, bin_width_m, start_m + bin_width_m / 2, ranges)


def from_depth(
    *,
    range_m: ArrayLike | None = None,
    z_m: ArrayLike | None = None,
    albedo: ArrayLike = 0.5,
    fov_x_deg: float | None = None,
    intrinsics: ArrayLike | None = None,
) -> Transient:
    """Direct light alone, from distance along each ray or along the optical axis. 0 and NaN mean no surface."""
    given = [image for image in (range_m, z_m) if image is not None]
    if len(given) != 1:
        raise InputError("give either range_m or z_m")
    depth = _floats(given[0], "the depth", 2)
    lens = _lens(depth.shape, fov_x_deg, intrinsics)
    if z_m is not None:
        fx, fy, cx, cy = lens[2:6]
        rows, columns = np.indices(depth.shape)
        depth = (depth * np.sqrt(1 + ((columns - cx) / fx) ** 2 + ((rows - cy) / fy) ** 2)).astype(np.float32)
    albedos = np.full(depth.shape, albedo) if np.ndim(albedo) == 0 else albedo
    return _core.from_range(lens, depth, _floats(albedos, "albedo", 2))


def _range_at_centres(fine: NDArray[np.float32], height: int, width: int) -> NDArray[np.float32]:
    """The samples around each pixel's centre are averaged only where they lie on one surface."""
    factor = fine.shape[0] // height
    middle = slice((factor - 1) // 2, factor // 2 + 1)
    near = fine.reshape(height, factor, width, factor)[:, middle, :, middle]
    is_smooth = np.ptp(near, axis=(1, 3)) < 0.02 * near.max(axis=(1, 3))
    return np.ascontiguousarray(np.where(is_smooth, near.mean(axis=(1, 3)), near[:, 0, :, 0]))


def _from_flat_scene(scene: Any, render: int) -> Transient:
    camera, indices, energy = scene["cam"], scene["prop_idx"], scene["prop_s"]
    height, width, bins = (int(camera[key]) for key in ("dimy", "dimx", "dimt"))
    if min(height, width, bins) < 1 or bins > _MAX_FLAT_BINS:
        raise ValueError(f"it needs some pixels, and from 1 to {_MAX_FLAT_BINS} bins")
    if np.ndim(indices[0]) == 2:
        indices, energy = indices[render], energy[render]
    range_m = _range_at_centres(_floats(scene["depth_true"], "depth_true", 2), height, width)
    places = np.ravel_multi_index(tuple(np.asarray(axis) for axis in indices), (height, width, bins))
    energy = _floats(energy, "prop_s", 1)

    # FLAT's energies have no unit. Scaled so, the median pixel is as bright as a grey wall that faces the camera.
    albedos = np.bincount(places // bins, energy, height * width) * np.pi * range_m.ravel() ** 2
    scale = 0.5 / float(np.median(albedos[albedos > 0])) if np.any(albedos > 0) else 1
    order = np.argsort(places, kind="stable")
    lens, bin_width_m = _lens(range_m.shape, _FLAT_FOV_X_DEG, None), float(camera["exp"]) * _LIGHT_M_PS
    return _core.from_sparse(lens, places[order].view(np.uint64), energy[order] * scale, bins, bin_width_m, range_m)


def from_flat(path: PathName, render: int = 4) -> Transient:
    """From one of FLAT's pickles, running no code from it. Of a dynamic scene's nine renders it takes `render`."""
    scene = load_plain_pickle(path)
    try:
        return _from_flat_scene(scene, render)
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise InputError(f"{path}: is not a FLAT transient: {type(error).__name__}: {error}") from None
