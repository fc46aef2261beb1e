"""decode, evaluate and export, on light fields."""

import configparser
import csv
import shutil

import h5py
import numpy as np
import pytest

import studio
from echolux import light_field
from light_fields import layers, pfm, save, srgb

BASELINE_M, FOCAL_PX, FOCUS_M = 0.02, 60, 2.5


def camera(**settings):
    return {
        "extends": "lytro-illum",
        "lens": {"size": [48, 40], "focal_px": FOCAL_PX, "center_px": [22, 20]},
        "lenslets": {"sensor_px": "none"},
        "views": {"grid": [5, 7], "baseline_m": BASELINE_M, "focus_m": FOCUS_M},
        "sensor": {"offset_dn": [20, 100], "white_dn": [500, 800]},
    } | settings


@pytest.fixture(scope="module")
def dataset(cli, tmp_path_factory):
    """Two textured samples of the studio."""
    folder = tmp_path_factory.mktemp("light-field")
    scene = studio.room()
    scene["view"] |= {"look_at_m": [0.1, 0.2, 1], "up": [0.2, -1, 0]}
    options = "--camera", studio.save(folder / "camera.yaml", camera())
    cli("render", studio.save(folder / "room.yaml", scene), *options, "--spp", 2, "-o", folder / "room.h5")
    texture = studio.save(folder / "texture.yaml", {"texture": {"albedo_scale": [0.2, 1], "patterns": ["noise"]}})
    options += "--augment", texture, "--samples", 2, "--fields", "default,decoded_disparity_px,views_disparity_px"
    cli("simulate", folder / "room.h5", *options, "-o", folder / "set.h5")
    return folder / "set.h5"


def scores(cli, tmp_path, *arguments):
    cli("evaluate", *arguments, "-o", tmp_path / "scores.csv")
    with (tmp_path / "scores.csv").open() as file:
        return {
            row.pop("method"): {name: float(text or "nan") for name, text in row.items()}
            for row in csv.DictReader(file)
        }


def test_a_folder_is_decoded_and_scored(cli, tmp_path):
    views, true_px = layers(-0.6, 0.8, grid=(5, 5), size=(64, 56))
    folder = save(tmp_path / "disc", views)
    (folder / "gt_disp_lowres.pfm").write_bytes(pfm(true_px))
    cli("decode", folder, "-o", tmp_path / "found.h5")
    assert "decoded_disparity_px" in cli("info", tmp_path / "found.h5").stdout
    (found_px,) = studio.read(tmp_path / "found.h5")["decoded_disparity_px"]
    expected = light_field.score_disparity(found_px, true_px)
    assert expected["badpix_0.07"] < 10

    cli("export", tmp_path / "found.h5", "-o", tmp_path / "found.pfm")
    assert (tmp_path / "found.pfm").read_bytes() == pfm(found_px)
    np.save(tmp_path / "found.npy", found_px)
    for name in "found.h5", "found.pfm", "found.npy":
        assert scores(cli, tmp_path, folder, "--predictions", tmp_path / name) == {
            "prediction": pytest.approx(expected, rel=1e-4)
        }

    assert "found.h5: has no field disparity_px" in cli.refuses("evaluate", tmp_path)
    no_truth = save(tmp_path / "no-truth", views)
    assert "has no gt_disp_lowres.pfm" in cli.refuses("evaluate", no_truth)
    assert "--predictions" in cli.refuses("evaluate", folder)
    assert "border" in cli.refuses("evaluate", folder, "--predictions", tmp_path / "found.h5", "--border-px", 28)
    assert "time-of-flight" in cli.refuses("decode", folder, "--camera", "kinect2", "-o", tmp_path / "no.h5")
    assert "no numbered views" in cli.refuses("decode", tmp_path, "-o", tmp_path / "no.h5")
    cli.refuses("decode", folder, "-o", folder / "input_Cam000.png")


def test_a_camera_sets_the_decoder(cli, tmp_path):
    folder = save(tmp_path / "wall", layers(0.7, grid=(3, 3))[0])
    narrow = studio.save(tmp_path / "narrow.yaml", {"extends": "hci", "decoder": {"disparity_px": [0, 0.2]}})
    cli("decode", folder, "--camera", narrow, "-o", tmp_path / "found.h5")
    assert studio.read(tmp_path / "found.h5")["decoded_disparity_px"].max() < 0.4


@pytest.mark.parametrize("dropped", [[], ["views"], ["views", "white"]])
def test_views_and_raw_images_decode_to_the_datasets_own_field(cli, dataset, tmp_path, dropped):
    with h5py.File(shutil.copy(dataset, tmp_path / "less.h5"), "a") as file:
        for name in dropped:
            del file[name]
    cli("decode", tmp_path / "less.h5", "-o", tmp_path / "found.h5")
    found_px, own_px = (studio.read(path)["decoded_disparity_px"] for path in (tmp_path / "found.h5", dataset))
    assert np.mean(np.abs(found_px - own_px) > 1e-3) < (0.01 if dropped else 1e-9)


def test_a_datasets_decoder_is_scored_beside_predictions(cli, dataset, tmp_path):
    stored = studio.read(dataset)
    np.save(tmp_path / "off.npy", stored["disparity_px"] + np.array([0.02, 0.1])[:, None, None])
    table = scores(cli, tmp_path, dataset, "--predictions", tmp_path / "off.npy", "--border-px", 0)
    expected = {"pixels": stored["valid"].sum(), "badpix_0.07": 50, "badpix_0.01": 100, "mse_x100": 0.52, "q25": 6}
    assert {name: table["prediction"][name] for name in expected} == pytest.approx(expected, rel=1e-3)
    assert table["decoder"]["q25"] < 5


def test_an_hci_folder_holds_the_sample(cli, dataset, tmp_path):
    cli("export", dataset, "--format", "hci", "--sample", 1, "-o", tmp_path)
    (folder,) = tmp_path.iterdir()
    loaded, stored = light_field.load_views(folder), studio.read(dataset)
    assert np.abs(srgb(loaded["views"]) - srgb(stored["views"][1])).max() < 0.501 / 255
    for name in "disparity_px", "view_grid", "intrinsics", "world_from_camera":
        assert loaded[name] == pytest.approx(stored[name][1], abs=1e-5), name
    assert (folder / "gt_disp_lowres_Cam008.pfm").read_bytes() == pfm(stored["views_disparity_px"][1, 1, 1])

    # The benchmark's own conversion, from its own keys.
    file = configparser.ConfigParser()
    file.read(folder / "parameters.cfg")
    said = {key: float(text) for key, text in {**file["intrinsics"], **file["extrinsics"]}.items()}
    product = said["baseline_mm"] / 1000 * said["focal_length_mm"] * 48 / said["sensor_size_mm"]
    assert 1 / (loaded["disparity_px"] / product + 1 / said["focus_distance_m"]) == pytest.approx(
        stored["z_m"][1], rel=1e-4
    )
    assert float(file["meta"]["disp_min"]) < loaded["disparity_px"].min() - 0.09


def test_ddffs_file_counts_disparity_from_infinity(cli, dataset, tmp_path):
    stored = studio.read(dataset)
    for split, names in {"train": "ab", "val": "c"}.items():
        (tmp_path / split).mkdir()
        for name in names:
            shutil.copy(dataset, tmp_path / split / f"{name}.h5")
    done = cli("export", tmp_path, "--format", "ddff", "--stack-white", 255, "-o", tmp_path / "all.h5")
    assert "outside 0.0202 to 0.2825" in done.stderr
    ddff = studio.read(tmp_path / "all.h5")
    assert ddff["stack_train"].shape == (4, 10, 40, 48, 3) and ddff["disp_val"].shape == (2, 40, 48)
    assert ddff["disp_train"][2:] == pytest.approx(BASELINE_M * FOCAL_PX / stored["z_m"], abs=1e-5)
    assert np.abs(ddff["stack_val"] - 255 * srgb(stored["focal_stack"].clip(0, 1))).max() < 0.01

    cli("export", tmp_path, "--format", "ddff", "--stack-white", 255, "--threads", 1, "-o", tmp_path / "alone.h5")
    assert (tmp_path / "alone.h5").read_bytes() == (tmp_path / "all.h5").read_bytes()

    cli("export", dataset, "--format", "ddff", "--sample", 1, "-o", tmp_path / "one.h5")
    one = studio.read(tmp_path / "one.h5")
    assert np.array_equal(one["disp_train"], ddff["disp_val"][1:]) and len(one["stack_val"]) == 0
    cli.refuses("export", tmp_path, "--format", "ddff", "-o", tmp_path / "val/c.h5")
