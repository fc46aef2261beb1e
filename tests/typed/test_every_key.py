"""Every key with every awkward value: a refusal that names it, or a sample whose numbers are all finite."""

import copy
import math
import re

import numpy as np
import pytest

import echolux
import studio

LENS = {"size": [8, 6], "focal_px": [9, 9], "center_px": [3.5, 2.5]}
DISTORTION = dict.fromkeys(["k1", "k2", "p1", "p2", "k3"], 0.001)
SPIN = {"velocity_m_s": [1, 0, 0], "spin_deg_s": [0, 9, 0], "pivot_m": [0, 0, 1]}
KEYFRAMES = {"keyframes": [{"time_s": -1}, {"time_s": 1, "translate_m": [0.1, 0, 0], "rotate_deg": [0, 9, 0]}]}
WALL = {"quad": [[-9, -9, 3], [9, -9, 3], [9, 9, 3], [-9, 9, 3]]}
VIEW = {"position_m": [0, 0, 0], "look_at_m": [0, 0, 1], "up": [0, -1, 0], "size": [8, 6], "fov_x_deg": 50}
PLASTIC = {"type": "plastic", "albedo": [0.5, 0.5, 0.5], "infrared": 0.5, "roughness": 0.3, "refractive_index": 1.5}
PROFILE = [[0, 1], [60, 0.5]]


def scene(*objects, **settings):
    return {"view": VIEW, "render": {"max_bounces": 2}, "objects": [WALL, *objects]} | settings


SCENES = [
    scene(
        view=VIEW | {"distortion": DISTORTION, "center_px": [3.5, 2.5], "motion": SPIN},
        emitter={"offset_m": [0.1, 0, 0], "cone_deg": 100, "share": 1}
        | dict.fromkeys(["profile", "profile_x", "profile_y"], PROFILE),
        render={"max_bounces": 2, "max_path_m": 20, "bin_width_m": 0.05},
        lights={"points": [{"position_m": [0, 0, 0], "intensity": 1}], "environment": 0.1},
    ),
    scene(
        {
            "sphere": {"center_m": [0, 0, 2], "radius_m": 0.5},
            "material": PLASTIC | {"emission": 1},
            "transform": {"scale": 1, "rotate_deg": [0, 9, 0], "translate_m": [0, 0, 0]},
            "motion": KEYFRAMES,
        }
    ),
    scene({"box": {"center_m": [0, 0, 2], "size_m": [1, 1, 1]}, "material": {"type": "glass", "transmittance": 1}}),
    scene({"slab": {"size_m": [1, 1, 0.1], "round_m": 0.01}, "transform": {"translate_m": [0, 0, 2]}}),
    scene({"slab": {"center_m": [0, 0, 2], "size_m": [1, 1, 0.1], "openings_m": [[0.1, 0.1, 0.5, 0.5]]}}),
    scene({"box": {"size_m": [1, 1, 5]}, "material": {"finish": "parquet", "texture_repeat": [2, 2]}}),
    scene({"turned": {"outline_m": [[0.3, 0], [0.2, 1]], "sides": 8}, "transform": {"translate_m": [0, 0, 2]}}),
    scene({"furniture": "stool", "size_m": [0.4, 0.5, 0.4], "style": 1, "transform": {"scale": [1, 1, 5]}}),
]

ITOF = {"type": "itof", "frequencies_hz": [20e6], "phases": 4}
LIMITS = {"bandwidth_hz": 1e8, "peak_to_mean_limit": 8}
CAMERAS = [
    ITOF
    | {
        "lens": LENS | {"distortion": DISTORTION},
        "interval_s": 0.001,
        "taps": 2,
        "contrast": 0.8,
        "contrast_at_hz": [[1e6, 1], [1e8, 0.5]],
        "delay_s": 1e-10,
        "ambient_w_m2": [0, 1],
        "emitter": {"offset_m": [0, 0, 0], "cone_deg": 100, "power_w_sr": 1, "wavelength_m": 850e-9},
        "optics": {"aperture_m": 0.01, "focus_m": 1, "f_number": 2, "falloff_power": 4, "blur_px": 0.5}
        | {"scattering": 0.1, "scattering_radius_px": 2},
        "pattern": {"seed": 1, "delay_s": 1e-11, "smooth_delay_s": 1e-11, "gain": 0.01, "offset_dn": 1},
        "temperature": {"sensor_rise_k": 5, "emitter_rise_k": 5, "sensor_drift_s_k": 1e-12, "emitter_drift_s_k": 1e-12},
        "interference": {"power": 0.1, "detuning_hz": 100},
        "sensor": {"exposure_s": 1e-3, "pixel_pitch_m": 1e-5, "quantum_efficiency": 0.5, "dark_current_e_s": 100}
        | {"full_well_e": 1e6, "read_noise_e": 10, "gain_dn_e": 0.1, "offset_dn": 1, "tap_mismatch": 0.01}
        | {"adc": {"bits": 12, "range_dn": [-2000, 2000], "significant_bits": 8, "saturated_dn": 2047}},
        "decoder": {"type": "phase", "min_z_m": 0.1, "max_z_m": 9, "min_amplitude_dn": 1, "max_range_m": 7},
    },
    ITOF | {"sensor": {"noise_table_dn": [[0, 1], [100, 2]]}, "decoder": {"type": "lookup", "max_range_m": 7}},
    ITOF | {"code": {"type": "square", "duty": 0.4} | LIMITS},
    ITOF | {"code": {"type": "waveforms", "light": [1, 0], "demodulation": [1, 0]}},
    ITOF | {"code": {"type": "correlations", "correlations": [1, 0, -1, 0]}},
    {"type": "itof", "frequencies_hz": 15e6, "phases_deg": [0, 120, 240]}
    | {"code": {"type": "harmonics", "harmonics": [0, 1, 0]}},
    {"type": "itof", "frequencies_hz": 15e6, "code": {"type": "hamiltonian", "order": 3}},
    {
        "type": "itof",
        "frequencies_hz": 5e6,
        "code": {"type": "gates", "pulse_s": 5e-8, "gates_s": [[0, 5e-8], [5e-8, 1e-7]]},
    },
    {
        "type": "spad",
        "lens": {"size": [2, 2], "fov_x_deg": 30},
        "zones": {"widths": [1, 2], "heights": [1, 2]},
        "sensor": {},
    }
    | {"code": {"bins": 64, "bin_width_s": 5e-10, "pulse_rate_hz": 1e7, "zero_bin": 2, "pulse_fwhm_s": 1e-9}},
    {"extends": "tmf8820", "code": {"pulse": [0.5, 1, 0.5], "pulse_step_s": 1e-10}},
]

LIGHT_FIELD = {
    "type": "light_field",
    "lens": {"size": [8, 6], "fov_x_deg": 50},
    "views": {"grid": [3, 3], "baseline_m": 0.01, "focus_m": 2},
    "lenslets": {"layout": "hexagonal", "pitch_px": 5, "rotation_rad": 0.001, "row_scale": 1}
    | {"offset_px": [0, 0], "sensor_px": [40, 30]},
    "vignetting": {"dome_radius": 0.5, "aperture_radius": 0.5, "edge_width": 0.1, "barrel_radius": 0.7}
    | {"barrel_shift": 0.3, "corner_gain": 0.7},
    "bayer": {"pattern": "rggb"} | {key: [1, 1, 1, 1] for key in ["response", "gain", "read_noise"]},
    "sensor": {"white_dn": 800, "gain_dn_e": 0.5, "read_noise_e": 3, "offset_dn": 64},
    "focal_stack": {"slices": 2, "near_m": 0.5, "far_m": 7},
    "decoder": {"disparity_px": [-1, 1], "labels_per_px": 2, "aggregation_radius_px": 1, "median_radius_px": 1}
    | {"costs": dict.fromkeys(["sad", "grad", "census", "zncc"], 1)},
}

MOVEMENT = {"velocity_m_s": [1, 0, 0], "spin_deg_s": [0, 9, 0], "speed_m_s": [0, 1], "turn_deg_s": [0, 9]}
AUGMENTATIONS = [
    {
        "texture": {"albedo_scale": [0.2, 1], "size_m": [0.5, 3], "patterns": ["noise", "checks"]},
        "motion": {f"{who}_{key}": value for who in ["camera", "object"] for key, value in MOVEMENT.items()}
        | {"objects": [1, 2]},
        "colour": {"hue_deg": [-9, 9], "saturation": 1, "channel_gain": 1},
        "jitter": {"exposure_scale": 1, "ambient_scale": 1, "extra_ambient_w_m2": 1},
        "crop": {"size": [4, 4]},
        "flip": {"horizontal": 0.5, "vertical": 0.5},
        "foreground": {"probability": 1},
    },
    {"motion": {"object_ids": [2], "object_speed_m_s": 1}},
]

RECIPES = [
    {
        "seed": 1,
        "scenes": {
            "generator": "rooms",
            "kinds": "corner",
            "count": 1,
            "views": 1,
            "frames": 2,
            "frame_interval_s": 0.1,
        },
        "camera": ITOF | {"lens": LENS},
        "samples_per_view": 1,
        "render": {"spp": 1, "max_bounces": 1, "rgb_spp": 1},
        "split": {"train": 1},
    },
    {"scenes": {"generator": "rooms", "kinds": "corner", "count": 1}, "camera": ITOF | {"lens": LENS}}
    | {"render": {"noise_mm": 100, "max_bounces": 1}},
]

WORDS_AND_FILES = {
    *["augment", "center", "class", "color", "description", "environment_map", "fields", "files", "id", "images"],
    *[
        "impulse_response",
        "maps",
        "mesh",
        "models",
        "moving",
        "name",
        "over_limit",
        "pile_up",
        "shot_noise",
        "unbiased",
    ],
}
# Their highest values are fair requests for hours of work.
AMOUNTS = {"size", "count", "views", "frames", "samples_per_view", "spp", "rgb_spp"}


def places(value, path=()):
    """Each part of some settings, with the keys and indices that lead to it."""
    yield path, value
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def replaced(settings, path, value):
    if not path:
        return value
    changed = copy.copy(settings)
    changed[path[0]] = replaced(settings[path[0]], path[1:], value)
    return changed


def refusal_of(run, settings):
    try:
        sample = run(settings)
    except echolux.InputError as error:
        return str(error)
    broken = [name for name, array in sample.items() if not np.isfinite(array).all()]
    assert not broken, (broken, settings)
    return ""


def sweep(run, settings, done):
    assert refusal_of(run, settings) == ""
    for path, number in places(settings):
        if not isinstance(number, int | float) or (path, number) in done:
            continue
        key = next(step for step in reversed(path) if isinstance(step, str))

        def answer_to(value, path=path):
            return refusal_of(run, replaced(settings, path, value))

        for value in [math.nan, -math.inf if key == "focus_m" else math.inf]:
            assert f": {key}: " in answer_to(value), (path, value)
        answers = " ".join(answer_to(value) for value in [0, -1, 1e-300, 1e300, -1e300])
        for limit in set(re.findall(r"(?:at least|at most) ([-+.e\d]+)", answers)):
            if key not in AMOUNTS or float(limit) < 2:
                answer_to(float(limit))


@pytest.fixture(scope="module")
def transient():
    return echolux.render(SCENES[2] | {"view": VIEW | {"size": [12, 10], "fov_x_deg": 70}}, spp=1, rgb=True)


@pytest.fixture(scope="module")
def runners(transient, tmp_path_factory):
    camera = echolux.Camera(ITOF | {"interval_s": 0.001, "ambient_w_m2": 1, "sensor": {}})
    labels = ["default", "rgb", "normal"]

    def generate(recipe):
        folder = tmp_path_factory.mktemp("recipe")
        report = echolux.generate(studio.save(folder / "recipe.yaml", recipe), folder / "set")
        if report.failures:
            raise echolux.InputError(report.failures[0])
        return {name: array for path in folder.glob("set/train/*.h5") for name, array in studio.read(path).items()}

    def take_light_field(settings):
        sample = echolux.Camera(settings).capture(
            echolux.render(scene(), settings, spp=1), fields=["default", "focal_stack", "decoded_disparity_px"]
        )
        return {name: array for name, array in sample.items() if name != "view_grid"}

    return {
        "scene": lambda settings: camera.capture(echolux.render(settings, camera, spp=1, rgb=True), fields=labels),
        "camera": lambda settings: echolux.Camera(settings).capture(transient),
        "light field": take_light_field,
        "augmentation": lambda settings: camera.capture(
            transient, augment=settings, fields=labels, foreground=transient
        ),
        "recipe": generate,
    }


FILES = {
    "scene": SCENES,
    "camera": CAMERAS,
    "light field": [LIGHT_FIELD],
    "augmentation": AUGMENTATIONS,
    "recipe": RECIPES,
}


@pytest.mark.parametrize(("kind", "index"), [(kind, index) for kind in FILES for index in range(len(FILES[kind]))])
@pytest.mark.filterwarnings("ignore:.*of the light arrives after")
def test_awkward_numbers_are_refused_or_harmless(runners, kind, index):
    sweep(runners[kind], FILES[kind][index], done=list(places(FILES[kind][0])) if index > 0 else [])


def test_the_sweep_knows_every_key_that_takes_a_number(runners):
    """A block lists its keys when it meets an unknown one, so a new key fails here until the settings above have it."""
    accepted, swept = set(), set()
    for kind, files in FILES.items():
        for settings in files:
            for path, block in places(settings):
                if isinstance(block, dict):
                    swept |= set(block)
                    message = refusal_of(runners[kind], replaced(settings, path, block | {"zzz": 0.5}))
                    accepted |= set(re.findall(r"\w+", message.partition("choose from: ")[2]))
    assert accepted - swept == WORDS_AND_FILES
