"""The rooms that the light-field learners share."""

from typing import Any

import echolux
from common import data
from common.job import Job

RECIPE = "light-field"


def rooms(
    job: Job, split: str, augment: dict[str, Any] | None = None, preset: str | None = None
) -> echolux.TransientSet:
    """`preset` gives other lenslets and another sensor to the same renders."""
    camera = data.read_recipe(RECIPE)["camera"]
    if job.check:
        camera |= {"lens": {"size": [40, 32], "focal_px": 38}, "views": camera["views"] | {"grid": [5, 5]}}
    folder = job.folder(RECIPE, split, transients=True, tiny={"camera": camera})
    return echolux.TransientSet(folder, camera | {"extends": preset or camera["extends"]}, augment, cache_mb=0)
