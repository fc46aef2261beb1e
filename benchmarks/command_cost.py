"""What one command costs."""

import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float


def run_measured(*command: object, folder: Path | None = None) -> Cost:
    """GNU time stands between, or the peak memory would start from this process's."""
    with tempfile.NamedTemporaryFile("r") as report:
        timed = ["time", "-o", report.name, "-f", "%U %S %M", *map(str, command)]
        start_s = time.perf_counter()
        subprocess.run(timed, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        wall_s = time.perf_counter() - start_s
        user_s, system_s, peak_kb = map(float, report.read().split())
    return Cost(wall_s, user_s + system_s, peak_kb / 1000)
