import numpy as np
import pytest
from PIL import Image

import studio


@pytest.fixture(scope="module")
def dataset(cli, transients, small_camera, tmp_path_factory):
    path = tmp_path_factory.mktemp("exchange") / "set.h5"
    cli("simulate", transients, "--camera", small_camera, "--fields", "default,flow_px,flow_valid", "-o", path)
    return path


def test_depth_pngs_hold_millimetres_beside_poses_and_flow(cli, dataset, tmp_path):
    cli("export", dataset, "--format", "depth-png", "-o", tmp_path)
    data = studio.read(dataset)
    for field, name in [("z_m", "depth"), ("decoded_z_m", "decoded")]:
        np.testing.assert_allclose(Image.open(tmp_path / f"frame-000001.{name}.png"), data[field][1] * 1000, atol=0.501)
    np.testing.assert_allclose(np.loadtxt(tmp_path / "frame-000001.pose.txt"), data["world_from_camera"][1], atol=1e-6)
    flo = (tmp_path / "frame-000000.flow.flo").read_bytes()
    assert np.frombuffer(flo, "<f4")[0] == 202021.25 and list(np.frombuffer(flo, "<i4")[1:3]) == [100, 80]
    known = np.where(data["flow_valid"][0, ..., None], data["flow_px"][0], np.float32(1e10))
    np.testing.assert_array_equal(np.frombuffer(flo, "<f4")[3:].reshape(80, 100, 2), known)


def test_a_point_cloud_lies_on_the_scenes_surfaces(cli, dataset, tmp_path):
    assert "--sample" in cli.refuses("export", dataset, "-o", tmp_path / "a.ply")
    assert "no sample 3" in cli.refuses("export", dataset, "--sample", 3, "-o", tmp_path / "a.ply")
    cli("export", dataset, "--sample", 1, "-o", tmp_path / "a.ply")
    header, body = (tmp_path / "a.ply").read_bytes().split(b"end_header\n")
    points = np.frombuffer(body, "<f4").reshape(-1, 3)
    assert f"element vertex {len(points)}\n".encode() in header
    on_ball = np.abs(np.linalg.norm(points - [0.5, -0.1, 1.7], axis=1) - 0.3) < 1e-3
    assert on_ball.sum() > 300
    np.testing.assert_allclose(points.max(axis=0), [1.6, 1, 3.5], atol=1e-3)


def test_flats_layout_has_its_row_signs_truth_and_masks(cli, dataset, tmp_path):
    assert "raw_direct_noisy" in cli.refuses("export", dataset, "--format", "flat", "-o", tmp_path)
    scene = studio.save(tmp_path / "scene.yaml", studio.room() | {"render": {"max_bounces": 2}})
    cli("render", scene, "--camera", "kinect2", "--spp", 0.5, "-o", tmp_path / "t.h5")
    cli(
        "simulate",
        tmp_path / "t.h5",
        "--camera",
        "kinect2",
        "--fields",
        "default,raw_direct_noisy",
        "-o",
        tmp_path / "val.h5",
    )
    cli("export", tmp_path / "val.h5", "--format", "flat", "-o", tmp_path)
    data = {name: values[0] for name, values in studio.read(tmp_path / "val.h5").items()}
    [name] = (tmp_path / "kinect/list/val.txt").read_text().split()
    assert len(name) == 16 and name.isdigit()

    rows = np.arange(424)
    sign = (-1) ** rows * np.where(rows < 212, 1, -1)
    assert sign[211] == sign[212] == -1
    for folder, field in [
        ("full", "raw"),
        ("reflection", "raw_clean"),
        ("noise", "raw_direct_noisy"),
        ("ideal", "raw_direct"),
    ]:
        stored = np.fromfile(tmp_path / "kinect" / folder / name, "<i4").reshape(424, 512, 9)
        np.testing.assert_array_equal(np.moveaxis(stored * sign[:, None, None], -1, 0), np.trunc(data[field]), folder)
    truth = np.fromfile(tmp_path / "kinect/gt" / name, "<f4").reshape(1696, 2048)
    np.testing.assert_array_equal(truth[2::4, 1::4], data["range_m"])
    masks = np.fromfile(tmp_path / "kinect/msk" / name, "<f4").reshape(424, 512, 4)
    np.testing.assert_array_equal(masks[..., 0], data["valid"])
    valid = masks[..., 0] * masks[..., 1] == 1
    assert valid.mean() > 0.8 and abs(np.median(masks[valid, 2])) < 1e-3
    assert np.median(masks[valid, 3]) < -1e-3  # multipath lengthens
