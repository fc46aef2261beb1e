"""Times cameras and their decoders beside dense NumPy, in one run.

echolux render SCENE --camera kinect2 -o view.h5
.venv/bin/python benchmarks/camera.py view.h5 [CAMERA...]
"""

import argparse
import statistics
import subprocess
import time
import timeit
from pathlib import Path

from dense_camera import dense_camera

STAGES = Path(__file__).resolve().parent.parent / "build" / "benchmarks" / "camera_stages"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transient", help="of 512x424 pixels")
    parser.add_argument("cameras", nargs="*", default=["kinect2"])
    options = parser.parse_args()
    baseline_s = statistics.median(timeit.repeat(dense_camera(), number=1, repeat=7))
    print(f"Dense NumPy, 9 channels: {1e3 * baseline_s:.1f} ms")
    time.sleep(0.5)  # BLAS's threads spin for a while after their last product
    for camera in options.cameras:
        lines = subprocess.check_output([STAGES, options.transient, camera], text=True).splitlines()
        for stage, seconds in map(str.split, lines):
            print(f"{camera:16} {stage:11} {1e3 * float(seconds):7.2f} ms {baseline_s / float(seconds):6.1f}x")


if __name__ == "__main__":
    main()
