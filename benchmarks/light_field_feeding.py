"""The time for one light-field sample through the command line, Python and the server."""

import argparse
import functools
import statistics
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import echolux
from feeding import PROGRAM, served

CROP = {"crop": {"size": [64, 64]}, "texture": {"patterns": ["noise"]}}


def report(route: str, work: Callable[[], object], repeats: int = 3) -> None:
    print(f"| {route} | {1000 * statistics.median(timeit.repeat(work, number=1, repeat=repeats)):.0f} ms |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transient", type=Path)
    parser.add_argument("--camera", default="lytro-illum")
    options = parser.parse_args()
    print("| Route | Time |\n|---|---|")
    report("`load`", lambda: echolux.load(options.transient))
    capture = functools.partial(echolux.Camera(options.camera).capture, echolux.load(options.transient))
    for field in ["views_clean", "views", "focal_stack"]:
        report(f"`capture` of `{field}`", functools.partial(capture, fields=field))
    report(
        "`capture` of `views`, with `light-field` augmentation", lambda: capture(fields="views", augment="light-field")
    )
    report("The same for a textured 64x64 crop", lambda: capture(fields="views", augment=CROP), 15)
    with served([options.transient], options.camera) as client:
        report("`views` from the server on loopback", lambda: client.sample(0, fields="views"))
    with tempfile.TemporaryDirectory() as folder:
        command = [PROGRAM, "simulate", options.transient, "--camera", options.camera, "-o", f"{folder}/set.h5"]
        report("`simulate`, all default fields", lambda: subprocess.run(list(map(str, command)), check=True), 1)


if __name__ == "__main__":
    main()
