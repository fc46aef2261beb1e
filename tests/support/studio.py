"""A small room and a small camera, for tests of everything after the render."""

import copy

import h5py
import numpy as np
import yaml

WIDTH, HEIGHT = 100, 80
CHANNELS = 9
BOX, BALL = 4, 5


def camera(scale=1, **settings):
    """A Kinect 2 with its field and distortion, and fewer pixels."""
    lens = {"size": [WIDTH * scale, HEIGHT * scale], "focal_px": 71 * scale, "center_px": [50 * scale, 38.2 * scale]}
    return {"extends": "kinect2", "lens": lens} | settings


def room(albedo_scales=(1, 1, 1, 1, 1), camera_x_m=0.0):
    """A corner with a box and a ball. The camera looks along the world's +z, and its frame is the world's."""
    shapes = [
        {"quad": [[-4, 1, -1], [4, 1, -1], [4, 1, 3.5], [-4, 1, 3.5]]},
        {"quad": [[-4, 1, 3.5], [4, 1, 3.5], [4, -3, 3.5], [-4, -3, 3.5]]},
        {"quad": [[1.6, 1, -1], [1.6, 1, 3.5], [1.6, -3, 3.5], [1.6, -3, -1]]},
        {"box": {"center_m": [-0.55, 0.4, 2], "size_m": [0.7, 0.8, 0.5]}},
        {"sphere": {"center_m": [0.5, -0.1, 1.7], "radius_m": 0.3}},
    ]
    albedos = np.multiply([0.6, 0.75, 0.8, 0.5, 0.7], albedo_scales).tolist()
    view = {"position_m": [camera_x_m, 0, 0], "look_at_m": [camera_x_m, 0, 1], "up": [0, -1, 0]}
    return {
        "view": {"size": [WIDTH, HEIGHT], "fov_x_deg": 70} | view,
        "objects": [
            shape | {"material": {"type": "diffuse", "albedo": albedo}}
            for shape, albedo in zip(shapes, albedos, strict=True)
        ],
    }


def in_motion(scene, view=None, box=None):
    moving = copy.deepcopy(scene)
    if view:
        moving["view"]["motion"] = view
    if box:
        moving["objects"][BOX - 1]["motion"] = box
    return moving


def save(path, settings):
    path.write_text(yaml.safe_dump(settings))
    return path


def read(path):
    """A dataset's fields, by plain h5py."""
    with h5py.File(path) as file:
        return {name: array[()] for name, array in file.items() if isinstance(array, h5py.Dataset)}


def assert_same(sample, other):
    assert sample.keys() == other.keys()
    for name in sample:
        np.testing.assert_array_equal(np.asarray(sample[name]), np.asarray(other[name]), name, strict=True)


def rms(values):
    return float(np.sqrt(np.mean(np.square(values, dtype=float))))
