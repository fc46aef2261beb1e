"""Times every command, Python call and server route, on a small input, a usual one and one ten times as large.

    PYTHONPATH=build/python .venv/bin/python benchmarks/everything.py [SUITE...] [--sizes SIZE...] [--keep FOLDER]

Each cell is wall time, with CPU time and a command's peak memory in brackets.
"""

import argparse
import json
import math
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import echolux
from command_cost import run_measured
from echolux import light_field
from feeding import PROGRAM, served

AREAS = {"small": 1 / 64, "usual": 1, "large": 10}
ROOM = {"generator": "rooms", "count": 1, "kinds": ["office"]}
Rows = Iterator[tuple[str, str]]


def call(work: Callable[[], object]) -> str:
    wall_s, cpu_s = time.perf_counter(), time.process_time()
    work()
    return f"{1e3 * (time.perf_counter() - wall_s):.0f} ms ({1e3 * (time.process_time() - cpu_s):.0f})"


@dataclass
class Bench:
    folder: Path
    area: float

    def run(self, line: str) -> str:
        wall_s, cpu_s, peak_mb = run_measured(PROGRAM, *line.split(), folder=self.folder)
        return f"{1e3 * wall_s:.0f} ms ({1e3 * cpu_s:.0f}, {peak_mb:.0f} MB)"

    def write(self, name: str, settings: dict[str, Any]) -> Path:
        (self.folder / name).write_text(json.dumps(settings))
        return self.folder / name

    def lens(self, width: int, height: int, focal_px: float) -> dict[str, Any]:
        scale = math.sqrt(self.area)
        size = [round(scale * width), round(scale * height)]
        return {"size": size, "focal_px": scale * focal_px, "center_px": [(side - 1) / 2 for side in size]}

    def count(self, usual: int) -> int:
        return max(1, round(usual * self.area))

    def render(self, options: str, output: str) -> str:
        """A kept folder's renders are used again."""
        return "kept" if (self.folder / output).exists() else self.run(f"render living-room {options} -o {output}")


def tof_commands(bench: Bench) -> Rows:
    """The Kinect's 512x424 pixels."""
    lens = bench.lens(512, 424, 365.7)
    camera = echolux.Camera(bench.write("tof.yaml", {"extends": "kinect2", "lens": lens}))
    wall = echolux.from_depth(z_m=np.full(lens["size"][::-1], 1.5), albedo=0.8, fov_x_deg=80)
    np.save(bench.folder / "wall.npy", [camera.capture(wall, seed)["raw"] for seed in range(2)])
    yield "`render`", bench.render("--camera tof.yaml --margin", "tof.h5")
    for name, line in {
        "`simulate`, two samples": "simulate tof.h5 --camera tof.yaml --samples 2 -o set.h5",
        "`simulate --augment default`": "simulate tof.h5 --camera tof.yaml --samples 2 --augment default -o moved.h5",
        "`simulate`, a SPAD": "simulate tof.h5 --camera tmf8820 -o spad.h5",
        "`decode`": "decode set.h5 --camera tof.yaml -o decoded.h5",
        "`evaluate`": "evaluate set.h5 --predictions decoded.h5",
        "`calibrate --flat-field`": "calibrate --base tof.yaml --flat-field wall.npy -o flat.yaml",
        "`info` on that camera": "info flat.yaml",
        "`info` on a transient": "info tof.h5",
        "`preview` of a transient": "preview tof.h5 -o transient.png",
        "`preview` of a sample": "preview set.h5 -o sample.png",
        "`export`, 100 bins": "export tof.h5 --bins 100 --bin-width-m 0.15 -o histogram.h5",
        "`export`, 100 bins as EXR": "export tof.h5 --bins 100 --bin-width-m 0.15 -o histogram.exr",
        "`export --format ply`": "export set.h5 --format ply -o clouds",
        "`export --format depth-png`": "export set.h5 --format depth-png -o frames",
    }.items():
        yield name, bench.run(line)


def tof_python(bench: Bench) -> Rows:
    """The same pixels, from Python and the server. It follows `tof_commands`."""
    file, camera = bench.folder / "tof.h5", echolux.Camera(bench.folder / "tof.yaml")
    yield "`load`", call(lambda: echolux.load(file))
    transient = echolux.load(file)
    yield "`save`", call(lambda: transient.save(bench.folder / "copy.h5"))
    yield "First `capture`", call(lambda: camera.capture(transient))
    yield "Next `capture`", call(lambda: camera.capture(transient, seed=1))
    for order in ["First", "Next"]:
        yield f"{order} augmented `capture`", call(lambda: camera.capture(transient, augment="default"))
    raw, z_m = camera.capture(transient, fields="raw,z_m").values()
    for name in ["lf2", "kde", "lookup"]:
        decoder = camera.changed({"decoder": {"type": name}})
        yield f"`decode` by `{name}`", call(lambda: decoder.decode(raw))  # noqa: B023
    yield "`histogram`, 100 bins", call(lambda: transient.histogram(0.15, 100))
    histogram = transient.histogram(0.15, 100)
    yield "`from_histogram`", call(lambda: echolux.from_histogram(histogram, bin_width_m=0.15, fov_x_deg=70))
    yield "`from_depth`", call(lambda: echolux.from_depth(z_m=z_m, albedo=0.5, fov_x_deg=70))
    yield "`Shards.sample`", call(lambda: echolux.Shards(bench.folder / "set.h5").sample(1))
    with served([file], str(bench.folder / "tof.yaml")) as client:
        yield "Server: first sample", call(lambda: client.sample(0))
        yield "Server: next sample", call(lambda: client.sample(1))
        yield "Server: batch of two", call(lambda: client.batch([2, 3], fields="raw"))


def light_fields(bench: Bench) -> Rows:
    """An Illum cut down to 9x9x256x176."""
    camera = {"extends": "lytro-illum", "lens": bench.lens(256, 176, 242), "lenslets": {"sensor_px": "none"}}
    bench.write("lf.yaml", camera)
    yield "`render`", bench.render("--camera lf.yaml", "lf.h5")
    for name, line in {
        "`simulate`": "simulate lf.h5 --camera lf.yaml -o lf-set.h5",
        "`decode`": "decode lf-set.h5 -o disparity.h5",
        "`evaluate`": "evaluate lf-set.h5 --predictions disparity.h5 --border-px 2",
        "`preview`": "preview lf-set.h5 -o lf.png",
        "`export --format hci`": "export lf-set.h5 --format hci -o hci",
        "`export --format ddff`": "export lf-set.h5 --format ddff -o ddff.h5",
    }.items():
        yield name, bench.run(line)
    transient, capture = echolux.load(bench.folder / "lf.h5"), echolux.Camera(camera).capture
    views = capture(transient, fields="views")["views"]
    yield "`capture` of `views`", call(lambda: capture(transient, fields="views"))
    yield "The same, augmented", call(lambda: capture(transient, fields="views", augment="light-field"))
    yield "`load_views`", call(lambda: light_field.load_views(bench.folder / "hci/frame-000000"))
    yield "`refocus`, ten slices", call(lambda: light_field.refocus(views, np.linspace(0, 0.3, 10)))
    yield "`cost_features`", call(lambda: light_field.cost_features(views))


def counts(bench: Bench) -> Rows:
    """Many small things: 40 rooms at 32x24, 1000 samples, 500 rows of a sweep and 2000 trials."""
    camera = {"extends": "kinect2", "lens": {"size": [32, 24], "focal_px": 23, "center_px": [15.5, 11.5]}}
    recipe = {"scenes": ROOM | {"count": bench.count(40)}, "camera": camera, "render": {"spp": 1, "max_bounces": 2}}
    bench.write("recipe.yaml", recipe)
    bench.write("tiny.yaml", camera)
    delays_s = np.linspace(0, 1 / 40e6, max(8, bench.count(500)), endpoint=False)
    sweep = 900 * np.cos(2 * np.pi * (40e6 * delays_s[:, None] + np.arange(4) / 4))
    sweep += np.random.default_rng(0).normal(size=sweep.shape)
    np.savetxt(bench.folder / "sweep.csv", np.c_[delays_s, sweep], delimiter=",", header="delay_s,a,b,c,d", comments="")
    for name, line in {
        "`--version`": "--version",
        "`generate`": "generate recipe.yaml -o rooms",
        "`generate`, with nothing left to do": "generate recipe.yaml -o rooms",
        "`verify`": "verify rooms",
        "`simulate`": "simulate rooms/transients/train --camera tiny.yaml --samples 25 -o many.h5",
        "`decode`": "decode many.h5 --camera tiny.yaml -o many-decoded.h5",
        "`evaluate`": "evaluate many.h5 --predictions many-decoded.h5",
        "`export --format ply`": "export many.h5 --format ply -o many",
        "`calibrate --sweep`": "calibrate --base mlx75027 --sweep sweep.csv -o swept.yaml",
        "`analyze`": f"analyze kinect2 hamiltonian4 --albedo 0.5 --trials {bench.count(2000)} -o analysis.csv",
    }.items():
        yield name, bench.run(line)
    shards = echolux.Shards(bench.folder / "many.h5")
    yield "`Shards`, every sample", call(lambda: [shards.sample(index) for index in range(len(shards))])
    fresh = echolux.TransientSet(bench.folder / "rooms/transients/train", camera, "default")
    yield "`TransientSet`, as many", call(lambda: [fresh.sample(index) for index in range(len(shards))])
    with served([bench.folder / "rooms/transients/train"], str(bench.folder / "tiny.yaml")) as client:
        yield "Server, as many", call(lambda: [client.sample(index) for index in range(len(shards))])


SUITES = {suite.__name__: suite for suite in (tof_commands, tof_python, light_fields, counts)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="*", help=", ".join(SUITES) + "; all by default")
    parser.add_argument("--sizes", nargs="+", choices=AREAS, default=list(AREAS))
    parser.add_argument("--keep", type=Path, help="work in this folder, and use the renders in it again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for suite in [SUITES[name] for name in options.suites or SUITES]:
            table: dict[str, list[str]] = {}
            for size in options.sizes:
                folder = (options.keep or Path(scratch)).resolve() / size
                folder.mkdir(parents=True, exist_ok=True)
                for name, cost in suite(Bench(folder, AREAS[size])):
                    table.setdefault(name, []).append(cost)
            print(f"\n| {suite.__doc__} | {' | '.join(options.sizes)} |\n|---{'|---' * len(options.sizes)}|")
            for name, costs in table.items():
                print(f"| {name} | {' | '.join(costs)} |", flush=True)


if __name__ == "__main__":
    main()
