"""Texture against scenes that were rendered with the new albedos; and jitter, crops and flips."""

import numpy as np
import pytest
from PIL import Image

import echolux
import studio
from studio import rms

IDEAL = {"type": "itof", "frequencies_hz": [16e6, 80e6], "phases": 4}


@pytest.fixture(scope="module")
def camera():
    return echolux.Camera(studio.camera())


@pytest.fixture(scope="module")
def plain(camera):
    return echolux.render(studio.room(), camera, spp=64)


def gain_of(camera, transient, texture, **options):
    before, after = (
        camera.capture(transient, augment=how, fields="raw_direct", **options) for how in (None, {"texture": texture})
    )
    return np.linalg.norm(after["raw_direct"], axis=0) / np.maximum(np.linalg.norm(before["raw_direct"], axis=0), 1e-9)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_texture_removes_four_fifths_of_the_error(camera, plain, seed):
    texture = {"albedo_scale": [0.2, 1]}
    gain = gain_of(camera, plain, texture, seed=seed)
    scales = [np.median(gain[plain.instance == instance]) for instance in range(1, 6)]
    assert min(scales) >= 0.2 and max(scales) <= 1 and np.ptp(scales) > 0.1

    true = camera.capture(echolux.render(studio.room(scales), camera, spp=64))["raw_clean"]
    textured = camera.capture(plain, seed=seed, augment={"texture": texture})["raw_clean"]
    share = rms(textured - true) / rms(camera.capture(plain)["raw_clean"] - true)
    print(f"texture: {share:.3f} of the untextured frame's error")
    assert share < 0.2


def test_a_darker_scene_has_less_multipath():
    camera = echolux.Camera(IDEAL)

    def bias_rad(transient, augment=None):
        sample = camera.capture(transient, augment=augment)
        full, direct = (sample[name][::4] - 1j * sample[name][1::4] for name in ("raw_clean", "raw_direct"))
        return np.angle(full * direct.conj()).mean(axis=(1, 2))

    bright = echolux.render(studio.room(), spp=64)
    before, true = bias_rad(bright), bias_rad(echolux.render(studio.room([0.6] * 5), spp=64))
    scaled = bias_rad(bright, {"texture": {"albedo_scale": 0.6}})
    print(f"multipath bias over the re-render's: {before / true} before, {scaled / true} after")
    assert (before > 1.5 * true).all()
    np.testing.assert_allclose(scaled, true, rtol=0.2)


def test_unit_texture_changes_nothing_and_a_faint_one_next_to_nothing(camera, plain):
    def textured(scale):
        texture = {"albedo_scale": scale, "patterns": ["noise", "checks"]}
        return camera.capture(plain, augment={"texture": texture}, fields="raw,raw_clean,raw_direct")

    usual = camera.capture(plain, fields="raw,raw_clean,raw_direct")
    studio.assert_same(textured(1), usual)
    assert rms(textured([0.99999, 1])["raw_clean"] - usual["raw_clean"]) < 1e-4 * rms(usual["raw_clean"])


def test_texture_comes_before_noise_and_dims_ambient_light(plain):
    camera = echolux.Camera(studio.camera(ambient_w_m2=2))
    bright, dark = (camera.capture(plain, augment={"texture": {"albedo_scale": scale}}) for scale in (1, 0.25))
    assert rms(dark["raw"] - dark["raw_clean"]) / rms(bright["raw"] - bright["raw_clean"]) == pytest.approx(
        0.5, abs=0.03
    )


def test_no_albedo_passes_one(camera, plain):
    inside = np.median(gain_of(camera, plain, {"albedo_scale": 5})[plain.instance == 2])
    assert inside == pytest.approx(1 / 0.75, rel=1e-3)


@pytest.mark.parametrize("pattern", ["noise", "stripes", "checks", "spots"])
def test_patterns_are_fixed_to_the_surface(pattern):
    """The wall is 3.5 m away, so a step of 0.35 m moves its picture by a tenth of the focal length."""
    camera = echolux.Camera(IDEAL | {"lens": {"size": [60, 40], "focal_px": 100}})
    gains = []
    for x_m in (0, 0.35):
        scene = studio.room(camera_x_m=x_m)
        transient = echolux.render(scene | {"objects": scene["objects"][1:2]}, camera)
        gains.append(gain_of(camera, transient, {"albedo_scale": [0, 1], "patterns": pattern, "size_m": 4}, seed=3))
    assert rms(gains[0][:, 10:] - gains[1][:, :-10]) < 0.15 * rms(gains[0] - gains[1])


def test_pictures_come_from_a_folder(camera, plain, tmp_path):
    (tmp_path / "pictures/more").mkdir(parents=True)
    (tmp_path / "pictures/._junk.png").write_text("as macOS leaves them")
    (tmp_path / "pictures/notes.txt").write_text("not a picture")
    Image.fromarray(np.kron(np.uint8([[0, 255], [255, 0]]), np.ones((150, 200), np.uint8))).save(
        tmp_path / "pictures/more/A.JPG"
    )
    file = studio.save(tmp_path / "augment.yaml", {"texture": {"images": "pictures", "albedo_scale": [0, 1]}})
    ratio = camera.capture(plain, augment=file)["raw_direct"][3] / (camera.capture(plain)["raw_direct"][3] + 1e-9)
    wall = ratio[plain.instance == 2]
    low, high = np.percentile(wall, [15, 85])
    assert high - low > 0.02
    assert np.mean(np.minimum(np.abs(wall - low), np.abs(wall - high)) < 0.1 * (high - low)) > 0.5, "two shades"

    (tmp_path / "pictures/more/A.JPG").write_text("cut short")
    with pytest.raises(echolux.InputError, match=r"A\.JPG: cannot be read"):
        camera.capture(plain, augment=file)


def test_jitter_is_drawn_and_recorded(camera, plain):
    usual = camera.capture(plain)["raw_clean"]
    samples = [
        camera.capture(plain, index=index, augment={"jitter": {"exposure_scale": [0.5, 2]}}) for index in range(4)
    ]
    assert len({sample["drawn_jitter"][0] for sample in samples}) == 4
    for sample in samples:
        assert rms(sample["raw_clean"] - usual * sample["drawn_jitter"][0]) < 1e-4 * rms(usual)


@pytest.mark.parametrize("flips", [(0, 0), (1, 0), (0, 1), (1, 1)])
def test_crops_and_flips_keep_intrinsics_and_labels_right(flips):
    camera = echolux.Camera(IDEAL | {"interval_s": 0.01})
    transient = echolux.render(studio.room(camera_x_m=0.2) | {"emitter": {"offset_m": [0.05, 0.03, 0]}}, spp=2)
    motion = {"motion": {"camera_velocity_m_s": [1, 0.5, 0]}}
    framing = {"crop": {"size": [70, 50]}, "flip": {"horizontal": flips[0], "vertical": flips[1]}}
    whole, part = (
        camera.capture(transient, augment=how, fields="default,channel_flow_px") for how in (motion, motion | framing)
    )
    left, top, *drawn = part["drawn_framing"]
    signs = 1 - 2 * np.array(flips)

    def framed(array):
        return array[..., top : top + 50, left : left + 70][..., :: signs[1], :: signs[0]]

    def world_points(sample):
        rows, columns = np.indices(sample["z_m"].shape)
        points = np.einsum("ij,jyx", np.linalg.inv(sample["intrinsics"]), [columns, rows, np.ones_like(rows)])
        points = np.concatenate([np.einsum("ixy->iyx", points) * sample["z_m"], np.ones((1, *rows.shape))])
        return np.einsum("ij,jyx->iyx", sample["world_from_camera"], points)[:3]

    assert tuple(drawn) == flips and (left, top) != (0, 0)
    for name in ("raw", "raw_direct", "range_m", "decoded_z_m"):
        np.testing.assert_array_equal(part[name], framed(whole[name]))
    for axis in (0, 1):
        np.testing.assert_array_equal(
            part["channel_flow_px"][..., axis], signs[axis] * framed(whole["channel_flow_px"][..., axis])
        )
    world_mirror = np.array([signs.prod(), 1, 1])[:, None, None]
    np.testing.assert_allclose(world_points(part), world_mirror * framed(world_points(whole)), atol=1e-4)
    assert np.linalg.det(part["world_from_camera"]) == pytest.approx(1)
    np.testing.assert_allclose(part["drawn_camera_motion"][0, :2], signs * [1, 0.5])
    np.testing.assert_allclose(
        camera.decode(part["raw"], part["lens"], part["emitter"]), part["decoded_z_m"], atol=1e-4
    )
