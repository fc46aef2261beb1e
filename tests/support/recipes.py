"""Tiny recipes, for the tests of `generate`."""

import hashlib
import json

import studio

CAMERA = {"extends": "kinect2", "lens": {"size": [32, 24], "focal_px": 23, "center_px": [15.5, 11.5]}}


def rooms(count, **settings):
    return {"generator": "rooms", "count": count} | settings


def write(path, scenes, **settings):
    split = {"train": 0.5, "val": 0.25, "test": 0.25}
    return studio.save(
        path,
        {"seed": 3, "scenes": scenes, "camera": CAMERA, "render": {"spp": 2, "max_bounces": 2}, "split": split}
        | settings,
    )


def contents(folder, pattern="*"):
    """A hash of every file, hidden ones too."""
    files = (path for path in folder.rglob(pattern) if path.is_file())
    return {str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def scenes_of(folder):
    return {scene["name"]: scene for scene in json.loads((folder / "manifest.json").read_text())["scenes"]}
