"""Motion augmentation against scenes that were rendered in motion, and against closed forms."""

import numpy as np
import pytest

import echolux
import studio
from studio import BOX, rms

# Pixels are 2.5 times as large as a Kinect's, so things move as many of them in as much more time.
CAMERA = studio.camera(scale=2, interval_s=0.005)
MOTIONS = {
    "camera translation": (
        {"view": {"velocity_m_s": [1.5, -0.5, 1.5]}},
        {"camera_velocity_m_s": [1.5, -0.5, 1.5]},
    ),
    "camera rotation": ({"view": {"spin_deg_s": [30, 60, 40]}}, {"camera_spin_deg_s": [30, 60, 40]}),
    "one object": (
        {"box": {"velocity_m_s": [2, -1, -1.5], "spin_deg_s": [0, 90, 0], "pivot_m": [-0.55, 0.4, 2]}},
        {"object_ids": [BOX], "object_velocity_m_s": [2, -1, -1.5], "object_spin_deg_s": [0, 90, 0]},
    ),
}
FIELDS = "raw_clean,range_m,channel_flow_px,disoccluded,moving"


@pytest.fixture(scope="module")
def camera():
    return echolux.Camera(CAMERA | {"sensor": {"exposure_s": 1e-4}})  # rendered slices have no blur


@pytest.fixture(scope="module")
def still(camera):
    return echolux.render(studio.room(), camera, spp=8, margin=True)


def grown(mask):
    padded = np.pad(mask, 1)
    return np.any([np.roll(padded, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)], axis=0)[1:-1, 1:-1]


def edges_in_each_channel(sample):
    """Within a pixel of a step in range, wherever the flow has taken it."""
    range_m, flow = sample["range_m"], sample["channel_flow_px"]
    rows, columns = np.indices(range_m.shape)
    seen_m = range_m[
        np.clip(np.rint(rows + flow[..., 1]).astype(int), 0, rows.max()),
        np.clip(np.rint(columns + flow[..., 0]).astype(int), 0, columns.max()),
    ]
    steps = [np.abs(np.diff(seen_m, axis=axis, prepend=seen_m.take([0], axis))) > 0.2 for axis in (1, 2)]
    return np.array([grown(step) for step in steps[0] | steps[1]])


@pytest.mark.parametrize("name", MOTIONS)
def test_motion_removes_four_fifths_of_the_error(camera, still, name):
    in_scene, in_augmentation = MOTIONS[name]
    rendered = echolux.render(studio.in_motion(studio.room(), **in_scene), camera, spp=8)
    true = camera.capture(rendered, fields=FIELDS)
    moved = camera.capture(still, augment={"motion": in_augmentation}, fields=FIELDS)
    unmoved = camera.capture(still, fields=FIELDS)

    scored = (true["moving"] == 1) & (moved["disoccluded"] == 0)
    for region, mask in {"moving": scored, "edges": scored & edges_in_each_channel(true)}.items():
        share = rms((moved["raw_clean"] - true["raw_clean"])[mask]) / rms(
            (unmoved["raw_clean"] - true["raw_clean"])[mask]
        )
        print(f"{name}, {region}: {share:.3f} of the unmoved frame's error, on {mask.sum()} values")
        assert mask.sum() > 1000 and share < 0.2
    assert 0 < moved["disoccluded"].mean() < 0.03
    assert np.mean(np.abs(moved["channel_flow_px"] - true["channel_flow_px"])[scored] < 0.1) > 0.97
    assert np.mean(moved["moving"] == true["moving"]) > 0.98

    filled = moved["disoccluded"] == 1
    assert np.median(np.abs(moved["raw_clean"] - true["raw_clean"])[filled]) < 0.5 * np.median(
        np.abs(true["raw_clean"][filled])
    )


def test_zero_motion_changes_nothing_and_tiny_motion_next_to_nothing(camera, still):
    plain = camera.capture(still, fields="raw,raw_clean,z_m")
    zero = {"motion": {"camera_velocity_m_s": [0, 0, 0], "objects": 2}}
    studio.assert_same(camera.capture(still, augment=zero, fields="raw,raw_clean,z_m"), plain)
    tiny = camera.capture(still, augment={"motion": {"camera_speed_m_s": 1e-6}}, fields="raw_clean,disoccluded")
    assert rms(tiny["raw_clean"] - plain["raw_clean"]) < 1e-4 * rms(plain["raw_clean"])
    assert not tiny["disoccluded"].any()


def test_the_aligned_channels_are_the_still_frame(camera, still):
    moved = camera.capture(still, augment={"motion": {"camera_speed_m_s": 2}}, fields="raw,raw_aligned")
    np.testing.assert_array_equal(moved["raw_aligned"], camera.capture(still, fields="raw")["raw"])
    assert (moved["raw"][0] != moved["raw_aligned"][0]).mean() > 0.25


@pytest.mark.parametrize("exposure_s", [1e-5, 0.03])
def test_approaching_a_wall_turns_the_phase_brightens_and_blurs(exposure_s):
    camera = echolux.Camera(
        {
            "type": "itof",
            "frequencies_hz": [100e6],
            "phases": 4,
            "interval_s": 0.04,
            "sensor": {"exposure_s": exposure_s},
        }
    )
    wall = studio.room() | {"objects": studio.room()["objects"][1:2]}
    wall["view"] |= {"size": [33, 33], "fov_x_deg": 4}
    transient = echolux.render(wall)
    still, moved = (
        camera.capture(transient, augment={"motion": {"camera_velocity_m_s": [0, 0, speed]}})["raw_clean"][:, 16, 16]
        for speed in (0, 10)
    )
    range_m = 3.5 - 10 * ((np.arange(4) - 1.5) * 0.04 + np.linspace(-0.5, 0.5, 1001)[:, None] * exposure_s)
    expected = np.cos(2 * np.pi * (100e6 * 2 * range_m / 299_792_458 + np.arange(4) / 4)) * (3.5 / range_m) ** 2
    np.testing.assert_allclose(moved / np.hypot(*still[:2]), expected.mean(axis=0), atol=0.012)


def test_any_motion_and_any_size_give_finite_frames():
    random = np.random.default_rng(1)
    wild = {"camera_speed_m_s": [0, 100], "camera_turn_deg_s": [0, 3600], "objects": 2, "object_speed_m_s": [0, 100]}
    for size in [[1, 1], [1, 19], [37, 1], [2, 2], *random.integers(3, 50, (6, 2))]:
        camera = echolux.Camera({"type": "itof", "frequencies_hz": [20e6], "phases": 4, "interval_s": 0.02})
        scene = studio.room()
        scene["view"]["size"] = size
        transient = echolux.render(scene, spp=1)
        for index in range(10):
            augment = {"motion": wild, "texture": {"patterns": "noise"}}
            sample = camera.capture(transient, index=index, augment=augment, fields=FIELDS)
            assert all(np.isfinite(array).all() for array in sample.values())


def test_a_foreground_object_stands_in_front_with_its_own_phase(camera, still):
    other = studio.room()
    other["objects"] = [
        {"sphere": {"center_m": [-0.8, 0.3, 4], "radius_m": 0.8}, "material": {"type": "diffuse", "albedo": 0.5}}
    ]
    donor, fields = echolux.render(other, camera, spp=1), "raw_clean,z_m,decoded_z_m,drawn_foreground,channel_flow_px"
    plain = camera.capture(still, fields=fields)
    laid = camera.capture(still, augment={"foreground": {}}, foreground=donor, fields=fields)
    covered, (instance, _, scale) = laid["z_m"] != plain["z_m"], laid["drawn_foreground"]
    assert covered.sum() > 1500 and instance == 6 and scale < 0.6
    assert (laid["z_m"] < plain["z_m"])[covered].all()
    np.testing.assert_array_equal(laid["raw_clean"][:, ~covered], plain["raw_clean"][:, ~covered])
    assert np.median(np.abs(laid["decoded_z_m"] - laid["z_m"])[covered]) < 0.01

    smaller = {"sphere": {"center_m": np.multiply([-0.8, 0.3, 4], scale), "radius_m": 0.8 * scale}}
    true = camera.capture(echolux.render(other | {"objects": [other["objects"][0] | smaller]}, camera, spp=1))
    assert rms((laid["raw_clean"] - true["raw_clean"])[:, covered]) < 0.05 * rms(true["raw_clean"][:, covered])

    sliding = {"foreground": {}, "motion": {"objects": 0, "object_velocity_m_s": [2, 0, 0]}}
    moved = camera.capture(still, augment=sliding, foreground=donor, fields=fields)
    assert np.median(moved["channel_flow_px"][0, covered, 0]) == pytest.approx(
        142 * 0.04 / np.median(laid["z_m"][covered]), rel=0.1
    )
    uncovered = covered & ~grown(grown(moved["channel_flow_px"][0, ..., 0] != 0))
    assert uncovered.sum() > 10
    np.testing.assert_allclose(moved["raw_clean"][0, uncovered], plain["raw_clean"][0, uncovered], atol=0.05)


def test_a_moving_render_takes_texture_and_another_lens_but_keeps_its_motion():
    timing = {"type": "itof", "frequencies_hz": [20e6], "phases": 3, "interval_s": 0.05}
    scene = studio.in_motion(studio.room(), view={"spin_deg_s": [0, 60, 0]}) | {"render": {"max_bounces": 1}}
    rendered = echolux.render(scene, timing)
    camera = echolux.Camera(timing | {"lens": {"size": [41, 31], "focal_px": 35}})
    plain = camera.capture(rendered, fields=FIELDS)
    assert plain["channel_flow_px"][:, 15, 20, 0] == pytest.approx(35 * np.tan(np.radians([-3, 0, 3])), abs=0.02)

    augment = {"texture": {"albedo_scale": 0.5}, "motion": {"camera_speed_m_s": 5}}
    changed = camera.capture(rendered, augment=augment, fields=FIELDS)
    np.testing.assert_allclose(changed["raw_clean"], 0.5 * plain["raw_clean"], atol=1e-6)
    np.testing.assert_array_equal(changed["channel_flow_px"], plain["channel_flow_px"])
    with pytest.raises(echolux.InputError, match="render it with this camera"):
        echolux.Camera(timing | {"interval_s": 0.1}).capture(rendered)
