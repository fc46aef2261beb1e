"""Points, planes and rectangles. A plane is (a, b, c, d), and a point's height above it is a x + b y + c z + d."""

import cv2
import torch
from torch import Tensor
from torch.nn import functional


def points_from(z_m: Tensor, intrinsics: Tensor) -> Tensor:
    """(sample, 3, row, column) in the camera frame, for a lens without distortion."""
    rows, columns = torch.meshgrid(torch.arange(z_m.shape[1]), torch.arange(z_m.shape[2]), indexing="ij")
    pixels = torch.stack([columns, rows, torch.ones_like(rows)]).float()
    return torch.einsum("nij,jhw->nihw", intrinsics.float().inverse(), pixels) * z_m[:, None]


def normals(points_m: Tensor) -> Tensor:
    """Of an image of points, facing the lens, after smoothing over 3x3 pixels."""
    down, right = torch.gradient(functional.avg_pool2d(points_m, 3, 1, 1, count_include_pad=False), dim=(2, 3))
    return functional.normalize(torch.linalg.cross(down, right, dim=1), dim=1)


def floor_from_camera(plane: Tensor) -> Tensor:
    """The rotation whose rows point right, ahead and up."""
    up = plane[..., :3]
    right = functional.normalize(torch.linalg.cross(torch.tensor([0.0, 0, 1]).expand_as(up), up), dim=-1)
    return torch.stack([right, torch.linalg.cross(up, right), up], -2)


def levelled(points_m: Tensor, planes: Tensor) -> Tensor:
    """Images of points, as right, ahead and height above each one's plane."""
    turned_m = torch.einsum("nij,njhw->nihw", floor_from_camera(planes), points_m)
    turned_m[:, 2] += planes[:, 3, None, None]
    return turned_m


def _facing_the_lens(directions: Tensor, through_m: Tensor) -> Tensor:
    unit = functional.normalize(directions, dim=-1)
    planes = torch.cat([unit, -(unit * through_m).sum(-1, keepdim=True)], -1)
    return planes * planes[..., 3:].sign()


def fit_plane(points_m: Tensor, usual: Tensor | None = None, tolerance_m: float = 0.04, tries: int = 1000) -> Tensor:
    """RANSAC, then least squares on the inliers. With `usual` planes, it only tries ones near their range."""
    fallback = torch.tensor([0.0, -1, 0, 1]) if usual is None else usual[0]
    if len(points_m) < 3:
        return fallback
    points_m = points_m[torch.randint(len(points_m), (1000,))]
    first, second, third = points_m[torch.randint(len(points_m), (3, tries))]
    planes = _facing_the_lens(torch.linalg.cross(second - first, third - first), first)
    planes = planes[planes[:, 3] > 0]
    if usual is not None:
        slack = torch.tensor([0.15, 0.15, 0.15, 0.4])  # multipath tilts the measured floor and lowers it
        planes = planes[((planes > usual.amin(0) - slack) & (planes < usual.amax(0) + slack)).all(1)]
    if not len(planes):
        return fallback
    near = (planes[:, :3] @ points_m.T + planes[:, 3:]).abs() < tolerance_m
    inliers_m = points_m[near[near.sum(1).argmax()]]
    return _facing_the_lens(torch.linalg.eigh(inliers_m.T.cov()).eigenvectors[:, 0], inliers_m.mean(0))


def register_rectangle(points_m: Tensor, floor: Tensor, size_m: tuple[float, float]) -> Tensor:
    """The corners, on the floor and in the camera frame, of the rectangle that covers most of the points.

    Every angle is tried, since a half-hidden bed's main axis misleads, and every place near the points' middle.
    """
    rotation, half_m = floor_from_camera(floor), torch.tensor(size_m) / 2
    # One point for each 5 cm cell, so that near parts, which have more pixels, weigh no more.
    flat_m = (points_m @ rotation[:2].T * 20).round().unique(dim=0) / 20
    angles = torch.arange(0, 180, 3).deg2rad()
    axes = torch.stack([angles.cos(), angles.sin(), -angles.sin(), angles.cos()], 1).view(-1, 2, 2)
    along_m = axes @ flat_m.T
    centres_m = along_m.median(2, keepdim=True).values + torch.linspace(-1.2, 1.2, 49)
    # A soft edge centres the rectangle on points that fit inside it with room to spare.
    inside = ((half_m[:, None, None] - (along_m[:, :, None] - centres_m[..., None]).abs()) / 0.05).sigmoid()
    covered = inside[:, 0] @ inside[:, 1].mT
    angle, ahead, across = torch.unravel_index(covered.argmax(), covered.shape)
    centre_m = torch.stack([centres_m[angle, 0, ahead], centres_m[angle, 1, across]])
    corners_m = (centre_m + half_m * torch.tensor([[-1, -1], [1, -1], [1, 1], [-1, 1]])) @ axes[angle]
    return corners_m @ rotation[:2] - floor[3] * rotation[2]


def rectangle_iou(first_m: Tensor, second_m: Tensor, floor: Tensor) -> float:
    """Of two rectangles' corners, seen from above the floor."""
    outlines = [(corners_m @ floor_from_camera(floor)[:2].T).numpy() for corners_m in (first_m, second_m)]
    shared, _ = cv2.intersectConvexConvex(*outlines)
    return float(shared / (sum(map(cv2.contourArea, outlines)) - shared))
