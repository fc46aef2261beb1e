"""The masks of hard pixels, as fields and as the regions of `evaluate`."""

import csv

import h5py
import numpy as np
import pytest

import echolux
import studio

IDEAL = {"type": "itof", "frequencies_hz": [20e6], "phases": 4}
COLUMNS = np.indices((30, 40))[1]


def edges_of(z_m):
    return echolux.Camera(IDEAL).capture(echolux.from_depth(z_m=z_m, fov_x_deg=10), fields=["edge"])["edge"] == 1


@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
def test_edges_are_steps_and_outlines_but_not_creases_or_steep_planes(turn):
    steep = 1 / (0.1 + 0.05 * COLUMNS)
    assert not edges_of(turn(steep)).any()
    assert not edges_of(turn(np.minimum(steep, 3))).any()
    for z_m, columns in [
        (np.where(COLUMNS < 20, 2, 2.1), [19, 20]),
        (np.where(COLUMNS < 1, 2, 3), [0, 1]),
        (np.where(COLUMNS == 7, 1, 3), [6, 7, 8]),
        (np.where(COLUMNS < 20, steep, 0), [19, 20]),
    ]:
        np.testing.assert_array_equal(edges_of(turn(z_m)), turn(np.isin(COLUMNS, columns)))


def test_ambient_light_and_offsets_hide_no_multipath(transients):
    transient = echolux.load(transients / "a.h5")
    one_tap = IDEAL | {"taps": 1, "ambient_w_m2": 1, "sensor": {"offset_dn": 1000}}
    plain, offset = (echolux.Camera(camera).capture(transient, fields=["multipath"]) for camera in (IDEAL, one_tap))
    assert plain["multipath"].mean() > 0.05
    assert np.mean(plain["multipath"] != offset["multipath"]) < 0.01


def test_evaluate_scores_the_pixels_that_the_masks_mark(cli, transients, small_camera, tmp_path):
    cli("simulate", transients, "--camera", small_camera, "--fields", "valid,edge,multipath", "-o", tmp_path / "m.h5")
    cli("simulate", transients, "--camera", small_camera, "-o", tmp_path / "set.h5")
    cli("evaluate", tmp_path / "set.h5", "-o", tmp_path / "scores.csv")
    masks = studio.read(tmp_path / "m.h5")
    pixels = {row["region"]: int(row["pixels"]) for row in csv.DictReader((tmp_path / "scores.csv").open())}
    assert pixels["edges"] == np.sum(masks["edge"] & masks["valid"]) > 0
    assert pixels["multipath"] == np.sum(masks["multipath"] & masks["valid"]) > 0


@pytest.mark.parametrize("field", ["z_m", "decoded_z_m", "raw_direct"])
def test_evaluate_refuses_a_field_that_was_cut_down(cli, transients, small_camera, tmp_path, field):
    cli("simulate", transients, "--camera", small_camera, "-o", tmp_path / "set.h5")
    with h5py.File(tmp_path / "set.h5", "r+") as file:
        file[field] = file.pop(field)[:, :2]
    assert "in other fields" in cli.refuses("evaluate", tmp_path / "set.h5")


def test_a_kinect_reaches_all_of_the_bundled_room(cli):
    scene = cli.path.parents[1] / "scenes/bundled/living-room.yaml"
    camera = echolux.Camera({"extends": "kinect2", "lens": {"size": [32, 26], "fov_x_deg": 72}})
    assert camera.capture(echolux.render(scene, camera, spp=1), fields=["z_m"])["z_m"].max() < 4.5


def test_evaluate_takes_a_folder_of_datasets(cli, transients, small_camera, tmp_path):
    for name in ("b.h5", "a.h5"):
        cli("simulate", transients / name, "--camera", small_camera, "-o", tmp_path / name)
    assert cli("evaluate", tmp_path).stdout == cli("evaluate", tmp_path / "a.h5", tmp_path / "b.h5").stdout
