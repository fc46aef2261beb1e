"""Renders an Echolux scene file of meshes with mitransient, for the renderer's benchmark.

Run as a program, it renders once with the transient film, so that its peak memory can be read.
"""

import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import drjit as dr
import mitsuba as mi
import yaml
from numpy.typing import NDArray

from render_error import CACHE, THREADS

mi.set_variant("llvm_ad_mono")

import mitransient  # noqa: E402, F401  (it registers its plugins for the variant already set)

SPEED_OF_LIGHT_M_S = 299_792_458


@dataclass(frozen=True)
class Settings:
    film: str = "phasor_hdr_film"
    sampler: str = "independent"
    roulette_depth: int = 5


def _material(material: dict[str, Any]) -> dict[str, Any]:
    if material["type"] == "diffuse":
        return {"type": "twosided", "inner": {"type": "diffuse", "reflectance": material["albedo"]}}
    plastic = {"distribution": "ggx", "alpha": material["roughness"], "diffuse_reflectance": material["albedo"]}
    return {"type": "twosided", "inner": {"type": "roughplastic", "int_ior": 1.5, "ext_ior": 1.0, **plastic}}


def _with_absolute_indices(obj: Path) -> Path:
    """Mitsuba cannot read an OBJ file whose faces count back from the last vertex, as the Cornell box's do."""
    text = obj.read_text()
    if "\nf -" not in text:
        return obj
    lines, vertices = [], 0
    for kind, *values in filter(None, map(str.split, text.splitlines())):
        vertices += kind == "v"
        if kind in ("v", "f"):
            lines.append(" ".join([kind, *(values if kind == "v" else (str(vertices + 1 + int(n)) for n in values))]))
    (CACHE / obj.name).write_text("\n".join(lines) + "\n")
    return CACHE / obj.name


class Peer:
    """One scene, with its emitter at the lens."""

    def __init__(self, path: Path) -> None:
        dr.set_thread_count(THREADS)
        mi.set_log_level(mi.LogLevel.Error)
        scene = yaml.safe_load(path.read_text())
        self._view = scene["view"]
        self._pose = mi.ScalarTransform4f().look_at(self._view["position_m"], self._view["look_at_m"], [0, 1, 0])
        half_cone_deg = scene["emitter"]["cone_deg"] / 2
        emitter = {
            "type": "spot",
            "to_world": self._pose,
            "cutoff_angle": half_cone_deg + 1e-3,
            "beam_width": half_cone_deg,
            "intensity": 1.0,
        }
        shapes = {
            f"shape{index}": {
                "type": "obj",
                "filename": str(_with_absolute_indices(path.parent / item["mesh"])),
                "face_normals": True,
                "material": _material(item["material"]),
            }
            for index, item in enumerate(scene["objects"])
        }
        self._scene = mi.load_dict({"type": "scene", "emitter": emitter, **shapes})

    def _sensor(self, settings: Settings, frequencies_hz: list[float]) -> Any:
        width, height = self._view["size"]
        film = {
            "type": settings.film,
            "width": width,
            "height": height,
            "rfilter": {"type": "box"},
            "temporal_bins": 1000,
            "bin_width_opl": 0.03,
        }
        lens = {"fov": self._view["fov_x_deg"], "near_clip": 1e-5, "to_world": self._pose}
        sensor = mi.load_dict({"type": "perspective", "film": film, "sampler": {"type": settings.sampler}, **lens})
        if settings.film == "phasor_hdr_film":
            # Its own settings give only a whole band of frequencies, each of which costs time.
            sensor.film().frequencies = dr.llvm.ad.ArrayXf([mi.Float(f / SPEED_OF_LIGHT_M_S) for f in frequencies_hz])
        return sensor

    def render(
        self, settings: Settings, samples: int, seed: int, frequencies_hz: list[float]
    ) -> tuple[float, NDArray[Any]]:
        """The seconds taken, less compiling, and the film. Phasors are [row, column, frequency] in Echolux's sign."""
        sensor = self._sensor(settings, frequencies_hz)
        integrator = mi.load_dict({"type": "transient_path", "max_depth": -1, "rr_depth": settings.roulette_depth})
        with dr.scoped_set_flag(dr.JitFlag.KernelHistory):
            start_s = time.perf_counter()
            _, film = integrator.render(self._scene, sensor, seed=seed, spp=samples)
            dr.eval(film)
            dr.sync_thread()
            wall_s = time.perf_counter() - start_s
        compile_s = (
            sum(kernel.get("codegen_time", 0) + kernel.get("backend_time", 0) for kernel in dr.kernel_history()) / 1000
        )
        values = film.numpy()
        return wall_s - compile_s, values[..., 0] - 1j * values[
            ..., 1
        ] if settings.film == "phasor_hdr_film" else values


if __name__ == "__main__":
    Peer(Path(sys.argv[1])).render(Settings(film="transient_hdr_film"), 4, 0, [])
