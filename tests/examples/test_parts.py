"""The geometry that the learners and their baselines rest on, against closed forms and the simulator's labels."""

import math

import pytest

import echolux

torch = pytest.importorskip("torch")

from common import data, planes  # noqa: E402
from learners import flownet, fusenet, poselstm  # noqa: E402

LENS = {"size": [80, 60], "fov_x_deg": 85}


def sample(fields, **view):
    """A corner, from 1.5 m above its floor."""
    objects = [
        {"box": {"center_m": [0, -0.05, 0], "size_m": [20, 0.1, 20]}, "class": "floor"},
        {"box": {"center_m": [0, 2, -3], "size_m": [20, 4, 0.1]}},
        {"box": {"center_m": [2, 2, 0], "size_m": [0.1, 4, 20]}},
    ]
    view = LENS | {"position_m": [0, 1.5, 0], "look_at_m": [1, 0.5, -3], "up": [0, 1, 0]} | view
    transient = echolux.render({"view": view, "objects": objects, "render": {"max_bounces": 1}})
    return data.stack([echolux.Camera("sinusoid").capture(transient, fields=["intrinsics", "z_m", *fields])])


@pytest.fixture(scope="module")
def corner():
    torch.manual_seed(0)
    return sample(["points_m", "floor_plane", "height_m", "hha", "world_from_camera"])


def test_ransac_finds_the_floor_given_the_mounting(corner):
    points_m = planes.points_from(corner["z_m"], corner["intrinsics"])
    assert torch.allclose(points_m.movedim(1, -1), corner["points_m"], atol=1e-4)
    floor = planes.fit_plane(points_m[0].flatten(1).T, corner["floor_plane"] + 0.05)
    assert torch.allclose(floor, corner["floor_plane"][0], atol=0.01)
    assert torch.allclose(planes.levelled(points_m, floor[None])[:, 2], corner["height_m"], atol=0.02)


def test_a_rectangle_is_registered_among_outliers(corner):
    floor, generator = corner["floor_plane"][0], torch.Generator().manual_seed(0)
    axes = torch.tensor([[0.6, 0.8], [-0.8, 0.6]]) @ planes.floor_from_camera(floor)[:2]
    half_m, middle_m = torch.tensor([1.0, 0.5]), torch.tensor([0.3, 0.2, 2])
    inside = 2 * torch.rand(3000, 2, generator=generator) - 1
    inside[:100] *= 2
    found_m = planes.register_rectangle(middle_m + inside * half_m @ axes, floor, (2, 1))
    true_m = middle_m + torch.tensor([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * half_m @ axes
    assert planes.rectangle_iou(found_m, true_m, floor) > 0.9
    assert planes.rectangle_iou(true_m + axes[0], true_m, floor) == pytest.approx(1 / 3, abs=1e-3)


def test_estimated_hha_is_near_the_true_one(corner):
    points_m = corner["points_m"].movedim(-1, 1)
    _, height, angle = fusenet.hha(points_m[0], planes.normals(points_m)[0])
    assert (height + 1 - corner["height_m"][0]).abs().max() < 0.05
    assert ((angle + 1.5).rad2deg() + 38 - corner["hha"][0, ..., 2]).abs().median() < 1


def test_segmentation_scores():
    scores = fusenet.score(torch.tensor([1, 1, 2, 2, 5]), torch.tensor([1, 1, 1, 2, 0]))
    assert scores == pytest.approx({"mean_iou": 7 / 12, "class_accuracy": 5 / 6, "pixel_accuracy": 3 / 4})


def test_correlation_peaks_at_the_shift():
    first = torch.randn(2, 16, 12, 14, generator=torch.Generator().manual_seed(0))
    cosines = flownet.correlate(first, first.roll((1, -2), (2, 3)))[..., :-1, 2:]
    assert torch.allclose(cosines[:, (flownet.REACH + 1) * (2 * flownet.REACH + 1) + flownet.REACH - 2], torch.ones(1))


def test_augmented_flow_still_joins_the_frames(monkeypatch):
    monkeypatch.setattr(flownet, "recoloured", lambda images, strength: images)
    torch.manual_seed(0)
    first = torch.rand(1, 3, 96, 128)
    pairs = {
        "pair": torch.stack([first, first.roll((1, 3), (2, 3))], 1),
        "flow_px": torch.tensor([3.0, 1])[None, :, None, None].expand(1, 2, 96, 128),
    }
    for _ in range(30):
        batch = flownet.augmented(pairs, 1)
        right, down = batch["flow_px"][0, :, 0, 0].int().tolist()
        assert torch.equal(batch["pair"][0, 0, :, 30, 30], batch["pair"][0, 1, :, 30 + down, 30 + right])


def test_a_turned_frame_is_what_its_pose_would_see(corner):
    pose = corner["world_from_camera"][:, :3].float()
    range_m = corner["points_m"].norm(dim=-1)
    torch.manual_seed(1)
    turned = poselstm.turned({"image": range_m[:, None], "pose": pose, "focal_px": corner["intrinsics"][:, 0, 0]}, 0.1)
    _, down, ahead, position_m = turned["pose"][0].T
    fov_deg = 2 * math.degrees(math.atan(math.tan(math.radians(LENS["fov_x_deg"] / 2)) / poselstm.ZOOM))
    view = {"size": poselstm.SIZE_PX[::-1], "look_at_m": (position_m + ahead).tolist(), "up": (-down).tolist()}
    seen_m = sample(["range_m"], **view, fov_x_deg=fov_deg)["range_m"]
    assert (ahead - pose[0, :, 2]).norm() > 0.03
    assert (turned["image"][:, 0] - seen_m).abs().median() < 1e-3
