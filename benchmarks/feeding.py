"""How fast samples reach a trainer, beside dense NumPy in the same run.

    PYTHONPATH=build/python scripts/with-torch benchmarks/feeding.py TRANSIENT... [--only WORD]

The transients must cover the kinect2 camera's field.
"""

import argparse
import concurrent.futures
import contextlib
import itertools
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import echolux
from dense_camera import dense_camera

PROGRAM = Path(__file__).resolve().parent.parent / "build/echolux"
SECONDS = 2.0
CACHED_VIEWS = 4
Step = Callable[[int], object]


def mean_ms(step: Step, seconds: float = SECONDS, threads: int = 1) -> float:
    """Wall time for each call, after a warm-up."""
    numbers = itertools.count()

    def keep_on(until: float) -> int:
        return sum(1 for _ in map(step, itertools.takewhile(lambda _: time.perf_counter() < until, numbers)))

    keep_on(time.perf_counter() + seconds / 4)
    with concurrent.futures.ThreadPoolExecutor(threads) as pool:
        start = time.perf_counter()
        calls = sum(pool.map(keep_on, [start + seconds] * threads))
        return 1000 * (time.perf_counter() - start) / calls


def resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 2**20


def capture(files: list[Path], augment: str | None, fields: str = "raw") -> float:
    camera, transients = echolux.Camera("kinect2"), [echolux.load(file) for file in files]
    return mean_ms(
        lambda index: camera.capture(transients[index % len(files)], index=index, augment=augment, fields=fields)
    )


def data_loader(files: list[Path], augment: str | None) -> float:
    from torch.utils.data import DataLoader

    dataset = echolux.torch.Dataset(files, "kinect2", augment, fields="raw", samples_per_view=100_000)
    batches = iter(DataLoader(dataset, batch_size=4, num_workers=2))
    for _ in range(4 + len(files)):
        next(batches)
    return mean_ms(lambda _: next(batches)) / 4


@contextlib.contextmanager
def served(files: list[Path], camera: str = "kinect2") -> Iterator[echolux.Client]:
    command = [str(PROGRAM), "serve", *map(str, files), "--camera", camera, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            yield echolux.Client(server.stdout.readline().split()[-1])
        finally:
            server.terminate()


def server(files: list[Path], clients: int) -> float:
    with served(files) as client:
        return mean_ms(lambda index: client.sample(index, fields="raw"), threads=clients)


def past_the_cache(files: list[Path], callers: int) -> float:
    """With texture and motion. Links stand in for copies of the files, which the kernel's page cache holds."""
    one = echolux.TransientSet(files[0], "kinect2", "default")
    one.sample(0, fields="raw")
    cache_mb = CACHED_VIEWS * one.cached_bytes // 2**20 + 1
    with tempfile.TemporaryDirectory() as folder:
        for number, file in zip(range(10 * CACHED_VIEWS), itertools.cycle(files)):
            Path(folder, f"{number}.h5").symlink_to(file.resolve())
        many, before_mb = echolux.TransientSet(folder, "kinect2", "default", cache_mb), resident_mb()
        cost_ms = mean_ms(lambda index: many.sample(hash((index,)) % 2**32, fields="raw"), 2 * SECONDS, callers)
    print(f"  cap {cache_mb} MB, cached {many.cached_bytes >> 20} MB, grew by {resident_mb() - before_mb:.0f} MB")
    return cost_ms


def baseline_ms() -> float:
    frame = dense_camera()
    return statistics.median(mean_ms(lambda _: frame(), 0.2) for _ in range(5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("transients", nargs="+", type=Path)
    parser.add_argument("--only", default="", help="run the cases with this in their name")
    arguments = parser.parse_args()
    files = arguments.transients
    cases: dict[str, Callable[[], float]] = {
        "capture, noise only": lambda: capture(files, None),
        "capture, texture and motion": lambda: capture(files, "default"),
        "capture, all default fields": lambda: capture(files, "default", "default"),
        "two-worker DataLoader, noise only": lambda: data_loader(files, None),
        "two-worker DataLoader, texture and motion": lambda: data_loader(files, "default"),
        "server, one client, noise only": lambda: server(files, 1),
        "server, two clients, noise only": lambda: server(files, 2),
        "ten times the cache, one caller": lambda: past_the_cache(files, 1),
        "ten times the cache, two callers": lambda: past_the_cache(files, 2),
    }
    dense_ms = baseline_ms()
    print(f"{'dense NumPy':<44}{dense_ms:7.1f} ms")
    for name, case in cases.items():
        if arguments.only in name:
            cost_ms = case()
            print(f"{name:<44}{cost_ms:7.1f} ms{dense_ms / cost_ms:7.1f}x", flush=True)


if __name__ == "__main__":
    main()
