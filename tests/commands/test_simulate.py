"""render, simulate and decode, with their files read by plain h5py."""

import h5py
import numpy as np
import pytest
import yaml

import echolux
import recipes
import studio
from studio import CHANNELS, HEIGHT, WIDTH

C_M_S = 299_792_458
IDEAL = {"type": "itof", "frequencies_hz": [20e6], "phases": 4}


@pytest.fixture
def simulate(cli, transients, small_camera, tmp_path):
    def run(*options, source=transients, camera=small_camera, name="out.h5"):
        if isinstance(camera, dict):
            camera = studio.save(tmp_path / "camera.yaml", camera)
        cli("simulate", source, "--camera", camera, "-o", tmp_path / name, *options)
        return studio.read(tmp_path / name)

    return run


@pytest.fixture(scope="module")
def wall(cli, tmp_path_factory):
    """The plane z = 2 + x / 2, of albedo 0.5."""
    folder = tmp_path_factory.mktemp("wall")
    scene = studio.room()
    corners = [[-3, -9, 0.5], [12, -9, 8], [12, 9, 8], [-3, 9, 0.5]]
    scene["objects"] = [{"quad": corners, "material": {"type": "diffuse", "albedo": 0.5}}]
    cli("render", studio.save(folder / "wall.yaml", scene), "-o", folder / "wall.h5")
    return folder / "wall.h5"


def test_the_file_has_the_documented_layout(simulate, tmp_path):
    data = simulate("--samples", 2, "--seed", 7)
    frames, images = (6, CHANNELS, HEIGHT, WIDTH), (6, HEIGHT, WIDTH)
    assert {name: (array.shape, array.dtype.name) for name, array in data.items()} == {
        "raw": (frames, "int16"),
        "raw_clean": (frames, "float32"),
        "raw_direct": (frames, "float32"),
        "range_m": (images, "float32"),
        "z_m": (images, "float32"),
        "valid": (images, "uint8"),
        "decoded_z_m": (images, "float32"),
        "intrinsics": ((6, 3, 3), "float32"),
        "world_from_camera": ((6, 4, 4), "float32"),
        "scene_id": ((6,), "int64"),
        "lens": ((6, 11), "float64"),
        "emitter": ((6, 4), "float64"),
    }
    with h5py.File(tmp_path / "out.h5") as file:
        assert (file.attrs["format_version"], file.attrs["seed"]) == (1, 7)
        assert yaml.safe_load(file.attrs["camera"])["type"] == "itof"
        np.testing.assert_allclose(file["channels/frequency_hz"], np.repeat([80e6, 16e6, 120e6], 3))
        np.testing.assert_allclose(file["channels/time_s"], np.arange(-4, 5) * 0.002, atol=1e-9)
        assert all(file[name].attrs["unit"] and file[name].attrs["description"] for name in [*data, "channels/time_s"])
    np.testing.assert_allclose(data["world_from_camera"][:, 0, 3], [0, -0.4, 0.3] * 2, atol=1e-6)
    np.testing.assert_array_equal(data["emitter"][0], [0.045, 0, 0, 100])
    assert len(set(data["scene_id"])) == 1


def test_every_listed_field_can_be_written(cli, simulate, tmp_path):
    names = [row.split("`")[1] for row in cli("info", "fields").stdout.splitlines()[2:]]
    views, labels = names.index("views"), names.index("range_m")
    of_tof = [name for name in names[:views] + names[labels:] if name != "rgb"]
    assert set(simulate("--fields", ",".join(of_tof), "--augment", "flat")) == set(of_tof)

    lens = {"size": [24, 20], "focal_px": 25}
    camera = studio.save(tmp_path / "illum.yaml", {"extends": "lytro-illum", "lens": lens})
    cli("render", studio.save(tmp_path / "room.yaml", studio.room()), "--camera", camera, "-o", tmp_path / "views.h5")
    needs_tof = {"multipath", "saturated", "drawn_albedo_scale", "drawn_foreground"}
    of_views = [name for name in names[views:] if name not in needs_tof and not name.endswith("_motion")]
    assert set(simulate("--fields", ",".join(of_views), source=tmp_path / "views.h5", camera=camera)) == set(of_views)


def test_noise_is_new_for_each_seed_epoch_and_sample(simulate):
    first, reseeded, later = simulate("--samples", 2), simulate("--seed", 1), simulate("--epoch", 1)
    np.testing.assert_array_equal(first["raw_clean"][0], first["raw_clean"][3])
    frames = [first["raw"][0], first["raw"][3], reseeded["raw"][0], later["raw"][0]]
    correlations = np.corrcoef([(frame - first["raw_clean"][0]).ravel() for frame in frames])
    assert np.abs(correlations - np.eye(4)).max() < 0.04


def test_a_sample_does_not_depend_on_the_other_fields(simulate):
    alone, together = simulate("--fields", "RAW", "--augment", "default"), simulate("--augment", "default")
    assert "z_m" not in alone
    np.testing.assert_array_equal(alone["raw"], together["raw"])


@pytest.mark.parametrize("augment", [[], ["--augment", "default"], ["--augment", "flat"]])
def test_bytes_are_the_same_for_one_and_two_threads(simulate, tmp_path, augment):
    for threads in (1, 2):
        simulate("--samples", 3, "--threads", threads, *augment, name=f"{threads}.h5")
    assert (tmp_path / "1.h5").read_bytes() == (tmp_path / "2.h5").read_bytes()


def test_renders_are_the_same_for_one_and_two_threads(cli, tmp_path):
    scene = studio.save(tmp_path / "room.yaml", studio.room())
    for threads in (1, 2):
        cli("render", scene, "--spp", 4, "--rgb", "--threads", threads, "-o", tmp_path / f"{threads}.h5")
    assert (tmp_path / "1.h5").read_bytes() == (tmp_path / "2.h5").read_bytes()


def test_batches_that_span_transients_put_each_sample_in_its_place(cli, transients, tmp_path):
    camera = studio.save(tmp_path / "tiny.yaml", {"extends": "deeptof", "lens": {"size": [8, 6], "fov_x_deg": 50}})
    job = "simulate", transients, "--camera", camera, "--fields", "raw", "--samples", 21
    for threads in (1, 2):
        cli(*job, "--threads", threads, "-o", tmp_path / f"{threads}.h5")
    assert (tmp_path / "1.h5").read_bytes() == (tmp_path / "2.h5").read_bytes()
    fresh = echolux.TransientSet(transients, camera)
    expected = [fresh.sample(index, fields="raw")["raw"] for index in range(21 * len(fresh))]
    assert len(fresh) > 1
    np.testing.assert_array_equal(studio.read(tmp_path / "2.h5")["raw"], expected)


def test_a_render_that_falls_short_says_so(cli, tmp_path):
    def inside_a_sphere(albedo, **limits):
        """Direct light has a path of 4 m, and all other light a longer one."""
        view = {"size": [4, 3], "fov_x_deg": 60, "position_m": [0, 0, 0], "look_at_m": [0, 0, 1]}
        objects = [{"sphere": {"radius_m": 2}, "material": {"albedo": albedo}}]
        return studio.save(tmp_path / "sphere.yaml", {"view": view, "objects": objects, "render": limits})

    assert cli("render", inside_a_sphere(0.4), "-o", tmp_path / "t.h5").stderr == ""
    cut_off = inside_a_sphere(0.4, max_path_m=4.01)
    assert "40% of the light arrives after 4.01 m" in cli("render", cut_off, "-o", tmp_path / "t.h5").stderr
    with pytest.warns(UserWarning, match="40% of the light"):
        echolux.render(cut_off)
    recipe = recipes.write(tmp_path / "recipe.yaml", {"files": str(cut_off)}, render={})
    assert "sphere: 40% of the light" in cli("generate", recipe, "-o", tmp_path / "set").stderr


@pytest.mark.parametrize("size", [None, [31, 23], [90, 70], [250, 190]])
def test_a_wall_has_its_closed_form_in_any_lens(simulate, wall, size):
    data = simulate(source=wall, camera=IDEAL | ({"lens": {"size": size, "fov_x_deg": 60}} if size else {}))
    rows, columns = np.indices(data["z_m"][0].shape)
    rays = np.linalg.inv(data["intrinsics"][0]) @ np.stack([columns, rows, np.ones_like(rows)], -1)[..., None]
    z_m = 2 / (1 - rays[..., 0, 0] / 2)
    range_m = z_m * np.linalg.norm(rays[..., 0], axis=-1)
    radiance = 0.5 * (2 / np.sqrt(1.25) / range_m) / (np.pi * range_m**2)
    phase_rad = 2 * np.pi * (20e6 * 2 * range_m / C_M_S + np.arange(4)[:, None, None] / 4)
    np.testing.assert_allclose(data["z_m"][0], z_m, atol=2e-5)
    assert np.abs(data["raw"][0] / radiance - np.cos(phase_rad)).max() < 0.005
    np.testing.assert_allclose(data["decoded_z_m"][0], z_m, atol=0.003)


def test_pixels_outside_the_render_are_invalid_up_to_a_tenth(cli, simulate, wall, tmp_path):
    def wider(columns):
        return IDEAL | {"lens": {"size": [WIDTH + 2 * columns, HEIGHT], "focal_px": 50 / np.tan(np.radians(35)).item()}}

    data = simulate(source=wall, camera=wider(4))
    assert data["valid"][0].mean(axis=0).tolist() == [0] * 4 + [1] * WIDTH + [0] * 4
    assert not data["raw"][0, :, :, :4].any()
    camera = studio.save(tmp_path / "wide.yaml", wider(10))
    message = cli.refuses("simulate", wall, "--camera", camera, "-o", tmp_path / "no.h5")
    assert "wall.h5: 17% of the camera's pixels lie outside" in message


def test_one_render_covers_several_cameras(cli, simulate, tmp_path):
    cameras = [
        IDEAL | {"lens": {"size": [60, 20], "fov_x_deg": 90}, "emitter": {"offset_m": [0, 0.02, 0]}},
        IDEAL | {"lens": {"size": [30, 60], "fov_x_deg": 40}, "frequencies_hz": [2e9]},
    ]
    files = ",".join(str(studio.save(tmp_path / f"{k}.yaml", camera)) for k, camera in enumerate(cameras))
    cli(
        "render",
        studio.save(tmp_path / "room.yaml", studio.room()),
        "--camera",
        files,
        "--spp",
        1,
        "-o",
        tmp_path / "t.h5",
    )
    for camera in cameras:
        data = simulate(source=tmp_path / "t.h5", camera=camera)
        assert data["valid"].all()
        np.testing.assert_array_equal(data["emitter"][0, :3], [0, 0.02, 0])


def test_a_margin_leaves_the_labels_as_they_were(cli, simulate, small_camera, transients, tmp_path):
    scene = studio.save(tmp_path / "room.yaml", studio.room(camera_x_m=0.3))
    cli("render", scene, "--camera", small_camera, "--spp", 1, "-o", tmp_path / "exact.h5")
    exact, widened = simulate(source=tmp_path / "exact.h5"), simulate(source=transients / "c.h5")
    np.testing.assert_allclose(widened["range_m"], exact["range_m"], atol=1e-5)
    np.testing.assert_array_equal(widened["lens"], exact["lens"])


def test_decode_repeats_the_decoded_field(cli, simulate, small_camera, tmp_path):
    data = simulate()
    cli("decode", tmp_path / "out.h5", "--camera", "kinect2", "-o", tmp_path / "decoded.h5")
    np.testing.assert_array_equal(studio.read(tmp_path / "decoded.h5")["decoded_z_m"], data["decoded_z_m"])
    decoded = data["decoded_z_m"] > 0
    assert decoded.mean() > 0.7
    assert 0 < np.median((data["decoded_z_m"] - data["z_m"])[decoded]) < 0.05, "multipath reads long"

    np.save(tmp_path / "raw.npy", data["raw"])
    cli("decode", tmp_path / "raw.npy", "--camera", small_camera, "-o", tmp_path / "from-npy.h5")
    np.testing.assert_array_equal(studio.read(tmp_path / "from-npy.h5")["decoded_z_m"], data["decoded_z_m"])
    assert "100x80" in cli.refuses("decode", tmp_path / "raw.npy", "--camera", "kinect2", "-o", tmp_path / "no.h5")


def test_a_spad_gives_zones(cli, simulate, small_camera, tmp_path):
    scene = studio.save(tmp_path / "room.yaml", studio.room())
    cli("render", scene, "--camera", "tmf8820", "--spp", 1, "-o", tmp_path / "t.h5")
    data = simulate(source=tmp_path / "t.h5", camera="tmf8820")
    assert data["raw"].shape[2:] == data["z_m"].shape[1:] == (3, 3)
    options = ["--camera", "tmf8820", "--augment", "default", "-o", tmp_path / "no.h5"]
    assert "SPAD" in cli.refuses("simulate", tmp_path / "t.h5", *options)
