"""Folders of views, as the HCI benchmark and users save them."""

import configparser

import numpy as np
import pytest
from PIL import Image

import echolux
from echolux.light_field import load_views
from light_fields import layers, pfm, save

VIEWS, TRUE_PX = layers(0.4, 0.9, grid=(3, 3))
PARAMETERS = """[intrinsics]
focal_length_mm = 70
image_resolution_x_px = 53
image_resolution_y_px = 42
sensor_size_mm = 35

[extrinsics]
num_cams_x = 3
num_cams_y = 3
baseline_mm = 25.0
focus_distance_m = 4.25
"""


@pytest.mark.parametrize(
    "name",
    [
        lambda row, column, index: f"input_Cam{index:03}.png",
        lambda row, column, index: f"2067_{row + 1:02}_{column + 1:02}.PNG",
        lambda row, column, index: f"{index + 5}.bmp",
        lambda row, column, index: f"take 2 view ({index + 1}).png",
        lambda row, column, index: f"out_{row:02}_{column:02}_{100.5 * row - 80}_{7 * column}_.png",
    ],
)
def test_every_numbering_gives_the_same_linear_views(tmp_path, name):
    save(tmp_path, VIEWS, name)
    Image.new("L", (4, 4)).save(tmp_path / "mask_planes_10.png")
    loaded = load_views(tmp_path)
    assert loaded["views"] == pytest.approx(VIEWS, abs=0.005)
    assert list(loaded["view_grid"]) == [3, 3, 0, 0] and "intrinsics" not in loaded


def test_an_even_grid_loses_its_last_row_and_column(tmp_path):
    views, _ = layers(0.3, grid=(4, 6))
    save(tmp_path, views, lambda row, column, index: f"v_{row}_{column}.png")
    assert load_views(tmp_path)["views"] == pytest.approx(views[:3, :5], abs=0.005)


def test_sixteen_bits_are_kept(tmp_path):
    for index in range(9):
        Image.fromarray(np.full((2, 2), 1000 + index, np.uint16)).save(tmp_path / f"{index}.png")
    assert load_views(tmp_path)["views"][:, :, 0, 0, 1].ravel() == pytest.approx((1000 + np.arange(9)) / 65535 / 12.92)


@pytest.mark.parametrize("order", "<>")
def test_the_truth_is_read_top_row_first(tmp_path, order):
    true_px = TRUE_PX + np.arange(42)[:, None]
    (save(tmp_path, VIEWS) / "gt_disp_lowres.pfm").write_bytes(pfm(true_px, order))
    assert load_views(tmp_path)["disparity_px"] == pytest.approx(true_px)


@pytest.mark.parametrize(
    "text",
    [
        PARAMETERS,
        "\ufeff" + PARAMETERS.replace("\n", "\r\n"),
        PARAMETERS.upper().replace(" = ", ": "),
        PARAMETERS.replace("\n", "\r").replace("= ", "=\xa0"),
        PARAMETERS.replace("= 70", '= "70"').replace("25.0", "2.5e1 ; mm"),
        "My scene\n" + PARAMETERS.replace("\n", "  # note\n\t"),
    ],
)
def test_parameters_as_users_save_them(tmp_path, text):
    (save(tmp_path, VIEWS) / "Parameters.cfg").write_bytes(text.encode())
    loaded = load_views(tmp_path)
    assert list(loaded["view_grid"]) == [3, 3, 0.025, 4.25]
    assert loaded["intrinsics"].tolist() == [[106, 0, 26], [0, 106, 20.5], [0, 0, 1]]


def test_all_of_the_benchmarks_parameter_files(data, tmp_path):
    Image.new("L", (512, 512)).save(tmp_path / "blank.png")
    for index in range(81):
        (tmp_path / f"input_Cam{index:03}.png").symlink_to("blank.png")
    paths = sorted((data / "hci/cfg").glob("*.cfg"))
    assert len(paths) == 12
    for path in paths:
        (tmp_path / "parameters.cfg").write_bytes(path.read_bytes())
        loaded, file = load_views(tmp_path), configparser.ConfigParser()
        file.read(path)
        said = {key: float(text) for key, text in {**file["intrinsics"], **file["extrinsics"]}.items()}
        assert loaded["view_grid"] == pytest.approx([9, 9, said["baseline_mm"] / 1000, said["focus_distance_m"]])
        assert list(loaded["disparity_range_px"]) == [float(file["meta"][end]) for end in ("disp_min", "disp_max")]
        assert loaded["world_from_camera"][:3, 3] == pytest.approx([said[f"center_cam_{axis}_m"] for axis in "xyz"])
        if path.name.startswith("cotton"):
            assert loaded["intrinsics"][0, 0] == pytest.approx(1462.857)
            # It stands upright in a world whose z is up, and looks slightly down at the bust on the z axis.
            _, down, forward, position_m = loaded["world_from_camera"][:3].T
            assert down[2] < -0.9 and forward[2] < 0 and np.hypot(*(position_m + 4.25 * forward)[:2]) < 0.2


def write(name, content):
    return lambda folder: (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: (folder / "input_Cam004.png").unlink(), "skip 4"),
        (lambda folder: (folder / "input_Cam008.png").unlink(), "has 8 views"),
        (lambda folder: Image.new("RGB", (53, 42)).save(folder / "input_Cam002 (1).png"), "same view"),
        (lambda folder: Image.new("RGB", (5, 5)).save(folder / "input_Cam002.png"), "Cam002.png: is not of the first"),
        (write("input_Cam003.png", "text"), "Cam003.png: cannot be read"),
        (lambda folder: save(folder, VIEWS[:, ::-1]), "run backwards"),
        (lambda folder: save(folder, VIEWS.swapaxes(0, 1)), "swapped"),
        (write("gt_disp_lowres.pfm", pfm(TRUE_PX)[:-4]), "cut short"),
        (write("gt_disp_lowres.pfm", pfm(TRUE_PX[1:])), "53x41"),
        (write("parameters.cfg", PARAMETERS.replace("25.0", "25,0")), "baseline_mm"),
        (write("parameters.cfg", PARAMETERS.replace("25.0", "0")), "baseline_mm"),
        (write("parameters.cfg", PARAMETERS.replace("70", "1e308")), "cfg:2: focal_length_mm: must be"),
        (write("parameters.cfg", PARAMETERS + "center_cam_x_m = 3"), "center_cam_y_m"),
        (write("parameters.cfg", PARAMETERS + "baseline_mm = 3"), "twice"),
        (write("parameters.cfg", PARAMETERS.replace("53", "512")), "512x42"),
        (write("parameters.cfg", PARAMETERS.replace("y = 3", "y = 5")), "5 rows"),
        (write("parameters.cfg", ""), "image_resolution_x_px"),
    ],
)
def test_a_spoilt_folder_is_refused_with_the_cause(tmp_path, spoil, cause):
    spoil(save(tmp_path, VIEWS))
    with pytest.raises(echolux.InputError, match=cause):
        load_views(tmp_path)


def test_both_axes_backwards_show_in_the_occlusions_or_against_the_truth(tmp_path):
    views, _ = layers(-0.4, 0.9, size=(96, 80))
    load_views(save(tmp_path / "disc", views))
    with pytest.raises(echolux.InputError, match="far surfaces would hide the near ones"):
        load_views(save(tmp_path / "disc", views[::-1, ::-1]))

    views, true_px = layers(0.5, grid=(3, 3))
    load_views(save(tmp_path / "wall", views[::-1, ::-1]))  # which may as well lie beyond the focus
    (tmp_path / "wall" / "gt_disp_lowres.pfm").write_bytes(pfm(true_px))
    with pytest.raises(echolux.InputError, match="the negative of the truth"):
        load_views(tmp_path / "wall")


def test_a_real_light_field_shows_its_direction(data, tmp_path):
    views = load_views(data / "lytro-views")["views"]
    with pytest.raises(echolux.InputError, match="backwards along both axes"):
        load_views(save(tmp_path, views[::-1, ::-1]))


@pytest.mark.parametrize("value", ["nan", "-inf", "0", "-1", "1e-300", ""])
def test_no_parameter_takes_an_impossible_value(tmp_path, value):
    save(tmp_path, VIEWS)
    for line in filter(lambda line: "=" in line, PARAMETERS.splitlines()):
        key = line.split()[0]
        (tmp_path / "parameters.cfg").write_text(PARAMETERS.replace(line, f"{key} = {value}"))
        with pytest.raises(echolux.InputError, match=rf"parameters.cfg:\d+: {key}: "):
            load_views(tmp_path)
